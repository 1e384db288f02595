package extension

import (
	"context"
	"encoding/json"
	"io"
	"net/http"
	"net/http/httptest"
	"sync/atomic"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"gander/backend/testkit"
)

func TestAServerThatIgnoresTheProbeOrDiesOfItConnects(t *testing.T) {
	for _, quirk := range []string{"old", "fragile"} {
		t.Run(quirk, func(t *testing.T) {
			t.Parallel()
			testkit.Equal(t, use(t, withServer(t, quirk).tools(), "kit__echo", "text", "hello"), "hello")
		})
	}
}

func TestANewServerThatStartsTooLateForTheProbeConnects(t *testing.T) {
	t.Parallel()
	b := withServer(t, "gated")
	time.AfterFunc(probeLimit+probeLimit/4, func() { testkit.Write(t, b.folder, "gate", "") })
	testkit.Equal(t, use(t, b.tools(), "kit__echo", "text", "hello"), "hello")
}

func TestANewServerOverHTTPThatIsSlowToAnswerTheProbeConnects(t *testing.T) {
	t.Parallel()
	server := mcp.NewServer(&mcp.Implementation{Name: "far"}, nil)
	server.AddTool(&mcp.Tool{Name: "ping", InputSchema: json.RawMessage(`{"type":"object"}`)},
		func(context.Context, *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
			return &mcp.CallToolResult{Content: []mcp.Content{&mcp.TextContent{Text: "pong"}}}, nil
		})
	handler := mcp.NewStreamableHTTPHandler(
		func(*http.Request) *mcp.Server { return server },
		&mcp.StreamableHTTPOptions{Stateless: true},
	)
	var isAwake atomic.Bool
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch {
		case !isAwake.Swap(true):
			// The server notices that the client has given up only once the body is read.
			_, _ = io.Copy(io.Discard, r.Body)
			<-r.Context().Done()
		case r.Header.Get("Mcp-Protocol-Version") <= legacyRevision:
			w.WriteHeader(http.StatusBadRequest)
		default:
			handler.ServeHTTP(w, r)
		}
	}))
	t.Cleanup(site.Close)
	b := newFixture(t)
	b.addRemote("Far", site.URL, "the-key")
	testkit.Equal(t, use(t, b.tools(), "far__ping"), "pong")
}
