package gate

import (
	"time"

	"gander/backend/chat"
)

// replacesFile reports whether a file tool would put new content in the place of all that a file holds.
func (c *pendingCall) replacesFile() bool { return c.hasEffect("effect.replacesFile") }

// asReplacing describes a call whose arguments alone do not tell that its file is there already.
func (g Gate) asReplacing(c *pendingCall) chat.Action {
	action := g.Describe(c.Call)
	action.Verb = chat.VerbReplace
	return action
}

// plannedAction returns the words for a call's step where its plan knows more than its arguments, or else nil.
func (g Gate) plannedAction(c *pendingCall, outcome chat.Outcome) *chat.Action {
	switch {
	case c.replacesFile():
		return new(g.asReplacing(c))
	case c.plan.Files > 1 && (outcome == chat.OutcomeDone || outcome == chat.OutcomeDeclined):
		action := g.Describe(c.Call)
		action.Count = c.plan.Files
		return &action
	default:
		return nil
	}
}

// firstProgress says that a call has begun. It tells what the call replaces, which no dialog has shown if it runs
// unasked.
func (g Gate) firstProgress(c *pendingCall, started time.Time) chat.Progress {
	progress := chat.Progress{CallID: c.ID, Started: started}
	if c.plan.Replaces != nil && c.plan.Place != "" {
		progress.Place = c.plan.Place
		progress.Diff = g.Secrets.Redact(c.plan.Diff)
	}
	return progress
}
