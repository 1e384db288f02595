package host

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"gander/backend/chat"
	"gander/backend/platform/settings"
	"gander/backend/testkit"
)

// site serves an article in Windows-1252, a file, and a redirect to itself under another name. It counts the
// article's readers.
func site(t *testing.T) (address string, reads *atomic.Int32) {
	mux := http.NewServeMux()
	reads = &atomic.Int32{}
	server := httptest.NewServer(mux)
	t.Cleanup(server.Close)
	mux.HandleFunc("/article", func(w http.ResponseWriter, _ *http.Request) {
		reads.Add(1)
		w.Header().Set("Content-Type", "text/html; charset=windows-1252")
		_, _ = fmt.Fprintf(
			w,
			"<title>Kettles</title><nav><a href=/>Menu</a></nav><article><h2>Caf\xe9 test</h2><p>%s</p><a href=/next>More</a><script>evil()</script></article>",
			strings.Repeat("It boils fast, and it pours well. ", 30),
		)
	})
	mux.HandleFunc(
		"/empty",
		func(w http.ResponseWriter, _ *http.Request) { w.Header().Set("Content-Type", "text/html") },
	)
	mux.HandleFunc("/file", func(w http.ResponseWriter, _ *http.Request) { _, _ = fmt.Fprint(w, "a,b") })
	mux.Handle(
		"/away",
		http.RedirectHandler(strings.Replace(server.URL, "127.0.0.1", "localhost", 1)+"/article", http.StatusFound),
	)
	return server.URL, reads
}

func fetch(address string) testkit.Call { return testkit.Tool("fetch_page", "url", address) }

func (c *client) resultsOf(id string) (results []chat.Result) {
	for _, entry := range c.view(id).Entries {
		if entry.Result != nil {
			results = append(results, *entry.Result)
		}
	}
	return results
}

func TestAPageArrivesAsMarkdownWithItsSource(t *testing.T) {
	address, _ := site(t)
	c := newClient(
		t,
		testkit.Use(
			fetch(address+"/article"),
			fetch(address+"/gone"),
			fetch("file:///etc/hosts"),
			fetch(address+"/empty"),
		),
		done,
	)
	c.set([]string{"127.0.0.1"}, "safety", "allowed_hosts")
	id := c.finished(chat.ModeSmart)
	testkit.Equal(t, c.outcomes(id), "done failed failed done")
	testkit.Contains(t, c.results()[0], "## Café test", "[More]("+address+"/next)")
	testkit.Lacks(t, c.results()[0], "Menu", "evil")
	testkit.Contains(t, c.results()[1], "404")
	for _, result := range c.resultsOf(id) {
		if strings.Contains(result.Text, "Café") {
			testkit.Equal(
				t,
				[]any{result.Sources, result.Untrusted},
				[]any{[]chat.Source{{Title: "Kettles", URL: address + "/article"}}, true},
			)
		}
	}
}

func TestAPrivateAddressNeedsAYesAlsoAfterARedirect(t *testing.T) {
	address, reads := site(t)
	c := newClient(t, testkit.Use(fetch(address+"/away")), testkit.Use(fetch(address+"/away")), done)
	c.set([]string{"127.0.0.1"}, "safety", "allowed_hosts")
	id := c.start(chat.ModeAuto)
	request := c.asked()
	testkit.Equal(t, request.Approval.Previews[0].Action, chat.Action{Verb: chat.VerbConnect, Object: "localhost"})
	testkit.Equal(t, request.Approval.Offers, nil)
	c.Router.Answer(request.ID, chat.Answer{Choice: chat.ChoiceNo})
	request = c.asked()
	testkit.Equal(t, reads.Load(), 0)
	c.Router.Answer(request.ID, chat.Answer{Choice: chat.ChoiceYes})
	c.ends(id, chat.ReasonDone)
	testkit.Equal(t, reads.Load(), 1)
}

