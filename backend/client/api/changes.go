package api

import (
	"context"

	"gander/backend/host"
	"gander/backend/host/changes"
	"gander/backend/platform/desktop"
	"gander/backend/safety/undo"
)

// Changes shows what tasks did to files, and takes it back; see [changes.Undoer].
type Changes struct{ host *host.Host }

// List returns the changes of one task.
func (c Changes) List(id string, set int) ([]undo.FileChange, error) {
	return c.host.Changes.List(id, set)
}

// Diff returns how one text file was changed.
func (c Changes) Diff(id string, set int, change string) (string, error) {
	return c.host.Changes.Diff(id, set, change)
}

// Undo takes back some changes, or all if none is named; or it makes them again.
func (c Changes) Undo(ctx context.Context, id string, set int, changes []string, redo bool) error {
	return c.host.Changes.Undo(ctx, id, set, changes, redo)
}

// PreviewRewind says what going back to before a message would do.
func (c Changes) PreviewRewind(id string, seq int) (changes.RewindPreview, error) {
	return c.host.Changes.PreviewRewind(id, seq)
}

// Rewind goes back to before a message.
func (c Changes) Rewind(ctx context.Context, id string, seq int) error {
	return c.host.Changes.Rewind(ctx, id, seq)
}

// Exist reports whether a chat has any changes that could be undone or redone.
func (c Changes) Exist(id string) bool { return c.host.Undo.Holds(id) }

// UndoStorage is what Gander holds of the user's files.
type UndoStorage struct {
	// Bytes are kept for undoing.
	Bytes int64 `json:"bytes"`
	// Waiting counts the deleted files that the bin did not take.
	Waiting int `json:"waiting"`
}

// Storage returns what Gander holds of the user's files now.
func (c Changes) Storage() UndoStorage {
	return UndoStorage{Bytes: c.host.Undo.Used(), Waiting: c.host.Undo.Waiting()}
}

// ShowWaiting opens the folder of the files that the bin did not take.
func (c Changes) ShowWaiting() error { return desktop.OpenFile(c.host.Undo.WaitingFolder()) }

// OnlyCopies returns the files that [Changes.Clear] would put into the bin.
func (c Changes) OnlyCopies() ([]string, error) { return c.host.Undo.OnlyCopies() }

// Clear gives up all that could be undone.
func (c Changes) Clear(ctx context.Context) error { return c.host.Undo.Clear(ctx) }
