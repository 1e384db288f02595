package tasks

import (
	"gander/backend/chat"
	"gander/backend/host/session"
	"gander/backend/library/memorystore"
	"gander/backend/model/compact"
	"gander/backend/model/ledger"
	"gander/backend/model/modelservice"
	"gander/backend/model/provider"
)

// Usage measures what chats take of money, and of their model's window.
type Usage struct {
	Chats    *session.Chats
	Defaults session.Defaults
	Models   *modelservice.Registry
	Ledger   *ledger.Ledger
	Memory   memorystore.Store
}

// Cost returns what a chat's requests have come to.
func (u Usage) Cost(chatID string) (ledger.Sum, error) {
	summary, err := u.Chats.Summary(chatID)
	if err != nil {
		return ledger.Sum{}, err
	}
	return u.Ledger.OfChat(chatID, summary.Created)
}

// ContextUsage is how much of its model's window a chat takes, in tokens.
type ContextUsage struct {
	Tokens int `json:"tokens"`
	Window int `json:"window"`
	// Known is unset if the window is only a guess.
	Known bool `json:"known"`
}

// Context returns how much of its model's window a chat takes.
func (u Usage) Context(chatID string) (ContextUsage, error) {
	view, err := u.Chats.View(chatID)
	model := view.Summary.Model
	facts := u.Models.Facts(model)
	return ContextUsage{
		Tokens: compact.Tokens(provider.Request{Model: model, Messages: chat.Messages(view.Entries, model)}),
		Window: facts.Window,
		Known:  facts.Traits.Window > 0,
	}, err
}

// NotesLeftOut returns the ids of the notes that a new chat on the usual model would have no room for.
func (u Usage) NotesLeftOut() ([]string, error) {
	notes, err := u.Memory.All()
	// The settings report their own faults.
	model, _, _ := u.Defaults.Get()
	_, leftOut := memorystore.ForPrompt(notes, noteBytes(u.Models.Facts(model), true))
	var ids []string
	for _, note := range leftOut {
		ids = append(ids, note.ID)
	}
	return ids, err
}
