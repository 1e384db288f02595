package fence

import (
	"path/filepath"
	"slices"
	"strings"

	"gander/backend/platform/text"
)

// Existing returns the full path of something that is expected to be there, as the disk spells it.
// Unlike [Fence.Resolve] it also allows for other letter case, which for a new file would be another name.
func (f *Fence) Existing(path string) string { return f.respell(f.absolute(path), true) }

// Exact is [Fence.Resolve] with the last name left as it was typed. It is for a name that is to be given.
func (f *Fence) Exact(path string) string {
	path = Absolute(f.Folder, path)
	return filepath.Join(f.Follow(filepath.Dir(path)), filepath.Base(path))
}

// plainName is equal for two names that read alike.
func plainName(name string) string { return strings.Join(strings.Fields(text.Fold(name)), " ") }

// looseName is equal for two names that read alike in any letter case.
func looseName(name string) string { return strings.ToLower(plainName(name)) }

// respell replaces each name in a full path that is not there with the one that reads like it, if there is only one.
func (f *Fence) respell(path string, anyCase bool) string {
	parent := filepath.Dir(path)
	if parent == path || f.Forecast.Exists(path) {
		return path
	}
	parent = f.respell(parent, anyCase)
	name := filepath.Base(path)
	path = filepath.Join(parent, name)
	if f.Forecast.Exists(path) {
		return path
	}
	alike := slices.Clone(f.namesIn(parent)[looseName(name)])
	if !anyCase || len(alike) > 1 {
		alike = slices.DeleteFunc(alike, func(other string) bool { return plainName(other) != plainName(name) })
	}
	if len(alike) != 1 {
		return path
	}
	return filepath.Join(parent, alike[0])
}

// namesIn groups a folder's names by how they read. It lists the folder once, since a call may name thousands of files.
func (f *Fence) namesIn(folder string) map[string][]string {
	if names, listed := f.listings[folder]; listed {
		return names
	}
	names := map[string][]string{}
	for _, name := range f.Forecast.Names(folder) {
		loose := looseName(name)
		names[loose] = append(names[loose], name)
	}
	if f.listings == nil {
		f.listings = map[string]map[string][]string{}
	}
	f.listings[folder] = names
	return names
}
