package extension

import (
	"encoding/json"
	"log/slog"
	"os"
	"path/filepath"

	"gander/backend/extension/config"
	"gander/backend/extension/launch"
	"gander/backend/platform/text"
)

// A cachedListing is what an extension listed when it last ran. With it, the window
// offers the tools at once, and only a call waits for the server to start.
type cachedListing struct {
	Fingerprint string
	Listing     listing
}

func listingFile(store *config.Store, key string) string {
	return filepath.Join(store.Folder, "listings", text.ShortHash(key)+".json")
}

// cacheFile returns the file of the server's cached listing. It reports false if the listing is not to be cached.
func (s *server) cacheFile() (path string, isCached bool) {
	store := s.manager.config
	if !store.Window || s.entry.Builtin != nil || s.entry.Owner != "" {
		return "", false
	}
	return listingFile(store, s.entry.Key), true
}

func (s *server) saveListing(listed listing) {
	path, isCached := s.cacheFile()
	if !isCached {
		return
	}
	encoded := reencode(cachedListing{Fingerprint: s.id.fingerprint, Listing: listed})
	if err := launch.WriteIfChanged(path, s.redact(string(encoded))); err != nil {
		slog.Warn("an extension's tools were not remembered", "extension", s.entry.Key, "error", err)
	}
}

// loadListing returns the cached listing of this very entry, or an empty one.
func (s *server) loadListing() listing {
	path, isCached := s.cacheFile()
	if !isCached {
		return listing{}
	}
	var cached cachedListing
	encoded, err := os.ReadFile(path)
	if err != nil || json.Unmarshal(encoded, &cached) != nil || cached.Fingerprint != s.id.fingerprint {
		return listing{}
	}
	return cached.Listing
}

func (s *server) removeListing() {
	if path, isCached := s.cacheFile(); isCached {
		// There may be no listing, and one that stays is replaced at the next start.
		_ = os.Remove(path)
	}
}
