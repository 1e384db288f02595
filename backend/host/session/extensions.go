package session

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"gander/backend/chat"
	"gander/backend/extension"
	"gander/backend/extension/config"
)

// An ExtensionPicker changes which extensions a chat has. It serves the clients and the catalogue's tools.
type ExtensionPicker struct {
	Chats           *Chats
	ExtensionConfig *config.Store
	Extensions      *extension.Manager
}

// Apply gives a chat the options' extensions, and their instructions and container unless those are empty.
func (p *ExtensionPicker) Apply(chatID string, options ChatOptions) error {
	isReplaced := func(old chat.OwnExtension) bool {
		return slices.ContainsFunc(options.Extensions, func(added chat.OwnExtension) bool {
			return strings.EqualFold(added.Name, old.Name)
		})
	}
	return p.Chats.amend(chatID, func(summary *chat.Summary) {
		summary.Instructions = cmp.Or(options.Instructions, summary.Instructions)
		summary.Container = cmp.Or(options.Container, summary.Container)
		kept := slices.DeleteFunc(slices.Clone(summary.Extensions), isReplaced)
		summary.Extensions = slices.Concat(kept, options.Extensions)
		summary.With = sortedUnion(summary.With, options.With)
	})
}

// Switch switches an extension on or off for one chat, from its next step on.
func (p *ExtensionPicker) Switch(chatID, key string, on bool) error {
	return p.Chats.amend(chatID, func(summary *chat.Summary) {
		without := slices.DeleteFunc(slices.Clone(summary.Without), func(other string) bool { return other == key })
		if !on {
			without = append(without, key)
		}
		summary.Without = without
	})
}

// Installed lists the extensions. Enabled says whether this chat has them.
func (p *ExtensionPicker) Installed(chatID string) ([]config.Entry, error) {
	summary, err := p.Chats.Summary(chatID)
	if err != nil {
		return nil, err
	}
	entries, err := p.ExtensionConfig.All()
	for i, entry := range entries {
		entries[i].Enabled = entry.Enabled && !slices.Contains(summary.Without, entry.Key)
	}
	return entries, err
}

// TurnOn enables an extension, gives it to a chat, and waits until it has started.
func (p *ExtensionPicker) TurnOn(ctx context.Context, chatID, key string) error {
	if err := p.Switch(chatID, key, true); err != nil {
		return err
	}
	if err := p.ExtensionConfig.SetEnabled(key, true); err != nil {
		return err
	}
	summary, err := p.Chats.Summary(chatID)
	if err != nil {
		return err
	}
	return p.Extensions.Await(ctx, summary, key)
}

// AddFromRecipe gives the chat the extensions and sub-recipes of a recipe that was typed into it.
// The chat loses none of its own.
func (s *Session) AddFromRecipe(brought ChatOptions) error {
	return s.Amend(func(summary *chat.Summary) {
		for _, added := range brought.Extensions {
			hasSameName := func(old chat.OwnExtension) bool { return old.Name == added.Name }
			if !slices.ContainsFunc(summary.Extensions, hasSameName) {
				summary.Extensions = append(slices.Clip(summary.Extensions), added)
			}
		}
		if summary.Only != nil {
			summary.Only = sortedUnion(summary.Only, brought.Only)
		}
		subs := brought.Recipe.Subs
		if subs == nil {
			return
		}
		ref := *cmp.Or(summary.Recipe, &chat.RecipeRef{Title: brought.Recipe.Title})
		others := slices.DeleteFunc(slices.Clone(ref.Subs), func(old chat.SubRecipe) bool {
			return slices.ContainsFunc(subs, func(sub chat.SubRecipe) bool { return sub.Name == old.Name })
		})
		ref.Subs = slices.Concat(others, subs)
		summary.Recipe = &ref
	})
}

func sortedUnion(a, b []string) []string {
	return slices.Compact(slices.Sorted(slices.Values(slices.Concat(a, b))))
}
