package sandbox

import (
	"io/fs"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

// A Leftover is a file that a command has left in its temp folder.
type Leftover struct {
	// Name is its path from the temp folder.
	Name string
	// Path is where it is until the temp folder goes.
	Path     string
	Size     int64
	Modified time.Time
	// SavedAs is where it has been put instead of going with the folder, or "".
	SavedAs string
}

// A Rescue saves the leftovers that must not be lost, and sets their SavedAs.
type Rescue func([]Leftover)

// Leftovers returns the files that [Run.Close] has found in the temp folder, apart from the caches.
func (r *Run) Leftovers() []Leftover { return r.leftovers }

func (r *Run) findLeftovers() []Leftover {
	caches := strings.Fields(strings.ToLower(cacheVariables) + " node-compile-cache")
	var found []Leftover
	// The walk goes on past what cannot be read, and so never fails.
	_ = filepath.WalkDir(r.temp, func(path string, entry fs.DirEntry, err error) error {
		name := strings.TrimPrefix(path, r.temp+string(filepath.Separator))
		if slices.Contains(caches, name) && err == nil && entry.IsDir() {
			return fs.SkipDir
		}
		if err != nil || !entry.Type().IsRegular() || name == "xcrun_db" {
			return nil //nolint:nilerr // the other files still have to be found
		}
		if info, err := entry.Info(); err == nil {
			found = append(found, Leftover{Name: name, Path: path, Size: info.Size(), Modified: info.ModTime()})
		}
		return nil
	})
	return found
}
