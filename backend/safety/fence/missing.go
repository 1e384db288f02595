package fence

import (
	"cmp"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"gander/backend/platform/disk"
	"gander/backend/platform/text"
)

const (
	// maxNearest is how many similar names an error lists.
	maxNearest = 3
	// maxSearchedNames is how many names in the chat's folder are looked through for a file that lies elsewhere.
	maxSearchedNames = 5000
)

// Missing returns the error for a resolved path that is not there. It names the nearest that the chat may see:
// files of the same name in other folders, and then similar names beside it.
func (f *Fence) Missing(path string) error {
	var nearest []string
	for _, candidate := range slices.Concat(f.namesakes(path), f.similarBeside(f.outermostMissing(path))) {
		if len(nearest) == maxNearest {
			break
		}
		name := quoted(Short(f.Folder, candidate))
		if f.Access(candidate, false) == Inside && !slices.Contains(nearest, name) {
			nearest = append(nearest, name)
		}
	}
	if len(nearest) == 0 {
		return fmt.Errorf("%s: %w", path, fs.ErrNotExist)
	}
	return fmt.Errorf("%s: %w; the nearest: %s", path, fs.ErrNotExist, strings.Join(nearest, ", "))
}

// outermostMissing returns the shortest part of a missing path that is missing too.
func (f *Fence) outermostMissing(path string) string {
	parent := filepath.Dir(path)
	if parent == path || f.Forecast.Exists(parent) {
		return path
	}
	return f.outermostMissing(parent)
}

// similarBeside returns the paths in the same folder whose names are most alike. Their endings do not count.
func (f *Fence) similarBeside(path string) []string {
	folder := filepath.Dir(path)
	var names []string
	for _, alike := range f.namesIn(folder) {
		names = append(names, alike...)
	}
	withoutEnding := func(name string) string { return cmp.Or(strings.TrimSuffix(name, filepath.Ext(name)), name) }
	var paths []string
	for _, name := range text.NearestBy(filepath.Base(path), names, withoutEnding) {
		paths = append(paths, filepath.Join(folder, name))
	}
	return paths
}

// namesakes returns the paths in the chat's folder and its subfolders that end in the same name.
// It walks the folder once, since a call may name thousands of files.
func (f *Fence) namesakes(path string) []string {
	if f.pathsByName == nil {
		f.pathsByName = map[string][]string{}
		count := 0
		f.Forecast.Walk(f.Folder, func(found string, isFolder bool) bool {
			count++
			name := filepath.Base(found)
			if count > maxSearchedNames || strings.HasPrefix(name, ".") {
				return false
			}
			f.pathsByName[looseName(name)] = append(f.pathsByName[looseName(name)], found)
			return isFolder && name != "node_modules" && !disk.IsBundle(found)
		})
	}
	return f.pathsByName[looseName(filepath.Base(path))]
}

// quoted writes odd spaces and marks as JSON escapes, so that the model can tell two names apart and type either.
func quoted(name string) string {
	var written strings.Builder
	for _, c := range name {
		isCombiningMark := c >= 0x300 && c <= 0x36F
		if c <= 0xFFFF && (!unicode.IsPrint(c) || isCombiningMark) {
			fmt.Fprintf(&written, `\u%04x`, c)
		} else {
			written.WriteRune(c)
		}
	}
	return `"` + written.String() + `"`
}
