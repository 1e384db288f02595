package changes

import (
	"context"
	"errors"
	"math"
	"slices"

	"gander/backend/chat"
	"gander/backend/host/session"
)

// UndoLatest undoes the last turn that has changes left.
// With sparedToo, that includes the changes that may be the user's own.
func (u Undoer) UndoLatest(ctx context.Context, chatID string, sparedToo bool) (total chat.Undo, err error) {
	err = u.Chats.WithIdle(chatID, func(s *session.Session) (err error) {
		total, err = u.undoLatest(ctx, s, sparedToo)
		return err
	})
	return total, err
}

func (u Undoer) undoLatest(ctx context.Context, s *session.Session, sparedToo bool) (total chat.Undo, _ error) {
	entries := s.Entries()
	isUntried := func(set int) bool {
		return !slices.ContainsFunc(entries, func(entry chat.Entry) bool {
			return entry.Undo != nil && entry.Undo.Set == set
		})
	}
	until := math.MaxInt
	for _, entry := range slices.Backward(entries) {
		if entry.Prompt == "" {
			continue
		}
		sets, left, err := u.undoable(s, span{from: entry.Seq, until: until})
		if err != nil {
			return total, err
		}
		// A spared change is undone only if it is named.
		var ids []string
		if sparedToo {
			for _, change := range left {
				ids = append(ids, change.ID)
			}
		}
		total, err = u.applyAll(ctx, s, sets, ids, false)
		// What has been reported as impossible before does not stand in the way of earlier turns.
		if err != nil || total.Count > 0 || slices.ContainsFunc(sets, isUntried) {
			return total, err
		}
		until = entry.Seq
	}
	return total, chat.NewProblem("problem.nothingToUndo")
}

// RedoLatest makes again the changes of the turn that was undone last.
func (u Undoer) RedoLatest(ctx context.Context, chatID string) (total chat.Undo, err error) {
	err = u.Chats.WithIdle(chatID, func(s *session.Session) (err error) {
		total, err = u.redoLatest(ctx, s)
		return err
	})
	return total, err
}

func (u Undoer) redoLatest(ctx context.Context, s *session.Session) (chat.Undo, error) {
	entries := s.Entries()
	// failed holds the sets whose redo has failed since they were undone.
	failed := map[int]bool{}
	for _, entry := range slices.Backward(entries) {
		if entry.Undo == nil || failed[entry.Undo.Set] {
			continue
		}
		if entry.Undo.Redo {
			failed[entry.Undo.Set] = entry.Undo.Count == 0
			continue
		}
		sets, err := u.redoable(s, turnContaining(entries, entry.Undo.Set))
		if err != nil {
			return chat.Undo{}, err
		}
		if sets != nil {
			return u.applyAll(ctx, s, sets, nil, true)
		}
	}
	return chat.Undo{}, chat.NewProblem("problem.nothingToRedo")
}

// turnContaining returns the span from the message that an entry follows to the next message.
func turnContaining(entries []chat.Entry, seq int) span {
	turn := span{until: math.MaxInt}
	for _, entry := range entries {
		if entry.Prompt == "" {
			continue
		}
		if entry.Seq > seq {
			turn.until = entry.Seq
			break
		}
		turn.from = entry.Seq
	}
	return turn
}

// applyAll undoes or redoes some sets one after the other, and adds up how that went.
func (u Undoer) applyAll(
	ctx context.Context,
	s *session.Session,
	sets []int,
	ids []string,
	redo bool,
) (chat.Undo, error) {
	total := chat.Undo{Redo: redo}
	var errs []error
	for _, set := range sets {
		done, err := u.apply(ctx, s, set, ids, redo)
		total.Count += done.Count
		total.Along += done.Along
		total.Exceptions = append(total.Exceptions, done.Exceptions...)
		errs = append(errs, err)
	}
	return total, errors.Join(errs...)
}
