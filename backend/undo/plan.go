package undo

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strconv"

	"gander/backend/chat"
)

// An Outcome is how an undo or a redo went.
type Outcome struct {
	// Done holds the ids of the changes that were taken back, or made again.
	Done       []string
	Exceptions []chat.Exception
}

// A plan takes one folder from one state to another. All that has to go or to move is first lifted
// into a folder beside it, and then all is put in place, so that swaps and cycles need no care.
// Each stage can be run again after a crash.
type plan struct {
	Root, Stage string
	Redo        bool
	Reached     stage
	Moves       []move
	Exceptions  []chat.Exception
}

type stage int

const (
	preparing stage = iota // the user's files are untouched
	lifting
	placing
)

// A move is what is done for one item.
type move struct {
	ID      string
	Implied bool
	// Lift is taken from its place. Unless Reuse is set, it has been kept, and is then dropped.
	Lift *node
	// Place is put in its place: what was lifted, or else one made from the store.
	Place *node
	Reuse bool
	// Failed items stay as they are, and can be tried again.
	Failed bool
}

// Undo takes back the changes with these ids, with those that belong to them, or all if there are none.
func (s *Store) Undo(ctx context.Context, set Set, ids []string) (Outcome, error) {
	return s.restore(ctx, set, ids, false)
}

// Redo makes changes again that have been undone.
func (s *Store) Redo(ctx context.Context, set Set, ids []string) (Outcome, error) {
	return s.restore(ctx, set, ids, true)
}

func (s *Store) restore(ctx context.Context, set Set, ids []string, redo bool) (Outcome, error) {
	h, err := s.historyOf(set)
	if err != nil || len(h.items) == 0 {
		return Outcome{}, err
	}
	unlock, err := s.lock(ctx, h.roots, func() {})
	if err != nil {
		return Outcome{}, err
	}
	defer unlock()
	if h, err = s.historyOf(set); err != nil { // taking the lock may have finished an earlier undo
		return Outcome{}, err
	}

	chosen := h.choose(ids, redo)
	work, file := intent{Set: set, Roots: h.roots}, s.path("intents", chat.NewID()+".intent")
	for _, root := range h.roots {
		if slices.ContainsFunc(chosen, func(i *item) bool { return i.root == root }) {
			if !s.look(root).isFolder() {
				return Outcome{}, chat.NewProblem("problem.folderMissing", "path", root)
			}
			work.Plans = append(work.Plans, plan{Root: root, Stage: ".gander-undo-" + chat.NewID(), Redo: redo})
		}
	}
	if work.Plans == nil {
		return Outcome{}, nil
	}
	if err := save(file, work); err != nil {
		return Outcome{}, err
	}
	prepared := work
	prepared.Plans = slices.Clone(work.Plans)
	for i := range prepared.Plans {
		if err := s.prepare(ctx, &prepared.Plans[i], chosen); err != nil {
			_, clearErr := s.carryOut(file, work)
			return Outcome{}, errors.Join(err, clearErr)
		}
	}
	if err := save(file, prepared); err != nil {
		_, clearErr := s.carryOut(file, work)
		return Outcome{}, errors.Join(err, clearErr)
	}
	return s.carryOut(file, prepared)
}

// choose adds to the named items their groups, and the folders that were made or deleted around them.
func (h history) choose(ids []string, redo bool) []*item {
	named, groups, around := map[string]bool{}, map[string]bool{}, map[string]bool{}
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
		for _, path := range i.paths() {
			for folder := range parents(path, i.root) {
				around[folder] = around[folder] || isDue(i)
			}
		}
	}
	return slices.DeleteFunc(slices.Clone(h.items), func(i *item) bool {
		return !isDue(i) && (!i.implied || len(i.paths()) > 1 || !around[i.paths()[0]] || groups[i.group])
	})
}

// prepare decides each move, keeps what will be taken away, and makes what will be put in place.
func (s *Store) prepare(ctx context.Context, p *plan, items []*item) error {
	if err := os.Mkdir(filepath.Join(p.Root, p.Stage), 0o700); err != nil {
		return err
	}
	for _, i := range items {
		if i.root != p.Root {
			continue
		}
		m, why := s.decide(ctx, i, p.Redo)
		if err := ctx.Err(); err != nil {
			return err
		}
		if m.Place != nil && !m.Reuse {
			if err := s.make(ctx, m.Place, filepath.Join(p.Root, p.slot("in", len(p.Moves)))); err != nil {
				return err
			}
		}
		if why != "" && !i.implied {
			p.except(i.paths()[len(i.paths())-1], why, "")
		}
		p.Moves = append(p.Moves, m)
		s.pause()
	}
	p.Reached = lifting
	return nil
}

func (p *plan) slot(side string, move int) string {
	return filepath.Join(p.Stage, side+strconv.Itoa(move))
}

func (p *plan) except(path string, why chat.Hindrance, other string) {
	p.Exceptions = append(p.Exceptions, chat.Exception{Path: path, Why: why, Other: other})
}

// decide never takes away what the user has changed since.
func (s *Store) decide(ctx context.Context, i *item, redo bool) (move, chat.Hindrance) {
	expected, wanted := i.after, i.before
	if redo {
		expected, wanted = wanted, expected
	}
	m, failed := move{ID: i.id, Implied: i.implied, Place: wanted}, move{ID: i.id, Implied: i.implied, Failed: true}
	var found *node
	if expected != nil {
		if found = s.look(expected.Path); found != nil && found.Mode.Type() != expected.Mode.Type() {
			found = nil
		}
	}
	lost := wanted.isFile() && !i.keepsContent() && s.keeping(wanted) == notKept
	switch {
	case expected != nil && found == nil && (lost || i.keepsContent()):
		return failed, chat.HindranceGone
	case i.keepsContent():
		if m.Lift, m.Reuse = found, true; wanted.Mode == expected.Mode {
			m.Place = new(*wanted)
			m.Place.Mode = found.Mode // the user may have changed it
		}
	case lost && i.moves():
		m.Lift, m.Reuse = found, true
		return m, chat.HindranceLost
	case lost:
		return failed, chat.HindranceLost
	case found == nil:
	case !holdsTheSame(found, expected) && wanted == nil:
		return failed, chat.HindranceChanged
	case !holdsTheSame(found, expected): // it stays, and makes room if it is in the way
	default:
		if found.Version = expected.Version; found.isFile() && s.keepBeforeItGoes(ctx, found) != nil {
			return failed, chat.HindranceUnkept
		}
		m.Lift = found
	}
	return m, ""
}

func (s *Store) make(ctx context.Context, n *node, path string) error {
	switch {
	case n.isFile():
		return s.fetch(ctx, n, path)
	case n.isFolder():
		return os.Mkdir(path, 0o700)
	default:
		return os.Symlink(n.Target, path)
	}
}
