package api

import (
	"context"

	"gander/backend/host"
	"gander/backend/library/plugin"
	"gander/backend/library/skill"
)

// Plugins installs and switches them; see [plugin.Store].
type Plugins struct{ host *host.Host }

// A PluginCard is one with the names of its skills.
type PluginCard struct {
	Plugin plugin.Installed `json:"plugin"`
	Skills []string         `json:"skills"`
	// Waiting marks one that has been fetched, and is not yet in its place.
	Waiting bool `json:"waiting"`
}

func cardOf(one plugin.Installed, waiting bool) PluginCard {
	card := PluginCard{Plugin: one, Waiting: waiting}
	for _, found := range skill.Find([]skill.Root{one.Skills()}) {
		if found.Origin == skill.OriginPlugin {
			card.Skills = append(card.Skills, found.Name)
		}
	}
	return card
}

// All lists the user's, those of a folder, and those that wait.
func (p Plugins) All(folder string) (cards []PluginCard) {
	for _, one := range p.host.Plugins.All(folder) {
		cards = append(cards, cardOf(one, false))
	}
	for _, one := range p.host.Plugins.Waiting() {
		cards = append(cards, cardOf(one, true))
	}
	return cards
}

// Fetch gets one from a git address, to be looked at.
func (p Plugins) Fetch(ctx context.Context, address string) (PluginCard, error) {
	fetched, err := p.host.Plugins.Fetch(ctx, address)
	if err != nil {
		return PluginCard{}, err
	}
	return cardOf(fetched, true), nil
}

// Accept installs one that waits.
func (p Plugins) Accept(name, digest string) error { return p.host.Plugins.Accept(name, digest) }

// Discard drops one that waits.
func (p Plugins) Discard(name string) error { return p.host.Plugins.Discard(name) }

// Trust lets one that Gander has found run.
func (p Plugins) Trust(folder, digest string) error { return p.host.Plugins.Trust(folder, digest) }

// Set switches one, and its daily updates.
func (p Plugins) Set(folder string, off, updates bool) error {
	return p.host.Plugins.Set(folder, off, updates)
}

// Update looks for one now, and reports whether it waits for a yes.
func (p Plugins) Update(ctx context.Context, name string) (bool, error) {
	return p.host.Plugins.Update(ctx, name)
}

// Remove deletes one that Gander has installed.
func (p Plugins) Remove(name string) error { return p.host.Plugins.Remove(name) }
