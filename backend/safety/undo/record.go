package undo

import (
	"context"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"gander/backend/platform/disk"
)

// A record is what one call changed.
type record struct {
	Roots         []string
	RootIDs       []disk.ID
	Before, After []node
}

// vanished returns the versions that the call has left nowhere.
func (r record) vanished() map[string]bool {
	versions := map[string]bool{}
	for _, n := range r.Before {
		versions[n.Version] = true
	}
	for _, n := range r.After {
		delete(versions, n.Version)
	}
	return versions
}

// record writes down what has changed since an intent, and removes that. The call has ended at a time,
// and what was changed after the horizon is the user's.
// Stop does not cancel it, since what a stopped call has done can be undone too.
func (s *Store) record(intentFile string, done intent, ended, horizon int64) (record, error) {
	changes := record{Roots: done.Roots}
	for _, root := range done.Roots {
		stat, _ := s.lstat(root) // one that has gone has no id
		changes.RootIDs = append(changes.RootIDs, stat.ID)
	}
	for _, area := range done.Areas {
		gone, come, err := s.compare(area)
		if err != nil {
			return record{}, err
		}
		come = withoutLater(gone, come, horizon)
		switch {
		case done.Waiting:
			doubtAll(gone)
			doubtAll(come)
		case area.Whole && len(gone)+len(come) > 0 && time.Duration(ended-done.Began) > s.limits.instant:
			doubtUnnamed(area, done.Began, gone, come)
		}
		for i := range come {
			come[i].Presumed = area.Whole
		}
		changes.Before = append(changes.Before, gone...)
		changes.After = append(changes.After, come...)
	}
	if err := s.dropSpoiled(changes.Before); err != nil {
		return record{}, err
	}
	if len(changes.Before)+len(changes.After) > 0 {
		if err := addRecord(s.setFolderOf(done), filepath.Base(intentFile), changes); err != nil {
			return record{}, err
		}
	}
	return changes, os.Remove(intentFile)
}

// compare returns what is no longer as it was in an area, and what is there in its place.
func (s *Store) compare(area Area) (gone, come []node, err error) {
	if area.Whole {
		after, err := s.scanFolder(context.Background(), area.Root, math.MaxInt)
		if err != nil || s.recognise(after, area.Before) {
			return nil, nil, err
		}
		gone, come = differences(area.Before, after)
		return gone, come, nil
	}

	after, err := s.scanPaths(context.Background(), area.Root, area.named())
	if err != nil {
		return nil, nil, err
	}
	nameVersions(after, area.Before)
	if len(area.Overwritten) > 0 {
		s.findForgedDates(after, area.Before)
	}
	gone, come = differences(area.Before, after)
	for i := range come {
		come[i].readAttributes()
	}
	return gone, come, nil
}

// findForgedDates reads the files that have been touched, though their size and date are as they were.
func (s *Store) findForgedDates(after, before []node) {
	was := byPath(before)
	for i := range after {
		n := &after[i]
		if old := was[n.Path]; n.isFile() && unchanged(old, n) && old.CTime != n.CTime && s.keeping(old) == copied {
			s.identify(n)
		}
	}
}

// addRecord names a record after its intent too, so that a crash just here does not record it twice.
func addRecord(setFolder, intentName string, changes record) error {
	earlier, err := matching(setFolder, ".record")
	if err != nil {
		return err
	}
	name := intentName + ".record"
	if slices.ContainsFunc(earlier, func(path string) bool { return strings.HasSuffix(path, "-"+name) }) {
		return nil
	}
	forgetStanding(setFolder)
	return save(filepath.Join(setFolder, fmt.Sprintf("%06d-%s", len(earlier), name)), changes)
}

// timeOf returns when a set's last call began. That is in its record's name, where it outlasts any copy of the profile.
// A record whose name has no time goes by its date.
func (s *Store) timeOf(setFolder string) (int64, error) {
	files, err := matching(setFolder, ".record")
	if len(files) == 0 {
		return 0, err
	}
	last := files[len(files)-1]
	_, name, _ := strings.Cut(filepath.Base(last), "-")
	if digits, _, found := strings.Cut(name, "_"); found {
		return strconv.ParseInt(digits, 10, 64)
	}
	stat, err := s.lstat(last)
	return stat.MTime, err
}

// differences leaves out what is as it was, in the very folder that it was in.
func differences(before, after []node) (gone, come []node) {
	was := byPath(before)
	is := byPath(after)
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
