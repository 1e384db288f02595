package changes

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"gander/backend/chat"
	"gander/backend/host/session"
	"gander/backend/platform/invisible"
	"gander/backend/safety/fence"
	"gander/backend/safety/undo"
)

// The model is told of this many files by name.
const maxNamed = 20

// Undo undoes a task's changes with these ids, or all of them if there are none. With redo, it makes them again.
func (u Undoer) Undo(ctx context.Context, chatID string, set int, ids []string, redo bool) error {
	return u.Chats.WithIdle(chatID, func(s *session.Session) error {
		_, err := u.apply(ctx, s, set, ids, redo)
		return err
	})
}

// apply undoes or redoes changes of one set, and records how that went.
func (u Undoer) apply(ctx context.Context, s *session.Session, set int, ids []string, redo bool) (chat.Undo, error) {
	apply := u.Store.Undo
	if redo {
		apply = u.Store.Redo
	}
	outcome, err := apply(ctx, setOf(s, set), ids)

	// Each of this chat's sets that went along gets an entry too, for its card and for the model.
	var entries []chat.Entry
	done := u.describe(setOf(s, set), outcome, redo)
	for _, along := range outcome.Along {
		other := u.describe(setOf(s, along.Seq), along.Outcome, redo)
		done.Along += other.Count
		if along.Seq == 0 {
			done.Exceptions = append(done.Exceptions, other.Exceptions...)
		} else {
			entries = append(entries, chat.Entry{Undo: &other})
		}
	}
	if done.Count == 0 && done.Along == 0 && len(done.Exceptions) == 0 {
		return done, err
	}
	entries = append(entries, chat.Entry{Undo: &done})
	return done, errors.Join(err, s.Record(entries...))
}

// describe puts the outcome for a set into the form that the history keeps.
func (u Undoer) describe(set undo.Set, outcome undo.Outcome, redo bool) chat.Undo {
	done := chat.Undo{Set: set.Seq, Redo: redo, Count: len(outcome.Done)}
	for _, exception := range outcome.Exceptions {
		exception.Path = invisible.Reveal(exception.Path)
		exception.Other = invisible.Reveal(exception.Other)
		done.Exceptions = append(done.Exceptions, exception)
	}
	// The set has just been read. If it now cannot be, the model is still warned, only without the files' names.
	changes, _ := u.Store.Changes(set)
	done.Told = undoNote(set.Folder, changes, outcome, redo)
	return done
}

// undoNote writes what the model has to know of an undo or a redo.
func undoNote(folder string, changes []undo.FileChange, outcome undo.Outcome, redo bool) string {
	isDone := map[string]bool{}
	for _, id := range outcome.Done {
		isDone[id] = true
	}
	var lines []string
	for _, change := range changes {
		if !isDone[change.ID] {
			continue
		}
		line := fmt.Sprint(change.Kind, " ", fence.Short(folder, change.Path))
		if change.From != "" {
			line += " from " + fence.Short(folder, change.From)
		}
		lines = append(lines, line)
	}
	verb := "undone"
	if redo {
		verb = "redone"
	}
	heading := fmt.Sprintf(
		"The user has %s %d of the %d changes to files from an earlier task. Look before you rely on those files.",
		verb, len(lines), len(changes),
	)
	return noteForModel(heading, lines)
}

func noteForModel(heading string, lines []string) string {
	if len(lines) > maxNamed {
		lines = append(lines[:maxNamed], "and more")
	}
	list := strings.Join(append([]string{heading}, lines...), "\n- ")
	return invisible.Reveal(chat.TurnContext(list))
}
