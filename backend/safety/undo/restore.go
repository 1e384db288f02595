package undo

import (
	"context"
	"errors"
	"path/filepath"
	"slices"

	"gander/backend/chat"
)

// An Outcome is how an undo or a redo went.
type Outcome struct {
	// Done holds the ids of the changes that were taken back, or made again.
	Done       []string
	Exceptions []chat.Exception
	// Along is what had to be done first, in other sets that concern the same files.
	Along []Along
}

// Along is the outcome in another set.
type Along struct {
	// Seq is the other set's Seq, or 0 if the set is another chat's.
	Seq int
	Outcome
}

// A request is for some of a set's changes.
type request struct {
	// ids names the changes. If it is empty, the request is for all of them.
	ids  []string
	redo bool
	// named is set if the user has picked these very changes, and so also wants those undone that may be their own.
	named bool
}

// Undo takes back the changes with these ids, with those that belong to them, or all if there are none.
// Later changes to the same files are taken back first, so any order of sets ends well.
func (s *Store) Undo(ctx context.Context, set Set, ids []string) (Outcome, error) {
	return s.restore(ctx, set, request{ids: ids, named: len(ids) > 0})
}

// Redo makes changes again that have been undone, after the earlier ones that they built on.
func (s *Store) Redo(ctx context.Context, set Set, ids []string) (Outcome, error) {
	return s.restore(ctx, set, request{ids: ids, redo: true})
}

// restore runs an undo or a redo. It reads the sets twice: once to learn which folders to lock, and again under the
// locks.
func (s *Store) restore(ctx context.Context, set Set, wanted request) (Outcome, error) {
	s.Recover()
	h, err := s.historyOf(set)
	if err != nil || len(h.items) == 0 {
		return Outcome{}, err
	}
	others, err := s.prerequisites(set, h, wanted)
	if err != nil {
		return Outcome{}, err
	}
	roots := h.roots
	for _, other := range others {
		roots = slices.Concat(roots, other.roots)
	}
	unlock, err := s.lockWithTimeout(ctx, Outermost(roots))
	if err != nil {
		return Outcome{}, err
	}
	defer unlock()
	// The task that held the lock may have changed the same files.
	h, err = s.historyOf(set)
	if err != nil {
		return Outcome{}, err
	}
	others, err = s.prerequisites(set, h, wanted)
	if err != nil {
		return Outcome{}, err
	}

	var along []Along
	for _, other := range others {
		outcome, err := s.apply(ctx, other.history, other.chosen, request{redo: wanted.redo})
		if len(outcome.Done) > 0 {
			along = append(along, Along{Seq: other.seq, Outcome: outcome})
		}
		if err != nil {
			return Outcome{Along: along}, err
		}
	}
	outcome, err := s.apply(ctx, h, h.choose(wanted.ids, wanted.redo), wanted)
	outcome.Along = along
	if err == nil && !wanted.redo {
		err = s.dropUnwanted(ctx, set, h, roots)
	}
	return outcome, err
}

// apply undoes or redoes some items of one set. The caller holds the lock of its folders.
func (s *Store) apply(ctx context.Context, h history, items []*item, wanted request) (Outcome, error) {
	var roots []string
	for _, i := range items {
		for _, n := range i.nodes() {
			if !slices.Contains(roots, n.root) {
				roots = append(roots, n.root)
			}
		}
	}
	if roots == nil {
		return Outcome{}, nil
	}
	for _, root := range roots {
		if !s.snapshot(root).isFolder() {
			return Outcome{}, chat.NewProblem("problem.undoFolderMissing", "path", root)
		}
	}
	s.followSubfolders(ctx, h, items)

	setFolder, err := filepath.Rel(s.root, h.folder)
	if err != nil {
		return Outcome{}, err
	}
	p := plan{Root: roots[0], Stage: stagingPrefix + chat.NewID(), Redo: wanted.redo}
	// The intent is saved before there are any moves, so that a crash while preparing leaves no staging folder behind.
	empty := intent{SetFolder: setFolder, Roots: roots, Plans: []plan{p}}
	file := s.newIntentFile()
	if err := save(file, empty); err != nil {
		return Outcome{}, err
	}

	prepared := empty
	err = s.prepare(ctx, &p, roots, planner{Store: s, history: h, request: wanted}, items)
	if err == nil {
		prepared.Plans = []plan{p}
		err = save(file, prepared)
	}
	if err != nil {
		// Executing the empty plan removes the staging folders and the intent.
		_, clearErr := s.execute(file, empty)
		return Outcome{}, errors.Join(err, clearErr)
	}
	return s.execute(file, prepared)
}

// choose adds to the named items their groups, and the folders that were made or deleted around them.
func (h history) choose(ids []string, redo bool) []*item {
	named := map[string]bool{}
	groups := map[string]bool{}
	around := map[string]bool{}
	for _, id := range ids {
		named[id] = true
	}
	for _, i := range h.items {
		if (len(ids) == 0 || named[i.id]) && h.undone[i.id] == redo {
			groups[i.group] = true
		}
	}
	isDue := func(i *item) bool { return groups[i.group] && h.undone[i.id] == redo }
	for _, i := range h.items {
		for _, n := range i.nodes() {
			for folder := range n.parents() {
				around[folder] = around[folder] || isDue(i)
			}
		}
	}
	return slices.DeleteFunc(slices.Clone(h.items), func(i *item) bool {
		isAround := i.implied && len(i.nodes()) == 1 && around[i.latest().Path] && !groups[i.group]
		return !isDue(i) && !isAround
	})
}
