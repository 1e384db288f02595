package host

import (
	"context"
	"errors"
	"log/slog"
	"slices"
	"time"

	"gander/backend/chat"
)

// undoTime is how long a deleted chat can be brought back.
const undoTime = time.Minute

// Delete stops a chat and takes it off the list. The files in its folder stay.
func (c *Chats) Delete(id string) error {
	c.Stop(id)
	o := c.join(id)
	defer o.release()
	if err := o.trash(); err != nil {
		return err
	}

	c.mu.Lock()
	c.trashed = true
	c.mu.Unlock()
	c.work(func() {
		c.endSessions(id)
		select {
		case <-time.After(undoTime):
			c.purge(undoTime)
		case <-c.life.Done():
		}
	})
	return nil
}

// Undelete brings back a chat that was deleted a moment ago.
func (c *Chats) Undelete(id string) error {
	if err := c.store.Undelete(id); err != nil {
		return err
	}
	if summary, err := c.Summary(id); err == nil {
		c.announce(summary) // it may belong on a later page
	}
	return c.announceChanges()
}

func (c *Chats) purge(age time.Duration) {
	ids, err := c.store.Purge(age)
	if err := errors.Join(err, c.Forget(ids...)); err != nil {
		slog.Warn("deleted chats were not cleared away", "error", err)
	}
}

// Forget drops what was kept elsewhere for chats that are gone: secrets, grants and changes. Files that they deleted go to the bin.
func (c *Chats) Forget(ids ...string) error {
	err := errors.Join(
		c.host.Extensions.ForgetChats(ids...),
		c.host.Guard.Grants.Revoke(func(grant chat.Grant) bool { return slices.Contains(ids, grant.ChatID) }),
	)
	for _, id := range ids {
		// This also runs while the host closes.
		err = errors.Join(err, c.host.Guard.Undo.Forget(context.WithoutCancel(c.life), id))
	}
	return err
}
