package undo

import (
	"errors"
	"os"
	"path/filepath"

	"gander/backend/platform/disk"
)

// A history is a set as it is read from the store: the net effect of its records, and what has been undone.
type history struct {
	// folder is the set's folder in the store.
	folder string
	items  []*item
	roots  []string
	// rootIDs holds each root's id by its recorded path, so that the root can be found after it is renamed.
	rootIDs map[string]disk.ID
	// renamed maps the recorded path of each root that has moved to its path now.
	renamed map[string]string
	undoState
}

// An undoState is what the user has undone and redone of a set. Its maps are keyed by item id.
type undoState struct {
	undone map[string]bool
	notes
}

// notes is the part of an undoState that is saved in the file "notes". It is stored in gob, so its fields must keep
// their names.
type notes struct {
	// UndoneAt holds when each item was undone, which tells whether it was in force when a later task ran.
	UndoneAt map[string]int64
	// Asides holds the new names of the user's files that the last undo or redo displaced. Its opposite moves them
	// back.
	Asides map[string]string
	// Unwanted marks the new folders that could not be undone because other files were in them.
	Unwanted map[string]bool
}

func loadUndoState(setFolder string) (undoState, error) {
	undone, undoneErr := loadIfThere[map[string]bool](filepath.Join(setFolder, "undone"))
	noted, notesErr := loadIfThere[notes](filepath.Join(setFolder, "notes"))
	return undoState{
		undone: orEmpty(undone),
		notes: notes{
			UndoneAt: orEmpty(noted.UndoneAt),
			Asides:   orEmpty(noted.Asides),
			Unwanted: orEmpty(noted.Unwanted),
		},
	}, errors.Join(undoneErr, notesErr)
}

func orEmpty[V any](values map[string]V) map[string]V {
	if values == nil {
		return map[string]V{}
	}
	return values
}

func (s undoState) saveIn(setFolder string) error {
	if err := save(filepath.Join(setFolder, "notes"), s.notes); err != nil {
		return err
	}
	return save(filepath.Join(setFolder, "undone"), s.undone)
}

// resetUndoState marks all of a set's items as not undone, before the set gets another record. A running task can have
// undone items if an undo in another chat took them along.
func resetUndoState(setFolder string) {
	// The file rarely exists. If the folder cannot be written to, saving the record reports that next.
	_ = os.Remove(filepath.Join(setFolder, "undone"))
}

// historyOf returns a set with its paths as they are today.
func (s *Store) historyOf(set Set) (history, error) {
	h, err := loadHistory(s.setFolder(set))
	s.relocate(&h, set.Folder, nil)
	return h, err
}

// loadHistory returns a set with its paths as they were recorded.
func loadHistory(setFolder string) (history, error) {
	files, err := listFiles(setFolder, ".record")
	if err != nil {
		return history{}, err
	}
	h := history{folder: setFolder, rootIDs: map[string]disk.ID{}, renamed: map[string]string{}}
	first := map[string]*node{}
	latest := map[string]*node{}
	for _, file := range files {
		next, err := load[record](file)
		if err != nil {
			return history{}, err
		}
		h.roots = append(h.roots, next.Roots...)
		for i, id := range next.RootIDs {
			h.rootIDs[next.Roots[i]] = id
		}
		foldRecord(first, latest, next)
	}
	h.roots = Outermost(h.roots)
	h.items = withoutCarried(pairNodes(first, latest, h.roots))
	assignGroups(h.items)
	h.undoState, err = loadUndoState(setFolder)
	return h, err
}

// present returns what an item should have left on the disk, which is nil if it should have left nothing.
func (h history) present(i *item) *node {
	if h.undone[i.id] {
		return i.before
	}
	return i.after
}

// absent returns what undoing or redoing an item would bring back.
func (h history) absent(i *item) *node {
	if h.undone[i.id] {
		return i.after
	}
	return i.before
}
