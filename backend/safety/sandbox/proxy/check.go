package proxy

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/netip"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/net/idna"
)

var (
	errNoNetwork  = errors.New("this command may not use the network")
	errBlocked    = errors.New("it is on the list of blocked domains")
	errNotGitHost = errors.New("it is not on the list of hosts for SSH and git")
	errPrivate    = errors.New("the name leads to this computer or a private network")
)

// A destination is where a command wants to go.
type destination struct {
	host   string
	port   uint16
	tunnel bool
}

func (d destination) String() string { return net.JoinHostPort(d.host, strconv.Itoa(int(d.port))) }

// canonical returns the one spelling of a host that the lists and the user see.
func canonical(host string) (string, bool) {
	if address, err := netip.ParseAddr(host); err == nil {
		return address.Unmap().String(), address.Zone() == ""
	}
	// The rules are not strict, because real names have underscores and double hyphens.
	name, err := idna.New(idna.MapForLookup(), idna.StrictDomainName(false), idna.CheckHyphens(false)).ToASCII(host)
	name = strings.TrimSuffix(name, ".")
	labels := strings.Split(name, ".")
	hasOtherCharacters := strings.Trim(name, "abcdefghijklmnopqrstuvwxyz0123456789-_.") != ""
	if err != nil || len(name) > 253 || slices.Contains(labels, "") || hasOtherCharacters {
		return "", false
	}
	// Resolvers read "0x7f.1" and the like as addresses.
	first := labels[len(labels)-1][0]
	return name, first < '0' || first > '9'
}

// gitPorts are the usual ports of SSH and of git's own protocol.
var gitPorts = []uint16{22, 2222, 7999, 9418, 29418}

// permit returns an error unless the rules allow a destination. It may wait for the user.
func (p *Proxy) permit(ctx context.Context, to destination) error {
	if err := p.blocked.Check(to.host); err != nil {
		return err
	}
	if slices.Contains(gitPorts, to.port) && !p.isGitHost(to.host) {
		return errNotGitHost
	}
	if p.rules.Reach == nil {
		return errNoNetwork
	}
	return p.rules.Reach(ctx, to.host, int(to.port))
}

func (p *Proxy) isGitHost(host string) bool {
	return slices.ContainsFunc(p.rules.GitHosts, func(entry string) bool {
		name, valid := canonical(entry)
		return valid && name == host
	})
}

// A route leads to a destination through the user's proxy, or else to the addresses that were checked.
type route struct {
	destination
	upstream  *url.URL
	addresses []netip.Addr
	dial      func(ctx context.Context, network, address string) (net.Conn, error)
}

func (p *Proxy) route(ctx context.Context, to destination) (r route, err error) {
	r = route{destination: to, dial: p.dial}
	// A host name gives the zero address, which is not valid.
	literal, _ := netip.ParseAddr(to.host)
	if to.host == "localhost" {
		r.addresses = []netip.Addr{netip.AddrFrom4([4]byte{127, 0, 0, 1}), netip.IPv6Loopback()}
		return r, nil
	}
	if p.rules.Upstream != nil && !literal.IsLoopback() {
		address := &url.URL{Scheme: "http", Host: to.String()}
		if to.tunnel {
			address.Scheme = "https"
		}
		r.upstream, err = p.rules.Upstream(address)
		if err != nil {
			return r, err
		}
	}
	if literal.IsValid() {
		r.addresses = []netip.Addr{literal}
		return r, nil
	}
	r.addresses, err = p.lookUp(ctx, "ip", to.host)
	if slices.ContainsFunc(r.addresses, isPrivate) {
		return r, errPrivate
	}
	if r.upstream != nil {
		// A failed look-up is no error here, since on some networks only the user's proxy can resolve names.
		return r, nil
	}
	return r, err
}

var (
	// nat64 holds the IPv6 addresses that stand for IPv4 addresses.
	nat64       = netip.MustParsePrefix("64:ff9b::/96")
	thisNetwork = netip.MustParsePrefix("0.0.0.0/8")
	// sharedSpace is used by carriers and VPNs.
	sharedSpace = netip.MustParsePrefix("100.64.0.0/10")
)

func isPrivate(address netip.Addr) bool {
	address = address.Unmap()
	if nat64.Contains(address) {
		address = netip.AddrFrom4([4]byte(address.AsSlice()[12:]))
	}
	return !address.IsGlobalUnicast() || address.IsPrivate() ||
		thisNetwork.Contains(address) || sharedSpace.Contains(address)
}

func (r route) connect(ctx context.Context) (net.Conn, error) {
	if r.upstream != nil {
		return Tunnel(ctx, r.upstream, r.String())
	}
	// IPv4 goes first, since IPv6 is more often set up yet broken, and each try takes its time.
	slices.SortStableFunc(r.addresses, func(a, b netip.Addr) int { return a.Unmap().BitLen() - b.Unmap().BitLen() })
	failure := fmt.Errorf("cannot connect to %s", r)
	for _, address := range r.addresses {
		connection, err := r.dial(ctx, "tcp", netip.AddrPortFrom(address.Unmap(), r.port).String())
		if err == nil {
			return connection, nil
		}
		failure = errors.Join(failure, err)
	}
	return nil, failure
}
