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
)

// An index is a folder as it was when it was last protected.
type index struct {
	Root  string
	Nodes []node

	file os.FileInfo // that it was read from or written to
}

// Coverage says what of a folder could not be brought back. The zero value is a folder that is safe.
type Coverage struct {
	// Exposed files come back after they are deleted, moved or replaced, but not after a write in place.
	Exposed Files
	// Bare files are not kept at all. Only moving them can be undone.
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

func (s *Store) indexFile(root string) string { return s.path("folders", nameFor(root)+".index") }

// indexOf returns an empty index if there is none that can be read.
func (s *Store) indexOf(root string) *index {
	file, err := os.Stat(s.indexFile(root))
	if err != nil {
		return &index{}
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if known := s.latest; known == nil || known.Root != root || !os.SameFile(known.file, file) ||
		!known.file.ModTime().Equal(file.ModTime()) {
		loaded, _ := load[index](s.indexFile(root)) // the kept files are found again by their names
		loaded.file, s.latest = file, &loaded
	}
	return s.latest
}

func (s *Store) saveIndex(fresh *index) (err error) {
	if err := save(s.indexFile(fresh.Root), fresh); err != nil {
		return err
	}
	fresh.file, err = os.Stat(s.indexFile(fresh.Root))
	if err == nil {
		s.mu.Lock()
		defer s.mu.Unlock()
		s.latest = fresh
	}
	return err
}

// recognise gives each file its version. One that has not been touched takes it from before, unread.
func (s *Store) recognise(nodes, before []node) (same bool) {
	same = len(nodes) == len(before)
	var byID map[disk.ID]*node
	for i := range nodes {
		n := &nodes[i]
		var old *node
		if i < len(before) && before[i].Path == n.Path && before[i].Stat == n.Stat && before[i].Target == n.Target {
			old = &before[i]
		} else if same = false; n.isFile() {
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
			s.identify(n)
		default:
			n.readAttributes()
		}
	}
	return same
}

// A ration is what is to be done for the files that have no copy yet.
type ration struct {
	copies, links []*node
	clones        bool
}

// ration spends the budget on documents first, since those are what programs write to in place.
func (s *Store) ration(nodes []node) ration {
	var wanting []*node
	left := s.limits.budget
	for i := range nodes {
		switch n := &nodes[i]; {
		case !n.isFile() || n.InCloud:
		case n.Kept == copied:
			left -= n.Size
		default:
			wanting = append(wanting, n)
		}
	}
	if len(wanting) == 0 {
		return ration{}
	}
	if s.can(disk.Clone, wanting[0]) {
		return ration{copies: wanting, clones: true}
	}
	var byRank [3][]*node
	for _, n := range wanting {
		byRank[rank(n.Path)] = append(byRank[rank(n.Path)], n)
	}
	var r ration
	left = min(left, s.room())
	for _, alike := range byRank {
		slices.SortStableFunc(alike, func(a, b *node) int { return cmp.Compare(a.Size, b.Size) })
		for _, n := range alike {
			if n.Size <= left {
				left = left - n.Size
				r.copies = append(r.copies, n)
			} else if n.Kept == notKept {
				r.links = append(r.links, n)
			}
		}
	}
	return r
}

// can tries whether the two disks allow a clone or a link.
func (s *Store) can(create func(from, to string) error, n *node) bool {
	trial := s.path(nameFor(n.Path) + ".trial")
	defer os.Remove(trial)
	return os.MkdirAll(s.root, 0o700) == nil && create(n.Path, trial) == nil
}

func rank(path string) int {
	const media = ".jpg .jpeg .png .gif .heic .webp .tif .tiff .raw .cr2 .nef .dng .mp3 .m4a .wav .flac .mp4 .mov .mkv .avi .webm " +
		".zip .gz .7z .rar .iso .dmg .exe .msi .pkg .deb "
	slashed := filepath.ToSlash(path)
	ending := strings.ToLower(filepath.Ext(path))
	switch {
	case strings.Contains(slashed, "/node_modules/"),
		strings.Contains(slashed, "/.git/objects/"),
		strings.Contains(slashed, "/.venv/"):
		return 2
	case ending != "" && strings.Contains(media, ending+" "):
		return 1
	default:
		return 0
	}
}

// Survey says how well a folder would be protected, and keeps nothing yet.
func (s *Store) Survey(ctx context.Context, root string) (Coverage, error) {
	nodes, err := s.scanFolder(ctx, root, s.limits.files)
	if errors.Is(err, errTooMany) {
		return Coverage{TooMany: true}, nil
	} else if err != nil {
		return Coverage{}, err
	}
	s.recognise(nodes, s.indexOf(root).Nodes)
	r := s.ration(nodes)
	for _, n := range r.copies {
		n.Kept = copied
	}
	if len(r.links) > 0 && s.can(os.Link, r.links[0]) {
		for _, n := range r.links {
			n.Kept = linked
		}
	}
	return s.coverageOf(root, nodes), nil
}

// protect keeps what a folder holds, and writes its index. The caller holds the folder's lock.
func (s *Store) protect(ctx context.Context, root string, progress func(done, total int)) ([]node, error) {
	nodes, err := s.scanFolder(ctx, root, s.limits.files)
	if err != nil {
		return nil, err
	}
	known := s.indexOf(root)
	same := s.recognise(nodes, known.Nodes) && known.Root == root
	r := s.ration(nodes)
	// For a few files, waiting for each is quicker than waiting for the whole disk.
	each := len(r.copies) <= 32 || errors.Is(disk.Flush(s.root), errors.ErrUnsupported)
	create := copier(ctx, each)
	if r.clones {
		create = disk.Clone
	}
	for i, n := range slices.Concat(r.copies, r.links) {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		progress(i, len(r.copies)+len(r.links))
		// One that can be kept in neither way shows in the coverage.
		if i < len(r.copies) && s.put(n, copied, create) == nil ||
			n.Kept == notKept && s.put(n, linked, os.Link) == nil {
			same = false
		}
	}
	if !each {
		err = disk.Flush(s.root)
	}
	if !same && err == nil {
		err = s.saveIndex(&index{Root: root, Nodes: nodes})
	}
	outwaitTheClock(nodes)
	return nodes, err
}

// outwaitTheClock lets the disk's clock tick, or a second write so soon would leave a file's dates as they are.
func outwaitTheClock(nodes []node) {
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
	top, _ := s.lstat(root) // it has just been listed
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
