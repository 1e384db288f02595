package tool

import (
	"context"
	"slices"
	"sync"
)

// maxPasswords bounds the attempts on each locked file.
const maxPasswords = 10

// Passwords holds those that have opened a chat's locked files. They are only ever in memory.
type Passwords struct {
	// turn is held by the one call that may ask the user.
	turn chan struct{}

	mu    sync.Mutex
	known []string
}

// NewPasswords returns an empty list.
func NewPasswords() *Passwords { return &Passwords{turn: make(chan struct{}, 1)} }

// Known returns the passwords, the latest first.
func (p *Passwords) Known() []string {
	p.mu.Lock()
	defer p.mu.Unlock()
	return slices.Clone(p.known)
}

// Add keeps a password that has opened a file.
func (p *Passwords) Add(password string) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.known = slices.Insert(p.known[:min(len(p.known), maxPasswords-1)], 0, password)
}

// WaitToAsk lets one call at a time ask the user, so that calls which run side by side can use the first answer.
// The caller calls done when it has asked.
func (p *Passwords) WaitToAsk(ctx context.Context) (done func(), _ error) {
	select {
	case p.turn <- struct{}{}:
		return func() { <-p.turn }, nil
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}
