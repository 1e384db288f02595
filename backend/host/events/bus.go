// Package events carries the news of a running Gander to its clients.
package events

import (
	"sync"

	"gander/backend/chat"
)

// A Bus numbers events and hands each to every listener, in order. Its zero value is ready for use.
type Bus struct {
	mu        sync.Mutex
	seq       int64
	listeners []func(chat.Event)
}

// Listen adds a listener for the life of the bus. A listener runs while locks are held, so it must not call the
// host's parts. It starts a goroutine for that.
func (b *Bus) Listen(listener func(chat.Event)) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.listeners = append(b.listeners, listener)
}

// Publish gives the event the next number, and delivers it.
func (b *Bus) Publish(event chat.Event) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.seq++
	event.Seq = b.seq
	for _, listener := range b.listeners {
		listener(event)
	}
}

// Signal publishes an event that holds only a signal.
func (b *Bus) Signal(signal chat.Signal) { b.Publish(chat.Event{Signal: signal}) }

// Seq returns the number of the latest event.
func (b *Bus) Seq() int64 {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.seq
}
