// Package config keeps the user's configuration of extensions: their entries, variables, secrets and folders.
// It reads, validates, edits and imports them, and says which ones a chat uses. It starts nothing.
package config

import (
	"cmp"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"gander/backend/chat"
	"gander/backend/extension/provenance"
	"gander/backend/extension/tool"
	"gander/backend/platform/disk"
	"gander/backend/platform/secret"
	"gander/backend/platform/settings"
)

// A Store reads and writes the configuration. It holds no state of its own, and so no lock.
type Store struct {
	Settings *settings.File
	Secrets  *secret.Store
	Audit    provenance.AuditLog
	Builtins []tool.Builtin
	// Absent holds the keys of the built-in extensions that are for another audience.
	Absent []string
	// Window is set if there is a window to answer Frontend tools and to show apps and prompts.
	Window bool
	// Folder holds runtimes, bundles and whatever else Gander keeps for extensions.
	Folder string
	// OwnData holds the folders that no extension may read.
	OwnData []string
	// NotOwnData holds folders that are the user's, even if they lie within OwnData.
	NotOwnData []string
	// Granted returns the further folders of a chat.
	Granted func(chat.Summary) GrantedFolders

	// OnChange is called once an entry has been changed or removed, so that its servers can be ended. It may be nil.
	OnChange func(key string)
	// OnRemove is called once an entry has been removed, so that its files can be deleted. It may be nil.
	// The bundle is the entry's own, or "" if it had none or another entry still uses it.
	OnRemove func(key, bundle string)
}

// All returns the built-in extensions and then those in the settings, on or off.
// If the settings cannot be read, it returns the error together with the entries that it has.
func (s *Store) All() ([]Entry, error) {
	current, err := s.Settings.Read()
	saved := maps.Clone(current.Extensions)
	keys := slices.Sorted(maps.Keys(saved))
	var entries []Entry
	for _, builtin := range s.Builtins {
		entry := builtinEntry(&builtin, saved, keys)
		delete(saved, entry.Key)
		entries = append(entries, entry)
	}
	for _, key := range keys {
		extension, isLeft := saved[key]
		if isLeft && !s.needsAnotherAudience(key, extension) {
			entry := s.validate(Entry{Extension: extension, Key: key})
			entries = append(entries, s.stamp(entry))
		}
	}
	return entries, err
}

// builtinEntry returns the entry of a built-in extension, with whatever the settings say of it.
func builtinEntry(builtin *tool.Builtin, saved map[string]settings.Extension, sortedKeys []string) Entry {
	key := builtin.Key
	i := slices.IndexFunc(sortedKeys, func(other string) bool { return namesBuiltin(saved[other], builtin.Key) })
	switch {
	case i >= 0:
		key = sortedKeys[i]
	case saved[key].Cmd != "" || saved[key].URI != "":
		// One of the user's own extensions has taken the key.
		key += "_builtin"
	}
	written, isMentioned := saved[key]
	return Entry{Key: key, Builtin: builtin, Extension: settings.Extension{
		Type:           settings.TypeBuiltin,
		Name:           builtin.Key,
		Enabled:        written.Enabled || !isMentioned && !builtin.Off,
		AvailableTools: written.AvailableTools,
		Container:      written.Container,
		Instructions:   builtin.Instructions,
		Fault:          written.Fault,
	}}
}

// namesBuiltin reports whether a saved extension stands for the built-in one with this key.
func namesBuiltin(extension settings.Extension, key string) bool {
	kind := strings.ToLower(extension.Type)
	return (kind == settings.TypeBuiltin || kind == settings.TypePlatform) && keyFor(extension.Name) == key
}

// needsAnotherAudience reports whether an extension is for a window that this process lacks. That is not a fault.
func (s *Store) needsAnotherAudience(key string, extension settings.Extension) bool {
	if !s.Window && strings.EqualFold(extension.Type, settings.TypeFrontend) {
		return true
	}
	return slices.ContainsFunc(s.Absent, func(absent string) bool {
		return key == absent || namesBuiltin(extension, absent)
	})
}

// Get returns the extension with this key, of those that are built in or in the settings.
func (s *Store) Get(key string) (Entry, error) {
	entries, err := s.All()
	i := slices.IndexFunc(entries, func(e Entry) bool { return e.Key == key })
	if i < 0 {
		return Entry{}, cmp.Or(err, NotFound(key))
	}
	return entries[i], err
}

// NotFound returns the error for a key that no extension has.
func NotFound(key string) error {
	return chat.NewProblem("problem.extensionGone", "name", key).Offer(chat.RemedyExtensions)
}

// Builtin returns the built-in extension with this key, or nil.
func (s *Store) Builtin(key string) *tool.Builtin {
	if i := slices.IndexFunc(s.Builtins, func(b tool.Builtin) bool { return b.Key == key }); i >= 0 {
		return &s.Builtins[i]
	}
	return nil
}

// BundleFolder returns where the bundle with this name is unpacked.
func (s *Store) BundleFolder(name string) string {
	// A key has no dots or separators, so it cannot lead out of the folder.
	return filepath.Join(s.Folder, "bundles", keyFor(name))
}

// ScratchFolder returns an empty folder, for an extension that is started only to learn what it has.
func (s *Store) ScratchFolder() string {
	folder := filepath.Join(s.Folder, "scratch")
	// If the folder cannot be made, the extension's start fails and names it.
	_ = os.MkdirAll(folder, 0o700)
	return folder
}

// IsOwnData reports whether a path that has no links in it lies among Gander's own data.
func (s *Store) IsOwnData(path string) bool {
	holds := func(folder string) bool { return disk.Within(path, disk.Real(folder)) }
	return slices.ContainsFunc(s.OwnData, holds) && !slices.ContainsFunc(s.NotOwnData, holds)
}
