package gate

import (
	"context"
	"encoding/json"
	"slices"

	"gander/backend/chat"
	"gander/backend/extension/tool"
	"gander/backend/safety/fence"
	"gander/backend/safety/undo"
)

// A ForAgent is as much of the gate as applies to an agent that runs its own tools.
type ForAgent struct {
	Gate
	// Shell reads the agent's commands, and never runs one.
	Shell *tool.Tool
}

func (o ForAgent) grants() []chat.Grant {
	book, _ := o.Grants.Read() // one that cannot be read allows nothing
	return book.For(o.Chat.Summary().GrantedTo())
}

func (o ForAgent) fence() *fence.Fence { return o.Fence(o.Folder, o.grants()) }

// Protect records all that happens in the chat's folders until end is called, and keeps other writers out meanwhile.
// end is given the agent's chat, whose calls tell its changes from the user's.
func (o ForAgent) Protect(ctx context.Context) (end func([]chat.Entry), _ error) {
	var areas []undo.Area
	for _, root := range undo.Outermost(o.fence().Writable()) {
		areas = append(areas, undo.Area{Root: root, Whole: true})
	}
	// If the disk is failing, storing the reply will say so.
	tell := func(phrase chat.Phrase) { _ = o.Chat.Notice(&chat.Problem{Phrase: phrase, Calm: true}) }
	waits := 0
	watch, err := o.Undo.Begin(ctx, o.Set, areas, func(_, total int) {
		if total == 0 {
			waits++
			if waits == 40 { // about a second
				tell(chat.NewPhrase("dialog.folderBusy"))
			}
		}
	})
	if err != nil {
		return nil, err
	}
	for _, gap := range coverageWarnings(watch.Coverage) {
		tell(gap.Phrase)
	}
	return func(entries []chat.Entry) {
		watch.Mention(cluesIn(entries))
		if err := watch.End(); err != nil {
			_ = o.Chat.Notice(chat.NewProblem("problem.notRecorded").Because(err)) // likewise
		}
	}, nil
}

// Admit asks before a sub-task is given to an agent, in every mode: a model must not leave the sandbox by delegating.
func (o ForAgent) Admit(ctx context.Context, id, title, request string) error {
	needed := chat.Grant{Tool: "agent:" + id, Action: chat.Action{Verb: chat.VerbUse, Object: title}}
	if slices.ContainsFunc(o.grants(), func(granted chat.Grant) bool { return granted.Tool == needed.Tool }) {
		return nil
	}
	refused := o.askMidCall(ctx, chat.Approval{
		Previews: []chat.Preview{
			revealed(
				chat.Preview{
					CallID: chat.NewCallID(),
					Action: needed.Action,
					Place:  o.Folder,
					Fields: []chat.Field{{Label: title, Value: request}},
				},
			),
		},
		Undo:   unconfinedEffect(),
		Offers: hereOrAlways(o.Chat.Summary().GrantedTo(), needed),
	})
	if refused != nil {
		return chat.NewProblem("problem.agentDeclined", "name", title)
	}
	return nil
}

func unconfinedEffect() chat.Effect {
	return chat.Effect{Phrase: chat.NewPhrase("effect.unconfined"), Grave: true}
}

// Permit decides a call that the agent asks about. The result has no outcome if it may run.
func (o ForAgent) Permit(ctx context.Context, preview chat.Preview, onlyReads bool) chat.Result {
	if preview.Command != "" {
		arguments, _ := json.Marshal(map[string]string{"command": preview.Command}) // it is text
		plan := o.Shell.Plan(o.fence(), arguments)
		preview.Place = o.Folder
		preview.Effects = plan.Effects
		preview.Threats = plan.Threats
		preview.Destinations = plan.Destinations
	}
	preview.Diff = o.Secrets.Redact(preview.Diff)
	why := chat.NewPhrase("why.auto")
	refused := o.refusalByMode(onlyReads)
	if refused == nil && (o.Chat.Summary().Mode != chat.ModeAuto || len(preview.Threats) > 0) {
		why, refused = o.requestApproval(
			ctx,
			chat.Approval{Previews: []chat.Preview{revealed(preview)}, Undo: unconfinedEffect(), Outside: true},
			"",
		)
		if refused == nil {
			refused = o.refusalByMode(onlyReads) // the mode may have changed while the dialog waited
		}
	}
	if refused != nil {
		return chat.Result{CallID: preview.CallID, Outcome: refused.outcome, Text: refused.text, Why: refused.why}
	}
	return chat.Result{CallID: preview.CallID, Why: why}
}

func (o ForAgent) refusalByMode(onlyReads bool) *refusal {
	switch {
	case o.Chat.Summary().Mode == chat.ModeChat:
		return declined("why.chatOnly", chatOnlyMessage)
	case !onlyReads && chat.Planning(o.Chat.Entries()):
		return declined("why.planning", "the user wants a plan first, so nothing may change yet.")
	default:
		return nil
	}
}

// Trim fills in the result of a call that the agent has run, which may have read anything.
func (o ForAgent) Trim(result chat.Result, output tool.Output) chat.Result {
	result.Private = true
	result.Untrusted = true
	result.Checklist = revealed(result.Checklist)
	return o.trim(result, output)
}
