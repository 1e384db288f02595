package session

import (
	"context"
	"errors"
	"io/fs"
	"slices"
	"sync"

	"gander/backend/agent/confirm"
	"gander/backend/chat"
	"gander/backend/history/store"
	"gander/backend/host/events"
	"gander/backend/library/schedule"
	"gander/backend/platform/background"
	"gander/backend/safety/undo"
)

// ErrNoMessage means that a Seq is not that of one of the user's messages.
var ErrNoMessage = errors.New("there is no such message")

// Deps are what the open chats need.
type Deps struct {
	Store  *store.Store
	Events *events.Bus
	Router *confirm.Router
	Undo   *undo.Store
	// Schedules tells which chats are the earlier runs of a schedule.
	Schedules schedule.Store
	// Jobs runs the tasks.
	Jobs *background.Group
}

// Chats holds the chats that are open. A chat is open, and locked against other processes,
// only while a command or a task holds it.
type Chats struct {
	deps      Deps
	announcer *announcer

	mu   sync.Mutex
	open map[string]*Session
	// idleJobs holds, by chat, the way to cancel the job that [Chats.UntilNextTask] runs.
	idleJobs map[string]context.CancelFunc
}

// NewChats returns a set in which no chat is open.
func NewChats(deps Deps) *Chats {
	return &Chats{
		deps:      deps,
		announcer: &announcer{events: deps.Events, announced: map[string]chat.Summary{}},
		open:      map[string]*Session{},
		idleJobs:  map[string]context.CancelFunc{},
	}
}

// Hold returns a chat's session, and keeps the chat open and locked until [Session.Release].
func (c *Chats) Hold(id string) (*Session, error) {
	s := c.join(id)
	if err := s.openFile(); err != nil {
		s.Release()
		return nil, err
	}
	return s, nil
}

// join adds a holder to a chat's session, without opening the chat's file.
func (c *Chats) join(id string) *Session {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.open[id] == nil {
		c.open[id] = &Session{id: id, chats: c, running: map[string]chat.Progress{}}
	}
	c.open[id].holds++
	return c.open[id]
}

// Release gives up one hold on the session. The last closes the chat's file.
func (s *Session) Release() {
	s.chats.mu.Lock()
	defer s.chats.mu.Unlock()
	s.holds--
	if s.holds > 0 {
		return
	}
	delete(s.chats.open, s.id)
	if s.file != nil {
		s.file.Close()
	}
}

// With holds a chat while a command runs on it.
func (c *Chats) With(id string, command func(*Session) error) error {
	s, err := c.Hold(id)
	if err != nil {
		return err
	}
	defer s.Release()
	return command(s)
}

func (c *Chats) amend(id string, change func(*chat.Summary)) error {
	return c.With(id, func(s *Session) error { return s.Amend(change) })
}

// Has reports whether a chat exists.
func (c *Chats) Has(id string) bool { return c.deps.Store.Has(id) }

// Summary returns a chat without its history.
func (c *Chats) Summary(id string) (chat.Summary, error) {
	s, err := c.Hold(id)
	if err != nil {
		return chat.Summary{}, err
	}
	defer s.Release()
	return s.Summary(), nil
}

// View returns a snapshot of a chat.
func (c *Chats) View(id string) (chat.View, error) {
	s, err := c.Hold(id)
	if err != nil {
		return chat.View{}, err
	}
	defer s.Release()
	return s.View(), nil
}

// Recent is [Chats.View] with only the latest turns, so that a long chat opens as fast as a short one.
func (c *Chats) Recent(id string, turns int) (chat.View, error) {
	s := c.join(id)
	defer s.Release()
	if view, ok := s.readRecent(turns); ok {
		return view, nil
	}
	view, err := c.View(id)
	entries := view.Entries
	newestFirst := func(yield func(chat.Entry) bool) {
		for _, entry := range slices.Backward(entries) {
			if !yield(entry) {
				return
			}
		}
	}
	view.Entries = chat.Recent(view.Summary, turns, newestFirst)
	return view, err
}

// Attachment returns one of the files that are kept beside a chat.
func (c *Chats) Attachment(id, name string) ([]byte, error) {
	files, err := c.deps.Store.Attachments(id)
	if err != nil {
		return nil, err
	}
	return fs.ReadFile(files, name)
}
