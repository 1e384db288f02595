package tasks

import (
	"context"
	"slices"
	"strings"

	"gander/backend/chat"
	"gander/backend/host/session"
)

// A stop check runs when the model wants to finish, and may send it on with a nudge. These are the nudges, and how
// often each is given for one message.
const (
	subTasksEndedNudge     = "These sub-tasks have ended. Call load with each id, and then give your answer."
	maxSubTasksEndedNudges = 2

	finalOutputNudge     = "You have not given your final answer. Call " + chat.FinalTool + " now."
	maxFinalOutputNudges = 3

	stopHookNudge     = "You may not finish yet."
	maxStopHookNudges = 8
)

// checkSubTasks waits for the sub-tasks, and has the model load their results.
// No sub-task outlives its task, so that Stop, the limits and undo cover it.
func (s *stepper) checkSubTasks(ctx context.Context, _ []chat.Entry) ([]chat.Entry, error) {
	var ids []string
	for chatID, sub := range s.session.Unreported(s.task) {
		userWrote, err := s.awaitSubTask(ctx, sub)
		if err != nil {
			return nil, err
		}
		if userWrote {
			return []chat.Entry{chat.Nudge("Some sub-tasks are still at work.", "")}, nil
		}
		_, callID := chat.SplitSubTaskID(chatID)
		ids = append(ids, callID)
	}
	if len(ids) == 0 || chat.Nudges(s.session.Entries(), subTasksEndedNudge) >= maxSubTasksEndedNudges {
		return nil, nil
	}
	slices.Sort(ids)
	return []chat.Entry{chat.Nudge(subTasksEndedNudge, strings.Join(ids, ", "))}, nil
}

// awaitSubTask waits until a sub-task has ended, or the user has written something that the model has not seen.
func (s *stepper) awaitSubTask(ctx context.Context, sub *session.Task) (userWrote bool, _ error) {
	for {
		select {
		case <-sub.Done():
			return false, nil
		case <-ctx.Done():
			return false, ctx.Err()
		case <-s.task.Steered():
			if chat.HasUnsentInput(s.session.Entries()) {
				return true, nil
			}
		}
	}
}

// checkFinalOutput insists on the answer that a recipe's schema asks for.
func (s *stepper) checkFinalOutput(_ context.Context, entries []chat.Entry) ([]chat.Entry, error) {
	if requiredSchema(s.session.Summary(), entries) == "" || chat.FinalOutput(entries) != nil {
		return nil, nil
	}
	if chat.Nudges(entries, finalOutputNudge) >= maxFinalOutputNudges {
		return nil, chat.NewProblem("problem.noFinalOutput")
	}
	return []chat.Entry{chat.Nudge(finalOutputNudge, "")}, nil
}

// checkRecipes runs the commands with which recipes test the model's work.
func (s *stepper) checkRecipes(ctx context.Context, entries []chat.Entry) ([]chat.Entry, error) {
	for _, ref := range activeRecipes(s.session.Summary(), entries) {
		if ref.Retry == nil {
			continue
		}
		if again, err := s.runRecipeChecks(ctx, ref.Retry, entries); again != nil || err != nil {
			return again, err
		}
	}
	return nil, nil
}

// checkStopHooks lets the plugins' hooks send the model on. They have no say in a sub-task.
func (s *stepper) checkStopHooks(ctx context.Context, entries []chat.Entry) ([]chat.Entry, error) {
	if s.session.Parent() != nil {
		return nil, nil
	}
	runner := s.hooks()
	denial := runner.Stop(ctx, entries)
	if denial == "" {
		return nil, nil
	}
	if chat.Nudges(entries, stopHookNudge) < maxStopHookNudges {
		return []chat.Entry{chat.Nudge(stopHookNudge, denial)}, nil
	}
	runner.Notice(&chat.Problem{Phrase: chat.NewPhrase("problem.hookInsists"), Detail: denial, Calm: true})
	return nil, nil
}
