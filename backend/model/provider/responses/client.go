// Package responses speaks OpenAI's Responses protocol, through its SDK. Nothing is stored at the service.
package responses

import (
	"context"
	"errors"
	"net/http"
	"strings"

	"github.com/openai/openai-go/v3/option"
	"github.com/openai/openai-go/v3/packages/ssestream"
	sdk "github.com/openai/openai-go/v3/responses"
	"github.com/tidwall/gjson"

	"gander/backend/chat"
	"gander/backend/model/provider"
	"gander/backend/model/provider/completions"
	"gander/backend/model/provider/wire"
)

// A Client talks to one endpoint.
type Client struct {
	link    *wire.Link
	service sdk.ResponseService
	// adjust, if set, fits each request to a route with rules of its own.
	adjust func(*sdk.ResponseNewParams)
}

// New returns a client for the endpoint, whose BaseURL is what precedes "/responses".
func New(endpoint provider.Endpoint, client *http.Client) *Client {
	link := wire.New(endpoint, client)
	// The SDK's whole client would read a key from the environment.
	options := []option.RequestOption{
		option.WithBaseURL(endpoint.BaseURL),
		option.WithHTTPClient(link.HTTP),
		option.WithMaxRetries(0),
	}
	if endpoint.Key != "" {
		options = append(options, option.WithHeader("Authorization", "Bearer "+endpoint.Key))
	}
	return &Client{link: link, service: sdk.NewResponseService(options...)}
}

// Models implements [provider.Client]. OpenAI's two protocols share one list.
func (c *Client) Models(ctx context.Context) ([]provider.Listing, error) {
	return completions.New(c.link.Endpoint, c.link.HTTP).Models(ctx)
}

// Reply implements [provider.Provider].
func (c *Client) Reply(ctx context.Context, request provider.Request, show func(chat.Delta)) (chat.Reply, error) {
	return c.link.Reply(ctx, request, show, func(ctx context.Context, a *wire.Attempt) error {
		params := encode(a)
		if c.adjust != nil {
			c.adjust(&params)
		}
		stream := c.service.NewStreaming(ctx, params)
		defer stream.Close()
		for a.Ending == wire.Interrupted && stream.Next() {
			failure := handleEvent(a, stream.Current())
			if failure != "" {
				return c.refused(failure)
			}
		}
		if failure, ok := errors.AsType[*ssestream.StreamError](stream.Err()); ok {
			return c.refused(string(failure.Event.Data))
		}
		return stream.Err()
	})
}

// refused gives an error in mid-stream the status that it would have had before it.
func (c *Client) refused(body string) error {
	status := http.StatusBadGateway
	if strings.Contains(body, "rate_limit") {
		status = http.StatusTooManyRequests
	} else if strings.Contains(body, "invalid_") {
		status = http.StatusBadRequest
	}
	return c.link.Refused(status, nil, body)
}

// handleEvent passes an event on to the attempt, or returns the error that it holds.
func handleEvent(a *wire.Attempt, event sdk.ResponseStreamEventUnion) (failure string) {
	switch event.Type {
	case "response.output_text.delta", "response.refusal.delta":
		a.Add(chat.Delta{Text: event.Delta})
	case "response.reasoning_summary_text.delta", "response.reasoning_text.delta":
		a.Add(chat.Delta{Reasoning: event.Delta})
	case "response.reasoning_summary_part.added":
		if event.SummaryIndex > 0 {
			a.Add(chat.Delta{Reasoning: "\n\n"})
		}
	case "response.output_item.done":
		handleItem(a, event.Item)
	case "response.completed", "response.incomplete":
		a.Usage = usageOf(event.Response.Usage)
		a.Ending = endingOf(event.Response.IncompleteDetails.Reason)
	case "response.failed":
		a.Usage = usageOf(event.Response.Usage)
		return "failed: " + event.Response.Error.RawJSON()
	case "error":
		return event.RawJSON()
	}
	return ""
}

// usageOf counts as output all that the total has beyond the input, since some servers leave reasoning out of the
// former.
func usageOf(u sdk.ResponseUsage) chat.Usage {
	return chat.Usage{
		Input:  int(u.InputTokens),
		Cached: int(u.InputTokensDetails.CachedTokens),
		Stored: int(u.InputTokensDetails.CacheWriteTokens),
		Output: int(max(u.OutputTokens, u.TotalTokens-u.InputTokens)),
		Billed: wire.Billed(gjson.Parse(u.RawJSON())),
	}
}

func handleItem(a *wire.Attempt, item sdk.ResponseOutputItemUnion) {
	switch item.Type {
	case "function_call":
		a.AddCall(item.CallID, item.Name, []byte(item.Arguments.OfString))
	case "reasoning":
		a.AddThought(wire.Thought{ID: item.ID, Signature: item.EncryptedContent})
	case "message":
		a.ReplayState.Phase = string(item.Phase)
	}
}

func endingOf(reason string) wire.Ending {
	switch reason {
	case "":
		return wire.Complete
	case "content_filter":
		return wire.Filtered
	default:
		return wire.Truncated
	}
}
