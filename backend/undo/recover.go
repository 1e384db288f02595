package undo

import (
	"errors"
	"io/fs"
	"log/slog"
	"os"
	"slices"
	"time"

	"gander/backend/disk"
)

const pulseEvery = time.Second

// Recover finishes the calls and undos of processes that have died.
func (s *Store) Recover() {
	s.recover(func(roots []string) (func(), bool) {
		unlock, ok, _ := s.tryLock(roots) // a later try may do better
		return unlock, ok
	})
}

// An intent is on disk for as long as a folder is being changed. One of its last two fields is set.
type intent struct {
	Set   Set
	Roots []string
	Areas []Area
	Plans []plan
}

func (s *Store) recover(take func(roots []string) (unlock func(), ok bool)) {
	for _, file := range matching(s.path("intents"), ".intent") {
		found, err := load[intent](file)
		// A folder on a disk that is unplugged would seem to have lost all its files.
		if err != nil || slices.ContainsFunc(found.Roots, func(root string) bool { return s.look(root) == nil }) {
			if stat, _ := s.lstat(file); time.Since(time.Unix(0, stat.MTime)) > keepSetsFor {
				_ = os.Remove(file) // it would hold up the clearing up for ever
			}
			continue
		}
		if unlock, ok := take(found.Roots); ok {
			if err := s.finish(file); err != nil && !errors.Is(err, fs.ErrNotExist) {
				slog.Warn("an interrupted change was not cleared up", "error", err)
			}
			unlock()
		}
	}
}

// finish reads the intent again, since its owner may have gone on until the lock was free.
func (s *Store) finish(file string) error {
	found, err := load[intent](file)
	if err != nil {
		return err
	}
	if found.Plans != nil {
		_, err := s.carryOut(file, found)
		return err
	}
	for i, area := range found.Areas {
		if area.Whole {
			found.Areas[i].Before = s.indexOf(area.Root).Nodes
		}
	}
	stat, err := s.lstat(file)
	if err != nil {
		return err
	}
	return s.record(file, found, stat.MTime+int64(3*pulseEvery))
}

// keepDated makes an intent's date tell when its process was last alive.
func keepDated(file string) (stop func()) {
	ticker, stopped := time.NewTicker(pulseEvery), make(chan struct{})
	go func() {
		defer ticker.Stop()
		for {
			select {
			case now := <-ticker.C:
				_ = os.Chtimes(file, now, now) // at worst less is taken for the call's work
			case <-stopped:
				return
			}
		}
	}()
	return func() { close(stopped) }
}

// withoutLater spares what the user has done since a call ended, which after a crash can be days of work.
// A file that both may have changed is made to match none, so that undoing keeps it beside the old one.
func withoutLater(gone, come []node, ended int64) (kept []node) {
	paths, versions := byPath(gone), map[disk.ID]string{}
	for _, n := range gone {
		versions[n.ID] = n.Version
	}
	for _, n := range come {
		version, wasThere := versions[n.ID]
		switch {
		case max(n.CTime, n.ID.Birth) <= ended, wasThere && version == n.Version:
		case wasThere || paths[n.Path] != nil:
			n.MTime = 0
		default:
			continue
		}
		kept = append(kept, n)
	}
	return kept
}
