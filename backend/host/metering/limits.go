package metering

import (
	"strconv"
	"time"

	"gander/backend/chat"
	"gander/backend/model/compact"
	"gander/backend/model/modelservice"
	"gander/backend/model/provider"
)

// checkLimits fails if a request would take the month or the task past a limit.
func (m Meters) checkLimits(account Account, request provider.Request, rate modelservice.Rate) error {
	current, err := m.Settings.Read()
	if err != nil {
		return err
	}
	limits := current.Limits
	if limits.Month == 0 && limits.Task == 0 && limits.Tokens == 0 {
		return nil
	}
	month, task, err := m.Ledger.Spent(account.Task, account.Began, time.Now())
	if err != nil {
		return err
	}
	tokens := compact.Tokens(request)
	dollars := rate.Of(chat.Usage{Input: tokens, Cached: compact.Cached(request)})

	// After a pause the first request goes out, or one that is dearer than the limit could never be made.
	hasTaskLimits := account.Task.Seq != 0 && (task.Requests > 0 || !account.AfterLimit)
	passesMonth := limits.Month > 0 && month.Dollars+dollars > limits.Month
	passesTask := hasTaskLimits && limits.Task > 0 && task.Dollars+dollars > limits.Task
	countsTokens := hasTaskLimits && limits.Tokens > 0 && task.EstimatedTokens > 0 && rate.Estimated
	switch {
	case passesMonth && (month.Estimated > 0 || rate.Estimated && month.Dollars <= limits.Month):
		return limitReached("problem.monthLimitEstimated", money(limits.Month))
	case passesMonth:
		return limitReached("problem.monthLimit", money(limits.Month))
	case passesTask && (task.Estimated > 0 || rate.Estimated):
		return limitReached("problem.taskLimitEstimated", money(limits.Task))
	case passesTask:
		return limitReached("problem.taskLimit", money(limits.Task))
	case countsTokens && task.EstimatedTokens+tokens > limits.Tokens:
		millions := strconv.FormatFloat(float64(limits.Tokens)/1e6, 'f', -1, 64)
		return limitReached("problem.tokenLimit", millions)
	}
	return nil
}

func limitReached(key, limit string) error {
	return &chat.Problem{Phrase: chat.NewPhrase(key, "limit", limit), Remedy: chat.RemedyLimits, Calm: true}
}
