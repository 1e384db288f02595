package api

import (
	"context"
	"slices"
	"sync"
	"time"

	"gander/backend/chat"
	"gander/backend/host/events"
)

const (
	// feedLength is how many events are kept. A page that falls further behind finds a gap, and fetches a snapshot.
	feedLength = 2048
	// batchTime is the wait after an event, which batches a fast stream into about one update a frame.
	batchTime = 20 * time.Millisecond
	// idleTime ends an idle wait now and then, so that one left behind by a reload does not stay.
	idleTime = 25 * time.Second
)

// A feed keeps the latest events for pages to pull. It knows nothing of its
// readers, so a slow or vanished one costs the host nothing.
type feed struct {
	mu     sync.Mutex
	events []chat.Event
	// arrived is closed and replaced with each event.
	arrived chan struct{}
}

func newFeed(bus *events.Bus) *feed {
	f := &feed{arrived: make(chan struct{})}
	bus.Listen(f.add)
	return f
}

func (f *feed) add(event chat.Event) {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.events = append(f.events, event)
	if len(f.events) > 2*feedLength {
		f.events = slices.Clone(f.events[feedLength:])
	}
	close(f.arrived)
	f.arrived = make(chan struct{})
}

// since returns the events that follow seq, and a channel that is closed when another arrives.
func (f *feed) since(seq int64) ([]chat.Event, <-chan struct{}) {
	f.mu.Lock()
	defer f.mu.Unlock()
	first := len(f.events)
	for first > 0 && f.events[first-1].Seq > seq {
		first--
	}
	return slices.Clone(f.events[first:]), f.arrived
}

// after returns the events that follow seq, and waits if there are none yet.
func (f *feed) after(ctx context.Context, seq int64) []chat.Event {
	if events, arrived := f.since(seq); len(events) == 0 {
		select {
		case <-arrived:
		case <-time.After(idleTime):
		case <-ctx.Done():
		}
	}
	time.Sleep(batchTime)
	events, _ := f.since(seq)
	return events
}
