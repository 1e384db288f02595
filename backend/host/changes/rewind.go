package changes

import (
	"context"
	"math"
	"slices"

	"gander/backend/chat"
	"gander/backend/host/session"
	"gander/backend/platform/locale"
	"gander/backend/safety/fence"
)

// A RewindPreview is what going back to before a message would do.
type RewindPreview struct {
	// Undone counts the changes to files that would be taken back. All that the other fields name stays done.
	Undone int `json:"undone"`
	// Calls holds the calls that reached beyond the files.
	Calls []chat.Action `json:"calls"`
	// Lost names the files of which no copy was kept.
	Lost []string `json:"lost"`
	// Spared names the files that the user may have changed.
	Spared []string `json:"spared"`
	// Expired counts the changes that are too long ago.
	Expired int `json:"expired"`
}

// PreviewRewind says what [Undoer.Rewind] would do.
func (u Undoer) PreviewRewind(chatID string, seq int) (RewindPreview, error) {
	s, err := u.Chats.Hold(chatID)
	if err != nil {
		return RewindPreview{}, err
	}
	defer s.Release()
	preview, _, err := u.planRewind(s, seq)
	return preview, err
}

// planRewind returns the preview, and the sets to undo, newest first.
func (u Undoer) planRewind(s *session.Session, seq int) (RewindPreview, []int, error) {
	var preview RewindPreview
	entries := chat.WithoutRewound(s.Entries())
	from := slices.IndexFunc(entries, func(entry chat.Entry) bool { return entry.Seq == seq && entry.Prompt != "" })
	if from < 0 {
		return preview, nil, session.ErrNoMessage
	}
	for _, call := range session.CallsIn(entries[from:]) {
		if call.Lasting {
			preview.Calls = append(preview.Calls, call.Action)
		}
	}
	for _, entry := range entries[from:] {
		if entry.Changed == nil {
			continue
		}
		if changes, err := u.shownChanges(setOf(s, entry.Changed.Set)); err == nil && changes == nil {
			preview.Expired += entry.Changed.Count
		}
	}
	sets, left, err := u.undoable(s, span{from: seq, until: math.MaxInt})
	for _, change := range left {
		path := fence.Short(s.Summary().Folder, change.Path)
		switch {
		case change.Spared:
			preview.Spared = append(preview.Spared, path)
		case change.Lost:
			preview.Lost = append(preview.Lost, path)
		default:
			preview.Undone++
		}
	}
	return preview, sets, err
}

// Rewind undoes the changes to files since a message, and takes it and all after it out of the model's sight.
func (u Undoer) Rewind(ctx context.Context, chatID string, seq int) error {
	return u.Chats.WithIdle(chatID, func(s *session.Session) error {
		preview, sets, err := u.planRewind(s, seq)
		if err != nil {
			return err
		}
		rewind := chat.Rewind{To: seq}
		for _, set := range sets {
			done, err := u.apply(ctx, s, set, nil, false)
			if err != nil {
				return err
			}
			rewind.Exceptions = append(rewind.Exceptions, done.Exceptions...)
		}
		rewind.Told = rewindNote(s.Summary().Folder, preview, rewind)
		return s.Record(chat.Entry{Rewind: &rewind})
	})
}

// rewindNote tells the model what stays done. It is empty if everything was undone.
func rewindNote(folder string, preview RewindPreview, rewind chat.Rewind) string {
	stays := preview.Lost
	for _, exception := range rewind.Exceptions {
		if exception.Why != chat.HindranceLost {
			stays = append(stays, fence.Short(folder, exception.Path))
		}
	}
	for _, action := range preview.Calls {
		stays = append(stays, locale.Action(action, "done"))
	}
	if len(stays) == 0 && preview.Expired == 0 && len(rewind.Exceptions) == 0 {
		return ""
	}
	const heading = "The user has taken back some later messages, but not all that was done for them could be undone."
	return noteForModel(heading, stays)
}
