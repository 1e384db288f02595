package api

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"gander/backend/chat"
	"gander/backend/extension"
	"gander/backend/extension/config"
	"gander/backend/host"
	"gander/backend/platform/runtimes"
	"gander/backend/platform/settings"
	"gander/backend/safety/grant"
)

// Extensions manages the extensions, and the rules for their tools.
type Extensions struct{ host *host.Host }

// List describes every extension.
func (e Extensions) List() ([]extension.Card, error) {
	return e.host.Extensions.Cards(e.host.ExtensionConfig.ScratchFolder())
}

// SignIn begins a sign-in, and returns the page to open, or "" if none is needed after all.
func (e Extensions) SignIn(ctx context.Context, key string) (string, error) {
	return e.host.Extensions.SignIn(ctx, key, e.host.ExtensionConfig.ScratchFolder())
}

// EditForm returns the form for an extension.
func (e Extensions) EditForm(key string) (config.EditForm, error) {
	return e.host.ExtensionConfig.EditForm(key)
}

// Edit saves an extension's form.
func (e Extensions) Edit(ctx context.Context, key string, form config.EditForm) error {
	return e.host.ExtensionConfig.Edit(ctx, key, form)
}

// Allow lets an extension run the program with this checksum, wherever it lies.
func (e Extensions) Allow(key, sha256 string) error { return e.host.ExtensionConfig.Allow(key, sha256) }

// SetConfined keeps an extension to its folders, or lifts that limit.
func (e Extensions) SetConfined(ctx context.Context, key string, confined bool) error {
	return e.host.ExtensionConfig.SetConfined(ctx, key, confined)
}

// SetFolders says which folders a confined extension has besides the chat's.
func (e Extensions) SetFolders(key string, folders []string) error {
	return e.host.ExtensionConfig.SetFolders(key, folders)
}

// Install begins to install a runtime. The cards show how far it is.
func (e Extensions) Install(runtime runtimes.Runtime) { e.host.Extensions.Runtimes.Install(runtime) }

// StopInstall ends the installation of a runtime.
func (e Extensions) StopInstall(runtime runtimes.Runtime) { e.host.Extensions.Runtimes.Stop(runtime) }

// Log returns what an extension has printed or logged.
func (e Extensions) Log(key string) string { return e.host.Extensions.Log(key) }

// SetEnabled switches an extension on or off.
func (e Extensions) SetEnabled(key string, enabled bool) error {
	return e.host.ExtensionConfig.SetEnabled(key, enabled)
}

// Restart starts an extension afresh.
func (e Extensions) Restart(key string) { e.host.Extensions.Restart(key) }

// Remove deletes an extension, and the grants for its tools.
func (e Extensions) Remove(key string) error {
	return errors.Join(e.host.ExtensionConfig.Remove(key), e.host.Grants.Revoke(func(granted chat.Grant) bool {
		return strings.HasPrefix(granted.Tool, config.ToolPrefix(key))
	}))
}

// SetRule saves the user's standing answer for a tool.
func (e Extensions) SetRule(tool string, rule settings.Rule) error {
	switch {
	case !rule.Valid():
		return fmt.Errorf("there is no rule %q", rule)
	case rule == settings.RuleByMode:
		return e.host.Settings.Apply(settings.PermissionKey(tool).Unset())
	case rule == settings.RuleAlways:
		if err := e.pin(tool); err != nil {
			return err
		}
	}
	return e.host.Settings.Apply(settings.PermissionKey(tool).Set(rule))
}

// pin ties an "always" to the tool as its card shows it.
func (e Extensions) pin(name string) error {
	cards, err := e.List()
	for _, card := range cards {
		for _, tool := range card.Tools {
			if tool.Name == name && tool.Definition != "" {
				return e.host.Grants.Update(func(grants *grant.Grants) { grants.Pin(name, tool.Definition) })
			}
		}
	}
	return err
}

// A ChatRef names a chat by its id, or a chat that is yet to start by the folder that it will have.
type ChatRef struct {
	ChatID string `json:"chatId"`
	Folder string `json:"folder"`
}

func (e Extensions) summaryOf(ref ChatRef) (chat.Summary, error) {
	if ref.ChatID != "" {
		return e.host.Chats.Summary(ref.ChatID)
	}
	return chat.Summary{Folder: cmp.Or(ref.Folder, e.host.ExtensionConfig.ScratchFolder())}, nil
}

// Prompts lists the messages that a chat's extensions can write for the user.
func (e Extensions) Prompts(ref ChatRef) ([]extension.Prompt, error) {
	summary, err := e.summaryOf(ref)
	if err != nil {
		return nil, err
	}
	return e.host.Extensions.Prompts(summary)
}

// WritePrompt returns the text of one of an extension's prompts, with the values filled in.
func (e Extensions) WritePrompt(
	ctx context.Context,
	ref ChatRef,
	key, name string,
	values map[string]string,
) (string, error) {
	summary, err := e.summaryOf(ref)
	if err != nil {
		return "", err
	}
	return e.host.Extensions.WritePrompt(ctx, summary, key, name, values)
}
