package host

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"slices"
	"strings"
	"time"

	"gander/backend/chat"
	"gander/backend/fence"
	"gander/backend/invisible"
	"gander/backend/text"
	"gander/backend/undo"
)

const (
	maxDiffBytes = 1 << 20
	// The model is told of this many files by name.
	maxTold = 20
)

// changedIn returns the entry that closes a set, or none if nothing has changed.
func (o *owner) changedIn(set int) []chat.Entry {
	changes, err := o.chats.host.Guard.Undo.Changes(undo.Set{Chat: o.id, Seq: set})
	if err != nil {
		return []chat.Entry{{Notice: chat.NewProblem("problem.notRecorded").Because(err)}}
	} else if len(changes) == 0 {
		return nil
	}
	return []chat.Entry{{Changed: &chat.Changed{Set: set, Count: len(changes)}}}
}

// interrupted returns the entries that close a task whose process died.
func (o *owner) interrupted() []chat.Entry {
	entries, set := o.file.Entries(), 0
	for _, entry := range entries {
		if entry.Prompt != "" || entry.Resume != nil {
			set = entry.Seq
		}
	}
	o.chats.host.Guard.Undo.Recover()
	closing := chat.Interruption(entries)
	return slices.Insert(closing, len(closing)-1, o.changedIn(set)...)
}

// Changes lists what a task did to files. It is empty once that is too long ago.
func (c *Chats) Changes(id string, set int) ([]undo.FileChange, error) {
	c.host.Guard.Undo.Recover()
	changes, err := c.host.Guard.Undo.Changes(undo.Set{Chat: id, Seq: set})
	for i, change := range changes {
		changes[i].Path, changes[i].From = invisible.Reveal(change.Path), invisible.Reveal(change.From)
	}
	return changes, err
}

// Diff returns how a text file was changed, as the hunks of a unified diff.
func (c *Chats) Diff(id string, set int, change string) (string, error) {
	rawBefore, rawAfter, err := c.host.Guard.Undo.Contents(undo.Set{Chat: id, Seq: set}, change, maxDiffBytes)
	before, beforeErr := text.Decode(rawBefore)
	after, afterErr := text.Decode(rawAfter)
	if err := errors.Join(err, beforeErr, afterErr); err != nil {
		return "", chat.NewProblem("problem.noDiff").Because(err)
	}
	return invisible.Reveal(c.host.Secrets.Redact(text.Diff(before.Text, after.Text))), nil
}

// idle runs a command on a chat that is not at work, and keeps it so.
func (c *Chats) idle(ctx context.Context, id string, command func(context.Context, *owner) error) error {
	return c.with(id, func(o *owner) error {
		o.mu.Lock()
		busy := o.task != nil || o.restoring
		o.restoring = o.restoring || !busy
		o.mu.Unlock()
		if busy {
			return chat.NewProblem("problem.chatWorking")
		}
		defer func() {
			o.mu.Lock()
			defer o.mu.Unlock()
			o.restoring = false
		}()
		return c.wait(func() error { return command(ctx, o) })
	})
}

// Undo undoes a task's changes with these ids, or all of them if there are none; or it makes them again.
func (c *Chats) Undo(ctx context.Context, id string, set int, changes []string, redo bool) error {
	return c.idle(ctx, id, func(ctx context.Context, o *owner) error {
		_, err := o.restore(ctx, set, changes, redo)
		return err
	})
}

func (o *owner) restore(ctx context.Context, seq int, ids []string, redo bool) (chat.Undo, error) {
	store, set := o.chats.host.Guard.Undo, undo.Set{Chat: o.id, Seq: seq}
	restore := store.Undo
	if redo {
		restore = store.Redo
	}
	outcome, err := restore(ctx, set, ids)
	done := chat.Undo{Set: seq, Redo: redo, Count: len(outcome.Done), Exceptions: outcome.Exceptions}
	if done.Count+len(done.Exceptions) == 0 {
		return done, err
	}
	for i, exception := range done.Exceptions {
		done.Exceptions[i].Path, done.Exceptions[i].Other = invisible.Reveal(exception.Path), invisible.Reveal(exception.Other)
	}
	changes, _ := store.Changes(set) // it has just been read
	done.Told = tell(o.Summary().Folder, changes, outcome, redo)
	return done, errors.Join(err, o.Record(chat.Entry{Undo: &done}))
}

// tell writes what the model has to know of an undo.
func tell(folder string, changes []undo.FileChange, outcome undo.Outcome, redo bool) string {
	verb, done := "undone", map[string]bool{}
	if redo {
		verb = "redone"
	}
	for _, id := range outcome.Done {
		done[id] = true
	}
	var lines []string
	for _, change := range changes {
		if line := fmt.Sprint(change.Kind, " ", fence.Short(folder, change.Path)); done[change.ID] && change.From != "" {
			lines = append(lines, line+" from "+fence.Short(folder, change.From))
		} else if done[change.ID] {
			lines = append(lines, line)
		}
	}
	return note(fmt.Sprintf("The user has %s %d of the %d changes to files from an earlier task. Look before you rely on those files.", verb, len(lines), len(changes)), lines)
}

func note(heading string, lines []string) string {
	if len(lines) > maxTold {
		lines = append(lines[:maxTold], "and more")
	}
	return invisible.Reveal("<turn-context>\n" + strings.Join(append([]string{heading}, lines...), "\n- ") + "\n</turn-context>")
}

// setsFrom returns the sets since an entry that have something left to undo, newest first, and all of that.
func (o *owner) setsFrom(from, until int) (sets []int, left []undo.FileChange, _ error) {
	for _, entry := range slices.Backward(o.Entries()) {
		if entry.Changed == nil || entry.Changed.Set < from || entry.Changed.Set >= until {
			continue
		}
		changes, err := o.chats.Changes(o.id, entry.Changed.Set)
		if err != nil {
			return nil, nil, err
		}
		if changes = slices.DeleteFunc(changes, func(change undo.FileChange) bool { return change.Undone }); len(changes) > 0 {
			sets, left = append(sets, entry.Changed.Set), append(left, changes...)
		}
	}
	return sets, left, nil
}

// UndoLatest undoes the last turn that has changes left.
func (c *Chats) UndoLatest(ctx context.Context, id string) (all chat.Undo, err error) {
	err = c.idle(ctx, id, func(ctx context.Context, o *owner) error {
		entries := o.Entries()
		until := len(entries) + 1
		for _, entry := range slices.Backward(entries) {
			if entry.Prompt == "" {
				continue
			}
			sets, _, err := o.setsFrom(entry.Seq, until)
			for _, set := range sets {
				done, restoreErr := o.restore(ctx, set, nil, false)
				all.Count, all.Exceptions, err = all.Count+done.Count, append(all.Exceptions, done.Exceptions...), errors.Join(err, restoreErr)
			}
			// What has been reported as impossible before does not stand in the way of earlier turns.
			isNews := slices.ContainsFunc(sets, func(set int) bool {
				return !slices.ContainsFunc(entries, func(entry chat.Entry) bool { return entry.Undo != nil && entry.Undo.Set == set })
			})
			if err != nil || all.Count > 0 || isNews {
				return err
			}
			until, all = entry.Seq, chat.Undo{}
		}
		return chat.NewProblem("problem.nothingToUndo")
	})
	return all, err
}

// tidy clears away what is too old to undo.
func (c *Chats) tidy() {
	if err := c.host.Guard.Undo.Prune(time.Now()); err != nil {
		slog.Warn("old changes were not cleared away", "error", err)
	}
}
