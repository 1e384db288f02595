// Package apps is the built-in extension with which the model writes small apps.
package apps

import (
	"context"
	"embed"
	"strings"

	"gander/backend/chat"
	"gander/backend/extension/tool"
	"gander/backend/library/smallapp"
	"gander/backend/safety/fence"
)

// Key names the extension in the settings. It is the name that goose uses.
const Key = "apps"

//go:embed descriptions
var descriptions embed.FS

// New returns the extension.
func New(store smallapp.Store) tool.Builtin {
	return tool.Builtin{Key: Key, Tools: []tool.Tool{
		tool.New(descriptions, saveInput{store: store}),
		tool.New(descriptions, readInput{store: store}),
	}}
}

type saveInput struct {
	Name string `json:"name"`
	HTML string `json:"html"`

	store smallapp.Store
}

func (saveInput) Spec() tool.Spec {
	return tool.Spec{
		Name:     "save_app",
		Reach:    tool.ReachWindow,
		Approval: tool.ApprovalLowRisk,
		Offer:    tool.OfferOnDemand,
		Decoding: tool.DecodeLenient,
	}
}

func (in saveInput) Action(string) chat.Action { return tool.TextAction(chat.VerbSaveApp, in.Name) }

func (saveInput) Plan(*fence.Fence) tool.Plan { return tool.Plan{UndoAdvice: "effect.appKept"} }

func (in saveInput) Run(context.Context, tool.Invocation) (tool.Output, error) {
	err := in.store.Save(in.Name, in.HTML)
	return tool.Output{Text: "The user sees the app, and can open it again from the Library."}, err
}

type readInput struct {
	Name string `json:"name,omitempty"`

	store smallapp.Store
}

func (readInput) Spec() tool.Spec {
	return tool.Spec{
		Name:     "read_app",
		Reach:    tool.ReachWindow,
		ReadOnly: true,
		Offer:    tool.OfferOnDemand,
		Decoding: tool.DecodeLenient,
	}
}

func (in readInput) Action(string) chat.Action {
	return tool.TextAction(chat.VerbRead, in.Name)
}

func (in readInput) Plan(*fence.Fence) tool.Plan { return tool.TextPlan(in.Name) }

func (in readInput) Run(context.Context, tool.Invocation) (tool.Output, error) {
	if page, err := in.store.Read(in.Name); err == nil {
		return tool.Output{Text: page, Loads: []string{"save_app"}, Private: true}, nil
	}
	// A name that is missing or unknown is answered with the names that there are.
	var names []string
	for _, app := range in.store.All() {
		names = append(names, app.Name)
	}
	return tool.Output{Text: "The saved apps are: " + strings.Join(names, ", ")}, nil
}
