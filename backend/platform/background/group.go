// Package background runs the goroutines that must have ended before their owner closes.
package background

import (
	"context"
	"sync"
)

// A Group runs jobs until it is cancelled. Unlike a plain [sync.WaitGroup], it refuses a job that comes too late.
type Group struct {
	ctx    context.Context
	cancel context.CancelFunc

	// mu orders Go and Cancel, so that no job starts after Cancel has returned. No other lock is taken under it.
	mu   sync.Mutex
	jobs sync.WaitGroup
}

// NewGroup returns a group with no jobs.
func NewGroup() *Group {
	ctx, cancel := context.WithCancel(context.Background())
	return &Group{ctx: ctx, cancel: cancel}
}

// Context returns a context that ends when the group is cancelled.
func (g *Group) Context() context.Context { return g.ctx }

// Go starts a job in a goroutine. If the group has been cancelled, it starts nothing and reports false.
func (g *Group) Go(job func()) bool {
	g.mu.Lock()
	defer g.mu.Unlock()
	if g.ctx.Err() != nil {
		return false
	}
	g.jobs.Go(job)
	return true
}

// Do runs a job as a member of the group and returns its error, or [context.Canceled] if the group has been cancelled.
func (g *Group) Do(job func() error) error {
	done := make(chan error, 1)
	started := g.Go(func() { done <- job() })
	if !started {
		return context.Canceled
	}
	return <-done
}

// Cancel ends the group's context, and refuses all further jobs.
func (g *Group) Cancel() {
	g.mu.Lock()
	defer g.mu.Unlock()
	g.cancel()
}

// Wait returns once every job that was started has ended.
func (g *Group) Wait() { g.jobs.Wait() }
