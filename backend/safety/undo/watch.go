package undo

import (
	"context"
	"errors"
	"fmt"
	"math"
	"os"
	"slices"
	"sync"
	"time"

	"github.com/gofrs/flock"

	"gander/backend/chat"
)

// An Area is where a call may write: a whole folder, or some paths in one.
type Area struct {
	Root string // with its links followed, like the paths
	// Whole is for a call that does not tell what it will change.
	Whole bool
	// Clues are the words of such a call. A new file that they name is taken for its work, and not for the user's.
	// Targets name the files that it is known to write to, whose edits are taken so too.
	Clues, Targets string
	// Paths will be made or moved. Doomed ones will be removed or replaced, and never written to in place.
	// Overwritten ones may be written to in place.
	Paths, Doomed, Overwritten []string
	// Moving says that the doomed paths only go to another folder, so one that is in the cloud need not be kept.
	Moving bool

	Before []node
}

func (a Area) named() []string { return slices.Concat(a.Paths, a.Doomed, a.Overwritten) }

// A Watch stands around one call, and keeps every other writer out of its folders.
type Watch struct {
	// Coverage is that of the first whole folder that is not safe.
	Coverage Coverage

	store *Store
	set   Set
	areas []Area
	roots []string
	// outset outlasts the stretches, for putting a file back.
	outset outset

	mu      sync.Mutex
	unlock  func()   // nil while the folders are let go
	stretch *stretch // nil while nothing is watched
	waits   int      // how many questions of the call wait for the user
	ended   bool
}

// A stretch is a part of a call that makes one record: all of it, or what lies before, during or after a question.
type stretch struct {
	intent
	file  string
	close func()
	spare []node // kept for this stretch only, in case they go
}

// Progress is told what a watch is busy with. Before the first file, it waits for another call.
type Progress func(done, total int)

// Begin makes sure that what a call does in these areas can be undone, as far as the coverage says.
func (s *Store) Begin(ctx context.Context, set Set, areas []Area, progress Progress) (*Watch, error) {
	w := &Watch{store: s, set: set}
	for _, area := range areas {
		// A folder that has been allowed may have gone since.
		if !area.Whole || s.look(area.Root) != nil {
			w.areas = append(w.areas, area)
			w.roots = append(w.roots, area.Root)
		}
	}
	if err := w.takeOver(ctx, progress); err != nil {
		return nil, err
	}
	w.outset.areas = w.stretch.Areas
	return w, nil
}

// takeOver locks the folders, and begins a stretch in which their changes are the call's.
func (w *Watch) takeOver(ctx context.Context, progress Progress) error {
	unlock, err := w.store.lock(ctx, w.roots, func() { progress(0, 0) })
	if err != nil {
		return err
	}
	if err = w.endStretch(); err == nil {
		err = w.beginStretch(ctx, w.areas, false, progress)
	}
	if err != nil {
		unlock()
		return err
	}
	w.unlock = unlock
	return nil
}

func (w *Watch) letGo() {
	if w.unlock != nil {
		w.unlock()
		w.unlock = nil
	}
}

// Wait runs a function that waits for the user. Meanwhile the folders are free for the user and for other chats,
// and what changes in them is not the call's work. If Wait fails, the call must not go on.
func (w *Watch) Wait(ctx context.Context, wait func()) error {
	err := w.suspend(ctx)
	if err == nil {
		wait()
	}
	return errors.Join(err, w.resume(ctx))
}

func (w *Watch) suspend(ctx context.Context) error {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.waits++
	if w.unlock == nil {
		return nil
	}
	if err := w.endStretch(); err != nil {
		return err
	}
	// Gander's own tools stand still. A part of a command may run on, so its folders stay watched.
	running := slices.DeleteFunc(slices.Clone(w.areas), func(area Area) bool { return !area.Whole })
	if len(running) > 0 {
		if err := w.beginStretch(context.WithoutCancel(ctx), running, true, func(int, int) {}); err != nil {
			return err
		}
	}
	w.letGo()
	return nil
}

func (w *Watch) resume(ctx context.Context) error {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.waits--
	if w.waits > 0 || w.ended {
		return nil
	}
	w.letGo() // in case suspend has failed
	return w.takeOver(ctx, func(int, int) {})
}

// Mention adds to the clues and the targets, for a call whose steps are not known beforehand.
func (w *Watch) Mention(clues, targets string) {
	w.mu.Lock()
	defer w.mu.Unlock()
	addTo := func(areas []Area) {
		for i := range areas {
			areas[i].Clues += "\n" + clues
			areas[i].Targets += "\n" + targets
		}
	}
	addTo(w.areas)
	if w.stretch != nil {
		addTo(w.stretch.Areas)
	}
}

// End writes down what has changed, and lets others at the folders.
func (w *Watch) End() error {
	w.mu.Lock()
	defer w.mu.Unlock()
	defer w.letGo()
	w.ended = true
	return w.endStretch()
}

