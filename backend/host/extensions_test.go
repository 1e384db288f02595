package host

import (
	"context"
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"regexp"
	"sync/atomic"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"gander/backend/chat"
	"gander/backend/host/tasks"
	"gander/backend/platform/disk"
	"gander/backend/platform/settings"
	"gander/backend/safety/sandbox"
	"gander/backend/testkit"
)

// addService adds an extension at an address, with the tools "search", which reaches the open world, and "recall",
// which does not.
func (c *client) addService(key string) (host string, calls *atomic.Int32) {
	calls = new(atomic.Int32)
	server := mcp.NewServer(&mcp.Implementation{Name: key}, nil)
	for name, isOpen := range map[string]bool{"search": true, "recall": false} {
		hints := &mcp.ToolAnnotations{ReadOnlyHint: true, OpenWorldHint: &isOpen}
		server.AddTool(&mcp.Tool{Name: name, InputSchema: json.RawMessage(`{"type":"object"}`), Annotations: hints},
			func(context.Context, *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
				calls.Add(1)
				return &mcp.CallToolResult{Content: []mcp.Content{&mcp.TextContent{Text: "found"}}}, nil
			})
	}
	site := httptest.NewServer(
		mcp.NewStreamableHTTPHandler(
			func(*http.Request) *mcp.Server { return server },
			&mcp.StreamableHTTPOptions{Stateless: true},
		),
	)
	c.t.Cleanup(site.Close)
	// The host closes first, since the site waits for its open streams.
	c.t.Cleanup(c.Close)
	c.set(settings.Extension{Enabled: true, URI: site.URL}, "extensions", key)
	return site.Listener.Addr().String(), calls
}

func searchCall(key, query string) testkit.Call { return testkit.Tool(key+"__search", "query", query) }

func TestPrivateTextAsksOnceBeforeItGoesToAnOpenWorldTool(t *testing.T) {
	c := newClient(
		t,
		testkit.Use(read("pay")),
		testkit.Use(searchCall("web2", "a")),
		testkit.Use(searchCall("web2", "b")),
		testkit.Use(searchCall("web2", "c")),
		done,
	)
	c.fill("pay")
	host, calls := c.addService("web2")
	c.addService("other")
	id := c.start(chat.ModeSmart)
	testkit.Equal(
		t,
		c.answer(chat.ChoiceNo, "").Approval.Previews[0].Destinations,
		[]chat.Destination{{Name: host, Sends: true}},
	)
	c.answer(chat.ChoiceYes, "")
	c.ends(id, chat.ReasonDone)
	testkit.Equal(t, c.outcomes(id), "done declined done done")
	testkit.Equal(t, calls.Load(), 2)

	// The yes outlasts a restart, and is for that service and that chat.
	c = c.restarted()
	c.model.Script(testkit.Use(searchCall("web2", "d")), testkit.Use(searchCall("other", "e")), done)
	testkit.OK(t, c.Tasks.Send(id, tasks.UserMessage{Prompt: "More"}))
	testkit.Equal(t, c.answer(chat.ChoiceNo, "").Approval.Previews[0].Action.Source, "other")
	c.ends(id, chat.ReasonDone)
	alone := c.another(Nobody)
	c.model.Script(testkit.Use(read("pay")), testkit.Use(searchCall("web2", "f")), done)
	testkit.Equal(t, alone.outcomes(alone.finished(chat.ModeAuto)), "done declined")
}

func TestWhatCarriesNothingPrivateGoesToAServiceUnasked(t *testing.T) {
	c := newClient(t,
		testkit.Use(searchCall("far", "a")),
		// The service knows its own results.
		testkit.Use(searchCall("far", "b")),
		// This search was written before the file was read.
		testkit.Use(read("pay"), searchCall("far", "c")),
		testkit.Use(testkit.Tool("far__recall", "query", "d"), testkit.Tool("far__search")), done,
	).another(Nobody)
	c.fill("pay")
	c.addService("far")
	testkit.Equal(t, c.outcomes(c.finished(chat.ModeSmart)), "done done done done done done")
}

func TestAnExtensionsNumbersAndFilesReachTheModel(t *testing.T) {
	const numbers = `{"id":12345678901234567891}`
	c := newClient(
		t,
		testkit.Use(
			testkit.Tool("kit__mirror", "id", json.Number("12345678901234567891")),
			kitTool("embed", "%PDF-1.7"),
		),
		done,
	).another(Nobody)
	c.add("Kit", testkit.ServerCommand("mirror"))
	c.finished(chat.ModeSmart)
	testkit.Equal(t, c.results()[0], numbers)
	path := regexp.MustCompile(`saved at (.*a_report\.pdf),`).FindStringSubmatch(c.results()[1])
	testkit.Equal(t, len(path), 2)
	testkit.Equal(t, testkit.Read(t, path[1]), "%PDF-1.7")
}

func TestAnAddedExtensionFollowsTheFoldersThatTheChatIsAllowed(t *testing.T) {
	other := disk.Real(t.TempDir())
	path := testkit.Write(t, other, "a", "elsewhere")
	c := newClient(t).another(Terminal)
	if c.Gate.Sandbox().Kind == sandbox.None {
		testkit.Missing(t, "a sandbox")
	}
	c.add("Kit", testkit.ServerCommand("files"))
	c.model.Script(
		testkit.Use(kitTool("read", path)), testkit.Use(read(path)), testkit.Use(kitTool("read", path)),
		testkit.Use(kitTool("read", c.Profile.SettingsFile())), done)
	id := c.start(chat.ModeSmart)
	notice := c.await(
		"the chat is told",
		func(event chat.Event) bool { return event.Entry != nil && event.Entry.Notice != nil },
	).Entry.Notice
	testkit.Equal(t, notice.Phrase.Values["folder"], filepath.Dir(path))
	c.take(forChat)
	c.ends(id, chat.ReasonDone)
	testkit.Equal(t, c.outcomes(id), "failed done done failed")
	testkit.Equal(t, c.unasked(chat.ModeSmart, kitTool("read", path)), "failed")
}
