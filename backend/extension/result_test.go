package extension

import (
	"context"
	"encoding/json"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"gander/backend/chat"
	"gander/backend/extension/tool"
	"gander/backend/platform/settings"
	"gander/backend/testkit"
)

func TestEveryPartOfAResultIsKept(t *testing.T) {
	output := outputOf(
		&mcp.CallToolResult{
			IsError:           true,
			StructuredContent: json.RawMessage(`{"n": "<1>", "image": "AQ=="}`),
			Content: []mcp.Content{
				&mcp.TextContent{Text: "one"},
				&mcp.ImageContent{MIMEType: "image/png", Data: []byte{1}},
				&mcp.ResourceLink{Name: "report", URI: "file:///r"},
				&mcp.EmbeddedResource{Resource: &mcp.ResourceContents{Text: "two"}},
				&mcp.EmbeddedResource{
					Resource: &mcp.ResourceContents{
						URI:      "drive:///a.csv?v=2",
						MIMEType: "text/csv",
						Blob:     []byte("three"),
					},
				},
				&mcp.EmbeddedResource{
					Resource: &mcp.ResourceContents{
						URI:      "drive:///b.pdf",
						MIMEType: "application/pdf",
						Blob:     []byte("%PDF"),
					},
				},
				&mcp.AudioContent{MIMEType: "audio/wav", Data: []byte{2}},
			},
		},
	)
	testkit.Equal(t, output, tool.Output{
		Raw:      output.Raw,
		Failed:   true,
		Text:     "one\nLink: report file:///r\ntwo\nthree\n" + `{"n":"<1>","image":"(attached)"}`,
		Pictures: []tool.Picture{{MediaType: "image/png", Data: []byte{1}}},
		Files: []tool.File{
			{Name: "a.csv", MediaType: "text/csv", Data: []byte("three")},
			{Name: "b.pdf", MediaType: "application/pdf", Data: []byte("%PDF")},
			{Name: "", MediaType: "audio/wav", Data: []byte{2}},
		},
	})
}

func TestStructuredContentIsLeftOutOnlyIfTheTextSaysItAll(t *testing.T) {
	for _, c := range []struct {
		structured string
		texts      []string
		want       bool
	}{
		{`{"a":1,"b":[2]}`, []string{"Found:", `{ "b": [2], "a": 1 }`}, true},
		{`{"result":"words"}`, []string{"words"}, true},
		{`{"result":["a",{"b":1}]}`, []string{"a", `{"b": 1}`}, true},
		{`{"result":["a","b"]}`, []string{"a"}, false},
		{`{"result":[]}`, nil, false},
		{`{"result":"words","more":true}`, []string{"words"}, false},
		{`{"id":9007199254740993}`, []string{`{"id":9007199254740992}`}, false},
		{`{"fruit":"medlar"}`, []string{"1 record"}, false},
	} {
		if repeats(c.structured, c.texts) != c.want {
			t.Errorf("%s beside %q: want %v", c.structured, c.texts, c.want)
		}
	}
}

func TestLongNumbersGoBothWaysExactlyOverEachTransport(t *testing.T) {
	server := mcp.NewServer(&mcp.Implementation{Name: "far"}, nil)
	server.AddTool(&mcp.Tool{Name: "mirror", InputSchema: json.RawMessage(`{"type":"object"}`)},
		func(_ context.Context, request *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
			return &mcp.CallToolResult{StructuredContent: request.Params.Arguments}, nil
		})
	serve := func(*http.Request) *mcp.Server { return server }
	at := func(handler http.Handler) settings.Extension {
		site := httptest.NewServer(handler)
		t.Cleanup(site.Close)
		return settings.Extension{URI: site.URL}
	}
	words := testkit.Server("mirror")
	for name, entry := range map[string]settings.Extension{
		"stdio":     {Cmd: words[0], Args: words[1:]},
		"events":    at(mcp.NewStreamableHTTPHandler(serve, nil)),
		"stateless": at(mcp.NewStreamableHTTPHandler(serve, &mcp.StreamableHTTPOptions{JSONResponse: true, Stateless: true})),
		"SSE":       at(mcp.NewSSEHandler(serve, nil)),
	} {
		t.Run(name, func(t *testing.T) {
			b := newFixture(t)
			b.configure("far", entry)
			const numbers = `{"z":12345678901234567891,"a":[9007199254740993,0.10000000000000000001,1.50]}`
			output, err := b.tools().
				Lookup("far__mirror").
				Call(t.Context(), tool.Invocation{CallID: chat.NewCallID(), Arguments: []byte(numbers)})
			testkit.OK(t, err)
			testkit.Equal(t, output.Text, numbers)
		})
	}
}

func TestAnEventThatIsSpreadOverLinesStaysExact(t *testing.T) {
	stream := ": hello\r\n\r\nid: 7\r\ndata: {\"result\":\r\ndata: {\"structuredContent\":{\"n\":\r\ndata: 1}}}\r\n\r\ndata: last"
	read, err := io.ReadAll(
		exactBody(
			&http.Response{
				Header: http.Header{"Content-Type": {"text/event-stream"}},
				Body:   io.NopCloser(strings.NewReader(stream)),
			},
		),
	)
	testkit.OK(t, err)
	testkit.Equal(
		t,
		string(read),
		": hello\n\nid: 7\ndata: {\"result\":\ndata: "+`{"structuredContent":{"gander/exact":"{\"n\":\n 1}"}}}`+"\n\ndata: last\n",
	)
}
