// Package provenance tells where a program that is about to run came from, and keeps the audit log of
// all checks on extensions.
package provenance

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"io"
	"os"
	"path/filepath"
	"slices"
)

// A Suspicion is why a program needs an explicit yes. It is empty if there is none.
type Suspicion string

const (
	InTemp        Suspicion = "inTemp"
	WorldWritable Suspicion = "worldWritable"
	// NotFromSystem is for a program in a system folder that the system did not put there.
	NotFromSystem Suspicion = "notFromSystem"
)

// maxLinks is as many links as Linux follows.
const maxLinks = 40

// A system is what is known of this computer's folders.
type system struct {
	tempFolders, systemFolders []string
	// top is where the way up from a program ends, if not at the root.
	top       string
	installed func(ctx context.Context, path string) bool
}

// Suspect judges the program at path, and every link on the way to it.
func Suspect(ctx context.Context, path string) Suspicion { return thisSystem().suspect(ctx, path) }

func (s system) suspect(ctx context.Context, path string) Suspicion {
	names := trail(path)
	switch {
	case s.holdsAny(s.tempFolders, names):
		return InTemp
	case slices.ContainsFunc(names, func(name string) bool { return anyoneCanChange(s.lineage(name)) }):
		return WorldWritable
	// Only the file at the end is asked about, since links such as the alternatives belong to no package.
	case s.holdsAny(s.systemFolders, names) && !s.installed(ctx, names[len(names)-1]):
		return NotFromSystem
	default:
		return ""
	}
}

// trail returns each name that the program goes by, from the given one to the real one.
func trail(path string) []string {
	if absolute, err := filepath.Abs(path); err == nil {
		path = absolute
	}
	var names []string
	for range maxLinks {
		names = append(names, path)
		parent, name := filepath.Split(path)
		folder, err := filepath.EvalSymlinks(parent)
		if err != nil {
			break
		}
		names = append(names, filepath.Join(folder, name))
		path, err = os.Readlink(filepath.Join(folder, name))
		if err != nil {
			break
		}
		if !filepath.IsAbs(path) {
			// Join is not used, since it would undo a ".." that follows a link.
			path = folder + string(filepath.Separator) + path
		}
	}
	return names
}

// lineage returns the path and then its folders, from the inside out.
func (s system) lineage(path string) []string {
	var paths []string
	for last := ""; path != last && path != s.top; last, path = path, filepath.Dir(path) {
		paths = append(paths, path)
	}
	return paths
}

// holdsAny reports whether any of the names lies in one of the folders.
// It compares the folders themselves, as each may have several spellings.
func (s system) holdsAny(folders, names []string) bool {
	var wanted []os.FileInfo
	for _, folder := range folders {
		if info, err := os.Stat(folder); err == nil {
			wanted = append(wanted, info)
		}
	}
	for _, name := range names {
		for _, path := range s.lineage(name) {
			info, err := os.Stat(path)
			isSame := func(folder os.FileInfo) bool { return os.SameFile(folder, info) }
			if err == nil && slices.ContainsFunc(wanted, isSame) {
				return true
			}
		}
	}
	return false
}

// SHA256 returns a file's digest in hex, so that a yes can cover one program and not its replacement.
func SHA256(path string) (string, error) {
	file, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer file.Close()
	digest := sha256.New()
	if _, err := io.Copy(digest, file); err != nil {
		return "", err
	}
	return hex.EncodeToString(digest.Sum(nil)), nil
}
