// Package window is the built-in extension whose tools the user's own screen
// answers. They are Frontend tools: no server runs, and each call travels through the router.
package window

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"gander/backend/chat"
	"gander/backend/extension"
	"gander/backend/extension/tool"
	"gander/backend/model/provider"
	"gander/backend/platform/desktop"
	"gander/backend/safety/fence"
)

// Key names the extension in the settings.
const Key = "window"

const maxChoices = 12

// Ask is the router's.
type Ask func(context.Context, chat.Request) (chat.Answer, error)

// New returns the extension for a window.
func New(ask Ask) tool.Builtin {
	return tool.Builtin{Key: Key, Tools: []tool.Tool{askTool(ask), checklistTool(), copyTool(ask), openTool(ask)}}
}

// NewForTerminal returns the part of the extension that a terminal can answer.
func NewForTerminal(ask Ask) tool.Builtin {
	return tool.Builtin{Key: Key, Tools: []tool.Tool{askTool(ask)}}
}

type askInput struct {
	Question string   `json:"question"`
	Choices  []string `json:"choices"`
}

func askTool(ask Ask) tool.Tool {
	return tool.Tool{
		Tool: provider.Tool{
			Name:        "ask_user",
			Description: "Ask the user one question when you cannot go on without the answer. They pick a choice or write their own.",
			Schema: json.RawMessage(`{"type":"object","required":["question"],"properties":{` +
				`"question":{"type":"string"},"choices":{"type":"array","items":{"type":"string"}}}}`),
		},
		Presenter: tool.PresentSubject(chat.VerbAsk, func(_ string, in askInput) string { return in.Question }),
		Approval:  tool.ApprovalNotNeeded,
		Call: func(ctx context.Context, call tool.Invocation) (tool.Output, error) {
			var input askInput
			if err := json.Unmarshal(
				call.Arguments,
				&input,
			); err != nil || input.Question == "" ||
				len(input.Choices) > maxChoices {
				return tool.Output{}, fmt.Errorf(
					"give a question as text, and at most %d choices as a list of texts",
					maxChoices,
				)
			}
			answer, err := ask(
				ctx,
				chat.Request{
					ChatID:   call.ChatID,
					Question: &chat.Question{Text: input.Question, Choices: input.Choices},
				},
			)
			if answer.Choice == chat.ChoiceNo {
				return tool.Output{Text: "The user chose not to answer."}, err
			}
			return tool.Output{Text: "The user answered: " + answer.Text}, err
		},
	}
}

type copyInput struct {
	Text string `json:"text"`
}

func copyTool(ask Ask) tool.Tool {
	return tool.Tool{
		Tool: provider.Tool{
			Name:        "copy_to_clipboard",
			Description: "Put text on the user's clipboard, in place of what is there.",
			Schema: json.RawMessage(
				`{"type":"object","required":["text"],"properties":{"text":{"type":"string"}}}`,
			),
		},
		Presenter: tool.PresentSubject(chat.VerbCopy, func(_ string, in copyInput) string { return in.Text }),
		Offer:     tool.OfferOnDemand,
		Call: func(ctx context.Context, call tool.Invocation) (tool.Output, error) {
			text := tool.DecodeLoosely[copyInput](call.Arguments).Text
			if text == "" {
				return tool.Output{}, errors.New("give the text to copy")
			}
			return send(ctx, ask, call, chat.ClientAction{Copy: text}, "Copied.")
		},
	}
}

type openInput struct {
	Target string `json:"target"`
}

// place is the link, or the file's full path.
func (in openInput) place(folder string) string {
	if in.Target == "" || desktop.IsLink(in.Target) || filepath.IsAbs(in.Target) {
		return in.Target
	}
	return filepath.Join(folder, in.Target)
}

// presentOpen names a link's host, since the link can carry anything there, and keeps a file to the chat's folders.
func presentOpen() tool.Presenter {
	presenter := tool.PresentSubject(
		chat.VerbOpen,
		func(folder string, in openInput) string { return in.place(folder) },
	)
	presenter.Plan = func(within *fence.Fence, arguments json.RawMessage) tool.Plan {
		place := tool.DecodeLoosely[openInput](arguments).place(within.Folder)
		plan := tool.Plan{Preview: chat.Preview{Fields: []chat.Field{{Value: place}}}}
		if !desktop.IsLink(place) {
			plan.Reads = []string{within.Follow(place)}
		} else if !strings.HasPrefix(strings.ToLower(place), "mailto:") { // which only opens a draft
			plan.Destinations = []chat.Destination{extension.DestinationOf(place)}
		}
		return plan
	}
	return presenter
}

func openTool(ask Ask) tool.Tool {
	return tool.Tool{
		Tool: provider.Tool{
			Name:        "open",
			Description: "Show the user a file, folder or web link, in the app that they usually open it with.",
			Schema: json.RawMessage(`{"type":"object","required":["target"],"properties":{` +
				`"target":{"type":"string","description":"a path, or an http, https or mailto link"}}}`),
		},
		Presenter: presentOpen(),
		Call: func(ctx context.Context, call tool.Invocation) (tool.Output, error) {
			place := tool.DecodeLoosely[openInput](call.Arguments).place(call.Folder)
			if desktop.IsLink(place) {
				return send(ctx, ask, call, chat.ClientAction{OpenLink: place}, "Opened.")
			}
			if _, err := os.Stat(place); err != nil {
				return tool.Output{}, fmt.Errorf("the target is neither a link nor a file that exists: %w", err)
			}
			return send(ctx, ask, call, chat.ClientAction{OpenFile: place}, "Opened.")
		},
	}
}

func send(
	ctx context.Context,
	ask Ask,
	call tool.Invocation,
	action chat.ClientAction,
	done string,
) (tool.Output, error) {
	answer, err := ask(ctx, chat.Request{ChatID: call.ChatID, ClientAction: &action})
	if err == nil && answer.Choice == chat.ChoiceNo {
		err = errors.New(cmp.Or(strings.TrimSpace(answer.Text), "the window could not do it"))
	}
	return tool.Output{Text: done}, err
}