func (w *Watch) beginStretch(ctx context.Context, areas []Area, waiting bool, progress Progress) error {
	s := w.store
	next := &stretch{intent: intent{Set: w.set, Roots: w.roots, Waiting: waiting}, file: s.newIntentFile()}
	for _, area := range areas {
		var err error
		if area.Whole {
			err = w.protect(ctx, next, area, progress)
		} else {
			err = s.keepNamed(ctx, next, area, progress)
		}
		if err != nil {
			return err
		}
	}

	next.Began = time.Now().UnixNano()
	written := next.intent
	written.Areas = slices.Clone(written.Areas)
	for i, area := range written.Areas {
		if area.Whole {
			written.Areas[i].Before = nil // it is in the index
		}
	}
	if err := save(next.file, written); err != nil {
		return err
	}
	stopPulse := keepDated(next.file)
	next.close = stopPulse
	if waiting {
		// With the folders let go, only this lock tells others that the intent's process is alive.
		alive := flock.New(aliveFile(next.file))
		if err := alive.Lock(); err != nil {
			stopPulse()
			return err
		}
		next.close = func() {
			stopPulse()
			_ = alive.Close()           // closing lets go, whatever it reports
			_ = os.Remove(alive.Path()) // it is empty
		}
	}
	w.stretch = next
	return nil
}

func (s *Store) newIntentFile() string {
	return s.path("intents", fmt.Sprintf("%d_%s.intent", time.Now().UnixNano(), chat.NewID()))
}

func (w *Watch) endStretch() error {
	done := w.stretch
	if done == nil {
		return nil
	}
	w.stretch = nil
	defer done.close()
	changes, err := w.store.record(done.file, done.intent, time.Now().UnixNano(), math.MaxInt64)
	if err != nil {
		return err
	}
	if done.Waiting {
		w.outset.noteMeanwhile(changes.After)
	}
	needed := changes.vanished()
	for _, n := range done.spare {
		if !needed[n.Version] {
			_ = os.Remove(w.store.blob(n.Version)) // at worst it waits for the clearing up
		}
	}
	return nil
}

func (w *Watch) protect(ctx context.Context, into *stretch, area Area, progress Progress) error {
	coverage := Coverage{TooMany: true}
	before, err := w.store.protect(ctx, area.Root, progress)
	switch {
	case err == nil:
		before = w.store.withCopies(ctx, before, area.Overwritten)
		coverage = w.store.coverageOf(area.Root, before)
		area.Before = before
		into.Areas = append(into.Areas, area)
	case !errors.Is(err, errTooMany):
		return err
	}
	if w.Coverage.Whole() {
		w.Coverage = coverage
	}
	return nil
}

// withCopies copies the files that a call is seen to write into, even beyond the budget. One that cannot be copied shows in the coverage.
func (s *Store) withCopies(ctx context.Context, nodes []node, paths []string) []node {
	if len(paths) == 0 {
		return nodes
	}
	nodes = slices.Clone(nodes) // they are the index's too
	found := byPath(nodes)
	for _, path := range paths {
		if n := found[path]; n.isFile() && n.Kept != copied {
			_ = s.keepBeforeAWrite(ctx, n)
		}
	}
	return nodes
}

// keepNamed keeps exactly what a call is known to destroy, whatever its size.
func (s *Store) keepNamed(ctx context.Context, into *stretch, area Area, progress Progress) error {
	var kept []node
	keepAll := func(paths []string, keep func(context.Context, *node) error) error {
		nodes, err := s.scanPaths(ctx, area.Root, paths)
		for i := range nodes {
			n := &nodes[i]
			progress(i, len(nodes))
			if !n.isFile() || n.InCloud && area.Moving {
				continue
			}
			s.identify(n)
			isNew := n.Kept == notKept
			if err := keep(ctx, n); err != nil {
				return fmt.Errorf("%s could not be kept for undoing: %w", n.Path, err)
			}
			if isNew {
				into.spare = append(into.spare, *n)
			}
			kept = append(kept, *n)
		}
		return err
	}
	if err := keepAll(area.Overwritten, s.keepBeforeAWrite); err != nil {
		return err
	}
	outwaitTheClock(kept)
	if err := keepAll(area.Doomed, s.keepBeforeItGoes); err != nil {
		return err
	}

	before, err := s.scanPaths(ctx, area.Root, area.named())
	if err != nil {
		return err
	}
	nameVersions(before, kept)
	for i := range before {
		if before[i].isFolder() && len(kept)+len(area.Doomed) > 0 {
			before[i].readAttributes()
		}
	}
	area.Before = before
	into.Areas = append(into.Areas, area)
	return nil
}

// nameVersions reads no file, which is enough where the writer is known never to forge a date.
func nameVersions(nodes, known []node) {
	alike := map[string]*node{}
	for i := range known {
		alike[versionOf(known[i].Stat)] = &known[i]
	}
	for i := range nodes {
		n := &nodes[i]
		if !n.isFile() {
			continue
		}
		n.Version = versionOf(n.Stat)
		if same := alike[n.Version]; same != nil && same.isFile() {
			n.Version = same.Version
			n.Attributes = same.Attributes
		}
	}
}
