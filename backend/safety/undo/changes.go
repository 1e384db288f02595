package undo

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"slices"
)

// A FileChange is the net effect of a task on one file or folder.
type FileChange struct {
	ID string `json:"id"`
	// Group is equal for changes that can only be undone together, such as the halves of a swap.
	Group string     `json:"group"`
	Kind  ChangeKind `json:"kind"`
	// Path is where the file is now, or where it was if it is deleted. From is where a moved file was.
	Path   string `json:"path"`
	From   string `json:"from"`
	Folder bool   `json:"folder"`
	// Files counts the files that moved along inside a folder.
	Files  int  `json:"files"`
	Undone bool `json:"undone"`
	// Lost marks a change whose earlier content has no backup.
	Lost bool `json:"lost"`
	// Doubtful marks a change that may be the user's own. If it is Spared too, it is undone only when picked by id.
	Doubtful bool `json:"doubtful"`
	Spared   bool `json:"spared"`
}

// A ChangeKind is what happened to a file.
type ChangeKind string

const (
	Created ChangeKind = "created"
	// Edited means that the content or the mode has changed, and perhaps the path too.
	Edited  ChangeKind = "edited"
	Moved   ChangeKind = "moved"
	Deleted ChangeKind = "deleted"
)

// Changes lists a set's changes. A set that has been pruned has none.
func (s *Store) Changes(set Set) ([]FileChange, error) {
	h, err := s.historyOf(set)
	var changes []FileChange
	for _, i := range h.items {
		if i.isShown() {
			changes = append(changes, s.changeOf(i, h.undone[i.id]))
		}
	}
	return changes, err
}

func (s *Store) changeOf(i *item, undone bool) FileChange {
	change := FileChange{
		ID:       i.id,
		Group:    i.group,
		Kind:     Edited,
		Path:     i.latest().Path,
		Folder:   i.latest().isFolder(),
		Files:    i.carried,
		Undone:   undone,
		Lost:     !undone && i.before.isFile() && !i.keepsContent() && s.backupOf(i.before) == notKept,
		Doubtful: i.isDoubtful(),
		Spared:   i.isSpared(),
	}
	if i.moves() {
		change.From = i.before.Path
	}
	switch {
	case i.twin != nil:
		change.Kind = Moved
		change.From = i.before.Path
		change.Path = i.twin.after.Path
	case i.before == nil:
		change.Kind = Created
	case i.after == nil:
		change.Kind = Deleted
	case i.moves() && i.keepsContent():
		change.Kind = Moved
	}
	return change
}

// Contents returns a file as it was before and after a change. Either is empty if there was no file.
func (s *Store) Contents(set Set, id string, maxBytes int64) (before, after []byte, err error) {
	h, err := s.historyOf(set)
	at := slices.IndexFunc(h.items, func(i *item) bool { return i.id == id })
	if at < 0 {
		return nil, nil, cmp.Or(err, fs.ErrNotExist)
	}
	read := func(n *node) ([]byte, error) {
		now := s.snapshot(cmp.Or(n, &node{}).Path)
		switch {
		case !n.isFile():
			return nil, nil
		case n.Size > maxBytes:
			return nil, errors.New("it is too large to show")
		case s.backupOf(n) != notKept:
			return os.ReadFile(s.blobPath(n.Version))
		case s.stillMatches(now, n) && !now.InCloud:
			return os.ReadFile(n.Path)
		default:
			return nil, errors.New("that version is no longer there")
		}
	}
	before, err = read(h.items[at].before)
	if err == nil {
		after, err = read(h.items[at].after)
	}
	return before, after, err
}
