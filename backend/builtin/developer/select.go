package developer

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"gander/backend/chat"
	"gander/backend/extension/tool"
	"gander/backend/platform/disk"
	"gander/backend/safety/fence"
)

// maxSelected is how many files a dialog can list. A larger job is done in parts.
const maxSelected = 20_000

var errTooMany = fmt.Errorf("that is more than the limit of %d files at once; do it in parts", maxSelected)

// A selection builds the plan of a tool that takes many files. It sees the disk as the fence's forecast has it.
type selection struct {
	tool.Plan
	within *fence.Fence
	// modifies is set if the selected files are moved or deleted, and not only read.
	modifies bool
	// selected holds the paths that the call uses so far.
	selected map[string]bool
	// inCloud holds the files that are left out because they could not be kept for undoing.
	inCloud []chat.Move
}

func newSelection(within *fence.Fence, modifies bool) *selection {
	return &selection{within: within, modifies: modifies, selected: map[string]bool{}}
}

// fail adds an error to the plan. It does nothing with nil.
func (s *selection) fail(err error) { s.Err = errors.Join(s.Err, err) }

// find returns what a path or a pattern names. A name that is there is never a pattern.
func (s *selection) find(written string) (paths []string, isPattern bool) {
	path := s.within.Resolve(s.within.Existing(written))
	isThere := written != "" && s.within.Forecast.Exists(path)
	switch {
	case isThere && s.modifies && slices.Contains(s.within.Writable(), path):
		s.fail(fmt.Errorf("%s is one of the chat's own folders; name what is in it", path))
		return nil, false
	case isThere:
		return []string{path}, false
	case fence.IsPattern(written):
		return s.match(written), true
	default:
		// The path counts as read, so that the model cannot probe outside the chat's folders without approval.
		s.Reads = append(s.Reads, path)
		s.fail(fmt.Errorf("there is no %q (%w)", written, s.within.Missing(path)))
		return nil, false
	}
}

// match returns the paths that fit a pattern, apart from those that the fence bars.
func (s *selection) match(written string) []string {
	base, paths, err := s.within.Glob(written, maxSelected)
	s.Reads = append(s.Reads, base)
	s.fail(err)
	if len(paths) == 0 {
		s.Unmatched = append(s.Unmatched, written)
	}
	return slices.DeleteFunc(paths, func(path string) bool { return s.within.Access(path, s.modifies) > fence.Outside })
}

// take adds paths to those that the call uses, and returns the ones that are new to it.
func (s *selection) take(paths []string) (fresh []string) {
	for _, path := range paths {
		if !s.selected[path] {
			s.selected[path] = true
			fresh = append(fresh, path)
		}
	}
	if len(s.selected) > maxSelected {
		s.Err = errTooMany
		return nil
	}
	if s.modifies {
		s.Writes = append(s.Writes, fresh...)
	} else {
		s.Reads = append(s.Reads, fresh...)
	}
	return fresh
}

// takeAll takes all that some paths and patterns name, each file once.
func (s *selection) takeAll(names []string) (paths []string) {
	for _, written := range names {
		found, _ := s.find(written)
		paths = append(paths, s.take(found)...)
	}
	return paths
}

// filesIn counts the files that go along with a folder. A folder that holds
// something barred stays where it is, since moving it would lift the bar.
func (s *selection) filesIn(folder string) (files int) {
	var bar error
	s.within.Forecast.Walk(folder, func(path string, isFolder bool) bool {
		isBarred := s.within.Access(path, s.modifies) > fence.Outside
		if isBarred && s.modifies && bar == nil {
			bar = s.within.Refusal(path, true)
		}
		if !isBarred && !isFolder {
			files++
		}
		return !isBarred
	})
	s.fail(bar)
	return files
}

// add lists one file or folder in the preview.
func (s *selection) add(move chat.Move) {
	if s.within.Forecast.IsFolder(move.From) {
		move.Folder = true
		move.Files = s.filesIn(move.From)
	}
	s.Count += max(move.Files, 1)
	s.Moves = append(s.Moves, move)
}

// isPlaceholder reports whether a file's content is only in the cloud.
// It is a variable for the tests, since only Windows and macOS have such files.
var isPlaceholder = func(path string) bool {
	stat, err := disk.Lstat(path)
	return err == nil && stat.InCloud
}

// isInCloud reports whether a file, or any in a folder, has its content only in the cloud.
func (s *selection) isInCloud(path string) bool {
	future := s.within.Forecast
	found := isPlaceholder(future.Source(path))
	if !found && future.IsFolder(path) {
		future.Walk(path, func(inner string, _ bool) bool {
			found = found || isPlaceholder(future.Source(inner))
			return !found
		})
	}
	return found
}

// leaveInCloud leaves one file or folder out of the call, whose other files go ahead.
func (s *selection) leaveInCloud(path string) {
	s.inCloud = append(s.inCloud, chat.Move{From: path, Folder: s.within.Forecast.IsFolder(path)})
}

// foldersAround returns the folders that hold a path, from the inside out.
func foldersAround(path string) (folders []string) {
	for folder := filepath.Dir(path); folder != filepath.Dir(folder); folder = filepath.Dir(folder) {
		folders = append(folders, folder)
	}
	return folders
}

// checkOverlap fails if the call would change a folder that it also takes whole, since the order would then matter.
func (s *selection) checkOverlap() error {
	for _, move := range s.Moves {
		changed := []string{move.To}
		if s.modifies {
			changed = append(changed, move.From)
		}
		for _, path := range changed {
			for _, folder := range foldersAround(path) {
				if s.selected[folder] {
					return fmt.Errorf("%s lies in %s, which is itself in this call; use two calls", path, folder)
				}
			}
		}
	}
	return nil
}

// finish returns the plan, with an error if it has nothing to do or cannot be done as a whole.
func (s *selection) finish() tool.Plan {
	if s.inCloud != nil {
		phrase := chat.NewPhrase(leftInCloud, "number", strconv.Itoa(len(s.inCloud)))
		s.Effects = append(s.Effects, chat.Effect{Phrase: phrase, Moves: s.inCloud})
	}
	switch {
	case s.Err != nil:
	case len(s.Moves) > 0:
		s.Err = s.checkOverlap()
	case s.inCloud != nil:
		s.Err = fmt.Errorf("%s: %w", s.inCloud[0].From, errInCloud)
	default:
		remarks := passedOver(s.within, s.Unmatched, nil)
		s.Err = errors.New(strings.Join(slices.Insert(remarks, 0, "no file matches, or all are there already"), "\n"))
	}
	if s.Err != nil {
		s.Err = fmt.Errorf("nothing was done, for any of the files: %w", s.Err)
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

// freeName returns a path if it is not taken, or else the first numbered name beside it that is not.
// The map tried holds the last number for each path, so that many files of one name do not each start from 2.
func freeName(path string, isTaken func(string) bool, tried map[string]int) string {
	candidate := path
	for isTaken(candidate) {
		tried[path] = max(tried[path], 1) + 1
		candidate = disk.Beside(path, "", tried[path])
	}
	return candidate
}
