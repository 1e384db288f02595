package host

import (
	"context"
	"errors"
	"math"
	"slices"

	"gander/backend/chat"
	"gander/backend/safety/undo"
)

// UndoLatest undoes the last turn that has changes left. With sparedToo, that includes those that may be the user's own.
func (c *Chats) UndoLatest(ctx context.Context, id string, sparedToo bool) (all chat.Undo, err error) {
	err = c.idle(ctx, id, func(ctx context.Context, o *session) error {
		entries := o.Entries()
		isUntried := func(set int) bool {
			return !slices.ContainsFunc(
				entries,
				func(entry chat.Entry) bool { return entry.Undo != nil && entry.Undo.Set == set },
			)
		}
		until := math.MaxInt
		for _, entry := range slices.Backward(entries) {
			if entry.Prompt == "" {
				continue
			}
			sets, left, err := o.setsFrom(entry.Seq, until)
			if err != nil {
				return err
			}
			var ids []string
			for _, change := range left {
				if sparedToo {
					ids = append(ids, change.ID)
				}
			}
			all, err = o.restoreAll(ctx, sets, ids, false)
			// What has been reported as impossible before does not stand in the way of earlier turns.
			if err != nil || all.Count > 0 || slices.ContainsFunc(sets, isUntried) {
				return err
			}
			until = entry.Seq
		}
		return chat.NewProblem("problem.nothingToUndo")
	})
	return all, err
}

// RedoLatest makes again the changes of the turn that was undone last.
func (c *Chats) RedoLatest(ctx context.Context, id string) (all chat.Undo, err error) {
	err = c.idle(ctx, id, func(ctx context.Context, o *session) error {
		entries := o.Entries()
		tried := map[int]bool{} // the sets whose redo has failed since they were undone
		for _, entry := range slices.Backward(entries) {
			if entry.Undo == nil || tried[entry.Undo.Set] {
				continue
			}
			if entry.Undo.Redo {
				tried[entry.Undo.Set] = entry.Undo.Count == 0
				continue
			}
			sets, err := o.undoneSets(turnAround(entries, entry.Undo.Set))
			if err != nil {
				return err
			}
			if sets != nil {
				all, err = o.restoreAll(ctx, sets, nil, true)
				return err
			}
		}
		return chat.NewProblem("problem.nothingToRedo")
	})
	return all, err
}

// turnAround returns the Seq of the message that an entry follows, and that of the next message.
func turnAround(entries []chat.Entry, seq int) (from, until int) {
	for _, entry := range entries {
		switch {
		case entry.Prompt == "":
		case entry.Seq <= seq:
			from = entry.Seq
		default:
			return from, entry.Seq
		}
	}
	return from, math.MaxInt
}

// undoneSets returns the sets between two entries that have something to redo, oldest first.
func (o *session) undoneSets(from, until int) (sets []int, _ error) {
	for _, entry := range o.Entries() {
		if entry.Changed == nil || entry.Changed.Set < from || entry.Changed.Set >= until {
			continue
		}
		changes, err := o.changes(entry.Changed.Set)
		if err != nil {
			return nil, err
		}
		if slices.ContainsFunc(changes, func(change undo.FileChange) bool { return change.Undone }) {
			sets = append(sets, entry.Changed.Set)
		}
	}
	return sets, nil
}

// restoreAll undoes or redoes some sets in turn, and adds up how that went.
func (o *session) restoreAll(ctx context.Context, sets []int, ids []string, redo bool) (all chat.Undo, err error) {
	all.Redo = redo
	for _, set := range sets {
		done, restoreErr := o.restore(ctx, set, ids, redo)
		all.Count += done.Count
		all.Along += done.Along
		all.Exceptions = append(all.Exceptions, done.Exceptions...)
		err = errors.Join(err, restoreErr)
	}
	return all, err
}
