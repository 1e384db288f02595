// Package ollama speaks Ollama's own protocol, the only one in which it can be told how large a window to use.
package ollama

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"strings"

	"gander/backend/chat"
	"gander/backend/model/provider"
	"gander/backend/model/provider/wire"
)

// A Client talks to one endpoint.
type Client struct{ link *wire.Link }

// New returns a client for the endpoint, whose BaseURL is what precedes "/api", with or without "/v1".
func New(endpoint provider.Endpoint, client *http.Client) *Client {
	endpoint.BaseURL = strings.TrimSuffix(endpoint.BaseURL, "/v1") + "/api"
	return &Client{link: wire.New(endpoint, client)}
}

type chunk struct {
	Message wireMessage `json:"message"`
	Done    bool        `json:"done"`
	Reason  string      `json:"done_reason"`
	Input   int         `json:"prompt_eval_count"`
	Cached  int         `json:"prompt_eval_cached_count"`
	Output  int         `json:"eval_count"`
	Error   string      `json:"error"`

	// The rest is about a download.
	Status    string `json:"status"`
	Digest    string `json:"digest"`
	Total     int64  `json:"total"`
	Completed int64  `json:"completed"`
}

// Reply implements [provider.Provider].
func (c *Client) Reply(ctx context.Context, request provider.Request, show func(chat.Delta)) (chat.Reply, error) {
	return c.link.Reply(ctx, request, show, func(ctx context.Context, a *wire.Attempt) error {
		payload := encode(a)
		return c.stream(ctx, "/chat", payload, func(next chunk) bool {
			a.Add(chat.Delta{Text: next.Message.Content, Reasoning: next.Message.Thinking})
			for _, call := range next.Message.Calls {
				a.AddCall(call.ID, call.Function.Name, call.Function.Arguments)
			}
			if !next.Done {
				return false
			}
			a.Usage = chat.Usage{Input: next.Input, Cached: next.Cached, Output: next.Output}
			a.Ending = wire.Complete
			if next.Reason == "length" {
				a.Ending = wire.Truncated
			}
			if payload.wasCut(next.Input) {
				a.Notify(
					chat.NewProblem("problem.requestCut", "provider", c.link.Endpoint.Title).Offer(chat.RemedyModel),
				)
			}
			return true
		})
	})
}

// stream passes chunks to take, until that says that one was the last.
func (c *Client) stream(ctx context.Context, path string, payload any, take func(chunk) (last bool)) error {
	body, err := c.link.Do(ctx, c.link.Endpoint.BaseURL+path, payload)
	if err != nil {
		return err
	}
	defer body.Close()
	lines := json.NewDecoder(body)
	for {
		var next chunk
		err := lines.Decode(&next)
		switch {
		case errors.Is(err, io.EOF):
			return io.ErrUnexpectedEOF
		case err != nil:
			return err
		case next.Error != "":
			return c.link.Refused(http.StatusInternalServerError, nil, next.Error)
		}
		wasLast := take(next)
		if wasLast {
			return nil
		}
	}
}
