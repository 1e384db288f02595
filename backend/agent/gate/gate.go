// Package gate is the one path that every tool call takes: plan, inspect, confirm,
// hooks, checkpoint, call, trim. No tool asks for permission by itself.
package gate

import (
	"context"
	"errors"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"

	"gander/backend/agent/classifier"
	"gander/backend/chat"
	"gander/backend/extension/tool"
	"gander/backend/platform/invisible"
	"gander/backend/platform/locale"
	"gander/backend/safety/undo"
)

const maxParallel = 16

// A Chat is the chat that the calls belong to.
type Chat interface {
	// Summary is read anew for each call, so that a stricter mode takes hold at once.
	Summary() chat.Summary
	Entries() []chat.Entry
	// Record adds to the history.
	Record(entries ...chat.Entry) error
	Progress(chat.Progress)
	// Notice tells the user something, once in a chat.
	Notice(*chat.Problem) error
	// Attach saves a file beside the chat, in the folder that Attachments names, and returns its path.
	Attach(name string, data []byte) (string, error)
	Attachments() string
	// FilesSeen is what its model knows of the files that it has read and written.
	FilesSeen() chat.SeenFiles
	// MadeEarlier reports whether content with this sum was made by the chat's parent, or by an earlier run of its schedule.
	MadeEarlier(sum string) bool
}

// A Hooks is told of each call that has been allowed, and may still deny it with a reason.
type Hooks interface {
	Before(ctx context.Context, use PlannedCall) (denial string)
	After(ctx context.Context, use PlannedCall, succeeded bool)
}

// A PlannedCall is a call with its tool and its plan.
type PlannedCall struct {
	chat.Call
	Tool *tool.Tool
	Plan tool.Plan
}

// A Gate runs the calls of one reply. It is an agent.Toolbox.
type Gate struct {
	*Shared
	Chat   Chat
	Folder string   // the one that Tools were started in
	Set    undo.Set // that their changes go into
	Tools  *tool.Set
	Ask    func(context.Context, chat.Request) (chat.Answer, error)
	Sample classifier.Model
	// Hooks may be nil.
	Hooks Hooks
	// Readable holds further folders that calls may read.
	Readable []string
	// MaxResult is how many bytes of one result the model has room for, if that is fewer than usual.
	MaxResult int

	toApp   func(tool.Output) // set while the call is an app's
	waiting *waitList
}

// Describe puts a call into plain words.
func (g Gate) Describe(call chat.Call) chat.Action {
	called := g.Tools.Lookup(call.Tool)
	var action chat.Action
	if called == nil || catchPanic(func() { action = called.Describe(g.Folder, call.Arguments) }) != nil {
		return chat.Action{Verb: chat.VerbUse, Object: chat.Excerpt(call.Tool, chat.MaxToolName)}
	}
	action.Object = invisible.Reveal(action.Object)
	action.Lasting = called.Reach == tool.ReachService && !called.ReadOnly && !called.Unhinted
	return action
}

// Run passes exactly one result for each call to record. Read-only calls run
// side by side; any other waits for those before it, and holds up those after it.
func (g Gate) Run(ctx context.Context, calls []chat.Call, record func(chat.Result) error) error {
	g.waiting = newWaitList(g.Chat)
	g.judgeReadOnly(ctx, calls)
	unasked := 0 // files that this reply changes with no dialog
	for len(calls) > 0 {
		batch, readOnly := g.nextBatch(calls)
		calls = calls[len(batch):]
		g.waiting.hold(calls)

		group, groupCtx := errgroup.WithContext(ctx)
		group.SetLimit(1)
		if readOnly {
			group.SetLimit(maxParallel)
		}
		for _, c := range g.confirm(ctx, batch, unasked) {
			if !c.asks && c.approved == nil {
				unasked += max(c.plan.Count, 0)
			}
			group.Go(func() error { return record(g.runCall(groupCtx, c)) })
		}
		if err := group.Wait(); err != nil {
			return err
		}
	}
	return nil
}

// nextBatch returns the leading calls that belong together: all that only read,
// or all that use the same tool, which the user can approve as one.
func (g Gate) nextBatch(calls []chat.Call) (batch []chat.Call, readOnly bool) {
	reads := func(call chat.Call) bool {
		tool := g.Tools.Lookup(call.Tool)
		return tool != nil && tool.ReadOnly
	}
	readOnly = reads(calls[0])
	n := 1
	for n < len(calls) && (readOnly && reads(calls[n]) || calls[n].Tool == calls[0].Tool) {
		n++
	}
	return calls[:n], readOnly
}

