package undo

import (
	"cmp"
	"io/fs"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"gander/backend/platform/disk"
	"gander/backend/platform/text"
)

// An item is the net change to one file, folder or link. Its before is nil if it was created, and its after is nil if
// it was deleted.
type item struct {
	before, after *node
	id            string
	// group is the id of one of the items that can only be undone together.
	group string
	// implied marks an item that is not shown and follows the others, such as the folder around a new file.
	implied bool
	// carried counts the files that moved along inside a folder.
	carried int
	// twin links the deletion and the new file that make up a move to another disk. The two are shown as one change.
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

// keepsContent reports whether the item was at most moved or given another mode.
func (i *item) keepsContent() bool {
	return i.before != nil && sameByStat(i.before, i.after) && i.before.Version == i.after.Version
}

// Outermost returns the folders that lie in none of the others.
func Outermost(folders []string) []string {
	folders = slices.Compact(slices.Sorted(slices.Values(folders)))
	return slices.DeleteFunc(slices.Clone(folders), func(folder string) bool {
		contains := func(other string) bool { return other != folder && disk.Within(folder, other) }
		return slices.ContainsFunc(folders, contains)
	})
}

// foldRecord adds a record to the first and the latest state of each path.
func foldRecord(first, latest map[string]*node, next record) {
	before := byPath(next.Before)
	after := byPath(next.After)
	for _, nodes := range []map[string]*node{before, after} {
		for path := range nodes {
			// What the user saved between two calls is theirs, and is what undoing goes back to.
			last, seen := latest[path]
			switch {
			case !seen:
				first[path] = before[path]
			case first[path] == before[path] || !before[path].isFile():
			case !sameByStat(last, before[path]), mayBeLost(last, after[path]):
				keepAsEarlier(first, latest, before[path])
			}
		}
	}
	for path := range before {
		latest[path] = nil
	}
	maps.Copy(latest, after)
}

// keepAsEarlier makes a file that the user saved the first state of its path. The former first state is restored beside
// it, as "name (earlier)".
func keepAsEarlier(first, latest map[string]*node, saved *node) {
	if original := first[saved.Path]; original.isFile() {
		earlier := *original
		earlier.earlierOf = saved.Path
		if earlier.ID == saved.ID {
			earlier.ID = disk.ID{}
		}
		for n, taken := 1, true; taken; n++ {
			earlier.Path = disk.Beside(saved.Path, "earlier", n)
			_, taken = latest[earlier.Path]
		}
		first[earlier.Path] = &earlier
		latest[earlier.Path] = nil
	}
	first[saved.Path] = saved
}

// pairNodes matches each path's first state with a latest state, and returns the items. It matches by file id, which
// shows a move, or else by path.
func pairNodes(first, latest map[string]*node, roots []string) []*item {
	type identity struct {
		disk.ID
		kind fs.FileMode
	}
	identify := func(n *node) identity { return identity{ID: n.ID, kind: n.Mode.Type()} }
	var items []*item
	add := func(before, after *node) {
		made := &item{before: before, after: after}
		for _, n := range made.nodes() {
			at := slices.IndexFunc(roots, func(root string) bool { return disk.Within(n.Path, root) })
			n.root = roots[max(at, 0)]
		}
		if before != nil {
			delete(first, before.Path)
		}
		if after != nil {
			delete(latest, after.Path)
		}
		made.id = idOf(before, after)
		items = append(items, made)
	}

	paths := slices.Sorted(maps.Keys(latest))
	candidates := map[identity][]*node{}
	for _, path := range paths {
		before := first[path]
		after := latest[path]
		if before != nil && after != nil && identify(before) == identify(after) {
			add(before, after)
		} else if after != nil {
			candidates[identify(after)] = append(candidates[identify(after)], after)
		}
	}
	for _, path := range paths {
		if before := first[path]; before != nil {
			if same := candidates[identify(before)]; len(same) > 0 {
				candidates[identify(before)] = same[1:]
				add(before, same[0])
			}
		}
	}
	for _, path := range paths {
		before := first[path]
		after := latest[path]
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

// idOf returns an item's id. Ids are stored with what has been undone, so the same record must give the same ids in
// every release.
func idOf(before, after *node) string {
	name := "<"
	if before != nil {
		name = before.Path
	}
	if after != nil && (before == nil || before.root == after.root) {
		name += "\x00" + after.Path
	}
	return text.ShortHash(name)[:16]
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
	// outermost maps an item to the outermost folder that it moved with. Items are sorted, so a folder comes before its
	// files.
	outermost := map[*item]*item{}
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
		outermost[i] = cmp.Or(outermost[parent], parent)
		if parent != nil && !i.before.isFolder() {
			outermost[i].carried++
		}
		return true
	})
}
