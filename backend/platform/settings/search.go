package settings

import (
	"cmp"
	"strings"
)

// Search is the service that searches the web.
type Search struct {
	Service SearchService `yaml:"service" json:"service"`
	// URL is needed for SearXNG, and overrules the others' own.
	URL string `yaml:"url,omitempty" json:"url"`
}

// A SearchService is one that Gander can ask.
type SearchService string

const (
	SearchNone    SearchService = ""
	SearchBrave   SearchService = "brave"
	SearchTavily  SearchService = "tavily"
	SearchSearXNG SearchService = "searxng"
)

// Address returns where the service is.
func (s Search) Address() string {
	usual := map[SearchService]string{
		SearchBrave:  "https://api.search.brave.com",
		SearchTavily: "https://api.tavily.com",
	}
	return cmp.Or(s.URL, usual[s.Service])
}

// KeyName ties the saved key to its address, so that it is never sent to another.
func (s Search) KeyName() string { return "search/" + s.Address() }

func normaliseSearch(search Search) Search {
	search.Service = SearchService(strings.ToLower(string(search.Service)))
	return search
}
