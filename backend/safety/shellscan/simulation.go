package shellscan

import (
	"cmp"
	"io/fs"
	"os"
	"path/filepath"

	"gander/backend/chat"
	"gander/backend/safety/forecast"
)

// maxWork is the most calls and files that a simulation goes through before it gives up.
const maxWork = 600_000

// A simulation applies a script's steps to a [tree], and notes what they touch. Each
// step reports whether it is expected to work. The steps are the same for both shells.
type simulation struct {
	tree *tree
	// folder is the working folder, or "" once that cannot be told.
	folder string
	// stepsFail simulates the script as if each step that moves, removes or writes a file failed.
	stepsFail bool
	// inexact is set once the script may do something that has not been noted.
	inexact bool
	// conditions counts the conditions around this point whose outcome cannot be told.
	conditions int
	// forked is set once something has happened under such a condition. diverged is set once that condition has ended,
	// after which the disk may be in either of two states.
	forked, diverged bool
	// work counts the calls and files that have been gone through, up to maxWork.
	work int

	// These lists become the fields of the same names in [FileEffects].
	changes, overwrites, removes, inPlace, replaces set
	transfers, moves                                []chat.Move
	// tallies holds each effect's files, by the effect's key.
	tallies map[string]*tally
	// output is what the step that is being simulated writes.
	output        Content
	contentWrites []ContentWrite
	// counted holds each file of the tallies once, by where it first was.
	counted set
	// forecastSteps holds the steps so far, as a forecast takes them.
	forecastSteps []func(*forecast.Disk)
}

// A tally is the files of one effect.
type tally struct {
	moves []chat.Move
	seen  map[chat.Move]bool
	files int
	// partial is set if there may be others.
	partial bool
}

func newSimulation(folder string, base *forecast.Disk) *simulation {
	return &simulation{tree: &tree{base: base, roots: map[string]*node{}}, folder: folder, tallies: map[string]*tally{}}
}

func (s *simulation) isExact() bool { return !s.inexact && !s.tree.unsure }

func (s *simulation) tallyOf(key string) *tally {
	if s.tallies[key] == nil {
		s.tallies[key] = &tally{seen: map[chat.Move]bool{}}
	}
	return s.tallies[key]
}

// giveUp notes a part of the script that cannot be simulated, with the keys of its effects.
func (s *simulation) giveUp(keys ...string) {
	s.inexact = true
	for _, key := range keys {
		s.tallyOf(key).partial = true
	}
}

// spend reports whether there is time for one more piece of work.
func (s *simulation) spend() bool {
	s.work++
	s.tree.unsure = s.tree.unsure || s.work > maxWork
	return s.work <= maxWork
}

// conditionally simulates a part that may or may not run. A step after it could meet either of two disks.
func (s *simulation) conditionally(simulate func()) {
	s.conditions++
	simulate()
	s.conditions--
	s.diverged = s.diverged || s.forked
}

// act must be called for every change that later steps may depend on.
func (s *simulation) act() {
	s.forked = s.forked || s.conditions > 0
}

// locate finds a name from the script. It reports false if that cannot be done.
func (s *simulation) locate(name string, follow bool) (location, bool) {
	s.inexact = s.inexact || s.diverged && !s.stepsFail
	if name == "" || s.folder == "" && !filepath.IsAbs(name) || !s.spend() {
		s.tree.unsure = true
		return location{}, false
	}
	if !filepath.IsAbs(name) {
		// filepath.Join would clean the path, but "link/.." is not the same as ".".
		name = s.folder + string(filepath.Separator) + name
	}
	return s.tree.find(name, follow), true
}

// entry finds a name that is itself to be moved or removed.
func (s *simulation) entry(name string) (location, bool) {
	at, ok := s.locate(name, false)
	if !ok || at.node == nil || at.parent == nil {
		return at, false
	}
	// Programs disagree on what "link/" and "folder/." are.
	base := filepath.Base(name)
	if base == "." || base == ".." || at.node.isLink() && os.IsPathSeparator(name[len(name)-1]) {
		s.tree.unsure = true
		return at, false
	}
	return at, true
}

// count adds a file, or a folder with the files in it, to an effect.
func (s *simulation) count(key string, at location, to string) {
	if s.stepsFail {
		return
	}
	t := s.tallyOf(key)
	// An earlier program that could not be simulated may have made more files.
	t.partial = t.partial || s.inexact
	move := chat.Move{From: at.path, To: to, Folder: at.node.IsDir()}
	files := s.filesIn(at)
	if move.Folder {
		move.Files = files
	}
	if !t.seen[move] {
		t.seen[move] = true
		t.moves = append(t.moves, move)
		t.files += files
	}
}

func (s *simulation) filesIn(at location) int {
	if !at.node.IsDir() {
		s.counted.add(cmp.Or(cmp.Or(at.node, &node{}).origin, at.path))
		return 1
	}
	files := 0
	s.eachFile(at.node, func(file *node) {
		s.counted.add(cmp.Or(file.origin, filepath.Join(at.path, file.name)))
		files++
	})
	return files
}

// eachFile visits everything but folders, at or inside a node.
func (s *simulation) eachFile(n *node, visit func(*node)) {
	if !s.spend() {
		return
	}
	if !n.IsDir() {
		visit(n)
		return
	}
	for _, child := range s.tree.list(n) {
		s.eachFile(child, visit)
	}
}

// put gives a location its new content, or empties it.
func (s *simulation) put(at location, content *node) {
	s.act()
	s.changes.add(at.path)
	if !s.stepsFail {
		at.parent.set(filepath.Base(at.path), content)
	}
}

