package undo

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"gander/backend/chat"
	"gander/backend/platform/disk"
)

// A carrier carries out one plan.
type carrier struct {
	*Store
	*plan
	openRoots
	// asides gathers the names of the files that have made room, by the id of the item that took their place.
	asides map[string]string
}

// carryOut takes the plans of an intent on from wherever they have got to, and notes what is undone.
func (s *Store) carryOut(file string, work intent) (Outcome, error) {
	setFolder := s.setFolderOf(work)
	known, err := standingIn(setFolder)
	if err != nil {
		return Outcome{}, err
	}
	roots, err := openAll(work.Roots)
	if err != nil {
		return Outcome{}, err
	}
	defer roots.close()

	var outcome Outcome
	var hindered error
	for i := range work.Plans {
		c := carrier{Store: s, plan: &work.Plans[i], openRoots: roots, asides: map[string]string{}}
		if c.Reached == lifting {
			c.Reached = placing
			if err := c.liftAll(); err != nil {
				hindered = err
				c.turnBack()
			}
			if err := save(file, work); err != nil {
				return Outcome{}, err
			}
		}
		c.placeAll()
		outcome.Done = append(outcome.Done, c.note(known)...)
		outcome.Exceptions = append(outcome.Exceptions, c.Exceptions...)
	}
	if err := known.saveIn(setFolder); err != nil {
		return outcome, err
	}
	s.pause()
	return outcome, errors.Join(hindered, os.Remove(file))
}

// note brings a set's standing up to date, and returns the ids of the changes that the user sees done.
func (c carrier) note(known standing) (done []string) {
	now := time.Now().UnixNano()
	if c.plan.Redo {
		clear(known.Unwanted)
	}
	for _, m := range c.Moves {
		if m.Occupied && !c.plan.Redo {
			known.Unwanted[m.ID] = true
		}
		if m.Failed {
			continue
		}
		known.undone[m.ID] = !c.plan.Redo
		delete(known.Unwanted, m.ID)
		delete(known.UndoneAt, m.ID)
		delete(known.Asides, m.ID)
		if !c.plan.Redo {
			known.UndoneAt[m.ID] = now
		}
		if name := c.asides[m.ID]; name != "" {
			known.Asides[m.ID] = name
		}
		if !m.Implied {
			done = append(done, m.ID)
		}
	}
	return done
}

// inOrder returns the numbers of the moves that have a node on one side, each folder before its files.
func (c carrier) inOrder(side func(move) *node) []int {
	var numbers []int
	for i, m := range c.Moves {
		if side(m) != nil {
			numbers = append(numbers, i)
		}
	}
	slices.SortFunc(
		numbers,
		func(a, b int) int { return strings.Compare(side(c.Moves[a]).Path, side(c.Moves[b]).Path) },
	)
	return numbers
}

func (c carrier) liftAll() error {
	order := c.inOrder(func(m move) *node { return m.Lift })
	for _, i := range order {
		if n := c.Moves[i].Lift; n.isFolder() && n.Mode&0o700 != 0o700 {
			_ = c.chmod(n.Path, n.Mode|0o700) // if it matters, the rename says so
		}
	}
	for _, i := range slices.Backward(order) {
		m := &c.Moves[i]
		if c.has(c.slot("out", i)) {
			continue
		}
		// A new folder stays if anything else has been put into it.
		if m.Lift.isFolder() && !m.Reuse && len(namesIn(m.Lift.Path)) > 0 {
			if !m.Implied {
				c.except(m.Lift.Path, chat.HindranceChanged, "")
			}
			m.Failed = true
			m.Occupied = true
			m.Lift = nil
		} else if err := c.rename(m.Lift.Path, c.slot("out", i)); disk.InUse(err) {
			return chat.NewProblem("problem.fileInUse", "name", filepath.Base(m.Lift.Path)).Because(err)
		} else if err != nil {
			return chat.NewProblem("problem.undoHindered", "path", m.Lift.Path).Because(err)
		}
		c.pause()
	}
	return nil
}

// turnBack changes the plan into one that returns what has been lifted.
func (c carrier) turnBack() {
	for i, m := range c.Moves {
		back := move{ID: m.ID, Root: m.Root, Failed: true}
		if c.has(c.slot("out", i)) {
			back.Lift = m.Lift
			back.Place = m.Lift
			back.Reuse = true
		}
		c.Moves[i] = back
	}
	c.Exceptions = nil
}

