package responses

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"slices"
	"strings"

	"github.com/openai/openai-go/v3/packages/param"
	sdk "github.com/openai/openai-go/v3/responses"

	"gander/backend/chat"
	"gander/backend/model/provider"
	"gander/backend/model/provider/wire"
	"gander/backend/platform/profile"
)

// namespace holds all of Gander's tools, since a plan takes none that stands alone.
const namespace = "gander"

// Tokens returns an access token other than the refused one, or "" if the user has to sign in.
// refused is empty until the service has turned one down.
type Tokens func(ctx context.Context, refused string) (string, error)

// A Plan is a client whose requests count against the user's ChatGPT plan. That route has rules and errors of its own,
// which are described at https://developers.openai.com/siwc/token-sharing-open-source/preview-limitations.
type Plan struct{ client *Client }

// NewPlan returns a client that signs its requests with tokens, and never with a key.
func NewPlan(endpoint provider.Endpoint, client *http.Client, tokens Tokens) *Plan {
	signing := bearerTransport{tokens: tokens, inner: cmp.Or(client.Transport, http.DefaultTransport)}
	inner := New(endpoint, &http.Client{Transport: signing})
	inner.adjust = fitToPlan
	return &Plan{client: inner}
}

// Reply implements [provider.Provider].
func (p *Plan) Reply(ctx context.Context, request provider.Request, show func(chat.Delta)) (chat.Reply, error) {
	// A plan refuses a length limit and a temperature.
	request.MaxTokens = 0
	request.Temperature = nil
	reply, err := p.client.Reply(ctx, request, show)
	return reply, p.explain(err)
}

// Models implements [provider.Client]. A plan's list has another form than a key's.
func (p *Plan) Models(ctx context.Context) ([]provider.Listing, error) {
	var list struct {
		Models []struct {
			Slug       string   `json:"slug"`
			Visibility string   `json:"visibility"`
			Window     int      `json:"context_window"`
			Inputs     []string `json:"input_modalities"`
		} `json:"models"`
	}
	link := p.client.link
	if err := link.Fetch(ctx, link.Endpoint.BaseURL+"/models", nil, &list); err != nil {
		return nil, p.explain(link.ListFailure(err))
	}
	var listings []provider.Listing
	for _, model := range list.Models {
		if model.Visibility != "list" {
			continue
		}
		traits := chat.Traits{Window: model.Window}
		if model.Inputs != nil {
			traits.Sees = new(slices.Contains(model.Inputs, "image"))
		}
		listings = append(listings, provider.Listing{Name: model.Slug, Traits: traits})
	}
	return listings, nil
}

// fitToPlan moves the tools into the namespace, and has each earlier call name it.
func fitToPlan(params *sdk.ResponseNewParams) {
	group := sdk.NamespaceToolParam{Name: namespace, Description: "The tools that Gander runs for the user."}
	for _, tool := range params.Tools {
		function := &sdk.NamespaceToolToolFunctionParam{
			Name:        tool.OfFunction.Name,
			Description: tool.OfFunction.Description,
			Parameters:  tool.OfFunction.Parameters,
			Strict:      tool.OfFunction.Strict,
		}
		group.Tools = append(group.Tools, sdk.NamespaceToolToolUnionParam{OfFunction: function})
	}
	if len(group.Tools) > 0 {
		params.Tools = []sdk.ToolUnionParam{{OfNamespace: &group}}
	}
	for _, item := range params.Input.OfInputItemList {
		if item.OfFunctionCall != nil {
			item.OfFunctionCall.Namespace = param.NewOpt(namespace)
		}
	}
}

// explain gives a plan's failures their own sentences. It goes by their codes, since one in mid-stream has no status.
func (p *Plan) explain(err error) error {
	failure, isFailure := errors.AsType[*provider.Failure](err)
	if !isFailure {
		return err
	}
	refusal, isRefusal := errors.AsType[*wire.Refusal](err)
	detail := failure.Problem.Detail
	has := func(code string) bool { return strings.Contains(detail, code) }
	fail := p.client.link.Endpoint.Fail
	switch {
	case has("subscription_sharing_usage_limit_exceeded"):
		return fail(provider.Permanent, "problem.planLimit", chat.RemedyPlan, detail)
	case has("subscription_sharing_user_not_eligible"):
		return fail(provider.Permanent, "problem.planMissing", chat.RemedySignIn, detail)
	case has("chatpass_v2_scope_not_authorized"):
		return fail(provider.Permanent, "problem.planNotAllowed", chat.RemedySignIn, detail)
	case has("subscription_sharing_invalid_user"), isRefusal && refusal.Status == http.StatusUnauthorized:
		return fail(provider.Permanent, "problem.planSignedOut", chat.RemedySignIn, detail)
	case failure.Problem.Remedy == chat.RemedyKey:
		failure.Problem.Remedy = chat.RemedySignIn // There is no key to change.
	}
	return err
}

// A bearerTransport signs each request. If the token is refused, it sends the request once more with a new one.
type bearerTransport struct {
	tokens Tokens
	inner  http.RoundTripper
}

func (b bearerTransport) RoundTrip(request *http.Request) (*http.Response, error) {
	response, token, err := b.send(request, "")
	if err != nil || response.StatusCode != http.StatusUnauthorized {
		return response, err
	}
	// The refusal is not read, so a failure to close it loses nothing.
	_ = response.Body.Close()
	again := request.Clone(request.Context())
	if request.GetBody != nil {
		again.Body, err = request.GetBody()
		if err != nil {
			return nil, err
		}
	}
	response, _, err = b.send(again, token)
	return response, err
}

func (b bearerTransport) send(request *http.Request, refused string) (_ *http.Response, token string, err error) {
	token, err = b.tokens(request.Context(), refused)
	if err != nil {
		return nil, "", err
	}
	if token == "" {
		return nil, "", chat.NewProblem("problem.planSignedOut").Offer(chat.RemedySignIn)
	}
	signed := request.Clone(request.Context())
	signed.Header.Set("Authorization", "Bearer "+token)
	signed.Header.Set("User-Agent", "Gander/"+profile.Version)
	response, err := b.inner.RoundTrip(signed)
	return response, token, err
}
