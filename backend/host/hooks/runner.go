// Package hooks tells the hooks of the user's plugins what happens in a chat, and passes on their objections.
package hooks

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"maps"
	"slices"
	"sync"

	"gander/backend/chat"
	"gander/backend/host/foldercontext"
	"gander/backend/library/hook"
	"gander/backend/library/plugin"
	"gander/backend/platform/invisible"
	"gander/backend/platform/locale"
	"gander/backend/platform/secret"
)

// A Dispatcher is what the hooks of all chats share.
type Dispatcher struct {
	Secrets *secret.Store
	// ChildEnv gives a hook its PATH, proxy and certificates.
	ChildEnv func(context.Context) ([]string, error)

	mu sync.Mutex
	// started holds, by chat, the runner that has announced the chat's start and will announce its end.
	started map[string]Runner
}

// A Chat is the chat that hooks run for.
type Chat interface {
	ID() string
	Notice(*chat.Problem) error
	Ask(context.Context, chat.Request) (chat.Answer, error)
}

// A Runner runs the hooks that one folder's plugins bring, for one chat.
type Runner struct {
	dispatcher *Dispatcher
	chatID     string
	folder     *foldercontext.Context
	// chat is nil for the event that ends a chat, which is closed by then.
	chat Chat
}

// For returns the runner for a chat in a folder.
func (d *Dispatcher) For(open Chat, folder *foldercontext.Context) Runner {
	return Runner{dispatcher: d, chatID: open.ID(), folder: folder, chat: open}
}

// markStarted reports whether this is the first time that a chat's hooks run in this process.
func (d *Dispatcher) markStarted(r Runner) bool {
	d.mu.Lock()
	defer d.mu.Unlock()
	if _, known := d.started[r.chatID]; known {
		return false
	}
	if d.started == nil {
		d.started = map[string]Runner{}
	}
	r.chat = nil
	d.started[r.chatID] = r
	return true
}

// EndChat announces the end of a chat, if its start was announced.
func (d *Dispatcher) EndChat(id string) {
	d.mu.Lock()
	runner, started := d.started[id]
	delete(d.started, id)
	d.mu.Unlock()
	if started {
		runner.fire(context.Background(), hook.Input{Event: hook.SessionEnd})
	}
}

// Close announces the end of every chat whose start was announced.
func (d *Dispatcher) Close() {
	d.mu.Lock()
	ids := slices.Collect(maps.Keys(d.started))
	d.mu.Unlock()
	for _, id := range ids {
		d.EndChat(id)
	}
}

func (r Runner) hasPlugins() bool { return r.folder.Plugins != nil }

// Notice tells the user of a problem with a hook, or else the log.
func (r Runner) Notice(problem *chat.Problem) {
	if r.chat == nil || r.chat.Notice(problem) != nil {
		slog.Warn("a hook did not run well", "error", problem)
	}
}

// fire runs the hooks for an event, in order, up to the first that denies.
func (r Runner) fire(ctx context.Context, input hook.Input) (denial string) {
	input.ChatID = r.chatID
	input.Folder = r.folder.Folder
	for _, installed := range r.folder.Plugins {
		for _, h := range installed.Hooks {
			if !h.Matches(input) {
				continue
			}
			if denial := r.run(ctx, installed, h, input); denial != "" {
				return denial
			}
		}
	}
	return ""
}

func (r Runner) run(ctx context.Context, installed plugin.Installed, h hook.Hook, input hook.Input) (denial string) {
	if !installed.Unchanged() {
		r.Notice(foldercontext.UntrustedNotice(installed))
		if !h.Guards() {
			return ""
		}
		// Otherwise a guard could be switched off by changing one of its files.
		return fmt.Sprintf(
			"The files of the plugin %s have changed, so its check cannot run until the user has looked at it.",
			installed.Name,
		)
	}
	redact := r.dispatcher.Secrets.Redact
	// If the proxy's settings cannot be read, the hook runs without a proxy.
	env, _ := r.dispatcher.ChildEnv(ctx)
	// Python's cache would count as a change to the plugin's files.
	env = append(env, "PYTHONDONTWRITEBYTECODE=1")
	reason, err := h.Run(ctx, env, input)
	if err != nil && ctx.Err() == nil {
		cause := errors.New(redact(err.Error()))
		r.Notice(chat.NewProblem("problem.hookFailed", "name", installed.Name).Because(cause))
	}
	guardFailed := err != nil && reason == "" && h.Guards() && !h.Lenient
	if guardFailed && !r.mayGoUnchecked(ctx, installed.Name, input) {
		reason = "Its check failed."
	}
	if reason == "" {
		return ""
	}
	return invisible.Reveal(redact(fmt.Sprintf("The user's plugin %s objects: %s", installed.Name, reason)))
}

// mayGoUnchecked asks whether a call may run although its guard has failed. With nobody to ask, it may not.
func (r Runner) mayGoUnchecked(ctx context.Context, pluginName string, input hook.Input) bool {
	if r.chat == nil {
		return false
	}
	step := invisible.Reveal(chat.Excerpt(r.dispatcher.Secrets.Redact(input.Step), 200))
	yes := locale.Text(chat.NewPhrase("dialog.goUnchecked"))
	question := chat.Question{
		Text:    locale.Text(chat.NewPhrase("dialog.hookFailed", "name", pluginName, "step", step)),
		Choices: []string{yes},
	}
	answer, err := r.chat.Ask(ctx, chat.Request{ChatID: r.chatID, Question: &question})
	return err == nil && answer.Text == yes
}