func (c carrier) placeAll() {
	order := c.inOrder(func(m move) *node { return m.Place })
	for _, i := range order {
		if c.Moves[i].Over == nil {
			c.placeOne(i)
		}
	}
	// What has been lifted may be another name of a file that is to be written into.
	c.dropLifted()
	for _, i := range order {
		if c.Moves[i].Over != nil {
			c.placeOne(i)
		}
	}
	for _, i := range slices.Backward(order) {
		c.settle(c.Moves[i])
	}
	c.clearStages()
}

func (c carrier) placeOne(i int) {
	defer c.pause()
	m := c.Moves[i]
	slot := c.slot("in", i)
	if m.Reuse {
		slot = c.slot("out", i)
	}
	if !c.has(slot) || c.isThereAlready(m) {
		return
	}
	if m.Over != nil && holdsTheSame(c.look(m.Over.Path), m.Over) && c.writeInto(slot, m.Place) == nil {
		return
	}
	c.place(slot, m)
}

// settle gives what has been placed its mode. Modes and dates are not worth a failure, and some disks have none.
func (c carrier) settle(m move) {
	if m.Place.Target != "" || m.Reuse && m.Place.isFile() && m.Lift.Mode == m.Place.Mode {
		return
	}
	root, name := c.of(m.Place.Path)
	if !m.Reuse && m.Place.isFolder() {
		if disk.Real(m.Place.Path) == m.Place.Path {
			_ = m.Place.Attributes.Apply(m.Place.Path)
		}
		_ = root.Chtimes(name, time.Time{}, time.Unix(0, m.Place.MTime))
	}
	_ = root.Chmod(name, m.Place.Mode)
}

func (c carrier) isThereAlready(m move) bool {
	there := c.look(m.Place.Path)
	if m.Reuse || !holdsTheSame(there, m.Place) {
		return false
	}
	return !there.isFile() || !there.InCloud && c.hasContentOf(there.Path, m.Place)
}

// writeInto gives a file the content at slot, and so all its names.
func (c carrier) writeInto(slot string, n *node) error {
	source, err := os.Open(slot)
	if err != nil {
		return err
	}
	defer source.Close()
	root, name := c.of(n.Path)
	file, err := root.OpenFile(name, os.O_WRONLY|os.O_TRUNC, 0)
	if err != nil {
		return err
	}
	_, err = io.Copy(file, source)
	if err := errors.Join(err, file.Sync(), file.Close()); err != nil {
		return err
	}
	return root.Chtimes(name, time.Time{}, time.Unix(0, n.MTime))
}

// place never overwrites. What is in the way moves aside; if even that fails, the file goes to the top of the folder.
func (c carrier) place(slot string, m move) {
	path := m.Place.Path
	err := c.makeParents(path)
	if err == nil && c.has(path) {
		aside := c.freeName(path, "kept")
		if err = c.rename(path, aside); err == nil {
			c.asides[m.ID] = filepath.Base(aside)
			c.except(path, chat.HindranceBeside, aside)
		}
	}
	if err != nil || c.rename(slot, path) != nil {
		c.rescue(slot, path)
	}
}

func (c carrier) rescue(slot, path string) {
	root, _ := c.of(slot)
	free := c.freeName(filepath.Join(root.Name(), filepath.Base(path)), "restored")
	if c.rename(slot, free) != nil {
		free = slot
	}
	c.except(path, chat.HindranceElsewhere, free)
}

func (c carrier) freeName(path, note string) string {
	for n := 1; ; n++ {
		if free := disk.Beside(path, note, n); !c.has(free) {
			return free
		}
	}
}

// dropLifted drops only what the store holds. A file that was saved at the last moment goes back to the user.
func (c carrier) dropLifted() {
	for i, m := range c.Moves {
		slot := c.slot("out", i)
		left := c.look(slot)
		if left == nil || m.Reuse {
			continue
		}
		if !holdsTheSame(left, m.Lift) || c.remove(slot) != nil {
			c.rescue(slot, m.Lift.Path)
		}
	}
}

func (c carrier) clearStages() {
	for _, root := range c.openRoots {
		stage := filepath.Join(root.Name(), c.Stage)
		for _, name := range namesIn(stage) {
			if strings.HasPrefix(name, "in") {
				_ = c.remove(filepath.Join(stage, name)) // it is a copy from the store that was not needed
			}
		}
		if err := c.remove(stage); err != nil && !errors.Is(err, fs.ErrNotExist) {
			c.except(root.Name(), chat.HindranceElsewhere, stage)
		}
	}
}
