package agent

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"

	"gander/backend/chat"
	"gander/backend/model/provider"
)

// DefaultMaxTurns is how often a task asks the model before it checks with the user.
const DefaultMaxTurns = 1000

// A step, or a round of steps, that brings nothing new this often warns the model, and then pauses the task.
const (
	warnAt  = 3
	pauseAt = 5
	warning = "You keep making the same calls and getting the same results. " +
		"Do something else, or tell the user what is in the way."
)

// ErrOutdated is a provider's way to have its step prepared anew.
var ErrOutdated = errors.New("the step is out of date")

// A Transcript is the chat that the loop works on.
type Transcript interface {
	// Entries returns the whole history.
	Entries() []chat.Entry
	// Record stores entries, and only then announces them.
	Record(entries ...chat.Entry) error
	// Show announces a piece of a reply.
	Show(delta chat.Delta)
}

// A Toolbox runs the calls of one reply.
type Toolbox interface {
	// Describe puts a call into plain words.
	Describe(call chat.Call) chat.Action
	// Run passes exactly one result for each call to record, also when ctx ends.
	// It fails only if record does.
	Run(ctx context.Context, calls []chat.Call, record func(chat.Result) error) error
}

// A Step is what one turn works with. It is prepared anew each turn, so that a
// change of model, mode or tools takes hold in mid-task.
type Step struct {
	Provider provider.Provider
	// Request has no Messages yet; the loop fills them in.
	Request provider.Request
	// Context becomes [chat.Entry.Context].
	Context string
	Tools   Toolbox
	// Fit, if set, returns a call's arguments in the form that its tool takes.
	Fit func(call chat.Call) json.RawMessage
}

// An Agent works on one task.
type Agent struct {
	Chat     Transcript
	Prepare  func(ctx context.Context, turnsLeft int) (Step, error)
	MaxTurns int
	// MaxRepeats takes the place of pauseAt, if it is set.
	MaxRepeats int
	// Checks are asked in order. None can overrule the turn cap, or Stop.
	Checks []StopCheck
}

// Run works until the model has nothing more to call, and says why it ended.
func (a Agent) Run(ctx context.Context) chat.End {
	// Any step counts as one repeat, so the limit is at least two.
	limit := max(cmp.Or(a.MaxRepeats, pauseAt), 2)
	for turnsLeft := a.MaxTurns; turnsLeft > 0; turnsLeft-- {
		repeats := chat.Repeats(a.Chat.Entries(), limit)
		if repeats == limit {
			return chat.End{Reason: chat.ReasonRepeating}
		}
		reply, err := a.turn(ctx, turnsLeft, repeats >= warnAt)
		goesOn := len(reply.Calls) > 0
		if err == nil && !goesOn && !reply.Truncated {
			goesOn, err = a.objection(ctx)
		}
		switch {
		case ctx.Err() != nil:
			return chat.End{Reason: chat.ReasonStopped}
		case errors.Is(err, ErrOutdated):
			// The model has not had this turn, so it does not count.
			turnsLeft++
		case err != nil:
			return Failed(err)
		case goesOn:
			continue
		case reply.Truncated:
			return chat.End{Reason: chat.ReasonTruncated}
		default:
			return chat.End{Reason: chat.ReasonDone}
		}
	}
	return chat.End{Reason: chat.ReasonTurnLimit}
}

// Failed returns the end of a task that met an error. A spending limit only pauses it.
func Failed(err error) chat.End {
	end := chat.End{Reason: chat.ReasonFailed, Problem: chat.AsProblem(err)}
	if end.Problem.Remedy == chat.RemedyLimits {
		end.Reason = chat.ReasonSpendLimit
	}
	return end
}

// objection records the entries of the first check that objects to stopping, and reports whether there was one.
func (a Agent) objection(ctx context.Context) (bool, error) {
	for _, check := range a.Checks {
		entries, err := check(ctx, a.Chat.Entries())
		if err != nil {
			return false, err
		}
		if entries != nil {
			return true, a.Chat.Record(entries...)
		}
	}
	return false, nil
}

// turn asks the model once, and runs the calls in its reply.
func (a Agent) turn(ctx context.Context, turnsLeft int, warn bool) (chat.Reply, error) {
	step, err := a.Prepare(ctx, turnsLeft)
	if err != nil {
		return chat.Reply{}, err
	}
	if warn {
		step.Context = chat.TurnContext(warning) + "\n" + step.Context
	}
	reply, err := a.ask(ctx, step)
	if err != nil {
		return reply, err
	}
	return reply, step.Tools.Run(ctx, reply.Calls, func(result chat.Result) error {
		return a.Chat.Record(chat.Entry{Result: &result})
	})
}

// ask gets one reply and stores it, so that its calls are on disk before they run.
func (a Agent) ask(ctx context.Context, step Step) (chat.Reply, error) {
	if err := a.Chat.Record(chat.Entry{Context: step.Context}); err != nil {
		return chat.Reply{}, err
	}
	step.Request.Messages = chat.Messages(a.Chat.Entries(), step.Request.Model)

	reply, askErr := step.Provider.Reply(ctx, step.Request, a.Chat.Show)
	if askErr != nil && reply.Empty() {
		return reply, askErr
	}
	// Words that the user saw before pressing Stop are kept too.
	for i, call := range reply.Calls {
		// The call is stored as it is fitted, so that its row, its dialog and its run agree.
		if step.Fit != nil {
			call.Arguments = step.Fit(call)
		}
		call.Action = step.Tools.Describe(call)
		reply.Calls[i] = call
	}
	if err := a.Chat.Record(chat.Entry{Reply: &reply}); err != nil {
		return reply, err
	}
	return reply, askErr
}
