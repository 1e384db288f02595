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
	current, _ := r.settings.Read() // saving reports an unreadable file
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
	if err != nil || address.Hostname() == "" || address.User != nil || address.RawQuery != "" ||
		address.Fragment != "" ||
		address.Scheme != "http" && address.Scheme != "https" {
		return "", chat.NewProblem("problem.address")
	}
	if ip, _ := netip.ParseAddr(address.Hostname()); guessScheme && (network.IsLocal(text) || ip.IsPrivate()) {
		address.Scheme = "http"
	}
	usualPath, special := map[settings.Protocol]string{
		settings.ProtocolGemini: "/v1beta", settings.ProtocolAnthropic: "", settings.ProtocolOllama: "", settings.ProtocolBedrock: "",
	}[protocol]
	if !special {
		usualPath = "/v1"
	}
	address.Path = cmp.Or(pastedRequest.ReplaceAllString(strings.TrimRight(address.Path, "/"), ""), usualPath)
	return address.String(), nil
}
