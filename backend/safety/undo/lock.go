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
)

// wholeStore is the lock that all share, and that clearing up takes alone.
const wholeStore = ""

// tryLock takes folders for one writer, against other processes and goroutines.
// Their parents are shared, so that nobody works on one of those meanwhile.
func (s *Store) tryLock(roots []string) (unlock func(), ok bool, err error) {
	alone := map[string]bool{wholeStore: false}
	for _, root := range roots {
		alone[root] = true
		for folder := root; root != wholeStore && folder != filepath.Dir(folder); {
			folder = filepath.Dir(folder)
			alone[folder] = slices.Contains(roots, folder)
		}
	}
	if err := os.MkdirAll(s.path("locks"), 0o700); err != nil {
		return nil, false, err
	}
	var held []*flock.Flock
	unlock = func() {
		for _, lock := range held {
			_ = lock.Close() // closing lets go, whatever it reports
		}
	}
	for _, folder := range slices.Sorted(maps.Keys(alone)) {
		lock := flock.New(s.path("locks", nameFor(folder)))
		held = append(held, lock)
		take := lock.TryRLock
		if alone[folder] {
			take = lock.TryLock
		}
		if ok, err := take(); !ok {
			unlock()
			return nil, false, err
		}
	}
	return unlock, true, nil
}

// lock waits for the folders, and then finishes what a process that died was doing in them.
func (s *Store) lock(ctx context.Context, roots []string, waiting func()) (unlock func(), err error) {
	for {
		unlock, ok, err := s.tryLock(roots)
		if err != nil {
			return nil, err
		} else if ok {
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

// lockSoon is for the user's own requests, which must not wait unexplained behind a long task.
func (s *Store) lockSoon(ctx context.Context, roots []string) (unlock func(), err error) {
	limited, cancel := context.WithTimeout(ctx, s.limits.patience)
	defer cancel()
	unlock, err = s.lock(limited, roots, func() {})
	if errors.Is(err, context.DeadlineExceeded) && ctx.Err() == nil {
		return nil, chat.NewProblem("problem.folderBusy")
	}
	return unlock, err
}

func overlap(some, others []string) bool {
	return slices.ContainsFunc(some, func(a string) bool {
		return slices.ContainsFunc(others, func(b string) bool { return disk.Within(a, b) || disk.Within(b, a) })
	})
}
