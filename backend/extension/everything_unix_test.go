//go:build unix

package extension

import (
	"context"
	"fmt"
	"net"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"gander/backend/agent/confirm"
	"gander/backend/chat"
	"gander/backend/extension/tool"
	"gander/backend/model/provider"
	"gander/backend/platform/process"
	"gander/backend/platform/settings"
	"gander/backend/testkit"
)

func everything(t *testing.T) string {
	return testkit.Fetched(t, "frontend/node_modules/@modelcontextprotocol/server-everything/dist/index.js")
}

// serveEverything starts the server on a Unix socket, because given a port it listens on every interface.
func serveEverything(t *testing.T, transport string) (socket string) {
	folder, err := os.MkdirTemp("", "mcp") //nolint:usetesting // a test's own folder can be too long for a socket
	testkit.OK(t, err)
	t.Cleanup(func() { _ = os.RemoveAll(folder) })
	socket = filepath.Join(folder, "socket")
	command := exec.CommandContext(t.Context(), "node", everything(t), transport)
	command.Env = process.CleanEnv("PORT=" + socket)
	tree, err := process.Start(command)
	testkit.OK(t, err)
	t.Cleanup(tree.Kill)
	testkit.Eventually(t, "the server listens", func() bool { return len(testkit.Names(folder)) > 0 })
	return socket
}

func TestTheEverythingServerWorksBothWaysOverEachTransport(t *testing.T) {
	for name, entry := range map[string]func(*testing.T) settings.Extension{
		"stdio": func(t *testing.T) settings.Extension {
			return settings.Extension{Cmd: "node", Args: []string{everything(t)}}
		},
		"streamable HTTP": func(t *testing.T) settings.Extension {
			return settings.Extension{URI: "http://localhost/mcp", Socket: "${ SOCKET }", Envs: map[string]string{"SOCKET": serveEverything(t, "streamableHttp")}}
		},
		"SSE": func(t *testing.T) settings.Extension {
			return settings.Extension{Type: "SSE", URI: "http://localhost/sse", Socket: serveEverything(t, "sse")}
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			b := newFixture(t)
			b.configure("demo", entry(t))
			// It adds the tools that need the client once it knows what the client can do.
			testkit.Eventually(
				t,
				"all tools are there",
				func() bool { return b.tools().Lookup("demo__trigger-sampling-request") != nil },
			)
			testkit.Equal(t, b.card("demo").Outdated, name == "SSE")
			tryEverything(t, b)
		})
	}
}

func tryEverything(t *testing.T, b *fixture) {
	var asked chat.Request
	var progress process.Capture
	progress.Keep = 1000
	answer := chat.Answer{Choice: chat.ChoiceYes, Values: map[string][]string{"name": {"Some Name"}, "integer": {"7"}}}
	absent := error(nil)
	call := func(name string, pairs ...any) string {
		output, err := b.tools().Lookup("demo__"+name).Call(t.Context(), tool.Invocation{
			CallID: chat.NewCallID(), Arguments: testkit.Arguments(pairs...),
			Progress: func(text string) { _, _ = fmt.Fprintln(&progress, text) },
			Ask: func(_ context.Context, request chat.Request) (chat.Answer, error) {
				asked = request
				return answer, absent
			},
			Sample: func(_ context.Context, request provider.Request) (chat.Reply, error) {
				return chat.Reply{Text: fmt.Sprint("at most ", request.MaxTokens)}, nil
			},
		})
		return fmt.Sprint(output.Text, err)
	}

	call("trigger-long-running-operation", "duration", 0.4, "steps", 4)
	testkit.Contains(t, progress.String(), "25%")
	testkit.Contains(t, call("get-roots-list"), "file://"+b.folder)
	resource, _, _ := strings.Cut(call("list_resources"), "\t")
	testkit.Contains(t, call("read_resource", "uri", resource), "Everything Server")
	testkit.Contains(t, call("trigger-sampling-request", "prompt", "A colour", "maxTokens", 9), "at most 9")
	testkit.Contains(t, asked.Sampling.Text, "A colour")
	testkit.Contains(
		t,
		call("trigger-elicitation-request"),
		"Name: Some Name",
		"Favorite Integer: 7",
		"dark and stormy",
	)
	testkit.Equal(t, asked.Elicitation.Inputs[0].Name, "name")
	testkit.Contains(
		t,
		call("trigger-url-elicitation", "url", "https://sign-in.test/", "errorPath", true),
		"call again",
	)

	answer = chat.Answer{Choice: chat.ChoiceNo}
	testkit.Contains(t, call("trigger-sampling-request", "prompt", "Again"), "the user declined")
	testkit.Contains(t, call("trigger-elicitation-request"), "declined")
	absent = confirm.ErrUnattended
	testkit.Contains(t, call("trigger-elicitation-request"), "nobody is there")
}

