package subtasks

import (
	"cmp"
	"context"
	"fmt"
	"strings"
	"time"

	"gander/backend/builtin/summon"
	"gander/backend/chat"
	"gander/backend/extension/tool"
	"gander/backend/host/session"
	"gander/backend/platform/locale"
)

// The report on an unfinished sub-task holds so much of the end of what it has said.
const wordsSoFarBytes = 8000

// A SubTaskStatus is how far a sub-task has come.
type SubTaskStatus struct {
	Turns int `json:"turns"`
	// Latest is its latest call.
	Latest *chat.Action `json:"latest,omitzero"`
	// End is set once it has ended.
	End *chat.End `json:"end,omitzero"`
}

// Status returns how far the sub-task with a chat id has come.
func (d *Delegator) Status(chatID string) (SubTaskStatus, error) {
	view, err := d.deps.Chats.View(chatID)
	return statusOf(view.Entries), err
}

func statusOf(entries []chat.Entry) SubTaskStatus {
	var status SubTaskStatus
	for _, entry := range entries {
		status.End = cmp.Or(entry.End, status.End)
		if entry.Reply == nil {
			continue
		}
		status.Turns++
		if calls := entry.Reply.Calls; len(calls) > 0 {
			status.Latest = &calls[len(calls)-1].Action
		}
	}
	return status
}

// Report waits for the end of a sub-task, and returns its result for the parent's model.
// With peek it does not wait, and with cancel it stops the sub-task first.
func (d *Delegator) Report(ctx context.Context, chatID, id string, peek, cancel bool) (tool.Output, error) {
	subID := chat.SubTaskID(chatID, id)
	if id == "" || !d.deps.Chats.Has(subID) {
		return tool.Output{}, summon.ErrNoTask
	}
	waits := cancel || !peek
	var output tool.Output
	err := d.deps.Chats.With(subID, func(sub *session.Session) error {
		if task := sub.Task(); task != nil && waits {
			if cancel {
				task.Cancel()
			}
			select {
			case <-task.Done():
			case <-ctx.Done():
				return ctx.Err()
			}
		}
		output = reportOn(sub)
		return nil
	})
	if err != nil || !waits {
		return output, err
	}
	return output, d.deps.Chats.With(chatID, func(parent *session.Session) error {
		parent.MarkReported(subID)
		return nil
	})
}

// reportOn returns a sub-task's result. It is as private, untrusted and lasting as anything that went into it.
func reportOn(sub *session.Session) tool.Output {
	view := sub.View()
	var output tool.Output
	for _, entry := range view.Entries {
		if result := entry.Result; result != nil {
			output.Private = output.Private || result.Private
			output.Untrusted = output.Untrusted || result.Untrusted
			output.Lasting = output.Lasting || result.Lasting
			output.Sources = append(output.Sources, result.Sources...)
		} else if entry.Hint != nil {
			output.Untrusted = output.Untrusted || entry.Hint.Untrusted
		}
	}
	status := statusOf(view.Entries)
	progress := fmt.Sprintf("Turns taken: %d.", status.Turns)
	soFar := "Its words so far:\n" + wordsSoFar(view)
	switch {
	case status.End == nil:
		idle := time.Since(sub.LastEventAt()).Round(time.Second)
		output.Text = fmt.Sprintf("It is at work. %s Idle for %s. %s", progress, idle, soFar)
	case status.End.Reason == chat.ReasonDone:
		output.Text = cmp.Or(chat.FinalAnswer(view.Entries), "It ended without a word.")
	default:
		output.Text = fmt.Sprintf("It did not finish (%s). %s %s", whyEnded(*status.End), progress, soFar)
	}
	return output
}

func wordsSoFar(view chat.View) string {
	var texts []string
	for _, entry := range view.Entries {
		if entry.Reply != nil && strings.TrimSpace(entry.Reply.Text) != "" {
			texts = append(texts, entry.Reply.Text)
		}
	}
	all := strings.TrimSpace(strings.Join(append(texts, view.Draft.Text), "\n"))
	return cmp.Or(chat.Tail(all, wordsSoFarBytes), "Nothing.")
}

func whyEnded(end chat.End) string {
	if end.Problem != nil {
		return strings.TrimSpace(locale.Text(end.Problem.Phrase) + " " + end.Problem.Detail)
	}
	return locale.Text(chat.NewPhrase("end." + string(end.Reason)))
}
