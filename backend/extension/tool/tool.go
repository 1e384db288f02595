// Package tool says what a tool is: how it is offered to the model, how a call is planned and
// put into words, and what it answers. Built-in tools and those of MCP servers share these types.
package tool

import (
	"context"
	"encoding/json"
	"net/http"
	"os/exec"

	"gander/backend/chat"
	"gander/backend/model/provider"
	"gander/backend/safety/fence"
	"gander/backend/safety/forecast"
	"gander/backend/safety/sandbox"
)

// A Tool is something that the model can call.
type Tool struct {
	provider.Tool
	Presenter
	Reach Reach
	// ReadOnly is set if the tool changes nothing. Such calls may run side by side.
	ReadOnly bool
	Approval Approval
	Offer    Offer
	// Call runs the tool. Only the gate may use it.
	Call func(ctx context.Context, invocation Invocation) (Output, error)

	// The remaining fields are for the tools of MCP servers.

	// FullName is "extension__tool", whatever name the model was told.
	FullName string
	// Definition is all that the server says of the tool. It is empty for Gander's own tools.
	Definition string
	// Unhinted is set if the server has not said whether the tool changes anything.
	Unhinted bool
	// Recipient names the service that the arguments go to, if the tool reaches the open world.
	Recipient string
}

// An Approval says when the user is asked before a tool's calls.
type Approval int

const (
	// ApprovalByMode leaves the decision to the chat's mode, the user's rules and the call's plan.
	ApprovalByMode Approval = iota
	// ApprovalLowRisk is for a tool that changes so little that "Ask when it matters" lets it through,
	// unless untrusted text could be behind the call.
	ApprovalLowRisk
	// ApprovalNotNeeded is for a tool that does nothing but talk to the user, so that no mode asks before it.
	ApprovalNotNeeded
	// ApprovalAlways asks before each call, whatever the mode, the rules and the grants allow.
	ApprovalAlways
)

// An Offer says when the model is told of a tool. It can call the tool by name in any case.
type Offer int

const (
	// OfferIfRoom offers the tool unless the model's context is too small for all tools.
	OfferIfRoom Offer = iota
	// OfferAlways offers the tool however little room there is.
	OfferAlways
	// OfferOnDemand offers the tool only once the model has found it with find_tools, or has called it.
	OfferOnDemand
)

// A Reach is what a tool can touch, which decides how it is confined and undone.
type Reach int

const (
	// ReachWindow tools touch no file.
	ReachWindow Reach = iota
	// ReachPaths tools touch only what their plan names.
	ReachPaths
	// ReachSandbox tools run a command, which may touch anything in the chat's folders.
	ReachSandbox
	// ReachComputer tools are those of a process with the user's rights.
	ReachComputer
	// ReachService tools are on another computer.
	ReachService
)

// A Presenter puts a tool's calls into plain words, from their arguments alone.
// Both functions must cope with arguments that the tool itself would refuse.
type Presenter struct {
	Describe func(folder string, arguments json.RawMessage) chat.Action
	Plan     func(within *fence.Fence, arguments json.RawMessage) Plan
}