func TestABlockedDomainIsNotFetched(t *testing.T) {
	address, reads := site(t)
	c := newClient(t, testkit.Use(fetch(address+"/away")), done)
	c.set([]string{"127.0.0.1", "localhost"}, "safety", "allowed_hosts")
	testkit.Write(t, filepath.Dir(c.Profile.BlockedFile()), filepath.Base(c.Profile.BlockedFile()), "localhost")
	testkit.Equal(t, c.outcomes(c.finished(chat.ModeAuto)), "failed")
	testkit.Equal(t, reads.Load(), 0)
}

func TestADownloadReplacesNothingAndIsAChange(t *testing.T) {
	address, _ := site(t)
	download := testkit.Use(testkit.Tool("download_file", "url", address+"/file", "path", "in/a.csv"))
	c := newClient(t, download, download, done)
	c.set([]string{"127.0.0.1"}, "safety", "allowed_hosts")
	id := c.finished(chat.ModeAuto)
	testkit.Equal(t, c.outcomes(id), "done failed")
	testkit.Equal(t, testkit.Read(t, c.folder, "in", "a.csv"), "a,b")
	testkit.Equal(
		t,
		len(c.seen(func(event chat.Event) bool { return event.Entry != nil && event.Entry.Changed != nil })),
		1,
	)
}

func TestEachSearchServiceIsAskedInItsOwnWay(t *testing.T) {
	const query, found = "tea & 茶?", `[{"title":"<strong>Tea</strong> &amp; more","url":"https://tea.example/","%s":"Leaves"}]`
	mux := http.NewServeMux()
	answer := func(w http.ResponseWriter, authorised bool, asked, body string) {
		if !authorised {
			w.WriteHeader(http.StatusUnauthorized)
		} else if asked == query || asked == "weather" {
			_, _ = fmt.Fprint(w, body)
		}
	}
	mux.HandleFunc("GET /res/v1/web/search", func(w http.ResponseWriter, r *http.Request) {
		answer(
			w,
			r.Header.Get("X-Subscription-Token") == "good-key",
			r.FormValue("q"),
			fmt.Sprintf(`{"web":{"results":`+found+`}}`, "description"),
		)
	})
	mux.HandleFunc("POST /search", func(w http.ResponseWriter, r *http.Request) {
		var body struct{ Query string }
		_ = json.NewDecoder(r.Body).Decode(&body)
		answer(
			w,
			r.Header.Get("Authorization") == "Bearer good-key",
			body.Query,
			fmt.Sprintf(`{"results":`+found+`}`, "content"),
		)
	})
	mux.HandleFunc("GET /search", func(w http.ResponseWriter, r *http.Request) {
		answer(w, r.FormValue("format") == "json", r.FormValue("q"), fmt.Sprintf(`{"results":`+found+`}`, "content"))
	})
	server := httptest.NewServer(mux)
	defer server.Close()

	search := testkit.Use(testkit.Tool("search_web", "query", query))
	c := newClient(t, search, done)
	c.finished(chat.ModeSmart)
	testkit.Contains(t, c.results()[0], "has not picked a search service")
	testkit.Problem(
		t,
		c.Searcher.Choose(t.Context(), settings.Search{Service: settings.SearchBrave, URL: server.URL}, "bad-key"),
		"problem.key",
	)

	for _, service := range []settings.SearchService{settings.SearchBrave, settings.SearchTavily, settings.SearchSearXNG} {
		testkit.OK(
			t,
			c.Searcher.Choose(t.Context(), settings.Search{Service: service, URL: server.URL + "/"}, "good-key"),
		)
		c.model.Script(search, done)
		testkit.Equal(
			t,
			c.resultsOf(c.finished(chat.ModeSmart))[0].Sources,
			[]chat.Source{{Title: "Tea & more", URL: "https://tea.example/"}},
		)
		testkit.Contains(t, c.results()[0], "Leaves")
	}
	testkit.Lacks(t, testkit.Read(t, c.Profile.SettingsFile()), "good-key")
}
