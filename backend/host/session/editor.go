package session

import (
	"gander/backend/chat"
)

// An Editor changes the settings of a chat that exists.
type Editor struct {
	Chats    *Chats
	Defaults Defaults
}

// Change switches a chat's model, mode or folder, from its next step on.
func (e Editor) Change(id string, change chat.SettingsChange) error {
	change, err := e.Defaults.check(change)
	if err != nil {
		return err
	}
	return e.Chats.With(id, func(s *Session) error {
		change = change.Against(s.Summary())
		if change == (chat.SettingsChange{}) {
			return nil
		}
		return s.Record(chat.Entry{Change: &change})
	})
}

// Rename gives a chat the user's own title.
func (e Editor) Rename(id, title string) error {
	title = chat.Excerpt(title, MaxTitleLength)
	if title == "" {
		return chat.NewProblem("problem.emptyTitle")
	}
	return e.Chats.amend(id, func(summary *chat.Summary) {
		summary.Title = title
		summary.Named = true
	})
}

// Shelve pins or archives a chat, or puts it back among the others.
func (e Editor) Shelve(id string, shelf chat.Shelf) error {
	return e.Chats.amend(id, func(summary *chat.Summary) { summary.Shelf = shelf })
}

// EndTour makes the tour's chat an ordinary one.
func (e Editor) EndTour(id string) error {
	return e.Chats.amend(id, func(summary *chat.Summary) { summary.Tour = false })
}
