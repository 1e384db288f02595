package host

import (
	"errors"
	"log/slog"
	"runtime/debug"
	"slices"

	"gander/backend/chat"
	"gander/backend/history/store"
)

// List returns every chat, the most recently used first.
func (c *Chats) List() ([]chat.Summary, error) {
	summaries, err := c.store.List()
	c.settle(summaries)
	slices.SortFunc(summaries, func(a, b chat.Summary) int { return b.Updated.Compare(a.Updated) })
	return summaries, err
}

// settle closes the tasks whose process died. A chat that is busy elsewhere stays as listed.
func (c *Chats) settle(summaries []chat.Summary) {
	for i, summary := range summaries {
		if summary.State != chat.StateWorking {
			continue
		}
		if o, err := c.hold(summary.ID); err == nil {
			summaries[i] = o.Summary()
			o.release()
		}
	}
}

// Shelve pins or archives a chat, or puts it back among the others.
func (c *Chats) Shelve(id string, shelf chat.Shelf) error {
	return c.with(id, func(o *session) error { return o.amend(func(summary *chat.Summary) { summary.Shelf = shelf }) })
}

// Recover puts a damaged chat's last backup in its place.
func (c *Chats) Recover(id string) error {
	if err := c.store.Recover(id); err != nil {
		return err
	}
	summary, err := c.Summary(id)
	if err == nil {
		c.announce(summary)
	}
	return err
}

// survey looks for the chats that the indexes lack.
func (c *Chats) survey() error {
	c.indexing.Lock()
	c.surveyed = false
	c.indexing.Unlock()
	err := c.store.IndexMissing()
	c.work(func() {
		c.catchUp(c.life)
		debug.FreeOSMemory() // that has read every summary, and an idle program would keep the room for minutes
	})
	return errors.Join(err, c.announceChanges())
}

// Watch announces what other processes do to the list of chats, until the host closes.
func (c *Chats) Watch() {
	c.work(func() {
		c.purge(undoTime) // what a crash left behind
		c.host.Guard.Undo.Recover()
		c.tidy()
		if err := errors.Join(c.survey(), clearOld(c.host.Profile.HeldFolder())); err != nil {
			slog.Warn("the chats were not surveyed", "error", err)
		}
		err := c.store.Watch(c.life, func() {
			if err := c.announceChanges(); err != nil {
				slog.Warn("the chats were not listed", "error", err)
			}
		})
		if err != nil {
			slog.Warn("chats from other processes will show only after a reload", "error", err)
		}
	})
}

// Page returns part of the list for a client that follows events: later changes are announced against it.
func (c *Chats) Page(from string) (store.Page, error) {
	page, err := c.store.Page(from)
	c.settle(page.Chats)
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, summary := range page.Chats {
		if _, known := c.announced[summary.ID]; !known {
			c.announced[summary.ID] = summary
		}
	}
	return page, err
}
