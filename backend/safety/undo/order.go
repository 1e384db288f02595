package undo

import (
	"cmp"
	"context"
	"path/filepath"
	"slices"
	"strconv"
)

// A relatedSet is another set, with those of its items that must go along with a request.
type relatedSet struct {
	history
	// seq is 0 if the set is another chat's.
	seq    int
	chosen []*item
}

type timedSet struct {
	folder string
	time   int64
}

// timeline returns the sets of all chats, oldest first.
func (s *Store) timeline() ([]timedSet, error) {
	folders, err := s.setFolders()
	if err != nil {
		return nil, err
	}
	var sets []timedSet
	for _, folder := range folders {
		at, err := s.timeOf(folder)
		if err != nil {
			return nil, err
		}
		sets = append(sets, timedSet{folder: folder, time: at})
	}
	slices.SortStableFunc(sets, func(a, b timedSet) int {
		return cmp.Or(cmp.Compare(a.time, b.time), cmp.Compare(seqOf(a.folder), seqOf(b.folder)))
	})
	return sets, nil
}

func seqOf(setFolder string) int {
	// The store names a set's folder by its number. Any other folder sorts first.
	seq, _ := strconv.Atoi(filepath.Base(setFolder))
	return seq
}

// loadRelatedSet reads another set, and finds its roots with the help of the requested set.
func (s *Store) loadRelatedSet(folder string, set Set, requested history) relatedSet {
	// A damaged set must not block every other undo. If its records cannot be read it has no items, and undoing never
	// overwrites a file that has changed since.
	h, _ := loadHistory(folder)
	other := relatedSet{history: h}
	chatFolder := ""
	if filepath.Dir(folder) == filepath.Dir(requested.folder) {
		other.seq = seqOf(folder)
		chatFolder = set.Folder
	}
	s.relocate(&other.history, chatFolder, requested.renamed)
	return other
}

// prerequisites returns what has to be done before a request, in that order. For an undo, that is the later changes to
// the same files. For a redo, it is the earlier ones that were in force when the set was made.
func (s *Store) prerequisites(set Set, h history, wanted request) ([]relatedSet, error) {
	sets, err := s.timeline()
	at := slices.IndexFunc(sets, func(other timedSet) bool { return other.folder == h.folder })
	if at < 0 {
		return nil, err
	}
	made := sets[at].time
	if wanted.redo {
		sets = sets[:at]
		slices.Reverse(sets)
	} else {
		sets = sets[at+1:]
	}

	reach := newFootprint()
	reach.add(h.choose(wanted.ids, wanted.redo), wanted.named)
	var others []relatedSet
	for _, next := range sets {
		if wanted.redo && !hasUndoneSince(next.folder, made) {
			continue
		}
		other := s.loadRelatedSet(next.folder, set, h)
		var ids []string
		for _, i := range other.items {
			isDue := !other.undone[i.id] && !i.isSpared()
			if wanted.redo {
				isDue = other.undone[i.id] && other.UndoneAt[i.id] > made
			}
			if isDue && reach.meets(i) {
				ids = append(ids, i.id)
			}
		}
		if ids != nil {
			other.chosen = other.choose(ids, wanted.redo)
			reach.add(other.chosen, wanted.redo)
			others = append(others, other)
		}
	}
	slices.Reverse(others)
	return others, nil
}

func hasUndoneSince(setFolder string, since int64) bool {
	// A set whose state cannot be read cannot be redone either.
	known, _ := loadUndoState(setFolder)
	for _, at := range known.UndoneAt {
		if at > since {
			return true
		}
	}
	return false
}

// A footprint holds the paths that some changes concern.
type footprint struct {
	paths map[string]bool
	// whole marks the paths that stand for everything inside them.
	whole map[string]bool
	// around marks the folders above any of the paths.
	around map[string]bool
}

func newFootprint() footprint {
	return footprint{paths: map[string]bool{}, whole: map[string]bool{}, around: map[string]bool{}}
}

// concernsContents reports whether a change affects what is inside its path. A new folder does not, since other tasks
// may use it without depending on the task that made it.
func (i *item) concernsContents() bool {
	isNewFolder := i.before == nil && i.after.isFolder()
	return !isNewFolder && (i.moves() || !i.keepsContent())
}

func (f footprint) add(items []*item, sparedToo bool) {
	for _, i := range items {
		if i.isSpared() && !sparedToo {
			continue
		}
		for _, n := range i.nodes() {
			f.paths[n.Path] = true
			f.whole[n.Path] = f.whole[n.Path] || i.concernsContents()
			for folder := filepath.Dir(n.Path); !f.around[folder]; folder = filepath.Dir(folder) {
				f.around[folder] = true
			}
		}
	}
}

// meets reports whether an item concerns any of the footprint's paths.
func (f footprint) meets(i *item) bool {
	for _, n := range i.nodes() {
		if f.paths[n.Path] || f.around[n.Path] && i.concernsContents() {
			return true
		}
		for path := n.Path; path != filepath.Dir(path); path = filepath.Dir(path) {
			if f.whole[path] {
				return true
			}
		}
	}
	return false
}

// dropUnwanted removes the new folders that earlier undos had to leave, now that the files in them may have gone.
// The caller holds the lock of the roots.
func (s *Store) dropUnwanted(ctx context.Context, set Set, h history, roots []string) error {
	sets, err := s.timeline()
	if err != nil {
		return err
	}
	for _, next := range slices.Backward(sets) {
		if known, err := loadUndoState(next.folder); err != nil || len(known.Unwanted) == 0 {
			continue
		}
		other := s.loadRelatedSet(next.folder, set, h)
		unwanted := slices.DeleteFunc(slices.Clone(other.items), func(i *item) bool {
			return !other.Unwanted[i.id] || other.undone[i.id] || !slices.Contains(roots, i.latest().root)
		})
		isEmpty := func(i *item) bool {
			path := i.latest().Path
			return s.snapshot(path).isFolder() && len(namesIn(path)) == 0
		}
		if slices.ContainsFunc(unwanted, isEmpty) {
			if _, err := s.apply(ctx, other.history, unwanted, request{named: true}); err != nil {
				return err
			}
		}
	}
	return nil
}
