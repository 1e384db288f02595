package api

import (
	"context"

	"gander/backend/client/update"
	"gander/backend/host"
	"gander/backend/platform/profile"
	"gander/backend/platform/settings"
)

// Updates looks for newer versions.
type Updates struct{ host *host.Host }

// Newer returns the latest release, or an empty one if this is it.
func (u Updates) Newer(ctx context.Context) (update.Release, error) {
	return update.After(ctx, u.host.Network.Client(), profile.Version)
}

// SetWatch says whether the window looks each day.
func (u Updates) SetWatch(on bool) error {
	return u.host.Settings.Apply(settings.CheckUpdatesKey.Set(on))
}
