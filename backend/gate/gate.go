// Package gate is the one path that every tool call takes: inspect, confirm,
// call, trim. No tool asks for permission by itself.
package gate

import (
	"context"
	"errors"
	"fmt"
	"time"

	"golang.org/x/sync/errgroup"

	"gander/backend/chat"
	"gander/backend/extension"
	"gander/backend/provider"
	"gander/backend/settings"
)

const maxSideBySide = 16

// A Chat is the chat that the calls belong to.
type Chat interface {
	// Summary is read anew for each call, so that a stricter mode takes hold at once.
	Summary() chat.Summary
	Progress(chat.Progress)
	// Attach saves a file beside the chat, and returns its path.
	Attach(name string, data []byte) (string, error)
}

// A Gate runs the calls of one reply. It is an agent.Toolbox.
type Gate struct {
	Chat     Chat
	Folder   string // the one that Tools were started in
	Tools    *extension.Toolset
	Settings *settings.File
	Ask      func(context.Context, chat.Request) (chat.Answer, error)
	Sample   func(context.Context, provider.Request) (chat.Reply, error)
	Redact   func(string) string

	toApp func(extension.Output) // set while the call is an app's
}

// Describe puts a call into plain words.
func (g Gate) Describe(call chat.Call) chat.Action {
	if tool := g.Tools.Lookup(call.Tool); tool != nil {
		return tool.Describe(g.Folder, call.Arguments)
	}
	return chat.Action{Verb: chat.VerbUse, Object: chat.Excerpt(call.Tool, chat.MaxToolName)}
}

// Run passes exactly one result for each call to record. Read-only calls run
// side by side; any other waits for those before it, and holds up those after it.
func (g Gate) Run(ctx context.Context, calls []chat.Call, record func(chat.Result) error) error {
	for len(calls) > 0 {
		batch, readOnly := g.nextBatch(calls)
		calls = calls[len(batch):]
		approved := g.confirm(ctx, batch)

		group, groupCtx := errgroup.WithContext(ctx)
		group.SetLimit(1)
		if readOnly {
			group.SetLimit(maxSideBySide)
		}
		for _, call := range batch {
			group.Go(func() error { return record(g.pass(groupCtx, call, approved)) })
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

// pass takes one call through the gate. answers holds what the user has said about its batch.
func (g Gate) pass(ctx context.Context, call chat.Call, answers map[string]*refusal) chat.Result {
	refused, answered := answers[call.ID]
	verdict := g.inspect(call)
	switch {
	case ctx.Err() != nil:
		refused = &refusal{chat.OutcomeStopped, "Not run: the user stopped the task."}
	case verdict.refusal != nil:
		refused = verdict.refusal
	case verdict.ask && !answered: // the mode became stricter while earlier calls ran
		refused = g.ask(ctx, []chat.Call{call})
	}
	if refused != nil {
		return chat.Result{CallID: call.ID, Outcome: refused.outcome, Text: refused.text}
	}
	return g.call(ctx, call)
}

func (g Gate) call(ctx context.Context, call chat.Call) chat.Result {
	started := time.Now()
	progress := func(output string) {
		g.Chat.Progress(chat.Progress{CallID: call.ID, Started: started, Output: chat.Tail(g.Redact(output), maxProgressBytes)})
	}
	progress("")
	output, err := g.Tools.Lookup(call.Tool).Call(ctx, extension.Invocation{
		ChatID: g.Chat.Summary().ID, CallID: call.ID, Folder: g.Folder, Arguments: call.Arguments,
		Progress: progress, Ask: g.Ask, Sample: g.Sample,
	})

	result := chat.Result{CallID: call.ID, Outcome: chat.OutcomeDone, Millis: time.Since(started).Milliseconds()}
	switch {
	case err != nil && errors.Is(ctx.Err(), context.Canceled):
		result.Outcome, output.Text = chat.OutcomeStopped, "The user stopped this call while it ran. It may be partly done."
	case err != nil:
		result.Outcome, output.Text = chat.OutcomeFailed, fmt.Sprintf("Error: %v", err)
	case output.Failed:
		result.Outcome, output.Text = chat.OutcomeFailed, "Error: "+output.Text
	}
	return g.trim(result, output)
}
