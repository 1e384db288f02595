package config

import (
	"context"
	"errors"
	"slices"
	"strconv"
	"strings"

	"gander/backend/chat"
	"gander/backend/platform/settings"
)

// CanSave returns the error that Save would, so that nothing is unpacked in vain.
func (s *Store) CanSave(extension settings.Extension, secrets map[string]string) error {
	if extension.URI != "" && !strings.Contains(extension.URI, "$") {
		if _, err := parseEndpoint(extension.URI); err != nil {
			return err
		}
	}
	return errors.Join(refuseDangerous(extension.Envs, secrets), s.refuseTakenName(extension.Name, ""))
}

func (s *Store) refuseTakenName(name, ownKey string) error {
	entries, err := s.All()
	hasName := func(e Entry) bool { return e.Key != ownKey && strings.EqualFold(e.Title(), name) }
	if slices.ContainsFunc(entries, hasName) {
		return chat.NewProblem("problem.extensionExists", "name", name)
	}
	return err
}

// Save adds an extension to the settings, switched on, with these variables among the secrets.
func (s *Store) Save(ctx context.Context, extension settings.Extension, secrets map[string]string) error {
	if err := s.CanSave(extension, secrets); err != nil {
		return err
	}
	current, err := s.Settings.Read()
	if err != nil {
		return err
	}
	isTaken := func(key string) bool {
		_, saved := current.Extensions[key]
		return saved || s.Builtin(key) != nil
	}
	// Different names can give one key: those in other scripts all become underscores.
	added := Entry{Extension: extension, Key: keyFor(extension.Name)}
	for n := 2; isTaken(added.Key); n++ {
		added.Key = keyFor(extension.Name) + strconv.Itoa(n)
	}
	added.Enabled = true
	added.EnvKeys, err = s.saveSecrets(ctx, added, secrets)
	if err != nil {
		return err
	}
	return s.add(added.Key, added.Extension)
}

// SetEnabled switches an extension on or off.
func (s *Store) SetEnabled(key string, enabled bool) error {
	e, err := s.Get(key)
	// Saving no change would still restart servers that other chats may be using.
	if err != nil || e.Enabled == enabled {
		return err
	}
	return s.change(key, settings.ExtensionKey(key).Enabled().Set(enabled))
}

// Remove deletes an extension with its secrets and files, and the rules for its
// tools, so that a later one of the same name inherits no "always".
func (s *Store) Remove(key string) error {
	current, err := s.Settings.Read()
	if err != nil {
		return err
	}
	edits := []settings.Edit{settings.ExtensionKey(key).Unset()}
	for tool := range current.Permissions {
		if strings.HasPrefix(tool, ToolPrefix(key)) {
			edits = append(edits, settings.PermissionKey(tool).Unset())
		}
	}
	if err := s.change(key, edits...); err != nil {
		return err
	}
	if s.OnRemove != nil {
		s.OnRemove(key, unsharedBundle(key, current.Extensions))
	}
	return s.Secrets.Forget(Entry{Key: key}.secretPrefix())
}

// unsharedBundle returns the bundle of the extension with this key, or "" if it has none or another uses it too.
func unsharedBundle(key string, saved map[string]settings.Extension) string {
	bundle := keyFor(saved[key].Bundle)
	for other, extension := range saved {
		if other != key && keyFor(extension.Bundle) == bundle {
			return ""
		}
	}
	return bundle
}

func (s *Store) add(key string, extension settings.Extension) error {
	return s.Settings.Apply(settings.ExtensionKey(key).Set(extension))
}

// change applies edits to the entry with this key, and has its servers ended.
func (s *Store) change(key string, edits ...settings.Edit) error {
	if err := s.Settings.Apply(edits...); err != nil {
		return err
	}
	if s.OnChange != nil {
		s.OnChange(key)
	}
	return nil
}
