package extension

import (
	"bytes"
	"context"
	"encoding/json"
	"io"
	"net/http"
	"net/http/httptest"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"gander/backend/chat"
	"gander/backend/platform/settings"
	"gander/backend/testkit"
)

// withRemote serves an older MCP server with the tool "far__ping", behind a handler that may answer in its place.
func withRemote(t *testing.T, intercept func(http.ResponseWriter, *http.Request) (answered bool)) *fixture {
	server := mcp.NewServer(
		&mcp.Implementation{Name: "far"},
		&mcp.ServerOptions{SupportedProtocolVersions: []string{legacyRevision}},
	)
	server.AddTool(&mcp.Tool{Name: "ping", InputSchema: json.RawMessage(`{"type":"object"}`)},
		func(context.Context, *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
			return &mcp.CallToolResult{Content: []mcp.Content{&mcp.TextContent{Text: "pong"}}}, nil
		})
	handler := mcp.NewStreamableHTTPHandler(func(*http.Request) *mcp.Server { return server }, nil)
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if !intercept(w, r) {
			handler.ServeHTTP(w, r)
		}
	}))
	t.Cleanup(site.Close)
	b := newFixture(t)
	entry := settings.Extension{Enabled: true, URI: site.URL, Headers: map[string]string{"X-API-Key": "key"}}
	testkit.OK(t, b.Settings.Apply(settings.ExtensionKey("far").Set(entry)))
	return b
}

func TestAServerWhoseStreamNeverOpensIsUsedWithoutIt(t *testing.T) {
	t.Parallel()
	b := withRemote(t, func(_ http.ResponseWriter, r *http.Request) bool {
		if r.Method == http.MethodGet {
			<-r.Context().Done()
		}
		return r.Method == http.MethodGet
	})
	testkit.Equal(t, use(t, b.tools(), "far__ping"), "pong")
}

func TestOnlyACallIsLostWhenAServerClosesAConnectionAsItIsUsed(t *testing.T) {
	t.Parallel()
	var used sync.Map
	var calls atomic.Int32
	b := withRemote(t, func(_ http.ResponseWriter, r *http.Request) bool {
		body, _ := io.ReadAll(r.Body)
		r.Body = io.NopCloser(bytes.NewReader(body))
		_, isReused := used.LoadOrStore(r.RemoteAddr, true)
		if bytes.Contains(body, []byte("tools/call")) {
			calls.Add(1)
			panic(http.ErrAbortHandler)
		} else if isReused {
			panic(http.ErrAbortHandler)
		}
		return false
	})
	tools := b.tools()
	testkit.Equal(t, len(tools.Failures), 0)
	_, err := try(t.Context(), tools, "far__ping")
	testkit.Equal(t, err != nil, true)
	testkit.Equal(t, calls.Load(), 1)
}

func TestAnUnwatchedTaskWaitsForAServerThatIsNotYetInReach(t *testing.T) {
	t.Parallel()
	back := time.Now().Add(500 * time.Millisecond)
	b := withRemote(t, func(w http.ResponseWriter, _ *http.Request) bool {
		if time.Now().After(back) {
			return false
		}
		w.WriteHeader(http.StatusBadGateway)
		return true
	})
	b.AwaitAndRestart(t.Context(), chat.Summary{Folder: b.folder})
	testkit.Equal(t, use(t, b.tools(), "far__ping"), "pong")
}

func TestARefusedHeaderIsNotTakenForASignIn(t *testing.T) {
	for _, status := range []int{http.StatusUnauthorized, http.StatusForbidden} {
		b := withRemote(t, func(w http.ResponseWriter, _ *http.Request) bool { w.WriteHeader(status); return true })
		testkit.Equal(t, b.tools().Failures[0].Phrase.Key, "problem.extensionKey")
	}
}

func TestAnErrorNamesOnlyTheHostsOfItsAddresses(t *testing.T) {
	testkit.Equal(
		t,
		scrub(`Post "https://a.test:1/mcp/?key=1": EOF, from http://b.test?key=2`),
		`Post "https://a.test:1": EOF, from http://b.test`,
	)
}
