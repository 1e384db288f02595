package agent

import (
	"context"

	"gander/backend/chat"
)

// GrindTurns is the turn cap of a task that never ends by itself.
const GrindTurns = 50

// A StopCheck is asked when the model has given its closing words. It returns the entries that send it on, if it
// objects.
type StopCheck func(ctx context.Context, entries []chat.Entry) ([]chat.Entry, error)

// Goal has the model check its work once.
func Goal(_ context.Context, entries []chat.Entry) ([]chat.Entry, error) {
	const order = "Before you finish, check that this is really done, by looking at the result. Mend what is not, and then give your answer again."
	if aim, message := chat.LatestDirective(entries); aim == chat.DirectiveGoal && chat.Nudges(entries, order) == 0 {
		return []chat.Entry{chat.Nudge(order, chat.Head(message, 4000))}, nil
	}
	return nil, nil
}

// Grind never lets the model finish.
func Grind(_ context.Context, entries []chat.Entry) ([]chat.Entry, error) {
	if aim, message := chat.LatestDirective(entries); aim == chat.DirectiveGrind {
		return []chat.Entry{
			chat.Nudge(
				"The user wants you to keep at this. Find what is still missing or could be better, and do it.",
				chat.Head(message, 4000),
			),
		}, nil
	}
	return nil, nil
}
