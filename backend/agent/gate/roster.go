package gate

import (
	"sync"

	"gander/backend/chat"
)

// A waitList writes down which calls of a reply are waiting, so that after a crash they are known not to have run.
// A call that begins at once is never written down, which spares the usual step a commit.
type waitList struct {
	chat Chat

	mu      sync.Mutex
	waiting map[string]bool // by the id of the call
}

func newWaitList(of Chat) *waitList { return &waitList{chat: of, waiting: map[string]bool{}} }

// hold notes calls that have not begun, and will not before [roster.release].
func (r *waitList) hold(calls []chat.Call) {
	r.mu.Lock()
	defer r.mu.Unlock()
	var fallbacks []chat.Fallback
	for _, call := range calls {
		if !r.waiting[call.ID] {
			r.waiting[call.ID] = true
			fallbacks = append(fallbacks, chat.Fallback{CallID: call.ID, Outcome: chat.OutcomeNotRun})
		}
	}
	if fallbacks != nil {
		_ = r.chat.Record(chat.Entry{Fallbacks: fallbacks}) // without it, a crash only leaves their results unknown
	}
}

// release notes that a call is about to begin. If that fails it must not, since it is on record as waiting.
func (r *waitList) release(c *pendingCall) error {
	r.mu.Lock()
	defer r.mu.Unlock()
	if !r.waiting[c.ID] {
		return nil
	}
	delete(r.waiting, c.ID)
	return r.chat.Record(
		chat.Entry{Fallbacks: []chat.Fallback{{CallID: c.ID, Outcome: chat.OutcomeInterrupted, Why: c.why}}},
	)
}

func callsOf(passages []*pendingCall) (calls []chat.Call) {
	for _, c := range passages {
		calls = append(calls, c.Call)
	}
	return calls
}
