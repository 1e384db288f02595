package extension

import (
	"context"
	"io"
	"net"
	"net/http"
	"net/url"
	"regexp"
	"sync/atomic"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"gander/backend/extension/config"
	"gander/backend/platform/oauth"
)

// A remote is the HTTP side of a connection to an extension.
type remote struct {
	endpoint *url.URL
	headers  map[string]string
	next     http.RoundTripper
	// account is nil if a header holds the key.
	account *oauth.Account
	life    context.Context
	end     context.CancelFunc
	// status is the HTTP status of the latest POST.
	status atomic.Int32
	// expired is set once the server has forgotten the session.
	expired atomic.Bool
	closing atomic.Bool
	sse     bool
}

func (s *server) newRemote(ctx context.Context) (*remote, error) {
	e := s.entry
	variables, err := s.manager.config.Variables(ctx, e)
	if err != nil {
		return nil, err
	}
	r := &remote{headers: e.FillHeaders(variables), next: s.manager.network}
	r.endpoint, err = e.Endpoint(variables)
	if err != nil {
		return nil, err
	}
	if socket := config.Substitute(e.Socket, variables); socket != "" {
		r.next = &http.Transport{
			DisableKeepAlives: true,
			DialContext: func(ctx context.Context, _, _ string) (net.Conn, error) {
				return new(net.Dialer).DialContext(ctx, "unix", socket)
			},
		}
	}
	r.account = s.account(r.endpoint.String(), variables)
	r.life, r.end = context.WithCancel(context.Background())
	return r, nil
}

func (r *remote) transport(h handshake, c *connection) mcp.Transport {
	client := &http.Client{Transport: r}
	r.sse = h == useSSE
	if r.sse {
		sse := &mcp.SSEClientTransport{Endpoint: r.endpoint.String(), HTTPClient: client, MaxEventSize: maxMessageBytes}
		return detachedTransport{Transport: sse, remote: r}
	}
	transport := &mcp.StreamableClientTransport{
		Endpoint:     r.endpoint.String(),
		HTTPClient:   client,
		MaxEventSize: maxMessageBytes,
	}
	if r.account != nil {
		transport.OAuthHandler = &signer{account: r.account, connection: c, turn: make(chan struct{}, 1)}
	}
	return transport
}

// A detachedTransport keeps an SSE stream open beyond the deadline for connecting, which would otherwise end it.
type detachedTransport struct {
	mcp.Transport
	remote *remote
}

func (t detachedTransport) Connect(ctx context.Context) (mcp.Connection, error) {
	stop := context.AfterFunc(ctx, t.remote.end)
	defer stop()
	return t.Transport.Connect(t.remote.life)
}

// RoundTrip adds the extension's headers, and ends the request with the connection.
func (r *remote) RoundTrip(request *http.Request) (*http.Response, error) {
	ctx, cancel := context.WithCancel(request.Context())
	stop := context.AfterFunc(r.life, cancel)
	release := func() {
		stop()
		cancel()
	}
	request = request.Clone(ctx)
	// The headers hold keys, which do not follow a redirect to another host.
	if request.URL.Scheme == r.endpoint.Scheme && request.URL.Host == r.endpoint.Host {
		for name, value := range r.headers {
			request.Header.Set(name, value)
		}
	} else {
		request.Header.Del("Authorization")
		// Some services put the key in the address, which the Referer would repeat.
		request.Header.Del("Referer")
	}
	response, err := r.send(request, cancel)
	if err != nil {
		release()
		return nil, err
	}
	body := response.Body
	response.Body = readCloser{Reader: exactBody(response), close: func() error {
		defer release()
		return body.Close()
	}}
	return response, nil
}

// send sends a request. If the optional stream for a server's own notices does not open, as behind a buffering
// proxy, send answers that there is none. The SDK would wait for it for ever.
func (r *remote) send(request *http.Request, cancel func()) (*http.Response, error) {
	if request.Method == http.MethodPost {
		return r.post(request)
	}
	if r.sse || request.Method != http.MethodGet || request.Header.Get("Last-Event-ID") != "" {
		return r.next.RoundTrip(request)
	}
	deadline := time.AfterFunc(probeLimit, cancel)
	response, err := r.next.RoundTrip(request)
	timedOut := !deadline.Stop()
	if timedOut && response == nil {
		return &http.Response{StatusCode: http.StatusMethodNotAllowed, Body: http.NoBody, Request: request}, nil
	}
	return response, err
}

type readCloser struct {
	io.Reader
	close func() error
}

func (r readCloser) Close() error { return r.close() }

// hangUp ends the requests after a moment, in which the SDK can tell the server that the session is over.
func (r *remote) hangUp() {
	r.closing.Store(true)
	time.AfterFunc(exitGrace, r.end)
}

// mayBeSSE reports whether the server answered as those from before streamable HTTP do.
func (r *remote) mayBeSSE() bool {
	status := r.status.Load()
	return status == http.StatusBadRequest || status == http.StatusNotFound || status == http.StatusMethodNotAllowed
}

func (r *remote) wantsKey() bool {
	status := r.status.Load()
	return status == http.StatusUnauthorized || status == http.StatusForbidden
}

var beyondHost = regexp.MustCompile(`(https?://[^/?\s"]+)[^\s"]*`)

// scrub cuts each address in an error down to its host, since some services put the key in the rest.
func scrub(text string) string { return beyondHost.ReplaceAllString(text, "$1") }
