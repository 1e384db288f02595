package undo

import (
	"path/filepath"

	"gander/backend/platform/disk"
)

// itemGroups is a union-find structure. It maps an item to another in its group, up to the group's leader.
type itemGroups map[*item]*item

func (g itemGroups) leader(i *item) *item {
	if g[i] == nil {
		return i
	}
	g[i] = g.leader(g[i])
	return g[i]
}

func (g itemGroups) join(a, b *item) {
	a, b = g.leader(a), g.leader(b)
	if a != b {
		g[a] = b
	}
}

// assignGroups sets each item's group, and marks the folders that are implied. It joins the items that share a path,
// and all that is in a folder that has been moved or replaced.
func assignGroups(items []*item) {
	groups := itemGroups{}
	at := map[string]*item{}
	// contested marks the paths that a move or more than one item concerns.
	contested := map[string]bool{}
	for _, i := range items {
		for _, n := range i.nodes() {
			path := n.Path
			if other := at[path]; other != nil && other != i {
				contested[path] = true
				groups.join(i, other)
				wasReplaced := other.before.isFolder() && other.after == nil && i.after.isFolder()
				isReplacement := other.after.isFolder() && other.before == nil && i.before.isFolder()
				if wasReplaced || isReplacement {
					other.implied = true
				}
			}
			at[path] = i
			contested[path] = contested[path] || i.moves()
		}
	}
	for _, i := range items {
		for _, n := range i.nodes() {
			for folder := range n.parents() {
				around := at[folder]
				if around != nil && contested[folder] {
					groups.join(i, around)
				} else if around != nil && (around.before == nil || around.after == nil) && !i.implied {
					around.implied = true
				}
			}
		}
	}
	joinCopies(items, at, groups)
	joinHardLinks(items, groups)
	for _, i := range items {
		i.group = groups.leader(i).id
	}
}

// joinHardLinks joins the hard links of a file that was written into, since its old content comes back under all of
// them at once.
func joinHardLinks(items []*item, groups itemGroups) {
	written := map[disk.ID]*item{}
	for _, i := range items {
		isSameFile := i.after.isFile() && i.before != nil && i.before.ID == i.after.ID
		if isSameFile && i.after.Links > 1 && !i.keepsContent() {
			written[i.after.ID] = i
		}
	}
	for _, i := range items {
		if i.after.isFile() && written[i.after.ID] != nil {
			groups.join(i, written[i.after.ID])
		}
	}
}

// joinCopies joins a file to its earlier version, and a file that has left one root to its copy in another.
func joinCopies(items []*item, at map[string]*item, groups itemGroups) {
	for _, i := range items {
		if i.after != nil || !i.before.isFile() {
			continue
		}
		if later := at[i.before.earlierOf]; later != nil {
			i.implied = true
			groups.join(i, later)
		}
	}
	// Files that have kept their names are matched first, since many can have one size and date.
	matchTwins(items, filepath.Base, groups)
	matchTwins(items, func(string) string { return "" }, groups)
}

// matchTwins pairs deleted files with new files in another root that have the same size, date and nameOf.
func matchTwins(items []*item, nameOf func(path string) string, groups itemGroups) {
	type likeness struct {
		name       string
		size, date int64
	}
	likenessOf := func(n *node) likeness { return likeness{name: nameOf(n.Path), size: n.Size, date: n.MTime} }
	deleted := map[likeness][]*item{}
	for _, i := range items {
		if i.after == nil && i.before.isFile() && i.twin == nil && !i.implied {
			deleted[likenessOf(i.before)] = append(deleted[likenessOf(i.before)], i)
		}
	}
	for _, arrived := range items {
		if arrived.before != nil || !arrived.after.isFile() || arrived.twin != nil {
			continue
		}
		key := likenessOf(arrived.after)
		if len(deleted[key]) == 0 || deleted[key][0].before.root == arrived.after.root {
			continue
		}
		left := deleted[key][0]
		deleted[key] = deleted[key][1:]
		left.twin = arrived
		arrived.twin = left
		groups.join(arrived, left)
	}
}
