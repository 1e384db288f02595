package undo

import "context"

// Used returns the bytes that the store takes.
func (s *Store) Used() (bytes int64) {
	for _, blob := range s.blobs() {
		bytes += s.sizeOf(blob)
	}
	return bytes
}

// blobs lists the kept files. Those in a folder that cannot be listed are neither counted nor dropped.
func (s *Store) blobs() (paths []string) {
	shards, _ := subfolders(s.path("kept"))
	for _, shard := range shards {
		found, _ := matching(shard, "")
		paths = append(paths, found...)
	}
	return paths
}

// sizeOf counts nothing for a link to a file that the user still has.
func (s *Store) sizeOf(blob string) int64 {
	stat, err := s.lstat(blob)
	if err != nil || stat.Links > 1 {
		return 0
	}
	return stat.Size
}

// A budget hands out room for kept files, first come, first served.
type budget struct {
	store    *Store
	left     int64
	admitted map[string]bool
}

func (s *Store) newBudget(bytes int64) *budget {
	return &budget{store: s, left: max(bytes, 0), admitted: map[string]bool{}}
}

// admit makes room for all of these versions, or else for none.
func (b *budget) admit(versions []string) bool {
	var bytes int64
	for _, version := range versions {
		if !b.admitted[version] {
			bytes += b.store.sizeOf(b.store.blob(version))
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
		stat, _ := s.lstat(path)            // one that has gone takes none
		_ = found.add(path, stat.ID.Device) // what has been found counts
	}
	var bytes int64
	counted := map[string]bool{}
	for _, n := range found.nodes {
		if !counted[n.Path] {
			counted[n.Path] = true
			bytes += n.Size
		}
	}

	// While a set cannot be read nothing is cleared away, so then there is no set to count.
	sets, _ := s.setHolders()
	space := s.newBudget(s.limits.total)
	for _, h := range sets {
		space.admit(h.versions)
	}
	return bytes <= space.left && s.room() >= 0
}
