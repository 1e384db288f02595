package wire

import (
	"context"
	"io"
	"net/http"
	"strings"
	"sync"
	"time"

	"gander/backend/model/provider"
)

const (
	// silenceLimit is long, because a model on a laptop can take minutes over a long prompt before its first word.
	silenceLimit = 10 * time.Minute
	// drainLimit is how long to wait for the end of a finished stream, which frees the connection for the next step.
	drainLimit    = 100 * time.Millisecond
	maxReplyBytes = 256 << 20
	maxErrorBytes = 4 << 10
)

// A Refusal is an error response, kept with the failure it stands for.
type Refusal struct {
	*provider.Failure
	Status int
	body   string
}

func (r *Refusal) Unwrap() error { return r.Failure }

// Refused explains an error that a server has reported, also in the middle of a stream.
func (l *Link) Refused(status int, header http.Header, body string) error {
	return &Refusal{Failure: l.Endpoint.Refused(status, header, body), Status: status, body: body}
}

// A transport turns every error into a [provider.Failure] before an SDK sees it, so that all protocols fail alike.
type transport struct {
	link  *Link
	inner http.RoundTripper
}

func (t transport) RoundTrip(request *http.Request) (*http.Response, error) {
	// Go's client would carry a key in any header but Authorization to the next host.
	if isRedirectedElsewhere(request) {
		origin := request.URL.Scheme + "://" + request.URL.Host
		return nil, t.link.Endpoint.Fail(provider.Permanent, "problem.redirected", "", origin)
	}
	ctx, cancel := context.WithCancel(request.Context())
	watchdog := time.AfterFunc(silenceLimit, cancel)
	response, err := t.send(request.Clone(ctx))
	if err != nil {
		watchdog.Stop()
		cancel()
		return nil, t.link.Endpoint.ConnectionFailure(err)
	}
	response.Body = &watchedBody{
		body:     http.MaxBytesReader(nil, response.Body, maxReplyBytes),
		watchdog: watchdog,
		cancel:   cancel,
	}
	if response.StatusCode < http.StatusBadRequest {
		recordResponse(ctx, response.Header)
		return response, nil
	}
	defer response.Body.Close()
	// If the body cannot be read, the status alone explains the failure.
	raw, _ := io.ReadAll(io.LimitReader(response.Body, maxErrorBytes))
	return nil, t.link.Refused(response.StatusCode, response.Header, strings.TrimSpace(string(raw)))
}

// isRedirectedElsewhere reports whether a request follows a redirect to another host or scheme.
func isRedirectedElsewhere(request *http.Request) bool {
	if request.Response == nil {
		return false
	}
	from := request.Response.Request.URL
	return from.Host != request.URL.Host || from.Scheme != request.URL.Scheme
}

func (t transport) send(request *http.Request) (*http.Response, error) {
	// llama-server promises to keep a connection alive and then closes it after a stream, which loses a request that
	// follows at once. Without TLS a new connection costs next to nothing, so each request gets its own.
	if request.URL.Scheme == "http" {
		request.Close = true
	}
	if authorise := t.link.Endpoint.Authorise; authorise != nil {
		if err := authorise(request); err != nil {
			return nil, err
		}
	}
	return t.inner.RoundTrip(request)
}

// A watchedBody ends its request if the server falls silent.
type watchedBody struct {
	// mu serialises reads, because an SDK may close the body while it reads.
	mu       sync.Mutex
	body     io.ReadCloser
	watchdog *time.Timer
	cancel   func()
}

func (b *watchedBody) Read(data []byte) (int, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.watchdog.Reset(silenceLimit)
	return b.body.Read(data)
}

func (b *watchedBody) Close() error {
	defer b.cancel()
	defer b.watchdog.Stop()
	drainTimer := time.AfterFunc(drainLimit, b.cancel)
	defer drainTimer.Stop()
	// A failure to drain the body only costs the connection.
	_, _ = io.Copy(io.Discard, b)
	return b.body.Close()
}
