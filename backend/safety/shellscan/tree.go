package shellscan

import (
	"errors"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"syscall"

	"golang.org/x/text/unicode/norm"

	"gander/backend/safety/forecast"
)

// maxLinks is how many symbolic links Linux follows in one path.
const maxLinks = 40

// A tree is the disk as a script's steps would leave it. It reads the disk as it goes, and never writes to it.
// Unlike a forecast, it follows links, and knows which files are the user's own under whatever name.
type tree struct {
	// base is the disk before the script. If it is nil, that is the real one.
	base *forecast.Disk
	// roots holds the top folder of each volume.
	roots map[string]*node
	// unsure is set once the disk has held something that the tree cannot stand for.
	unsure bool
}

// A node is a file, folder or link in a tree. It is an [fs.DirEntry], for the sake of patterns.
type node struct {
	name string
	kind fs.FileMode
	// origin is where its content is before the script, or "" if the script makes it.
	origin string
	// copied is set if the origin is another file, which stays as it is when this one changes.
	copied bool
	// target is where a link points.
	target string
	// filled is set once the script has written to it.
	filled *Content
	// children holds nil for a name that is free. It is complete once listed is set.
	children map[string]*node
	listed   bool
}

func (n *node) Name() string               { return n.name }
func (n *node) IsDir() bool                { return n != nil && n.kind.IsDir() }
func (n *node) Type() fs.FileMode          { return n.kind }
func (n *node) Info() (fs.FileInfo, error) { return os.Lstat(n.origin) }

func (n *node) isLink() bool { return n != nil && n.kind == fs.ModeSymlink }

// isOriginal reports whether the node was on the disk before the script, under any name.
func (n *node) isOriginal() bool { return n != nil && n.origin != "" && !n.copied }

func (n *node) set(name string, child *node) {
	if n.children == nil {
		n.children = map[string]*node{}
	}
	if child != nil {
		child.name = name
	}
	n.children[nameKey(name)] = child
}

// clone returns a copy of the node and of all that is in it.
func (n *node) clone() *node {
	twin := *n
	twin.copied = true
	twin.children = maps.Clone(n.children)
	for key, child := range twin.children {
		if child != nil {
			twin.children[key] = child.clone()
		}
	}
	return &twin
}

const foldsNames = runtime.GOOS == "darwin" || runtime.GOOS == "windows"

// nameKey is the same for all spellings that this system's disks take for one name.
func nameKey(name string) string {
	if foldsNames {
		return strings.ToLower(norm.NFC.String(name))
	}
	return name
}

// A location is a path with no links on its way, and what is there.
type location struct {
	path string
	// parent is nil if there is no such folder.
	parent *node
	// node is nil if the name is free.
	node *node
}

// load reads one entry of a folder from the disk.
func (t *tree) load(folder *node, name string) *node {
	origin := filepath.Join(folder.origin, name)
	stat, err := t.base.Lstat(origin)
	if err != nil {
		t.unsure = t.unsure || !errors.Is(err, fs.ErrNotExist)
		return nil
	}
	return t.newNode(folder, name, stat.Mode.Type())
}

func (t *tree) newNode(folder *node, name string, kind fs.FileMode) *node {
	made := &node{name: name, kind: kind, origin: filepath.Join(folder.origin, name), copied: folder.copied}
	if made.isLink() {
		target, err := os.Readlink(t.base.Source(made.origin))
		made.target = target
		t.unsure = t.unsure || err != nil
	}
	return made
}

func (t *tree) child(folder *node, name string) *node {
	if foldsNames {
		return t.foldedChild(folder, name)
	}
	found, known := folder.children[name]
	if !known && !folder.listed && folder.origin != "" {
		found = t.load(folder, name)
		folder.set(name, found)
	}
	return found
}

// foldedChild finds a child under its own spelling. The disk has the last word, since
// some tell capitals apart after all, and Windows knows each file by a short name too.
func (t *tree) foldedChild(folder *node, name string) *node {
	t.read(folder)
	found, known := folder.children[nameKey(name)]
	switch {
	case folder.origin == "":
	case !known:
		found = t.load(folder, name)
		t.unsure = t.unsure || found != nil && folder.listed
		folder.set(name, found)
	case found != nil && found.name != name && filepath.Dir(found.origin) == folder.origin:
		t.unsure = t.unsure || t.load(folder, name) == nil
	}
	return found
}

