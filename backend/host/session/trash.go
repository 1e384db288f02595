package session

import (
	"context"
	"errors"
	"log/slog"
	"slices"
	"sync/atomic"
	"time"

	"gander/backend/chat"
	"gander/backend/extension/config"
	"gander/backend/safety/grant"
)

// undeleteTime is how long a deleted chat can be brought back.
const undeleteTime = time.Minute

// A Trash deletes chats, and keeps each for a moment so that it can be brought back.
type Trash struct {
	Chats           *Chats
	ExtensionConfig *config.Store
	Grants          *grant.Store
	// Deleted is called in the background with the id of each chat that is deleted.
	Deleted func(id string)

	// used is set once this process has deleted a chat.
	used atomic.Bool
}

// Delete stops a chat and takes it off the list. The files in its folder stay.
func (t *Trash) Delete(id string) error {
	t.Chats.Stop(id)
	s := t.Chats.join(id)
	defer s.Release()
	if err := s.moveToTrash(); err != nil {
		return err
	}
	t.used.Store(true)
	jobs := t.Chats.deps.Jobs
	jobs.Go(func() {
		t.Deleted(id)
		select {
		case <-time.After(undeleteTime):
			t.PurgeOld()
		case <-jobs.Context().Done():
		}
	})
	return nil
}

// moveToTrash deletes the chat under its lock, so that no other holder writes to it afterwards.
func (s *Session) moveToTrash() error {
	// A chat that cannot be read can still be deleted, but not one that another process is working on.
	if err := s.openFile(); chat.IsProblem(err, "problem.chatBusy") {
		return err
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.task != nil || s.reserved {
		return chat.NewProblem("problem.chatWorking")
	}
	s.deleted = true
	// Windows moves no folder that holds an open file.
	if s.file != nil {
		s.file.Close()
	}
	if err := s.chats.deps.Store.Trash(s.id); err != nil {
		return err
	}
	s.chats.announcer.announceRemoval(s.id)
	return nil
}

// Undelete brings back a chat that was deleted a moment ago.
func (t *Trash) Undelete(id string) error {
	if err := t.Chats.deps.Store.Undelete(id); err != nil {
		return err
	}
	// AnnounceChanges would miss a chat that belongs on a later page.
	if summary, err := t.Chats.Summary(id); err == nil {
		t.Chats.announcer.announce(summary)
	}
	return List{Chats: t.Chats}.AnnounceChanges()
}

// PurgeOld removes the deleted chats that can no longer be brought back.
func (t *Trash) PurgeOld() { t.purge(undeleteTime) }

// Close empties the trash, if this process has put a chat in it.
func (t *Trash) Close() {
	if t.used.Load() {
		t.purge(0)
	}
}

func (t *Trash) purge(age time.Duration) {
	ids, err := t.Chats.deps.Store.Purge(age)
	if err := errors.Join(err, t.Forget(ids...)); err != nil {
		slog.Warn("deleted chats were not cleared away", "error", err)
	}
}

// Forget drops what was kept elsewhere for chats that are gone: their secrets, grants and changes.
// The files that they deleted go to the system's bin.
func (t *Trash) Forget(ids ...string) error {
	err := errors.Join(
		t.ExtensionConfig.ForgetChats(ids...),
		t.Grants.Revoke(func(granted chat.Grant) bool { return slices.Contains(ids, granted.ChatID) }),
	)
	for _, id := range ids {
		// Nothing cancels this, since it also runs while the host closes.
		err = errors.Join(err, t.Chats.deps.Undo.Forget(context.Background(), id))
	}
	return err
}
