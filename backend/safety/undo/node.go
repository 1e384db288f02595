package undo

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"iter"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"gander/backend/platform/disk"
	"gander/backend/platform/text"
)

// A node is a snapshot of a file, folder or symbolic link.
// It is stored in gob, so its exported fields must keep their names, as must those of the structs in it.
type node struct {
	Path string
	disk.Stat
	// Target is where a symbolic link points.
	Target string
	// Version names the blob for a file's content. Moving the file does not change it.
	Version string
	// Kept says how the content was backed up when the snapshot was taken.
	Kept backupKind
	// Attributes are read only for what may have to be recreated.
	Attributes disk.Attributes
	// Doubt is set in a record if the change may be the user's own.
	Doubt doubt
	// Presumed is set in a record if a whole folder was watched, so that nothing proves who wrote the file.
	Presumed bool

	// root is the root of the set that holds this node.
	root string
	// earlierOf is the path that this file had, if the user saved another file there in the middle of a task.
	earlierOf string
}

// A backupKind says how the store holds a file's content. Its numbers are stored.
type backupKind uint8

const (
	notKept backupKind = iota
	// A hard link survives deleting, moving and replacing the file, but not a write in place.
	linked
	copied
)

func (n *node) isFile() bool { return n != nil && n.Mode.IsRegular() }

func (n *node) isFolder() bool { return n != nil && n.Mode.IsDir() }

// parents yields the folders around a node, from the inside out, and without its root.
func (n *node) parents() iter.Seq[string] {
	return func(yield func(string) bool) {
		for folder := filepath.Dir(n.Path); len(folder) > len(n.root) && yield(folder); {
			folder = filepath.Dir(folder)
		}
	}
}

func (n *node) readAttributes() {
	if n.Target == "" && !n.InCloud {
		// The content is worth keeping even if the attributes cannot be read.
		n.Attributes, _ = disk.ReadAttributes(n.Path)
	}
}

// sameByStat compares two nodes by kind, link target, size and modification time. Those survive a copy, so a
// restored file equals its original. Two nil nodes are equal.
func sameByStat(a, b *node) bool {
	if a == nil || b == nil {
		return a == b
	}
	if a.Mode.Type() != b.Mode.Type() || a.Target != b.Target {
		return false
	}
	return !a.isFile() || a.Size == b.Size && a.MTime == b.MTime
}

// unchanged reports whether two nodes are the same file, with the same content and mode.
func unchanged(a, b *node) bool {
	return a != nil && b != nil && sameByStat(a, b) && a.ID == b.ID && a.Mode == b.Mode && a.Version == b.Version
}

func versionOf(stat disk.Stat) string {
	return text.ShortHash(fmt.Sprint(stat.ID, stat.Size, stat.MTime))
}

// snapshot takes a snapshot of a path. It returns nil if nothing can be found there, or only a pipe, socket or device.
func (s *Store) snapshot(path string) *node {
	stat, err := s.lstat(path)
	if err != nil || stat.Mode&fs.ModeIrregular != 0 {
		return nil
	}
	n := &node{Path: path, Stat: stat}
	if stat.Mode&fs.ModeSymlink != 0 {
		// Readlink fails if the link has just gone, which the next scan notices.
		n.Target, _ = os.Readlink(path)
	} else if stat.Mode.IsDir() {
		// These fields change with the folder's files, which are no change to the folder itself.
		n.Size = 0
		n.CTime = 0
		n.Links = 0
	}
	return n
}

var errTooMany = errors.New("the folder holds too many files")

// A scan gathers nodes, each folder before what is in it.
type scan struct {
	*Store
	ctx   context.Context
	limit int
	nodes []node
}

// addContents adds all that is in a folder. It stays on that disk, and lists no folder that is in the cloud.
func (s *scan) addContents(folder *node) error {
	if !folder.isFolder() || folder.InCloud {
		return nil
	}
	// Concatenating is faster than filepath.Join, which would clean each of many thousand paths again.
	prefix := strings.TrimSuffix(folder.Path, string(filepath.Separator)) + string(filepath.Separator)
	for _, name := range namesIn(folder.Path) {
		if err := s.add(prefix+name, folder.ID.Device); err != nil {
			return err
		}
	}
	return s.ctx.Err()
}

// add adds what is at a path. It descends into a folder only if that is on the given device.
func (s *scan) add(path string, device uint64) error {
	n := s.snapshot(path)
	if n == nil || s.skipped(path) {
		return nil
	}
	s.nodes = append(s.nodes, *n)
	if len(s.nodes) > s.limit {
		return errTooMany
	}
	if n.ID.Device != device {
		return nil
	}
	return s.addContents(n)
}

// namesIn returns the sorted names in a folder, as far as it can be listed. A folder that is closed to the user,
// such as lost+found, must not stop the scan of the folder around it. Nothing is ever removed recursively because
// it looks empty here.
func namesIn(folder string) []string {
	file, err := os.Open(folder)
	if err != nil {
		return nil
	}
	defer file.Close()
	// After an error, the names that were read are still worth protecting.
	names, _ := file.Readdirnames(-1)
	slices.Sort(names)
	return names
}

func namesByLowerCase(folder string) map[string][]string {
	names := map[string][]string{}
	for _, name := range namesIn(folder) {
		lower := strings.ToLower(name)
		names[lower] = append(names[lower], name)
	}
	return names
}

// scanFolder returns all that is in a folder.
func (s *Store) scanFolder(ctx context.Context, root string, limit int) ([]node, error) {
	found := scan{Store: s, ctx: ctx, limit: limit}
	err := found.addContents(s.snapshot(root))
	return found.nodes, err
}

// scanPaths returns what is at these paths, and the folders between them and the root.
func (s *Store) scanPaths(ctx context.Context, root string, paths []string) ([]node, error) {
	found := scan{Store: s, ctx: ctx, limit: 2 * s.limits.files}
	// spellings holds each folder's names, by their lower-case form.
	spellings := map[string]map[string][]string{}
	for _, path := range paths {
		folder := filepath.Dir(path)
		for parent := folder; parent != root && disk.Within(parent, root); parent = filepath.Dir(parent) {
			if spellings[parent] != nil {
				break
			}
			if n := s.snapshot(parent); n != nil {
				found.nodes = append(found.nodes, *n)
			}
		}
		if spellings[folder] == nil {
			spellings[folder] = namesByLowerCase(folder)
		}
		n := s.snapshot(path)
		if n == nil {
			continue
		}
		// Where the disk ignores letter case, only the listing tells that a name has changed.
		if names := spellings[folder][strings.ToLower(filepath.Base(path))]; len(names) == 1 {
			path = filepath.Join(folder, names[0])
		}
		if err := found.add(path, n.ID.Device); err != nil {
			return nil, err
		}
	}
	slices.SortFunc(found.nodes, func(a, b node) int { return strings.Compare(a.Path, b.Path) })
	return slices.CompactFunc(found.nodes, func(a, b node) bool { return a.Path == b.Path }), nil
}
