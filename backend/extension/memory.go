package extension

import (
	"encoding/json"
	"log/slog"
	"os"
	"path/filepath"
)

// A memory is what an extension listed when it last ran. With it, the window
// offers the tools at once, and only a call waits for the server to start.
type memory struct {
	Fingerprint string
	Listing     listing
}

func (m *Manager) memoryFile(key string) string {
	return filepath.Join(m.folder, "listings", digest(key)+".json")
}

func (s *server) isRemembered() bool {
	return s.manager.window && s.config.builtin == nil && s.config.Owner == ""
}

func (s *server) remember(listed listing) {
	if !s.isRemembered() {
		return
	}
	encoded, _ := json.Marshal(memory{s.id.fingerprint, listed}) // it was decoded from JSON
	if err := writeFile(s.manager.memoryFile(s.config.Key), s.manager.secrets.Redact(string(encoded))); err != nil {
		slog.Warn("an extension's tools were not remembered", "extension", s.config.Key, "error", err)
	}
}

// recall returns an empty listing if there is none for this very config.
func (s *server) recall() listing {
	if !s.isRemembered() {
		return listing{}
	}
	encoded, _ := os.ReadFile(s.manager.memoryFile(s.config.Key)) // it only saves time
	var saved memory
	if json.Unmarshal(encoded, &saved) != nil || saved.Fingerprint != s.id.fingerprint {
		return listing{}
	}
	return saved.Listing
}

func (s *server) forget() {
	if s.isRemembered() {
		_ = os.Remove(s.manager.memoryFile(s.config.Key)) // there may be none
	}
}
