package undo

import (
	"errors"
	"os"
	"path/filepath"

	"gander/backend/platform/disk"
)

// A history is a set as it is read from the disk.
type history struct {
	folder string // in the store
	items  []*item
	roots  []string
	// rootIDs let a folder be found after it is renamed. They are by its recorded path.
	rootIDs map[string]disk.ID
	// renamed holds where those of the recorded roots are now that are no longer in their place.
	renamed map[string]string
	standing
}

// A standing is what the user has undone and redone of a set. Its maps are by the ids of items.
type standing struct {
	undone map[string]bool
	notes
}

type notes struct {
	// UndoneAt tells which changes were in force when a later task ran.
	UndoneAt map[string]int64
	// Asides name the user's files that the last undo or redo moved out of the way. Its opposite moves them back.
	Asides map[string]string
	// Unwanted are new folders that were to be undone while other files were in them.
	Unwanted map[string]bool
}

func standingIn(setFolder string) (standing, error) {
	undone, undoneErr := loadIfThere[map[string]bool](filepath.Join(setFolder, "undone"))
	noted, notesErr := loadIfThere[notes](filepath.Join(setFolder, "notes"))
	return standing{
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

func (s standing) saveIn(setFolder string) error {
	if err := save(filepath.Join(setFolder, "notes"), s.notes); err != nil {
		return err
	}
	return save(filepath.Join(setFolder, "undone"), s.undone)
}

// forgetStanding is for a set that grows after a part of it has been undone, along with another chat's changes.
func forgetStanding(setFolder string) {
	_ = os.Remove(filepath.Join(setFolder, "undone")) // there is hardly ever one
}

// historyOf returns a set with its paths as they are today.
func (s *Store) historyOf(set Set) (history, error) {
	h, err := historyIn(s.folderOf(set))
	s.relocate(&h, set.Folder, nil)
	return h, err
}

// historyIn returns a set with its paths as they were recorded.
func historyIn(setFolder string) (history, error) {
	files, err := matching(setFolder, ".record")
	if err != nil {
		return history{}, err
	}
	h := history{folder: setFolder, rootIDs: map[string]disk.ID{}, renamed: map[string]string{}}
	was := map[string]*node{}
	is := map[string]*node{}
	for _, file := range files {
		next, err := load[record](file)
		if err != nil {
			return history{}, err
		}
		h.roots = append(h.roots, next.Roots...)
		for i, id := range next.RootIDs {
			h.rootIDs[next.Roots[i]] = id
		}
		follow(was, is, next)
	}
	h.roots = Outermost(h.roots)
	h.items = withoutCarried(pair(was, is, h.roots))
	group(h.items)
	h.standing, err = standingIn(setFolder)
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
