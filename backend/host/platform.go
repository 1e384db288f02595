package host

import (
	"context"
	"slices"

	"gander/backend/extension"
)

// A platform is the part of a host that platform extensions may use.
type platform struct{ host *Host }

// Installed implements catalogue.Host.
func (p platform) Installed(chatID string) ([]extension.Card, error) {
	summary, err := p.host.Chats.Summary(chatID)
	if err != nil {
		return nil, err
	}
	cards, err := p.host.Extensions.Installed()
	for i, card := range cards {
		cards[i].Enabled = card.Enabled && !slices.Contains(summary.Without, card.Key)
	}
	return cards, err
}

// TurnOn implements catalogue.Host.
func (p platform) TurnOn(ctx context.Context, chatID, key string) error {
	if err := p.host.Chats.SwitchExtension(chatID, key, true); err != nil {
		return err
	}
	if err := p.host.Extensions.SetEnabled(key, true); err != nil {
		return err
	}
	summary, err := p.host.Chats.Summary(chatID)
	if err != nil {
		return err
	}
	return p.host.Extensions.Await(ctx, summary, key)
}
