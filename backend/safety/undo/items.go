package undo

import (
	"cmp"
	"io/fs"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"gander/backend/platform/disk"
)

// An item is the net change to one file, folder or link. Before or after is nil if it was made or deleted.
type item struct {
	before, after *node
	id            string
	// group is the id of one of the items that can only be undone together.
	group string
	// implied items are not shown, and follow the others: a folder around a new file, for one.
	implied bool
	// carried counts the files that moved along inside a folder.
	carried int
	// A move to another disk is a deletion and a new file. Each is the other's twin, and they are shown as one.
	twin *item
}

func (i *item) nodes() []*node {
	return slices.DeleteFunc([]*node{i.before, i.after}, func(n *node) bool { return n == nil })
}

// latest is the item as the task left it, or as it was if the task deleted it.
func (i *item) latest() *node { return cmp.Or(i.after, i.before) }

func (i *item) isShown() bool { return !i.implied && (i.twin == nil || i.before != nil) }

func (i *item) moves() bool {
	return i.before != nil && i.after != nil && i.before.Path != i.after.Path
}

// keepsContent is true of a move, and of a change of mode.
func (i *item) keepsContent() bool {
	return i.before != nil && holdsTheSame(i.before, i.after) && i.before.Version == i.after.Version
}

// Outermost returns the folders that lie in none of the others.
func Outermost(folders []string) []string {
	folders = slices.Compact(slices.Sorted(slices.Values(folders)))
	return slices.DeleteFunc(slices.Clone(folders), func(folder string) bool {
		return slices.ContainsFunc(
			folders,
			func(other string) bool { return other != folder && disk.Within(folder, other) },
		)
	})
}

// follow adds a record to the first and the latest state of each path.
func follow(was, is map[string]*node, next record) {
	before := byPath(next.Before)
	after := byPath(next.After)
	for _, nodes := range []map[string]*node{before, after} {
		for path := range nodes {
			// What the user saved between two calls is theirs, and is what undoing goes back to.
			latest, seen := is[path]
			switch {
			case !seen:
				was[path] = before[path]
			case was[path] == before[path] || !before[path].isFile():
			case !holdsTheSame(latest, before[path]), mayBeLost(latest, after[path]):
				setAside(was, is, before[path])
			}
		}
	}
	for path := range before {
		is[path] = nil
	}
	maps.Copy(is, after)
}

// setAside makes a file the first state of its path. The one that was that comes back beside it.
func setAside(was, is map[string]*node, saved *node) {
	if first := was[saved.Path]; first.isFile() {
		earlier := *first
		earlier.earlierOf = saved.Path
		if earlier.ID == saved.ID {
			earlier.ID = disk.ID{}
		}
		for n, taken := 1, true; taken; n++ {
			earlier.Path = disk.Beside(saved.Path, "earlier", n)
			_, taken = is[earlier.Path]
		}
		was[earlier.Path], is[earlier.Path] = &earlier, nil
	}
	was[saved.Path] = saved
}

// pair finds each node again: by its identity, which shows a move, or else by its path.
func pair(was, is map[string]*node, roots []string) []*item {
	type identity struct {
		disk.ID
		kind fs.FileMode
	}
	identify := func(n *node) identity { return identity{n.ID, n.Mode.Type()} }
	var items []*item
	add := func(before, after *node) {
		made := &item{before: before, after: after}
		for _, n := range made.nodes() {
			at := slices.IndexFunc(roots, func(root string) bool { return disk.Within(n.Path, root) })
			n.root = roots[max(at, 0)]
		}
		if before != nil {
			delete(was, before.Path)
		}
		if after != nil {
			delete(is, after.Path)
		}
		made.id = idOf(before, after)
		items = append(items, made)
	}

	paths := slices.Sorted(maps.Keys(is))
	candidates := map[identity][]*node{}
	for _, path := range paths {
		if before, after := was[path], is[path]; before != nil && after != nil && identify(before) == identify(after) {
			add(before, after)
		} else if after != nil {
			candidates[identify(after)] = append(candidates[identify(after)], after)
		}
	}
	for _, path := range paths {
		if before := was[path]; before != nil {
			if same := candidates[identify(before)]; len(same) > 0 {
				candidates[identify(before)] = same[1:]
				add(before, same[0])
			}
		}
	}
	for _, path := range paths {
		before := was[path]
		after := is[path]
		if before != nil && after != nil && !before.isFolder() && !after.isFolder() {
			add(before, after)
			continue
		}
		if before != nil {
			add(before, nil)
		}
		if after != nil {
			add(nil, after)
		}
	}
	slices.SortFunc(items, func(a, b *item) int {
		return cmp.Or(strings.Compare(a.nodes()[0].Path, b.nodes()[0].Path), strings.Compare(a.id, b.id))
	})
	return items
}

// idOf is stored with what has been undone, so it must give the same for the same record in every release.
func idOf(before, after *node) string {
	name := "<"
	if before != nil {
		name = before.Path
	}
	if after != nil && (before == nil || before.root == after.root) {
		name += "\x00" + after.Path
	}
	return nameFor(name)[:16]
}

// withoutCarried drops what has only gone along with its folder, or has ended as it began.
func withoutCarried(items []*item) []*item {
	from := map[string]*item{}
	to := map[string]*item{}
	for _, i := range items {
		if i.before != nil {
			from[i.before.Path] = i
		}
		if i.after != nil {
			to[i.after.Path] = i
		}
	}
	carrier := map[*item]*item{} // items are sorted, so a folder comes before its files
	return slices.DeleteFunc(items, func(i *item) bool {
		if !i.keepsContent() || i.before.Mode != i.after.Mode ||
			filepath.Base(i.before.Path) != filepath.Base(i.after.Path) {
			return false
		}
		parent := from[filepath.Dir(i.before.Path)]
		if parent != to[filepath.Dir(i.after.Path)] || parent == nil && i.moves() {
			i.implied = !i.moves()
			return false
		}
		carrier[i] = cmp.Or(carrier[parent], parent)
		if parent != nil && !i.before.isFolder() {
			carrier[i].carried++
		}
		return true
	})
}
