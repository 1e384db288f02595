package tasks

import (
	"context"
	"encoding/json"
	"errors"

	"gander/backend/agent/gate"
	"gander/backend/chat"
	"gander/backend/extension/tool"
)

// CallForApp passes a call that an app makes through the gate, outside of any task.
// It returns the result as MCP writes it.
func (r *Runner) CallForApp(
	ctx context.Context,
	chatID string,
	app chat.App,
	toolName string,
	input json.RawMessage,
) (json.RawMessage, error) {
	s, err := r.deps.Chats.Hold(chatID)
	if err != nil {
		return nil, err
	}
	defer s.Release()
	summary := s.Summary()
	called, err := r.deps.Extensions.AppTool(ctx, summary, app, toolName)
	if err != nil {
		return nil, err
	}
	g := r.deps.newGate(s, r.deps.Folders.Load(summary.Folder), summary, 0, tool.NewSet([]tool.Tool{called}))
	call := chat.Call{ID: chat.NewCallID(), Tool: called.Name, Arguments: input}
	call.Action = g.Describe(call)
	// Apps poll, so only a call that may change something goes into the history.
	if called.ReadOnly {
		g.Chat = unrecorded{s}
		_, raw := g.RunForApp(ctx, call)
		return raw, nil
	}
	// Record gives the entry in this slice its Seq.
	opening := []chat.Entry{{AppCall: &call}}
	if err := s.Record(opening...); err != nil {
		return nil, err
	}
	g.Set.Seq = opening[0].Seq
	result, raw := g.RunForApp(ctx, call)
	closing := append([]chat.Entry{{Result: &result}}, s.ChangedEntries(g.Set.Seq)...)
	return raw, s.Record(closing...)
}

// unrecorded is a chat in which a call leaves no trace.
type unrecorded struct{ gate.Chat }

func (unrecorded) Progress(chat.Progress) {}

func (unrecorded) Record(...chat.Entry) error { return nil }

func (unrecorded) Attach(string, []byte) (string, error) { return "", errors.ErrUnsupported }
