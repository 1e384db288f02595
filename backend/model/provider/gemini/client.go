// Package gemini speaks Google's Gemini protocol, through its SDK.
package gemini

import (
	"cmp"
	"context"
	"encoding/base64"
	"encoding/json"
	"errors"
	"net/http"
	"net/url"
	"slices"
	"strings"

	sdk "google.golang.org/genai"

	"gander/backend/chat"
	"gander/backend/model/provider"
	"gander/backend/model/provider/wire"
)

// A Client talks to one endpoint.
type Client struct {
	link    *wire.Link
	backend sdk.Backend
}

// New returns a client for the endpoint, whose BaseURL is what precedes "/models".
func New(endpoint provider.Endpoint, client *http.Client) *Client {
	return &Client{link: wire.New(endpoint, client), backend: sdk.BackendGeminiAPI}
}

// NewOnVertex returns a client for Vertex AI, whose BaseURL is what precedes "/publishers".
func NewOnVertex(endpoint provider.Endpoint, client *http.Client) *Client {
	return &Client{link: wire.New(endpoint, client), backend: sdk.BackendVertexAI}
}

func (c *Client) models(ctx context.Context) (*sdk.Models, error) {
	address, err := url.Parse(c.link.Endpoint.BaseURL)
	if err != nil {
		return nil, err
	}
	client, err := sdk.NewClient(ctx, &sdk.ClientConfig{
		Backend:    c.backend,
		HTTPClient: c.link.HTTP,
		// Without a key, the SDK would take one from the environment.
		APIKey: cmp.Or(c.link.Endpoint.Key, "none"),
		HTTPOptions: sdk.HTTPOptions{
			BaseURL:    address.Scheme + "://" + address.Host,
			APIVersion: strings.TrimPrefix(address.Path, "/"),
		},
	})
	if err != nil {
		return nil, err
	}
	return client.Models, nil
}

// Reply implements [provider.Provider].
func (c *Client) Reply(ctx context.Context, request provider.Request, show func(chat.Delta)) (chat.Reply, error) {
	models, err := c.models(ctx)
	if err != nil {
		return chat.Reply{}, err
	}
	return c.link.Reply(ctx, request, show, func(ctx context.Context, a *wire.Attempt) error {
		a.KeepCallIDs()
		for chunk, err := range models.GenerateContentStream(ctx, a.Model.Name, contents(a), configure(a)) {
			if failure, ok := errors.AsType[sdk.APIError](err); ok {
				// Only the error's details name the quota. It was read as JSON, so encoding it cannot fail.
				body, _ := json.Marshal(failure)
				return c.link.Refused(cmp.Or(failure.Code, http.StatusBadGateway), nil, string(body))
			}
			if err != nil {
				return err
			}
			handleChunk(a, chunk)
			if isAccountBlocked(chunk) {
				return c.link.Endpoint.Fail(provider.Permanent, "problem.forbidden", chat.RemedyKey, a.StopDetail)
			}
		}
		return nil
	})
}

func isAccountBlocked(chunk *sdk.GenerateContentResponse) bool {
	return slices.ContainsFunc(chunk.Candidates, func(candidate *sdk.Candidate) bool {
		return candidate != nil && candidate.FinishReason == sdk.FinishReasonPupLimitedDisabled
	})
}

func handleChunk(a *wire.Attempt, chunk *sdk.GenerateContentResponse) {
	if u := chunk.UsageMetadata; u != nil && u.PromptTokenCount > 0 {
		a.Usage = chat.Usage{
			Input:  int(u.PromptTokenCount) + int(u.ToolUsePromptTokenCount),
			Cached: int(u.CachedContentTokenCount),
			Output: int(u.CandidatesTokenCount) + int(u.ThoughtsTokenCount),
		}
	}
	if chunk.PromptFeedback != nil && chunk.PromptFeedback.BlockReason != "" {
		a.Ending = wire.Filtered
		a.StopDetail = wire.JoinParagraphs(
			string(chunk.PromptFeedback.BlockReason),
			chunk.PromptFeedback.BlockReasonMessage,
		)
	}
	if len(chunk.Candidates) == 0 || chunk.Candidates[0] == nil {
		return
	}
	candidate := chunk.Candidates[0]
	for _, part := range cmp.Or(candidate.Content, &sdk.Content{}).Parts {
		handlePart(a, cmp.Or(part, &sdk.Part{}))
	}
	if candidate.FinishReason != "" {
		a.Ending = endingOf(candidate.FinishReason)
		a.StopDetail = wire.JoinParagraphs(string(candidate.FinishReason), candidate.FinishMessage)
	}
}

func handlePart(a *wire.Attempt, part *sdk.Part) {
	if len(part.ThoughtSignature) > 0 {
		a.AddThought(wire.Thought{Signature: base64.StdEncoding.EncodeToString(part.ThoughtSignature)})
	}
	switch {
	case part.FunctionCall != nil:
		// The arguments were read as JSON, so encoding them cannot fail.
		arguments, _ := json.Marshal(part.FunctionCall.Args)
		a.AddCall(part.FunctionCall.ID, part.FunctionCall.Name, arguments)
	case part.Thought:
		a.Add(chat.Delta{Reasoning: part.Text})
	default:
		a.Add(chat.Delta{Text: part.Text})
	}
}

func endingOf(reason sdk.FinishReason) wire.Ending {
	switch reason {
	case sdk.FinishReasonStop:
		return wire.Complete
	case sdk.FinishReasonMaxTokens, sdk.FinishReasonContinuation:
		return wire.Truncated
	case sdk.FinishReasonSafety,
		sdk.FinishReasonRecitation,
		sdk.FinishReasonBlocklist,
		sdk.FinishReasonProhibitedContent,
		sdk.FinishReasonSPII,
		sdk.FinishReasonLanguage,
		sdk.FinishReasonEscalation,
		sdk.FinishReasonModelArmor,
		sdk.FinishReasonImageSafety,
		sdk.FinishReasonImageProhibitedContent,
		sdk.FinishReasonImageRecitation:
		return wire.Filtered
	default:
		// Another try often cures the other reasons, such as a malformed call.
		return wire.Failed
	}
}

// Models implements [provider.Client].
func (c *Client) Models(ctx context.Context) ([]provider.Listing, error) {
	models, err := c.models(ctx)
	if err != nil {
		return nil, err
	}
	page, err := models.List(ctx, &sdk.ListModelsConfig{PageSize: 1000})
	if err != nil {
		return nil, c.link.ListFailure(err)
	}
	var listings []provider.Listing
	for _, model := range page.Items {
		if model != nil && slices.Contains(model.SupportedActions, "generateContent") {
			traits := chat.Traits{
				Window:    int(model.InputTokenLimit),
				MaxOutput: int(model.OutputTokenLimit),
				Thinks:    new(model.Thinking),
			}
			name := strings.TrimPrefix(model.Name, "models/")
			listings = append(listings, provider.Listing{Name: name, Traits: traits})
		}
	}
	return listings, nil
}
