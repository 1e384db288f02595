package fence

import (
	"io/fs"
	"iter"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/go-git/go-git/v5/plumbing/format/gitignore"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"gander/backend/platform/disk"
	"gander/backend/platform/sharedfile"
)

// IgnoreNames are the files that list, as .gitignore does, what is to be left alone in their folder.
var IgnoreNames = []string{".ganderignore", ".gooseignore"}

func isIgnoreFile(path string) bool {
	return slices.Contains(IgnoreNames, strings.ToLower(filepath.Base(path)))
}

// A matcher is one file's patterns. Each is asked alone, so that no file can take back what another lists.
type matcher struct {
	gitignore.Matcher
	folder string
}

// readMatcher reads a file of patterns that hold below folder. It returns no matcher if there are none.
func readMatcher(file, folder string) []matcher {
	raw, err := sharedfile.Read(file)
	if err != nil {
		if info, err := os.Lstat(file); err == nil && !info.IsDir() {
			// A list that cannot be read may name anything.
			raw = []byte("*")
		}
	}
	// If decoding fails part of the way, the patterns before that still count.
	text, _, _ := transform.Bytes(unicode.BOMOverride(transform.Nop), raw)
	var patterns []gitignore.Pattern
	isLineEnd := func(c rune) bool { return c == '\n' || c == '\r' }
	for line := range strings.FieldsFuncSeq(diskKey(string(text)), isLineEnd) {
		line = strings.TrimSpace(line)
		if line != "" && !strings.HasPrefix(line, "#") {
			patterns = append(patterns, gitignore.ParsePattern(line, nil))
		}
	}
	if patterns == nil {
		return nil
	}
	return []matcher{{Matcher: gitignore.NewMatcher(patterns), folder: folder}}
}

// matchers returns the patterns that hold in a folder: its own, its parents', and those for every folder.
func (f *Fence) matchers(folder string) []matcher {
	if known, read := f.ignores[folder]; read {
		return known
	}
	var found []matcher
	if parent := filepath.Dir(folder); parent != folder {
		found = slices.Clone(f.matchers(parent))
	}
	if parent := filepath.Dir(folder); parent == folder || slices.Contains(f.folders(false), folder) {
		for _, file := range f.IgnoreFiles {
			found = append(found, readMatcher(file, folder)...)
		}
	}
	for _, name := range IgnoreNames {
		found = append(found, readMatcher(filepath.Join(folder, name), folder)...)
	}
	if f.ignores == nil {
		f.ignores = map[string][]matcher{}
	}
	f.ignores[folder] = found
	return found
}

func (f *Fence) isIgnored(path string) bool {
	return slices.ContainsFunc(f.matchers(filepath.Dir(path)), func(m matcher) bool {
		// A path that is not there yet is taken for a file.
		stat, _ := disk.Lstat(path)
		parts := strings.FieldsFunc(diskKey(path[len(m.folder):]), func(c rune) bool { return c == filepath.Separator })
		return m.Match(parts, stat.Mode.IsDir())
	})
}

// Excluded yields what is hidden or ignored inside a folder, without what lies inside those.
func (f *Fence) Excluded(folder string) iter.Seq[string] {
	return func(yield func(string) bool) {
		// The walk goes on past what cannot be read, and so never fails.
		_ = filepath.WalkDir(folder, func(path string, entry fs.DirEntry, _ error) error {
			switch {
			case path == folder || f.Access(path, false) < Hidden:
				return nil
			case !yield(path):
				return fs.SkipAll
			case entry.IsDir():
				return fs.SkipDir
			default:
				return nil
			}
		})
	}
}

// Lists reports whether a file of patterns names a path below its own folder.
func Lists(file, path string) bool {
	name, err := filepath.Rel(filepath.Dir(file), path)
	return err == nil && slices.ContainsFunc(readMatcher(file, ""), func(m matcher) bool {
		return m.Match(strings.Split(diskKey(filepath.ToSlash(name)), "/"), false)
	})
}
