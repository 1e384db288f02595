package network

import (
	"context"
	"errors"
	"net"
	"net/http"
	"net/netip"
	"slices"
	"strings"
)

// An Allow is asked before each request, also after a redirect. private marks this computer and its own network.
type Allow func(ctx context.Context, host string, private bool) error

// Guarded returns a client for addresses that a model has chosen.
func (n *Network) Guarded(allow Allow) *http.Client {
	return &http.Client{Transport: guarded{network: n, allow: allow, lookUp: net.DefaultResolver.LookupNetIP}}
}

type guarded struct {
	network *Network
	allow   Allow
	lookUp  func(ctx context.Context, network, host string) ([]netip.Addr, error)
}

func (g guarded) RoundTrip(request *http.Request) (*http.Response, error) {
	ctx := request.Context()
	host := strings.ToLower(strings.TrimSuffix(request.URL.Hostname(), "."))
	transport, err := g.network.currentTransport()
	if err != nil {
		return nil, err
	}
	proxy, err := g.network.proxyFor(request)
	if err != nil {
		return nil, err
	}
	if proxy != nil {
		// Only the proxy learns where a name leads.
		if err := g.allow(ctx, host, looksPrivate(host)); err != nil {
			return nil, err
		}
		return transport.RoundTrip(request)
	}

	addresses, err := g.lookUp(ctx, "ip", host)
	if err != nil {
		return nil, err
	}
	if err := g.allow(ctx, host, slices.ContainsFunc(addresses, isPrivate)); err != nil {
		return nil, err
	}
	// It dials what was judged, since a second look-up could give another answer.
	pinned := transport.Clone()
	dial := transport.DialContext
	pinned.DisableKeepAlives = true
	pinned.DialContext = func(ctx context.Context, network, address string) (_ net.Conn, failures error) {
		// The transport has made the address, so it has a port.
		_, port, _ := net.SplitHostPort(address)
		for _, ip := range addresses {
			connection, err := dial(ctx, network, net.JoinHostPort(ip.Unmap().String(), port))
			if err == nil {
				return connection, nil
			}
			failures = errors.Join(failures, err)
		}
		return nil, errors.Join(failures, errors.New("no address answered"))
	}
	return pinned.RoundTrip(request)
}

func isPrivate(ip netip.Addr) bool {
	ip = ip.Unmap()
	// Carriers and VPNs use this range.
	shared := netip.MustParsePrefix("100.64.0.0/10")
	isThisNetwork := ip.Is4() && ip.As4()[0] == 0
	return !ip.IsGlobalUnicast() || ip.IsPrivate() || shared.Contains(ip) || isThisNetwork
}

// looksPrivate goes by the name alone. One that ends in a number is an address in some other spelling.
func looksPrivate(host string) bool {
	if ip, err := netip.ParseAddr(host); err == nil {
		return isPrivate(ip)
	}
	last := host[strings.LastIndex(host, ".")+1:]
	return last == host || last == "" || last[0] <= '9' ||
		slices.Contains([]string{"localhost", "local", "internal", "lan", "home", "corp", "arpa"}, last)
}
