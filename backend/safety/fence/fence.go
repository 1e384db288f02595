// Package fence says which files a chat may touch, and opens them so that no link leads out.
package fence

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"gander/backend/platform/disk"
	"gander/backend/safety/forecast"
)

// A Fence holds the places that one call may and may not touch. All its paths have their links followed. It is not safe
// for concurrent use.
type Fence struct {
	// Folder is the chat's own, where a relative path starts.
	Folder string
	// Write and Read are further folders that the user has allowed.
	Write, Read []string
	// Hidden places are never opened, unless one of the folders lies inside.
	Hidden []string
	// IgnoreFiles hold patterns for every folder.
	IgnoreFiles []string
	// Forecast is the disk that a plan is made on: as the calls before it in its dialog would leave it. Nil is the real
	// one.
	Forecast *forecast.Disk

	// hiddenKeys caches the [diskKey] of each hidden place, as long as those equal keyedHidden.
	hiddenKeys, keyedHidden []string
	// ignores caches the patterns that hold in each folder.
	ignores map[string][]matcher
	// listings caches each folder's names, grouped by how they read.
	listings map[string]map[string][]string
	// pathsByName holds what is in the chat's folder and its subfolders, once a missing file has been looked for.
	pathsByName map[string][]string
}

// An Access is whether a path may be used.
type Access int

const (
	// Inside is a path in an allowed folder.
	Inside Access = iota
	// Outside is a path that needs the user's approval.
	Outside
	// Hidden is a path among the keys, the browser profiles and Gander's own files.
	Hidden
	// Ignored is a path that one of the user's ignore lists names.
	Ignored
)

// Resolve returns the full form of a path from the model. A link at its very end is not followed.
// A name that is not there stands for the one that reads like it, such as one with a hard space, if there is only one.
func (f *Fence) Resolve(path string) string {
	path = f.respell(f.absolute(path), false)
	return filepath.Join(disk.Real(filepath.Dir(path)), filepath.Base(path))
}

// Follow is like [Fence.Resolve], but also follows a link at the end. It is for a path whose content is meant.
func (f *Fence) Follow(path string) string {
	return disk.Real(f.respell(f.absolute(path), false))
}

// Absolute returns the full, clean form of a path that may be relative to a folder or begin with "~". It looks at no
// file.
func Absolute(folder, path string) string {
	if rest, ok := strings.CutPrefix(filepath.ToSlash(path)+"/", "~/"); ok {
		if home, err := os.UserHomeDir(); err == nil {
			return filepath.Join(home, rest)
		}
	}
	if filepath.IsAbs(path) {
		return filepath.Clean(path)
	}
	return filepath.Join(folder, path)
}

// Short returns a path as the user would say it: from the chat's folder, if it is inside.
func Short(folder, path string) string {
	path = Absolute(folder, path)
	switch {
	case path == folder:
		return filepath.Base(path)
	case disk.Within(path, folder):
		return strings.TrimLeft(path[len(folder):], string(filepath.Separator))
	default:
		return path
	}
}

// Writable returns all the folders that may be changed.
func (f *Fence) Writable() []string { return append([]string{f.Folder}, f.Write...) }

// Root returns the outermost of the allowed folders that holds a path, or "".
func (f *Fence) Root(path string, write bool) (root string) {
	for _, folder := range f.folders(write) {
		if disk.Within(path, folder) && (root == "" || len(folder) < len(root)) {
			root = folder
		}
	}
	return root
}

func (f *Fence) folders(write bool) []string {
	if write {
		return f.Writable()
	}
	return append(f.Writable(), f.Read...)
}

// Access judges a resolved path. Letter case and the form of accents are ignored where that refuses more, since many
// disks ignore them.
func (f *Fence) Access(path string, write bool) Access {
	key := diskKey(path)
	for i, hiddenKey := range f.keysOfHidden() {
		// An allowed folder inside a hidden one opens that part of it.
		opensIt := func(folder string) bool { return disk.Within(path, folder) && len(folder) > len(f.Hidden[i]) }
		if disk.Within(key, hiddenKey) && !slices.ContainsFunc(f.folders(write), opensIt) {
			return Hidden
		}
	}
	switch {
	case f.isIgnored(path) || write && isIgnoreFile(path):
		return Ignored
	case f.Root(path, write) == "":
		return Outside
	default:
		return Inside
	}
}

// keysOfHidden spares a walk from folding hundreds of places again for each file.
func (f *Fence) keysOfHidden() []string {
	if !slices.Equal(f.keyedHidden, f.Hidden) {
		f.keyedHidden = slices.Clone(f.Hidden)
		f.hiddenKeys = make([]string, len(f.Hidden))
		for i, hidden := range f.Hidden {
			f.hiddenKeys[i] = diskKey(hidden)
		}
	}
	return f.hiddenKeys
}

// Refusal says to the model why a path may not be used, or is nil.
func (f *Fence) Refusal(path string, write bool) error {
	switch f.Access(path, write) {
	case Hidden:
		return fmt.Errorf("%s is among the keys, profiles and Gander's own files, which are never opened", path)
	case Ignored:
		return fmt.Errorf("the user's .ganderignore or .gooseignore keeps you from %s", path)
	case Outside:
		return fmt.Errorf("%s is outside this chat's folders", path)
	default:
		return nil
	}
}

// Open returns the allowed folder that a resolved path is in, and its name there. The caller closes the folder.
func (f *Fence) Open(path string, write bool) (_ *os.Root, name string, _ error) {
	if err := f.Refusal(path, write); err != nil {
		return nil, "", err
	}
	folder := f.Root(path, write)
	// The path lies in the folder, so this cannot fail.
	name, _ = filepath.Rel(folder, path)
	root, err := os.OpenRoot(folder)
	return root, name, err
}

// OnRealDisk returns the fence without its forecast, for a call that is about to run.
func (f *Fence) OnRealDisk() *Fence {
	present := *f
	present.Forecast = nil
	present.listings = nil
	present.pathsByName = nil
	return &present
}

// With returns a fence that also allows these folders.
func (f *Fence) With(read, write []string) *Fence {
	wider := *f
	wider.Read = slices.Concat(f.Read, read)
	wider.Write = slices.Concat(f.Write, write)
	wider.ignores = nil
	return &wider
}
