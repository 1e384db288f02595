// Package summon is the built-in extension with which the model hands work to sub-tasks.
package summon

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"gander/backend/chat"
	"gander/backend/extension/tool"
	"gander/backend/model/provider"
	"gander/backend/safety/fence"
)

// Key is the name that goose gives its own.
const Key = "summon"

// An Order is what a sub-task is to do, and with what.
type Order struct {
	Instructions, Source, Context string
	Parameters                    map[string]json.RawMessage
	Extensions                    []string
	Provider, Model               string
	Temperature                   *float64
	MaxTurns                      int    `json:"max_turns"`
	Folder                        string `json:"working_dir"`
	Async                         bool
}

// Values returns the parameters as text.
func (o Order) Values() map[string]string {
	values := map[string]string{}
	for key, value := range o.Parameters {
		values[key] = cmp.Or(tool.DecodeLoosely[string](value), strings.Trim(string(value), `"`))
	}
	return values
}

// A Host runs sub-tasks. Each is known by the id of the call that began it.
type Host interface {
	Delegate(call tool.Invocation, order Order) error
	// Report waits for a sub-task's end, unless it only peeks. It fails with [ErrNoTask] if there is none of that id.
	Report(ctx context.Context, chatID, id string, peek, cancel bool) (tool.Output, error)
	// Sources lists what a chat can delegate to, or returns the one of a name.
	Sources(chatID, name string) (string, error)
}

// ErrNoTask means that an id is not a sub-task's.
var ErrNoTask = errors.New("there is no such sub-task")

type loadInput struct {
	Source       string
	Peek, Cancel bool
}

const delegateSchema = `{"type":"object","properties":{"instructions":{"type":"string"},"source":{"type":"string"},"parameters":{"type":"object"},` +
	`"async":{"type":"boolean"},"extensions":{"type":"array","items":{"type":"string"}},"provider":{"type":"string"},"model":{"type":"string"},` +
	`"temperature":{"type":"number"},"max_turns":{"type":"integer"},"working_dir":{"type":"string"}}}`

// New returns the extension.
func New(host Host) tool.Builtin {
	return tool.Builtin{Key: Key, Tools: []tool.Tool{{
		Tool: provider.Tool{
			Name:   "delegate",
			Schema: json.RawMessage(delegateSchema),
			Description: "Hand a large part of the work to a sub-task. It sees nothing of this chat, so give whole instructions, or a source: a recipe or agent " +
				"that load lists. Let several read in parallel, but never let two write one file. With async you get its id at once.",
		},
		Presenter: tool.Presenter{Describe: describe, Plan: plan},
		// What it does passes the gate call by call.
		ReadOnly: true, Approval: tool.ApprovalNotNeeded,
		Call: func(ctx context.Context, call tool.Invocation) (tool.Output, error) {
			var order Order
			if err := json.Unmarshal(
				call.Arguments,
				&order,
			); err != nil ||
				strings.TrimSpace(order.Instructions+order.Source) == "" {
				return tool.Output{}, cmp.Or(err, errors.New("give instructions or a source"))
			}
			id := strings.ToLower(call.CallID)
			if err := host.Delegate(call, order); err != nil {
				return tool.Output{}, err
			} else if order.Async {
				return tool.Output{
					Text: fmt.Sprintf(
						"Sub-task %s has begun. Go on with other work, and then call load with its id.",
						id,
					),
					Loads: []string{"load"},
				}, nil
			}
			return host.Report(ctx, call.ChatID, id, false, false)
		},
	}, {
		Tool: provider.Tool{
			Name: "load",
			Description: "With nothing, list the recipes and agents. With the name of one as source, read it. With a sub-task's id, wait for its result; " +
				"peek gives its turns and idle time without waiting, and cancel stops it and gives what it has so far.",
			Schema: json.RawMessage(
				`{"type":"object","properties":{"source":{"type":"string"},"peek":{"type":"boolean"},"cancel":{"type":"boolean"}}}`,
			),
		},
		Presenter: tool.PresentSubject(chat.VerbFollow, func(_ string, in loadInput) string { return in.Source }),
		ReadOnly:  true, Approval: tool.ApprovalNotNeeded, Offer: tool.OfferOnDemand,
		Call: func(ctx context.Context, call tool.Invocation) (tool.Output, error) {
			in := tool.DecodeLoosely[loadInput](call.Arguments)
			output, err := host.Report(ctx, call.ChatID, strings.ToLower(in.Source), in.Peek, in.Cancel)
			if errors.Is(err, ErrNoTask) {
				output.Untrusted = true // they may have come with the folder
				output.Text, err = host.Sources(call.ChatID, in.Source)
			}
			return output, err
		},
	}}}
}

// Title returns what a sub-task is called.
func (o Order) Title() string { return chat.Excerpt(cmp.Or(o.Source, o.Instructions), 80) }

func describe(_ string, arguments json.RawMessage) chat.Action {
	return chat.Action{Verb: chat.VerbDelegate, Object: tool.DecodeLoosely[Order](arguments).Title()}
}

// plan has the user asked before the chat's words go to another service, or to a model that may cost more.
func plan(_ *fence.Fence, arguments json.RawMessage) tool.Plan {
	order := tool.DecodeLoosely[Order](arguments)
	planned := tool.Plan{
		Preview: chat.Preview{
			Fields: []chat.Field{{Value: strings.TrimSpace(order.Source + "\n" + order.Instructions)}},
		},
	}
	if other := strings.TrimSpace(order.Provider + " " + order.Model); other != "" {
		planned.NeedsApproval = true
		planned.UndoAdvice = "effect.noRecall"
		planned.Effects = []chat.Effect{{Phrase: chat.NewPhrase("effect.otherModel", "name", other), Grave: true}}
	}
	return planned
}
