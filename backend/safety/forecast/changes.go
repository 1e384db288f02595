package forecast

import (
	"path/filepath"
	"slices"
	"strings"

	"gander/backend/chat"
)

// put sets what is at a path, and makes the folders above it. A nil node removes it.
func (d *Disk) put(path string, placed *node) {
	names := split(path)
	folder := &d.top
	for _, name := range names[:len(names)-1] {
		folder = folder.folder(name)
	}
	name := names[len(names)-1]
	if placed != nil {
		placed.name = name
	}
	folder.set(name, placed)
}

// folder returns a child that can take changes, which is a new folder if the name is free.
func (n *node) folder(name string) *node {
	if known := n.changed[key(name)]; known != nil {
		return known
	}
	child := n.child(name)
	if child != nil {
		if _, err := child.stat(); err != nil {
			child = nil
		}
	}
	if child == nil {
		child = &node{name: name, isNewFolder: true}
	}
	n.set(name, child)
	return child
}

func (n *node) set(name string, child *node) {
	if n.changed == nil {
		n.changed = map[string]*node{}
	}
	n.changed[key(name)] = child
}

// Write gives a file new content, which is nil if it is not known.
func (d *Disk) Write(path string, content []byte) { d.put(path, &node{content: content}) }

// MakeFolder adds an empty folder at a name that is free.
func (d *Disk) MakeFolder(path string) { d.put(path, &node{isNewFolder: true}) }

// Remove takes away a file, or a folder with all that is in it.
func (d *Disk) Remove(path string) { d.put(path, nil) }

// Copy copies a file, or a folder with all that is in it.
func (d *Disk) Copy(from, to string) { d.put(to, d.find(from).clone()) }

func (n *node) clone() *node {
	if n == nil {
		return nil
	}
	copied := &node{name: n.name, source: n.source, isNewFolder: n.isNewFolder, content: n.content}
	for name, child := range n.changed {
		copied.set(name, child.clone())
	}
	return copied
}

// Move makes all the moves at once, so that two files can swap their names.
func (d *Disk) Move(moves []chat.Move) {
	lifted := make([]*node, len(moves))
	for i, move := range moves {
		lifted[i] = d.find(move.From)
		d.Remove(move.From)
	}
	for i, move := range moves {
		if moving := lifted[i]; moving != nil {
			moving.moved = true
			moving.renamed = moving.renamed || move.Renamed
			d.put(move.To, moving)
		}
	}
}

// Moved returns all the moves so far as one list, in which each file goes straight from where it is now to where it
// ends. A folder counts the files that go along with it, and not those that have a line of their own.
func (d *Disk) Moved() []chat.Move {
	var moves []chat.Move
	var visit func(folder *node, path string)
	visit = func(folder *node, path string) {
		for _, child := range folder.changed {
			if child == nil {
				continue
			}
			to := filepath.Join(path, child.name)
			if child.hasLeft(folder) {
				moves = append(moves, child.moveTo(to))
			}
			visit(child, to)
		}
	}
	visit(&d.top, "")
	slices.SortFunc(moves, func(a, b chat.Move) int { return strings.Compare(a.From, b.From) })
	return moves
}

// hasLeft reports whether something of the real disk has another name or folder than it has there.
func (n *node) hasLeft(parent *node) bool {
	return n.moved && n.source != "" && n.source != filepath.Join(parent.source, n.name)
}

func (n *node) moveTo(path string) chat.Move {
	move := chat.Move{From: n.source, To: path, Renamed: n.renamed}
	if stat, err := n.stat(); err == nil && stat.Mode.IsDir() {
		move.Folder = true
		move.Files = n.carried()
	}
	return move
}

// carried counts the files that have been in a folder all along.
func (n *node) carried() (files int) {
	for _, entry := range n.list() {
		switch child := n.child(entry.Name); {
		case child.hasLeft(n):
		case entry.IsFolder:
			files += child.carried()
		default:
			files++
		}
	}
	return files
}
