package acpclient

import (
	"cmp"
	"context"
	"encoding/base64"
	"encoding/json"
	"errors"
	"io/fs"
	"slices"
	"strings"
	"sync"
	"time"

	acp "github.com/coder/acp-go-sdk"

	"gander/backend/chat"
	"gander/backend/extension/tool"
)

const maxProgressBytes = 4000

// A Chat is where an agent's work goes.
type Chat interface {
	Record(entries ...chat.Entry) error
	Show(chat.Delta)
	Progress(chat.Progress)
	// Permit returns a result without an outcome if the call may run.
	Permit(ctx context.Context, ask PermissionRequest) chat.Result
	Trim(chat.Result, tool.Output) chat.Result
	Redact(text string) string
}

// A PermissionRequest is an agent's request for permission.
type PermissionRequest struct {
	Preview   chat.Preview
	OnlyReads bool
	// Alone is set if no other call of the agent is open.
	Alone bool
}

// A Prompt is one request to an agent.
type Prompt struct {
	Text   string
	Images []chat.Image
	// Files holds the images.
	Files  fs.FS
	Folder string
	Model  chat.Model
	Mark   Bookmark
}

// A turn stores what an agent does about one prompt.
type turn struct {
	Prompt
	chat   Chat
	source string
	ctx    context.Context
	cancel context.CancelCauseFunc
	// asking is held while a dialog is open, so that there is one at a time. It is taken before mu.
	asking sync.Mutex

	mu              sync.Mutex
	text, reasoning strings.Builder
	calls           []*call
	over            bool
}

// Prompt stores the agent's calls and their results as they happen, and returns its closing words, also with an error.
func (a *Agent) Prompt(ctx context.Context, prompt Prompt, to Chat) (chat.Reply, error) {
	t := &turn{Prompt: prompt, chat: to, source: a.title}
	t.ctx, t.cancel = context.WithCancelCause(ctx)
	a.turn.Store(t)

	// After a cancel the agent still reports how its calls ended.
	waiting, giveUp := context.WithCancel(context.WithoutCancel(ctx))
	defer giveUp()
	unwatch := context.AfterFunc(t.ctx, func() {
		time.AfterFunc(gracePeriod, func() {
			giveUp()
			a.tree.Kill()
		})
		// An agent that does not get the message is killed after the grace period.
		_ = a.peer.Cancel(waiting, acp.CancelNotification{SessionId: a.session})
	})
	response, err := a.peer.Prompt(waiting, acp.PromptRequest{SessionId: a.session, Prompt: a.blocks(prompt)})
	unwatch()
	switch {
	case t.ctx.Err() != nil:
		err = context.Cause(t.ctx)
	case err != nil:
		err = a.problem(err)
	case response.StopReason == acp.StopReasonRefusal, response.StopReason == acp.StopReasonCancelled:
		err = a.problem(errors.New("it ended with: " + string(response.StopReason)))
	}
	reply := t.finish()
	reply.Truncated = response.StopReason == acp.StopReasonMaxTokens ||
		response.StopReason == acp.StopReasonMaxTurnRequests
	return reply, err
}

func (a *Agent) blocks(prompt Prompt) []acp.ContentBlock {
	blocks := []acp.ContentBlock{acp.TextBlock(prompt.Text)}
	for _, image := range prompt.Images {
		// If an image cannot be sent, the text still says where its file is.
		if data, err := fs.ReadFile(prompt.Files, image.File); err == nil && a.capabilities.PromptCapabilities.Image {
			blocks = append(blocks, acp.ImageBlock(base64.StdEncoding.EncodeToString(data), image.MediaType))
		}
	}
	return blocks
}

// finish closes the calls that are still open, and returns the closing words.
func (t *turn) finish() chat.Reply {
	unfinished := chat.Result{
		Outcome: chat.OutcomeInterrupted,
		Text:    "Result unknown: the agent did not say how this call ended.",
	}
	if t.ctx.Err() != nil {
		unfinished = chat.Result{
			Outcome: chat.OutcomeStopped,
			Text:    "The user stopped this call. It may be partly done.",
		}
	}
	t.cancel(nil)
	// The cancel has withdrawn any open dialog, so this waits only for a moment.
	t.asking.Lock()
	defer t.asking.Unlock()
	t.mu.Lock()
	defer t.mu.Unlock()
	for _, c := range t.calls {
		t.close(c, unfinished)
	}
	t.over = true
	return t.reply()
}

func (t *turn) handleUpdate(update acp.SessionUpdate) {
	t.mu.Lock()
	defer t.mu.Unlock()
	switch changed := update.ToolCallUpdate; {
	case t.over:
	case update.AgentMessageChunk != nil:
		words := textOf(update.AgentMessageChunk.Content)
		t.text.WriteString(words)
		t.chat.Show(chat.Delta{Text: words})
	case update.AgentThoughtChunk != nil:
		words := textOf(update.AgentThoughtChunk.Content)
		t.reasoning.WriteString(words)
		t.chat.Show(chat.Delta{Reasoning: words})
	case update.ToolCall != nil:
		c := t.call(update.ToolCall.ToolCallId, true)
		c.SessionUpdateToolCall = *update.ToolCall
		t.track(c)
	case changed != nil:
		c := t.call(changed.ToolCallId, false)
		c.apply(acp.ToolCallUpdate{
			Content:   changed.Content,
			Kind:      changed.Kind,
			Locations: changed.Locations,
			Name:      changed.Name,
			RawInput:  changed.RawInput,
			RawOutput: changed.RawOutput,
			Status:    changed.Status,
			Title:     changed.Title,
		})
		t.track(c)
	case update.Plan != nil:
		t.recordChecklist(update.Plan.Entries)
	}
}

