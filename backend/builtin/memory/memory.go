// Package memory is the built-in extension with which the model remembers, and looks through earlier chats.
package memory

import (
	"context"
	"embed"
	"errors"
	"fmt"
	"slices"

	"gander/backend/chat"
	"gander/backend/extension/tool"
	"gander/backend/library/memorystore"
	"gander/backend/safety/fence"
)

// Key names the extension in the settings. It is the name that goose uses.
const Key = "memory"

//go:embed descriptions
var descriptions embed.FS

// New returns the extension.
func New(notes memorystore.Store, search Search) tool.Builtin {
	return tool.Builtin{Key: Key, Tools: []tool.Tool{
		tool.New(descriptions, rememberInput{notes: notes}),
		tool.New(descriptions, recallInput{notes: notes, search: search}),
		tool.New(descriptions, forgetInput{notes: notes}),
	}}
}

type rememberInput struct {
	Text       string `json:"text"`
	ThisFolder bool   `json:"this_folder,omitempty"`

	notes memorystore.Store
}

func (rememberInput) Spec() tool.Spec {
	return tool.Spec{
		Name:     "remember",
		Reach:    tool.ReachWindow,
		Approval: tool.ApprovalLowRisk,
		Decoding: tool.DecodeLenient,
	}
}

func (in rememberInput) Action(string) chat.Action {
	return tool.TextAction(chat.VerbRemember, in.Text)
}

func (in rememberInput) Plan(*fence.Fence) tool.Plan { return tool.TextPlan(in.Text) }

func (in rememberInput) Run(_ context.Context, call tool.Invocation) (tool.Output, error) {
	note := memorystore.Note{Text: in.Text}
	if in.ThisFolder {
		note.Folder = call.Folder
	}
	note, err := in.notes.Save(note)
	return tool.Output{Text: "Saved as " + note.ID + "."}, err
}

type forgetInput struct {
	ID string `json:"id"`

	notes memorystore.Store
}

func (forgetInput) Spec() tool.Spec {
	return tool.Spec{
		Name:     "forget",
		Reach:    tool.ReachWindow,
		Offer:    tool.OfferOnDemand,
		Decoding: tool.DecodeLenient,
	}
}

func (in forgetInput) Action(string) chat.Action {
	return tool.TextAction(chat.VerbForget, in.noteText())
}

func (in forgetInput) Plan(*fence.Fence) tool.Plan { return tool.TextPlan(in.noteText()) }

func (in forgetInput) Run(_ context.Context, call tool.Invocation) (tool.Output, error) {
	notes, err := in.notes.For(call.Folder)
	if err != nil || !slices.ContainsFunc(notes, in.names) {
		return tool.Output{}, errors.Join(err, fmt.Errorf("there is no note %q; recall gives their ids", in.ID))
	}
	return tool.Output{Text: "Forgotten."}, in.notes.Forget(in.ID)
}

// names reports whether a note is the one to forget.
func (in forgetInput) names(note memorystore.Note) bool { return note.ID == in.ID }

// noteText returns the text of the note to forget, or its id if there is no such note.
func (in forgetInput) noteText() string {
	// Run reports notes that cannot be read.
	notes, _ := in.notes.All()
	if i := slices.IndexFunc(notes, in.names); i >= 0 {
		return notes[i].Text
	}
	return in.ID
}
