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
	// maxKeptBytes limits the content that is kept of one file. Start-up files and hooks are small. A larger file is a
	// program, which only undo can bring back.
	maxKeptBytes = 256 << 10
	// maxKeptTotal limits the content that one snapshot keeps.
	maxKeptTotal = 16 << 20
	// maxPlaceFiles limits the files in a place that is watched. A larger place, such as an editor's extensions, takes
	// too long to scan for each command.
	maxPlaceFiles = 3000
)

// A Watch finds out afterwards which of the files that run later a command has changed.
type Watch struct {
	places *Places
	// unconfined is set if the command can also write outside the chat's folders.
	unconfined bool
	before     snapshot
}

// A snapshot holds the files in all places that a command can write to.
type snapshot struct {
	files map[string]file
	// crowded marks the places that are skipped for having too many files.
	crowded map[string]bool
	// isSecond is set for the snapshot after the command. It skips only the places that the first one skipped, so that
	// a command cannot hide a file by adding many.
	isSecond bool
	// room is how many more bytes of content may be kept.
	room int64
}

type file struct {
	place Place
	// tail is the part of the path that makes it run later in any folder, or "".
	tail string
	stat disk.Stat
	// content is the file's content, or a link's target. It is nil if it has not been read.
	content []byte
}

// Watch takes a snapshot before a command runs.
func (p *Places) Watch(unconfined bool) *Watch {
	w := &Watch{places: p, unconfined: unconfined}
	w.before = w.scan(snapshot{crowded: map[string]bool{}})
	for path, before := range w.before.files {
		before.content = w.before.read(path, before.stat)
		w.before.files[path] = before
	}
	return w
}

func (s *snapshot) read(path string, stat disk.Stat) []byte {
	if target, err := os.Readlink(path); err == nil {
		return []byte(target)
	}
	if !disk.IsFile(stat.Mode) || stat.InCloud || stat.Size > min(maxKeptBytes, s.room) {
		return nil
	}
	s.room -= stat.Size
	// An error leaves the content nil, and the file is then compared by its size and date.
	content, _ := os.ReadFile(path)
	return content
}

func (w *Watch) scan(s snapshot) snapshot {
	s.files = map[string]file{}
	s.room = maxKeptTotal
	checkedFolders := map[string]bool{}
	for _, place := range w.places.fixed {
		top := w.places.folderOf(place.Path)
		switch {
		case top != "":
			s.addFrom(top, place, checkedFolders)
		// Apps' settings and programs outside the chat's folders are not watched, since other programs change them all
		// the time.
		case w.unconfined && place.Kind != InApp && place.Kind != AsProgram:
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

// addFrom adds a place inside a folder. A link on the way stands for the place, so that nothing is ever done through
// one.
func (s *snapshot) addFrom(top string, place Place, checkedFolders map[string]bool) {
	path := top
	for name := range strings.SplitSeq(strings.TrimPrefix(place.Path, top), separator) {
		path = filepath.Join(path, name)
		if checkedFolders[path] {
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
		checkedFolders[path] = stat.Mode.IsDir()
	}
	s.add(path, place)
}

func (s *snapshot) add(top string, place Place) {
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

func (s *snapshot) addFile(path string, place Place) {
	if stat, err := disk.Lstat(path); err == nil {
		_, tail, _ := byName(path)
		s.files[path] = file{place: place, tail: tail, stat: stat}
	}
}

// addByName adds the markers in a folder and its subfolders. To be quick, it skips hidden folders and node_modules.
func (s *snapshot) addByName(folder string) {
	// A folder that cannot be listed is skipped.
	entries, _ := os.ReadDir(folder)
	for _, entry := range entries {
		name := entry.Name()
		switch {
		case startsMarker(name):
			s.addMarked(filepath.Join(folder, name))
		case entry.IsDir() && name[0] != '.' && name != "node_modules":
			// Listing a folder that is in the cloud would download it. One that cannot be examined is tried anyway.
			if stat, _ := disk.Lstat(filepath.Join(folder, name)); !stat.InCloud {
				s.addByName(filepath.Join(folder, name))
			}
		}
	}
}

// addMarked adds the places at or inside a path whose name starts a marker.
func (s *snapshot) addMarked(top string) {
	isGit := fold(filepath.Base(top)) == ".git"
	// The walk goes on past what cannot be read, and so never fails.
	_ = filepath.WalkDir(top, func(path string, entry fs.DirEntry, err error) error {
		if err != nil {
			return nil //nolint:nilerr // the rest of the folder still counts
		}
		tail := fold(strings.TrimPrefix(path, filepath.Dir(top)+separator))
		holdsMarker := func(marker Place) bool { return disk.Within(marker.Path, tail) }
		leadsOn := isGit && leadsOnInGit(tail) || slices.ContainsFunc(markers(), holdsMarker)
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

// Changes returns the autorun files that are new or changed since the watch began, apart from those that are allowed.
func (w *Watch) Changes(allowed []Finding) []*Change {
	now := w.scan(snapshot{crowded: w.before.crowded, isSecond: true})
	var changes []*Change
	for _, path := range slices.Sorted(maps.Keys(now.files)) {
		after := now.files[path]
		before, existed := w.before.files[path]
		isAllowed := slices.ContainsFunc(allowed, func(finding Finding) bool { return disk.Within(path, finding.Path) })
		if isAllowed || existed && before.stat == after.stat {
			continue
		}
		after.content = now.read(path, after.stat)
		if existed && isSame(before, after) || w.hasMoved(after) {
			continue
		}
		isReadGitFile := after.place.Kind == WithGit && disk.IsFile(after.stat.Mode) && after.content != nil
		if isReadGitFile && isHarmlessGitChange(path, before.content, after.content) {
			continue
		}
		finding := Finding{Path: path, Kind: after.place.Kind}
		changes = append(changes, &Change{Finding: finding, before: before, after: after, places: w.places})
	}
	return changes
}

// isSame compares two files by their content where that is known. It ignores the ctime, which also changes when undo
// makes a hard link.
func isSame(before, after file) bool {
	if before.stat.Mode != after.stat.Mode {
		return false
	}
	if before.content != nil && after.content != nil {
		return bytes.Equal(before.content, after.content)
	}
	return before.stat.ID == after.stat.ID && before.stat.Size == after.stat.Size &&
		before.stat.MTime == after.stat.MTime
}

// hasMoved reports whether a file has only moved along with its project, where it was an autorun file already.
func (w *Watch) hasMoved(after file) bool {
	for _, before := range w.before.files {
		if after.tail != "" && before.tail == after.tail && isSame(before, after) {
			return true
		}
	}
	return false
}
