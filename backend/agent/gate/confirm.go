package gate

import (
	"cmp"
	"context"
	"errors"
	"log/slog"
	"reflect"
	"slices"

	"gander/backend/agent/confirm"
	"gander/backend/chat"
	"gander/backend/extension/tool"
	"gander/backend/platform/settings"
	"gander/backend/safety/grant"
)

// confirm inspects a batch, and asks about the calls that need it, once for each tool.
// count is how many files have been changed before it.
func (g Gate) confirm(ctx context.Context, calls []chat.Call, count int) []*pendingCall {
	var batch []*pendingCall
	var hosts privateHosts
	for _, call := range calls {
		batch = append(batch, &pendingCall{
			Call:         call,
			tool:         g.Tools.Lookup(call.Tool),
			outdated:     len(calls) > 1,
			privateHosts: &hosts,
		})
	}
	if cause := catchPanic(func() { g.inspectAndAsk(ctx, batch, count) }); cause != nil {
		for _, c := range batch {
			c.refusal = cmp.Or(c.refusal, panicked(cause))
		}
	}
	return batch
}

// inspectAndAsk inspects a batch a second time if the second opinions, or the number of files that the whole batch
// changes, could alter a decision.
func (g Gate) inspectAndAsk(ctx context.Context, batch []*pendingCall, count int) {
	g.inspectInOrder(ctx, batch)
	for _, c := range batch {
		count += max(c.plan.Count, 0)
	}
	inspectAgain := false
	for _, c := range batch {
		c.opinions = g.secondOpinions(ctx, c)
		c.filesInReply = count
		inspectAgain = inspectAgain || c.opinions != nil || count > max(c.plan.Count, fewFiles)
	}
	if inspectAgain {
		g.inspectInOrder(ctx, batch)
	}
	for _, first := range batch {
		if first.asks && first.approved == nil && first.refusal == nil {
			g.ask(ctx, batch, first.tool)
		}
	}
}

// ask shows the user those of a batch's calls of one tool that need a yes, and leaves each approved or refused.
func (g Gate) ask(ctx context.Context, batch []*pendingCall, called *tool.Tool) {
	calls := slices.DeleteFunc(slices.Clone(batch), func(c *pendingCall) bool {
		return !c.asks || c.refusal != nil || c.tool != called
	})
	for len(calls) > 0 {
		g.waiting.hold(callsOf(batch))
		why, refused := g.requestApproval(ctx, g.approval(ctx, calls), called.Definition)
		for _, c := range calls {
			c.refusal = refused
			c.why = why
			c.approved = nil
			if refused == nil {
				c.approved = new(c.inspection)
				g.allowRecipient(c)
			}
		}
		if refused != nil || !g.changedSinceApproval(ctx, batch, calls) {
			return
		}
		calls = slices.DeleteFunc(calls, func(c *pendingCall) bool { return c.refusal != nil })
	}
}

// changedSinceApproval inspects a batch again after a yes to some of its calls, and reports whether those would now do
// something else. A dialog can wait for hours, and a yes does not cover what was saved in the meantime.
func (g Gate) changedSinceApproval(ctx context.Context, batch, approved []*pendingCall) (altered bool) {
	g.inspectInOrder(ctx, batch)
	for _, c := range approved {
		shown := c.approved.plan
		if c.refusal == nil && (!reflect.DeepEqual(c.plan.Preview, shown.Preview) || !c.replacesAsShown(shown)) {
			altered = true
		}
		c.why = c.approved.why
	}
	return altered
}

// requestApproval asks the user, and saves the grants that they choose. It returns the reason to run for a yes, and a
// refusal for anything else.
func (g Gate) requestApproval(ctx context.Context, approval chat.Approval, definition string) (chat.Phrase, *refusal) {
	answer, err := g.Ask(ctx, chat.Request{ChatID: g.Chat.Summary().ID, Approval: &approval})
	switch {
	case errors.Is(err, confirm.ErrUnattended):
		const message = "this needs the user's approval, and nobody is there to give it. " +
			"Do not try another way; say what you would have done."
		return chat.Phrase{}, declined("why.unattended", message)
	case err != nil:
		return chat.Phrase{}, stopped()
	case answer.Choice == chat.ChoiceAlways && answer.Offer >= 0 && answer.Offer < len(approval.Offers):
		if err := g.saveOffer(approval.Offers[answer.Offer], definition); err != nil {
			slog.Warn("the grant was not saved, so it counts once", "error", err)
		}
		return chat.NewPhrase("why.you"), nil
	case answer.Choice == chat.ChoiceYes, answer.Choice == chat.ChoiceAlways:
		return chat.NewPhrase("why.you"), nil
	case answer.Text != "":
		return chat.Phrase{}, declined("why.declined", "the user declined, and said: "+answer.Text)
	default:
		const message = "the user declined. Do not try it again or another way; ask what they would like."
		return chat.Phrase{}, declined("why.declined", message)
	}
}

// saveOffer stores the grants of an offer. For a tool that has changed, they take the place of all that was allowed
// before, which would otherwise hold again.
func (g Gate) saveOffer(offer []chat.Grant, definition string) error {
	var ruleErr error
	err := g.grants.Update(func(stored *grant.Grants) {
		for _, granted := range offer {
			if old, pinned := stored.Definitions[granted.Tool]; pinned && old != definition {
				stored.All = slices.DeleteFunc(stored.All, func(earlier chat.Grant) bool {
					return earlier.Tool == granted.Tool
				})
				ruleErr = g.dropAlwaysRule(granted.Tool)
				if ruleErr != nil {
					return
				}
			}
			if granted.Tool != "" && definition != "" {
				stored.Pin(granted.Tool, definition)
			}
			stored.Add(granted)
		}
	})
	return errors.Join(err, ruleErr)
}

// dropAlwaysRule removes the user's rule for a tool, if it is "always".
func (g Gate) dropAlwaysRule(name string) error {
	current, err := g.Settings.Read()
	if err != nil || current.RuleFor(name) != settings.RuleAlways {
		return err
	}
	return g.Settings.Apply(settings.PermissionKey(name).Unset())
}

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
	// A question that was withdrawn has no answer to record.
	if decision.Outcome != chat.OutcomeStopped {
		// If the chat cannot be written, storing the call's result ends the task with that error.
		_ = g.Chat.Record(chat.Entry{Decision: &decision})
	}
	return refused
}
