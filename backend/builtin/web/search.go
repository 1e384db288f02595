package web

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"html"
	"io"
	"net/http"
	"net/url"
	"regexp"
	"strings"
	"time"

	"gander/backend/chat"
	"gander/backend/extension/tool"
	"gander/backend/platform/desktop"
	"gander/backend/platform/secret"
	"gander/backend/platform/settings"
	"gander/backend/safety/fence"
)

const (
	maxResults     = 8
	maxAnswerBytes = 8 << 20
	searchLimit    = 30 * time.Second
)

var errNoService = errors.New(
	`the user has not picked a search service. They can in Settings, Extensions, under "The web"`,
)

// A Searcher asks the search service that the user has picked.
type Searcher struct {
	Settings *settings.File
	Secrets  *secret.Store
	HTTP     *http.Client
}

// A result is one hit in a search service's answer.
type result struct {
	Title   string
	URL     string
	Content string
	// Description is what Brave sends in place of Content.
	Description string
}

type searchInput struct {
	Query string `json:"query"`

	searcher Searcher
}

func (searchInput) Spec() tool.Spec {
	return tool.Spec{Name: "search_web", Reach: tool.ReachWindow, ReadOnly: true, Decoding: tool.DecodeLenient}
}

func (in searchInput) Action(string) chat.Action {
	return tool.TextAction(chat.VerbSearchWeb, in.Query)
}

func (in searchInput) Plan(*fence.Fence) tool.Plan { return tool.TextPlan(in.Query) }

func (in searchInput) Run(ctx context.Context, _ tool.Invocation) (tool.Output, error) {
	current, err := in.searcher.Settings.Read()
	if err != nil {
		return tool.Output{}, err
	}
	if current.Search.Service == "" {
		return tool.Output{}, errNoService
	}
	key, err := in.searcher.Secrets.Get(ctx, current.Search.KeyName())
	if err != nil {
		return tool.Output{}, err
	}
	results, err := in.searcher.search(ctx, current.Search, key, in.Query)
	return outputOf(results), err
}

// Choose tries a service, and saves it if it works. An empty key keeps the saved one, and an empty service is none.
func (s Searcher) Choose(ctx context.Context, chosen settings.Search, key string) (err error) {
	if chosen.Service == "" {
		return errors.Join(s.Secrets.Forget("search/"), s.Settings.Apply(settings.SearchKey.Unset()))
	}
	chosen.URL = strings.TrimSuffix(strings.TrimRight(strings.TrimSpace(chosen.URL), "/"), "/search")
	if !desktop.IsLink(chosen.Address()) {
		return chat.NewProblem("problem.address")
	}
	key = strings.TrimSpace(key)
	if key == "" {
		key, err = s.Secrets.Get(ctx, chosen.KeyName())
	}
	if err == nil {
		_, err = s.search(ctx, chosen, key, "weather")
	}
	if err == nil && key != "" {
		err = s.Secrets.Set(ctx, chosen.KeyName(), key)
	}
	if err != nil {
		return err
	}
	return s.Settings.Apply(settings.SearchKey.Set(chosen))
}

func (s Searcher) search(ctx context.Context, chosen settings.Search, key, query string) ([]result, error) {
	ctx, cancel := context.WithTimeout(ctx, searchLimit)
	defer cancel()
	s.Secrets.Hide(key)
	failed := func(cause error) error {
		return chat.NewProblem("problem.webSearch").Because(errors.New(s.Secrets.Redact(cause.Error())))
	}
	request, err := requestFor(ctx, chosen, key, query)
	if err != nil {
		return nil, failed(err)
	}
	// The key must not follow a redirect.
	client := http.Client{
		Transport:     s.HTTP.Transport,
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}
	response, err := client.Do(request)
	if err != nil {
		return nil, failed(err)
	}
	defer response.Body.Close()
	data, err := io.ReadAll(io.LimitReader(response.Body, maxAnswerBytes))
	switch status := response.StatusCode; {
	case status == http.StatusForbidden && chosen.Service == settings.SearchSearXNG:
		return nil, chat.NewProblem("problem.searchFormat")
	case status == http.StatusUnauthorized,
		status != http.StatusOK && bytes.Contains(data, []byte("SUBSCRIPTION_TOKEN_INVALID")):
		return nil, chat.NewProblem("problem.key", "provider", request.URL.Host)
	case status != http.StatusOK:
		return nil, failed(fmt.Errorf("%s: %s", response.Status, chat.Excerpt(string(data), 300)))
	}
	var answer struct {
		Results []result
		Web     struct{ Results []result }
	}
	if err := cmp.Or(err, json.Unmarshal(data, &answer)); err != nil {
		return nil, failed(err)
	}
	return append(answer.Results, answer.Web.Results...), nil
}

func requestFor(ctx context.Context, chosen settings.Search, key, query string) (*http.Request, error) {
	method := http.MethodGet
	path := "/search?format=json&q=" + url.QueryEscape(query)
	header := http.Header{"Accept": {"application/json"}}
	var body []byte
	switch chosen.Service {
	case settings.SearchBrave:
		path = "/res/v1/web/search?q=" + url.QueryEscape(query)
		header.Set("X-Subscription-Token", key)
	case settings.SearchTavily:
		method = http.MethodPost
		path = "/search"
		// A text and a number can always be encoded.
		body, _ = json.Marshal(map[string]any{"query": query, "max_results": maxResults})
		header.Set("Authorization", "Bearer "+key)
		header.Set("Content-Type", "application/json")
	case settings.SearchSearXNG:
	default:
		return nil, fmt.Errorf("there is no search service %q", chosen.Service)
	}
	request, err := http.NewRequestWithContext(ctx, method, chosen.Address()+path, bytes.NewReader(body))
	if err == nil {
		request.Header = header
	}
	return request, err
}

var emphasis = regexp.MustCompile(`</?strong>`)

func outputOf(results []result) tool.Output {
	plain := func(text string, length int) string {
		return chat.Excerpt(html.UnescapeString(emphasis.ReplaceAllString(text, "")), length)
	}
	output := tool.Output{Untrusted: true}
	for _, found := range results[:min(len(results), maxResults)] {
		title := plain(found.Title, 200)
		output.Text += fmt.Sprintf("%s\n%s\n%s\n\n", title, found.URL, plain(found.Content+found.Description, 600))
		output.Sources = append(output.Sources, chat.Source{Title: title, URL: found.URL})
	}
	output.Text = cmp.Or(output.Text, "Nothing was found.")
	return output
}
