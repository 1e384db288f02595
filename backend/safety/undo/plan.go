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

// A plan is one undo or redo. All that has to go or to move is first lifted into a staging folder in its root, and
// then everything is put in place, so swaps and cycles need no special care. Each phase can run again after a crash.
// It is stored in gob, so its fields must keep their names.
type plan struct {
	// Root is the root of the moves that name none.
	Root string
	// Stage is the name of the staging folder in each root.
	Stage string
	Redo  bool
	// Reached is the phase that the plan is in.
	Reached    phase
	Moves      []move
	Exceptions []chat.Exception
}

// stagingPrefix begins the name of a staging folder. After a crash, [Store.Recover] empties it as soon as Gander
// starts.
const stagingPrefix = ".gander-undo-"

// A phase says how far a plan has got. Its numbers are stored.
type phase int

const (
	// While a plan is preparing, the user's files are untouched.
	preparing phase = iota
	// While it is lifting, files move into the staging folder.
	lifting
	// While it is placing, files move from the staging folder to their places.
	placing
)

// A move is what a plan does for one item. It is stored in gob, so its fields must keep their names.
type move struct {
	// ID is the item's id.
	ID string
	// Root is the root whose staging folder the move uses.
	Root string
	// Implied is set for a move that is not reported to the user.
	Implied bool
	// Lift is the node to move into the staging folder. Unless Reuse is set, it has been backed up and is deleted
	// there.
	Lift *node
	// Place is the node to put in place.
	Place *node
	// Reuse says that Place is the lifted file itself, and is not made from a blob.
	Reuse bool
	// Over is a file to overwrite in place of lifting it, so that it keeps its owner and its hard links change too.
	Over *node
	// Failed is set if the item stays as it is. It can be tried again.
	Failed bool
	// Occupied is set if the move failed because a new folder is not empty.
	Occupied bool
}

// slot returns the path at which a move's file waits in the staging folder. The side is "in" for a file made from a
// blob, and "out" for a lifted one.
func (p *plan) slot(side string, move int) string {
	return filepath.Join(cmp.Or(p.Moves[move].Root, p.Root), p.Stage, side+strconv.Itoa(move))
}

func (p *plan) addException(path string, why chat.Hindrance, other string) {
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
			p.addException(i.latest().Path, why, "")
		}
		for _, m := range moves {
			p.Moves = append(p.Moves, m)
			if m.Place == nil || m.Reuse {
				continue
			}
			if err := s.create(ctx, m.Place, p.slot("in", len(p.Moves)-1)); err != nil {
				return err
			}
		}
		s.pause()
	}
	p.Reached = lifting
	return nil
}

// create creates a file, folder or link like a node at a new path.
func (s *Store) create(ctx context.Context, n *node, path string) error {
	switch {
	case n.isFile():
		return s.restoreBlob(ctx, n, path)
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
	if p.history.undone[i.id] != p.redo && wanted.isFolder() && p.snapshot(wanted.Path).isFolder() {
		return nil, ""
	}

	displaced := p.displacedBy(i.id, expected)
	// The user's own version of a file takes the place of the task's, which it had replaced before.
	isReplaced := displaced != nil && wanted != nil && wanted.Path == expected.Path && !i.keepsContent()
	// Undoing could only move this file back, since its content was lost, so redoing leaves what is there.
	isLeft := p.redo && i.moves() && p.isLost(i, wanted) && p.snapshot(wanted.Path).isFile()
	if !isReplaced && !isLeft {
		own.Place = wanted
	}
	why, possible := p.decide(ctx, i, &own, isReplaced)
	if !possible {
		return []move{failed}, why
	}
	if displaced == nil {
		return []move{own}, why
	}
	back := *displaced
	back.Path = expected.Path
	moveBack := move{ID: i.id, Root: expected.root, Implied: true, Lift: displaced, Place: &back, Reuse: true}
	return []move{own, moveBack}, why
}

// displacedBy returns the user's file that was moved out of the way when an item was last undone or redone.
func (p planner) displacedBy(id string, expected *node) *node {
	name := p.history.Asides[id]
	if name == "" || expected == nil {
		return nil
	}
	return p.snapshot(filepath.Join(filepath.Dir(expected.Path), name))
}

// isLost reports whether the wanted file needs a blob that the store does not have.
func (p planner) isLost(i *item, wanted *node) bool {
	return wanted.isFile() && !i.keepsContent() && p.backupOf(wanted) == notKept
}

// find returns what is where a node is expected, if that is of its kind.
func (p planner) find(expected *node) *node {
	if expected == nil {
		return nil
	}
	found := p.snapshot(expected.Path)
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
			// The task did not change the mode, but the user may have since.
			m.Place.Mode = found.Mode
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
	case !p.stillMatches(found, expected):
		// The user has changed the file since. It stays, and is renamed if it is in the way.
		if m.Place == nil && !isReplaced {
			return chat.HindranceChanged, false
		}
	case !p.redo && m.Place != nil && found.isFile() && i.isDoubtful():
		// A file that may be the user's stays too, beside the restored one.
	default:
		found.Version = expected.Version
		if p.backUpReplaced(ctx, i, m, found) != nil {
			return chat.HindranceUnkept, false
		}
	}
	return "", true
}

// backUpReplaced backs up the file that a move replaces or removes, and decides whether to lift it or to overwrite it.
func (p planner) backUpReplaced(ctx context.Context, i *item, m *move, found *node) error {
	if !found.isFile() {
		m.Lift = found
		return nil
	}
	wasWrittenInto := m.Place.isFile() && !i.moves() && i.before.ID == i.after.ID
	// A hard link that was made since the call must not change along with the file.
	hasNewLinks := wasWrittenInto && found.Links > 1 && i.before.Links == 1
	if !wasWrittenInto || hasNewLinks || !disk.NeedsWriteInPlace(found.Path) {
		m.Lift = found
		return p.backUpForRemoval(ctx, found)
	}
	m.Over = found
	return p.backUpForWrite(ctx, found)
}