func (s *simulation) addForecastStep(step func(*forecast.Disk)) {
	s.forecastSteps = append(s.forecastSteps, step)
}

// create puts a file of unknown content at a location.
func (s *simulation) create(at location, file *node) {
	s.put(at, file)
	s.addForecastStep(func(future *forecast.Disk) { future.Write(at.path, nil) })
}

// noteOverwritten notes that the content of a file goes, or changes.
func (s *simulation) noteOverwritten(file *node, wholly bool) {
	if !file.isOriginal() || file.IsDir() {
		return
	}
	s.overwrites.add(file.origin)
	stat, err := s.tree.base.Lstat(file.origin)
	if wholly && err == nil && stat.Size > 0 && !file.isLink() {
		s.replaces.add(file.origin)
	}
}

// changeFolder simulates cd.
func (s *simulation) changeFolder(name string) bool {
	s.act()
	at, ok := s.locate(name, true)
	if !ok || !at.node.IsDir() {
		s.folder = ""
		return false
	}
	// Shells take ".." from the name that they were given, whatever links are in it.
	if !filepath.IsAbs(name) {
		name = filepath.Join(s.folder, name)
	}
	s.folder = filepath.Clean(name)
	s.tree.unsure = s.tree.unsure || s.tree.find(s.folder, true).path != at.path
	return true
}

func (s *simulation) makeFolder(name string, withParents bool) bool {
	at, ok := s.locate(name, withParents)
	if !ok {
		return false
	}
	if at.node != nil {
		return withParents && at.node.IsDir()
	}
	if at.parent == nil {
		if !withParents || !s.makeFolder(filepath.Dir(at.path), true) {
			return false
		}
		at = s.tree.find(at.path, false)
	}
	s.act()
	s.changes.add(at.path)
	at.parent.set(filepath.Base(at.path), &node{kind: fs.ModeDir})
	s.addForecastStep(func(future *forecast.Disk) { future.MakeFolder(at.path) })
	return true
}

// A writeMode is a way to write to a file where it is.
type writeMode int

const (
	touching writeMode = iota
	editing
	replacing
)

// write follows links, and creates the file if it is not there.
func (s *simulation) write(name string, how writeMode) bool {
	at, ok := s.locate(name, true)
	if !ok {
		return false
	}
	if how != touching && !at.node.IsDir() {
		s.count("effect.writes", at, "")
	}
	s.noteLink(name)
	old := at.node.content()
	works := s.writeAt(at, how)
	s.noteOutput(at.path, old, how)
	return works
}

// noteLink adds a name to the changes if it is a link, through which its target is changed.
func (s *simulation) noteLink(name string) {
	if link, ok := s.locate(name, false); ok && link.node.isLink() {
		s.changes.add(link.path)
	}
}

func (s *simulation) writeAt(at location, how writeMode) bool {
	switch {
	case at.parent == nil:
		// The folder may exist by the time that the step runs.
		s.changes.add(at.path)
		return false
	case at.node == nil:
		s.create(at, &node{})
	case at.node.IsDir():
		s.inexact = s.inexact || how == touching
		return how == touching
	case at.node.kind != 0:
		// This is a device or a pipe.
		s.inexact = true
	default:
		s.act()
		s.changes.add(at.path)
		s.noteOverwritten(at.node, how == replacing)
		if how != touching && at.node.isOriginal() {
			s.inPlace.add(at.node.origin)
		}
	}
	return true
}

// rewrite puts a new file in the place of one, as sed does. A backup gets the old file's name with the suffix.
func (s *simulation) rewrite(name, backupSuffix string) bool {
	at, ok := s.entry(name)
	if !ok || at.node.IsDir() {
		return false
	}
	s.count("effect.writes", at, "")
	if backupSuffix != "" {
		backup := s.tree.find(at.path+backupSuffix, false)
		s.noteOverwritten(backup.node, true)
		s.create(backup, at.node.clone())
	}
	s.noteOverwritten(at.node, false)
	old := at.node.content()
	s.create(at, &node{})
	s.noteOutput(at.path, old, editing)
	return true
}

// remove deletes a file, a link or an empty folder, or any folder if recursive is set.
func (s *simulation) remove(name string, recursive bool) bool {
	at, ok := s.entry(name)
	if !ok || at.node.IsDir() && !recursive && len(s.tree.list(at.node)) > 0 {
		return false
	}
	s.count("effect.deletes", at, "")
	s.noteRemoved(at.node, "")
	s.put(at, nil)
	s.addForecastStep(func(future *forecast.Disk) { future.Remove(at.path) })
	return true
}

// noteRemoved notes what is deleted with a node, including what earlier steps have moved into it.
// The node needs no mention if it is where it always was, in the folder whose origin is given.
func (s *simulation) noteRemoved(n *node, inside string) {
	if n.isOriginal() && filepath.Dir(n.origin) != inside {
		s.removes.add(n.origin)
	}
	if n.IsDir() && len(n.children) > 0 {
		for _, child := range s.tree.list(n) {
			s.noteRemoved(child, n.origin)
		}
	}
}

// chmod changes who may use a file or a folder, and everything in it if recursive is set.
func (s *simulation) chmod(name string, recursive bool) bool {
	at, ok := s.locate(name, true)
	if !ok || at.node == nil {
		return false
	}
	s.act()
	s.noteLink(name)
	s.changes.add(at.path)
	if at.node.IsDir() && !recursive {
		s.count("effect.permissions", location{path: at.path, node: &node{kind: fs.ModeDir}}, "")
		return true
	}
	s.count("effect.permissions", at, "")
	s.eachFile(at.node, func(file *node) {
		if file.isOriginal() && !file.isLink() {
			s.inPlace.add(file.origin)
		}
	})
	return true
}
