// Package changes shows what a chat's tasks did to files, takes it back, and writes that into the chat's history.
//
// The changes of one task form a set, which is named by the Seq of the entry that opened the task.
// Package undo keeps the sets and restores the files.
package changes

import (
	"context"
	"errors"
	"log/slog"
	"slices"
	"time"

	"gander/backend/chat"
	"gander/backend/host/session"
	"gander/backend/platform/invisible"
	"gander/backend/platform/secret"
	"gander/backend/platform/text"
	"gander/backend/safety/undo"
)

const maxDiffBytes = 1 << 20

// An Undoer lists, undoes and redoes the changes of chats.
type Undoer struct {
	Chats   *session.Chats
	Store   *undo.Store
	Secrets *secret.Store
}

// List returns what a task did to files. It is empty once that is too long ago.
func (u Undoer) List(chatID string, set int) ([]undo.FileChange, error) {
	return u.shownChanges(u.setOfChat(chatID, set))
}

// Diff returns how a text file was changed, as the hunks of a unified diff.
func (u Undoer) Diff(chatID string, set int, change string) (string, error) {
	rawBefore, rawAfter, err := u.Store.Contents(u.setOfChat(chatID, set), change, maxDiffBytes)
	before, beforeErr := text.Decode(rawBefore)
	after, afterErr := text.Decode(rawAfter)
	if err := errors.Join(err, beforeErr, afterErr); err != nil {
		return "", chat.NewProblem("problem.noDiff").Because(err)
	}
	return invisible.Reveal(u.Secrets.Redact(text.Diff(before.Text, after.Text))), nil
}

// Prune clears away the changes that are too old to undo.
func (u Undoer) Prune(ctx context.Context) {
	if err := u.Store.Prune(ctx, time.Now()); err != nil && ctx.Err() == nil {
		slog.Warn("old changes were not cleared away", "error", err)
	}
}

func setOf(s *session.Session, seq int) undo.Set {
	return undo.Set{Chat: s.ID(), Seq: seq, Folder: s.Summary().Folder}
}

// setOfChat is setOf for a chat that need not be open.
func (u Undoer) setOfChat(chatID string, seq int) undo.Set {
	// If the chat cannot be read, its changes are looked for where they were made.
	view, _ := u.Chats.Recent(chatID, 1)
	return undo.Set{Chat: chatID, Seq: seq, Folder: view.Summary.Folder}
}

// shownChanges returns a set's changes as the user is shown them.
func (u Undoer) shownChanges(set undo.Set) ([]undo.FileChange, error) {
	u.Store.Recover()
	changes, err := u.Store.Changes(set)
	for i, change := range changes {
		changes[i].Path = invisible.Reveal(change.Path)
		changes[i].From = invisible.Reveal(change.From)
	}
	return changes, err
}

// A span is the entries from one Seq up to, but not including, another.
type span struct{ from, until int }

// setsIn returns the sets that were opened in a span, oldest first.
func setsIn(entries []chat.Entry, within span) []int {
	var sets []int
	for _, entry := range entries {
		if entry.Changed != nil && entry.Changed.Set >= within.from && entry.Changed.Set < within.until {
			sets = append(sets, entry.Changed.Set)
		}
	}
	return sets
}

// undoable returns the sets in a span that have changes left to undo, newest first, and all of those changes.
func (u Undoer) undoable(s *session.Session, within span) (sets []int, left []undo.FileChange, _ error) {
	for _, set := range slices.Backward(setsIn(s.Entries(), within)) {
		changes, err := u.shownChanges(setOf(s, set))
		if err != nil {
			return nil, nil, err
		}
		changes = slices.DeleteFunc(changes, isUndone)
		if len(changes) > 0 {
			sets = append(sets, set)
			left = append(left, changes...)
		}
	}
	return sets, left, nil
}

// redoable returns the sets in a span that have changes to redo, oldest first.
func (u Undoer) redoable(s *session.Session, within span) ([]int, error) {
	var sets []int
	for _, set := range setsIn(s.Entries(), within) {
		changes, err := u.shownChanges(setOf(s, set))
		if err != nil {
			return nil, err
		}
		if slices.ContainsFunc(changes, isUndone) {
			sets = append(sets, set)
		}
	}
	return sets, nil
}

func isUndone(change undo.FileChange) bool { return change.Undone }
