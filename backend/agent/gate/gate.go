// Package gate is the one path that every tool call takes. No tool asks for permission by itself.
//
// [Gate.Run] cuts a reply's calls into batches, and takes each call through these stages:
//
//   - inspect.go has the tool plan the call, and gathers the facts about it.
//   - decide.go rules on those facts: allow, ask or deny.
//   - confirm.go asks the user, with the dialog that approval.go builds.
//   - checkpoint.go prepares the undo, once the hooks have agreed.
//   - supervise.go calls the tool, and sets right what its plan could not foretell.
//   - trim.go takes the secrets out of the output, and cuts it to size.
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

// maxParallel is how many read-only calls run at once.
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
	// FilesSeen returns what the chat's model knows of the files that it has read and written.
	FilesSeen() chat.SeenFiles
	// MadeEarlier reports whether content with this sum was made by the chat's parent, or by an earlier run of its
	// schedule.
	MadeEarlier(sum string) bool
}

// Hooks are told of each call that has been allowed, and may still deny it with a reason.
type Hooks interface {
	Before(ctx context.Context, call PlannedCall) (denial string)
	After(ctx context.Context, call PlannedCall, succeeded bool)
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
	Chat Chat
	// Folder is the folder that Tools were started in.
	Folder string
	// Set is the undo set that the calls' changes go into.
	Set    undo.Set
	Tools  *tool.Set
	Ask    func(context.Context, chat.Request) (chat.Answer, error)
	Sample classifier.Model
	// Hooks may be nil.
	Hooks Hooks
	// Readable holds further folders that calls may read.
	Readable []string
	// MaxResult is how many bytes of one result the model has room for, if that is fewer than usual.
	MaxResult int
	// TextOnly reports whether pictures in a result would not reach the model. It is asked at each call, since a server
	// may only just have refused one. It may be nil.
	TextOnly func() bool

	// toApp takes the tool's whole output. It is set only while the call is an app's.
	toApp   func(tool.Output)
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
// in parallel; any other waits for those before it, and holds up those after it.
func (g Gate) Run(ctx context.Context, calls []chat.Call, record func(chat.Result) error) error {
	g.waiting = newWaitList(g.Chat)
	g.judgeReadOnly(ctx, calls)
	// unasked counts the files that this reply changes with no dialog.
	unasked := 0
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
		called := g.Tools.Lookup(call.Tool)
		return called != nil && called.ReadOnly
	}
	readOnly = reads(calls[0])
	n := 1
	for n < len(calls) && (readOnly && reads(calls[n]) || calls[n].Tool == calls[0].Tool) {
		n++
	}
	return calls[:n], readOnly
}

// runCall takes an inspected call the rest of the way, and returns its result whether it ran or not.
func (g Gate) runCall(ctx context.Context, c *pendingCall) (result chat.Result) {
	if cause := catchPanic(func() { g.checkAgain(ctx, c) }); cause != nil {
		c.refusal = panicked(cause)
	}
	cause := catchPanic(func() {
		if c.refusal != nil {
			result = g.refusedResult(c)
		} else {
			result = g.execute(ctx, c)
		}
	})
	if cause != nil {
		const preface = "Error: Gander broke while it dealt with this call, which may be partly done: "
		return chat.Result{
			CallID:  c.ID,
			Outcome: chat.OutcomeFailed,
			Text:    preface + g.Secrets.Redact(cause.Error()),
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
		if c.refusal == nil && !c.reuseApproval() {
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

// refusedResult returns the result of a call that has been refused.
func (g Gate) refusedResult(c *pendingCall) chat.Result {
	result := chat.Result{
		CallID:  c.ID,
		Outcome: c.refusal.outcome,
		Text:    invisible.Reveal(c.refusal.text),
		Why:     c.refusal.why,
	}
	if result.Why.Key == "" && c.approved != nil {
		// The user did say yes, though nothing came of it.
		result.Why = c.approved.why
	}
	result.Action = g.plannedAction(c, result.Outcome)
	// The arguments of a batch do not tell its files, so its step would name none.
	if action := g.Describe(c.Call); action.Object == "" && c.plan.Moves != nil {
		result.Action = new(revealed(chat.PartOfBatch(action.Verb, nil, c.plan.Moves)))
	}
	return result
}

// execute calls the tool and makes a result of its output. A call whose plan has failed gets that error instead, since
// it has been neither approved nor prepared for undoing.
func (g Gate) execute(ctx context.Context, c *pendingCall) chat.Result {
	started := time.Now()
	progress := func(output string) {
		tail := chat.Tail(g.Secrets.Redact(output), maxProgressBytes)
		g.Chat.Progress(chat.Progress{CallID: c.ID, Started: started, Output: tail})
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

	private, untrusted := c.taint()
	result := chat.Result{
		CallID:    c.ID,
		Outcome:   chat.OutcomeDone,
		Millis:    time.Since(started).Milliseconds(),
		Action:    output.Action,
		Why:       c.why,
		Lasting:   c.isLasting() || output.Lasting,
		Private:   private || output.Private,
		Untrusted: untrusted || output.Untrusted,
		Loads:     output.Loads,
		Skill:     output.Skill,
		Checklist: revealed(output.Checklist),
		Sources:   revealed(output.Sources),
		Chart:     revealed(output.Chart),
	}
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

// call hands a call to its tool, with all that the tool may use while it runs.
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
		TextOnly:       g.TextOnly != nil && g.TextOnly(),
		Passwords:      g.chatPasswords(),
	}
	c.egress = &egress{gate: g, call: c}
	call.HTTP = g.Network.Guarded(c.egress.checkRequest)
	call.Waited = c.egress.waited
	if c.tool.Reach == tool.ReachSandbox && !c.confined && !c.readOnly && c.approved == nil {
		g.inform(chat.NewPhrase("effect.noSandbox"))
	}
	output, err := g.supervise(ctx, c, call)
	// The hook runs while the call is still watched, so that what a hook does to its files can be undone with it.
	if g.Hooks != nil {
		g.Hooks.After(ctx, c.planned(), err == nil && !output.Failed)
	}
	return output, err
}

// chatPasswords returns the passwords of the chat, which its sub-tasks share.
func (g Gate) chatPasswords() *tool.Passwords {
	g.passwordsMu.Lock()
	defer g.passwordsMu.Unlock()
	if g.passwords == nil {
		g.passwords = map[string]*tool.Passwords{}
	}
	if g.passwords[g.Set.Chat] == nil {
		g.passwords[g.Set.Chat] = tool.NewPasswords()
	}
	return g.passwords[g.Set.Chat]
}

// errorForModel puts an error into words, with a problem as the user would read it.
func errorForModel(err error) string {
	if problem, ok := errors.AsType[*chat.Problem](err); ok {
		return strings.TrimSpace(locale.Text(problem.Phrase) + " " + problem.Detail)
	}
	return err.Error()
}

// notify shows the user a problem beside the call's result.
func (g Gate) notify(problem *chat.Problem) {
	// A notice fails only if the chat cannot be written, and storing the result then ends the task with that error.
	_ = g.Chat.Notice(problem)
}

// inform tells the user something that is no failure.
func (g Gate) inform(news chat.Phrase) { g.notify(&chat.Problem{Phrase: news, Calm: true}) }
