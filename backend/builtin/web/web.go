// Package web is the built-in extension that reads pages, downloads files and searches.
package web

import (
	"cmp"
	"context"
	"embed"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strings"

	"gander/backend/chat"
	"gander/backend/extension/tool"
	"gander/backend/platform/profile"
)

// Key names the extension in the settings.
const Key = "web"

//go:embed descriptions
var descriptions embed.FS

// New returns the extension.
func New(searcher Searcher) tool.Builtin {
	return tool.Builtin{Key: Key, Tools: []tool.Tool{
		tool.New(descriptions, fetchInput{}),
		tool.New(descriptions, downloadInput{}),
		tool.New(descriptions, searchInput{searcher: searcher}),
	}}
}

var errAddress = errors.New("give an address that begins with http:// or https://, with no name or password in it")

// parseAddress parses a web address, with or without its scheme.
func parseAddress(address string) (*url.URL, error) {
	address = strings.TrimSpace(address)
	if !strings.Contains(address, "://") {
		address = "https://" + address
	}
	parsed, err := url.Parse(address)
	if err != nil {
		return nil, errAddress
	}
	isWeb := parsed.Scheme == "http" || parsed.Scheme == "https"
	if !isWeb || parsed.Hostname() == "" || parsed.User != nil {
		return nil, errAddress
	}
	return parsed, nil
}

// planVisit returns a plan that shows the whole address, since its path could carry the user's data out.
func planVisit(address string) tool.Plan {
	parsed, err := parseAddress(address)
	if err != nil {
		return tool.Plan{Err: err}
	}
	plan := tool.TextPlan(parsed.String())
	plan.Destinations = []chat.Destination{{Name: strings.ToLower(parsed.Hostname())}}
	return plan
}

// shortAddress returns the host and path of an address, or the text as it is if it is no address.
func shortAddress(address string) string {
	parsed, err := parseAddress(address)
	if err != nil {
		return address
	}
	return cmp.Or(strings.TrimSuffix(strings.TrimPrefix(parsed.Host, "www.")+parsed.Path, "/"), address)
}

// get requests an address, and fails for any status but 200. The caller must close the body.
func get(ctx context.Context, call tool.Invocation, address string) (*http.Response, error) {
	parsed, err := parseAddress(address)
	if err != nil {
		return nil, err
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, parsed.String(), nil)
	if err != nil {
		return nil, err
	}
	request.Header.Set("User-Agent", "Mozilla/5.0 (compatible; Gander/"+profile.Version+")")
	response, err := call.HTTP.Do(request)
	if err != nil {
		return nil, err
	}
	if response.StatusCode != http.StatusOK {
		refused := fmt.Errorf("%s answered %s", response.Request.URL.Host, response.Status)
		return nil, errors.Join(refused, response.Body.Close())
	}
	return response, nil
}
