package undo

import (
	"cmp"
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"gander/backend/platform/disk"
	"gander/backend/platform/text"
)

// An index is a snapshot of a whole folder from when it was last protected.
// It is stored in gob, so its exported fields must keep their names.
type index struct {
	Root  string
	Nodes []node

	// file describes the index's own file, to notice when another process replaces it.
	file os.FileInfo
}

// Coverage says what of a folder could not be brought back. The zero value is a folder that is safe.
type Coverage struct {
	// Exposed files come back after they are deleted, moved or replaced, but not after a write in place.
	Exposed Files
	// Bare files have no backup at all. Only moving them can be undone.
	Bare Files
	// TooMany means that the folder was not even listed.
	TooMany bool
}

// Files counts files, and names the first.
type Files struct {
	Count int
	First string
}

func (f *Files) add(path string) {
	f.Count++
	if f.Count == 1 {
		f.First = filepath.Base(path)
	}
}

// Whole reports whether anything that happens in the folder can be undone.
func (c Coverage) Whole() bool { return c == Coverage{} }

func (s *Store) indexFile(root string) string {
	return s.path("folders", text.ShortHash(root)+".index")
}

// indexOf returns a folder's index. If there is none that can be read, it returns an empty one, which has no Root.
func (s *Store) indexOf(root string) *index {
	file, err := os.Stat(s.indexFile(root))
	if err != nil {
		return &index{}
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	cached := s.cachedIndex
	isCurrent := cached != nil && cached.Root == root &&
		os.SameFile(cached.file, file) && cached.file.ModTime().Equal(file.ModTime())
	if !isCurrent {
		loaded, err := load[index](s.indexFile(root))
		if err != nil {
			// Without an index, the next scan finds the blobs again by their names.
			return &index{}
		}
		loaded.file = file
		s.cachedIndex = &loaded
	}
	return s.cachedIndex
}

func (s *Store) saveIndex(fresh *index) (err error) {
	if err := save(s.indexFile(fresh.Root), fresh); err != nil {
		return err
	}
	fresh.file, err = os.Stat(s.indexFile(fresh.Root))
	if err == nil {
		s.mu.Lock()
		defer s.mu.Unlock()
		s.cachedIndex = fresh
	}
	return err
}

// assignVersions gives each file its version, and reports whether all nodes are as they were before. A file that has
// not been touched takes its version from before, without being read.
func (s *Store) assignVersions(nodes, before []node) (same bool) {
	same = len(nodes) == len(before)
	var byID map[disk.ID]*node
	for i := range nodes {
		n := &nodes[i]
		var old *node
		if i < len(before) && before[i].Path == n.Path && before[i].Stat == n.Stat && before[i].Target == n.Target {
			old = &before[i]
		} else {
			same = false
		}
		if old == nil && n.isFile() {
			if byID == nil {
				byID = make(map[disk.ID]*node, len(before))
				for j := range before {
					byID[before[j].ID] = &before[j]
				}
			}
			old = byID[n.ID]
		}
		switch {
		case old != nil && old.Stat == n.Stat:
			n.Version = old.Version
			n.Kept = old.Kept
			n.Attributes = old.Attributes
		case n.isFile():
			s.assignVersion(n)
		default:
			n.readAttributes()
		}
	}
	return same
}

// A copyPlan says how to back up the files that have no copy yet.
type copyPlan struct {
	copies, links []*node
	// clones is set if the disk makes copies that take no space.
	clones bool
}

// planCopies decides which files are copied and which only linked. It spends the folder's budget on documents first,
// since those are what programs write to in place.
func (s *Store) planCopies(nodes []node) copyPlan {
	var uncopied []*node
	left := s.limits.folderBytes
	for i := range nodes {
		switch n := &nodes[i]; {
		case !n.isFile() || n.InCloud:
		case n.Kept == copied:
			left -= n.Size
		default:
			uncopied = append(uncopied, n)
		}
	}
	if len(uncopied) == 0 {
		return copyPlan{}
	}
	if s.supports(disk.Clone, uncopied[0]) {
		return copyPlan{copies: uncopied, clones: true}
	}
	var byPriority [3][]*node
	for _, n := range uncopied {
		byPriority[copyPriority(n.Path)] = append(byPriority[copyPriority(n.Path)], n)
	}
	var backups copyPlan
	left = min(left, s.freeSpace())
	for _, alike := range byPriority {
		slices.SortStableFunc(alike, func(a, b *node) int { return cmp.Compare(a.Size, b.Size) })
		for _, n := range alike {
			if n.Size <= left {
				left -= n.Size
				backups.copies = append(backups.copies, n)
			} else if n.Kept == notKept {
				backups.links = append(backups.links, n)
			}
		}
	}
	return backups
}

// supports reports whether create, which clones or links, works from a file's disk to the store's.
func (s *Store) supports(create func(from, to string) error, n *node) bool {
	trial := s.path(text.ShortHash(n.Path) + ".trial")
	defer os.Remove(trial)
	return os.MkdirAll(s.root, 0o700) == nil && create(n.Path, trial) == nil
}

// copyPriority returns 0 for a document, 1 for media and archives, and 2 for what a program can fetch again.
func copyPriority(path string) int {
	const media = ".jpg .jpeg .png .gif .heic .webp .tif .tiff .raw .cr2 .nef .dng " +
		".mp3 .m4a .wav .flac .mp4 .mov .mkv .avi .webm " +
		".zip .gz .7z .rar .iso .dmg .exe .msi .pkg .deb "
	slashed := filepath.ToSlash(path)
	extension := strings.ToLower(filepath.Ext(path))
	switch {
	case strings.Contains(slashed, "/node_modules/"),
		strings.Contains(slashed, "/.git/objects/"),
		strings.Contains(slashed, "/.venv/"):
		return 2
	case extension != "" && strings.Contains(media, extension+" "):
		return 1
	default:
		return 0
	}
}

// Survey returns the coverage that a folder would get, without backing anything up.
func (s *Store) Survey(ctx context.Context, root string) (Coverage, error) {
	nodes, err := s.scanFolder(ctx, root, s.limits.files)
	if errors.Is(err, errTooMany) {
		return Coverage{TooMany: true}, nil
	} else if err != nil {
		return Coverage{}, err
	}
	s.assignVersions(nodes, s.indexOf(root).Nodes)
	backups := s.planCopies(nodes)
	for _, n := range backups.copies {
		n.Kept = copied
	}
	if len(backups.links) > 0 && s.supports(os.Link, backups.links[0]) {
		for _, n := range backups.links {
			n.Kept = linked
		}
	}
	return s.coverageOf(root, nodes), nil
}

// protect backs up all that a folder holds, and saves its index. The caller holds the folder's lock.
func (s *Store) protect(ctx context.Context, root string, progress func(done, total int)) ([]node, error) {
	nodes, err := s.scanFolder(ctx, root, s.limits.files)
	if err != nil {
		return nil, err
	}
	known := s.indexOf(root)
	same := s.assignVersions(nodes, known.Nodes) && known.Root == root
	backups := s.planCopies(nodes)
	// For a few files, syncing each is quicker than syncing the whole disk.
	syncEach := len(backups.copies) <= 32 || errors.Is(disk.Flush(s.root), errors.ErrUnsupported)
	create := copier(ctx, syncEach)
	if backups.clones {
		create = disk.Clone
	}
	for i, n := range slices.Concat(backups.copies, backups.links) {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		progress(i, len(backups.copies)+len(backups.links))
		// A file that can be neither copied nor linked is no error here, since the coverage reports it.
		stored := i < len(backups.copies) && s.storeBlob(n, copied, create) == nil
		if !stored && n.Kept == notKept {
			stored = s.storeBlob(n, linked, os.Link) == nil
		}
		if stored {
			same = false
		}
	}
	if !syncEach {
		err = disk.Flush(s.root)
	}
	if !same && err == nil {
		err = s.saveIndex(&index{Root: root, Nodes: nodes})
	}
	waitForClockTick(nodes)
	return nodes, err
}

// waitForClockTick sleeps until the file system's clock has moved past the newest file. A second write within the same
// tick would leave that file's times unchanged, and go unnoticed.
func waitForClockTick(nodes []node) {
	const tick = 20 * time.Millisecond
	var newest int64
	for i := range nodes {
		if nodes[i].isFile() {
			newest = max(newest, nodes[i].MTime, nodes[i].CTime)
		}
	}
	if age := time.Since(time.Unix(0, newest)); age.Abs() < tick {
		time.Sleep(tick - age)
	}
}

func (s *Store) coverageOf(root string, nodes []node) (coverage Coverage) {
	// If the root has just gone, its subfolders count as being on another disk, and so as not protected.
	top, _ := s.lstat(root)
	for i := range nodes {
		switch n := &nodes[i]; {
		case n.isFile() && n.Kept == linked:
			coverage.Exposed.add(n.Path)
		case n.isFile() && n.Kept == notKept, n.isFolder() && (n.InCloud || n.ID.Device != top.ID.Device):
			coverage.Bare.add(n.Path)
		}
	}
	return coverage
}
