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
)

// A node is a file, folder or link as it was at one moment.
type node struct {
	Path string
	disk.Stat
	Target string // of a link
	// Version names a file's content among the kept files. A move does not change it.
	Version string
	Kept    keeping
	// Attributes are read only for what may have to be made again.
	Attributes disk.Attributes
	// Doubt is set in a record, where the change may be the user's.
	Doubt doubt
	// Presumed is set in a record, where a whole folder was watched, and so nothing proves who wrote the file.
	Presumed bool

	// root is the one of its set's folders that it lies in.
	root string
	// earlierOf is the path that this file had, if the user has saved another there in the middle of a task.
	earlierOf string
}

type keeping uint8

const (
	notKept keeping = iota
	linked          // survives deleting, moving and replacing, but not a write in place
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
		n.Attributes, _ = disk.ReadAttributes(n.Path) // the content is worth keeping without them
	}
}

// holdsTheSame goes by what survives a copy, so that a restored file counts as the one that it stands for.
func holdsTheSame(a, b *node) bool {
	if a == nil || b == nil {
		return a == b
	}
	return a.Mode.Type() == b.Mode.Type() && a.Target == b.Target &&
		(!a.isFile() || a.Size == b.Size && a.MTime == b.MTime)
}

func unchanged(a, b *node) bool {
	return a != nil && b != nil && holdsTheSame(a, b) && a.ID == b.ID && a.Mode == b.Mode && a.Version == b.Version
}

func versionOf(stat disk.Stat) string { return nameFor(fmt.Sprint(stat.ID, stat.Size, stat.MTime)) }

// look returns nil if there is nothing at a path, or only a pipe, socket or device.
func (s *Store) look(path string) *node {
	stat, err := s.lstat(path)
	if err != nil || stat.Mode&fs.ModeIrregular != 0 {
		return nil
	}
	n := &node{Path: path, Stat: stat}
	if stat.Mode&fs.ModeSymlink != 0 {
		n.Target, _ = os.Readlink(path) // it has just gone, which the next look finds
	} else if stat.Mode.IsDir() {
		n.Size = 0
		n.CTime = 0
		n.Links = 0 // these only echo its files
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

// inside adds all that is in a folder. It stays on that disk, and lists no folder that is in the cloud.
func (s *scan) inside(folder *node) error {
	if !folder.isFolder() || folder.InCloud {
		return nil
	}
	for _, name := range namesIn(folder.Path) {
		if err := s.add(
			strings.TrimSuffix(folder.Path, string(filepath.Separator))+string(filepath.Separator)+name,
			folder.ID.Device,
		); err != nil {
			return err
		}
	}
	return s.ctx.Err()
}

func (s *scan) add(path string, device uint64) error {
	n := s.look(path)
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
	return s.inside(n)
}

func namesIn(folder string) []string {
	file, err := os.Open(folder)
	if err != nil {
		return nil // what cannot be listed cannot be changed either
	}
	defer file.Close()
	names, _ := file.Readdirnames(-1)
	slices.Sort(names)
	return names
}

// scanFolder returns all that is in a folder.
func (s *Store) scanFolder(ctx context.Context, root string, limit int) ([]node, error) {
	found := scan{Store: s, ctx: ctx, limit: limit}
	err := found.inside(s.look(root))
	return found.nodes, err
}

// scanPaths returns what is at these paths, and the folders between them and the root.
func (s *Store) scanPaths(ctx context.Context, root string, paths []string) ([]node, error) {
	found := scan{Store: s, ctx: ctx, limit: 2 * s.limits.files}
	spellings := map[string]map[string][]string{} // by folder, and by name in lower case
	for _, path := range paths {
		folder := filepath.Dir(path)
		for parent := folder; parent != root && disk.Within(parent, root) && spellings[parent] == nil; parent = filepath.Dir(parent) {
			if n := s.look(parent); n != nil {
				found.nodes = append(found.nodes, *n)
			}
		}
		if spellings[folder] == nil {
			spellings[folder] = map[string][]string{}
			for _, name := range namesIn(folder) {
				spellings[folder][strings.ToLower(name)] = append(spellings[folder][strings.ToLower(name)], name)
			}
		}
		n := s.look(path)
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
