package undo

import (
	"context"
	"errors"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/gofrs/flock"

	"gander/backend/chat"
	"gander/backend/platform/disk"
	"gander/backend/platform/text"
)

// wholeStore stands for the store among the folders to lock. Every writer shares its lock, and pruning takes it
// exclusively.
const wholeStore = ""

// tryLock locks folders exclusively, against other processes and goroutines. It takes shared locks on their parents, so
// that nobody can lock a folder around them. It takes all locks or none and never waits, so it cannot deadlock.
func (s *Store) tryLock(roots []string) (unlock func(), ok bool, err error) {
	exclusive := map[string]bool{wholeStore: false}
	for _, root := range roots {
		exclusive[root] = true
		for folder := root; root != wholeStore && folder != filepath.Dir(folder); {
			folder = filepath.Dir(folder)
			exclusive[folder] = slices.Contains(roots, folder)
		}
	}
	if err := os.MkdirAll(s.path("locks"), 0o700); err != nil {
		return nil, false, err
	}
	var held []*flock.Flock
	unlock = func() {
		for _, lock := range held {
			// Closing releases the lock even if it reports an error.
			_ = lock.Close()
		}
	}
	for _, folder := range slices.Sorted(maps.Keys(exclusive)) {
		lock := flock.New(s.path("locks", text.ShortHash(folder)))
		held = append(held, lock)
		take := lock.TryRLock
		if exclusive[folder] {
			take = lock.TryLock
		}
		if ok, err := take(); !ok {
			unlock()
			return nil, false, err
		}
	}
	return unlock, true, nil
}

// lock waits for the folders' locks, and calls waiting each time that it finds them taken. It then finishes whatever a
// crashed process was doing in those folders.
func (s *Store) lock(ctx context.Context, roots []string, waiting func()) (unlock func(), err error) {
	for {
		unlock, ok, err := s.tryLock(roots)
		if err != nil {
			return nil, err
		}
		if ok {
			s.recover(func(other []string) (func(), bool) { return func() {}, overlap(roots, other) })
			return unlock, nil
		}
		waiting()
		select {
		case <-ctx.Done():
			return nil, ctx.Err()
		case <-time.After(25 * time.Millisecond):
		}
	}
}

// lockWithTimeout is like lock, but soon gives up. The user's own requests must not wait behind a long task with no
// explanation.
func (s *Store) lockWithTimeout(ctx context.Context, roots []string) (unlock func(), err error) {
	limited, cancel := context.WithTimeout(ctx, s.limits.lockTimeout)
	defer cancel()
	unlock, err = s.lock(limited, roots, func() {})
	if errors.Is(err, context.DeadlineExceeded) && ctx.Err() == nil {
		return nil, chat.NewProblem("problem.folderBusy")
	}
	return unlock, err
}

// overlap reports whether a folder of one list is, holds or lies in a folder of the other.
func overlap(some, others []string) bool {
	return slices.ContainsFunc(some, func(a string) bool {
		return slices.ContainsFunc(others, func(b string) bool { return disk.Within(a, b) || disk.Within(b, a) })
	})
}
