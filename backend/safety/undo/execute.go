package undo

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"gander/backend/chat"
	"gander/backend/platform/disk"
)

// An executor carries out one plan.
type executor struct {
	*Store
	*plan
	openRoots
	// displaced holds the new names of the files that were in the way, by the id of the item that took their place.
	displaced map[string]string
}

// execute continues an intent's plans from the phase that they have reached, saves what is undone, and removes the
// intent's file.
func (s *Store) execute(file string, work intent) (Outcome, error) {
	setFolder := s.setFolderOf(work)
	state, err := loadUndoState(setFolder)
	if err != nil {
		return Outcome{}, err
	}
	roots, err := openAll(work.Roots)
	if err != nil {
		return Outcome{}, err
	}
	defer roots.close()

	var outcome Outcome
	var liftErr error
	for i := range work.Plans {
		e := executor{Store: s, plan: &work.Plans[i], openRoots: roots, displaced: map[string]string{}}
		if e.Reached == lifting {
			e.Reached = placing
			if err := e.liftAll(); err != nil {
				liftErr = err
				e.rollBack()
			}
			if err := save(file, work); err != nil {
				return Outcome{}, err
			}
		}
		e.placeAll()
		outcome.Done = append(outcome.Done, e.updateState(state)...)
		outcome.Exceptions = append(outcome.Exceptions, e.Exceptions...)
	}
	if err := state.saveIn(setFolder); err != nil {
		return outcome, err
	}
	s.pause()
	return outcome, errors.Join(liftErr, os.Remove(file))
}

// updateState updates a set's undo state, and returns the ids of the changes that the user sees done.
func (e executor) updateState(state undoState) (done []string) {
	now := time.Now().UnixNano()
	if e.plan.Redo {
		clear(state.Unwanted)
	}
	for _, m := range e.Moves {
		if m.Occupied && !e.plan.Redo {
			state.Unwanted[m.ID] = true
		}
		if m.Failed {
			continue
		}
		state.undone[m.ID] = !e.plan.Redo
		delete(state.Unwanted, m.ID)
		delete(state.UndoneAt, m.ID)
		delete(state.Asides, m.ID)
		if !e.plan.Redo {
			state.UndoneAt[m.ID] = now
		}
		if name := e.displaced[m.ID]; name != "" {
			state.Asides[m.ID] = name
		}
		if !m.Implied {
			done = append(done, m.ID)
		}
	}
	return done
}

// inOrder returns the numbers of the moves that have a node on one side, each folder before its files.
func (e executor) inOrder(side func(move) *node) []int {
	var numbers []int
	for i, m := range e.Moves {
		if side(m) != nil {
			numbers = append(numbers, i)
		}
	}
	slices.SortFunc(numbers, func(a, b int) int {
		return strings.Compare(side(e.Moves[a]).Path, side(e.Moves[b]).Path)
	})
	return numbers
}

// liftAll moves all that has to go or to move into the staging folders, files before their folders.
func (e executor) liftAll() error {
	order := e.inOrder(func(m move) *node { return m.Lift })
	for _, i := range order {
		if n := e.Moves[i].Lift; n.isFolder() && n.Mode&0o700 != 0o700 {
			// If the folder stays read-only and that matters, the rename below reports it.
			_ = e.chmod(n.Path, n.Mode|0o700)
		}
	}
	for _, i := range slices.Backward(order) {
		m := &e.Moves[i]
		if e.has(e.slot("out", i)) {
			continue
		}
		// A new folder stays if anything else has been put into it.
		if m.Lift.isFolder() && !m.Reuse && len(namesIn(m.Lift.Path)) > 0 {
			if !m.Implied {
				e.addException(m.Lift.Path, chat.HindranceChanged, "")
			}
			m.Failed = true
			m.Occupied = true
			m.Lift = nil
		} else if err := e.rename(m.Lift.Path, e.slot("out", i)); err != nil {
			return liftProblem(m.Lift.Path, err)
		}
		e.pause()
	}
	return nil
}

func liftProblem(path string, err error) error {
	if disk.InUse(err) {
		return chat.NewProblem("problem.fileInUse", "name", filepath.Base(path)).Because(err)
	}
	return chat.NewProblem("problem.undoHindered", "path", path).Because(err)
}

// rollBack changes the plan into one that returns what has been lifted.
func (e executor) rollBack() {
	for i, m := range e.Moves {
		back := move{ID: m.ID, Root: m.Root, Failed: true}
		if e.has(e.slot("out", i)) {
			back.Lift = m.Lift
			back.Place = m.Lift
			back.Reuse = true
		}
		e.Moves[i] = back
	}
	e.Exceptions = nil
}

