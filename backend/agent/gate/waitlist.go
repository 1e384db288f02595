package gate

import (
	"sync"

	"gander/backend/chat"
)

// A waitList writes down which calls of a reply are waiting, so that after a crash they are known not to have run.
// A call that begins at once is never written down, which spares the usual step a commit.
type waitList struct {
	chat Chat

	mu sync.Mutex
	// waiting holds the ids of the calls that are on record as waiting.
	waiting map[string]bool
}

func newWaitList(of Chat) *waitList { return &waitList{chat: of, waiting: map[string]bool{}} }

// hold notes calls that have not begun, and will not before [waitList.release].
func (w *waitList) hold(calls []chat.Call) {
	w.mu.Lock()
	defer w.mu.Unlock()
	var fallbacks []chat.Fallback
	for _, call := range calls {
		if !w.waiting[call.ID] {
			w.waiting[call.ID] = true
			fallbacks = append(fallbacks, chat.Fallback{CallID: call.ID, Outcome: chat.OutcomeNotRun})
		}
	}
	if fallbacks != nil {
		// Without this entry a crash only leaves the results unknown, so the calls go on.
		_ = w.chat.Record(chat.Entry{Fallbacks: fallbacks})
	}
}

// release notes that a call is about to begin. If that fails it must not, since it is on record as waiting.
func (w *waitList) release(c *pendingCall) error {
	w.mu.Lock()
	defer w.mu.Unlock()
	if !w.waiting[c.ID] {
		return nil
	}
	delete(w.waiting, c.ID)
	begun := chat.Fallback{CallID: c.ID, Outcome: chat.OutcomeInterrupted, Why: c.why}
	return w.chat.Record(chat.Entry{Fallbacks: []chat.Fallback{begun}})
}

func callsOf(batch []*pendingCall) (calls []chat.Call) {
	for _, c := range batch {
		calls = append(calls, c.Call)
	}
	return calls
}
