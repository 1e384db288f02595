package extension

import (
	"context"
	"io"
	"net"
	"net/http"
	"net/url"
	"regexp"
	"strings"
	"sync/atomic"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"gander/backend/chat"
	"gander/backend/platform/oauth"
)

// A remote is the way to an extension that is served over HTTP.
type remote struct {
	endpoint *url.URL
	headers  map[string]string
	next     http.RoundTripper
	account  *oauth.Account // nil if a header holds the key
	life     context.Context
	end      context.CancelFunc
	// status is that of the latest POST.
	status  atomic.Int32
	expired atomic.Bool // the server has forgotten the session
	closing atomic.Bool
	sse     bool
}

func (m *Manager) reach(ctx context.Context, c config) (*remote, error) {
	variables, err := m.variables(ctx, c)
	if err != nil {
		return nil, err
	}
	r := &remote{headers: map[string]string{}, next: m.network}
	r.endpoint, err = parseEndpoint(substitute(c.URI, variables))
	if err != nil {
		return nil, err
	}
	for name, value := range c.Headers {
		r.headers[name] = substitute(value, variables)
	}
	if socket := substitute(c.Socket, variables); socket != "" {
		r.next = &http.Transport{
			DisableKeepAlives: true,
			DialContext: func(ctx context.Context, _, _ string) (net.Conn, error) {
				return new(net.Dialer).DialContext(ctx, "unix", socket)
			},
		}
	}
	r.account = m.account(c, r.endpoint.String(), variables)
	r.life, r.end = context.WithCancel(context.Background())
	return r, nil
}

func parseEndpoint(address string) (*url.URL, error) {
	endpoint, err := url.Parse(address)
	if err != nil || endpoint.Host == "" || endpoint.User != nil ||
		endpoint.Scheme != "http" && endpoint.Scheme != "https" {
		return nil, chat.NewProblem("problem.extensionAddress").Offer(chat.RemedyExtensions)
	}
	return endpoint, nil
}

var reference = regexp.MustCompile(`\$\w+|\$\{\s*\w+\s*\}`)

// substitute fills in $NAME and ${NAME} once. A name that is not among the variables stays as written.
func substitute(text string, variables map[string]string) string {
	return reference.ReplaceAllStringFunc(text, func(written string) string {
		if value, known := variables[strings.Trim(written, "${} \t")]; known {
			return value
		}
		return written
	})
}

func (r *remote) transport(h handshake, c *connection) mcp.Transport {
	client := &http.Client{Transport: r}
	r.sse = h == useSSE
	if r.sse {
		return lasting{
			&mcp.SSEClientTransport{Endpoint: r.endpoint.String(), HTTPClient: client, MaxEventSize: maxMessageBytes},
			r,
		}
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

// lasting keeps an SSE stream open beyond the deadline for connecting, with which it would otherwise end.
type lasting struct {
	mcp.Transport
	remote *remote
}

func (l lasting) Connect(ctx context.Context) (mcp.Connection, error) {
	defer context.AfterFunc(ctx, l.remote.end)()
	return l.Transport.Connect(l.remote.life)
}

// RoundTrip adds the extension's headers, and ends the request with the connection.
func (r *remote) RoundTrip(request *http.Request) (*http.Response, error) {
	ctx, cancel := context.WithCancel(request.Context())
	stop := context.AfterFunc(r.life, cancel)
	release := func() { stop(); cancel() }
	request = request.Clone(ctx)
	// The headers hold keys, which do not follow a redirect to another host.
	if request.URL.Scheme == r.endpoint.Scheme && request.URL.Host == r.endpoint.Host {
		for name, value := range r.headers {
			request.Header.Set(name, value)
		}
	} else {
		request.Header.Del("Authorization")
		request.Header.Del("Referer") // some services put the key in the address
	}
	response, err := r.send(request, cancel)
	if err != nil {
		release()
		return nil, err
	}
	body := response.Body
	response.Body = readCloser{exactBody(response), func() error {
		defer release()
		return body.Close()
	}}
	return response, nil
}

// send does without the optional stream for a server's own notices if that does
// not open, as behind a buffering proxy. The SDK would wait for it for ever.
func (r *remote) send(request *http.Request, cancel func()) (*http.Response, error) {
	if request.Method == http.MethodPost {
		return r.post(request)
	}
	if r.sse || request.Method != http.MethodGet || request.Header.Get("Last-Event-ID") != "" {
		return r.next.RoundTrip(request)
	}
	patience := time.AfterFunc(probeLimit, cancel)
	response, err := r.next.RoundTrip(request)
	if !patience.Stop() && response == nil {
		return &http.Response{StatusCode: http.StatusMethodNotAllowed, Body: http.NoBody, Request: request}, nil
	}
	return response, err
}

type readCloser struct {
	io.Reader
	close func() error
}

func (r readCloser) Close() error { return r.close() }

// hangUp leaves a moment to tell the server that the session is over.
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
