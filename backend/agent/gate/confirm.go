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
	var shared privateHosts
	for _, call := range calls {
		batch = append(
			batch,
			&pendingCall{Call: call, tool: g.Tools.Lookup(call.Tool), outdated: len(calls) > 1, privateHosts: &shared},
		)
	}
	if broken := catchPanic(func() { g.inspectAndAsk(ctx, batch, count) }); broken != nil {
		for _, c := range batch {
			c.refusal = cmp.Or(c.refusal, panicked(broken))
		}
	}
	return batch
}

func (g Gate) inspectAndAsk(ctx context.Context, batch []*pendingCall, count int) {
	g.inspectInOrder(ctx, batch)
	for _, c := range batch {
		count += max(c.plan.Count, 0)
	}
	hasNews := false
	for _, c := range batch {
		c.opinions = g.secondOpinions(ctx, c)
		c.batchCount = count
		hasNews = hasNews || c.opinions != nil || count > max(c.plan.Count, fewFiles)
	}
	if hasNews {
		g.inspectInOrder(ctx, batch)
	}
	for _, first := range batch {
		if first.asks && first.approved == nil && first.refusal == nil {
			g.ask(ctx, batch, first.tool)
		}
	}
}

// ask shows the user those of a batch's calls of one tool that need a yes, and leaves each approved or refused.
func (g Gate) ask(ctx context.Context, batch []*pendingCall, tool *tool.Tool) {
	calls := slices.DeleteFunc(
		slices.Clone(batch),
		func(c *pendingCall) bool { return !c.asks || c.refusal != nil || c.tool != tool },
	)
	for len(calls) > 0 {
		g.waiting.hold(callsOf(batch))
		why, refused := g.requestApproval(ctx, g.approval(ctx, calls), tool.Definition)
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

// changedSinceApproval inspects a batch again after a yes to some of its calls, and reports whether those would now do something else.
// A dialog can wait for hours, and a yes does not cover what was saved in the meantime.
func (g Gate) changedSinceApproval(ctx context.Context, batch, approved []*pendingCall) (altered bool) {
	g.inspectInOrder(ctx, batch)
	for _, c := range approved {
		shown := c.approved.plan
		altered = altered ||
			c.refusal == nil && (!reflect.DeepEqual(c.plan.Preview, shown.Preview) || !c.replacesAsShown(shown))
		c.why = c.approved.why
	}
	return altered
}

// requestApproval asks, and records the grants that the user has taken. It returns why the answer is a yes, or else the refusal.
func (g Gate) requestApproval(ctx context.Context, approval chat.Approval, definition string) (chat.Phrase, *refusal) {
	answer, err := g.Ask(ctx, chat.Request{ChatID: g.Chat.Summary().ID, Approval: &approval})
	switch {
	case errors.Is(err, confirm.ErrUnattended):
		return chat.Phrase{}, declined(
			"why.unattended",
			"this needs the user's approval, and nobody is there to give it. Do not try another way; say what you would have done.",
		)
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
		return chat.Phrase{}, declined(
			"why.declined",
			"the user declined. Do not try it again or another way; ask what they would like.",
		)
	}
}

// saveOffer keeps an offer. For a tool that has changed it takes the place of all that was allowed before, which would else hold again.
func (g Gate) saveOffer(offer []chat.Grant, definition string) error {
	var ruleErr error
	err := g.Grants.Update(func(book *grant.Grants) {
		for _, granted := range offer {
			if old, pinned := book.Definitions[granted.Tool]; pinned && old != definition {
				book.All = slices.DeleteFunc(
					book.All,
					func(earlier chat.Grant) bool { return earlier.Tool == granted.Tool },
				)
				if current, _ := g.Settings.Read(); current.RuleFor(granted.Tool) == settings.RuleAlways {
					ruleErr = g.Settings.Apply(settings.PermissionKey(granted.Tool).Unset())
					if ruleErr != nil {
						return
					}
				}
			}
			if granted.Tool != "" && definition != "" {
				book.Pin(granted.Tool, definition)
			}
			book.Add(granted)
		}
	})
	return errors.Join(err, ruleErr)
}
