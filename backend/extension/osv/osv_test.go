package osv

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"gander/backend/extension/provenance"
	"gander/backend/testkit"
)

func TestThePackagesOfACommandAreFoundPastItsFlags(t *testing.T) {
	for command, want := range map[string]string{
		"npx -y @scope/notes@1.2.3 other":                     "[{npm @scope/notes 1.2.3}] true",
		"cmd /c npx --registry https://r.test notes@latest":   "[{npm notes }] true",
		`C:\node\NPX.CMD -p a@^1.0.0 --package=b@2.0.0 run`:   "[{npm a } {npm b 2.0.0}] true",
		"npx harmless@npm:other@1.0.0":                        "[{npm other 1.0.0}] true",
		"npx github:owner/repo":                               "[] false",
		"/bin/uvx --python 3.12 My_Notes.Server[all]==1.0 -w": "[{PyPI my-notes-server 1.0}] true",
		"uvx --from=notes@2.1 --with a[x,y],b>=1,<2 run":      "[{PyPI notes 2.1} {PyPI a } {PyPI b }] true",
		"uvx --with mcp python file.py":                       "[{PyPI mcp }] true",
		"uvx --from git+https://r.test/x run":                 "[] false",
		"npx --tag next notes":                                "[{npm notes }] true",
		"npx --unheard-of next notes":                         "[{npm next }] false",
		"uvx -wother notes":                                   "[{PyPI notes }] false",
		"uv tool run notes":                                   "[{PyPI notes }] true",
		"npm exec -- notes":                                   "[{npm notes }] true",
		"node server.js":                                      "[] true",
	} {
		if got := fmt.Sprint(Packages(strings.Fields(command))); got != want {
			t.Errorf("%s: got %s, want %s", command, got, want)
		}
	}
}

func TestMalwareIsFoundOnAnyPageAndNoOutageClearsIt(t *testing.T) {
	var down atomic.Bool
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		var q question
		_ = json.NewDecoder(r.Body).Decode(&q)
		switch {
		case down.Load() || q.Package.Version != "":
			w.WriteHeader(http.StatusBadGateway)
		case q.Token == "":
			fmt.Fprint(
				w,
				`{"vulns":[{"id":"GHSA-1"},{"id":"MAL-1","withdrawn":"2026-01-01T00:00:00Z"}],"next_page_token":"2"}`,
			)
		case q.Package.Name == "bad" && q.Version == "1.0.0":
			fmt.Fprint(w, `{"vulns":[{"id":"MAL-2"}]}`)
		default:
			fmt.Fprint(w, `{}`)
		}
	}))
	t.Cleanup(server.Close)
	t.Setenv("OSV_ENDPOINT", server.URL)
	checker := Checker{HTTP: server.Client(), Audit: provenance.AuditLog(filepath.Join(t.TempDir(), "audit.log"))}
	check := func(spec string) Verdict { return checker.Check(t.Context(), []string{"npx", spec}) }

	testkit.Equal(t, check("good"), Verdict{})
	testkit.Equal(t, check("bad@1.0.0"), Verdict{Advisory: "MAL-2"})
	down.Store(true)
	testkit.Equal(t, check("bad@1.0.0"), Verdict{Advisory: "MAL-2"})
	testkit.Equal(t, check("new"), Verdict{Unchecked: true})
	down.Store(false)
	testkit.Equal(t, check("new"), Verdict{})

	log := testkit.Read(t, string(checker.Audit))
	testkit.Equal(t, strings.Count(log, "\n"), 4)
	testkit.Contains(
		t,
		log,
		`"npm bad 1.0.0","verdict":"refused","detail":"MAL-2"`,
		`"not checked","detail":"502 Bad Gateway"`,
	)
}

func TestAPackageThatOnceHadABadVersionRunsPinnedToItsCleanNewest(t *testing.T) {
	var versionsDown atomic.Bool
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Method == http.MethodGet {
			newest := map[string]string{
				"/systems/npm/packages/%40scope%2Fmended": "2.0.0", "/systems/pypi/packages/mended": "2.0",
				"/systems/npm/packages/bad": "1.0.0", "/systems/npm/packages/odd": "2.0.0 --call=x", "/systems/npm/packages/unanswered": "3.0.0",
			}[r.URL.EscapedPath()]
			if newest == "" || versionsDown.Load() {
				w.WriteHeader(http.StatusNotFound)
			}
			fmt.Fprintf(
				w,
				`{"versions":[{"versionKey":{"version":"0.9.0"}},{"versionKey":{"version":%q},"isDefault":true}]}`,
				newest,
			)
			return
		}
		var q question
		_ = json.NewDecoder(r.Body).Decode(&q)
		switch {
		case q.Version == "3.0.0":
			w.WriteHeader(http.StatusBadGateway)
		case q.Package.Name != "good" && (q.Version == "" || q.Version == "1.0.0"):
			fmt.Fprint(w, `{"vulns":[{"id":"MAL-1"}]}`)
		default:
			fmt.Fprint(w, `{}`)
		}
	}))
	t.Cleanup(server.Close)
	t.Setenv("OSV_ENDPOINT", server.URL)
	t.Setenv("GANDER_VERSIONS_URL", server.URL)
	checker := Checker{HTTP: server.Client(), Audit: provenance.AuditLog(filepath.Join(t.TempDir(), "audit.log"))}
	check := func(command string) Verdict { return checker.Check(t.Context(), strings.Fields(command)) }

	versionsDown.Store(true)
	testkit.Equal(t, check("uvx mended"), Verdict{Advisory: "MAL-1"})
	versionsDown.Store(false)
	for command, want := range map[string]string{
		"npx -y @scope/mended@latest @scope/mended":        "npx -y @scope/mended@2.0.0 @scope/mended",
		"npx --package=@scope/mended run":                  "npx --package=@scope/mended@2.0.0 run",
		"uvx mended":                                       "uvx mended==2.0",
		"uvx --with good --with Mended[all] mended@latest": "uvx --with good --with Mended[all]==2.0 mended==2.0",
	} {
		testkit.Equal(t, check(command), Verdict{Pinned: strings.Fields(want)})
	}
	for _, command := range []string{
		"npx bad", "npx removed", "npx odd", "npx unanswered", "npx @scope/mended@1.0.0", "npx @scope/mended@^1.0.0", "npx @scope/mended@next", "uvx mended<2",
	} {
		testkit.Equal(t, check(command), Verdict{Advisory: "MAL-1"})
	}
	testkit.Equal(t, check("npx good"), Verdict{})
}
