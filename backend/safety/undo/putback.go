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

// An outset is a call's folders as they were when its watch began. Apart from meanwhile, it is not safe for concurrent use.
type outset struct {
	areas []Area
	// meanwhile holds the paths that have changed while the call waited for the user.
	meanwhile map[string]bool
	// files and clues are made when they are first needed.
	files map[string]*node
	clues words
}

func (o *outset) noteMeanwhile(changed []node) {
	if o.meanwhile == nil {
		o.meanwhile = map[string]bool{}
	}
	for _, n := range changed {
		o.meanwhile[n.Path] = true
	}
}

func (o *outset) file(path string) *node {
	if o.files == nil {
		o.files = map[string]*node{}
		for _, area := range o.areas {
			for i := range area.Before {
				o.files[area.Before[i].Path] = &area.Before[i]
			}
		}
	}
	return o.files[path]
}

// Files yields the watched files as they were before the call.
func (w *Watch) Files() iter.Seq2[string, disk.Stat] {
	return func(yield func(string, disk.Stat) bool) {
		for _, area := range w.outset.areas {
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
	return w.outset.meanwhile[path]
}

// Mentions reports whether the call's clues name a file.
func (w *Watch) Mentions(path string) bool {
	if len(w.outset.areas) == 0 {
		return false
	}
	if w.outset.clues == nil {
		w.outset.clues = newWords(wordsOf(w.outset.areas[0].Clues))
	}
	return w.outset.clues.name(path)
}

// Keeps reports whether [Watch.PutBack] has the content that a file had before the call.
func (w *Watch) Keeps(path string) bool {
	was := w.outset.file(path)
	return was.isFile() && w.store.keeping(was) != notKept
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
	was := w.outset.file(path)
	hash := sha256.New()
	_, err = io.CopyN(hash, file, was.Size)
	return err == nil && string(hash.Sum(nil)) == digestOf(w.store.blob(was.Version))
}

// PutBack makes a file as it was before the call. What is at its path now is lost.
func (w *Watch) PutBack(path string) error {
	if !w.Keeps(path) {
		return errors.New("it had not been kept")
	}
	was := w.outset.file(path)
	now := w.store.look(path)
	if now != nil && now.ID == was.ID {
		// Its other names need the content too.
		if w.store.keeping(was) == copied {
			if err := disk.CopyInto(w.store.blob(was.Version), path); err != nil {
				return err
			}
		}
		return dress(path, was)
	}
	if err := w.makeFoldersFor(path); err != nil {
		return err
	}
	if now != nil {
		if err := os.Remove(path); err != nil {
			return err
		}
	}
	return w.store.fetch(context.Background(), was, path) // Stop must not leave it half done
}

// makeFoldersFor makes the folders around a path as they were, so that a private one stays so.
func (w *Watch) makeFoldersFor(path string) error {
	var missing []*node
	for folder := filepath.Dir(path); w.outset.file(folder).isFolder() && w.store.look(folder) == nil; folder = filepath.Dir(folder) {
		missing = append(missing, w.outset.file(folder))
	}
	if err := disk.MakeRoomFor(path); err != nil {
		return err
	}
	for _, folder := range missing {
		if err := dress(folder.Path, folder); err != nil {
			return err
		}
	}
	return nil
}
