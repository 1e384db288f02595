// Package mcpregistry searches an MCP Registry, and turns what it lists into templates
// for extensions. It only proposes; nothing here saves or runs one.
package mcpregistry

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"net/http"
	"net/url"
	"os"
	"strings"
	"time"
	"unicode/utf8"

	"gander/backend/chat"
	"gander/backend/platform/settings"
)

const (
	official = "https://registry.modelcontextprotocol.io"
	// The official registry refuses a search that is shorter than minQuery.
	minQuery = 3
	pageSize = "50"
	// The official registry often takes 25 seconds.
	searchLimit  = time.Minute
	maxPageBytes = 8 << 20
)

// A Server is an MCP server that the registry lists, with the best way to run it.
type Server struct {
	// ID is written name@version.
	ID    string
	Title string
	About string
	// Publisher is the namespace, such as "com.example", which its owner has proved to the registry.
	Publisher string
	Website   string

	// Entry holds a slot, written ${input:NAME}, for each of the Inputs.
	Entry  settings.Extension
	Inputs []chat.Input
	// Bundle is set for one that comes as a file to download. Entry then holds only the name.
	Bundle struct{ URL, SHA256 string }
}

func base() string {
	return strings.TrimRight(cmp.Or(os.Getenv("GANDER_REGISTRY_URL"), official), "/")
}

// Host returns where searches go.
func Host() string {
	if address, err := url.Parse(base()); err == nil && address.Host != "" {
		return address.Host
	}
	return base()
}

// Search returns the latest version of the servers that have the query in their name, and that Gander can run.
func Search(ctx context.Context, client *http.Client, query string) ([]Server, error) {
	// The names of servers hold no spaces.
	query = strings.Join(strings.Fields(query), "-")
	if utf8.RuneCountInString(query) < minQuery {
		return nil, nil
	}
	rows, err := fetch(ctx, client, query)
	if err != nil {
		return nil, chat.NewProblem("problem.registry", "host", Host()).Because(err)
	}
	var servers []Server
	for _, raw := range rows {
		var r row
		if json.Unmarshal(raw, &r) != nil || !r.isCurrent() {
			continue
		}
		if server, ok := r.Server.describe(); ok {
			servers = append(servers, server)
		}
	}
	return servers, nil
}

func fetch(ctx context.Context, client *http.Client, query string) ([]json.RawMessage, error) {
	ctx, cancel := context.WithTimeout(ctx, searchLimit)
	defer cancel()
	filter := url.Values{"search": {query}, "version": {"latest"}, "limit": {pageSize}}
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, base()+"/v0.1/servers?"+filter.Encode(), nil)
	if err != nil {
		return nil, err
	}
	response, err := client.Do(request)
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return nil, errors.New(response.Status)
	}
	var page struct{ Servers []json.RawMessage }
	err = json.NewDecoder(http.MaxBytesReader(nil, response.Body, maxPageBytes)).Decode(&page)
	return page.Servers, err
}

type row struct {
	Server listing
	Meta   struct {
		Official struct {
			Status   string
			IsLatest *bool
		} `json:"io.modelcontextprotocol.registry/official"`
	} `json:"_meta"`
}

// isCurrent reports whether a row is the latest version of a server that has not been deleted.
// The registry is not relied on to filter, since a deleted server may be malware.
func (r row) isCurrent() bool {
	state := r.Meta.Official
	return state.Status != "deleted" && (state.IsLatest == nil || *state.IsLatest)
}
