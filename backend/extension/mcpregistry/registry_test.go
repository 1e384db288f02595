package mcpregistry

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"gander/backend/chat"
	"gander/backend/platform/settings"
	"gander/backend/testkit"
)

func serve(t *testing.T, handler http.HandlerFunc) {
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	t.Setenv("GANDER_REGISTRY_URL", server.URL+"/")
}

func search(t *testing.T, rows ...string) []Server {
	t.Helper()
	serve(t, func(w http.ResponseWriter, _ *http.Request) {
		_, _ = fmt.Fprintf(w, `{"servers": [%s], "metadata": {"count": %d}}`, strings.Join(rows, ","), len(rows))
	})
	servers, err := Search(t.Context(), http.DefaultClient, "notes")
	testkit.OK(t, err)
	return servers
}

func listed(members string) string {
	return `{"server": {"name": "com.example/notes", "version": "1.2.0", "description": "Keeps notes", ` + members + `}}`
}

func only(t *testing.T, members string) Server {
	t.Helper()
	servers := search(t, listed(members))
	if len(servers) != 1 {
		t.Fatalf("got %d servers for %s", len(servers), members)
	}
	return servers[0]
}

func packaged(kind, members string) string {
	return `{"registryType": "` + kind + `", "identifier": "notes", "version": "1.2.0", "transport": {"type": "stdio"}` + members + `}`
}

func way(s Server) string {
	return s.Entry.URI + s.Bundle.URL + strings.Join(append([]string{s.Entry.Cmd}, s.Entry.Args...), " ")
}

const aRemote = `"remotes": [{"type": "streamable-http", "url": "https://notes.example/mcp"}]`

func TestSearchAsksForOnePageOfLatestVersions(t *testing.T) {
	asked := make(chan string, 3)
	serve(t, func(w http.ResponseWriter, r *http.Request) {
		asked <- r.URL.String()
		_, _ = io.WriteString(w, `{"servers": []}`)
	})
	for _, query := range []string{"", " 日本 ", " my  notes&more "} {
		_, err := Search(t.Context(), http.DefaultClient, query)
		testkit.OK(t, err)
	}
	testkit.Equal(t, len(asked), 1)
	testkit.Equal(t, <-asked, "/v0.1/servers?limit=50&search=my-notes%26more&version=latest")
}

func TestAFailedSearchNamesTheHost(t *testing.T) {
	for _, handler := range []http.HandlerFunc{
		func(w http.ResponseWriter, _ *http.Request) { http.Error(w, "{}", http.StatusServiceUnavailable) },
		func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, "<html>") },
		func(w http.ResponseWriter, _ *http.Request) {
			_, _ = io.WriteString(w, `{"servers": ["`+strings.Repeat("x", maxPageBytes)+`"]}`)
		},
	} {
		serve(t, handler)
		_, err := Search(t.Context(), http.DefaultClient, "notes")
		testkit.Problem(t, err, "problem.registry")
		testkit.Contains(t, chat.AsProblem(err).Phrase.Values["host"], "127.0.0.1:")
	}
}

func TestOnlySoundAndCurrentRowsAreShown(t *testing.T) {
	withState := func(name, state string) string {
		return `{"server": {"name": "` + name + `", "version": "1", ` + aRemote + `}, "_meta": {"io.modelcontextprotocol.registry/official": {` + state + `}}}`
	}
	var ids []string
	for _, server := range search(t,
		withState("a/deleted", `"status": "deleted", "isLatest": true`), withState("a/old", `"status": "active", "isLatest": false`),
		`7`, `null`, listed(`"packages": "none"`), withState("nameless", ``),
		withState("a/active", `"status": "active", "isLatest": true`), withState("a/deprecated", `"status": "deprecated"`),
	) {
		ids = append(ids, server.ID)
	}
	testkit.Equal(t, ids, []string{"a/active@1", "a/deprecated@1"})
}

