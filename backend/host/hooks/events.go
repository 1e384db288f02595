package hooks

import (
	"cmp"
	"context"
	"slices"

	"gander/backend/agent/gate"
	"gander/backend/chat"
	"gander/backend/extension/tool"
	"gander/backend/library/hook"
	"gander/backend/platform/locale"
)

// gooseToolNames holds goose's names for Gander's tools, which hooks that were written for goose match against.
var gooseToolNames = map[string]string{
	"write_file": "write",
	"edit_file":  "edit",
	"read_file":  "read",
	"list_files": "tree",
}

// Messages announces the user's messages among some entries. Before those it announces the chat's start,
// once in each process.
func (r Runner) Messages(ctx context.Context, entries []chat.Entry) {
	if !r.hasPlugins() {
		return
	}
	if r.dispatcher.markStarted(r) {
		r.fire(ctx, hook.Input{Event: hook.SessionStart})
	}
	for _, entry := range entries {
		if message := entry.Prompt + entry.Steer; message != "" {
			r.fire(ctx, hook.Input{Event: hook.UserPromptSubmit, Subject: message, Message: message})
		}
	}
}

// Before announces a call that is about to run, and returns the reason if a hook denies it.
func (r Runner) Before(ctx context.Context, call gate.PlannedCall) (denial string) {
	if !r.hasPlugins() {
		return ""
	}
	inputs := slices.Concat(
		[]hook.Input{toolInput(hook.PreToolUse, call)},
		effectInputs(call, hook.BeforeShellExecution, hook.BeforeReadFile, call.Plan.Reads),
	)
	for _, input := range inputs {
		if denial := r.fire(ctx, input); denial != "" {
			return denial
		}
	}
	return ""
}

// After announces a call that has run.
func (r Runner) After(ctx context.Context, call gate.PlannedCall, succeeded bool) {
	if !r.hasPlugins() {
		return
	}
	if !succeeded {
		r.fire(ctx, toolInput(hook.PostToolUseFailure, call))
		return
	}
	r.fire(ctx, toolInput(hook.PostToolUse, call))
	for _, input := range effectInputs(call, hook.AfterShellExecution, hook.AfterFileEdit, call.Plan.Writes) {
		r.fire(ctx, input)
	}
}

// Stop announces that the model wants to finish, and returns the reason if a hook sends it on.
func (r Runner) Stop(ctx context.Context, entries []chat.Entry) (denial string) {
	if !r.hasPlugins() {
		return ""
	}
	return r.fire(ctx, hook.Input{Event: hook.Stop, LastReply: chat.FinalAnswer(entries)})
}

func callInput(event hook.Event, subject string, call gate.PlannedCall) hook.Input {
	return hook.Input{
		Event:     event,
		Subject:   subject,
		Tool:      call.Tool.Name,
		Arguments: call.Arguments,
		CallID:    call.ID,
		Step:      locale.Action(call.Action, "todo"),
	}
}

// toolInput returns an event whose subject is a call's tool. A built-in tool also goes by goose's names for it.
func toolInput(event hook.Event, call gate.PlannedCall) hook.Input {
	input := callInput(event, call.Tool.Name, call)
	if call.Tool.Definition == "" {
		alias := cmp.Or(gooseToolNames[call.Tool.Name], call.Tool.Name)
		input.Aliases = []string{alias, "developer__" + alias}
	}
	return input
}

// effectInputs returns the event for a call's command, or one for each of its paths.
func effectInputs(call gate.PlannedCall, onCommand, onPath hook.Event, paths []string) []hook.Input {
	var inputs []hook.Input
	switch call.Tool.Reach {
	case tool.ReachSandbox:
		inputs = append(inputs, callInput(onCommand, call.Plan.Command, call))
	case tool.ReachPaths:
		for _, path := range paths {
			inputs = append(inputs, callInput(onPath, path, call))
		}
	}
	return inputs
}