// call finds or adds the call with an id. Some agents use an id again, so a call that begins is never one that has
// ended.
func (t *turn) call(id acp.ToolCallId, begins bool) *call {
	for _, c := range slices.Backward(t.calls) {
		if c.ToolCallId == id && (!begins || !c.closed) {
			return c
		}
	}
	c := &call{id: chat.NewCallID(), began: time.Now()}
	c.ToolCallId = id
	t.calls = append(t.calls, c)
	return c
}

// track brings the history up to date with a call's status.
func (t *turn) track(c *call) {
	switch {
	case c.closed:
		// The call failed because it was stopped, which finish records.
	case c.Status == acp.ToolCallStatusFailed && t.ctx.Err() != nil:
	case c.Status == acp.ToolCallStatusCompleted, c.Status == acp.ToolCallStatusFailed:
		result := chat.Result{
			Outcome: chat.OutcomeDone,
			Why:     c.why,
			Millis:  time.Since(c.began).Milliseconds(),
			Lasting: c.mayLast(),
		}
		if c.Status == acp.ToolCallStatusFailed {
			result.Outcome = chat.OutcomeFailed
		}
		output := c.output()
		output.Text = cmp.Or(output.Text, "(No output.)")
		result.CallID = c.id
		result.Action = new(t.action(c))
		t.close(c, t.chat.Trim(result, output))
	case c.Status == acp.ToolCallStatusInProgress:
		t.store(c)
		tail := chat.Tail(t.chat.Redact(c.output().Text), maxProgressBytes)
		t.chat.Progress(chat.Progress{CallID: c.id, Started: c.began, Output: tail})
	// Some agents announce a call before they know its arguments.
	case len(c.input()) > 0:
		t.store(c)
	}
}

func (t *turn) action(c *call) chat.Action {
	action := c.action(t.Folder, t.source)
	action.Object = t.chat.Redact(action.Object)
	return action
}

// reply takes the words since the last call, and makes a reply of them.
func (t *turn) reply(calls ...chat.Call) chat.Reply {
	defer t.text.Reset()
	defer t.reasoning.Reset()
	return chat.Reply{
		Model:     t.Model,
		Text:      t.text.String(),
		Reasoning: t.reasoning.String(),
		Calls:     calls,
		Replay:    t.Mark.encoded(),
	}
}

// store records a call, once.
func (t *turn) store(c *call) {
	if !c.stored {
		c.stored = true
		made := chat.Call{ID: c.id, Tool: c.tool(), Arguments: c.arguments(), Action: t.action(c)}
		t.record(chat.Entry{Reply: new(t.reply(made))})
	}
}

// close records a call's result, once.
func (t *turn) close(c *call, result chat.Result) {
	t.store(c)
	if !c.closed {
		c.closed = true
		result.CallID = c.id
		// The call's output may be large, and is no longer needed.
		c.SessionUpdateToolCall = acp.SessionUpdateToolCall{ToolCallId: c.ToolCallId}
		t.record(chat.Entry{Result: &result})
	}
}

// record adds to the history. It stops the agent if the disk fails, since its work could not be shown.
func (t *turn) record(entries ...chat.Entry) {
	if err := t.chat.Record(entries...); err != nil {
		t.cancel(err)
	}
}

// recordChecklist stores the agent's plan as a call with a checklist.
func (t *turn) recordChecklist(plan []acp.PlanEntry) {
	result := chat.Result{CallID: chat.NewCallID(), Outcome: chat.OutcomeDone}
	for _, step := range plan {
		todo := chat.Todo{Text: step.Content, Done: step.Status == acp.PlanEntryStatusCompleted}
		result.Checklist = append(result.Checklist, todo)
	}
	listed := chat.Call{
		ID:        result.CallID,
		Tool:      "plan",
		Arguments: json.RawMessage("{}"),
		Action:    chat.Action{Verb: chat.VerbChecklist},
	}
	t.record(
		chat.Entry{Reply: new(t.reply(listed))},
		chat.Entry{Result: new(t.chat.Trim(result, tool.Output{Text: "Noted."}))},
	)
}

// permit answers the agent's request for permission. It never picks an option that lasts, which the agent would keep
// where the user cannot see or revoke it.
func (t *turn) permit(request context.Context, asked acp.RequestPermissionRequest) acp.RequestPermissionOutcome {
	t.asking.Lock()
	defer t.asking.Unlock()
	ctx, cancel := context.WithCancel(t.ctx)
	defer cancel()
	defer context.AfterFunc(request, cancel)()
	if ctx.Err() != nil {
		return acp.NewRequestPermissionOutcomeCancelled()
	}

	t.mu.Lock()
	c := t.call(asked.ToolCall.ToolCallId, true)
	c.apply(asked.ToolCall)
	t.store(c)
	ask := PermissionRequest{
		Preview:   c.preview(t.action(c)),
		OnlyReads: c.onlyReads(),
		Alone:     !slices.ContainsFunc(t.calls, func(other *call) bool { return other != c && !other.closed }),
	}
	t.mu.Unlock()

	result := t.chat.Permit(ctx, ask)
	wanted := acp.PermissionOptionKindAllowOnce
	t.mu.Lock()
	defer t.mu.Unlock()
	c.why = result.Why
	c.began = time.Now()
	if result.Outcome != "" {
		wanted = acp.PermissionOptionKindRejectOnce
		t.close(c, result)
	}
	i := slices.IndexFunc(asked.Options, func(option acp.PermissionOption) bool { return option.Kind == wanted })
	if i < 0 || ctx.Err() != nil {
		return acp.NewRequestPermissionOutcomeCancelled()
	}
	return acp.NewRequestPermissionOutcomeSelected(asked.Options[i].OptionId)
}