func TestAServerIsDescribed(t *testing.T) {
	s := only(t, aRemote+`, "websiteUrl": "javascript:alert(1)", "repository": {"url": "https://code.example/notes"}`)
	testkit.Equal(
		t,
		[]string{s.ID, s.Title, s.Entry.Name, s.About, s.Publisher, s.Website},
		[]string{
			"com.example/notes@1.2.0",
			"notes",
			"notes",
			"Keeps notes",
			"com.example",
			"https://code.example/notes",
		},
	)
	testkit.Equal(t, only(t, aRemote+`, "title": "My Notes"`).Entry.Name, "My Notes")
	testkit.Equal(t, only(t, aRemote+`, "name": "com.example/mcp"`).Title, "com.example/mcp")
}

func TestTheWayThatAsksLeastIsPicked(t *testing.T) {
	sum := strings.Repeat("ab", 32)
	remotes := []string{
		`{"type": "sse", "url": "https://notes.example/sse"}`,
		`{"type": "streamable-http", "url": "https://notes.example/mcp"}`,
	}
	packages := []string{
		packaged(
			"oci",
			"",
		),
		packaged("mcpb", `, "identifier": "https://notes.example/n.mcpb", "fileSha256": "`+sum+`"`),
		packaged("pypi", ""),
		packaged("npm", ""),
	}
	for _, want := range []string{
		"https://notes.example/mcp", "https://notes.example/sse", "npx -y notes@1.2.0", "uvx notes@1.2.0",
		"https://notes.example/n.mcpb", "docker run -i --rm notes:1.2.0",
	} {
		s := only(t, `"remotes": [`+strings.Join(remotes, ",")+`], "packages": [`+strings.Join(packages, ",")+`]`)
		testkit.Equal(t, way(s), want)
		if s.Bundle.URL != "" {
			testkit.Equal(t, s.Bundle.SHA256, sum)
			testkit.Equal(t, s.Entry, settings.Extension{Name: "notes"})
		}
		if len(remotes) > 0 {
			remotes = remotes[:len(remotes)-1]
		} else {
			packages = packages[:len(packages)-1]
		}
	}
}

func TestWhatCannotBeRunAsListedIsLeftOut(t *testing.T) {
	rows := []string{listed(`"remotes": [{"type": "sse", "url": "file:///notes"}]`)}
	for _, p := range []string{
		packaged("nuget", ""),
		packaged("npm", `, "transport": {"type": "streamable-http"}`),
		packaged("npm", `, "identifier": "--call=notes"`),
		packaged("npm", `, "identifier": "someone/notes"`),
		packaged("npm", `, "version": "npm:other@1"`),
		packaged("pypi", `, "version": "https://notes.example/n.whl"`),
		packaged("oci", `, "identifier": "--privileged"`),
		packaged("oci", `, "registryBaseUrl": "https://--volume"`),
		packaged("mcpb", `, "identifier": "https://notes.example/n.mcpb"`),
	} {
		rows = append(rows, listed(`"packages": [`+p+`]`))
	}
	testkit.Equal(t, search(t, rows...), nil)
}

func TestAPackagesOwnSourceIsOnTheCommandLine(t *testing.T) {
	for kind, want := range map[string]string{
		"npm":  "npx -y --registry=https://packages.example notes@1.2.0",
		"pypi": "uvx --default-index=https://packages.example/simple notes@1.2.0",
		"oci":  "docker run -i --rm packages.example/notes:1.2.0",
	} {
		testkit.Equal(
			t,
			way(only(t, `"packages": [`+packaged(kind, `, "registryBaseUrl": "https://packages.example/"`)+`]`)),
			want,
		)
	}
	t.Setenv("GANDER_REGISTRY_URL", "")
	testkit.Equal(t, listedPackage{RegistryBaseURL: "https://packages.example"}.source("--registry"), nil)
}

