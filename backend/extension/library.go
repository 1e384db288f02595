package extension

import (
	"context"
	"errors"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"gander/backend/chat"
	"gander/backend/platform/settings"
)

// CanSave returns the error that Save would, so that nothing is unpacked in vain.
func (m *Manager) CanSave(entry settings.Extension, secrets map[string]string) error {
	if entry.URI != "" && !strings.Contains(entry.URI, "$") {
		if _, err := parseEndpoint(entry.URI); err != nil {
			return err
		}
	}
	return errors.Join(refuseDangerous(entry.Envs, secrets), m.refuseTakenName(entry.Name, ""))
}

func (m *Manager) refuseTakenName(name, ownKey string) error {
	configs, err := m.configs()
	if slices.ContainsFunc(
		configs,
		func(c config) bool { return c.Key != ownKey && strings.EqualFold(c.title(), name) },
	) {
		return chat.NewProblem("problem.extensionExists", "name", name)
	}
	return err
}

// Save adds an extension to the settings, switched on, with these variables among the secrets.
func (m *Manager) Save(ctx context.Context, entry settings.Extension, secrets map[string]string) error {
	if err := m.CanSave(entry, secrets); err != nil {
		return err
	}
	current, err := m.settings.Read()
	if err != nil {
		return err
	}
	isTaken := func(key string) bool {
		_, saved := current.Extensions[key]
		return saved || m.Builtin(key) != nil
	}
	// Names in other scripts all give keys of underscores.
	added := config{Extension: entry, Key: keyFor(entry.Name)}
	for n := 2; isTaken(added.Key); n++ {
		added.Key = keyFor(entry.Name) + strconv.Itoa(n)
	}
	added.Enabled = true
	added.EnvKeys, err = m.keep(ctx, added, secrets)
	if err != nil {
		return err
	}
	return m.settings.Apply(settings.Set(added.Extension, "extensions", added.Key))
}

// keep saves an extension's secrets, and returns their names.
func (m *Manager) keep(ctx context.Context, c config, secrets map[string]string) ([]string, error) {
	names := slices.Sorted(maps.Keys(secrets))
	for _, name := range names {
		if err := m.secrets.Set(ctx, c.secretPrefix()+name, secrets[name]); err != nil {
			return nil, err
		}
	}
	return names, nil
}

// SetEnabled switches an extension on or off.
func (m *Manager) SetEnabled(key string, enabled bool) error {
	if c, err := m.config(key); err != nil || c.Enabled == enabled {
		return err // other chats may be using it
	}
	return m.change(key, settings.Set(enabled, "extensions", key, "enabled"))
}

// BundleFolder is where the bundle with this name is unpacked.
func (m *Manager) BundleFolder(name string) string {
	return filepath.Join(m.folder, "bundles", keyFor(name)) // no key leads out of the folder
}

// Remove deletes an extension with its secrets and files, and the rules for its
// tools, so that a later one of the same name inherits no "always".
func (m *Manager) Remove(key string) error {
	current, err := m.settings.Read()
	if err != nil {
		return err
	}
	edits := []settings.Edit{settings.Unset("extensions", key)}
	for tool := range current.Permissions {
		if strings.HasPrefix(tool, ToolPrefix(key)) {
			edits = append(edits, settings.Unset("permissions", tool))
		}
	}
	if err := m.change(key, edits...); err != nil {
		return err
	}
	m.removeHome(config{Key: key})
	_ = os.Remove(m.memoryFile(key)) // there may be none
	m.removeBundle(key, current.Extensions)
	return m.secrets.Forget(config{Key: key}.secretPrefix())
}

func (m *Manager) removeBundle(key string, entries map[string]settings.Extension) {
	name := keyFor(entries[key].Bundle)
	for other, entry := range entries {
		if name == "" || other != key && keyFor(entry.Bundle) == name {
			return
		}
	}
	m.removeSoon(m.BundleFolder(name))
}

// removeHome first moves the home aside, so that a new extension of the same name finds nothing of it.
func (m *Manager) removeHome(c config) {
	aside := m.homeOf(c) + "." + chat.NewID()
	if os.Rename(m.homeOf(c), aside) == nil {
		m.removeSoon(aside)
	}
}

func (m *Manager) removeSoon(folder string) {
	m.work(func() {
		// Windows deletes no file of a process that is still ending.
		if os.RemoveAll(folder) != nil {
			time.Sleep(2 * exitGrace)
			_ = os.RemoveAll(folder) // what stays does no harm
		}
	})
}
