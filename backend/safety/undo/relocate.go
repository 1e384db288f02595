package undo

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"gander/backend/platform/disk"
)

// relocate brings a history's paths up to date where the user has renamed, moved or copied its folders.
// The chat's folder is one place to look, and known holds what another set has found.
func (s *Store) relocate(h *history, chatFolder string, known map[string]string) {
	for at, root := range h.roots {
		now, found := known[root]
		if !found {
			now = s.locate(*h, root, chatFolder)
		}
		if now == root {
			continue
		}
		h.roots[at] = now
		h.renamed[root] = now
		for _, i := range h.items {
			for _, n := range i.nodes() {
				if n.root == root {
					n.root = now
					n.Path = rebased(n.Path, root, now)
				}
			}
		}
	}
}

func rebased(path, from, to string) string { return filepath.Join(to, path[len(from):]) }

// locate returns where a recorded folder is now. If it is nowhere to be found, that is where it was.
func (s *Store) locate(h history, root, chatFolder string) string {
	// A symbolic link may have been left in the folder's place.
	here := disk.Real(root)
	isThere := s.snapshot(here).isFolder()
	if id, recorded := h.rootIDs[root]; isThere && (!recorded || isSameFile(s.snapshot(here), id)) {
		return here
	}

	var chosen []string
	if chatFolder != "" {
		chosen = []string{disk.Real(chatFolder)}
	}
	for _, candidate := range slices.Concat(chosen, otherNames(root)) {
		if s.isOriginal(h, root, candidate) {
			return candidate
		}
	}
	if isThere {
		// The folder has another id because it was restored from a copy.
		return here
	}
	for _, candidate := range slices.Concat(underThisHome(root), chosen) {
		if s.looksLike(h, root, candidate) {
			return candidate
		}
	}
	return root
}

// isSameFile reports whether a node has an id. It ignores the device number, which may change whenever the disk is
// plugged in.
func isSameFile(n *node, id disk.ID) bool {
	return n != nil && id.Number != 0 && n.ID.Number == id.Number && n.ID.Birth == id.Birth
}

// otherNames returns the paths that a folder would have if it, or the first missing folder above it, had been renamed.
func otherNames(root string) []string {
	missing := root
	for {
		parent := filepath.Dir(missing)
		if _, err := os.Stat(parent); err == nil || parent == missing {
			break
		}
		missing = parent
	}
	// A folder that cannot be listed offers no candidates.
	siblings, _ := subfolders(disk.Real(filepath.Dir(missing)))
	for i, sibling := range siblings {
		siblings[i] = rebased(root, missing, sibling)
	}
	return siblings
}

// underThisHome returns the paths that a folder would have if it had come along from another home folder, likeliest
// first.
func underThisHome(root string) []string {
	home, err := os.UserHomeDir()
	if err != nil {
		return nil
	}
	parts := strings.Split(root, string(filepath.Separator))
	var candidates []string
	for first := 1; first < len(parts); first++ {
		candidates = append(candidates, disk.Real(filepath.Join(home, filepath.Join(parts[first:]...))))
	}
	return candidates
}

// isOriginal reports whether a candidate is the recorded folder itself, and no copy.
func (s *Store) isOriginal(h history, root, candidate string) bool {
	folder := s.snapshot(candidate)
	if !folder.isFolder() {
		return false
	}
	if id, recorded := h.rootIDs[root]; recorded {
		// Some disks give a deleted folder's number to the next new one, and keep no birth time to tell them apart.
		return isSameFile(folder, id) && (id.Birth != 0 || s.looksLike(h, root, candidate))
	}
	return slices.ContainsFunc(h.samples(root), func(n *node) bool {
		return isSameFile(s.snapshot(rebased(n.Path, root, candidate)), n.ID)
	})
}

// looksLike reports whether a candidate may be a copy of the recorded folder: it holds a file that the set left there.
// A set that only deleted files left none, and those come back wherever the chat is now.
func (s *Store) looksLike(h history, root, candidate string) bool {
	if !s.snapshot(candidate).isFolder() || slices.Contains(h.roots, candidate) {
		return false
	}
	samples := h.samples(root)
	return samples == nil || slices.ContainsFunc(samples, func(n *node) bool {
		found := s.snapshot(rebased(n.Path, root, candidate))
		return found != nil && found.Mode.Type() == n.Mode.Type()
	})
}

// samples returns a few of the things that should be in one of the set's folders.
func (h history) samples(root string) []*node {
	const enough = 20
	var nodes []*node
	for _, i := range h.items {
		if n := h.present(i); n != nil && n.root == root && len(nodes) < enough {
			nodes = append(nodes, n)
		}
	}
	return nodes
}

// followSubfolders updates a history's paths where the user has renamed or moved folders inside the roots. It finds
// them by the ids of the files that the set left in them.
func (s *Store) followSubfolders(ctx context.Context, h history, items []*item) {
	// paths holds the path of each file id, for the roots that have been scanned.
	paths := map[string]map[disk.ID]string{}
	for _, i := range items {
		n := h.present(i)
		if n == nil || s.snapshot(n.Path) != nil {
			continue
		}
		if !n.isFolder() && s.snapshot(filepath.Dir(n.Path)) != nil {
			continue
		}
		if paths[n.root] == nil {
			paths[n.root] = s.pathsByID(ctx, n.root)
		}
		if now, found := paths[n.root][n.ID]; found {
			s.followSubfolder(h, n, now)
		}
	}
}

func (s *Store) pathsByID(ctx context.Context, root string) map[disk.ID]string {
	// A partial scan may be enough. A file that is not found is reported as gone.
	nodes, _ := s.scanFolder(ctx, root, s.limits.files)
	paths := make(map[disk.ID]string, len(nodes))
	for _, n := range nodes {
		paths[n.ID] = n.Path
	}
	return paths
}

func (s *Store) followSubfolder(h history, moved *node, now string) {
	from := moved.Path
	to := now
	for filepath.Base(from) == filepath.Base(to) && s.snapshot(filepath.Dir(from)) == nil {
		from = filepath.Dir(from)
		to = filepath.Dir(to)
	}
	if !s.snapshot(to).isFolder() || to == moved.root {
		return
	}
	for _, i := range h.items {
		for _, n := range i.nodes() {
			if disk.Within(n.Path, from) {
				n.Path = rebased(n.Path, from, to)
			}
		}
	}
}
