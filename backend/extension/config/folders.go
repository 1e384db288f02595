package config

import (
	"context"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"gander/backend/chat"
	"gander/backend/platform/disk"
	"gander/backend/platform/settings"
)

// Confined returns an extension that is kept to the folders that its set-up names.
// One without a program is returned as it is.
func (s *Store) Confined(extension settings.Extension, secrets map[string]string) settings.Extension {
	if extension.Cmd != "" {
		extension.Confined = true
		extension.Folders = s.namedFolders(extension, secrets)
	}
	return extension
}

// SetConfined keeps an extension to the folders that its set-up names, or lifts that limit.
func (s *Store) SetConfined(ctx context.Context, key string, confined bool) error {
	e, err := s.Get(key)
	if err != nil {
		return err
	}
	field := settings.ExtensionKey(key)
	if !confined {
		return s.change(key, field.Confined().Unset(), field.Folders().Unset())
	}
	// A missing variable only leaves the extension with fewer folders, and its card reports the variable.
	variables, _ := s.Variables(ctx, e)
	return s.change(key, field.Confined().Set(true), setFolders(key, s.namedFolders(e.Extension, variables)))
}

// SetFolders says which folders a confined extension has besides the chat's.
func (s *Store) SetFolders(key string, folders []string) error {
	e, err := s.Get(key)
	if err != nil {
		return err
	}
	folders = slices.Clone(folders)
	for i, folder := range folders {
		// A folder that was saved earlier is not resolved again, since it may have become a link.
		if slices.Contains(e.Folders, folder) {
			continue
		}
		if _, err := os.Stat(folder); err != nil || !filepath.IsAbs(folder) {
			return chat.NewProblem("problem.folderMissing", "path", folder)
		}
		folders[i] = disk.Real(folder)
		if s.IsOwnData(folders[i]) {
			return chat.NewProblem("problem.extensionOwnData")
		}
	}
	return s.change(key, setFolders(key, folders))
}

func setFolders(key string, folders []string) settings.Edit {
	return settings.ExtensionKey(key).Folders().SetOrUnset(sortedSet(folders))
}

// foldersAfterEdit lets an extension's folders follow a change of its set-up.
// Those that the user chose on its card stay.
func (s *Store) foldersAfterEdit(
	ctx context.Context, e Entry, edited settings.Extension, newSecrets map[string]string,
) []string {
	// A missing variable must not stop the edit, which may be what supplies it.
	saved, _ := s.Variables(ctx, e)
	secrets := map[string]string{}
	for _, name := range e.secretNames() {
		secrets[name] = saved[name]
	}
	before := s.namedFolders(e.Extension, secrets)
	maps.Copy(secrets, newSecrets)
	after := s.namedFolders(edited, secrets)

	kept := slices.DeleteFunc(slices.Clone(e.Folders), func(folder string) bool {
		return slices.Contains(before, folder) && !slices.Contains(after, folder)
	})
	added := slices.DeleteFunc(after, func(folder string) bool { return slices.Contains(before, folder) })
	return append(kept, added...)
}

// namedFolders returns the folders and data files that an extension's set-up names, with their links resolved.
func (s *Store) namedFolders(extension settings.Extension, secrets map[string]string) []string {
	variables := Entry{Extension: extension}.PlainVariables()
	maps.Copy(variables, secrets)
	words := append(FillSecrets(extension.Args, variables), Substitute(extension.Cwd, variables))
	var folders []string
	for _, path := range PathsIn(words, variables) {
		path = disk.Real(path)
		if _, err := os.Stat(path); err != nil {
			// The path is of a file that the extension is to make, so it needs the folder.
			path = filepath.Dir(path)
			if !IsFolder(path) || HoldsHome(path) {
				continue
			}
		}
		if !IsCode(path) && !s.IsOwnData(path) {
			folders = append(folders, path)
		}
	}
	return sortedSet(folders)
}
