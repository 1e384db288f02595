package host

import (
	"cmp"
	"fmt"
	"strings"
	"time"

	"gander/backend/chat"
	"gander/backend/extension/tool"
)

// A SubTaskStatus is how far a sub-task has come.
type SubTaskStatus struct {
	Turns int `json:"turns"`
	// Latest is its latest call, and End is set once it has ended.
	Latest *chat.Action `json:"latest,omitzero"`
	End    *chat.End    `json:"end,omitzero"`
}

func standingOf(entries []chat.Entry) (standing SubTaskStatus) {
	for _, entry := range entries {
		standing.End = cmp.Or(entry.End, standing.End)
		if entry.Reply != nil {
			standing.Turns++
			if len(entry.Reply.Calls) > 0 {
				standing.Latest = &entry.Reply.Calls[len(entry.Reply.Calls)-1].Action
			}
		}
	}
	return standing
}

// SubTaskStatus returns that of a sub-task.
func (c *Chats) SubTaskStatus(id string) (SubTaskStatus, error) {
	view, err := c.View(id)
	return standingOf(view.Entries), err
}

func (o *session) report() (output tool.Output) {
	o.mu.Lock()
	entries := o.file.Entries()
	idle := time.Since(o.stirred)
	draft := o.text.String()
	o.mu.Unlock()
	standing := standingOf(entries)
	var words []string
	for _, entry := range entries {
		if result := entry.Result; result != nil {
			output.Private = output.Private || result.Private
			output.Untrusted = output.Untrusted || result.Untrusted
			output.Lasting = output.Lasting || result.Lasting
			output.Sources = append(output.Sources, result.Sources...)
		} else if entry.Hint != nil {
			output.Untrusted = output.Untrusted || entry.Hint.Untrusted
		} else if entry.Reply != nil && strings.TrimSpace(entry.Reply.Text) != "" {
			words = append(words, entry.Reply.Text)
		}
	}
	soFar := cmp.Or(chat.Tail(strings.TrimSpace(strings.Join(append(words, draft), "\n")), 8000), "Nothing.")
	switch end := standing.End; {
	case end == nil:
		output.Text = fmt.Sprintf(
			"It is at work. Turns taken: %d. Idle for %s. Its words so far:\n%s",
			standing.Turns,
			idle.Round(time.Second),
			soFar,
		)
	case end.Reason == chat.ReasonDone:
		output.Text = cmp.Or(chat.FinalAnswer(entries), "It ended without a word.")
	default:
		output.Text = fmt.Sprintf(
			"It did not finish (%s). Turns taken: %d. Its words so far:\n%s",
			whyEnded(*end),
			standing.Turns,
			soFar,
		)
	}
	return output
}
