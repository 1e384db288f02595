package undo

import (
	"path/filepath"

	"gander/backend/platform/disk"
)

// group ties together the items that share a path, and all that is in a folder that has moved or been replaced.
func group(items []*item) {
	leader := map[*item]*item{}
	var find func(i *item) *item
	find = func(i *item) *item {
		if leader[i] == nil {
			return i
		}
		leader[i] = find(leader[i])
		return leader[i]
	}
	tie := func(a, b *item) {
		a, b = find(a), find(b)
		if a != b {
			leader[a] = b
		}
	}

	at := map[string]*item{}
	contested := map[string]bool{}
	for _, i := range items {
		for _, n := range i.nodes() {
			path := n.Path
			if other := at[path]; other != nil && other != i {
				contested[path] = true
				tie(i, other)
				if other.before.isFolder() && other.after == nil && i.after.isFolder() ||
					other.after.isFolder() && other.before == nil && i.before.isFolder() {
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
					tie(i, around)
				} else if around != nil && (around.before == nil || around.after == nil) && !i.implied {
					around.implied = true
				}
			}
		}
	}
	tieLikes(items, at, tie)
	tieNames(items, tie)
	for _, i := range items {
		i.group = find(i).id
	}
}

// tieNames ties the names of a file that was written into, since its old content comes back under all of them at once.
func tieNames(items []*item, tie func(a, b *item)) {
	written := map[disk.ID]*item{}
	for _, i := range items {
		if i.after.isFile() && i.after.Links > 1 && i.before != nil && i.before.ID == i.after.ID && !i.keepsContent() {
			written[i.after.ID] = i
		}
	}
	for _, i := range items {
		if i.after.isFile() && written[i.after.ID] != nil {
			tie(i, written[i.after.ID])
		}
	}
}

// tieLikes ties a file to its earlier state, and one that has gone from one of the chat's folders to its like in another.
func tieLikes(items []*item, at map[string]*item, tie func(a, b *item)) {
	for _, i := range items {
		if i.after != nil || !i.before.isFile() {
			continue
		}
		if later := at[i.before.earlierOf]; later != nil {
			i.implied = true
			tie(i, later)
		}
	}
	// Files that have kept their names are matched first, since many can have one size and date.
	matchTwins(items, filepath.Base, tie)
	matchTwins(items, func(string) string { return "" }, tie)
}

func matchTwins(items []*item, nameOf func(path string) string, tie func(a, b *item)) {
	type likeness struct {
		name       string
		size, date int64
	}
	likenessOf := func(n *node) likeness { return likeness{nameOf(n.Path), n.Size, n.MTime} }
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
		tie(arrived, left)
	}
}
