//go:build unix

package plugin

import (
	"net/http"
	"net/http/cgi"
	"net/http/httptest"
	"os/exec"
	"path/filepath"
	"testing"
	"time"

	"gander/backend/testkit"
)

func TestMain(m *testing.M) { testkit.Main(m) }

const hooks = `{"hooks":{"PreToolUse":[{"matcher":"^write$","hooks":[{"command":"${PLUGIN_ROOT}/check"}]}]}}`

func commit(t *testing.T, repository string, files map[string]string) {
	t.Helper()
	for name, content := range files {
		testkit.Write(t, repository, name, content)
	}
	script := exec.CommandContext(
		t.Context(),
		"sh",
		"-c",
		"git init -q && git add -A && git -c user.name=a -c user.email=a@example.com commit -qm a",
	)
	script.Dir = repository
	testkit.OK(t, script.Run())
}

func newStore(t *testing.T) Store {
	root := t.TempDir()
	return Store{
		Folder:  filepath.Join(root, "plugins"),
		Record:  filepath.Join(root, "plugins.json"),
		HTTP:    http.DefaultClient,
		Changed: func() {},
	}
}

func TestAnUpdateThatWouldRunSomethingElseWaits(t *testing.T) {
	s := newStore(t)
	repository := t.TempDir()
	commit(
		t,
		repository,
		map[string]string{"plugin.json": `{"name":"guard","version":"1"}`, hooksFile: hooks, "check": "true"},
	)
	fetched, err := s.Fetch(t.Context(), repository)
	testkit.OK(t, err)
	testkit.Equal(t, s.All(""), nil)
	testkit.Problem(t, s.Accept("guard", "another"), "problem.pluginChanged")
	testkit.OK(t, s.Accept("guard", fetched.Digest))
	installed := s.All("")[0]
	testkit.OK(t, s.Set(installed.Folder, false, true))

	version := func(after time.Duration) string {
		testkit.OK(t, s.UpdateDue(t.Context(), time.Now().Add(after)))
		testkit.Equal(t, s.All("")[0].Active(), true)
		return s.All("")[0].Version
	}
	commit(
		t,
		repository,
		map[string]string{"plugin.json": `{"name":"guard","version":"2"}`, "skills/a/SKILL.md": "---\nname: a\n---\n"},
	)
	testkit.Equal(t, version(time.Hour), "1")
	testkit.Equal(t, version(25*time.Hour), "2")
	commit(t, repository, map[string]string{"plugin.json": `{"name":"guard","version":"3"}`, "check": "other"})
	testkit.Equal(t, version(25*time.Hour), "2")
	testkit.OK(t, s.Accept("guard", s.Waiting()[0].Digest))
	testkit.Equal(t, testkit.Read(t, installed.Folder, "check"), "other")

	testkit.OK(t, s.Remove("guard"))
	testkit.Equal(t, append(s.All(""), s.Waiting()...), nil)
	for _, address := range []string{"", "--upload-pack=touch x", "ext::sh -c true", "http://a:b@127.0.0.1/x", filepath.Join(repository, "gone")} {
		_, err := s.Fetch(t.Context(), address)
		testkit.Problem(t, err, "problem.pluginFetch")
	}
}

func TestWithNoGitAGeminiExtensionComesOverHTTP(t *testing.T) {
	root := t.TempDir()
	commit(t, filepath.Join(root, "notes"), map[string]string{
		geminiManifest: `{"name":"notes","version":"1","mcpServers":{"db":{"command":"node","args":["${extensionPath}${/}db.js"]}}}`,
		hooksFile:      hooks,
	})
	git, err := exec.LookPath("git")
	testkit.OK(t, err)
	server := httptest.NewServer(
		&cgi.Handler{
			Path: git,
			Args: []string{"http-backend"},
			Env:  []string{"GIT_PROJECT_ROOT=" + root, "GIT_HTTP_EXPORT_ALL=1"},
		},
	)
	defer server.Close()
	t.Setenv("PATH", t.TempDir())
	fetched, err := newStore(t).Fetch(t.Context(), server.URL+"/notes")
	testkit.OK(t, err)
	entry := fetched.Extensions()[0]
	testkit.Equal(
		t,
		[]any{entry.Name, entry.Args, len(fetched.Hooks), fetched.Skills().Prefix},
		[]any{"notes:db", []string{filepath.Join(fetched.Folder, "db.js")}, 0, ""},
	)
}

func TestWithNoGitAPluginComesFromALocalRepository(t *testing.T) {
	repository := t.TempDir()
	commit(t, repository, map[string]string{"plugin.json": `{"name":"notes"}`})
	t.Setenv("PATH", t.TempDir())
	fetched, err := newStore(t).Fetch(t.Context(), repository)
	testkit.OK(t, err)
	testkit.Equal(t, testkit.Names(fetched.Folder), []string{"plugin.json"})
}

func TestServersAreNamedInEachWay(t *testing.T) {
	for value, want := range map[string]int{`{"b":{"command":"b"}}`: 2, `"./more.json"`: 2, `{"paths":["./more.json"],"exclusive":true}`: 1, `"../out.json"`: 0} {
		folder := t.TempDir()
		testkit.Write(t, folder, serversFile, `{"mcpServers":{"a":{"command":"a"}}}`)
		testkit.Write(t, folder, "more.json", "\ufeff"+`{"mcpServers":{"b":{"command":"b"}}}`)
		testkit.Write(t, folder, ".plugin/plugin.json", `{"mcpServers":`+value+`}`)
		found := Read(folder, "named")
		testkit.Equal(t, []any{len(found.Servers), found.Fault == ""}, []any{want, want > 0})
	}
}

func TestWithoutAHomeNoPluginComesFromTheWorkingFolder(t *testing.T) {
	t.Setenv("HOME", "")
	working := t.TempDir()
	t.Chdir(working)
	testkit.Write(t, working, ".agents/plugins/stray/plugin.json", "{}")
	testkit.Equal(t, newStore(t).All(""), nil)
}
