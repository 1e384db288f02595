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
// It is stored in gob, so its fields must keep their names.
type Area struct {
	// Root is the folder. Like all paths here, it has its symbolic links resolved.
	Root string
	// Whole is set for a call that does not tell what it will change.
	Whole bool
	// Clues is the text of such a call. A new file that it names counts as the call's work, and not as the user's.
	Clues string
	// Targets names the files that such a call is known to write to. Their edits count as its work too.
	Targets string
	// Paths will be created or moved.
	Paths []string
	// Doomed paths will be deleted or replaced, and never written to in place.
	Doomed []string
	// Overwritten paths may be written to in place.
	Overwritten []string
	// Moving says that the doomed paths only go to another folder, so a file that is in the cloud needs no backup.
	Moving bool

	// Before is the snapshot from before the call. The watch fills it in.
	Before []node
}

func (a Area) named() []string { return slices.Concat(a.Paths, a.Doomed, a.Overwritten) }

// A Watch records the changes of one call, and keeps every other writer out of its folders.
type Watch struct {
	// Coverage describes the first whole folder that is not fully protected.
	Coverage Coverage

	store *Store
	set   Set
	areas []Area
	roots []string
	// baseline outlasts the segments, for [Watch.PutBack].
	baseline baseline

	// mu guards the fields below. It is taken before the folders' locks.
	mu sync.Mutex
	// unlock releases the folders' locks. It is nil while they are not held.
	unlock func()
	// segment is nil while nothing is watched.
	segment *segment
	// waits counts the call's questions that wait for the user.
	waits int
	ended bool
}

// A segment is a part of a call that makes one record: all of it, or what lies before, during or after a question.
type segment struct {
	intent
	file  string
	close func()
	// spare holds the files whose blobs were made for this segment alone, and are dropped if the files stay.
	spare []node
}

// Progress is told how many files a watch has backed up. Both numbers are zero while it waits for another call.
type Progress func(done, total int)

// Begin makes sure that what a call does in these areas can be undone, as far as the coverage says.
func (s *Store) Begin(ctx context.Context, set Set, areas []Area, progress Progress) (*Watch, error) {
	w := &Watch{store: s, set: set}
	for _, area := range areas {
		// A folder that has been allowed may have gone since.
		if !area.Whole || s.snapshot(area.Root) != nil {
			w.areas = append(w.areas, area)
			w.roots = append(w.roots, area.Root)
		}
	}
	if err := w.acquire(ctx, progress); err != nil {
		return nil, err
	}
	w.baseline.areas = w.segment.Areas
	return w, nil
}

// acquire locks the folders, and begins a segment in which their changes are the call's.
func (w *Watch) acquire(ctx context.Context, progress Progress) error {
	unlock, err := w.store.lock(ctx, w.roots, func() { progress(0, 0) })
	if err != nil {
		return err
	}
	err = w.endSegment()
	if err == nil {
		err = w.beginSegment(ctx, w.areas, false, progress)
	}
	if err != nil {
		unlock()
		return err
	}
	w.unlock = unlock
	return nil
}

func (w *Watch) releaseLocks() {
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
	if err := w.endSegment(); err != nil {
		return err
	}
	// Gander's own tools stand still. A part of a command may run on, so its folders stay watched.
	running := slices.DeleteFunc(slices.Clone(w.areas), func(area Area) bool { return !area.Whole })
	if len(running) > 0 {
		if err := w.beginSegment(context.WithoutCancel(ctx), running, true, func(int, int) {}); err != nil {
			return err
		}
	}
	w.releaseLocks()
	return nil
}

func (w *Watch) resume(ctx context.Context) error {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.waits--
	if w.waits > 0 || w.ended {
		return nil
	}
	// The locks are still held if suspend has failed.
	w.releaseLocks()
	return w.acquire(ctx, func(int, int) {})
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
	if w.segment != nil {
		addTo(w.segment.Areas)
	}
}

// End records what has changed, and releases the folders.
func (w *Watch) End() error {
	w.mu.Lock()
	defer w.mu.Unlock()
	defer w.releaseLocks()
	w.ended = true
	return w.endSegment()
}

