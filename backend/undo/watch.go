package undo

import (
	"context"
	"errors"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"

	"gander/backend/chat"
	"gander/backend/disk"
)

// An Area is where a call may write: a whole folder, or some paths in one.
type Area struct {
	Root string // with its links followed, like the paths
	// Whole is for a call that does not tell what it will change.
	Whole bool
	// Paths will be made or moved. Doomed ones will be removed or replaced, and never written to in place.
	Paths, Doomed []string

	Before []node
}

// A record is what one call changed.
type record struct {
	Roots         []string
	Before, After []node
}

// A Watch stands around one call, and keeps every other writer out of its folders.
type Watch struct {
	// Coverage is that of the first whole folder that is not safe.
	Coverage Coverage

	store  *Store
	intent intent
	file   string
	unlock func()
	pulse  func() // ends the signs of life
	spare  []node // kept for this call only, in case they go
}

// Progress is told what a watch is busy with. Before the first file, it waits for another call.
type Progress func(done, total int)

// Begin makes sure that what a call does in these areas can be undone, as far as the coverage says.
func (s *Store) Begin(ctx context.Context, set Set, areas []Area, progress Progress) (_ *Watch, err error) {
	w := &Watch{store: s, intent: intent{Set: set}, file: s.path("intents", chat.NewID()+".intent")}
	for _, area := range areas {
		w.intent.Roots = append(w.intent.Roots, area.Root)
	}
	if w.unlock, err = s.lock(ctx, w.intent.Roots, func() { progress(0, 0) }); err != nil {
		return nil, err
	}
	defer func() {
		if err != nil {
			w.unlock()
		}
	}()
	for _, area := range areas {
		if area.Whole {
			err = w.protect(ctx, area, progress)
		} else {
			err = w.keepDoomed(ctx, area, progress)
		}
		if err != nil {
			return nil, err
		}
	}

	written := w.intent
	written.Areas = slices.Clone(written.Areas)
	for i, area := range written.Areas {
		if area.Whole {
			written.Areas[i].Before = nil // it is in the index
		}
	}
	if err := save(w.file, written); err != nil {
		return nil, err
	}
	w.pulse = keepDated(w.file)
	return w, nil
}

func (w *Watch) protect(ctx context.Context, area Area, progress Progress) (err error) {
	coverage := Coverage{TooMany: true}
	if area.Before, err = w.store.protect(ctx, area.Root, progress); err == nil {
		coverage, w.intent.Areas = w.store.coverageOf(area.Root, area.Before), append(w.intent.Areas, area)
	} else if !errors.Is(err, errTooMany) {
		return err
	}
	if w.Coverage.Whole() {
		w.Coverage = coverage
	}
	return nil
}

func (w *Watch) keepDoomed(ctx context.Context, area Area, progress Progress) (err error) {
	s := w.store
	doomed, err := s.scanPaths(ctx, area.Root, area.Doomed)
	if err != nil {
		return err
	}
	doomed = slices.DeleteFunc(doomed, func(n node) bool { return !n.isFile() })
	for i := range doomed {
		n := &doomed[i]
		progress(i, len(doomed))
		if s.identify(n); n.Kept == notKept {
			if err := s.keepBeforeItGoes(ctx, n); err != nil {
				return fmt.Errorf("%s could not be kept for undoing: %w", n.Path, err)
			}
			w.spare = append(w.spare, *n)
		}
	}
	if area.Before, err = s.scanPaths(ctx, area.Root, slices.Concat(area.Paths, area.Doomed)); err != nil {
		return err
	}
	nameVersions(area.Before, doomed)
	w.intent.Areas = append(w.intent.Areas, area)
	return nil
}

// nameVersions reads no file, which is enough where the writer is known never to forge a date.
func nameVersions(nodes, known []node) {
	versions := map[string]string{}
	for _, n := range known {
		versions[versionOf(n.Stat)] = n.Version
	}
	for i := range nodes {
		if n := &nodes[i]; n.isFile() {
			if n.Version = versionOf(n.Stat); versions[n.Version] != "" {
				n.Version = versions[n.Version]
			}
		}
	}
}

// End writes down what has changed, and lets others at the folders.
func (w *Watch) End() error {
	defer w.unlock()
	w.pulse()
	for _, n := range w.spare {
		if now := w.store.look(n.Path); holdsTheSame(now, &n) && now.ID == n.ID {
			_ = os.Remove(w.store.blob(n.Version)) // at worst it waits for the clearing up
		}
	}
	return w.store.record(w.file, w.intent, math.MaxInt64)
}

// record is not cancelled by Stop, since what a stopped call has done can be undone too.
func (s *Store) record(intentFile string, done intent, ended int64) error {
	changes := record{Roots: done.Roots}
	for _, area := range done.Areas {
		var after []node
		var err error
		if area.Whole {
			after, err = s.scanFolder(context.Background(), area.Root, math.MaxInt)
			if s.recognise(after, area.Before) {
				continue
			}
		} else {
			after, err = s.scanPaths(context.Background(), area.Root, slices.Concat(area.Paths, area.Doomed))
			nameVersions(after, area.Before)
		}
		if err != nil {
			return err
		}
		gone, come := differences(area.Before, after)
		changes.Before, changes.After = append(changes.Before, gone...), append(changes.After, withoutLater(gone, come, ended)...)
	}
	if len(changes.Before)+len(changes.After) > 0 {
		// Named after the intent too, so that a crash just here does not record it twice.
		folder, name := s.folderOf(done.Set), filepath.Base(intentFile)+".record"
		if earlier := matching(folder, ".record"); !slices.ContainsFunc(earlier, func(path string) bool { return filepath.Base(path)[7:] == name }) {
			if err := save(filepath.Join(folder, fmt.Sprintf("%06d-%s", len(earlier), name)), changes); err != nil {
				return err
			}
		}
	}
	return os.Remove(intentFile)
}

// differences leaves out what is as it was, in the very folder that it was in.
func differences(before, after []node) (gone, come []node) {
	was, is := byPath(before), byPath(after)
	identity := func(n *node) (id disk.ID) {
		if n != nil {
			id = n.ID
		}
		return id
	}
	stayed := func(n node) bool {
		parent := filepath.Dir(n.Path)
		return unchanged(was[n.Path], is[n.Path]) && identity(was[parent]) == identity(is[parent])
	}
	return slices.DeleteFunc(slices.Clone(before), stayed), slices.DeleteFunc(slices.Clone(after), stayed)
}

func byPath(nodes []node) map[string]*node {
	found := make(map[string]*node, len(nodes))
	for i := range nodes {
		found[nodes[i].Path] = &nodes[i]
	}
	return found
}
