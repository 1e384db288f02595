package undo

import "path/filepath"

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
		if a, b = find(a), find(b); a != b {
			leader[a] = b
		}
	}

	at, contested := map[string]*item{}, map[string]bool{}
	for _, i := range items {
		for _, path := range i.paths() {
			if other := at[path]; other != nil && other != i {
				contested[path] = true
				tie(i, other)
				if other.before.isFolder() && other.after == nil && i.after.isFolder() || other.after.isFolder() && other.before == nil && i.before.isFolder() {
					other.implied = true
				}
			}
			at[path], contested[path] = i, contested[path] || i.moves()
		}
	}
	for _, i := range items {
		for _, path := range i.paths() {
			for folder := range parents(path, i.root) {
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
	for _, i := range items {
		i.group = find(i).id
	}
}

// tieLikes ties a file to its earlier state, and one that has gone from one of the chat's folders to its like in another.
func tieLikes(items []*item, at map[string]*item, tie func(a, b *item)) {
	alike := map[[2]int64][]*item{}
	for _, i := range items {
		if i.after == nil && i.before.isFile() {
			key := [2]int64{i.before.Size, i.before.MTime}
			alike[key] = append(alike[key], i)
			if later := at[i.before.earlierOf]; later != nil {
				i.implied = true
				tie(i, later)
			}
		}
	}
	for _, i := range items {
		if i.before == nil && i.after.isFile() {
			key := [2]int64{i.after.Size, i.after.MTime}
			for _, left := range alike[key] {
				if left.root != i.root {
					tie(i, left)
				}
			}
			alike[key] = alike[key][:min(1, len(alike[key]))] // the rest are tied to that one
		}
	}
}

// parents yields the folders around a path, from the inside out, and without the root.
func parents(path, root string) func(yield func(string) bool) {
	return func(yield func(string) bool) {
		for folder := filepath.Dir(path); len(folder) > len(root) && yield(folder); {
			folder = filepath.Dir(folder)
		}
	}
}
