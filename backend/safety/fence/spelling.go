package fence

import (
	"os"
	"path/filepath"
	"strings"

	"golang.org/x/text/unicode/norm"
)

// diskKey is equal for two paths that a Mac takes for one: it ignores letter case, and whether an accent is a mark of
// its own.
func diskKey(path string) string { return strings.ToLower(norm.NFC.String(path)) }

// absolute is [Absolute], and respells the start of a path that names an allowed folder in other case or accents.
// The disk has the last word, since on some the two are different folders.
func (f *Fence) absolute(path string) string {
	path = Absolute(f.Folder, path)
	if f.Root(path, false) != "" {
		return path
	}
	for start := path; start != filepath.Dir(start); start = filepath.Dir(start) {
		for _, folder := range f.folders(false) {
			if diskKey(start) == diskKey(folder) && isSameFolder(start, folder) {
				return folder + path[len(start):]
			}
		}
	}
	return path
}

func isSameFolder(a, b string) bool {
	first, err := os.Lstat(a)
	if err != nil {
		return false
	}
	second, err := os.Lstat(b)
	return err == nil && os.SameFile(first, second)
}
