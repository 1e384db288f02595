package appframe

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
)

// maxDomains is as many as fit into a header, and into the caption that names them.
const maxDomains = 32

// A Page is an app as its extension serves it.
type Page struct {
	HTML    string
	Domains Domains
}

// Domains are the places that an app has declared it needs.
type Domains struct {
	ConnectDomains, ResourceDomains, FrameDomains, BaseURIDomains []string
}

// origin matches what may go into a policy: a named host over TLS, perhaps with its subdomains, or one
// port of this computer. Anything else could end the directive, or open the whole web.
var origin = regexp.MustCompile(`(?i)^(?:(?:https|wss)://((?:\*\.)?(?:[a-z0-9-]+\.)+[a-z][a-z0-9-]+)(?::\d{1,5})?` +
	`|(?:https?|wss?)://((?:localhost|127\.0\.0\.1):\d{1,5}))(?:/[\w./~-]*)?$`)

func allowed(declared []string) []string {
	kept := slices.DeleteFunc(slices.Clone(declared), func(domain string) bool {
		// On Windows the window itself is at wails.localhost.
		return !origin.MatchString(domain) || strings.Contains(strings.ToLower(domain), ".localhost")
	})
	return kept[:min(len(kept), maxDomains)]
}

// Hosts names all that the app can reach.
func (d Domains) Hosts() []string {
	var hosts []string
	domains := slices.Concat(allowed(d.ConnectDomains), allowed(d.ResourceDomains), allowed(d.FrameDomains))
	for _, domain := range domains {
		match := origin.FindStringSubmatch(domain)
		hosts = append(hosts, strings.ToLower(cmp.Or(match[1], match[2])))
	}
	return slices.Compact(slices.Sorted(slices.Values(hosts)))
}

// policy returns the Content Security Policy. It gives the page no origin of its own, whatever its frame says,
// and nothing to load but what it declared.
func (d Domains) policy() string {
	sources := func(always string, declared []string) string {
		return cmp.Or(strings.TrimSpace(always+" "+strings.Join(allowed(declared), " ")), "'none'")
	}
	return strings.Join([]string{
		"sandbox allow-scripts",
		"default-src 'none'",
		"script-src " + sources("'unsafe-inline'", d.ResourceDomains),
		"style-src " + sources("'unsafe-inline'", d.ResourceDomains),
		"img-src " + sources("data: blob:", d.ResourceDomains),
		"font-src " + sources("data:", d.ResourceDomains),
		"media-src " + sources("data: blob:", d.ResourceDomains),
		"connect-src " + sources("", d.ConnectDomains),
		"frame-src " + sources("", d.FrameDomains),
		"base-uri " + sources("", d.BaseURIDomains),
		"form-action 'none'",
	}, "; ")
}
