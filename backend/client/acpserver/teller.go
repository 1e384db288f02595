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

// A teller turns one chat's events into updates for the editor.
type teller struct {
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

func (s *server) tellerFor(ctx context.Context, summary chat.Summary) *teller {
	<-s.ready
	t := &teller{
		peer:    s.peer,
		session: acp.SessionId(summary.ID),
		folder:  summary.Folder,
		open:    map[string][]acp.ToolCallContent{},
	}
	t.ifNew = map[string]acp.ToolCallContent{}
	t.send = func(update acp.SessionUpdate) {
		_ = s.peer.SessionUpdate(
			ctx,
			acp.SessionNotification{SessionId: t.session, Update: update},
		) // an editor that has gone ends the server
	}
	return t
}

func (t *teller) tell(event chat.Event) {
	switch delta, progress := event.Delta, event.Progress; {
	case event.Entry != nil:
		t.entry(*event.Entry)
	case delta != nil && delta.Wait != nil:
		t.remark(&delta.Wait.Problem)
	case delta != nil:
		t.say(delta.Reasoning, delta.Text)
	case progress != nil:
		options := []acp.ToolCallUpdateOpt{acp.WithUpdateStatus(acp.ToolCallStatusInProgress)}
		if progress.Output != "" {
			options = append(options, acp.WithUpdateContent([]acp.ToolCallContent{textContent(progress.Output)}))
		}
		if _, known := t.open[progress.CallID]; known && progress.Diff != "" {
			t.open[progress.CallID] = []acp.ToolCallContent{replacement(progress.Place, progress.Diff)}
		}
		t.send(acp.UpdateToolCall(acp.ToolCallId(progress.CallID), options...))
	}
}

func (t *teller) replay(entry chat.Entry) {
	if written := entry.Prompt + entry.Steer; written != "" {
		t.send(acp.UpdateUserMessageText(written))
	} else if entry.Reply != nil {
		t.say(entry.Reply.Reasoning, entry.Reply.Text)
	}
	if entry.Change == nil && entry.Notice == nil {
		t.entry(entry)
	}
}

func (t *teller) say(reasoning, text string) {
	if reasoning != "" {
		t.send(acp.UpdateAgentThoughtText(reasoning))
	}
	if text != "" {
		t.streamed = true
		t.send(acp.UpdateAgentMessageText(text))
	}
}

func (t *teller) remark(problem *chat.Problem) {
	t.send(acp.UpdateAgentMessageText("\n\n> " + locale.Text(problem.Phrase) + "\n\n"))
}

func (t *teller) entry(entry chat.Entry) {
	switch {
	case entry.Reply != nil:
		if !t.streamed {
			t.say("", entry.Reply.Text)
		}
		t.streamed = false
		for _, call := range entry.Reply.Calls {
			t.call(call)
		}
	case entry.Check != nil:
		t.call(*entry.Check)
	case entry.Result != nil:
		t.result(*entry.Result)
	case entry.Notice != nil:
		t.remark(entry.Notice)
	case entry.Change != nil && entry.Change.Mode != "":
		t.send(
			acp.SessionUpdate{
				CurrentModeUpdate: &acp.SessionCurrentModeUpdate{CurrentModeId: acp.SessionModeId(entry.Change.Mode)},
			},
		)
	}
}

func (t *teller) call(call chat.Call) {
	given := tool.DecodeLoosely[struct {
		Path    string
		Content *string
		OldText string `json:"old_text"`
		NewText string `json:"new_text"`
	}](call.Arguments)
	told := acp.SessionUpdateToolCall{
		ToolCallId: acp.ToolCallId(
			call.ID,
		),
		Title:    locale.Action(call.Action, "todo"),
		Name:     &call.Tool,
		Kind:     kindOf(call.Action.Verb),
		Status:   acp.ToolCallStatusPending,
		RawInput: call.Arguments,
	}
	if given.Path != "" && call.Action.Source == "" {
		path := fence.Absolute(t.folder, given.Path)
		told.Locations = []acp.ToolCallLocation{{Path: path}}
		if given.OldText != "" {
			told.Content = []acp.ToolCallContent{acp.ToolDiffContent(path, given.NewText, given.OldText)}
		} else if given.Content != nil && call.Action.Verb == chat.VerbWrite {
			t.ifNew[call.ID] = acp.ToolDiffContent(path, *given.Content)
		}
	}
	t.open[call.ID] = told.Content
	t.send(acp.SessionUpdate{ToolCall: &told})
}

func (t *teller) result(result chat.Result) {
	content, known := t.open[result.CallID]
	if !known {
		return
	}
	if whole, writes := t.ifNew[result.CallID]; writes && len(result.Versions) == 1 && result.Versions[0].Created {
		content = []acp.ToolCallContent{whole}
	}
	delete(t.open, result.CallID)
	delete(t.ifNew, result.CallID)
	status := acp.ToolCallStatusCompleted
	if result.Outcome != chat.OutcomeDone {
		status, content = acp.ToolCallStatusFailed, nil
	}
	t.send(
		acp.UpdateToolCall(
			acp.ToolCallId(result.CallID),
			acp.WithUpdateStatus(status),
			acp.WithUpdateContent(append(content, textContent(result.Text))),
		),
	)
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
		t.send(acp.UpdatePlan(plan...))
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
