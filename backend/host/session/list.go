package session

import (
	"context"
	"log/slog"
	"slices"

	"gander/backend/chat"
	"gander/backend/history/store"
)

// A List is the list of all chats, open or not.
type List struct{ Chats *Chats }

// All returns every chat, the most recently used first.
func (l List) All() ([]chat.Summary, error) {
	summaries, err := l.Chats.deps.Store.List()
	l.closeDeadTasks(summaries)
	slices.SortFunc(summaries, func(a, b chat.Summary) int { return b.Updated.Compare(a.Updated) })
	return summaries, err
}

// Page returns part of the list for a client that follows events. Later changes are announced against it.
func (l List) Page(from string) (store.Page, error) {
	page, err := l.Chats.deps.Store.Page(from)
	l.closeDeadTasks(page.Chats)
	l.Chats.announcer.remember(page.Chats)
	return page, err
}

// closeDeadTasks opens each chat that is listed as working, which closes its task if that task's process has died.
// A chat that is busy elsewhere stays as listed.
func (l List) closeDeadTasks(summaries []chat.Summary) {
	for i, listed := range summaries {
		if listed.State != chat.StateWorking {
			continue
		}
		if summary, err := l.Chats.Summary(listed.ID); err == nil {
			summaries[i] = summary
		}
	}
}

// Recover puts a damaged chat's last backup in its place.
func (l List) Recover(id string) error {
	if err := l.Chats.deps.Store.Recover(id); err != nil {
		return err
	}
	summary, err := l.Chats.Summary(id)
	if err != nil {
		return err
	}
	l.Chats.announcer.announce(summary)
	return nil
}

// AnnounceChanges tells clients how the chats on disk differ from what they were told.
func (l List) AnnounceChanges() error {
	announcer := l.Chats.announcer
	before := announcer.snapshot()
	// The first page is enough, since a chat that is used comes to the top.
	page, err := l.Chats.deps.Store.Page("")
	if err != nil {
		return err
	}
	for _, summary := range page.Chats {
		if !looksSame(before[summary.ID], summary) {
			announcer.announceInsteadOf(before[summary.ID], summary)
		}
		delete(before, summary.ID)
	}
	for id := range before {
		if !l.Chats.Has(id) {
			announcer.announceRemoval(id)
		}
	}
	return nil
}

// Watch announces what other processes do to the list, until ctx ends.
func (l List) Watch(ctx context.Context) {
	err := l.Chats.deps.Store.Watch(ctx, func() {
		if err := l.AnnounceChanges(); err != nil {
			slog.Warn("the chats were not listed", "error", err)
		}
	})
	if err != nil {
		slog.Warn("chats from other processes will show only after a reload", "error", err)
	}
}
