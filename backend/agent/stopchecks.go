package agent

import (
	"context"

	"gander/backend/chat"
)

// GrindTurns is the turn cap of a task that never ends by itself.
const GrindTurns = 50

// maxReminderBytes is how much of the user's message a nudge repeats.
const maxReminderBytes = 4000

// A StopCheck is asked when the model has given its closing words. It returns the entries that send it on, if it
// objects.
type StopCheck func(ctx context.Context, entries []chat.Entry) ([]chat.Entry, error)

// Goal has the model check its work once.
func Goal(_ context.Context, entries []chat.Entry) ([]chat.Entry, error) {
	const order = "Before you finish, check that this is really done, by looking at the result. " +
		"Mend what is not, and then give your answer again."
	directive, message := chat.LatestDirective(entries)
	if directive == chat.DirectiveGoal && chat.Nudges(entries, order) == 0 {
		return []chat.Entry{chat.Nudge(order, chat.Head(message, maxReminderBytes))}, nil
	}
	return nil, nil
}

// Grind never lets the model finish.
func Grind(_ context.Context, entries []chat.Entry) ([]chat.Entry, error) {
	const order = "The user wants you to keep at this. Find what is still missing or could be better, and do it."
	if directive, message := chat.LatestDirective(entries); directive == chat.DirectiveGrind {
		return []chat.Entry{chat.Nudge(order, chat.Head(message, maxReminderBytes))}, nil
	}
	return nil, nil
}
