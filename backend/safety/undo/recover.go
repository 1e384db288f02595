package undo

import (
	"errors"
	"io/fs"
	"log/slog"
	"os"
	"slices"
	"time"

	"github.com/gofrs/flock"

	"gander/backend/platform/disk"
)

const pulseEvery = time.Second

// Recover finishes the calls and undos of processes that have died.
func (s *Store) Recover() {
	s.recover(func(roots []string) (func(), bool) {
		unlock, ok, _ := s.tryLock(roots) // a later try may do better
		return unlock, ok
	})
}

// An intent is on disk for as long as a folder is being changed. It has either areas or plans.
type intent struct {
	Set Set
	// SetFolder stands for Set, within the store, where the set may be another chat's.
	SetFolder string
	Roots     []string

	Areas []Area
	Began int64
	// Waiting is set while the call waits for the user, and has let its folders go.
	Waiting bool

	Plans []plan
}

func (s *Store) setFolderOf(work intent) string {
	if work.SetFolder != "" {
		return s.path(work.SetFolder)
	}
	return s.folderOf(work.Set)
}

func aliveFile(intentFile string) string { return intentFile + ".alive" }

func (s *Store) recover(take func(roots []string) (unlock func(), ok bool)) {
	files, _ := matching(s.path("intents"), ".intent") // a later try may do better
	for _, file := range files {
		found, err := load[intent](file)
		stat, _ := s.lstat(file) // one that has gone is dealt with
		isAbandoned := time.Since(time.Unix(0, stat.MTime)) > keepSetsFor
		// A folder on a disk that is unplugged would seem to have lost all its files.
		isAway := slices.ContainsFunc(found.Roots, func(root string) bool { return s.look(root) == nil })
		switch {
		case isAbandoned && (err != nil || isAway && found.Plans != nil):
			_ = os.Remove(file) // it would hold up the clearing up for ever
			continue
		case err != nil, isAway && !isAbandoned, found.Waiting && isAlive(file):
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

// isAlive reports whether the process that waits with an intent still runs, or may.
func isAlive(intentFile string) bool {
	alive := flock.New(aliveFile(intentFile))
	free, _ := alive.TryLock() // a lock that cannot be tried is not free
	_ = alive.Close()          // closing lets go, whatever it reports
	if free {
		_ = os.Remove(alive.Path()) // it is empty
	}
	return !free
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
		} else {
			found.Areas[i].Paths = slices.Concat(area.Paths, s.unfinishedIn(area))
		}
	}
	stat, err := s.lstat(file)
	if err != nil {
		return err
	}
	_, err = s.record(file, found, stat.MTime, stat.MTime+int64(3*pulseEvery))
	return err
}

// unfinishedIn returns what a dead call has left half written. It is recorded with the call's changes, so undoing takes it away.
func (s *Store) unfinishedIn(area Area) (paths []string) {
	for _, path := range area.named() {
		if unfinished := disk.Unfinished(path); s.look(unfinished) != nil {
			paths = append(paths, unfinished)
		}
	}
	return paths
}

// keepDated makes an intent's date tell when its process was last alive.
func keepDated(file string) (stop func()) {
	ticker := time.NewTicker(pulseEvery)
	stopped := make(chan struct{})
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
	paths := byPath(gone)
	versions := map[disk.ID]string{}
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
