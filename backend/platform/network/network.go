// Package network makes every outgoing connection use the right proxy and
// certificates: the user's override, else the environment's, else the system's.
package network

import (
	"context"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"os"
	"strings"
	"sync"
	"time"

	"golang.org/x/net/http/httpproxy"

	"gander/backend/chat"
	"gander/backend/platform/secret"
	"gander/backend/platform/settings"
)

var (
	// ErrProxyRefused means that the proxy wants a sign-in, or forbids the address.
	ErrProxyRefused = errors.New("the proxy refused the connection")
	// ErrProxyCutOff means that the proxy could not reach the address.
	ErrProxyCutOff = errors.New("the proxy could not connect")
)

const (
	proxyPassword = "network/proxy-password"
	// systemProxyLifetime is short, since people move between networks with Gander open.
	systemProxyLifetime = 30 * time.Second
)

// A Network is an [http.RoundTripper] that follows the settings as they change.
type Network struct {
	settings *settings.File
	secrets  *secret.Store
	script   *proxyScript

	mu        sync.Mutex
	transport *http.Transport
	// certificates is the path of the file that transport trusts.
	certificates string
	// system holds the system's proxies as they were at systemRead.
	system     httpproxy.Config
	systemRead time.Time
}

// New returns a network that reads its override from the settings.
func New(file *settings.File, secrets *secret.Store) *Network {
	return &Network{settings: file, secrets: secrets, script: &proxyScript{ask: scriptedProxy}}
}

// Client returns an HTTP client on this network.
func (n *Network) Client() *http.Client { return &http.Client{Transport: n} }

// RoundTrip implements [http.RoundTripper].
func (n *Network) RoundTrip(request *http.Request) (*http.Response, error) {
	transport, err := n.currentTransport()
	if err != nil {
		return nil, err
	}
	return transport.RoundTrip(request)
}

// Close ends the idle connections.
func (n *Network) Close() {
	n.mu.Lock()
	defer n.mu.Unlock()
	if n.transport != nil {
		n.transport.CloseIdleConnections()
	}
}

func (n *Network) currentTransport() (*http.Transport, error) {
	current, err := n.settings.Read()
	if err != nil {
		return nil, err
	}
	n.mu.Lock()
	defer n.mu.Unlock()
	if n.transport != nil && n.certificates == current.Network.Certificates {
		return n.transport, nil
	}
	roots, err := loadRoots(current.Network.Certificates)
	if err != nil {
		return nil, err
	}
	n.certificates = current.Network.Certificates
	n.transport = &http.Transport{
		Proxy:                  n.proxyFor,
		OnProxyConnectResponse: checkTunnel,
		DialContext:            (&net.Dialer{Timeout: 15 * time.Second}).DialContext,
		TLSClientConfig:        &tls.Config{RootCAs: roots},
		TLSHandshakeTimeout:    15 * time.Second,
		IdleConnTimeout:        90 * time.Second,
		ForceAttemptHTTP2:      true,
		// Without pings, a connection that died with the Wi-Fi would be reused for minutes.
		HTTP2: &http.HTTP2Config{SendPingTimeout: 30 * time.Second},
	}
	return n.transport, nil
}

// loadRoots returns the system's roots and those in the PEM file; nil stands for the system's alone.
func loadRoots(path string) (*x509.CertPool, error) {
	if path == "" {
		return nil, nil
	}
	problem := chat.NewProblem("problem.certificateFile", "path", path).Offer(chat.RemedyNetwork)
	text, err := os.ReadFile(path)
	if err != nil {
		return nil, problem.Because(err)
	}
	roots, err := x509.SystemCertPool()
	if err != nil {
		return nil, problem.Because(err)
	}
	if !roots.AppendCertsFromPEM(text) {
		return nil, problem.Because(errors.New("the file holds no certificate in PEM form"))
	}
	return roots, nil
}

func checkTunnel(_ context.Context, _ *url.URL, _ *http.Request, response *http.Response) error {
	switch {
	case response.StatusCode == http.StatusOK:
		return nil
	case response.StatusCode >= 500:
		return fmt.Errorf("%w: %s", ErrProxyCutOff, response.Status)
	default:
		return fmt.Errorf("%w: %s", ErrProxyRefused, response.Status)
	}
}

// IsLocal reports whether a URL points at this computer.
func IsLocal(address string) bool {
	parsed, err := url.Parse(address)
	if err != nil {
		return false
	}
	ip, err := netip.ParseAddr(parsed.Hostname())
	if err != nil {
		return strings.EqualFold(parsed.Hostname(), "localhost")
	}
	return ip.IsLoopback() || ip.IsUnspecified()
}
