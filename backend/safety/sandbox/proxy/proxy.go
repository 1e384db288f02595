// Package proxy is a sandboxed command's only way to the network: an HTTP proxy that checks each connection.
package proxy

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"log"
	"net"
	"net/http"
	"net/http/httputil"
	"net/netip"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"
)

// maxRefusals limits how many refusals a proxy remembers.
const maxRefusals = 100

// Rules are the network's part of a sandbox.Policy, and are explained there.
type Rules struct {
	Reach       func(ctx context.Context, host string, port int) error
	BlockedFile string
	GitHosts    []string
	Upstream    func(*url.URL) (*url.URL, error)
}

// A Proxy serves one command.
type Proxy struct {
	rules    Rules
	blocked  Blocklist
	server   *http.Server
	lifetime context.Context
	cancel   context.CancelFunc
	lookUp   func(ctx context.Context, network, host string) ([]netip.Addr, error)
	dial     func(ctx context.Context, network, address string) (net.Conn, error)

	mu      sync.Mutex
	refused []string
}

// New returns a proxy that is not listening yet.
func New(rules Rules) *Proxy {
	ctx, cancel := context.WithCancel(context.Background())
	p := &Proxy{
		rules:    rules,
		blocked:  Blocklist{Path: rules.BlockedFile},
		lifetime: ctx,
		cancel:   cancel,
		lookUp:   net.DefaultResolver.LookupNetIP,
		dial:     (&net.Dialer{Timeout: 15 * time.Second}).DialContext,
	}
	p.server = &http.Server{
		Handler:     http.HandlerFunc(p.handle),
		BaseContext: func(net.Listener) context.Context { return ctx },
		ErrorLog:    log.New(io.Discard, "", 0),
	}
	return p
}

// Serve takes connections from the listener in the background, until Close.
func (p *Proxy) Serve(listener net.Listener) {
	// Serve always ends with an error. If it ends early, the command has no network, which is the safe side.
	go func() { _ = p.server.Serve(listener) }()
}

// Listen serves on a free port of 127.0.0.1.
func (p *Proxy) Listen() (port int, err error) {
	listener, err := net.ListenTCP("tcp4", &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1)})
	if err != nil {
		return 0, err
	}
	p.Serve(listener)
	return listener.Addr().(*net.TCPAddr).Port, nil
}

// Close ends every connection, and withdraws the questions that are still open.
func (p *Proxy) Close() {
	p.cancel()
	// An error here is about a listener that is no longer needed.
	_ = p.server.Close()
}

// Refused returns "host: reason" for the first refusals, without repeats.
func (p *Proxy) Refused() []string {
	p.mu.Lock()
	defer p.mu.Unlock()
	return slices.Clone(p.refused)
}

// refuse remembers a refusal, and returns its text.
func (p *Proxy) refuse(host string, reason error) string {
	p.mu.Lock()
	defer p.mu.Unlock()
	line := host + ": " + reason.Error()
	if len(p.refused) < maxRefusals && !slices.Contains(p.refused, line) {
		p.refused = append(p.refused, line)
	}
	return line
}

func (p *Proxy) handle(w http.ResponseWriter, request *http.Request) {
	tunnel := request.Method == http.MethodConnect
	port, err := strconv.ParseUint(cmp.Or(request.URL.Port(), "80"), 10, 16)
	host, valid := canonical(request.URL.Hostname())
	isAddress := err == nil && port != 0 && valid
	if !isAddress || !tunnel && request.URL.Scheme != "http" {
		const reason = "Gander's sandbox takes CONNECT, or a request for a whole http:// address."
		fail(w, request, http.StatusBadRequest, reason)
		return
	}
	to := destination{host: host, port: uint16(port), tunnel: tunnel}
	if err := p.permit(request.Context(), to); err != nil {
		p.deny(w, request, host, err)
		return
	}
	// The name is resolved only after it is permitted, since even a DNS query would carry data out.
	route, err := p.route(request.Context(), to)
	switch {
	case errors.Is(err, errPrivate):
		p.deny(w, request, host, err)
	case err != nil:
		unreachable(w, request, err)
	case tunnel:
		p.tunnel(w, request, route)
	default:
		forward(w, request, route)
	}
}

