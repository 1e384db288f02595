// Package search finds words in the titles and messages of all chats, and keeps the index for that up to date.
package search

import (
	"context"
	"errors"
	"log/slog"
	"maps"
	"runtime/debug"
	"slices"
	"sync"
	"time"

	"gander/backend/chat"
	"gander/backend/history/fulltext"
	"gander/backend/history/store"
	"gander/backend/host/events"
	"gander/backend/host/session"
	"gander/backend/platform/background"
)

const (
	maxMatches    = 40
	maxQueryBytes = 1000
	snippetBytes  = 50
	// So many chats are indexed in one transaction.
	indexBatch = 100
)

// Deps are what an index needs.
type Deps struct {
	Store  *store.Store
	Chats  *session.Chats
	List   session.List
	Events *events.Bus
	Jobs   *background.Group
}

// An Index searches the chats. It takes in their changes only when there is a search, so that no task pays for that.
type Index struct {
	deps Deps

	// indexing is held while chats are indexed. It comes before the lock of any session.
	indexing sync.Mutex
	// scanned is set once the index has been held against all chats. It is guarded by indexing.
	scanned bool

	// mu guards stale. It is taken under the event bus's lock, and no other lock is taken under it.
	mu sync.Mutex
	// stale holds the chats that have changed since they were indexed.
	stale map[string]chat.Summary
}

// NewIndex returns an index that hears of changed chats from the event bus.
func NewIndex(deps Deps) *Index {
	x := &Index{deps: deps, stale: map[string]chat.Summary{}}
	deps.Events.Listen(x.markStale)
	return x
}

func (x *Index) markStale(event chat.Event) {
	if event.Summary == nil {
		return
	}
	x.mu.Lock()
	defer x.mu.Unlock()
	x.stale[event.Summary.ID] = *event.Summary
}

// A Match is a place in a chat that has the words sought.
type Match struct {
	ChatID string    `json:"chatId"`
	Title  string    `json:"title"`
	Time   time.Time `json:"time"`
	// Seq is that of the message, or 0 for the title.
	Seq     int              `json:"seq"`
	Snippet fulltext.Snippet `json:"snippet"`
}

// Search returns the best passage of each turn that matches a query.
func (x *Index) Search(ctx context.Context, query string) ([]Match, error) {
	hits, err := x.Hits(ctx, query)
	var matches []Match
	for _, hit := range hits {
		best := slices.MaxFunc(hit.Turn.Passages, func(a, b store.Passage) int {
			return fulltext.Count(a.Text, query) - fulltext.Count(b.Text, query)
		})
		matches = append(matches, Match{
			ChatID:  hit.ChatID,
			Title:   hit.Title,
			Time:    hit.Turn.Time,
			Seq:     best.Seq,
			Snippet: fulltext.Around(best.Text, query, snippetBytes),
		})
	}
	return matches, err
}

// Hits returns the whole turns that match a query.
func (x *Index) Hits(ctx context.Context, query string) ([]store.Hit, error) {
	query = chat.Head(query, maxQueryBytes)
	x.catchUp(ctx)
	hits, err := x.deps.Store.Search(query, maxMatches)
	if err == nil {
		return hits, nil
	}
	// The store has removed a damaged index by now, so it can be built anew.
	x.forgetScan()
	x.catchUp(ctx)
	return x.deps.Store.Search(query, maxMatches)
}

// Rescan looks on the disk for chats that the list or the index lacks, and announces them.
func (x *Index) Rescan() error {
	x.forgetScan()
	err := x.deps.Store.IndexMissing()
	x.deps.Jobs.Go(func() {
		x.catchUp(x.deps.Jobs.Context())
		// That has read every summary, and an idle program would keep the memory for minutes.
		debug.FreeOSMemory()
	})
	return errors.Join(err, x.deps.List.AnnounceChanges())
}

func (x *Index) forgetScan() {
	x.indexing.Lock()
	defer x.indexing.Unlock()
	x.scanned = false
}

// catchUp indexes the chats that have changed.
func (x *Index) catchUp(ctx context.Context) {
	x.indexing.Lock()
	defer x.indexing.Unlock()
	due := x.takeStale()
	if !x.scanned || !x.deps.Store.CanSearch() {
		all, err := x.deps.Store.List()
		for _, summary := range x.deps.Store.Unsearchable(all) {
			due[summary.ID] = summary
		}
		x.scanned = err == nil
	}
	oldestFirst := slices.SortedFunc(maps.Values(due), func(a, b chat.Summary) int {
		return a.Updated.Compare(b.Updated)
	})
	for batch := range slices.Chunk(oldestFirst, indexBatch) {
		if ctx.Err() == nil {
			x.index(batch, due)
		}
	}
	x.putBack(due)
}

func (x *Index) takeStale() map[string]chat.Summary {
	x.mu.Lock()
	defer x.mu.Unlock()
	stale := x.stale
	x.stale = map[string]chat.Summary{}
	return stale
}

// putBack keeps the chats that are still due for the next search, with those that have changed meanwhile.
func (x *Index) putBack(due map[string]chat.Summary) {
	x.mu.Lock()
	defer x.mu.Unlock()
	maps.Copy(due, x.stale)
	x.stale = due
}

// index indexes a batch of chats, and deletes from due those that need no further try.
func (x *Index) index(batch []chat.Summary, due map[string]chat.Summary) {
	var views []chat.View
	for _, summary := range batch {
		// What a sub-task has found is in its parent's chat.
		if summary.Parent != "" {
			delete(due, summary.ID)
			continue
		}
		view, err := x.deps.Chats.View(summary.ID)
		if err == nil {
			views = append(views, view)
		} else if !chat.IsProblem(err, "problem.chatBusy") {
			delete(due, summary.ID)
		}
	}
	if err := x.deps.Store.MakeSearchable(views...); err != nil {
		slog.Warn("some chats cannot be found yet", "error", err)
		return
	}
	for _, view := range views {
		if view.Summary.State != chat.StateWorking {
			delete(due, view.Summary.ID)
		}
	}
}
