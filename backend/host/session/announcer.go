package session

import (
	"maps"
	"sync"

	"gander/backend/chat"
	"gander/backend/host/events"
)

// An announcer tells clients of changes to the list of chats, and remembers what it has told them.
type announcer struct {
	events *events.Bus

	mu        sync.Mutex
	announced map[string]chat.Summary
}

func (a *announcer) announce(summary chat.Summary) {
	a.mu.Lock()
	defer a.mu.Unlock()
	a.announceLocked(summary)
}

func (a *announcer) announceLocked(summary chat.Summary) {
	a.announced[summary.ID] = summary
	a.events.Publish(chat.Event{ChatID: summary.ID, Summary: &summary})
}

// announceInsteadOf announces a summary from the disk, unless clients have heard something newer than old since
// it was read.
func (a *announcer) announceInsteadOf(old, summary chat.Summary) {
	a.mu.Lock()
	defer a.mu.Unlock()
	if looksSame(a.announced[summary.ID], old) {
		a.announceLocked(summary)
	}
}

func (a *announcer) announceRemoval(id string) {
	a.mu.Lock()
	defer a.mu.Unlock()
	delete(a.announced, id)
	a.events.Publish(chat.Event{ChatID: id, Removed: true})
}

// remember notes the chats that a client has fetched itself, so that later changes are announced against them.
func (a *announcer) remember(summaries []chat.Summary) {
	a.mu.Lock()
	defer a.mu.Unlock()
	for _, summary := range summaries {
		if _, known := a.announced[summary.ID]; !known {
			a.announced[summary.ID] = summary
		}
	}
}

func (a *announcer) snapshot() map[string]chat.Summary {
	a.mu.Lock()
	defer a.mu.Unlock()
	return maps.Clone(a.announced)
}

func looksSame(a, b chat.Summary) bool {
	return a.Title == b.Title && a.State == b.State && a.Updated.Equal(b.Updated) &&
		a.Model == b.Model && a.Mode == b.Mode && a.Folder == b.Folder && a.Shelf == b.Shelf
}
