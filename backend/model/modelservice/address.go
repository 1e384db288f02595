package modelservice

import (
	"cmp"
	"net/netip"
	"net/url"
	"regexp"
	"strings"

	"gander/backend/chat"
	"gander/backend/platform/network"
	"gander/backend/platform/settings"
)

var (
	notInID       = regexp.MustCompile(`[^a-z0-9]+`)
	pastedRequest = regexp.MustCompile(`/(chat/completions|responses|messages|api/chat|api)$`)
)

// serviceFor returns the service that a form names, at the address that the user typed if there is one.
func (r *Registry) serviceFor(form Form) (Service, error) {
	if form.Service != "" && strings.TrimSpace(form.Address) == "" {
		return r.service(form.Service)
	}
	p, _ := presetFor(form.Service)
	address, err := p.parseAddress(form.Address, cmp.Or(form.Protocol, p.Protocol))
	if err != nil {
		return Service{}, err
	}
	// One host can serve several services, under different paths.
	_, place, _ := strings.Cut(strings.TrimSuffix(strings.ToLower(address), "/v1"), "://")
	current := r.currentSettings()
	service := r.serviceAt(cmp.Or(form.Service, "at-"+notInID.ReplaceAllString(place, "-")), address, current)
	service.Protocol = cmp.Or(form.Protocol, service.Protocol)
	return service, nil
}

// parseAddress takes an address as people paste it: a bare host, or a whole endpoint.
func (p preset) parseAddress(text string, protocol settings.Protocol) (string, error) {
	text = strings.TrimSpace(text)
	guessScheme := !strings.Contains(text, "://")
	if guessScheme {
		text = "https://" + text
	}
	address, err := url.Parse(text)
	// Azure's portal shows one deployment's address, in an older form.
	if err == nil && p.List == listNamed {
		address.Path = "/openai/v1"
		address.RawPath = ""
		address.RawQuery = ""
	}
	if err != nil || !isPlainWebAddress(address) {
		return "", chat.NewProblem("problem.address")
	}
	if guessScheme && (network.IsLocal(text) || isPrivateIP(address.Hostname())) {
		address.Scheme = "http"
	}
	path := pastedRequest.ReplaceAllString(strings.TrimRight(address.Path, "/"), "")
	address.Path = cmp.Or(path, defaultPath(protocol))
	return address.String(), nil
}

// isPlainWebAddress reports whether an address is HTTP or HTTPS, with a host and at most a path.
func isPlainWebAddress(address *url.URL) bool {
	isWeb := address.Scheme == "http" || address.Scheme == "https"
	hasMore := address.User != nil || address.RawQuery != "" || address.Fragment != ""
	return isWeb && address.Hostname() != "" && !hasMore
}

func isPrivateIP(host string) bool {
	ip, err := netip.ParseAddr(host)
	return err == nil && ip.IsPrivate()
}

// defaultPath returns the path under which servers usually offer a protocol.
func defaultPath(protocol settings.Protocol) string {
	switch protocol {
	case settings.ProtocolGemini:
		return "/v1beta"
	case settings.ProtocolAnthropic, settings.ProtocolOllama, settings.ProtocolBedrock:
		return ""
	default:
		return "/v1"
	}
}
