package api

import (
	"context"

	"gander/backend/chat"
	"gander/backend/history/share"
	"gander/backend/host"
	"gander/backend/platform/settings"
)

// Sharing puts chats on Nostr relays, and opens those of others.
type Sharing struct{ host *host.Host }

// Relays returns the user's relays. Until they have named any, nothing can be shared.
func (s Sharing) Relays() ([]string, error) {
	current, err := s.host.Settings.Read()
	return current.Relays, err
}

// Usual returns some relays that are open to all.
func (Sharing) Usual() []string { return share.UsualRelays() }

// SetRelays saves the user's relays.
func (s Sharing) SetRelays(relays []string) error {
	return s.host.Settings.Apply(settings.RelaysKey.Set(relays))
}

// Preview returns exactly what would leave.
func (s Sharing) Preview(ctx context.Context, chatID string) (share.Snapshot, error) {
	view, err := s.host.Chats.View(chatID)
	if err != nil {
		return share.Snapshot{}, err
	}
	scrub, err := s.host.Secrets.Scrubber(ctx)
	if err != nil {
		return share.Snapshot{}, err
	}
	return share.SnapshotOf(view, scrub)
}

// Publish sends the text of a preview, and returns the link.
func (s Sharing) Publish(ctx context.Context, whole string) (string, error) {
	relays, err := s.Relays()
	if err != nil {
		return "", err
	}
	return share.Publish(ctx, s.host.Network.Client(), relays, whole)
}

// RelaysOf returns the relays that opening a link would connect to.
func (Sharing) RelaysOf(link string) ([]string, error) {
	parsed, err := share.Parse(link)
	return parsed.Relays, err
}

// Open makes a chat of the one that a link shares.
func (s Sharing) Open(ctx context.Context, link string) (chat.Summary, error) {
	parsed, err := share.Parse(link)
	if err != nil {
		return chat.Summary{}, err
	}
	whole, err := parsed.Fetch(ctx, s.host.Network.Client())
	if err != nil {
		return chat.Summary{}, err
	}
	return s.host.Importer.GooseExport([]byte(whole))
}