// runCall takes one call the rest of the way.
func (g Gate) runCall(ctx context.Context, c *pendingCall) (result chat.Result) {
	if broken := catchPanic(func() { g.checkAgain(ctx, c) }); broken != nil {
		c.refusal = panicked(broken)
	}
	broken := catchPanic(func() {
		if c.refusal != nil {
			result = g.refusedResult(c)
		} else {
			result = g.execute(ctx, c)
		}
	})
	if broken != nil {
		text := "Error: Gander broke while it dealt with this call, which may be partly done: " + g.Secrets.Redact(
			broken.Error(),
		)
		return chat.Result{
			CallID:  c.ID,
			Outcome: chat.OutcomeFailed,
			Text:    text,
			Why:     c.why,
			Lasting: c.tool != nil && c.isLasting(),
		}
	}
	return result
}

// checkAgain makes the last checks before a call begins, and leaves it refused if one fails.
func (g Gate) checkAgain(ctx context.Context, c *pendingCall) {
	// Earlier calls, or a stricter mode, may have changed what it would do and whether it may.
	if c.outdated && c.refusal == nil {
		g.inspectOn(ctx, c, nil)
		if c.refusal == nil && !c.isCovered() {
			g.ask(ctx, []*pendingCall{c}, c.tool)
		}
	}
	if c.refusal == nil && c.plan.Err == nil && g.Hooks != nil {
		if denial := g.Hooks.Before(ctx, c.planned()); denial != "" {
			c.refusal = declined("why.hook", denial)
		}
	}
	if c.refusal == nil && ctx.Err() != nil {
		c.refusal = stopped()
	}
	if c.refusal != nil {
		return
	}
	if err := g.waiting.release(c); err != nil {
		c.refusal = failed("the chat could not be saved: " + errorForModel(err))
	}
}

// execute calls the tool, unless its plan has failed: that has been neither approved nor prepared for undoing.
func (g Gate) execute(ctx context.Context, c *pendingCall) chat.Result {
	started := time.Now()
	progress := func(output string) {
		g.Chat.Progress(
			chat.Progress{
				CallID:  c.ID,
				Started: started,
				Output:  chat.Tail(g.Secrets.Redact(output), maxProgressBytes),
			},
		)
	}
	var output tool.Output
	err := c.plan.Err
	if err == nil {
		g.Chat.Progress(g.firstProgress(c, started))
		err = g.makeFolders(ctx, c, progress)
	}
	if err == nil {
		output, err = g.callWithUndo(ctx, c, progress)
	}

	result := chat.Result{
		CallID:  c.ID,
		Outcome: chat.OutcomeDone,
		Millis:  time.Since(started).Milliseconds(),
		Action:  output.Action,
	}
	result.Loads = output.Loads
	result.Skill = output.Skill
	result.Checklist = revealed(output.Checklist)
	result.Why = c.why
	result.Lasting = c.isLasting() || output.Lasting
	private, untrusted := c.taint()
	result.Private = private || output.Private
	result.Untrusted = untrusted || output.Untrusted
	result.Sources = revealed(output.Sources)
	result.Chart = revealed(output.Chart)
	switch {
	case err != nil && errors.Is(ctx.Err(), context.Canceled):
		result.Outcome = chat.OutcomeStopped
		output.Text = "The user stopped this call while it ran. It may be partly done."
	case err != nil:
		result.Outcome = chat.OutcomeFailed
		output.Text = "Error: " + errorForModel(err)
	case output.Failed:
		result.Outcome = chat.OutcomeFailed
		output.Text = "Error: " + output.Text
	}
	if result.Action == nil {
		result.Action = g.plannedAction(c, result.Outcome)
	}
	c.applyConnectionAnswers(&result)
	return g.trim(result, output)
}

func (g Gate) call(ctx context.Context, c *pendingCall, progress func(string)) (tool.Output, error) {
	call := tool.Invocation{
		ChatID:         g.Chat.Summary().ID,
		CallID:         c.ID,
		Folder:         g.Folder,
		Arguments:      c.Arguments,
		Plan:           c.plan,
		Fence:          c.fence,
		Progress:       progress,
		Ask:            g.Ask,
		Sample:         g.Sample,
		MaxResultBytes: g.MaxResult,
	}
	c.egress = &egress{gate: g, call: c}
	call.HTTP = g.Network.Guarded(c.egress.checkRequest)
	call.Waited = c.egress.waited
	if c.tool.Reach == tool.ReachSandbox && !c.confined && !c.readOnly && c.approved == nil {
		_ = g.Chat.Notice(
			&chat.Problem{Phrase: chat.NewPhrase("effect.noSandbox"), Calm: true},
		) // if the disk is failing, the result will say so
	}
	output, err := g.supervise(ctx, c, call)
	// While the call is still watched, so that what a hook does to its files can be undone with it.
	if g.Hooks != nil {
		g.Hooks.After(ctx, c.planned(), err == nil && !output.Failed)
	}
	return output, err
}

func errorForModel(err error) string {
	if problem, ok := errors.AsType[*chat.Problem](err); ok {
		return strings.TrimSpace(locale.Text(problem.Phrase) + " " + problem.Detail)
	}
	return err.Error()
}
