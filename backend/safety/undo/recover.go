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

// heartbeatInterval is how often a running call touches its intent's file.
const heartbeatInterval = time.Second

// Recover finishes the calls and undos of processes that have died.
func (s *Store) Recover() {
	s.recover(func(roots []string) (func(), bool) {
		// After an error the intent stays, and the next recovery tries again.
		unlock, ok, _ := s.tryLock(roots)
		return unlock, ok
	})
}

// An intent is the write-ahead entry that is on disk for as long as a folder is being changed. A call's intent has
// areas, and an undo's has plans. It is stored in gob, so its fields must keep their names.
type intent struct {
	Set Set
	// SetFolder is the set's folder, relative to the store. An undo uses it in place of Set, since it may concern
	// another chat's set.
	SetFolder string
	// Roots are the folders to lock.
	Roots []string

	Areas []Area
	// Began is when the call began, in Unix nanoseconds.
	Began int64
	// Waiting is set while the call waits for the user, and has unlocked its folders.
	Waiting bool

	Plans []plan
}

func (s *Store) setFolderOf(work intent) string {
	if work.SetFolder != "" {
		return s.path(work.SetFolder)
	}
	return s.setFolder(work.Set)
}

// aliveFile returns the file that a process keeps locked while its call waits for the user.
func aliveFile(intentFile string) string { return intentFile + ".alive" }

// recover finishes each intent whose folders it can take. A live call holds its folders' locks, or else its alive file.
func (s *Store) recover(take func(roots []string) (unlock func(), ok bool)) {
	// If the intents cannot be listed they stay, and the next recovery tries again.
	files, _ := listFiles(s.path("intents"), ".intent")
	for _, file := range files {
		found, err := load[intent](file)
		// An intent that has just before counts as abandoned, and removing it again does nothing.
		stat, _ := s.lstat(file)
		isAbandoned := time.Since(time.Unix(0, stat.MTime)) > keepSetsFor
		// A folder on a disk that is unplugged would seem to have lost all its files.
		isAway := slices.ContainsFunc(found.Roots, func(root string) bool { return s.snapshot(root) == nil })
		switch {
		case isAbandoned && (err != nil || isAway && found.Plans != nil):
			// This intent can never be finished, and would block pruning for ever. A failed removal is tried again.
			_ = os.Remove(file)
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
	// A lock that cannot be tried counts as held.
	free, _ := alive.TryLock()
	// Closing releases the lock even if it reports an error.
	_ = alive.Close()
	if free {
		// An empty file that stays does no harm.
		_ = os.Remove(alive.Path())
	}
	return !free
}

// finish records an interrupted call, or completes an interrupted undo. It reads the intent again, since its owner may
// have before on until the lock was free.
func (s *Store) finish(file string) error {
	found, err := load[intent](file)
	if err != nil {
		return err
	}
	if found.Plans != nil {
		_, err := s.execute(file, found)
		return err
	}
	found.Areas = s.recoverAreas(found.Areas)
	stat, err := s.lstat(file)
	if err != nil {
		return err
	}
	_, err = s.record(file, found, stat.MTime, stat.MTime+int64(3*heartbeatInterval))
	return err
}

// recoverAreas adds to an interrupted call's areas what its intent does not hold. It leaves out a folder whose index
// cannot be read: with no snapshot from before, every file there would count as new, and undoing would remove it.
func (s *Store) recoverAreas(saved []Area) []Area {
	var areas []Area
	for _, area := range saved {
		if area.Whole {
			known := s.indexOf(area.Root)
			if known.Root != area.Root {
				slog.Warn("an interrupted change cannot be undone, since its folder's index cannot be read")
				continue
			}
			area.Before = known.Nodes
		} else {
			area.Paths = slices.Concat(area.Paths, s.unfinishedIn(area))
		}
		areas = append(areas, area)
	}
	return areas
}

// unfinishedIn returns the temporary files that a crashed call has left. They are recorded with its changes, so that
// undoing removes them.
func (s *Store) unfinishedIn(area Area) (paths []string) {
	for _, path := range area.named() {
		if unfinished := disk.Unfinished(path); s.snapshot(unfinished) != nil {
			paths = append(paths, unfinished)
		}
	}
	return paths
}

// startHeartbeat keeps touching an intent's file, so that its modification time tells when its process was last alive.
func startHeartbeat(file string) (stop func()) {
	ticker := time.NewTicker(heartbeatInterval)
	stopped := make(chan struct{})
	go func() {
		defer ticker.Stop()
		for {
			select {
			case now := <-ticker.C:
				// If this fails, recovery takes more changes for the user's, and keeps those.
				_ = os.Chtimes(file, now, now)
			case <-stopped:
				return
			}
		}
	}()
	return func() { close(stopped) }
}

// ignoreLaterChanges drops the nodes that the user has made since a call ended, which after a crash can be days of
// work. A file that both may have changed is made to match none, so that undoing keeps it beside the old one.
func ignoreLaterChanges(before, after []node, ended int64) (kept []node) {
	paths := byPath(before)
	versions := map[disk.ID]string{}
	for _, n := range before {
		versions[n.ID] = n.Version
	}
	for _, n := range after {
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
