package oauth

import (
	"context"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"strconv"
	"time"

	"github.com/modelcontextprotocol/go-sdk/auth"

	"gander/backend/chat"
	"gander/backend/platform/desktop"
	"gander/backend/platform/locale"
)

// signInTimeout leaves time to find a password and a second factor.
const signInTimeout = 10 * time.Minute

var errSignInTimeout = fmt.Errorf("the sign-in was not finished within %v", signInTimeout)

// A callback is the loopback port that the browser comes back to.
type callback struct {
	listener net.Listener
	path     string
}

func listen(ctx context.Context, port int) (*callback, error) {
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", net.JoinHostPort("127.0.0.1", strconv.Itoa(port)))
	if err != nil {
		return nil, err
	}
	return &callback{listener: listener, path: "/callback"}, nil
}

func (c *callback) url() string { return "http://" + c.listener.Addr().String() + c.path }

// close frees the port. Closing fails only if it is closed already.
func (c *callback) close() { _ = c.listener.Close() }

// await is [callback.receive] for an answer that is a code or an error.
func (c *callback) await(ctx context.Context, link string, visit Visit) (*auth.AuthorizationResult, error) {
	answer, err := c.receive(ctx, link, visit)
	if err != nil {
		return nil, err
	}
	if err := errorIn(answer); err != nil {
		return nil, err
	}
	return &auth.AuthorizationResult{Code: answer.Get("code"), State: answer.Get("state"), Iss: answer.Get("iss")}, nil
}

func errorIn(answer url.Values) error {
	if !answer.Has("error") {
		return nil
	}
	return fmt.Errorf("the service said: %s %s", answer.Get("error"), answer.Get("error_description"))
}

// receive sends the user to the link, and returns what their browser brings back.
func (c *callback) receive(ctx context.Context, link string, visit Visit) (url.Values, error) {
	page, err := url.Parse(link)
	if err != nil || !desktop.IsLink(link) {
		return nil, chat.NewProblem("problem.link")
	}
	returned := make(chan url.Values, 1)
	server := &http.Server{
		ReadHeaderTimeout: 10 * time.Second,
		Handler: http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			// Any page can send the browser here, but only the service knows the path and the state.
			if r.URL.Path != c.path || r.URL.Query().Get("state") != page.Query().Get("state") {
				http.NotFound(w, r)
				return
			}
			w.Header().Set("Connection", "close")
			// The answer counts even if the browser has gone and misses this page.
			_, _ = io.WriteString(w, locale.Text(chat.NewPhrase("dialog.backToGander")))
			select {
			case returned <- r.URL.Query():
			default:
			}
		}),
	}
	// Serve always returns an error, once the listener is closed.
	go func() { _ = server.Serve(c.listener) }()

	if err := visit(ctx, link); err != nil {
		return nil, err
	}
	select {
	case query := <-returned:
		return query, nil
	case <-time.After(signInTimeout):
		return nil, errSignInTimeout
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}