// placeAll puts everything in its place, folders before their files, and removes the staging folders.
func (e executor) placeAll() {
	order := e.inOrder(func(m move) *node { return m.Place })
	for _, i := range order {
		if e.Moves[i].Over == nil {
			e.placeOne(i)
		}
	}
	// A lifted file may be a hard link to one that is about to be overwritten, so it is dealt with first.
	e.dropLifted()
	for _, i := range order {
		if e.Moves[i].Over != nil {
			e.placeOne(i)
		}
	}
	for _, i := range slices.Backward(order) {
		e.restoreMetadata(e.Moves[i])
	}
	e.clearStages()
}

func (e executor) placeOne(i int) {
	defer e.pause()
	m := e.Moves[i]
	slot := e.slot("in", i)
	if m.Reuse {
		slot = e.slot("out", i)
	}
	if !e.has(slot) || e.isThereAlready(m) {
		return
	}
	// If overwriting fails part-way, place keeps that file beside the restored one, and the store has its backup.
	if m.Over != nil && sameByStat(e.snapshot(m.Over.Path), m.Over) && e.writeInto(slot, m.Place) == nil {
		return
	}
	e.place(slot, m)
}

// restoreMetadata gives a placed file its mode, and a recreated folder its attributes and date too. It ignores errors:
// the content is back, which is what matters, and some disks have no modes.
func (e executor) restoreMetadata(m move) {
	isLink := m.Place.Target != ""
	hasModeAlready := m.Reuse && m.Place.isFile() && m.Lift.Mode == m.Place.Mode
	if isLink || hasModeAlready {
		return
	}
	root, name := e.of(m.Place.Path)
	if !m.Reuse && m.Place.isFolder() {
		if disk.Real(m.Place.Path) == m.Place.Path {
			_ = m.Place.Attributes.Apply(m.Place.Path)
		}
		_ = root.Chtimes(name, time.Time{}, time.Unix(0, m.Place.MTime))
	}
	_ = root.Chmod(name, m.Place.Mode)
}

func (e executor) isThereAlready(m move) bool {
	there := e.snapshot(m.Place.Path)
	if m.Reuse || !sameByStat(there, m.Place) {
		return false
	}
	return !there.isFile() || !there.InCloud && e.hasContentOf(there.Path, m.Place)
}

// writeInto overwrites a file with the content at slot, which changes all of its hard links too.
func (e executor) writeInto(slot string, n *node) error {
	source, err := os.Open(slot)
	if err != nil {
		return err
	}
	defer source.Close()
	root, name := e.of(n.Path)
	file, err := root.OpenFile(name, os.O_WRONLY|os.O_TRUNC, 0)
	if err != nil {
		return err
	}
	if err := disk.FillAndClose(file, source); err != nil {
		return err
	}
	return root.Chtimes(name, time.Time{}, time.Unix(0, n.MTime))
}

// place moves a file from its slot to its path, and never overwrites. A file that is in the way is renamed.
func (e executor) place(slot string, m move) {
	path := m.Place.Path
	err := e.makeParents(path)
	if err == nil && e.has(path) {
		displaced := e.freeName(path, "kept")
		err = e.rename(path, displaced)
		if err == nil {
			e.displaced[m.ID] = filepath.Base(displaced)
			e.addException(path, chat.HindranceBeside, displaced)
		}
	}
	if err == nil {
		err = e.rename(slot, path)
	}
	if err != nil {
		e.rescue(slot, path)
	}
}

// rescue moves a file that cannot go to its path to the top of the root, and tells the user where it is.
func (e executor) rescue(slot, path string) {
	root, _ := e.of(slot)
	free := e.freeName(filepath.Join(root.Name(), filepath.Base(path)), "restored")
	if e.rename(slot, free) != nil {
		free = slot
	}
	e.addException(path, chat.HindranceElsewhere, free)
}

func (e executor) freeName(path, note string) string {
	for n := 1; ; n++ {
		if free := disk.Beside(path, note, n); !e.has(free) {
			return free
		}
	}
}

// dropLifted deletes the lifted files that the store has backed up. A file that was saved at the last moment goes back
// to the user.
func (e executor) dropLifted() {
	for i, m := range e.Moves {
		slot := e.slot("out", i)
		left := e.snapshot(slot)
		if left == nil || m.Reuse {
			continue
		}
		if !sameByStat(left, m.Lift) || e.remove(slot) != nil {
			e.rescue(slot, m.Lift.Path)
		}
	}
}

func (e executor) clearStages() {
	for _, root := range e.openRoots {
		stage := filepath.Join(root.Name(), e.Stage)
		for _, name := range namesIn(stage) {
			if strings.HasPrefix(name, "in") {
				// This is an unused copy of a blob. If it stays, removing the folder fails and is reported.
				_ = e.remove(filepath.Join(stage, name))
			}
		}
		if err := e.remove(stage); err != nil && !errors.Is(err, fs.ErrNotExist) {
			e.addException(root.Name(), chat.HindranceElsewhere, stage)
		}
	}
}
