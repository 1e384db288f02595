package gate

import (
	"context"
	"slices"

	"gander/backend/chat"
	"gander/backend/extension/tool"
	"gander/backend/safety/fence"
	"gander/backend/safety/undo"
)

// waitsBeforeNotice is how many tries at a busy folder make about a second.
const waitsBeforeNotice = 40

// A ForAgent is as much of the gate as applies to an agent that runs its own tools.
type ForAgent struct {
	Gate
	// Shell reads the agent's commands, and never runs one.
	Shell *tool.Tool
}

func (a ForAgent) grants() []chat.Grant {
	return a.storedGrants().For(a.Chat.Summary().GrantedTo())
}

func (a ForAgent) fence() *fence.Fence { return a.Fence(a.Folder, a.grants()) }

// Protect records all that happens in the chat's folders until end is called, and keeps other writers out meanwhile.
// end is given the agent's chat, whose calls tell its changes from the user's.
func (a ForAgent) Protect(ctx context.Context) (end func([]chat.Entry), _ error) {
	var areas []undo.Area
	for _, root := range undo.Outermost(a.fence().Writable()) {
		areas = append(areas, undo.Area{Root: root, Whole: true})
	}
	waits := 0
	watch, err := a.undo.Begin(ctx, a.Set, areas, func(_, total int) {
		if total == 0 {
			waits++
			if waits == waitsBeforeNotice {
				a.inform(chat.NewPhrase("dialog.folderBusy"))
			}
		}
	})
	if err != nil {
		return nil, err
	}
	for _, gap := range coverageWarnings(watch.Coverage) {
		a.inform(gap.Phrase)
	}
	return func(entries []chat.Entry) {
		watch.Mention(cluesIn(entries))
		if err := watch.End(); err != nil {
			a.notify(chat.NewProblem("problem.notRecorded").Because(err))
		}
	}, nil
}

// Admit asks before a sub-task is given to an agent, in every mode: a model must not leave the sandbox by delegating.
func (a ForAgent) Admit(ctx context.Context, id, title, request string) error {
	needed := chat.Grant{Tool: "agent:" + id, Action: chat.Action{Verb: chat.VerbUse, Object: title}}
	if slices.ContainsFunc(a.grants(), func(granted chat.Grant) bool { return granted.Tool == needed.Tool }) {
		return nil
	}
	preview := chat.Preview{
		CallID: chat.NewCallID(),
		Action: needed.Action,
		Place:  a.Folder,
		Fields: []chat.Field{{Label: title, Value: request}},
	}
	refused := a.askMidCall(ctx, chat.Approval{
		Previews: []chat.Preview{revealed(preview)},
		Undo:     grave("effect.unconfined"),
		Offers:   hereOrAlways(a.Chat.Summary().GrantedTo(), needed),
	})
	if refused != nil {
		return chat.NewProblem("problem.agentDeclined", "name", title)
	}
	return nil
}

// Permit decides a call that the agent asks about. The result has no outcome if it may run.
func (a ForAgent) Permit(ctx context.Context, preview chat.Preview, onlyReads bool) chat.Result {
	if preview.Command != "" {
		plan := planCommand(a.Shell, a.fence(), preview.Command)
		preview.Place = a.Folder
		preview.Effects = plan.Effects
		preview.Threats = plan.Threats
		preview.Destinations = plan.Destinations
	}
	preview.Diff = a.Secrets.Redact(preview.Diff)
	why := chat.NewPhrase("why.auto")
	refused := a.refusalByMode(onlyReads)
	if refused == nil && (a.Chat.Summary().Mode != chat.ModeAuto || len(preview.Threats) > 0) {
		approval := chat.Approval{
			Previews: []chat.Preview{revealed(preview)},
			Undo:     grave("effect.unconfined"),
			Outside:  true,
		}
		why, refused = a.requestApproval(ctx, approval, "")
		if refused == nil {
			// The mode may have changed while the dialog waited.
			refused = a.refusalByMode(onlyReads)
		}
	}
	if refused != nil {
		return chat.Result{CallID: preview.CallID, Outcome: refused.outcome, Text: refused.text, Why: refused.why}
	}
	return chat.Result{CallID: preview.CallID, Why: why}
}

// refusalByMode refuses a call in a chat that uses no tools, and a change while the user waits for a plan.
func (a ForAgent) refusalByMode(onlyReads bool) *refusal {
	switch {
	case a.Chat.Summary().Mode == chat.ModeChat:
		return declined("why.chatOnly", chatOnlyMessage)
	case !onlyReads && chat.Planning(a.Chat.Entries()):
		return declined("why.planning", "the user wants a plan first, so nothing may change yet.")
	default:
		return nil
	}
}

// Trim fills in the result of a call that the agent has run, which may have read anything.
func (a ForAgent) Trim(result chat.Result, output tool.Output) chat.Result {
	result.Private = true
	result.Untrusted = true
	result.Checklist = revealed(result.Checklist)
	return a.trim(result, output)
}
