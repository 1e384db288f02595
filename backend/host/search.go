package host

import (
	"context"
	"log/slog"
	"maps"
	"slices"
	"time"

	"gander/backend/chat"
	"gander/backend/history/fulltext"
	"gander/backend/history/store"
)

const (
	maxMatches   = 40
	snippetBytes = 50
	// So many chats are indexed in one transaction.
	indexBatch = 100
)

// A Match is a place in a chat that has the words sought.
type Match struct {
	ChatID string    `json:"chatId"`
	Title  string    `json:"title"`
	Time   time.Time `json:"time"`
	// Seq is that of the message, or 0 for the title.
	Seq     int              `json:"seq"`
	Snippet fulltext.Snippet `json:"snippet"`
}

// Search looks through the titles and messages of all chats.
func (c *Chats) Search(ctx context.Context, query string) (matches []Match, _ error) {
	hits, err := c.hits(ctx, query)
	for _, hit := range hits {
		best := slices.MaxFunc(
			hit.Turn.Passages,
			func(a, b store.Passage) int { return fulltext.Count(a.Text, query) - fulltext.Count(b.Text, query) },
		)
		matches = append(
			matches,
			Match{hit.ChatID, hit.Title, hit.Turn.Time, best.Seq, fulltext.Around(best.Text, query, snippetBytes)},
		)
	}
	return matches, err
}

func (c *Chats) hits(ctx context.Context, query string) ([]store.Hit, error) {
	query = chat.Head(query, 1000)
	c.catchUp(ctx)
	hits, err := c.store.Search(query, maxMatches)
	if err != nil {
		// A damaged index has been removed by now.
		c.indexing.Lock()
		c.surveyed = false
		c.indexing.Unlock()
		c.catchUp(ctx)
		return c.store.Search(query, maxMatches)
	}
	return hits, nil
}

// catchUp indexes the chats that have changed. That waits for a search, so that no task pays for it.
func (c *Chats) catchUp(ctx context.Context) {
	c.indexing.Lock()
	defer c.indexing.Unlock()
	c.mu.Lock()
	due := c.unindexed
	c.unindexed = map[string]chat.Summary{}
	c.mu.Unlock()
	if !c.surveyed || !c.store.CanSearch() {
		all, err := c.store.List()
		for _, summary := range c.store.Unsearchable(all) {
			due[summary.ID] = summary
		}
		c.surveyed = err == nil
	}
	oldestFirst := slices.SortedFunc(
		maps.Values(due),
		func(a, b chat.Summary) int { return a.Updated.Compare(b.Updated) },
	)
	for batch := range slices.Chunk(oldestFirst, indexBatch) {
		if ctx.Err() == nil {
			c.index(batch, due)
		}
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	maps.Copy(due, c.unindexed)
	c.unindexed = due
}

// index takes the chats that need no further try out of due.
func (c *Chats) index(batch []chat.Summary, due map[string]chat.Summary) {
	var views []chat.View
	for _, summary := range batch {
		if summary.Parent != "" {
			delete(due, summary.ID) // its parent has what it found
		} else if view, err := c.View(summary.ID); err == nil {
			views = append(views, view)
		} else if !chat.IsProblem(err, "problem.chatBusy") {
			delete(due, summary.ID)
		}
	}
	if err := c.store.MakeSearchable(views...); err != nil {
		slog.Warn("some chats cannot be found yet", "error", err)
		return
	}
	for _, view := range views {
		if view.Summary.State != chat.StateWorking {
			delete(due, view.Summary.ID)
		}
	}
}
