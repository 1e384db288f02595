package extension

import (
	"log/slog"
	"os"
	"time"

	"gander/backend/chat"
	"gander/backend/extension/config"
)

// removeFiles deletes the home, the cached listing and the bundle of an extension that has been removed.
func (m *Manager) removeFiles(key, bundle string) {
	// The home is renamed at once, so that a new extension of the same name finds nothing of it.
	home := m.launcher.HomeOf(config.Entry{Key: key})
	renamed := home + "." + chat.NewID()
	if os.Rename(home, renamed) == nil {
		m.workers.Go(func() { removeFolder(renamed) })
	}
	// There may be no listing, and one that stays is used only for an identical entry.
	_ = os.Remove(listingFile(m.config, key))
	if bundle != "" {
		m.workers.Go(func() { removeFolder(m.config.BundleFolder(bundle)) })
	}
}

// removeFolder tries twice, because Windows deletes no file of a process that is still ending.
func removeFolder(folder string) {
	if os.RemoveAll(folder) == nil {
		return
	}
	time.Sleep(2 * exitGrace)
	if err := os.RemoveAll(folder); err != nil {
		slog.Warn("a removed extension's folder was left behind", "error", err)
	}
}
