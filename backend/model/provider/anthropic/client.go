// Package anthropic speaks Anthropic's Messages protocol, through its SDK.
package anthropic

import (
	"context"
	"errors"
	"net/http"
	"strings"

	sdk "github.com/anthropics/anthropic-sdk-go/v2"
	"github.com/anthropics/anthropic-sdk-go/v2/option"

	"gander/backend/chat"
	"gander/backend/model/provider"
	"gander/backend/model/provider/wire"
)

// A Client talks to one endpoint.
type Client struct {
	link    *wire.Link
	options []option.RequestOption
}

// New returns a client for the endpoint, whose BaseURL is what precedes "/v1/messages" or "/messages".
func New(endpoint provider.Endpoint, client *http.Client) *Client {
	link := wire.New(endpoint, client)
	// The services are made one by one, because the SDK's whole client reads keys from the environment.
	options := []option.RequestOption{
		option.WithBaseURL(strings.TrimSuffix(endpoint.BaseURL, "/v1")),
		option.WithHTTPClient(link.HTTP),
		option.WithMaxRetries(0),
	}
	if endpoint.Key != "" {
		options = append(options, option.WithAPIKey(endpoint.Key))
	}
	return &Client{link: link, options: options}
}

// NewOnVertex returns a client for one model on Google's Vertex AI, which serves the model at path.
func NewOnVertex(endpoint provider.Endpoint, client *http.Client, path string) *Client {
	c := New(endpoint, client)
	c.options = append(
		c.options,
		option.WithJSONDel("model"),
		option.WithJSONSet("anthropic_version", "vertex-2023-10-16"),
		option.WithMiddleware(func(request *http.Request, next option.MiddlewareNext) (*http.Response, error) {
			request.URL.Path = path
			request.URL.RawPath = ""
			request.Header.Del("anthropic-version")
			return next(request)
		}),
	)
	return c
}

// Reply implements [provider.Provider].
func (c *Client) Reply(ctx context.Context, request provider.Request, show func(chat.Delta)) (chat.Reply, error) {
	return c.link.Reply(ctx, request, show, func(ctx context.Context, a *wire.Attempt) error {
		params, options := encode(a)
		messages := sdk.NewMessageService(c.options...)
		stream := messages.NewStreaming(ctx, params, options...)
		defer stream.Close()

		reply := assembler{Attempt: a, calls: map[int64]*wire.Call{}, thoughts: map[int64]*wire.Thought{}}
		for stream.Next() && stream.Current().Type != "message_stop" {
			reply.add(stream.Current())
		}
		if failure, ok := errors.AsType[*sdk.Error](stream.Err()); ok {
			return c.link.Refused(statusOf(failure), nil, failure.RawJSON())
		}
		return stream.Err()
	})
}

// statusOf returns the status that an error in mid-stream would have had before it.
func statusOf(failure *sdk.Error) int {
	switch failure.Type() {
	case sdk.ErrorTypeRateLimitError:
		return http.StatusTooManyRequests
	case sdk.ErrorTypeInvalidRequestError:
		return http.StatusBadRequest
	default:
		return http.StatusBadGateway
	}
}

// Models implements [provider.Client].
func (c *Client) Models(ctx context.Context) ([]provider.Listing, error) {
	models := sdk.NewModelService(c.options...)
	page, err := models.List(ctx, sdk.ModelListParams{Limit: sdk.Int(1000)})
	if err != nil {
		return nil, c.link.ListFailure(err)
	}
	var listings []provider.Listing
	for _, model := range page.Data {
		traits := chat.Traits{Window: int(model.MaxInputTokens), MaxOutput: int(model.MaxTokens)}
		if model.JSON.Capabilities.Valid() {
			traits.Sees = new(model.Capabilities.ImageInput.Supported)
			traits.Thinks = new(model.Capabilities.Thinking.Supported)
		}
		listings = append(listings, provider.Listing{Name: model.ID, Traits: traits})
	}
	return listings, nil
}
