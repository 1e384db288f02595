package extension

import (
	"context"
	"errors"
	"net/http"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// A handshake is a way to begin a session. The stateless revision begins with a
// probe that older servers should refuse, but some ignore it and some die of it.
type handshake int

const (
	// probeBriefly goes on to the older handshake if the probe gets no quick answer.
	probeBriefly handshake = iota
	// probePatiently is for a newer server that was only slow to start.
	probePatiently
	// skipProbe is for a server that the probe killed.
	skipProbe
	// useSSE is for a server from before streamable HTTP.
	useSSE
)

const (
	probeLimit     = 3 * time.Second
	legacyRevision = "2025-11-25"
)

// initialize connects a client, and on failure returns the handshake worth trying next, which is h if there is none.
func (c *connection) initialize(
	ctx context.Context,
	client *mcp.Client,
	transport mcp.Transport,
	h handshake,
) (handshake, error) {
	options := &mcp.ClientSessionOptions{}
	if h == skipProbe || h == useSSE {
		options.ProtocolVersion = legacyRevision
	}
	var probeErr error
	client.AddSendingMiddleware(func(next mcp.MethodHandler) mcp.MethodHandler {
		return func(ctx context.Context, method string, request mcp.Request) (result mcp.Result, err error) {
			isUnauthorized := c.remote != nil && c.remote.status.Load() == http.StatusUnauthorized
			switch {
			case method == "initialize" && probeErr != nil && isUnauthorized:
				// The server wants a sign-in, and its refusal of the older handshake would hide that.
				return nil, probeErr
			case method != "server/discover":
				return next(ctx, method, request)
			case h == probeBriefly:
				var cancel context.CancelFunc
				ctx, cancel = context.WithTimeout(ctx, probeLimit)
				defer cancel()
			}
			result, probeErr = next(ctx, method, request)
			return result, probeErr
		}
	})

	var err error
	c.session, err = client.Connect(ctx, transport, options)
	switch {
	case err == nil || ctx.Err() != nil:
		return h, err
	// This case comes first, since a newer server refuses the older handshake just as one that speaks only SSE does.
	case h == probeBriefly && errors.Is(probeErr, context.DeadlineExceeded):
		return probePatiently, err
	case c.remote != nil && c.remote.mayBeSSE():
		return useSSE, err
	case h == probeBriefly && c.child != nil && c.child.died(err):
		return skipProbe, err
	default:
		return h, err
	}
}
