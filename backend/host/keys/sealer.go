// Package keys encrypts the keys that were saved while the keychain was away, and tells the window how that went.
package keys

import (
	"context"
	"time"

	"gander/backend/chat"
	"gander/backend/host/events"
	"gander/backend/platform/secret"
)

// closeTimeout is how long quitting waits for a keychain that has failed before.
const closeTimeout = 2 * time.Second

// A Sealer looks after the keys that are only in memory because they could not be encrypted.
type Sealer struct {
	Secrets *secret.Store
	Events  *events.Bus
}

// Retry tries the keychain again without bothering the user. The window shows the keys that still wait.
func (s Sealer) Retry(ctx context.Context) {
	if s.Secrets.SealQuietly(ctx) || len(s.Secrets.Waiting()) > 0 {
		s.Events.Signal(chat.SignalSettingsChanged)
	}
}

// SaveWaiting writes the waiting keys: encrypted, or as they are if the user has given up on the keychain.
func (s Sealer) SaveWaiting(ctx context.Context, unencrypted bool) error {
	defer s.Events.Signal(chat.SignalSettingsChanged)
	if unencrypted {
		return s.Secrets.SaveUnsealed()
	}
	return s.Secrets.Seal(ctx)
}

// Close makes a last attempt to save the waiting keys.
func (s Sealer) Close() {
	if len(s.Secrets.Waiting()) == 0 {
		return
	}
	ctx, cancel := context.WithTimeout(context.Background(), closeTimeout)
	defer cancel()
	s.Secrets.SealQuietly(ctx)
}
