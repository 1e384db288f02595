// Package confirm routes everything that waits for the user: approvals,
// questions, and actions for the window.
package confirm

import (
	"context"
	"errors"
	"slices"
	"sync"

	"gander/backend/chat"
)

// ErrUnattended means that nobody is there to answer.
var ErrUnattended = errors.New("nobody is there to answer")

// errNoKind refuses a request that no client could show, and that would therefore wait for ever.
var errNoKind = errors.New("the request is of no known kind")

// A Router maps each request to the one goroutine that waits for its answer.
type Router struct {
	attended bool
	announce func(chat.Event)

	mu sync.Mutex
	// waiters are in the order in which they asked.
	waiters []waiter
}

type waiter struct {
	request chat.Request
	answer  chan chat.Answer
}

// NewRouter returns a router that tells clients of requests through announce,
// which must not call back into it.
func NewRouter(attended bool, announce func(chat.Event)) *Router {
	return &Router{attended: attended, announce: announce}
}

// Ask waits for the answer to a request. When ctx ends, the request is withdrawn.
func (r *Router) Ask(ctx context.Context, request chat.Request) (chat.Answer, error) {
	if request.Kind() == "" {
		return chat.Answer{}, errNoKind
	}
	if !r.attended {
		return chat.Answer{}, ErrUnattended
	}
	if err := ctx.Err(); err != nil {
		return chat.Answer{}, err
	}
	request.ID = chat.NewID()
	w := waiter{request: request, answer: make(chan chat.Answer, 1)}

	r.mu.Lock()
	r.waiters = append(r.waiters, w)
	r.announce(chat.Event{ChatID: request.ChatID, Asked: &request})
	r.mu.Unlock()

	select {
	case answer := <-w.answer:
		return answer, nil
	case <-ctx.Done():
		r.Answer(request.ID, chat.Answer{Choice: chat.ChoiceNo})
		return chat.Answer{}, ctx.Err()
	}
}

// Answer settles a request. The first answer counts; it reports whether this was the first.
func (r *Router) Answer(id string, answer chat.Answer) bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	i := slices.IndexFunc(r.waiters, func(w waiter) bool { return w.request.ID == id })
	if i < 0 {
		return false
	}
	w := r.waiters[i]
	r.waiters = slices.Delete(r.waiters, i, i+1)
	r.announce(chat.Event{ChatID: w.request.ChatID, Settled: id})
	w.answer <- answer
	return true
}

// Pending returns the requests that wait, oldest first.
func (r *Router) Pending() []chat.Request {
	r.mu.Lock()
	defer r.mu.Unlock()
	requests := make([]chat.Request, len(r.waiters))
	for i, w := range r.waiters {
		requests[i] = w.request
	}
	return requests
}
