package undo

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"time"

	"gander/backend/platform/text"
)

const (
	keepSetsFor = 30 * 24 * time.Hour
	// keepAtLeast is how long a set is kept even if there is no space for it.
	keepAtLeast = 24 * time.Hour
	// keepCopiesFor is how long an unused index is kept. Its copies only save time, once no set needs them.
	keepCopiesFor = 7 * 24 * time.Hour
	pruneEvery    = time.Hour
	// clockJump is a gap between two prunings so long that the clock may be wrong. No set expires for as long again.
	clockJump = 7 * 24 * time.Hour
)

// Holds reports whether anything that a chat has done could be undone or redone.
func (s *Store) Holds(chatID string) bool {
	return len(namesIn(s.path("sets", text.ShortHash(chatID)))) > 0
}

// Forget drops a chat's sets, and sends the files that they alone held to the trash.
// Its other blobs go with the next pruning, which is then due at once.
func (s *Store) Forget(ctx context.Context, chatID string) error {
	s.Recover()
	folders, err := subfolders(s.path("sets", text.ShortHash(chatID)))
	if len(folders) == 0 {
		return err
	}
	unlock, err := s.lock(ctx, nil, func() {})
	if err != nil {
		return err
	}
	err = s.dropSets(ctx, folders)
	unlock()
	if err != nil {
		return err
	}
	// The marker may not exist. If it stays, the next pruning is at most an hour late.
	_ = os.Remove(s.path("pruned"))
	s.flushToTrash(ctx)
	return nil
}

// Clear drops everything, after which nothing that has been done can be undone. Deleted files go to the trash.
func (s *Store) Clear(ctx context.Context) error {
	s.Recover()
	unlock, err := s.lockWithTimeout(ctx, []string{wholeStore})
	if err != nil {
		return err
	}
	defer s.flushToTrash(ctx)
	defer unlock()
	holders, err := s.holders()
	if err != nil {
		return err
	}
	return s.sweep(ctx, holders, func(holder) bool { return true })
}

// Prune drops the sets that have expired, and those older than a day that do not fit. It does nothing if it has run
// lately, or while a call is watched. If anything cannot be read, it drops nothing.
func (s *Store) Prune(ctx context.Context, now time.Time) error {
	last, err := os.Stat(s.path("pruned"))
	isEmpty := len(namesIn(s.path("kept")))+len(namesIn(s.path("sets")))+len(namesIn(s.WaitingFolder())) == 0
	if isEmpty || err == nil && now.Sub(last.ModTime()).Abs() < pruneEvery {
		return nil
	}
	mayExpire := err != nil || s.trustsClock(now, last.ModTime())
	s.Recover()
	unlock, ok, err := s.tryLock([]string{wholeStore})
	if !ok {
		return err
	}
	defer s.flushToTrash(ctx)
	defer unlock()
	holders, err := s.holders()
	if err != nil {
		return err
	}

	hasExpired := func(h holder) bool {
		age := now.Sub(h.changed)
		return mayExpire && age > keepSetsFor || h.kind == ofIndex && age > keepCopiesFor
	}
	space := s.newBudget(min(s.limits.totalBytes, s.Used()+s.freeSpace()))
	err = s.sweep(ctx, holders, func(h holder) bool {
		if hasExpired(h) {
			return true
		}
		return !space.admit(h.versions) && (h.kind == ofIndex || now.Sub(h.changed) > keepAtLeast)
	})
	if err != nil {
		return err
	}
	return touch(s.path("pruned"), now)
}

// sweep drops the holders that are due, and then the blobs that none of the others needs.
func (s *Store) sweep(ctx context.Context, holders []holder, isDue func(holder) bool) error {
	needed := map[string]bool{}
	var sets, indexes []string
	for _, h := range holders {
		switch {
		case h.kind == ofIntent || !isDue(h):
			for _, version := range h.versions {
				needed[version] = true
			}
		case h.kind == ofSet:
			sets = append(sets, h.path)
		default:
			indexes = append(indexes, h.path)
		}
	}
	if err := s.dropSets(ctx, sets); err != nil {
		return err
	}
	for _, file := range indexes {
		if err := os.Remove(file); err != nil {
			return err
		}
	}
	var err error
	for _, blob := range s.blobs() {
		if !needed[filepath.Base(blob)] {
			err = errors.Join(err, os.Remove(blob))
		}
	}
	return err
}

