// Package forecast shows the disk as it will be once some calls have run, and changes nothing on it.
//
// The gate plans the calls of one dialog in order on one forecast, so that each sees what those before it would do.
package forecast

import (
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"gander/backend/platform/disk"
)

// A Disk is the real disk with changes laid over it. Its paths are full and clean.
// A nil Disk can be read, and shows the real one. It is not safe for concurrent use.
type Disk struct {
	// top has the volumes as its children.
	top node
}

// A node is a file or folder that has changed, or that lies on the way to one.
type node struct {
	name string
	// source is where the node's content is on the real disk. It is empty for a node that is new.
	source string
	// isNewFolder and content describe a node that is new. The content is nil if it is not known.
	isNewFolder bool
	content     []byte
	// changed holds the children that differ from the source's, by their keys. A nil child is gone.
	changed map[string]*node
	// moved is set once it has been moved, and renamed if it then got another name than was asked for.
	moved, renamed bool
}

// New returns a forecast in which nothing has changed yet.
func New() *Disk { return &Disk{} }

// key is equal for two names that the system's usual disks take for one.
func key(name string) string {
	if runtime.GOOS == "windows" || runtime.GOOS == "darwin" {
		return strings.ToLower(name)
	}
	return name
}

// split returns a path's volume, and then each of its names.
func split(path string) []string {
	volume := filepath.VolumeName(path)
	names := strings.FieldsFunc(path[len(volume):], func(c rune) bool { return c == filepath.Separator })
	return append([]string{volume + string(filepath.Separator)}, names...)
}

// child returns the node of a name in a folder, or nil if the name is known not to be there. A node that it returns may
// still be missing from the real disk.
func (n *node) child(name string) *node {
	if child, isChanged := n.changed[key(name)]; isChanged {
		return child
	}
	if n.source == "" && n.name != "" {
		return nil
	}
	return &node{name: name, source: filepath.Join(n.source, name)}
}

func (d *Disk) find(path string) *node {
	if d == nil {
		return &node{name: filepath.Base(path), source: path}
	}
	found := &d.top
	for _, name := range split(path) {
		found = found.child(name)
		if found == nil {
			return nil
		}
	}
	return found
}

func (n *node) stat() (disk.Stat, error) {
	switch {
	case n.source != "":
		return disk.Lstat(n.source)
	case n.isNewFolder:
		return disk.Stat{Mode: fs.ModeDir | 0o777}, nil
	default:
		return disk.Stat{Mode: 0o666, Size: int64(len(n.content))}, nil
	}
}

// Lstat describes a name without following it.
func (d *Disk) Lstat(path string) (disk.Stat, error) {
	found := d.find(path)
	if found == nil {
		return disk.Stat{}, &fs.PathError{Op: "stat", Path: path, Err: fs.ErrNotExist}
	}
	return found.stat()
}

// Exists reports whether a name is taken.
func (d *Disk) Exists(path string) bool {
	_, err := d.Lstat(path)
	return err == nil
}

// IsFolder reports whether a path is a folder, and not a link to one.
func (d *Disk) IsFolder(path string) bool {
	stat, err := d.Lstat(path)
	return err == nil && stat.Mode.IsDir()
}

// Source returns the path on the real disk that holds what will be at this one, or "" if none does.
func (d *Disk) Source(path string) string {
	if found := d.find(path); found != nil {
		return found.source
	}
	return ""
}

// Content returns what will have been written to a file, if that is known.
func (d *Disk) Content(path string) (_ []byte, known bool) {
	if found := d.find(path); found != nil {
		return found.content, found.content != nil
	}
	return nil, false
}

// An Entry is one name in a folder.
type Entry struct {
	Name     string
	IsFolder bool
}

// List returns what is in a folder, by name. One that cannot be listed seems empty.
func (d *Disk) List(folder string) []Entry {
	if found := d.find(folder); found != nil {
		return found.list()
	}
	return nil
}

// Names returns the names that [Disk.List] does.
func (d *Disk) Names(folder string) (names []string) {
	for _, entry := range d.List(folder) {
		names = append(names, entry.Name)
	}
	return names
}

func (n *node) list() (entries []Entry) {
	if n.source != "" {
		// A folder that cannot be listed seems empty here, and the call that uses it reports the error.
		listed, _ := os.ReadDir(n.source)
		for _, entry := range listed {
			if _, isChanged := n.changed[key(entry.Name())]; !isChanged {
				entries = append(entries, Entry{Name: entry.Name(), IsFolder: entry.IsDir()})
			}
		}
	}
	for _, child := range n.changed {
		if child == nil {
			continue
		}
		if stat, err := child.stat(); err == nil {
			entries = append(entries, Entry{Name: child.name, IsFolder: stat.Mode.IsDir()})
		}
	}
	slices.SortFunc(entries, func(a, b Entry) int { return strings.Compare(a.Name, b.Name) })
	return entries
}

// Walk visits all that is inside a folder, each folder before its content. It enters a folder only if visit returns
// true.
func (d *Disk) Walk(folder string, visit func(path string, isFolder bool) (enter bool)) {
	for _, entry := range d.List(folder) {
		path := filepath.Join(folder, entry.Name)
		enter := visit(path, entry.IsFolder)
		if enter && entry.IsFolder {
			d.Walk(path, visit)
		}
	}
}
