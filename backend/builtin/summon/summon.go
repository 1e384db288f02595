// Package summon is the built-in extension with which the model hands work to sub-tasks.
package summon

import (
	"cmp"
	"context"
	"embed"
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"github.com/google/jsonschema-go/jsonschema"

	"gander/backend/chat"
	"gander/backend/extension/tool"
	"gander/backend/safety/fence"
)

// Key names the extension in the settings. It is the name that goose uses.
const Key = "summon"

//go:embed descriptions
var descriptions embed.FS

// A Host runs sub-tasks. A sub-task's id is that of the call that began it.
type Host interface {
	// Delegate starts a sub-task, and does not wait for it.
	Delegate(call tool.Invocation, order Order) error
	// Report waits for a sub-task's end, unless it only peeks. It fails with [ErrNoTask] if there is none of that id.
	Report(ctx context.Context, chatID, id string, peek, cancel bool) (tool.Output, error)
	// Sources lists the recipes and agents that a chat can delegate to. Given a name, it returns the text of that one.
	Sources(chatID, name string) (string, error)
}

// ErrNoTask means that an id is not a sub-task's.
var ErrNoTask = errors.New("there is no such sub-task")

// New returns the extension.
func New(host Host) tool.Builtin {
	return tool.Builtin{Key: Key, Tools: []tool.Tool{
		tool.New(descriptions, delegateInput{host: host}),
		tool.New(descriptions, loadInput{host: host}),
	}}
}

// An Order is what a sub-task is to do, and with what.
type Order struct {
	Instructions string `json:"instructions,omitempty"`
	// Source names a recipe or an agent.
	Source      string                     `json:"source,omitempty"`
	Parameters  map[string]json.RawMessage `json:"parameters,omitempty"`
	Async       bool                       `json:"async,omitempty"`
	Extensions  []string                   `json:"extensions,omitempty"`
	Provider    string                     `json:"provider,omitempty"`
	Model       string                     `json:"model,omitempty"`
	Temperature *float64                   `json:"temperature,omitempty"`
	MaxTurns    int                        `json:"max_turns,omitempty"`
	Folder      string                     `json:"working_dir,omitempty"`
	// Context is added to the instructions. It is accepted from a model that sends it, but is not in the schema.
	Context string `json:"context,omitempty"`
}

// Title returns what the sub-task is called.
func (o Order) Title() string { return chat.Excerpt(cmp.Or(o.Source, o.Instructions), 80) }

// Values returns the parameters as text.
func (o Order) Values() map[string]string {
	values := map[string]string{}
	for key, value := range o.Parameters {
		values[key] = cmp.Or(tool.DecodeLoosely[string](value), strings.Trim(string(value), `"`))
	}
	return values
}

type delegateInput struct {
	Order

	host Host
}

func (delegateInput) Spec() tool.Spec {
	return tool.Spec{
		Name:  "delegate",
		Reach: tool.ReachWindow,
		// Delegating changes nothing by itself, since each call of the sub-task passes the gate.
		ReadOnly:   true,
		Approval:   tool.ApprovalNotNeeded,
		Decoding:   tool.DecodeTyped,
		EditSchema: func(schema *jsonschema.Schema) { delete(schema.Properties, "context") },
	}
}

func (in delegateInput) Action(string) chat.Action {
	return chat.Action{Verb: chat.VerbDelegate, Object: in.Title()}
}

// Plan has the user asked before the chat's words go to another service, or to a model that may cost more.
func (in delegateInput) Plan(*fence.Fence) tool.Plan {
	plan := tool.TextPlan(strings.TrimSpace(in.Source + "\n" + in.Instructions))
	if other := strings.TrimSpace(in.Provider + " " + in.Model); other != "" {
		plan.NeedsApproval = true
		plan.UndoAdvice = "effect.noRecall"
		plan.Effects = []chat.Effect{{Phrase: chat.NewPhrase("effect.otherModel", "name", other), Grave: true}}
	}
	return plan
}

func (in delegateInput) Run(ctx context.Context, call tool.Invocation) (tool.Output, error) {
	if strings.TrimSpace(in.Instructions+in.Source) == "" {
		return tool.Output{}, errors.New("give instructions or a source")
	}
	if err := in.host.Delegate(call, in.Order); err != nil {
		return tool.Output{}, err
	}
	id := strings.ToLower(call.CallID)
	if in.Async {
		text := fmt.Sprintf("Sub-task %s has begun. Go on with other work, and then call load with its id.", id)
		return tool.Output{Text: text, Loads: []string{"load"}}, nil
	}
	return in.host.Report(ctx, call.ChatID, id, false, false)
}

type loadInput struct {
	// Source is a sub-task's id, or the name of a recipe or an agent.
	Source string `json:"source,omitempty"`
	Peek   bool   `json:"peek,omitempty"`
	Cancel bool   `json:"cancel,omitempty"`

	host Host
}

func (loadInput) Spec() tool.Spec {
	return tool.Spec{
		Name:     "load",
		Reach:    tool.ReachWindow,
		ReadOnly: true,
		Approval: tool.ApprovalNotNeeded,
		Offer:    tool.OfferOnDemand,
		Decoding: tool.DecodeLenient,
	}
}

func (in loadInput) Action(string) chat.Action {
	return tool.TextAction(chat.VerbFollow, in.Source)
}

func (in loadInput) Plan(*fence.Fence) tool.Plan { return tool.TextPlan(in.Source) }

func (in loadInput) Run(ctx context.Context, call tool.Invocation) (tool.Output, error) {
	output, err := in.host.Report(ctx, call.ChatID, strings.ToLower(in.Source), in.Peek, in.Cancel)
	if errors.Is(err, ErrNoTask) {
		// Recipes and agents may have come with the chat's folder.
		output.Untrusted = true
		output.Text, err = in.host.Sources(call.ChatID, in.Source)
	}
	return output, err
}
