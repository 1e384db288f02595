package gate

import (
	"context"
	"errors"
	"strings"

	"gander/backend/chat"
	"gander/backend/extension/tool"
	"gander/backend/platform/invisible"
)

// askMidCall asks about something that comes up while a call runs, such as a connection.
// The answer gets an entry of its own, since the call's result tells only who allowed the call.
func (g Gate) askMidCall(ctx context.Context, approval chat.Approval) *refusal {
	why, refused := g.requestApproval(ctx, approval, "")
	decision := chat.Decision{
		ID:      chat.NewCallID(),
		Action:  approval.Previews[0].Action,
		Outcome: chat.OutcomeDone,
		Why:     why,
	}
	if refused != nil {
		decision.Outcome = refused.outcome
		decision.Why = refused.why
	}
	if decision.Outcome != chat.OutcomeStopped { // then there was no answer
		_ = g.Chat.Record(chat.Entry{Decision: &decision}) // if the disk is failing, the result will say so
	}
	return refused
}

// ask puts a connection to the user, and returns the error that a No is for the tool.
func (l *egress) ask(ctx context.Context, approval chat.Approval) error {
	refused := l.gate.askMidCall(ctx, approval)
	if refused != nil {
		l.refused.Store(refused)
		return errors.New(strings.TrimPrefix(refused.text, "Not run: "))
	}
	l.allowed.Store(true)
	return nil
}

// applyConnectionAnswers makes the user's word on a connection that of the call, if the call is little else, as fetching a page is.
// A command has run whatever the answer.
func (c *pendingCall) applyConnectionAnswers(result *chat.Result) {
	if c.egress == nil || c.tool.Reach == tool.ReachSandbox {
		return
	}
	if refused := c.egress.refused.Load(); refused != nil && result.Outcome == chat.OutcomeFailed {
		result.Outcome = refused.outcome
		result.Why = refused.why
		result.Lasting = false
	} else if c.egress.allowed.Load() {
		result.Why = chat.NewPhrase("why.you")
	}
}

// refusedResult returns the result of a call that has been refused.
func (g Gate) refusedResult(c *pendingCall) chat.Result {
	result := chat.Result{
		CallID:  c.ID,
		Outcome: c.refusal.outcome,
		Text:    invisible.Reveal(c.refusal.text),
		Why:     c.refusal.why,
	}
	if result.Why.Key == "" && c.approved != nil {
		result.Why = c.approved.why // the yes was given, though nothing came of it
	}
	result.Action = g.plannedAction(c, result.Outcome)
	// The arguments of a batch do not tell its files, so its step would name none.
	if action := g.Describe(c.Call); action.Object == "" && c.plan.Moves != nil {
		result.Action = new(revealed(chat.PartOfBatch(action.Verb, nil, c.plan.Moves)))
	}
	return result
}
