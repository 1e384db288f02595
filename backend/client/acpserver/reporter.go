package acpserver

import (
	"context"
	"strings"

	acp "github.com/coder/acp-go-sdk"

	"gander/backend/chat"
	"gander/backend/extension/tool"
	"gander/backend/platform/locale"
	"gander/backend/safety/fence"
)

// A reporter turns one chat's events into updates for the editor.
type reporter struct {
	send    func(acp.SessionUpdate)
	peer    *acp.AgentSideConnection
	session acp.SessionId
	folder  string
	// open holds the diffs of each call that the editor knows and that has no result yet.
	open map[string][]acp.ToolCallContent
	// ifNew holds the diff of each open write, for the case that its result says there was no such file.
	ifNew map[string]acp.ToolCallContent
	// streamed is set once some of the coming reply's text has been sent.
	streamed bool
}

func (s *server) newReporter(ctx context.Context, summary chat.Summary) *reporter {
	<-s.ready
	session := acp.SessionId(summary.ID)
	send := func(update acp.SessionUpdate) {
		// Sending fails only if the editor has gone, and that ends the server.
		_ = s.peer.SessionUpdate(ctx, acp.SessionNotification{SessionId: session, Update: update})
	}
	return &reporter{
		send:    send,
		peer:    s.peer,
		session: session,
		folder:  summary.Folder,
		open:    map[string][]acp.ToolCallContent{},
		ifNew:   map[string]acp.ToolCallContent{},
	}
}

func (r *reporter) report(event chat.Event) {
	switch delta, progress := event.Delta, event.Progress; {
	case event.Entry != nil:
		r.entry(*event.Entry)
	case delta != nil && delta.Wait != nil:
		r.notice(&delta.Wait.Problem)
	case delta != nil:
		r.say(delta.Reasoning, delta.Text)
	case progress != nil:
		options := []acp.ToolCallUpdateOpt{acp.WithUpdateStatus(acp.ToolCallStatusInProgress)}
		if progress.Output != "" {
			options = append(options, acp.WithUpdateContent([]acp.ToolCallContent{textContent(progress.Output)}))
		}
		if _, known := r.open[progress.CallID]; known && progress.Diff != "" {
			r.open[progress.CallID] = []acp.ToolCallContent{replacement(progress.Place, progress.Diff)}
		}
		r.send(acp.UpdateToolCall(acp.ToolCallId(progress.CallID), options...))
	}
}

// replay reports a stored entry, with the text that a running task would have streamed.
func (r *reporter) replay(entry chat.Entry) {
	if written := entry.Prompt + entry.Steer; written != "" {
		r.send(acp.UpdateUserMessageText(written))
	} else if entry.Reply != nil {
		r.say(entry.Reply.Reasoning, entry.Reply.Text)
	}
	if entry.Change == nil && entry.Notice == nil {
		r.entry(entry)
	}
}

func (r *reporter) say(reasoning, text string) {
	if reasoning != "" {
		r.send(acp.UpdateAgentThoughtText(reasoning))
	}
	if text != "" {
		r.streamed = true
		r.send(acp.UpdateAgentMessageText(text))
	}
}

func (r *reporter) notice(problem *chat.Problem) {
	r.send(acp.UpdateAgentMessageText("\n\n> " + locale.Text(problem.Phrase) + "\n\n"))
}

func (r *reporter) entry(entry chat.Entry) {
	switch {
	case entry.Reply != nil:
		if !r.streamed {
			r.say("", entry.Reply.Text)
		}
		r.streamed = false
		for _, call := range entry.Reply.Calls {
			r.call(call)
		}
	case entry.Check != nil:
		r.call(*entry.Check)
	case entry.Result != nil:
		r.result(*entry.Result)
	case entry.Notice != nil:
		r.notice(entry.Notice)
	case entry.Change != nil && entry.Change.Mode != "":
		mode := &acp.SessionCurrentModeUpdate{CurrentModeId: acp.SessionModeId(entry.Change.Mode)}
		r.send(acp.SessionUpdate{CurrentModeUpdate: mode})
	}
}

