package tool

import (
	"context"
	"encoding/json"
	"net/http"
	"os/exec"

	"gander/backend/chat"
	"gander/backend/model/provider"
	"gander/backend/safety/fence"
	"gander/backend/safety/sandbox"
)

// An Invocation is one call on its way to a tool.
type Invocation struct {
	ChatID    string
	CallID    string
	Folder    string
	Arguments json.RawMessage
	// Plan is what was shown and allowed, and so all that is to be done.
	Plan Plan
	// Fence opens the files that the call may use, and refuses all others.
	Fence *fence.Fence
	// MaxResultBytes is the most bytes of a result that reach the model whole, or 0 if that is not known.
	MaxResultBytes int
	// TextOnly is set if pictures in the output would not reach the model.
	TextOnly bool
	// Passwords are those that the user has entered in this chat. It is nil for a call outside any chat.
	Passwords *Passwords
	// Start starts a command, in the sandbox if Sandboxed is set.
	Start     func(*exec.Cmd) (*sandbox.Run, error)
	Sandboxed bool
	// HTTP is for addresses that the model has chosen. It asks the user before it reaches a private one.
	HTTP *http.Client
	// Waited reports whether the call has waited for the user since this was last asked.
	Waited func() bool
	// Progress shows the latest output in the call's row.
	Progress func(output string)
	// Ask shows the user a dialog, and waits for the answer.
	Ask func(context.Context, chat.Request) (chat.Answer, error)
	// Sample gets a reply from the chat's model, whatever model the request names.
	Sample func(context.Context, provider.Request) (chat.Reply, error)
}

// An Output is what a tool answered.
type Output struct {
	Text     string
	Pictures []Picture
	Files    []File
	Failed   bool
	// Notice is shown to the user beside the result.
	Notice *chat.Problem
	// Action says what was done, where that is more exact than what was asked for.
	Action *chat.Action

	// The fields of this group are copied into the [chat.Result], which explains them.
	Loads     []string
	Checklist []chat.Todo
	Sources   []chat.Source
	Chart     *chat.Chart
	Skill     string
	From      string
	Versions  []chat.FileVersion
	Private   bool
	Untrusted bool
	Lasting   bool

	// Raw is the result as an MCP server gave it. It is nil for a built-in tool.
	Raw json.RawMessage
	// App is the server's page that shows the result. It may be nil.
	App *chat.App
}

// A Picture is an image in a tool's output.
type Picture struct {
	MediaType string
	Data      []byte
}

// A File is a part of a tool's output that is neither text nor an image.
type File struct {
	// Name is as the server gave it, and may be empty or unfit for a disk.
	Name      string
	MediaType string
	Data      []byte
}
