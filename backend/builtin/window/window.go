// Package window is the built-in extension whose tools the user's own screen
// answers. No server runs: each call is sent to the window or the terminal as a request.
package window

import (
	"cmp"
	"context"
	"embed"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"gander/backend/chat"
	"gander/backend/extension/tool"
	"gander/backend/platform/desktop"
	"gander/backend/safety/fence"
)

// Key names the extension in the settings.
const Key = "window"

const maxChoices = 12

//go:embed descriptions
var descriptions embed.FS

// Ask sends a request to the user's screen, and waits for the answer.
type Ask func(context.Context, chat.Request) (chat.Answer, error)

// New returns the extension for a window.
func New(ask Ask) tool.Builtin {
	return tool.Builtin{Key: Key, Tools: []tool.Tool{
		tool.New(descriptions, askInput{ask: ask}),
		tool.New(descriptions, checklistInput{}),
		tool.New(descriptions, copyInput{ask: ask}),
		tool.New(descriptions, openInput{ask: ask}),
	}}
}

// NewForTerminal returns the part of the extension that a terminal can answer.
func NewForTerminal(ask Ask) tool.Builtin {
	return tool.Builtin{Key: Key, Tools: []tool.Tool{tool.New(descriptions, askInput{ask: ask})}}
}

type askInput struct {
	Question string   `json:"question"`
	Choices  []string `json:"choices,omitempty"`

	ask Ask
}

func (askInput) Spec() tool.Spec {
	return tool.Spec{
		Name:     "ask_user",
		Reach:    tool.ReachWindow,
		Approval: tool.ApprovalNotNeeded,
		Decoding: tool.DecodeTyped,
	}
}

func (in askInput) Action(string) chat.Action {
	return tool.TextAction(chat.VerbAsk, in.Question)
}

func (in askInput) Plan(*fence.Fence) tool.Plan { return tool.TextPlan(in.Question) }

func (in askInput) Run(ctx context.Context, call tool.Invocation) (tool.Output, error) {
	if in.Question == "" || len(in.Choices) > maxChoices {
		return tool.Output{}, fmt.Errorf(
			"give a question as text, and at most %d choices as a list of texts",
			maxChoices,
		)
	}
	question := &chat.Question{Text: in.Question, Choices: in.Choices}
	answer, err := in.ask(ctx, chat.Request{ChatID: call.ChatID, Question: question})
	if answer.Choice == chat.ChoiceNo {
		return tool.Output{Text: "The user chose not to answer."}, err
	}
	return tool.Output{Text: "The user answered: " + answer.Text}, err
}

type copyInput struct {
	Text string `json:"text"`

	ask Ask
}

func (copyInput) Spec() tool.Spec {
	return tool.Spec{
		Name:     "copy_to_clipboard",
		Reach:    tool.ReachWindow,
		Offer:    tool.OfferOnDemand,
		Decoding: tool.DecodeLenient,
	}
}

func (in copyInput) Action(string) chat.Action {
	return tool.TextAction(chat.VerbCopy, in.Text)
}

func (in copyInput) Plan(*fence.Fence) tool.Plan { return tool.TextPlan(in.Text) }

func (in copyInput) Run(ctx context.Context, call tool.Invocation) (tool.Output, error) {
	if in.Text == "" {
		return tool.Output{}, errors.New("give the text to copy")
	}
	err := perform(ctx, in.ask, call.ChatID, chat.ClientAction{Copy: in.Text})
	return tool.Output{Text: "Copied."}, err
}

type openInput struct {
	Target string `json:"target" jsonschema:"a path, or an http, https or mailto link"`

	ask Ask
}

func (openInput) Spec() tool.Spec {
	return tool.Spec{Name: "open", Reach: tool.ReachWindow, Decoding: tool.DecodeLenient}
}

func (in openInput) Action(string) chat.Action { return tool.TextAction(chat.VerbOpen, in.resolve("")) }

// Plan names a link's host, since the link can carry anything there, and keeps a file to the chat's folders.
func (in openInput) Plan(within *fence.Fence) tool.Plan {
	target := in.resolve(within.Folder)
	plan := tool.TextPlan(target)
	switch {
	case !desktop.IsLink(target):
		plan.Reads = []string{within.Follow(target)}
	case strings.HasPrefix(strings.ToLower(target), "mailto:"):
		// A mail link only opens a draft, so nothing is sent anywhere.
	default:
		plan.Destinations = []chat.Destination{tool.DestinationOf(target)}
	}
	return plan
}

func (in openInput) Run(ctx context.Context, call tool.Invocation) (tool.Output, error) {
	target := in.resolve(call.Folder)
	action := chat.ClientAction{OpenLink: target}
	if !desktop.IsLink(target) {
		if _, err := os.Stat(target); err != nil {
			return tool.Output{}, fmt.Errorf("the target is neither a link nor a file that exists: %w", err)
		}
		action = chat.ClientAction{OpenFile: target}
	}
	err := perform(ctx, in.ask, call.ChatID, action)
	return tool.Output{Text: "Opened."}, err
}

// resolve returns the link as it is, or the file's path from a folder.
func (in openInput) resolve(folder string) string {
	if in.Target == "" || desktop.IsLink(in.Target) || filepath.IsAbs(in.Target) {
		return in.Target
	}
	return filepath.Join(folder, in.Target)
}

// perform has the window carry out an action.
func perform(ctx context.Context, ask Ask, chatID string, action chat.ClientAction) error {
	answer, err := ask(ctx, chat.Request{ChatID: chatID, ClientAction: &action})
	if err == nil && answer.Choice == chat.ChoiceNo {
		return errors.New(cmp.Or(strings.TrimSpace(answer.Text), "the window could not do it"))
	}
	return err
}
