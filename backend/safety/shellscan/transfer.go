package shellscan

import (
	"io/fs"
	"os"
	"path/filepath"

	"gander/backend/chat"
	"gander/backend/platform/disk"
	"gander/backend/safety/forecast"
)

// A transfer is how a step moves or copies.
type transfer struct {
	// keeps leaves a file that is in the way as it is.
	keeps bool
	// recursive copies folders, and copies links as links.
	recursive bool
	// preserves gives a folder that is copied onto the permissions of its source.
	preserves bool
	// merges may move a folder's content into a folder that is in the way.
	merges bool
}

// each applies a step to all names, and reports whether it works for all.
func each(names []string, step func(name string) bool) bool {
	works := true
	for _, name := range names {
		works = step(name) && works
	}
	return works
}

// destination returns where a source arrives: in the target if that is a folder, or else at the target.
func (s *simulation) destination(source, target string, several bool) (location, bool) {
	folder, ok := s.locate(target, true)
	if !ok {
		return location{}, false
	}
	if folder.node.IsDir() {
		return s.tree.inside(folder, filepath.Base(source)), true
	}
	to, ok := s.locate(target, false)
	return to, ok && !several && to.parent != nil
}

// asksForFolder reports whether a target ends in a slash and is no folder, which only a folder can be renamed to.
func (s *simulation) asksForFolder(target string) bool {
	at, ok := s.locate(target, true)
	return ok && !at.node.IsDir() && os.IsPathSeparator(target[len(target)-1])
}

func (s *simulation) move(sources []string, target string, how transfer) bool {
	return each(sources, func(source string) bool {
		from, ok := s.entry(source)
		if !ok || s.asksForFolder(target) && !from.node.IsDir() {
			return false
		}
		// If the target cannot be located, destination fails below.
		named, _ := s.locate(target, false)
		// Systems differ in what they do when a link is moved onto, or into, what it leads to.
		s.tree.unsure = s.tree.unsure || named.node.isLink() && (from.node.isLink() || len(sources) > 1)
		if named.node == from.node {
			return s.respell(from, filepath.Base(target))
		}
		to, ok := s.destination(from.path, target, len(sources) > 1)
		return ok && s.moveTo(from, to, how)
	})
}

// respell renames a file to another spelling of its name, on a disk that takes both for one.
func (s *simulation) respell(from location, name string) bool {
	if name == from.node.name || nameKey(name) != nameKey(from.node.name) {
		return false
	}
	return s.moveTo(from, location{path: filepath.Join(filepath.Dir(from.path), name), parent: from.parent}, transfer{})
}

func (s *simulation) moveTo(from, to location, how transfer) bool {
	if disk.Within(to.path, from.path) {
		return false
	}
	if to.node != nil {
		s.inexact = s.inexact || how.merges && (from.node.IsDir() || to.node.IsDir())
		isFull := to.node.IsDir() && len(s.tree.list(to.node)) > 0
		if how.keeps || isFull || to.node.IsDir() != from.node.IsDir() {
			return false
		}
		s.noteOverwritten(to.node, true)
	}
	s.count("effect.moves", from, to.path)
	s.noteArrival(from.node, to.path)
	s.noteTransfer(from.node, to.path)
	if from.node.isOriginal() {
		s.moves = append(s.moves, chat.Move{From: from.node.origin, To: to.path})
	}
	s.put(from, nil)
	s.put(to, from.node)
	s.addForecastStep(func(future *forecast.Disk) { future.Move([]chat.Move{{From: from.path, To: to.path}}) })
	return true
}

func (s *simulation) noteTransfer(content *node, to string) {
	if content.origin != "" {
		s.transfers = append(s.transfers, chat.Move{From: content.origin, To: to, Folder: content.IsDir()})
	}
}

// copy takes a source that ends in "/." to mean what is in the folder.
func (s *simulation) copy(sources []string, target string, how transfer) bool {
	return each(sources, func(source string) bool {
		from, ok := s.locate(source, !how.recursive)
		// Systems differ in how they copy these.
		if filepath.Base(source) == ".." || from.node.isLink() {
			s.tree.unsure = true
			return false
		}
		if !ok || from.node == nil || from.node.IsDir() && !how.recursive {
			return false
		}
		if s.asksForFolder(target) && !from.node.IsDir() {
			return false
		}
		to, ok := s.destination(source, target, len(sources) > 1)
		if filepath.Base(source) == "." {
			to, ok = s.locate(target, true)
		}
		if !ok || to.parent == nil {
			return false
		}
		// A folder that is copied into itself is copied in part before the program notices.
		if disk.Within(to.path, from.path) {
			s.inexact = s.inexact || to.path != from.path
			return false
		}
		if how.keeps && to.node != nil && !to.node.IsDir() {
			return false
		}
		s.count("effect.copies", from, to.path)
		s.noteArrival(from.node, to.path)
		s.noteTransfer(from.node, to.path)
		return s.copyTo(from, to, how)
	})
}

func (s *simulation) copyTo(from, to location, how transfer) bool {
	content := from.node
	switch {
	case !s.spend():
		return false
	case to.node == nil:
		s.put(to, content.clone())
		s.addForecastStep(func(future *forecast.Disk) { future.Copy(from.path, to.path) })
		return true
	case content.IsDir() && to.node.IsDir():
		if how.preserves {
			s.changes.add(to.path)
		}
		works := true
		for _, child := range s.tree.list(content) {
			works = s.copyTo(s.tree.inside(from, child.name), s.tree.inside(to, child.name), how) && works
		}
		return works
	case content.isLink(), content.IsDir() && to.node.isLink():
		s.inexact = true
		return false
	case content.IsDir(), how.keeps:
		return false
	}
	s.noteLink(to.path)
	target := s.tree.find(to.path, true)
	if target.node != nil {
		target.node.filled = new(content.content())
	}
	return s.writeAt(target, replacing)
}

// link makes a symbolic link.
func (s *simulation) link(target, name string) bool {
	to, ok := s.destination(target, name, false)
	if !ok || to.node != nil {
		return false
	}
	s.transfers = append(s.transfers, chat.Move{To: to.path})
	s.create(to, &node{kind: fs.ModeSymlink, target: target})
	return true
}
