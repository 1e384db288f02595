package api

import (
	"context"
	"testing"
	"testing/synctest"

	"gander/backend/chat"
	"gander/backend/host/events"
	"gander/backend/testkit"
)

func publish(bus *events.Bus, count int) {
	for range count {
		bus.Publish(chat.Event{})
	}
}

func TestABurstOfEventsComesAsOneBatch(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		bus := &events.Bus{}
		feed := newFeed(bus)
		publish(bus, 1)
		batch := make(chan []chat.Event, 1)
		go func() { batch <- feed.after(t.Context(), 1) }()
		for range 3 {
			synctest.Wait()
			testkit.Equal(t, len(batch), 0)
			publish(bus, 1)
		}
		testkit.Equal(t, <-batch, []chat.Event{{Seq: 2}, {Seq: 3}, {Seq: 4}})
	})
}

func TestAWaitEndsWithoutEvents(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		feed := newFeed(&events.Bus{})
		testkit.Equal(t, len(feed.after(t.Context(), 0)), 0)

		ctx, leave := context.WithCancel(t.Context())
		leave()
		testkit.Equal(t, len(feed.after(ctx, 0)), 0)
	})
}

func TestAPageFarBehindFindsAGap(t *testing.T) {
	bus := &events.Bus{}
	feed := newFeed(bus)
	publish(bus, 2*feedLength+1)
	events := feed.after(t.Context(), 0)
	testkit.Equal(t, []int64{events[0].Seq, events[len(events)-1].Seq}, []int64{feedLength + 1, bus.Seq()})
	testkit.Equal(t, len(feed.after(t.Context(), bus.Seq()-feedLength)), feedLength)
}