// A Plan is what a call would do: as the user is shown it, and as the gate weighs it. Its paths are resolved.
type Plan struct {
	// Preview leaves CallID and Action for the gate to fill in.
	chat.Preview
	// Err is why the call cannot work.
	Err error
	// Reads and Writes are what it uses. Of the Writes, Doomed are those whose content would go.
	Reads, Writes, Destroys []string
	// Count is how many files it would change, or -1 if that cannot be told.
	Count   int
	Deletes bool
	// Unmatched are those of its patterns that stand for no file.
	Unmatched []string
	// NeedsApproval has the user asked about a call of a tool that otherwise needs no yes.
	NeedsApproval bool
	// Replaces describes the files that are there and would get new content. The gate holds them against what the model has seen.
	Replaces []Overwrite
	// Simulate makes the call's changes on a forecast, for the plans of later calls. It may be nil.
	Simulate func(future *forecast.Disk)
	// UndoAdvice is the key of a sentence on how to take it back, for a call that changes no file.
	UndoAdvice string

	// These are for a command.
	OnlyReads     bool // it plainly only reads
	WritesBlocked bool // it has asked to be kept from writing
	Unconfined    bool // it has asked to run outside the sandbox
	Prefix        string
	// Exact is set if the command can change nothing but its Changes.
	Exact bool
	// Files is how many it works on, if it is Exact.
	Files int
	// Changes are the paths that the command may create, move, remove or write to. A folder stands for all
	// that is in it, and a link that is written through comes with its target. Those that it removes are
	// also in Doomed. Without Exact, these lists hold only as much as could be told.
	Changes []string
	// Overwrites are the files among the Changes, or inside them, whose present content may be written to or replaced.
	// A file tool names here, and not in Doomed, a file that it has to write into.
	Overwrites []string
	// InPlace are the files that a command may change where they are, and so under all their names.
	InPlace []string
	// Transfers are a command's moves and copies, each from where its content is now. A new link comes from nowhere.
	Transfers []chat.Move
}

// An Invocation is one call on its way to a tool.
type Invocation struct {
	ChatID    string
	CallID    string
	Folder    string
	Arguments json.RawMessage
	// Plan is what was shown and allowed, and so all that is to be done.
	Plan  Plan
	Fence *fence.Fence
	// MaxResultBytes is the most bytes of a result that reach the model whole, or 0 if that is not known.
	MaxResultBytes int
	// Start starts a command, in the sandbox if Sandboxed is set.
	Start     func(*exec.Cmd) (*sandbox.Run, error)
	Sandboxed bool
	// HTTP is for addresses that the model has chosen. It asks the user before it reaches a private one.
	HTTP *http.Client
	// Waited reports whether the call has waited for the user since this was last asked.
	Waited func() bool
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
	Files    []File
	Failed   bool
	// Notice is for the user, beside the result.
	Notice *chat.Problem
	// Action says what was done, where that is more exact than what was asked for.
	Action *chat.Action
	// These are those of [chat.Result].
	Loads                       []string
	Checklist                   []chat.Todo
	Sources                     []chat.Source
	Chart                       *chat.Chart
	Skill, From                 string
	Versions                    []chat.FileVersion
	Private, Untrusted, Lasting bool
	// Raw is the result as its server gave it, and App the page that shows it. Either may be nil.
	Raw json.RawMessage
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

// DecodeLoosely decodes arguments for a [Presenter]. What does not fit stays unset;
// the tool reports it when it is called.
func DecodeLoosely[T any](arguments json.RawMessage) T {
	var decoded T
	_ = json.Unmarshal(arguments, &decoded)
	return decoded
}

const subjectLength = 80

// PresentSubject presents a tool by its one subject, shortened in the row and whole in the dialog.
func PresentSubject[In any](verb chat.Verb, subject func(folder string, input In) string) Presenter {
	return Presenter{
		Describe: func(_ string, arguments json.RawMessage) chat.Action {
			return chat.Action{
				Verb:   verb,
				Object: chat.Excerpt(subject("", DecodeLoosely[In](arguments)), subjectLength),
			}
		},
		Plan: func(within *fence.Fence, arguments json.RawMessage) Plan {
			return Plan{
				Preview: chat.Preview{
					Fields: []chat.Field{{Value: subject(within.Folder, DecodeLoosely[In](arguments))}},
				},
			}
		},
	}
}

// PresentVerb presents each call by its verb alone. It is for a tool whose arguments Gander does not know.
func PresentVerb(verb chat.Verb) Presenter {
	return Presenter{
		Describe: func(string, json.RawMessage) chat.Action { return chat.Action{Verb: verb} },
		Plan:     func(*fence.Fence, json.RawMessage) Plan { return Plan{Preview: chat.Preview{Fields: []chat.Field{{}}}} },
	}
}
