// Package apps is the built-in extension with which the model writes small apps.
package apps

import (
	"context"
	"encoding/json"
	"strings"

	"gander/backend/chat"
	"gander/backend/extension/tool"
	"gander/backend/library/smallapp"
	"gander/backend/model/provider"
	"gander/backend/safety/fence"
)

// Key is the name that goose gives its own.
const Key = "apps"

type input struct{ Name, HTML string }

// New returns the extension.
func New(box smallapp.Store) tool.Builtin {
	name := func(_ string, in input) string { return in.Name }
	return tool.Builtin{Key: Key, Tools: []tool.Tool{{
		Tool: provider.Tool{
			Name: "save_app",
			Description: "Make a small app for the user, such as a calculator, a timer or a game, or replace the one of that name. It is one HTML page " +
				"with its styles and scripts inside. It has no network, pop-ups or form submission. Keep what the user enters in localStorage. Follow prefers-color-scheme.",
			Schema: json.RawMessage(
				`{"type":"object","required":["name","html"],"properties":{"name":{"type":"string"},"html":{"type":"string"}}}`,
			),
		},
		Presenter: tool.Presenter{
			Describe: tool.PresentSubject(chat.VerbSaveApp, name).Describe,
			Plan:     func(*fence.Fence, json.RawMessage) tool.Plan { return tool.Plan{UndoAdvice: "effect.appKept"} },
		},
		Offer: tool.OfferOnDemand, Approval: tool.ApprovalLowRisk,
		Call: func(_ context.Context, call tool.Invocation) (tool.Output, error) {
			in := tool.DecodeLoosely[input](call.Arguments)
			return tool.Output{
					Text: "The user sees the app, and can open it again from the Library.",
				}, box.Save(
					in.Name,
					in.HTML,
				)
		},
	}, {
		Tool: provider.Tool{
			Name:        "read_app",
			Description: "Read a saved app's page before you change it, or without a name list the apps.",
			Schema:      json.RawMessage(`{"type":"object","properties":{"name":{"type":"string"}}}`),
		},
		Presenter: tool.PresentSubject(chat.VerbRead, name),
		Offer:     tool.OfferOnDemand, ReadOnly: true,
		Call: func(_ context.Context, call tool.Invocation) (tool.Output, error) {
			if page, err := box.Read(tool.DecodeLoosely[input](call.Arguments).Name); err == nil {
				return tool.Output{Text: page, Loads: []string{"save_app"}, Private: true}, nil
			}
			var names []string
			for _, app := range box.All() {
				names = append(names, app.Name)
			}
			return tool.Output{Text: "The saved apps are: " + strings.Join(names, ", ")}, nil
		},
	}}}
}