func TestAKeyReachesItsServerAndNoOther(t *testing.T) {
	socket := serveEverything(t, "streamableHttp")
	relay := httputil.NewSingleHostReverseProxy(&url.URL{Scheme: "http", Host: "localhost"})
	relay.Transport = &http.Transport{DialContext: func(ctx context.Context, _, _ string) (net.Conn, error) {
		return new(net.Dialer).DialContext(ctx, "unix", socket)
	}}
	elsewhere := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		testkit.Equal(t, r.Header.Get("Authorization")+r.Referer(), "")
		w.WriteHeader(http.StatusTeapot)
	}))
	t.Cleanup(elsewhere.Close)
	guarded := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch {
		case r.Header.Get("Authorization") != "Bearer the-right-key":
			w.WriteHeader(http.StatusUnauthorized)
		case r.URL.Path == "/mcp":
			relay.ServeHTTP(w, r)
		default:
			http.Redirect(w, r, elsewhere.URL, http.StatusTemporaryRedirect)
		}
	}))
	t.Cleanup(guarded.Close)

	b := newFixture(t)
	b.addRemote("Right", guarded.URL+"/mcp", "the-right-key")
	b.addRemote("Wrong", guarded.URL+"/mcp", "another-key")
	b.addRemote("Moved", guarded.URL+"/secret-path", "the-right-key")
	testkit.Contains(t, use(t, b.tools(), "right__echo", "message", "hello"), "hello")
	testkit.Equal(t, b.card("wrong").Problem.Phrase.Key, "problem.extensionKey")
	testkit.Equal(t, b.card("moved").Problem.Phrase.Key, "problem.extensionUnreachable")
	testkit.Equal(t, strings.Contains(b.card("moved").Problem.Detail, "secret-path"), false)
	testkit.Equal(t, strings.Contains(testkit.Read(t, b.profile, "settings.yaml"), "the-right-key"), false)
}

func TestTheEverythingServersPromptsAreListedAndWritten(t *testing.T) {
	for _, entry := range []settings.Extension{
		{Cmd: "node", Args: []string{everything(t)}}, {URI: "http://localhost/mcp", Socket: serveEverything(t, "streamableHttp")},
	} {
		b := newFixture(t)
		b.Window = true
		b.configure("demo", entry)
		b.tools()
		summary := chat.Summary{Folder: b.folder}
		prompts, err := b.Prompts(summary)
		testkit.OK(t, err)
		testkit.Equal(t, prompts[1].Name, "args-prompt")
		testkit.Equal(
			t,
			prompts[1].Inputs[0],
			chat.Input{Name: "city", Kind: chat.InputText, Label: "City", Hint: "Name of the city", Required: true},
		)

		text, err := b.WritePrompt(t.Context(), summary, "demo", "args-prompt", map[string]string{"city": "Oslo"})
		testkit.OK(t, err)
		testkit.Contains(t, text, "weather in Oslo")
		_, err = b.WritePrompt(t.Context(), summary, "demo", "args-prompt", nil)
		testkit.Problem(t, err, "problem.prompt")
	}
}

func TestASessionThatTheEverythingServerLostInARestartIsRenewed(t *testing.T) {
	first := serveEverything(t, "streamableHttp")
	second := serveEverything(t, "streamableHttp")
	b := newFixture(t)
	b.configure("demo", settings.Extension{URI: "http://localhost/mcp", Socket: first})
	set := b.tools()
	testkit.Contains(t, use(t, set, "demo__echo", "message", "before"), "before")
	testkit.OK(t, os.Rename(second, first))
	testkit.Contains(t, use(t, set, "demo__echo", "message", "after"), "after")

	weather := use(t, set, "demo__get-structured-content", "location", "Chicago")
	testkit.Equal(t, strings.Count(weather, "temperature"), 1)
}