// read completes a folder's children, if it can be listed.
func (t *tree) read(folder *node) {
	if folder.listed || folder.origin == "" {
		folder.listed = true
		return
	}
	if t.base != nil {
		for _, name := range t.base.Names(folder.origin) {
			if _, known := folder.children[nameKey(name)]; !known {
				folder.set(name, t.load(folder, name))
			}
		}
		folder.listed = true
		return
	}
	entries, err := os.ReadDir(folder.origin)
	folder.listed = err == nil
	for _, entry := range entries {
		if _, known := folder.children[nameKey(entry.Name())]; known {
			continue
		}
		// Only the disk package can tell OneDrive's files from junctions.
		if entry.Type()&fs.ModeIrregular != 0 {
			folder.set(entry.Name(), t.load(folder, entry.Name()))
		} else {
			folder.set(entry.Name(), t.newNode(folder, entry.Name(), entry.Type()))
		}
	}
}

// list returns what is in a folder, by name.
func (t *tree) list(folder *node) []*node {
	t.read(folder)
	t.unsure = t.unsure || !folder.listed
	children := slices.Collect(maps.Values(folder.children))
	children = slices.DeleteFunc(children, func(child *node) bool { return child == nil })
	slices.SortFunc(children, func(a, b *node) int { return strings.Compare(a.name, b.name) })
	return children
}

// inside returns the location of a name in a folder.
func (t *tree) inside(folder location, name string) location {
	if !folder.node.IsDir() {
		return location{path: filepath.Join(folder.path, name)}
	}
	child := t.child(folder.node, name)
	if child != nil {
		name = child.name
		t.unsure = t.unsure || child.kind&fs.ModeIrregular != 0
	}
	return location{path: filepath.Join(folder.path, name), parent: folder.node, node: child}
}

func (t *tree) root(volume string) location {
	path := strings.ToUpper(volume) + string(filepath.Separator)
	if t.roots[path] == nil {
		t.roots[path] = &node{kind: fs.ModeDir, origin: path}
	}
	return location{path: path, node: t.roots[path]}
}

// find goes along an absolute path as the system does. It follows a link at the very end only if told to.
func (t *tree) find(path string, follow bool) location {
	volume := filepath.VolumeName(path)
	trail := []location{t.root(volume)}
	rest := splitPath(path[len(volume):])
	for links := 0; len(rest) > 0; {
		name := rest[0]
		rest = rest[1:]
		if name == ".." {
			t.unsure = t.unsure || !trail[len(trail)-1].node.IsDir()
			trail = trail[:max(1, len(trail)-1)]
			continue
		}
		next := t.inside(trail[len(trail)-1], name)
		if !next.node.isLink() || len(rest) == 0 && !follow {
			trail = append(trail, next)
			continue
		}
		links++
		target := next.node.target
		if links > maxLinks || strings.HasPrefix(target, `\\`) {
			t.unsure = true
			return location{path: next.path}
		}
		volume = filepath.VolumeName(target)
		if filepath.IsAbs(target) {
			trail = []location{t.root(volume)}
		}
		rest = append(splitPath(target[len(volume):]), rest...)
	}
	return trail[len(trail)-1]
}

func splitPath(path string) []string {
	names := strings.Split(filepath.ToSlash(path), "/")
	return slices.DeleteFunc(names, func(name string) bool { return name == "" || name == "." })
}

// readDir is [os.ReadDir] for the tree.
func (t *tree) readDir(path string) ([]fs.DirEntry, error) {
	folder := t.find(path, true).node
	if folder == nil {
		return nil, fs.ErrNotExist
	}
	if !folder.IsDir() {
		return nil, syscall.ENOTDIR
	}
	var entries []fs.DirEntry
	for _, child := range t.list(folder) {
		entries = append(entries, child)
	}
	return entries, nil
}