func TestARemoteAsksForItsBlanks(t *testing.T) {
	s := only(t, `"remotes": [{"type": "streamable-http", "url": "https://{region}.notes.example/{api}",
		"variables": {"region": {"choices": ["eu"], "default": "eu"}, "api": {"value": "v2"}},
		"headers": [
			{"name": "Authorization", "value": "Bearer {key}", "isSecret": true, "description": "Your key"},
			{"name": "X-Region", "value": "{region}", "variables": {"region": {"description": "Of the data"}}},
			{"name": "X-Format", "value": "{plain}"}]}]`)
	testkit.Equal(t, s.Entry, settings.Extension{
		Type: "streamable_http",
		Name: "notes",
		URI:  "https://${input:region}.notes.example/v2",
		Headers: map[string]string{
			"Authorization": "Bearer ${input:key}",
			"X-Region":      "${input:region.2}",
			"X-Format":      "{plain}",
		},
	})
	testkit.Equal(t, s.Inputs, []chat.Input{
		{
			Name:     "region",
			Kind:     chat.InputOne,
			Label:    "region",
			Required: true,
			Default:  []string{"eu"},
			Choices:  []chat.Field{{Label: "eu", Value: "eu"}},
		},
		{Name: "key", Kind: chat.InputSecret, Label: "key", Hint: "Your key"},
		{Name: "region.2", Kind: chat.InputText, Label: "region", Hint: "Of the data"},
	})
}

func TestAPackageAsksForItsArgumentsAndVariables(t *testing.T) {
	s := only(t, `"packages": [`+packaged("oci", `, "identifier": "images.example/notes:7",
		"runtimeArguments": [
			{"type": "positional", "value": "run"}, {"type": "named", "name": "--rm"},
			{"type": "named", "name": "-v", "value": "{source}:/data", "isRequired": true, "variables": {"source": {"format": "filepath"}}}],
		"packageArguments": [
			{"type": "named", "name": "--stdio"}, {"type": "named", "name": "--mode", "value": "fast"},
			{"type": "named", "name": "--port", "format": "number"},
			{"type": "named", "name": "--safe", "format": "boolean", "default": "true"}, {"type": "named", "name": "--loud", "format": "boolean"},
			{"type": "positional", "valueHint": "note dirs", "format": "filepath", "isRepeated": true}],
		"environmentVariables": [
			{"name": "TOKEN", "isSecret": true}, {"name": "KEY_FILE", "format": "filepath"}, {"name": "DEBUG", "format": "boolean"},
			{"name": "LEVEL", "value": "info"}, {"name": "A=b"}]`)+`]`)
	testkit.Equal(
		t,
		way(s),
		"docker run -i --rm -e TOKEN -e KEY_FILE -e DEBUG -e LEVEL -v ${input:source}:/data images.example/notes:7 "+
			"--stdio --mode fast --port=${input:port} --safe ${input:note_dirs}",
	)
	testkit.Equal(
		t,
		s.Entry.Envs,
		map[string]string{
			"TOKEN":    "${input:TOKEN}",
			"KEY_FILE": "${input:KEY_FILE}",
			"DEBUG":    "${input:DEBUG}",
			"LEVEL":    "info",
		},
	)
	var kinds []string
	for _, input := range s.Inputs {
		kinds = append(kinds, input.Name+":"+string(input.Kind))
	}
	testkit.Equal(
		t,
		strings.Join(kinds, " "),
		"source:text port:number note_dirs:folders TOKEN:secret KEY_FILE:file DEBUG:switch",
	)
}

// patience notes how long a request may take, and sends none.
type patience struct{ left time.Duration }

func (p *patience) RoundTrip(request *http.Request) (*http.Response, error) {
	deadline, _ := request.Context().Deadline()
	p.left = time.Until(deadline)
	return nil, io.EOF
}

func TestASearchOutwaitsTheOfficialRegistrysSlowAnswers(t *testing.T) {
	var noted patience
	_, err := Search(t.Context(), &http.Client{Transport: &noted}, "notes")
	testkit.Problem(t, err, "problem.registry")
	testkit.Equal(t, noted.left > 30*time.Second, true)
}
