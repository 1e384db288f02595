package confirm

import (
	"context"
	"sync"
	"sync/atomic"
	"testing"

	"gander/backend/chat"
	"gander/backend/testkit"
)

type outcome struct {
	answer chat.Answer
	err    error
}

func newRouter(attended bool) (*Router, <-chan chat.Event) {
	events := make(chan chat.Event, 10)
	return NewRouter(attended, func(event chat.Event) { events <- event }), events
}

func ask(ctx context.Context, r *Router, chatID string) <-chan outcome {
	ended := make(chan outcome, 1)
	go func() {
		answer, err := r.Ask(ctx, chat.Request{ChatID: chatID, Question: &chat.Question{}})
		ended <- outcome{answer, err}
	}()
	return ended
}

func TestEachAnswerReachesItsOwnWaiter(t *testing.T) {
	r, events := newRouter(true)
	firstEnded := ask(t.Context(), r, "first")
	first := *testkit.Receive(t, events).Asked
	secondEnded := ask(t.Context(), r, "second")
	second := *testkit.Receive(t, events).Asked
	testkit.Equal(t, r.Pending(), []chat.Request{first, second})

	r.Answer(second.ID, chat.Answer{Text: "two"})
	testkit.Equal(t, testkit.Receive(t, secondEnded), outcome{answer: chat.Answer{Text: "two"}})
	testkit.Equal(t, testkit.Receive(t, events), chat.Event{ChatID: "second", Settled: second.ID})
	testkit.Equal(t, r.Pending(), []chat.Request{first})
	testkit.Equal(t, len(firstEnded), 0)
}

func TestOnlyTheFirstAnswerCounts(t *testing.T) {
	r, events := newRouter(true)
	ended := ask(t.Context(), r, "chat")
	id := testkit.Receive(t, events).Asked.ID
	var winner atomic.Value
	var clients sync.WaitGroup
	for _, text := range []string{"a", "b", "c", "d"} {
		clients.Go(func() {
			if r.Answer(id, chat.Answer{Text: text}) && winner.Swap(text) != nil {
				t.Error("two answers counted")
			}
		})
	}
	clients.Wait()
	testkit.Equal[any](t, testkit.Receive(t, ended).answer.Text, winner.Load())
}

func TestStopWithdrawsARequest(t *testing.T) {
	r, events := newRouter(true)
	ctx, stop := context.WithCancel(t.Context())
	ended := ask(ctx, r, "chat")
	id := testkit.Receive(t, events).Asked.ID
	stop()
	testkit.Equal(t, testkit.Receive(t, ended).err, context.Canceled)
	testkit.Equal(t, testkit.Receive(t, events).Settled, id)
	testkit.Equal(t, r.Answer(id, chat.Answer{Choice: chat.ChoiceYes}), false)

	testkit.Equal(t, testkit.Receive(t, ask(ctx, r, "chat")).err, context.Canceled)
	testkit.Equal(t, len(events), 0)
}

func TestARequestOfNoKindIsRefusedAtOnce(t *testing.T) {
	r, events := newRouter(true)
	_, err := r.Ask(t.Context(), chat.Request{ChatID: "chat"})
	testkit.Equal(t, err, errNoKind)
	testkit.Equal(t, len(events), 0)
}

func TestNobodyIsAskedWhenNobodyIsThere(t *testing.T) {
	r, events := newRouter(false)
	testkit.Equal(t, testkit.Receive(t, ask(t.Context(), r, "chat")).err, ErrUnattended)
	testkit.Equal(t, len(events), 0)
}
