package extension

import (
	"context"
	"maps"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"gander/backend/chat"
	"gander/backend/platform/disk"
	"gander/backend/platform/settings"
)

// Confined returns an entry that is kept to the folders in its set-up. One without a program is returned as it is.
func (m *Manager) Confined(entry settings.Extension, secrets map[string]string) settings.Extension {
	if entry.Cmd != "" {
		entry.Confined = true
		entry.Folders = m.foldersOf(entry, secrets)
	}
	return entry
}

// SetConfined keeps an extension to the folders in its set-up, or lifts that limit.
func (m *Manager) SetConfined(ctx context.Context, key string, confined bool) error {
	c, err := m.config(key)
	if err != nil {
		return err
	}
	if !confined {
		return m.change(
			key,
			settings.Unset("extensions", key, "confined"),
			settings.Unset("extensions", key, "folders"),
		)
	}
	variables, _ := m.variables(ctx, c) // its card tells of one that is missing
	return m.change(
		key,
		settings.Set(true, "extensions", key, "confined"),
		setFolders(key, m.foldersOf(c.Extension, variables)),
	)
}

// SetFolders says which folders a confined extension has besides the chat's.
func (m *Manager) SetFolders(key string, folders []string) error {
	c, err := m.config(key)
	if err != nil {
		return err
	}
	folders = slices.Clone(folders)
	for i, folder := range folders {
		if slices.Contains(c.Folders, folder) {
			continue // if it has become a link since, it must not be followed
		}
		if _, err := os.Stat(folder); err != nil || !filepath.IsAbs(folder) {
			return chat.NewProblem("problem.folderMissing", "path", folder)
		}
		folders[i] = disk.Real(folder)
		if m.isOwnData(folders[i]) {
			return chat.NewProblem("problem.extensionOwnData")
		}
	}
	return m.change(key, setFolders(key, folders))
}

func (m *Manager) change(key string, edits ...settings.Edit) error {
	if err := m.settings.Apply(edits...); err != nil {
		return err
	}
	m.Restart(key)
	return nil
}

func setFolders(key string, folders []string) settings.Edit {
	if len(folders) == 0 {
		return settings.Unset("extensions", key, "folders")
	}
	return settings.Set(slices.Compact(slices.Sorted(slices.Values(folders))), "extensions", key, "folders")
}

// foldersAfter lets an extension's folders follow a change of its set-up. Those that the user chose on its card stay.
func (m *Manager) foldersAfter(
	ctx context.Context,
	c config,
	edited settings.Extension,
	newSecrets map[string]string,
) []string {
	secrets := map[string]string{}
	saved, _ := m.variables(ctx, c) // the edit may bring one that is missing
	for _, name := range c.secretNames() {
		secrets[name] = saved[name]
	}
	before := m.foldersOf(c.Extension, secrets)
	maps.Copy(secrets, newSecrets)
	after := m.foldersOf(edited, secrets)

	kept := slices.DeleteFunc(slices.Clone(c.Folders), func(folder string) bool {
		return slices.Contains(before, folder) && !slices.Contains(after, folder)
	})
	return append(
		kept,
		slices.DeleteFunc(after, func(folder string) bool { return slices.Contains(before, folder) })...)
}

// foldersOf returns the folders and data files that an entry's set-up names, without their links.
func (m *Manager) foldersOf(entry settings.Extension, secrets map[string]string) []string {
	variables := config{Extension: entry}.plainVariables()
	maps.Copy(variables, secrets)
	var folders []string
	for _, path := range pathsIn(append(withSecrets(entry.Args, variables), substitute(entry.Cwd, variables)), variables) {
		path = disk.Real(path)
		if _, err := os.Stat(path); err != nil {
			// It is a file that the extension is to make.
			path = filepath.Dir(path)
			if !isFolder(path) || holdsHome(path) {
				continue
			}
		}
		if !isCode(path) && !m.isOwnData(path) {
			folders = append(folders, path)
		}
	}
	return slices.Compact(slices.Sorted(slices.Values(folders)))
}

// pathsIn finds the absolute paths among a program's arguments and variables, also after "--flag=" and in lists.
func pathsIn(args []string, variables map[string]string) []string {
	var paths []string
	for _, word := range slices.AppendSeq(slices.Clone(args), maps.Values(variables)) {
		if _, value, found := strings.Cut(word, "="); found && !filepath.IsAbs(word) {
			word = value
		}
		candidates := []string{word}
		if _, err := os.Stat(word); err != nil && pathOf(word) != "" && !strings.Contains(word, "://") {
			candidates = strings.FieldsFunc(word, func(c rune) bool { return c == ',' || c == filepath.ListSeparator })
		}
		for _, candidate := range candidates {
			if path := pathOf(candidate); path != "" {
				paths = append(paths, path)
			}
		}
	}
	return paths
}

// pathOf returns the absolute path that a text is, also as the address of a file or a database, or else "".
func pathOf(text string) string {
	if address, err := url.Parse(
		text,
	); err == nil && address.Host == "" &&
		(address.Scheme == "file" || address.Scheme == "sqlite") {
		text = address.Path
	}
	if !filepath.IsAbs(text) {
		return ""
	}
	return filepath.Clean(text)
}

// holdsHome reports whether a folder is the user's home or one above it, which nothing is given without being named.
func holdsHome(folder string) bool {
	home, err := os.UserHomeDir()
	return err != nil || disk.Within(disk.Real(home), folder)
}

// isCode reports whether a path is a program or a script, which an extension may read and not change.
func isCode(path string) bool {
	info, err := os.Stat(path)
	if err != nil || !info.Mode().IsRegular() {
		return false
	}
	endings := []string{".js", ".mjs", ".cjs", ".ts", ".py", ".rb", ".php", ".sh", ".jar", ".dll"}
	return slices.Contains(endings, filepath.Ext(path)) || info.Mode()&0o111 != 0 && beginsAsProgram(path)
}

// beginsAsProgram is needed because some disks mark every file as one that can be run.
func beginsAsProgram(path string) bool {
	file, err := os.Open(path)
	if err != nil {
		return false
	}
	defer file.Close()
	start := make([]byte, 4)
	_, _ = file.Read(start) // a shorter file is no program
	// A script, then Linux's format, and macOS's for one processor and for several.
	marks := []string{"#!", "\x7fELF", "\xcf\xfa\xed\xfe", "\xca\xfe\xba\xbe"}
	return slices.ContainsFunc(marks, func(mark string) bool { return strings.HasPrefix(string(start), mark) })
}

// projectOf returns the folder that holds a script with its libraries, or the script if it stands alone.
func projectOf(script string) string {
	if before, _, found := strings.Cut(script, "/node_modules/"); found {
		return filepath.Join(before, "node_modules")
	}
	for folder := filepath.Dir(script); !holdsHome(folder) && folder != filepath.Dir(folder); folder = filepath.Dir(folder) {
		for _, marker := range []string{"package.json", "deno.json", "pyproject.toml", "requirements.txt", "Gemfile", "composer.json"} {
			if _, err := os.Stat(filepath.Join(folder, marker)); err == nil {
				return folder
			}
		}
	}
	return script
}
