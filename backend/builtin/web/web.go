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

// parse takes an address with or without its scheme.
func parse(address string) (*url.URL, error) {
	address = strings.TrimSpace(address)
	if !strings.Contains(address, "://") {
		address = "https://" + address
	}
	parsed, err := url.Parse(address)
	if err != nil || parsed.Hostname() == "" || parsed.User != nil ||
		parsed.Scheme != "http" && parsed.Scheme != "https" {
		return &url.URL{}, errors.New(
			"give an address that begins with http:// or https://, with no name or password in it",
		)
	}
	return parsed, nil
}

// visiting shows the whole address, since its path could carry the user's data out.
func visiting(address string) tool.Plan {
	parsed, err := parse(address)
	if err != nil {
		return tool.Plan{Err: err}
	}
	return tool.Plan{Preview: chat.Preview{
		Fields: []chat.Field{
			{Value: parsed.String()},
		},
		Destinations: []chat.Destination{{Name: strings.ToLower(parsed.Hostname())}},
	}}
}

func shortAddress(address string) string {
	parsed, _ := parse(address) // then it stands as it was given
	return chat.Excerpt(
		cmp.Or(strings.TrimSuffix(strings.TrimPrefix(parsed.Host, "www.")+parsed.Path, "/"), address),
		80,
	)
}

func get(ctx context.Context, call tool.Invocation, address string) (*http.Response, error) {
	parsed, _ := parse(address) // the plan has checked it
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, parsed.String(), nil)
	if err != nil {
		return nil, err
	}
	request.Header.Set("User-Agent", "Mozilla/5.0 (compatible; Gander/"+profile.Version+")")
	response, err := call.HTTP.Do(request)
	if err != nil {
		return nil, err
	} else if response.StatusCode != http.StatusOK {
		return nil, errors.Join(
			fmt.Errorf("%s answered %s", response.Request.URL.Host, response.Status),
			response.Body.Close(),
		)
	}
	return response, nil
}
