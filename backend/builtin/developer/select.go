package developer

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"gander/backend/chat"
	"gander/backend/disk"
	"gander/backend/extension"
	"gander/backend/fence"
)

// A dialog can list this many, and a larger job is done in parts.
const maxSelected = 20_000

// A selection gathers the files that a batch tool is given, each once, into its plan.
type selection struct {
	extension.Plan
	within *fence.Fence
	// changes is set if the files will not stay as they are.
	changes bool
	taken   map[string]bool
}

func newSelection(within *fence.Fence, changes bool) *selection {
	return &selection{within: within, changes: changes, taken: map[string]bool{}}
}

func (s *selection) fail(err error) { s.Err = errors.Join(s.Err, err) }

// take returns what a path or a pattern names, without what an earlier one has named.
func (s *selection) take(written string) (paths []string, isPattern bool) {
	path := s.within.Resolve(written)
	_, err := os.Lstat(path)
	if isPattern = err != nil && strings.ContainsAny(written, "*?[{"); isPattern {
		paths = s.match(written)
	} else if paths = []string{path}; err != nil || written == "" {
		s.Reads = append(s.Reads, path) // so that what is outside is not probed without a yes
		s.fail(fmt.Errorf("there is no %q", written))
		return nil, false
	}
	if s.changes && slices.Contains(s.within.Writable(), path) {
		s.fail(fmt.Errorf("%s is one of the chat's own folders; name what is in it", path))
	}
	var fresh []string
	for _, path := range paths {
		if !s.taken[path] {
			s.taken[path], fresh = true, append(fresh, path)
		}
	}
	if len(s.taken) > maxSelected {
		s.Err = fmt.Errorf("that is more than the limit of %d files at once; do it in parts", maxSelected)
		return nil, isPattern
	}
	if s.changes {
		s.Writes = append(s.Writes, fresh...)
	} else {
		s.Reads = append(s.Reads, fresh...)
	}
	return fresh, isPattern
}

// match finds files only, in any letter case, and hidden ones only by their dot.
func (s *selection) match(written string) (paths []string) {
	base, pattern := doublestar.SplitPattern(filepath.ToSlash(written))
	base = s.within.Follow(base)
	if s.Reads = append(s.Reads, base); s.within.Standing(base, false) > fence.Outside {
		return nil
	}
	options := []doublestar.GlobOption{doublestar.WithCaseInsensitive(), doublestar.WithFilesOnly(), doublestar.WithNoFollow(), doublestar.WithNoHidden()}
	s.fail(doublestar.GlobWalk(os.DirFS(base), pattern, func(name string, _ fs.DirEntry) error {
		if path := s.within.Resolve(filepath.Join(base, name)); s.within.Standing(path, s.changes) <= fence.Outside {
			paths = append(paths, path)
		}
		if len(paths) > maxSelected {
			return fs.SkipAll
		}
		return nil
	}, options...))
	return paths
}

// count adds a file, or all that is in a folder, to the number that would change. A folder
// that holds something barred stays where it is, since moving it would lift the bar.
func (s *selection) count(path string) (files int) {
	_ = filepath.WalkDir(path, func(inner string, entry fs.DirEntry, err error) error { // what cannot be read fails when it is used
		if err == nil && inner != path && s.changes && s.within.Standing(inner, true) > fence.Outside {
			s.fail(s.within.Refusal(inner, true))
			return fs.SkipAll
		} else if err == nil && !entry.IsDir() {
			files++
		}
		return nil
	})
	s.Count += max(files, 1)
	return files
}

// add lists one file or folder in the preview.
func (s *selection) add(from, to string, renamed bool) {
	move := chat.Move{From: from, To: to, Renamed: renamed}
	if files := s.count(from); isFolder(from) {
		move.Folder, move.Files = true, files
	}
	s.Moves = append(s.Moves, move)
}

func (s *selection) done() extension.Plan {
	for _, move := range s.Moves {
		for _, path := range []string{move.From, move.To} {
			for folder := filepath.Dir(path); folder != filepath.Dir(folder) && s.Err == nil; folder = filepath.Dir(folder) {
				if s.taken[folder] && (s.changes || path == move.To && folder == move.From) {
					s.fail(fmt.Errorf("%s lies in %s, which is itself in this call; use two calls", path, folder))
				}
			}
		}
	}
	if len(s.Moves) == 0 && s.Err == nil {
		s.Err = errors.New("no file matches, or all are there already")
	}
	return s.Plan
}

func isFolder(path string) bool {
	stat, err := disk.Lstat(path)
	return err == nil && stat.Mode.IsDir()
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

// free returns a path, or the first name beside it that is not taken.
func free(path string, isTaken func(string) bool, tried map[string]int) string {
	candidate := path
	for isTaken(candidate) {
		tried[path] = max(tried[path], 1) + 1
		candidate = disk.Beside(path, "", tried[path])
	}
	return candidate
}

// A tally is how a batch went.
type tally struct {
	folder string
	done   []chat.Move
	notes  []string
	failed bool
}

func (t *tally) note(move chat.Move, err error) {
	from := fence.Short(t.folder, move.From)
	switch {
	case err != nil:
		t.notes, t.failed = append(t.notes, fmt.Sprintf("Not done for %s: %v", from, err)), true
		return
	case move.Renamed:
		t.notes = append(t.notes, fmt.Sprintf("%s is now %s, since the name was taken.", from, fence.Short(t.folder, move.To)))
	}
	t.done = append(t.done, move)
}

func (t *tally) output(verb chat.Verb, past string, planned int) extension.Output {
	action := chat.Batch(verb, t.done)
	text := strings.Join(append([]string{fmt.Sprintf("%s %d of %d.", past, len(t.done), planned)}, t.notes...), "\n")
	if t.failed {
		return extension.Output{Text: text, Failed: true}
	}
	return extension.Output{Text: text, Action: &action}
}
