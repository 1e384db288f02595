package undo

import "context"

// Used returns the bytes that the store takes.
func (s *Store) Used() (bytes int64) {
	for _, blob := range s.blobs() {
		bytes += s.sizeOf(blob)
	}
	return bytes
}

// blobs returns the paths of all blobs. It skips folders that cannot be listed, so their blobs are neither counted
// nor deleted.
func (s *Store) blobs() (paths []string) {
	shards, _ := subfolders(s.path("kept"))
	for _, shard := range shards {
		found, _ := listFiles(shard, "")
		paths = append(paths, found...)
	}
	return paths
}

// sizeOf returns the space that a blob takes, which is none for a hard link to a file that the user still has.
func (s *Store) sizeOf(blob string) int64 {
	stat, err := s.lstat(blob)
	if err != nil || stat.Links > 1 {
		return 0
	}
	return stat.Size
}

// A budget hands out space for blobs, first come, first served.
type budget struct {
	store    *Store
	left     int64
	admitted map[string]bool
}

func (s *Store) newBudget(bytes int64) *budget {
	return &budget{store: s, left: max(bytes, 0), admitted: map[string]bool{}}
}

// admit reserves space for all of these versions or for none, and reports which.
func (b *budget) admit(versions []string) bool {
	var bytes int64
	for _, version := range versions {
		if !b.admitted[version] {
			bytes += b.store.sizeOf(b.store.blobPath(version))
		}
	}
	if bytes > b.left {
		return false
	}
	b.left -= bytes
	for _, version := range versions {
		b.admitted[version] = true
	}
	return true
}

// HasRoomFor reports whether what is at some paths could be kept for the whole time once it is deleted,
// beside all that the store holds already.
func (s *Store) HasRoomFor(ctx context.Context, paths []string) bool {
	found := scan{Store: s, ctx: ctx, limit: s.limits.files}
	for _, path := range paths {
		// A path that has gone takes no space.
		stat, _ := s.lstat(path)
		if err := found.add(path, stat.ID.Device); err != nil {
			// The files that were not counted may be of any size.
			return false
		}
	}
	var bytes int64
	counted := map[string]bool{}
	for _, n := range found.nodes {
		if !counted[n.Path] {
			counted[n.Path] = true
			bytes += n.Size
		}
	}

	// Pruning deletes nothing while a set cannot be read, so after an error no set competes for the space.
	sets, _ := s.setHolders()
	space := s.newBudget(s.limits.totalBytes)
	for _, h := range sets {
		space.admit(h.versions)
	}
	return bytes <= space.left && s.freeSpace() >= 0
}
