package gate

import (
	"path/filepath"
	"slices"
	"sync"

	"gander/backend/platform/disk"
	"gander/backend/platform/profile"
	"gander/backend/safety/sandbox"
)

// HiddenPaths are the files and folders that no tool may see: the user's keys, and Gander's own profile.
type HiddenPaths struct {
	// sorted looks at the disk only when it is first called.
	sorted func() []string
}

// NewHiddenPaths returns the hidden paths of a profile, each both as it is written and with its links resolved.
func NewHiddenPaths(where profile.Profile) HiddenPaths {
	return HiddenPaths{sorted: sync.OnceValue(func() []string {
		paths := append(sandbox.Secrets(), where.Config, where.Data, filepath.Dir(where.Extensions))
		for _, path := range paths {
			paths = append(paths, disk.Real(path))
		}
		return slices.Compact(slices.Sorted(slices.Values(paths)))
	})}
}

// Has reports whether path itself is one of the hidden paths. The undo store asks it, so as never to copy a key.
func (h HiddenPaths) Has(path string) bool {
	_, found := slices.BinarySearch(h.sorted(), path)
	return found
}