// trustsClock reports whether sets may expire by this time. After a jump of the clock it writes the marker "leapt",
// and waits as long again before it believes the clock.
func (s *Store) trustsClock(now, lastPruned time.Time) bool {
	marker, err := os.Stat(s.path("leapt"))
	if err == nil {
		hasWaited := now.Sub(marker.ModTime()).Abs() > clockJump
		return hasWaited && os.Remove(s.path("leapt")) == nil
	}
	if now.Sub(lastPruned) < clockJump {
		return true
	}
	// Without a marker the wait would never end, and a full disk would never be freed.
	return touch(s.path("leapt"), now) != nil
}

func touch(path string, now time.Time) error {
	return errors.Join(os.WriteFile(path, nil, 0o600), os.Chtimes(path, now, now))
}

// A holder is an intent, set or index, with the versions whose blobs it needs.
type holder struct {
	path     string
	kind     holderKind
	changed  time.Time
	versions []string
}

type holderKind int

const (
	// An intent is still there during pruning if its call waits for the user, or its disk is unplugged.
	ofIntent holderKind = iota
	ofSet
	ofIndex
)

func (s *Store) newHolder(path string, kind holderKind, nodes []node) (holder, error) {
	stat, err := s.lstat(path)
	h := holder{path: path, kind: kind, changed: time.Unix(0, stat.MTime)}
	for _, n := range nodes {
		if n.Version != "" {
			h.versions = append(h.versions, n.Version)
		}
	}
	slices.Sort(h.versions)
	h.versions = slices.Compact(h.versions)
	return h, err
}

// holders returns all holders, with the best claim to space first: the intents, the sets, and then the indexes from new
// to old.
func (s *Store) holders() ([]holder, error) {
	intents, intentsErr := s.intentHolders()
	sets, setsErr := s.setHolders()
	files, indexesErr := listFiles(s.path("folders"), ".index")
	if err := errors.Join(intentsErr, setsErr, indexesErr); err != nil {
		return nil, err
	}
	var indexes []holder
	for _, file := range files {
		if slices.ContainsFunc(intents, func(h holder) bool { return h.path == file }) {
			continue
		}
		known, loadErr := load[index](file)
		h, err := s.newHolder(file, ofIndex, known.Nodes)
		if err != nil {
			return nil, err
		}
		// An index is only a cache. One that cannot be read goes, since it would vouch for copies that are dropped.
		if loadErr != nil {
			h.changed = time.Time{}
		}
		indexes = append(indexes, h)
	}
	slices.SortFunc(indexes, func(a, b holder) int { return b.changed.Compare(a.changed) })
	return slices.Concat(intents, sets, indexes), nil
}

// setHolders returns the sets, oldest first. The user was promised that an old set could be undone before there was a
// newer one.
func (s *Store) setHolders() ([]holder, error) {
	folders, err := s.setFolders()
	if err != nil {
		return nil, err
	}
	var sets []holder
	for _, folder := range folders {
		files, err := listFiles(folder, ".record")
		if err != nil {
			return nil, err
		}
		var nodes []node
		for _, file := range files {
			changes, err := load[record](file)
			if err != nil {
				return nil, err
			}
			nodes = append(nodes, changes.Before...)
			nodes = append(nodes, changes.After...)
		}
		h, err := s.newHolder(folder, ofSet, nodes)
		if err != nil {
			return nil, err
		}
		sets = append(sets, h)
	}
	slices.SortStableFunc(sets, func(a, b holder) int { return a.changed.Compare(b.changed) })
	return sets, nil
}

func (s *Store) intentHolders() ([]holder, error) {
	files, err := listFiles(s.path("intents"), ".intent")
	if err != nil {
		return nil, err
	}
	var holders []holder
	for _, file := range files {
		found, err := load[intent](file)
		if err != nil {
			return nil, err
		}
		for _, area := range found.Areas {
			path := file
			if area.Whole {
				path = s.indexFile(area.Root)
				area.Before = s.indexOf(area.Root).Nodes
			}
			h, err := s.newHolder(path, ofIntent, area.Before)
			if err != nil {
				return nil, err
			}
			holders = append(holders, h)
		}
	}
	return holders, nil
}
