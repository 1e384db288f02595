package host

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"slices"

	"gander/backend/agent/gate"
	"gander/backend/chat"
	"gander/backend/extension/tool"
	"gander/backend/library/hook"
	"gander/backend/platform/invisible"
	"gander/backend/platform/locale"
)

// A Stop hook can send the model on so often for one message.
const maxStopDenials = 8

// A hookRunner tells a kit's hooks what happens in a chat. It is a gate.Witness.
type hookRunner struct {
	host   *Host
	owner  *session // nil once the chat is closed
	chatID string
	kit    *folderContext
}

func (w hookRunner) notice(problem *chat.Problem) {
	if w.owner == nil || w.owner.Notice(problem) != nil {
		slog.Warn("a hook did not run well", "error", problem)
	}
}

// fire runs the hooks for an event, in order, up to the first that denies.
func (w hookRunner) fire(ctx context.Context, input hook.Input) (denial string) {
	input.ChatID, input.Folder = w.chatID, w.kit.folder
	for _, one := range w.kit.plugins {
		for _, h := range one.Hooks {
			if !h.Matches(input) {
				continue
			} else if !one.Unchanged() {
				// A guard must not be got round by scribbling on it.
				w.notice(untrusted(one))
				if h.Guards() {
					return fmt.Sprintf(
						"The files of the plugin %s have changed, so its check cannot run until the user has looked at it.",
						one.Name,
					)
				}
				continue
			}
			env, _ := w.host.childEnv(ctx)                 // then it runs with no proxy
			env = append(env, "PYTHONDONTWRITEBYTECODE=1") // or it would change its own files
			reason, err := h.Run(ctx, env, input)
			if err != nil && ctx.Err() == nil {
				w.notice(
					chat.NewProblem("problem.hookFailed", "name", one.Name).
						Because(errors.New(w.host.Secrets.Redact(err.Error()))),
				)
			}
			if err != nil && reason == "" && h.Guards() && !h.Lenient && !w.mayGoUnchecked(ctx, one.Name, input) {
				reason = "Its check failed."
			}
			if reason != "" {
				return invisible.Reveal(
					w.host.Secrets.Redact(fmt.Sprintf("The user's plugin %s objects: %s", one.Name, reason)),
				)
			}
		}
	}
	return ""
}

// mayGoUnchecked asks whether a call may run although its guard has failed. With nobody to ask, it may not.
func (w hookRunner) mayGoUnchecked(ctx context.Context, plugin string, input hook.Input) bool {
	if w.owner == nil {
		return false
	}
	step := invisible.Reveal(chat.Excerpt(w.host.Secrets.Redact(input.Step), 200))
	yes := locale.Text(chat.NewPhrase("dialog.goUnchecked"))
	question := chat.Question{
		Text:    locale.Text(chat.NewPhrase("dialog.hookFailed", "name", plugin, "step", step)),
		Choices: []string{yes},
	}
	answer, err := w.owner.ask(ctx, chat.Request{ChatID: w.chatID, Question: &question})
	return err == nil && answer.Text == yes
}

// inputsFor returns the events of a call, before it runs or after it has succeeded.
func inputsFor(use gate.PlannedCall, after bool) (inputs []hook.Input) {
	name := use.Tool.Name
	gooses := cmp.Or(
		map[string]string{"write_file": "write", "edit_file": "edit", "read_file": "read", "list_files": "tree"}[name],
		name,
	)
	add := func(event hook.Event, subjects ...string) {
		for _, subject := range subjects {
			inputs = append(
				inputs,
				hook.Input{
					Event:     event,
					Subject:   subject,
					Tool:      name,
					Arguments: use.Arguments,
					CallID:    use.ID,
					Step:      locale.Action(use.Action, "todo"),
				},
			)
		}
	}
	event := hook.PreToolUse
	shell := hook.BeforeShellExecution
	file := hook.BeforeReadFile
	paths := use.Plan.Reads
	if after {
		event = hook.PostToolUse
		shell = hook.AfterShellExecution
		file = hook.AfterFileEdit
		paths = use.Plan.Writes
	}
	add(event, name)
	if use.Tool.Definition == "" {
		inputs[0].Aliases = []string{gooses, "developer__" + gooses}
	}
	switch use.Tool.Reach {
	case tool.ReachSandbox:
		add(shell, use.Plan.Command)
	case tool.ReachPaths:
		add(file, paths...)
	}
	return inputs
}

func (w hookRunner) hasHooks() bool { return w.kit.plugins != nil }

// Before implements gate.Witness.
func (w hookRunner) Before(ctx context.Context, use gate.PlannedCall) (denial string) {
	if w.hasHooks() {
		for _, input := range inputsFor(use, false) {
			denial = w.fire(ctx, input)
			if denial != "" {
				break
			}
		}
	}
	return denial
}

// After implements gate.Witness.
func (w hookRunner) After(ctx context.Context, use gate.PlannedCall, succeeded bool) {
	w.hintsReached(use)
	if !w.hasHooks() {
		return
	}
	inputs := inputsFor(use, true)
	if !succeeded {
		inputs, inputs[0].Event = inputs[:1], hook.PostToolUseFailure
	}
	for _, input := range inputs {
		w.fire(ctx, input)
	}
}

// hear announces a chat's start, once in each process, and the messages among some entries.
func (w hookRunner) hear(ctx context.Context, entries []chat.Entry) {
	if !w.hasHooks() {
		return
	}
	closed := w
	closed.owner = nil
	if _, begun := w.host.Chats.begun.LoadOrStore(w.chatID, closed); !begun {
		w.fire(ctx, hook.Input{Event: hook.SessionStart})
	}
	for _, entry := range entries {
		if message := entry.Prompt + entry.Steer; message != "" {
			w.fire(ctx, hook.Input{Event: hook.UserPromptSubmit, Subject: message, Message: message})
		}
	}
}

// endSessions announces the end of the chats whose start was announced: of these, or else of all.
func (c *Chats) endSessions(ids ...string) {
	c.begun.Range(func(id, w any) bool {
		if ids == nil || slices.Contains(ids, id.(string)) {
			c.begun.Delete(id)
			w.(hookRunner).fire(context.Background(), hook.Input{Event: hook.SessionEnd})
		}
		return true
	})
}

// stopHooks is a stop check.
func (s *stepper) stopHooks(ctx context.Context, entries []chat.Entry) ([]chat.Entry, error) {
	const order = "You may not finish yet."
	if w := s.witness(); w.hasHooks() && s.owner.lead == nil {
		denial := w.fire(ctx, hook.Input{Event: hook.Stop, LastReply: chat.FinalAnswer(entries)})
		if denial != "" && chat.Nudges(entries, order) < maxStopDenials {
			return []chat.Entry{chat.Nudge(order, denial)}, nil
		} else if denial != "" {
			w.notice(&chat.Problem{Phrase: chat.NewPhrase("problem.hookInsists"), Detail: denial, Calm: true})
		}
	}
	return nil, nil
}
