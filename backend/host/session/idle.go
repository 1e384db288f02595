package session

import (
	"context"

	"gander/backend/chat"
)

// WithIdle runs a command on a chat that is not at work, and lets no task begin meanwhile.
// Closing the host waits for the command.
func (c *Chats) WithIdle(id string, command func(*Session) error) error {
	return c.With(id, func(s *Session) error {
		if err := s.reserve(); err != nil {
			return err
		}
		defer s.unreserve()
		return c.deps.Jobs.Do(func() error { return command(s) })
	})
}

func (s *Session) reserve() error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.task != nil || s.reserved {
		return chat.NewProblem("problem.chatWorking")
	}
	s.reserved = true
	return nil
}

func (s *Session) unreserve() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.reserved = false
}

// UntilNextTask runs a job whose context ends when the chat's next task begins, because a model on this computer
// answers one request at a time. It does nothing if the chat has such a job already.
func (c *Chats) UntilNextTask(id string, job func(context.Context)) {
	ctx, cancel := context.WithCancel(c.deps.Jobs.Context())
	defer cancel()
	if !c.addIdleJob(id, cancel) {
		return
	}
	defer c.removeIdleJob(id)
	job(ctx)
}

func (c *Chats) addIdleJob(id string, cancel context.CancelFunc) (added bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.idleJobs[id] != nil {
		return false
	}
	c.idleJobs[id] = cancel
	return true
}

func (c *Chats) removeIdleJob(id string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	delete(c.idleJobs, id)
}

func (c *Chats) cancelIdleJob(id string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if cancel := c.idleJobs[id]; cancel != nil {
		cancel()
	}
}
