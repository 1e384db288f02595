package autorun

import (
	"bytes"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"gander/backend/platform/disk"
)

const (
	// Start-up files and hooks are small. A larger one is a program, which only undo can bring back.
	maxKeptBytes = 256 << 10
	keptInAll    = 16 << 20
	// A place with more files than this, such as that of an editor's extensions, takes too long to go through for each command.
	maxPlaceFiles = 3000
)

// A Watch finds out afterwards which of the files that run later a command has changed.
type Watch struct {
	places *Places
	// unconfined is set if the command can also write outside the chat's folders.
	unconfined bool
	before     survey
}

// A survey is the files in all places that a command can write to.
type survey struct {
	files map[string]file
	// crowded are the places that have been passed over.
	crowded map[string]bool
	// isSecond is set afterwards. Then only those are passed over that were before, however many files the command has added.
	isSecond bool
	room     int64
}

type file struct {
	place Place
	// tail is the part of the path that makes it run later in any folder, or "".
	tail string
	stat disk.Stat
	// content is a link's target. It is nil if it has not been read.
	content []byte
}

// Watch is called before a command runs.
func (p *Places) Watch(unconfined bool) *Watch {
	w := &Watch{places: p, unconfined: unconfined}
	w.before = w.survey(survey{crowded: map[string]bool{}})
	for path, was := range w.before.files {
		was.content = w.before.read(path, was.stat)
		w.before.files[path] = was
	}
	return w
}

func (s *survey) read(path string, stat disk.Stat) []byte {
	if target, err := os.Readlink(path); err == nil {
		return []byte(target)
	}
	if !disk.IsFile(stat.Mode) || stat.InCloud || stat.Size > min(maxKeptBytes, s.room) {
		return nil
	}
	s.room -= stat.Size
	content, _ := os.ReadFile(path) // then it has not been read
	return content
}

func (w *Watch) survey(s survey) survey {
	s.files = map[string]file{}
	s.room = keptInAll
	passed := map[string]bool{}
	for _, place := range w.places.fixed {
		top := w.places.folderOf(place.Path)
		switch {
		case top != "":
			s.addFrom(top, place, passed)
		case w.unconfined && place.Kind != InApp && place.Kind != AsProgram: // other programs change those all the time
			s.add(place.Path, place)
		}
		for _, folder := range w.places.folders {
			if folder != place.Path && place.Kind != AsProgram && disk.Within(folder, place.Path) {
				s.add(folder, Place{Path: folder, Kind: place.Kind})
			}
		}
	}
	for _, folder := range w.places.folders {
		s.addByName(folder)
	}
	return s
}

// folderOf returns one of the chat's folders that holds a path, or "".
func (p *Places) folderOf(path string) string {
	i := slices.IndexFunc(p.folders, func(folder string) bool { return disk.Within(path, folder) })
	if i < 0 {
		return ""
	}
	return p.folders[i]
}

// addFrom adds a place inside a folder. A link on the way stands for the place, so that nothing is ever done through one.
func (s *survey) addFrom(top string, place Place, passed map[string]bool) {
	path := top
	for name := range strings.SplitSeq(strings.TrimPrefix(place.Path, top), separator) {
		path = filepath.Join(path, name)
		if passed[path] {
			continue
		}
		stat, err := disk.Lstat(path)
		if err != nil {
			return
		}
		if !stat.Mode.IsDir() && path != place.Path {
			if !disk.IsFile(stat.Mode) {
				s.files[path] = file{place: Place{Path: path, Kind: place.Kind}, stat: stat}
			}
			return
		}
		passed[path] = stat.Mode.IsDir()
	}
	s.add(path, place)
}

func (s *survey) add(top string, place Place) {
	count := 0
	// The walk goes on past what cannot be read, and so never fails.
	_ = filepath.WalkDir(top, func(path string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil, strings.HasSuffix(path, ".sample") && place.Kind == WithGit:
			return nil //nolint:nilerr // the rest of the place still counts
		case s.crowded[place.Path]:
			return fs.SkipAll
		case count > maxPlaceFiles && !s.isSecond:
			s.crowded[place.Path] = true
			return fs.SkipAll
		case entry.IsDir() && path != top && (place.Kind == AsProgram || strings.HasSuffix(entry.Name(), Declined)):
			return fs.SkipDir
		case !entry.IsDir():
			count++
			s.addFile(path, place)
		}
		return nil
	})
}

