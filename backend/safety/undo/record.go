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

// A record is what one call changed. It is stored in gob, so its fields must keep their names.
type record struct {
	// Roots are the folders that were watched, and RootIDs their ids in the same order.
	Roots   []string
	RootIDs []disk.ID
	// Before and After hold only the nodes that differ.
	Before, After []node
}

// vanished returns the versions that no file has any more after the call.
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

// record saves what has changed since an intent was written, and removes the intent's file. The call ended at the time
// ended, and changes after the time horizon are the user's.
// It takes no context, since what a stopped call has call must be undoable too.
func (s *Store) record(intentFile string, call intent, ended, horizon int64) (record, error) {
	changes := record{Roots: call.Roots}
	for _, root := range call.Roots {
		// A root that has gone gets the zero id, which matches no folder.
		stat, _ := s.lstat(root)
		changes.RootIDs = append(changes.RootIDs, stat.ID)
	}
	for _, area := range call.Areas {
		before, after, err := s.compare(area)
		if err != nil {
			return record{}, err
		}
		after = ignoreLaterChanges(before, after, horizon)
		isLongCall := time.Duration(ended-call.Began) > s.limits.shortCall
		switch {
		case call.Waiting:
			doubtAll(before)
			doubtAll(after)
		case area.Whole && isLongCall && len(before)+len(after) > 0:
			doubtUnnamed(area, call.Began, before, after)
		}
		for i := range after {
			after[i].Presumed = area.Whole
		}
		changes.Before = append(changes.Before, before...)
		changes.After = append(changes.After, after...)
	}
	if err := s.dropStaleLinks(changes.Before); err != nil {
		return record{}, err
	}
	if len(changes.Before)+len(changes.After) > 0 {
		if err := addRecord(s.setFolderOf(call), filepath.Base(intentFile), changes); err != nil {
			return record{}, err
		}
	}
	return changes, os.Remove(intentFile)
}

// compare scans an area again, and returns the old and the new nodes of all that differs.
func (s *Store) compare(area Area) (before, after []node, err error) {
	if area.Whole {
		current, err := s.scanFolder(context.Background(), area.Root, math.MaxInt)
		if err != nil {
			return nil, nil, err
		}
		if same := s.assignVersions(current, area.Before); same {
			return nil, nil, nil
		}
		before, after = differences(area.Before, current)
		return before, after, nil
	}

	current, err := s.scanPaths(context.Background(), area.Root, area.named())
	if err != nil {
		return nil, nil, err
	}
	assignVersionsByStat(current, area.Before)
	if len(area.Overwritten) > 0 {
		s.findHiddenWrites(current, area.Before)
	}
	before, after = differences(area.Before, current)
	for i := range after {
		after[i].readAttributes()
	}
	return before, after, nil
}

// findHiddenWrites gives a new version to files whose content has changed while their size and modification time have
// not. It reads only those whose ctime shows that they were touched.
func (s *Store) findHiddenWrites(after, before []node) {
	was := byPath(before)
	for i := range after {
		n := &after[i]
		old := was[n.Path]
		wasTouched := n.isFile() && unchanged(old, n) && old.CTime != n.CTime
		if wasTouched && s.backupOf(old) == copied {
			s.assignVersion(n)
		}
	}
}

// addRecord saves a set's next record. The file's name includes that of the intent, so that recovery from a crash at
// this point does not record the call twice.
func addRecord(setFolder, intentName string, changes record) error {
	earlier, err := listFiles(setFolder, ".record")
	if err != nil {
		return err
	}
	name := intentName + ".record"
	if slices.ContainsFunc(earlier, func(path string) bool { return strings.HasSuffix(path, "-"+name) }) {
		return nil
	}
	resetUndoState(setFolder)
	return save(filepath.Join(setFolder, fmt.Sprintf("%06d-%s", len(earlier), name)), changes)
}

// timeOf returns when a set's last call began. The time is in the record's name, since copying a profile can change its
// files' dates. A record with no time in its name goes by its modification time.
func (s *Store) timeOf(setFolder string) (int64, error) {
	files, err := listFiles(setFolder, ".record")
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

// differences drops the nodes that are unchanged and still in the same parent folder, and returns the rest.
func differences(before, after []node) (changedBefore, changedAfter []node) {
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
