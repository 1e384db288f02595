package host

import (
	"maps"

	"gander/backend/chat"
)

// announceChanges tells clients how the chats on disk differ from what they were told.
func (c *Chats) announceChanges() error {
	c.mu.Lock()
	before := maps.Clone(c.announced)
	c.mu.Unlock()
	page, err := c.store.Page("") // a chat that is used comes to the top
	if err != nil {
		return err
	}
	for _, summary := range page.Chats {
		if !looksSame(before[summary.ID], summary) {
			c.announceInstead(before[summary.ID], summary)
		}
		delete(before, summary.ID)
	}
	for id := range before {
		if !c.store.Has(id) {
			c.announceRemoval(id)
		}
	}
	return nil
}

func looksSame(a, b chat.Summary) bool {
	return a.Title == b.Title && a.State == b.State && a.Updated.Equal(b.Updated) &&
		a.Model == b.Model && a.Mode == b.Mode && a.Folder == b.Folder && a.Shelf == b.Shelf
}

func (c *Chats) announce(summary chat.Summary) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.announced[summary.ID] = summary
	c.unindexed[summary.ID] = summary
	c.host.Events.Publish(chat.Event{ChatID: summary.ID, Summary: &summary})
}

// announceInstead announces a summary from the disk, unless clients have heard something newer than old since it was read.
func (c *Chats) announceInstead(old, summary chat.Summary) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if looksSame(c.announced[summary.ID], old) {
		c.announced[summary.ID] = summary
		c.unindexed[summary.ID] = summary
		c.host.Events.Publish(chat.Event{ChatID: summary.ID, Summary: &summary})
	}
}

func (c *Chats) announceRemoval(id string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	delete(c.announced, id)
	c.host.Events.Publish(chat.Event{ChatID: id, Removed: true})
}