func (p *Proxy) deny(w http.ResponseWriter, request *http.Request, host string, reason error) {
	fail(w, request, http.StatusForbidden, "Gander's sandbox refused "+p.refuse(host, reason))
}

func unreachable(w http.ResponseWriter, request *http.Request, err error) {
	fail(w, request, http.StatusBadGateway, err.Error())
}

// fail answers in a way that no program takes for the page that it asked for. "curl -o" saves the body of any
// answer, even an empty one, and wget tries twenty times if none comes. So the answer has the reason in its
// status line, and breaks off before the body that it promises.
func fail(w http.ResponseWriter, request *http.Request, status int, reason string) {
	// No program saves the answer to a CONNECT.
	if request.Method == http.MethodConnect {
		http.Error(w, reason, status)
		return
	}
	client, _, err := http.NewResponseController(w).Hijack()
	if err != nil {
		// This panic makes the server end the connection with no answer.
		panic(http.ErrAbortHandler)
	}
	defer client.Close()
	reason = strings.Join(strings.Fields(reason), " ")
	const head = "HTTP/1.1 %d %s (%s)\r\nContent-Length: 1\r\nConnection: close\r\n\r\n"
	// A client that has gone needs no answer.
	_, _ = fmt.Fprintf(client, head, status, http.StatusText(status), reason)
}

func forward(w http.ResponseWriter, request *http.Request, route route) {
	transport := &http.Transport{DisableKeepAlives: true, DisableCompression: true}
	if route.upstream != nil {
		transport.Proxy = http.ProxyURL(route.upstream)
	} else {
		transport.DialContext = func(ctx context.Context, _, _ string) (net.Conn, error) { return route.connect(ctx) }
	}
	forwarder := &httputil.ReverseProxy{
		Rewrite: func(r *httputil.ProxyRequest) {
			// The query goes on as it came, even if Go would not parse it.
			r.Out.URL.RawQuery = r.In.URL.RawQuery
			// The user's own proxy must get the name that was checked.
			r.Out.URL.Host = route.String()
			r.Out.Host = strings.TrimSuffix(route.String(), ":80")
		},
		Transport:     transport,
		FlushInterval: -1,
		ErrorHandler:  unreachable,
		ErrorLog:      log.New(io.Discard, "", 0),
	}
	forwarder.ServeHTTP(w, request)
}

// startsSSH waits for a client's first bytes, and reports whether they open an SSH session. SSH can be on any port,
// but it always says its name first.
func startsSSH(client *bufio.Reader) bool {
	// After an error nothing is buffered, and the copying that follows meets the end of the connection.
	_, _ = client.Peek(1)
	start, _ := client.Peek(min(4, client.Buffered()))
	return string(start) == "SSH-"
}

func (p *Proxy) tunnel(w http.ResponseWriter, request *http.Request, route route) {
	server, err := route.connect(request.Context())
	if err != nil {
		unreachable(w, request, err)
		return
	}
	defer server.Close()
	client, buffered, err := http.NewResponseController(w).Hijack()
	if err != nil {
		return
	}
	defer client.Close()
	hangUp := func() {
		// Either side may be closed already.
		_ = client.Close()
		_ = server.Close()
	}
	defer context.AfterFunc(p.lifetime, hangUp)()
	// If this fails, the copying below fails too and ends the tunnel.
	_, _ = io.WriteString(client, "HTTP/1.1 200 OK\r\n\r\n")

	var copying sync.WaitGroup
	copying.Go(func() { CopyAndClose(client, server) })
	if startsSSH(buffered.Reader) && !p.isGitHost(route.host) {
		p.refuse(route.host, errNotGitHost)
		hangUp()
	}
	CopyAndClose(server, buffered)
	copying.Wait()
}
