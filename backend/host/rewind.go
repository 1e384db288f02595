package host

import (
	"context"
	"errors"
	"math"
	"slices"

	"gander/backend/chat"
	"gander/backend/platform/locale"
	"gander/backend/safety/fence"
)

// A RewindPreview is what going back to before a message would do.
type RewindPreview struct {
	// Undone counts the changes to files that would be taken back.
	Undone int `json:"undone"`
	// The rest stays done: calls that reached further, files that were not kept or may be the user's, and changes that are too long ago.
	Calls   []chat.Action `json:"calls"`
	Lost    []string      `json:"lost"`
	Spared  []string      `json:"spared"`
	Expired int           `json:"expired"`
}

func (o *session) returnTo(seq int) (r RewindPreview, sets []int, err error) {
	entries := chat.WithoutRewound(o.Entries())
	from := slices.IndexFunc(entries, func(entry chat.Entry) bool { return entry.Seq == seq && entry.Prompt != "" })
	if from < 0 {
		return r, nil, errors.New("there is no such message")
	}
	for _, step := range stepsIn(entries[from:]) {
		if step.Lasting {
			r.Calls = append(r.Calls, step.Action)
		}
	}
	for _, entry := range entries[from:] {
		if entry.Changed != nil {
			if changes, err := o.changes(entry.Changed.Set); err == nil && changes == nil {
				r.Expired += entry.Changed.Count
			}
		}
	}
	sets, left, err := o.setsFrom(seq, math.MaxInt)
	for _, change := range left {
		path := fence.Short(o.Summary().Folder, change.Path)
		switch {
		case change.Spared:
			r.Spared = append(r.Spared, path)
		case change.Lost:
			r.Lost = append(r.Lost, path)
		default:
			r.Undone++
		}
	}
	return r, sets, err
}

// PreviewRewind says what [Chats.Rewind] would do.
func (c *Chats) PreviewRewind(id string, seq int) (r RewindPreview, err error) {
	err = c.with(id, func(o *session) (err error) {
		r, _, err = o.returnTo(seq)
		return err
	})
	return r, err
}

// Rewind undoes the changes to files since a message, and takes it and all after it out of the model's sight.
func (c *Chats) Rewind(ctx context.Context, id string, seq int) error {
	return c.idle(ctx, id, func(ctx context.Context, o *session) error {
		r, sets, err := o.returnTo(seq)
		if err != nil {
			return err
		}
		rewind := chat.Rewind{To: seq}
		stays := r.Lost
		for _, set := range sets {
			done, err := o.restore(ctx, set, nil, false)
			if err != nil {
				return err
			}
			rewind.Exceptions = append(rewind.Exceptions, done.Exceptions...)
		}
		for _, exception := range rewind.Exceptions {
			if exception.Why != chat.HindranceLost {
				stays = append(stays, fence.Short(o.Summary().Folder, exception.Path))
			}
		}
		for _, action := range r.Calls {
			stays = append(stays, locale.Action(action, "done"))
		}
		if len(stays)+r.Expired+len(rewind.Exceptions) > 0 {
			rewind.Told = note(
				"The user has taken back some later messages, but not all that was done for them could be undone.",
				stays,
			)
		}
		return o.Record(chat.Entry{Rewind: &rewind})
	})
}
