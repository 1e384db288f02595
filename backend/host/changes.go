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
	"gander/backend/platform/invisible"
	"gander/backend/platform/text"
	"gander/backend/safety/fence"
	"gander/backend/safety/undo"
)

const (
	maxDiffBytes = 1 << 20
	// The model is told of this many files by name.
	maxTold = 20
)

// setOf names the changes of one of the chat's tasks. The caller does not hold the owner's lock.
func (o *session) setOf(seq int) undo.Set {
	return undo.Set{Chat: o.id, Seq: seq, Folder: o.Summary().Folder}
}

// changes lists what a task did to files, as the user is shown it.
func (o *session) changes(set int) ([]undo.FileChange, error) { return o.chats.changesIn(o.setOf(set)) }

// changedIn returns the entry that closes a set, or none if nothing has changed.
func (o *session) changedIn(set int) []chat.Entry {
	changes, err := o.chats.host.Guard.Undo.Changes(undo.Set{Chat: o.id, Seq: set})
	if err != nil {
		return []chat.Entry{{Notice: chat.NewProblem("problem.notRecorded").Because(err)}}
	}
	if len(changes) == 0 {
		return nil
	}
	return []chat.Entry{{Changed: &chat.FilesChanged{Set: set, Count: len(changes)}}}
}

// abandonedAppCalls returns the entries that close the calls of apps whose process died.
func (o *session) abandonedAppCalls() (closing []chat.Entry) {
	for _, entry := range chat.OpenAppCalls(o.file.Entries()) {
		o.chats.host.Guard.Undo.Recover()
		closing = append(closing, chat.CloseAppCall(o.file.Entries(), entry))
		closing = append(closing, o.changedIn(entry.Seq)...)
	}
	return closing
}

// interrupted returns the entries that close a task whose process died.
func (o *session) interrupted() []chat.Entry {
	entries := o.file.Entries()
	set := 0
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
	return c.changesIn(c.setOf(id, set))
}

// setOf is [owner.setOf] for a chat that need not be open.
func (c *Chats) setOf(id string, seq int) undo.Set {
	view, _ := c.Recent(id, 1) // without the chat's folder, changes are looked for where they were made
	return undo.Set{Chat: id, Seq: seq, Folder: view.Summary.Folder}
}

func (c *Chats) changesIn(set undo.Set) ([]undo.FileChange, error) {
	c.host.Guard.Undo.Recover()
	changes, err := c.host.Guard.Undo.Changes(set)
	for i, change := range changes {
		changes[i].Path = invisible.Reveal(change.Path)
		changes[i].From = invisible.Reveal(change.From)
	}
	return changes, err
}

// Diff returns how a text file was changed, as the hunks of a unified diff.
func (c *Chats) Diff(id string, set int, change string) (string, error) {
	rawBefore, rawAfter, err := c.host.Guard.Undo.Contents(c.setOf(id, set), change, maxDiffBytes)
	before, beforeErr := text.Decode(rawBefore)
	after, afterErr := text.Decode(rawAfter)
	if err := errors.Join(err, beforeErr, afterErr); err != nil {
		return "", chat.NewProblem("problem.noDiff").Because(err)
	}
	return invisible.Reveal(c.host.Secrets.Redact(text.Diff(before.Text, after.Text))), nil
}

// idle runs a command on a chat that is not at work, and keeps it so.
func (c *Chats) idle(ctx context.Context, id string, command func(context.Context, *session) error) error {
	return c.with(id, func(o *session) error {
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
	return c.idle(ctx, id, func(ctx context.Context, o *session) error {
		_, err := o.restore(ctx, set, changes, redo)
		return err
	})
}

func (o *session) restore(ctx context.Context, seq int, ids []string, redo bool) (chat.Undo, error) {
	restore := o.chats.host.Guard.Undo.Undo
	if redo {
		restore = o.chats.host.Guard.Undo.Redo
	}
	outcome, err := restore(ctx, o.setOf(seq), ids)

	// Each of this chat's sets that went along gets an entry too, for its card and for the model.
	var entries []chat.Entry
	done := o.undoEntry(seq, outcome, redo)
	for _, along := range outcome.Along {
		other := o.undoEntry(along.Seq, along.Outcome, redo)
		done.Along += other.Count
		if along.Seq == 0 {
			done.Exceptions = append(done.Exceptions, other.Exceptions...)
		} else {
			entries = append(entries, chat.Entry{Undo: &other})
		}
	}
	if done.Count+done.Along+len(done.Exceptions) == 0 {
		return done, err
	}
	return done, errors.Join(err, o.Record(append(entries, chat.Entry{Undo: &done})...))
}

func (o *session) undoEntry(seq int, outcome undo.Outcome, redo bool) chat.Undo {
	done := chat.Undo{Set: seq, Redo: redo, Count: len(outcome.Done)}
	for _, exception := range outcome.Exceptions {
		exception.Path = invisible.Reveal(exception.Path)
		exception.Other = invisible.Reveal(exception.Other)
		done.Exceptions = append(done.Exceptions, exception)
	}
	set := o.setOf(seq)
	changes, _ := o.chats.host.Guard.Undo.Changes(set) // it has just been read
	done.Told = tell(set.Folder, changes, outcome, redo)
	return done
}

// tell writes what the model has to know of an undo.
func tell(folder string, changes []undo.FileChange, outcome undo.Outcome, redo bool) string {
	verb := "undone"
	done := map[string]bool{}
	if redo {
		verb = "redone"
	}
	for _, id := range outcome.Done {
		done[id] = true
	}
	var lines []string
	for _, change := range changes {
		if line := fmt.Sprint(
			change.Kind,
			" ",
			fence.Short(folder, change.Path),
		); done[change.ID] &&
			change.From != "" {
			lines = append(lines, line+" from "+fence.Short(folder, change.From))
		} else if done[change.ID] {
			lines = append(lines, line)
		}
	}
	return note(
		fmt.Sprintf(
			"The user has %s %d of the %d changes to files from an earlier task. Look before you rely on those files.",
			verb,
			len(lines),
			len(changes),
		),
		lines,
	)
}

func note(heading string, lines []string) string {
	if len(lines) > maxTold {
		lines = append(lines[:maxTold], "and more")
	}
	return invisible.Reveal(
		"<turn-context>\n" + strings.Join(append([]string{heading}, lines...), "\n- ") + "\n</turn-context>",
	)
}

// setsFrom returns the sets since an entry that have something left to undo, newest first, and all of that.
func (o *session) setsFrom(from, until int) (sets []int, left []undo.FileChange, _ error) {
	for _, entry := range slices.Backward(o.Entries()) {
		if entry.Changed == nil || entry.Changed.Set < from || entry.Changed.Set >= until {
			continue
		}
		changes, err := o.changes(entry.Changed.Set)
		if err != nil {
			return nil, nil, err
		}
		changes = slices.DeleteFunc(changes, func(change undo.FileChange) bool { return change.Undone })
		if len(changes) > 0 {
			sets = append(sets, entry.Changed.Set)
			left = append(left, changes...)
		}
	}
	return sets, left, nil
}

// tidy clears away what is too old to undo.
func (c *Chats) tidy() {
	if err := c.host.Guard.Undo.Prune(c.life, time.Now()); err != nil && c.life.Err() == nil {
		slog.Warn("old changes were not cleared away", "error", err)
	}
}