// beginSegment backs up the areas and saves an intent. If waiting is set, the segment's changes count as the user's.
func (w *Watch) beginSegment(ctx context.Context, areas []Area, waiting bool, progress Progress) error {
	s := w.store
	next := &segment{intent: intent{Set: w.set, Roots: w.roots, Waiting: waiting}, file: s.newIntentFile()}
	for _, area := range areas {
		var err error
		if area.Whole {
			err = w.protect(ctx, next, area, progress)
		} else {
			err = s.backUpNamed(ctx, next, area, progress)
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
			// The folder's index holds this snapshot already.
			written.Areas[i].Before = nil
		}
	}
	if err := save(next.file, written); err != nil {
		return err
	}
	stopHeartbeat := startHeartbeat(next.file)
	next.close = stopHeartbeat
	if waiting {
		// With the folders unlocked, only this lock tells others that the intent's process is alive.
		alive := flock.New(aliveFile(next.file))
		if err := alive.Lock(); err != nil {
			stopHeartbeat()
			return err
		}
		next.close = func() {
			stopHeartbeat()
			// Closing releases the lock even if it reports an error, and an empty file that stays does no harm.
			_ = alive.Close()
			_ = os.Remove(alive.Path())
		}
	}
	w.segment = next
	return nil
}

func (s *Store) newIntentFile() string {
	return s.path("intents", fmt.Sprintf("%d_%s.intent", time.Now().UnixNano(), chat.NewID()))
}

func (w *Watch) endSegment() error {
	done := w.segment
	if done == nil {
		return nil
	}
	w.segment = nil
	defer done.close()
	changes, err := w.store.record(done.file, done.intent, time.Now().UnixNano(), math.MaxInt64)
	if err != nil {
		return err
	}
	if done.Waiting {
		w.baseline.noteChangedWhileWaiting(changes.After)
	}
	needed := changes.vanished()
	for _, n := range done.spare {
		if !needed[n.Version] {
			// A blob that stays is deleted by the next pruning.
			_ = os.Remove(w.store.blobPath(n.Version))
		}
	}
	return nil
}

// protect backs up a whole folder for a segment. A folder with too many files is not watched, as the coverage then
// says.
func (w *Watch) protect(ctx context.Context, into *segment, area Area, progress Progress) error {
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

// withCopies copies the files that a call is known to write into, even beyond the budget.
func (s *Store) withCopies(ctx context.Context, nodes []node, paths []string) []node {
	if len(paths) == 0 {
		return nodes
	}
	// The cached index shares these nodes.
	nodes = slices.Clone(nodes)
	found := byPath(nodes)
	for _, path := range paths {
		if n := found[path]; n.isFile() && n.Kept != copied {
			// A file that cannot be copied keeps its backup kind, so the coverage reports it.
			_ = s.backUpForWrite(ctx, n)
		}
	}
	return nodes
}

// backUpNamed keeps exactly what a call is known to destroy, whatever its size.
func (s *Store) backUpNamed(ctx context.Context, into *segment, area Area, progress Progress) error {
	var kept []node
	keepAll := func(paths []string, keep func(context.Context, *node) error) error {
		nodes, err := s.scanPaths(ctx, area.Root, paths)
		for i := range nodes {
			n := &nodes[i]
			progress(i, len(nodes))
			if !n.isFile() || n.InCloud && area.Moving {
				continue
			}
			s.assignVersion(n)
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
	if err := keepAll(area.Overwritten, s.backUpForWrite); err != nil {
		return err
	}
	waitForClockTick(kept)
	if err := keepAll(area.Doomed, s.backUpForRemoval); err != nil {
		return err
	}

	before, err := s.scanPaths(ctx, area.Root, area.named())
	if err != nil {
		return err
	}
	assignVersionsByStat(before, kept)
	for i := range before {
		if before[i].isFolder() && len(kept)+len(area.Doomed) > 0 {
			before[i].readAttributes()
		}
	}
	area.Before = before
	into.Areas = append(into.Areas, area)
	return nil
}

// assignVersionsByStat gives each file its version without reading it. That is enough where the writer never restores a
// modification time.
func assignVersionsByStat(nodes, known []node) {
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
