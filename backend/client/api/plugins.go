package api

import (
	"context"

	"gander/backend/host"
	"gander/backend/library/plugin"
	"gander/backend/library/skill"
)

// Plugins installs and switches plugins; see [plugin.Store].
type Plugins struct{ host *host.Host }

// A PluginCard is a plugin with the names of its skills.
type PluginCard struct {
	Plugin plugin.Installed `json:"plugin"`
	Skills []string         `json:"skills"`
	// Waiting marks a plugin that has been fetched, and is not yet in its place.
	Waiting bool `json:"waiting"`
}

func cardOf(installed plugin.Installed, waiting bool) PluginCard {
	card := PluginCard{Plugin: installed, Waiting: waiting}
	for _, found := range skill.Find([]skill.Root{installed.Skills()}) {
		if found.Origin == skill.OriginPlugin {
			card.Skills = append(card.Skills, found.Name)
		}
	}
	return card
}

// All lists the user's plugins, those of a folder, and those that wait for a yes.
func (p Plugins) All(folder string) (cards []PluginCard) {
	for _, installed := range p.host.Plugins.All(folder) {
		cards = append(cards, cardOf(installed, false))
	}
	for _, installed := range p.host.Plugins.Waiting() {
		cards = append(cards, cardOf(installed, true))
	}
	return cards
}

// Fetch gets a plugin from a git address, for the user to look at.
func (p Plugins) Fetch(ctx context.Context, address string) (PluginCard, error) {
	fetched, err := p.host.Plugins.Fetch(ctx, address)
	if err != nil {
		return PluginCard{}, err
	}
	return cardOf(fetched, true), nil
}

// Accept installs a plugin that waits for a yes.
func (p Plugins) Accept(name, digest string) error { return p.host.Plugins.Accept(name, digest) }

// Discard drops a plugin that waits for a yes.
func (p Plugins) Discard(name string) error { return p.host.Plugins.Discard(name) }

// Trust lets a plugin run that Gander has found in a folder.
func (p Plugins) Trust(folder, digest string) error { return p.host.Plugins.Trust(folder, digest) }

// Set switches a plugin, and its daily updates, on or off.
func (p Plugins) Set(folder string, off, updates bool) error {
	return p.host.Plugins.Set(folder, off, updates)
}

// Update looks for a plugin's update now, and reports whether that waits for a yes.
func (p Plugins) Update(ctx context.Context, name string) (bool, error) {
	return p.host.Plugins.Update(ctx, name)
}

// Remove deletes a plugin that Gander has installed.
func (p Plugins) Remove(name string) error { return p.host.Plugins.Remove(name) }
