// Package disk knows what the os package does not tell: a file's identity, whether
// it is only in the cloud or open elsewhere, how much room is left, and how to clone.
package disk

import (
	"fmt"
	"io/fs"
	"path/filepath"
	"strings"
)

// A Stat describes a name without following it.
type Stat struct {
	Mode  fs.FileMode
	Size  int64
	MTime int64 // in nanoseconds, like CTime
	CTime int64
	ID    ID
	Links uint32
	// InCloud marks a placeholder of iCloud or OneDrive, which opening would download.
	InCloud bool
}

// An ID stays with a file when it moves. Numbers are used again, so it includes the birth time where there is one.
type ID struct {
	Device, Number uint64
	Birth          int64
}

// Beside returns the nth name to use in place of one that is taken, as in "report (note 2).pdf".
func Beside(path, note string, n int) string {
	ending := filepath.Ext(path)
	if ending == filepath.Base(path) {
		ending = "" // such as .profile
	}
	if n > 1 {
		note = strings.TrimSpace(fmt.Sprint(note, " ", n))
	}
	stem, name := filepath.Split(strings.TrimSuffix(path, ending))
	suffix := fmt.Sprintf(" (%s)%s", note, ending)
	const maxNameBytes = 255
	if room := maxNameBytes - len(suffix); len(name) > room && room > 0 {
		name = strings.ToValidUTF8(name[:room], "")
	}
	return stem + name + suffix
}

// Within reports whether a clean path is the folder, or lies in it.
func Within(path, folder string) bool {
	rest, found := strings.CutPrefix(path, folder)
	separator := string(filepath.Separator)
	return found && (rest == "" || strings.HasPrefix(rest, separator) || strings.HasSuffix(folder, separator))
}

// Real follows the links in as much of a path as exists.
func Real(path string) string {
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		return resolved
	}
	parent := filepath.Dir(path)
	if parent == path {
		return path
	}
	return filepath.Join(Real(parent), filepath.Base(path))
}
