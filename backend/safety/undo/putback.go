package undo

import (
	"context"
	"crypto/sha256"
	"errors"
	"io"
	"iter"
	"os"
	"path/filepath"

	"gander/backend/platform/disk"
)

// A baseline is a call's folders as they were when its watch began. [Watch.mu] guards changedWhileWaiting, and the
// other fields are not safe for concurrent use.
type baseline struct {
	areas []Area
	// changedWhileWaiting holds the paths that have changed while the call waited for the user.
	changedWhileWaiting map[string]bool
	// files and clues are made when they are first needed.
	files map[string]*node
	clues wordSet
}

func (b *baseline) noteChangedWhileWaiting(changed []node) {
	if b.changedWhileWaiting == nil {
		b.changedWhileWaiting = map[string]bool{}
	}
	for _, n := range changed {
		b.changedWhileWaiting[n.Path] = true
	}
}

func (b *baseline) file(path string) *node {
	if b.files == nil {
		b.files = map[string]*node{}
		for _, area := range b.areas {
			for i := range area.Before {
				b.files[area.Before[i].Path] = &area.Before[i]
			}
		}
	}
	return b.files[path]
}

// Files yields the watched files as they were before the call.
func (w *Watch) Files() iter.Seq2[string, disk.Stat] {
	return func(yield func(string, disk.Stat) bool) {
		for _, area := range w.baseline.areas {
			for i := range area.Before {
				if n := &area.Before[i]; n.isFile() && !yield(n.Path, n.Stat) {
					return
				}
			}
		}
	}
}

// SavedMeanwhile reports whether a file has changed while the call waited for the user, and so may hold their work.
func (w *Watch) SavedMeanwhile(path string) bool {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.baseline.changedWhileWaiting[path]
}

// Mentions reports whether the call's clues name a file.
func (w *Watch) Mentions(path string) bool {
	if len(w.baseline.areas) == 0 {
		return false
	}
	if w.baseline.clues == nil {
		w.baseline.clues = newWordSet(wordsOf(w.baseline.areas[0].Clues))
	}
	return w.baseline.clues.includeName(path)
}

// Keeps reports whether [Watch.PutBack] has the content that a file had before the call.
func (w *Watch) Keeps(path string) bool {
	was := w.baseline.file(path)
	return was.isFile() && w.store.backupOf(was) != notKept
}

// StillBegins reports whether a file begins with all that it held before the call, and so has at most been added to.
func (w *Watch) StillBegins(path string) bool {
	if !w.Keeps(path) {
		return false
	}
	file, err := os.Open(path)
	if err != nil {
		return false
	}
	defer file.Close()
	was := w.baseline.file(path)
	hash := sha256.New()
	_, err = io.CopyN(hash, file, was.Size)
	return err == nil && string(hash.Sum(nil)) == digestOf(w.store.blobPath(was.Version))
}

// PutBack makes a file as it was before the call. What is at its path now is lost.
func (w *Watch) PutBack(path string) error {
	if !w.Keeps(path) {
		return errors.New("it had not been kept")
	}
	was := w.baseline.file(path)
	now := w.store.snapshot(path)
	if now != nil && now.ID == was.ID {
		// The file is overwritten in place, since its other hard links need the content too.
		if w.store.backupOf(was) == copied {
			if err := disk.CopyInto(w.store.blobPath(was.Version), path); err != nil {
				return err
			}
		}
		return applyMetadata(path, was)
	}
	if err := w.makeFoldersFor(path); err != nil {
		return err
	}
	if now != nil {
		if err := os.Remove(path); err != nil {
			return err
		}
	}
	// Stop must not leave the file half restored, so nothing cancels this.
	return w.store.restoreBlob(context.Background(), was, path)
}

// makeFoldersFor makes the folders around a path as they were, so that a private one stays so.
func (w *Watch) makeFoldersFor(path string) error {
	var missing []*node
	for folder := filepath.Dir(path); w.baseline.file(folder).isFolder(); folder = filepath.Dir(folder) {
		if w.store.snapshot(folder) != nil {
			break
		}
		missing = append(missing, w.baseline.file(folder))
	}
	if err := disk.MakeRoomFor(path); err != nil {
		return err
	}
	for _, folder := range missing {
		if err := applyMetadata(folder.Path, folder); err != nil {
			return err
		}
	}
	return nil
}