func (r *reporter) call(call chat.Call) {
	given := tool.DecodeLoosely[struct {
		Path    string
		Content *string
		OldText string `json:"old_text"`
		NewText string `json:"new_text"`
	}](call.Arguments)
	started := acp.SessionUpdateToolCall{
		ToolCallId: acp.ToolCallId(call.ID),
		Title:      locale.Action(call.Action, "todo"),
		Name:       &call.Tool,
		Kind:       kindOf(call.Action.Verb),
		Status:     acp.ToolCallStatusPending,
		RawInput:   call.Arguments,
	}
	if given.Path != "" && call.Action.Source == "" {
		path := fence.Absolute(r.folder, given.Path)
		started.Locations = []acp.ToolCallLocation{{Path: path}}
		if given.OldText != "" {
			started.Content = []acp.ToolCallContent{acp.ToolDiffContent(path, given.NewText, given.OldText)}
		} else if given.Content != nil && call.Action.Verb == chat.VerbWrite {
			r.ifNew[call.ID] = acp.ToolDiffContent(path, *given.Content)
		}
	}
	r.open[call.ID] = started.Content
	r.send(acp.SessionUpdate{ToolCall: &started})
}

func (r *reporter) result(result chat.Result) {
	content, known := r.open[result.CallID]
	if !known {
		return
	}
	if whole, writes := r.ifNew[result.CallID]; writes && len(result.Versions) == 1 && result.Versions[0].Created {
		content = []acp.ToolCallContent{whole}
	}
	delete(r.open, result.CallID)
	delete(r.ifNew, result.CallID)
	status := acp.ToolCallStatusCompleted
	if result.Outcome != chat.OutcomeDone {
		status = acp.ToolCallStatusFailed
		content = nil
	}
	content = append(content, textContent(result.Text))
	id := acp.ToolCallId(result.CallID)
	r.send(acp.UpdateToolCall(id, acp.WithUpdateStatus(status), acp.WithUpdateContent(content)))
	r.checklist(result)
}

// checklist shows the checklist of a result, if it has one, as the editor's plan.
func (r *reporter) checklist(result chat.Result) {
	var plan []acp.PlanEntry
	for _, todo := range result.Checklist {
		step := acp.PlanEntry{
			Content:  todo.Text,
			Priority: acp.PlanEntryPriorityMedium,
			Status:   acp.PlanEntryStatusPending,
		}
		if todo.Done {
			step.Status = acp.PlanEntryStatusCompleted
		}
		plan = append(plan, step)
	}
	if plan != nil {
		r.send(acp.UpdatePlan(plan...))
	}
}

// replacement is the diff of a file that was there, even if it was empty. One without old text means a new file.
func replacement(path, hunks string) acp.ToolCallContent {
	content := diffContent(path, hunks)
	if content.Diff.OldText == nil {
		content.Diff.OldText = new("")
	}
	return content
}

func textContent(lines ...string) acp.ToolCallContent {
	return acp.ToolContent(acp.TextBlock(strings.Join(lines, "\n")))
}

func kindOf(verb chat.Verb) acp.ToolKind {
	switch verb {
	case chat.VerbRead, chat.VerbList, chat.VerbTotal:
		return acp.ToolKindRead
	case chat.VerbWrite, chat.VerbReplace, chat.VerbEdit:
		return acp.ToolKindEdit
	case chat.VerbTrash:
		return acp.ToolKindDelete
	case chat.VerbMove:
		return acp.ToolKindMove
	case chat.VerbSearch, chat.VerbSearchWeb:
		return acp.ToolKindSearch
	case chat.VerbRun:
		return acp.ToolKindExecute
	case chat.VerbFetch:
		return acp.ToolKindFetch
	default:
		return acp.ToolKindOther
	}
}
