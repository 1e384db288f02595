package session

import (
	"errors"
	"slices"

	"gander/backend/chat"
	"gander/backend/history/store"
)

// A history is written in batches of so many entries, since bbolt holds a transaction in memory twice over.
const appendBatch = 1000

// Create makes an empty chat, and holds it until [Session.Release]. parent is nil unless the chat is a sub-task.
func (c *Chats) Create(summary chat.Summary, parent *Parent) (*Session, error) {
	s := c.join(summary.ID)
	var err error
	s.mu.Lock()
	s.parent = parent
	s.file, err = c.deps.Store.Create(summary)
	s.mu.Unlock()
	if err != nil {
		s.Release()
		return nil, err
	}
	return s, nil
}

// A Filler saves the files of a new chat, and returns its history.
type Filler func(store.Attachments) ([]chat.Entry, error)

// CreateIdle makes an idle chat with the history and the files that fill gives it. It keeps the summary's title,
// and its time of last use, which is its place in the list.
func (c *Chats) CreateIdle(summary chat.Summary, fill Filler) (chat.Summary, error) {
	summary.Title = chat.Excerpt(summary.Title, MaxTitleLength)
	summary.Named = true
	summary.State = chat.StateIdle
	file, err := c.deps.Store.Create(summary)
	if err != nil {
		return summary, err
	}
	err = fillFile(file, fill)
	// The history has changed the file's summary.
	err = errors.Join(err, file.SetSummary(summary))
	file.Close()
	if err != nil {
		return summary, errors.Join(err, c.deps.Store.Trash(summary.ID))
	}
	c.announcer.announce(summary)
	return summary, nil
}

func fillFile(file *store.File, fill Filler) error {
	entries, err := fill(file.Attachments())
	if err != nil {
		return err
	}
	for batch := range slices.Chunk(entries, appendBatch) {
		if _, err := file.Append(batch); err != nil {
			return err
		}
	}
	if file.Summary().State == chat.StateWorking {
		_, err = file.Append(chat.Interruption(entries))
	}
	return err
}
