package undo

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"strconv"

	"gander/backend/chat"
	"gander/backend/platform/disk"
)

// A plan takes folders from one state to another. All that has to go or to move is first lifted
// into a folder beside it, and then all is put in place, so that swaps and cycles need no care.
// Each stage can be run again after a crash.
type plan struct {
	// Stage is the name of that folder, in each root. Root is that of the moves that name none.
	Root, Stage string
	Redo        bool
	Reached     stage
	Moves       []move
	Exceptions  []chat.Exception
}

// stageName begins the name of that folder. After a crash, [Store.Recover] empties it as soon as Gander starts.
const stageName = ".gander-undo-"

type stage int

const (
	preparing stage = iota // the user's files are untouched
	lifting
	placing
)

// A move is what is done for one item.
type move struct {
	ID string
	// Root is the folder in whose stage it waits.
	Root    string
	Implied bool
	// Lift is taken from its place. Unless Reuse is set, it has been kept, and is then dropped.
	Lift *node
	// Place is put in its place: what was lifted, or else one made from the store.
	Place *node
	Reuse bool
	// Over is a file that is not lifted but written into, so that it keeps its owner and its other names change too.
	Over *node
	// Failed items stay as they are, and can be tried again. Occupied ones are new folders that are not empty.
	Failed, Occupied bool
}

// slot returns the path at which a move's file waits, on its way "in" or "out".
func (p *plan) slot(side string, move int) string {
	return filepath.Join(cmp.Or(p.Moves[move].Root, p.Root), p.Stage, side+strconv.Itoa(move))
}

func (p *plan) except(path string, why chat.Hindrance, other string) {
	p.Exceptions = append(p.Exceptions, chat.Exception{Path: path, Why: why, Other: other})
}

// prepare decides each move, keeps what will be taken away, and makes what will be put in place.
func (s *Store) prepare(ctx context.Context, p *plan, roots []string, planner planner, items []*item) error {
	for _, root := range roots {
		if err := os.Mkdir(filepath.Join(root, p.Stage), 0o700); err != nil {
			return err
		}
	}
	for _, i := range items {
		moves, why := planner.movesFor(ctx, i)
		if err := ctx.Err(); err != nil {
			return err
		}
		if why != "" && !i.implied {
			p.except(i.latest().Path, why, "")
		}
		for _, m := range moves {
			p.Moves = append(p.Moves, m)
			if m.Place == nil || m.Reuse {
				continue
			}
			if err := s.make(ctx, m.Place, p.slot("in", len(p.Moves)-1)); err != nil {
				return err
			}
		}
		s.pause()
	}
	p.Reached = lifting
	return nil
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

// A planner decides the moves of one request. It never takes away what the user has changed since.
type planner struct {
	*Store
	history history
	request
}

// ends returns what should be on the disk for an item now, and what is to be there afterwards.
func (p planner) ends(i *item) (expected, wanted *node) {
	if p.redo {
		return i.before, i.after
	}
	return i.after, i.before
}

// movesFor returns an item's own move, and then the one that brings back a file that had to make room for it.
func (p planner) movesFor(ctx context.Context, i *item) ([]move, chat.Hindrance) {
	expected, wanted := p.ends(i)
	own := move{ID: i.id, Root: cmp.Or(wanted, expected).root, Implied: !i.isShown()}
	failed := own
	failed.Failed = true
	if !p.redo && !p.named && i.isSpared() {
		return []move{failed}, chat.HindranceYours
	}
	// A folder that came back with an earlier request stays as it is, since a later task may have changed its mode.
	if p.history.undone[i.id] != p.redo && wanted.isFolder() && p.look(wanted.Path).isFolder() {
		return nil, ""
	}

	aside := p.asideOf(i.id, expected)
	// The user's own version of a file takes the place of the task's, which it had replaced before.
	isReplaced := aside != nil && wanted != nil && wanted.Path == expected.Path && !i.keepsContent()
	isLeft := p.redo && i.moves() && p.isLost(i, wanted) && p.look(wanted.Path).isFile()
	if !isReplaced && !isLeft {
		own.Place = wanted
	}
	why, possible := p.decide(ctx, i, &own, isReplaced)
	if !possible {
		return []move{failed}, why
	}
	if aside == nil {
		return []move{own}, why
	}
	back := *aside
	back.Path = expected.Path
	return []move{own, {ID: i.id, Root: expected.root, Implied: true, Lift: aside, Place: &back, Reuse: true}}, why
}

// asideOf returns the user's file that was moved out of the way when an item was last undone or redone.
func (p planner) asideOf(id string, expected *node) *node {
	name := p.history.Asides[id]
	if name == "" || expected == nil {
		return nil
	}
	return p.look(filepath.Join(filepath.Dir(expected.Path), name))
}

func (p planner) isLost(i *item, wanted *node) bool {
	return wanted.isFile() && !i.keepsContent() && p.keeping(wanted) == notKept
}

// find returns what is where a node is expected, if that is of its kind.
func (p planner) find(expected *node) *node {
	if expected == nil {
		return nil
	}
	found := p.look(expected.Path)
	if found == nil || found.Mode.Type() != expected.Mode.Type() {
		return nil
	}
	return found
}

// decide fills in what a move lifts. The move may have a hindrance and still be possible.
func (p planner) decide(ctx context.Context, i *item, m *move, isReplaced bool) (why chat.Hindrance, possible bool) {
	expected, _ := p.ends(i)
	found := p.find(expected)
	lost := p.isLost(i, m.Place)
	switch {
	case expected != nil && found == nil && (lost || i.keepsContent()):
		return chat.HindranceGone, false
	case i.keepsContent():
		m.Lift = found
		m.Reuse = true
		if m.Place.Mode == expected.Mode {
			m.Place = new(*m.Place)
			m.Place.Mode = found.Mode // the user may have changed it
		}
	case lost && i.moves():
		m.Lift = found
		m.Reuse = true
		return chat.HindranceLost, true
	case lost && p.redo:
		return chat.HindranceSuperseded, false
	case lost:
		return chat.HindranceLost, false
	case found == nil:
	case !p.isStill(found, expected):
		// It stays, and makes room if it is in the way.
		if m.Place == nil && !isReplaced {
			return chat.HindranceChanged, false
		}
	case !p.redo && m.Place != nil && found.isFile() && i.isDoubtful():
		// So does one that may be the user's.
	default:
		found.Version = expected.Version
		if p.takeAway(ctx, i, m, found) != nil {
			return chat.HindranceUnkept, false
		}
	}
	return "", true
}

// takeAway keeps what a move replaces or removes.
func (p planner) takeAway(ctx context.Context, i *item, m *move, found *node) error {
	if !found.isFile() {
		m.Lift = found
		return nil
	}
	wasWrittenInto := m.Place.isFile() && !i.moves() && i.before.ID == i.after.ID
	// A name that the file has got since must not change with it.
	if !wasWrittenInto || found.Links > 1 && i.before.Links == 1 || !disk.NeedsWriteInPlace(found.Path) {
		m.Lift = found
		return p.keepBeforeItGoes(ctx, found)
	}
	m.Over = found
	return p.keepBeforeAWrite(ctx, found)
}
