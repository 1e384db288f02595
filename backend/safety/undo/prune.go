package undo

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"time"
)

const (
	keepSetsFor = 30 * 24 * time.Hour
	// A set is kept this long even if there is no room for it.
	keepAtLeast = 24 * time.Hour
	// A folder's copies only save time, once no set needs them.
	keepCopiesFor = 7 * 24 * time.Hour
	pruneEvery    = time.Hour
	// A gap this long may be a wrong clock, so nothing expires for as long again.
	leap = 7 * 24 * time.Hour
)

// Holds reports whether anything that a chat has done could be undone or redone.
func (s *Store) Holds(chatID string) bool { return len(namesIn(s.path("sets", nameFor(chatID)))) > 0 }

// Forget drops a chat's sets, and sends the files that they alone held to the bin.
// Its other kept files go with the next clearing up, which is then due.
func (s *Store) Forget(ctx context.Context, chatID string) error {
	s.Recover()
	folders, err := subfolders(s.path("sets", nameFor(chatID)))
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
	_ = os.Remove(s.path("pruned")) // there may be none
	s.emptyIntoBin(ctx)
	return nil
}

// Clear drops everything, after which nothing that has been done can be undone. Deleted files go to the bin.
func (s *Store) Clear(ctx context.Context) error {
	s.Recover()
	unlock, err := s.lockSoon(ctx, []string{wholeStore})
	if err != nil {
		return err
	}
	defer s.emptyIntoBin(ctx)
	defer unlock()
	holders, err := s.holders()
	if err != nil {
		return err
	}
	return s.sweep(ctx, holders, func(holder) bool { return true })
}

// Prune drops what is too old, and what has had its day and does not fit. It does nothing if it has run lately,
// or while a call is watched. If anything cannot be read, it drops nothing.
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
	defer s.emptyIntoBin(ctx)
	defer unlock()
	holders, err := s.holders()
	if err != nil {
		return err
	}

	hasExpired := func(h holder) bool {
		age := now.Sub(h.changed)
		return mayExpire && age > keepSetsFor || h.kind == ofIndex && age > keepCopiesFor
	}
	space := s.newBudget(min(s.limits.total, s.Used()+s.room()))
	err = s.sweep(ctx, holders, func(h holder) bool {
		if hasExpired(h) {
			return true
		}
		return !space.admit(h.versions) && (h.kind == ofIndex || now.Sub(h.changed) > keepAtLeast)
	})
	if err != nil {
		return err
	}
	return stamp(s.path("pruned"), now)
}

// sweep drops the holders that are due, and then the kept files that none of the others needs.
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

func (s *Store) trustsClock(now, lastPruned time.Time) bool {
	leapt, err := os.Stat(s.path("leapt"))
	if err != nil {
		return now.Sub(lastPruned) < leap || stamp(s.path("leapt"), now) != nil
	}
	return now.Sub(leapt.ModTime()).Abs() > leap && os.Remove(s.path("leapt")) == nil
}

func stamp(path string, now time.Time) error {
	return errors.Join(os.WriteFile(path, nil, 0o600), os.Chtimes(path, now, now))
}

// A holder is something in the store that needs kept files.
type holder struct {
	path     string
	kind     holderKind
	changed  time.Time
	versions []string
}

type holderKind int

const (
	ofIntent holderKind = iota // a call that waits for the user, or whose disk is not there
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

// holders returns those with the best claim to room first: the intents, the sets, and then the indexes, newest first.
func (s *Store) holders() ([]holder, error) {
	intents, intentsErr := s.intentHolders()
	sets, setsErr := s.setHolders()
	files, indexesErr := matching(s.path("folders"), ".index")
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

// setHolders returns the oldest set first, since the user was told that it could be undone before there was a newer one.
func (s *Store) setHolders() ([]holder, error) {
	folders, err := s.setFolders()
	if err != nil {
		return nil, err
	}
	var sets []holder
	for _, folder := range folders {
		files, err := matching(folder, ".record")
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
	files, err := matching(s.path("intents"), ".intent")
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
