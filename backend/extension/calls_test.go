package extension

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"testing"
	"testing/synctest"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"gander/backend/chat"
	"gander/backend/extension/tool"
	"gander/backend/platform/settings"
	"gander/backend/testkit"
)

func activate(t *testing.T, c *calls, chatID string) (call *activeCall, leave func()) {
	ctx, cancel := context.WithCancel(t.Context())
	call = &activeCall{
		Invocation: tool.Invocation{ChatID: chatID, CallID: chat.NewCallID()},
		ctx:        ctx,
		limit:      time.Minute,
	}
	call.deadline = time.AfterFunc(time.Hour, cancel)
	leave, err := c.enter(call, true)
	testkit.OK(t, err)
	return call, leave
}

func TestAnOlderServerServesOneChatAtATime(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var c calls
		_, leaveFirst := activate(t, &c, "a")
		_, leaveSecond := activate(t, &c, "a")
		go activate(t, &c, "b")
		asks := func() string {
			synctest.Wait()
			_, call, done, err := c.pauseForUser(t.Context())
			testkit.OK(t, err)
			done()
			return call.ChatID
		}
		leaveFirst()
		testkit.Equal(t, asks(), "a")
		leaveSecond()
		testkit.Equal(t, asks(), "b")
	})
}

func TestTheWaitForTheUserDoesNotCountAgainstACall(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var c calls
		call, _ := activate(t, &c, "a")
		_, _, done, err := c.pauseForUser(t.Context())
		testkit.OK(t, err)
		time.Sleep(2 * time.Hour)
		testkit.OK(t, call.ctx.Err())
		done()
		time.Sleep(2 * time.Minute)
		testkit.Equal(t, call.ctx.Err(), context.Canceled)
	})
}

func TestAStatelessServerAsksTheUserAndLearnsWhoseCallItIs(t *testing.T) {
	remote := httptest.NewServer(mcp.NewStreamableHTTPHandler(func(*http.Request) *mcp.Server {
		server := mcp.NewServer(&mcp.Implementation{Name: "own"}, nil)
		object := json.RawMessage(`{"type":"object","properties":{"day":{"type":"string"}}}`)
		hidden := &mcp.Tool{
			Name:        "hidden",
			InputSchema: object,
			Meta:        mcp.Meta{"ui": map[string]any{"visibility": []string{"app"}}},
		}
		book := func(_ context.Context, request *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
			answer, answered := request.Params.InputResponses["when"].(*mcp.ElicitResult)
			if !answered {
				return &mcp.CallToolResult{
					InputRequests: mcp.InputRequestMap{
						"when": &mcp.ElicitParams{Message: "When?", RequestedSchema: object},
					},
				}, nil
			}
			text := fmt.Sprintln(
				answer.Content["day"],
				request.Params.Meta["agent-session-id"],
				request.Params.Meta["agent-working-dir"],
			)
			return &mcp.CallToolResult{Content: []mcp.Content{&mcp.TextContent{Text: text}}}, nil
		}
		server.AddTool(&mcp.Tool{Name: "book", InputSchema: object}, book)
		server.AddTool(hidden, book)
		return server
	}, &mcp.StreamableHTTPOptions{Stateless: true}))
	t.Cleanup(remote.Close)
	b := newFixture(t)
	b.configure("own", settings.Extension{Type: "streamable_http", URI: remote.URL})
	testkit.Equal(t, names(b.tools()), []string{"own__book"})

	output, err := b.tools().Lookup("own__book").Call(t.Context(), tool.Invocation{
		ChatID: "chat", CallID: "call", Folder: "folder", Arguments: testkit.Arguments(),
		Ask: func(_ context.Context, request chat.Request) (chat.Answer, error) {
			return chat.Answer{
				Choice: chat.ChoiceYes,
				Values: map[string][]string{request.Elicitation.Inputs[0].Name: {"Friday"}},
			}, nil
		},
	})
	testkit.OK(t, err)
	testkit.Equal(t, output.Text, "Friday chat folder\n")
}

func TestAListThatComesBackTheSameChangesNothing(t *testing.T) {
	b := withServer(t)
	before := b.tools()
	b.allServers()[0].connect().connection.stale.Store(true)
	testkit.Equal(t, b.tools() == before, true)
}

func TestAConnectionWithAnAbandonedCallServesNoOtherChat(t *testing.T) {
	b := withServer(t, "old")
	ctx, stop := context.WithCancel(t.Context())
	in := func(chatID, called string, progress func(string)) string {
		output, _ := b.tools().
			Lookup(called).
			Call(ctx, tool.Invocation{ChatID: chatID, CallID: chat.NewCallID(), Arguments: testkit.Arguments(), Progress: progress})
		return output.Text
	}
	first := in("a", "kit__pid", nil)
	in("a", "kit__hang", func(string) { stop() })
	ctx = t.Context()
	testkit.Equal(t, in("a", "kit__pid", nil), first)
	if second := in("b", "kit__pid", nil); second == first || second == "" {
		t.Errorf("chat b was served by process %q, and chat a by %q", second, first)
	}
}

func TestAChoiceAmongNumbersIsANumber(t *testing.T) {
	schema := tool.DecodeLoosely[formSchema]([]byte(`{"properties":{"n":{"type":"integer","enum":[1,2]}}}`))
	picked := schema.inputs()[0].Choices[1].Value
	content, err := schema.content(map[string][]string{"n": {picked}})
	testkit.OK(t, err)
	testkit.Equal(t, content, map[string]any{"n": 2.0})
}
