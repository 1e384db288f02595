// Package extension is the extension manager: it starts MCP servers, names
// their tools for the model, and passes calls to them.
package extension

import (
	"context"
	"encoding/json"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"gander/backend/chat"
	"gander/backend/provider"
)

// A Tool is something that the model can call.
type Tool struct {
	provider.Tool
	Presenter
	// ReadOnly tools change nothing, and may run side by side.
	ReadOnly bool
	// Interactive tools do nothing but talk to the user, so no mode asks before them.
	Interactive bool
	// Definition is all that its server says of it. It is empty for Gander's own tools.
	Definition string
	// Call runs the tool. Only the gate may use it.
	Call func(ctx context.Context, invocation Invocation) (Output, error)

	fullName string // "extension__tool", whatever the model was told
}

// A Presenter puts a tool's calls into plain words, from their arguments alone.
// Both functions must cope with arguments that the tool itself would refuse.
type Presenter struct {
	Describe func(folder string, arguments json.RawMessage) chat.Action
	// Preview leaves CallID and Action for the gate to fill in.
	Preview func(folder string, arguments json.RawMessage) chat.Preview
}

// An Invocation is one call on its way to a tool.
type Invocation struct {
	ChatID    string
	CallID    string
	Folder    string
	Arguments json.RawMessage
	// Progress shows the latest output in the call's row.
	Progress func(output string)
	// Ask is the router's.
	Ask func(context.Context, chat.Request) (chat.Answer, error)
	// Sample gets a reply from the chat's model, whatever the request names.
	Sample func(context.Context, provider.Request) (chat.Reply, error)
}

// An Output is what a tool answered.
type Output struct {
	Text     string
	Pictures []Picture
	Failed   bool
	// Whole is the result as its server gave it, and App the page that shows it. Either may be nil.
	Whole *mcp.CallToolResult
	App   *chat.App
}

// A Picture is an image in a tool's output.
type Picture struct {
	MediaType string
	Data      []byte
}

// A Builtin is an extension that comes with Gander. Its tools carry no prefix.
// It has either a Server or Tools.
type Builtin struct {
	Key string
	// Server makes the in-process MCP server for a folder.
	Server func(folder string) *mcp.Server
	// Presenters holds one for each of the server's tools, by name.
	Presenters map[string]Presenter
	// Tools are answered without a server: by the window, or by the host for a platform extension.
	Tools []Tool
}

// Lenient decodes arguments for a [Presenter]. What does not fit stays unset;
// the tool reports it when it is called.
func Lenient[T any](arguments json.RawMessage) T {
	var decoded T
	_ = json.Unmarshal(arguments, &decoded)
	return decoded
}

const subjectLength = 80

// PresentSubject presents a tool by its one subject, shortened in the row and whole in the dialog.
func PresentSubject[In any](verb chat.Verb, subject func(folder string, input In) string) Presenter {
	return Presenter{
		Describe: func(_ string, arguments json.RawMessage) chat.Action {
			return chat.Action{Verb: verb, Object: chat.Excerpt(subject("", Lenient[In](arguments)), subjectLength)}
		},
		Preview: func(folder string, arguments json.RawMessage) chat.Preview {
			return chat.Preview{Fields: []chat.Field{{Value: subject(folder, Lenient[In](arguments))}}}
		},
	}
}
