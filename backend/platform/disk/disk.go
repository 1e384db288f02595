// Package disk knows what the os package does not tell: a file's identity, whether
// it is only in the cloud or open elsewhere, how much room is left, and how to clone.
package disk

import (
	"bytes"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"time"

	"github.com/natefinch/atomic"
)

// maxNameBytes is the longest name that the usual disks take.
const maxNameBytes = 255

// A Stat describes a name without following it.
type Stat struct {
	Mode fs.FileMode
	Size int64
	// MTime and CTime are in nanoseconds.
	MTime int64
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
		// A name such as .profile has no ending.
		ending = ""
	}
	if n > 1 {
		note = strings.TrimSpace(fmt.Sprint(note, " ", n))
	}
	stem, name := filepath.Split(strings.TrimSuffix(path, ending))
	suffix := fmt.Sprintf(" (%s)%s", note, ending)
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

// IsFile is IsRegular, but also for OneDrive's files, which Go calls irregular.
func IsFile(mode fs.FileMode) bool { return mode.Type()&^fs.ModeIrregular == 0 }

// Retry repeats an operation for a moment,
// since Windows refuses one on a file that a virus scanner or another Gander is reading.
func Retry(operation func() error) error {
	return retryWhile(func(err error) bool { return os.IsPermission(err) || InUse(err) }, operation)
}

func retryWhile(refused func(error) bool, operation func() error) error {
	err := operation()
	if runtime.GOOS != "windows" {
		return err
	}
	for pause := time.Millisecond; refused(err) && pause < 3*time.Second; pause *= 2 {
		time.Sleep(pause)
		err = operation()
	}
	return err
}

// Rename renames one of Gander's own files, with [Retry].
func Rename(from, to string) error {
	return Retry(func() error { return os.Rename(from, to) })
}

// Replace writes a file in one step. It retries after any error, because the library's errors hide their cause.
func Replace(path string, data []byte) error {
	return retryWhile(
		func(err error) bool { return err != nil },
		func() error { return atomic.WriteFile(path, bytes.NewReader(data)) },
	)
}
