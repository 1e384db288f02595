// Package completions speaks OpenAI's Chat Completions protocol, with the
// tolerance that the many servers imitating it need.
package completions

import (
	"context"
	"net/http"

	"gander/backend/chat"
	"gander/backend/model/provider"
	"gander/backend/model/provider/wire"
)

// A Client talks to one endpoint.
type Client struct {
	link    *wire.Link
	encoder cachingEncoder
}

// New returns a client for the endpoint, whose BaseURL is what precedes "/chat/completions".
func New(endpoint provider.Endpoint, client *http.Client) *Client {
	return &Client{link: wire.New(endpoint, client)}
}

// Reply implements [provider.Provider].
func (c *Client) Reply(ctx context.Context, request provider.Request, show func(chat.Delta)) (chat.Reply, error) {
	return c.link.Reply(ctx, request, show, func(ctx context.Context, a *wire.Attempt) error {
		payload, err := c.encoder.encode(encode(a))
		if err != nil {
			return err
		}
		body, err := c.link.Send(ctx, http.MethodPost, c.link.Endpoint.BaseURL+"/chat/completions", payload)
		if err != nil {
			return err
		}
		defer body.Close()

		reply := assembler{Attempt: a}
		err = readChunks(body, reply.add)
		reply.close(err == nil)
		if reply.failure != nil {
			return c.link.Refused(reply.failure.status(), nil, reply.failure.raw)
		}
		return err
	})
}
