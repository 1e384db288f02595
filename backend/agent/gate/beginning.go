package gate

import (
	"time"

	"gander/backend/chat"
)

// firstProgress is a call's first progress. It tells what the call replaces, which no dialog has shown if it runs unasked.
func (g Gate) firstProgress(c *pendingCall, started time.Time) chat.Progress {
	progress := chat.Progress{CallID: c.ID, Started: started}
	if c.plan.Replaces != nil && c.plan.Place != "" {
		progress.Place = c.plan.Place
		progress.Diff = g.Secrets.Redact(c.plan.Diff)
	}
	return progress
}
