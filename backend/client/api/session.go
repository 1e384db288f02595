package api

import (
	"context"

	"gander/backend/chat"
	"gander/backend/host"
)

// Session keeps a page in step with the host.
type Session struct {
	host *host.Host
	feed *feed
}

// A Snapshot is at least as new as event Seq. Applying a later event that it
// reflects already does no harm.
type Snapshot struct {
	Seq int64 `json:"seq"`
	// Chats is the first page of the list, and Next is where the second starts.
	Chats    []chat.Summary `json:"chats"`
	Next     string         `json:"next"`
	Requests []chat.Request `json:"requests"`
}

// Snapshot returns the list of chats and all that waits for an answer.
func (s Session) Snapshot() (Snapshot, error) {
	seq := s.host.Events.Seq()
	page, err := s.host.ChatList.Page("")
	return Snapshot{Seq: seq, Chats: page.Chats, Next: page.Next, Requests: s.host.Router.Pending()}, err
}

// Events waits for the events after seq. It may return none.
func (s Session) Events(ctx context.Context, seq int64) []chat.Event { return s.feed.after(ctx, seq) }

// Answer answers a request, and reports whether it was still waiting.
func (s Session) Answer(id string, answer chat.Answer) bool { return s.host.Router.Answer(id, answer) }