func (s *survey) addFile(path string, place Place) {
	if stat, err := disk.Lstat(path); err == nil {
		_, tail, _ := byName(path)
		s.files[path] = file{place: place, tail: tail, stat: stat}
	}
}

// addByName goes through a folder. To be quick it passes over those that programs keep for themselves.
func (s *survey) addByName(folder string) {
	entries, _ := os.ReadDir(folder) // what cannot be listed holds nothing that the user's programs could run
	for _, entry := range entries {
		name := entry.Name()
		switch {
		case startsMarker(name):
			s.addMarked(filepath.Join(folder, name))
		case entry.IsDir() && name[0] != '.' && name != "node_modules":
			if stat, _ := disk.Lstat(filepath.Join(folder, name)); !stat.InCloud {
				s.addByName(filepath.Join(folder, name))
			}
		}
	}
}

// addMarked adds the places at or inside a path whose name starts a marker.
func (s *survey) addMarked(top string) {
	isGit := fold(filepath.Base(top)) == ".git"
	// The walk goes on past what cannot be read, and so never fails.
	_ = filepath.WalkDir(top, func(path string, entry fs.DirEntry, err error) error {
		if err != nil {
			return nil //nolint:nilerr // the rest of the folder still counts
		}
		tail := fold(strings.TrimPrefix(path, filepath.Dir(top)+separator))
		leadsOn := isGit && leadsOnInGit(tail) ||
			slices.ContainsFunc(markers(), func(marker Place) bool { return disk.Within(marker.Path, tail) })
		place, _, found := byName(path)
		switch {
		case found:
			s.add(path, place)
		case leadsOn && isGit && (path == top && !entry.IsDir() || entry.Type() == fs.ModeSymlink):
			s.addFile(path, Place{Path: path, Kind: WithGit})
		case leadsOn && entry.Type() == fs.ModeSymlink:
			s.addFile(path, Place{Path: path, Kind: InApp})
		}
		if entry.IsDir() && (found || !leadsOn) {
			return fs.SkipDir
		}
		return nil
	})
}

// leadsOnInGit reports whether a path that starts with ".git" may be a folder with hooks or settings inside.
func leadsOnInGit(tail string) bool {
	return lengthInGit(strings.Split(filepath.Join(tail, "config"), separator)) > 0
}

// Changes returns the files that run later and that are new or changed since the watch began, apart from those that are allowed.
func (w *Watch) Changes(allowed []Finding) []*Change {
	now := w.survey(survey{crowded: w.before.crowded, isSecond: true})
	var changes []*Change
	for _, path := range slices.Sorted(maps.Keys(now.files)) {
		is := now.files[path]
		was, existed := w.before.files[path]
		isAllowed := slices.ContainsFunc(allowed, func(finding Finding) bool { return disk.Within(path, finding.Path) })
		if isAllowed || existed && was.stat == is.stat {
			continue
		}
		is.content = now.read(path, is.stat)
		if existed && isSame(was, is) || w.hasMoved(is) {
			continue
		}
		if is.place.Kind == WithGit && disk.IsFile(is.stat.Mode) && is.content != nil &&
			isEverydayGit(path, was.content, is.content) {
			continue
		}
		changes = append(changes, &Change{Finding: Finding{path, is.place.Kind}, was: was, is: is, places: w.places})
	}
	return changes
}

// isSame goes by the content where that is known. A file's change time also moves when undo gives it a second name.
func isSame(was, is file) bool {
	if was.stat.Mode != is.stat.Mode {
		return false
	}
	if was.content != nil && is.content != nil {
		return bytes.Equal(was.content, is.content)
	}
	return was.stat.ID == is.stat.ID && was.stat.Size == is.stat.Size && was.stat.MTime == is.stat.MTime
}

// hasMoved reports whether a file came along with its project, in which it ran later already.
func (w *Watch) hasMoved(is file) bool {
	for _, was := range w.before.files {
		if is.tail != "" && was.tail == is.tail && isSame(was, is) {
			return true
		}
	}
	return false
}
