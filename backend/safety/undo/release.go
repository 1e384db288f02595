package undo

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"log/slog"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/gofrs/flock"

	"gander/backend/chat"
	"gander/backend/platform/disk"
)

// An orphan is something of the user's that only the store has: it was deleted, replaced, or taken away by undoing.
type orphan struct {
	*node
	// path is where it belongs. Top is the same, or else the outermost folder around it that has gone too.
	path, top string
}

// orphansOf returns what would be lost with these sets.
func (s *Store) orphansOf(setFolders []string) ([]orphan, error) {
	var histories []history
	madeHere := map[string]bool{} // the versions that Gander is known to have written
	for _, folder := range setFolders {
		h, err := historyIn(folder)
		if err != nil {
			return nil, err
		}
		s.relocate(&h, "", nil)
		histories = append(histories, h)
		for _, i := range h.items {
			if i.after.isFile() && !i.after.Presumed && !i.keepsContent() && i.twin == nil {
				madeHere[i.after.Version] = true
			}
		}
	}
	var orphans []orphan
	earlier := map[string]int{}
	for _, h := range histories {
		orphans = append(orphans, s.orphansIn(h, madeHere, earlier)...)
	}
	return orphans, nil
}

// orphansIn numbers the earlier versions of each path, and counts them in earlier.
func (s *Store) orphansIn(h history, madeHere map[string]bool, earlier map[string]int) (orphans []orphan) {
	goneFolders := map[string]bool{}
	for _, i := range h.items {
		if n := h.absent(i); n.isFolder() && h.present(i) == nil {
			goneFolders[n.Path] = true
		}
	}
	for _, i := range h.items {
		n := h.absent(i)
		if n == nil || n.isFolder() || i.keepsContent() || s.isTwinIntact(h, i) ||
			n.isFile() && s.keeping(n) == notKept {
			continue
		}
		found := orphan{node: n, path: n.Path}
		if h.present(i) != nil {
			// Of a file that is still there, only the user's own earlier version is worth having.
			if madeHere[n.Version] || IsMachineMade(n.Path) {
				continue
			}
			earlier[n.Path]++
			found.path = disk.Beside(n.Path, "earlier", earlier[n.Path])
		}
		found.top = found.path
		for folder := range n.parents() {
			if !goneFolders[folder] {
				break
			}
			found.top = folder
		}
		// A link holds nothing, but an app's folder may need it.
		if n.isFile() || found.top != found.path {
			orphans = append(orphans, found)
		}
	}
	return orphans
}

// isTwinIntact reports whether a file that was moved to another disk is still there.
func (s *Store) isTwinIntact(h history, i *item) bool {
	if i.twin == nil {
		return false
	}
	other := h.present(i.twin)
	return other != nil && holdsTheSame(s.look(other.Path), other)
}

// OnlyCopies returns the paths under which [Store.Clear] would put files into the bin.
func (s *Store) OnlyCopies() ([]string, error) {
	folders, err := s.setFolders()
	if err != nil {
		return nil, err
	}
	orphans, err := s.orphansOf(folders)
	var paths []string
	for _, found := range orphans {
		paths = append(paths, found.path)
	}
	slices.Sort(paths)
	return slices.Compact(paths), err
}

// WaitingFolder holds the files that undoing has let go of, under their own names, until the bin takes them.
func (s *Store) WaitingFolder() string { return s.path("deleted") }

// Waiting counts the files in the [Store.WaitingFolder].
func (s *Store) Waiting() (files int) {
	batches, _ := subfolders(s.WaitingFolder()) // what cannot be listed cannot be counted
	for _, batch := range batches {
		_ = filepath.WalkDir(batch, func(_ string, entry fs.DirEntry, err error) error {
			if err == nil && entry.Type().IsRegular() {
				files++
			}
			return nil
		})
	}
	return files
}

// A parcel is one file or folder in a batch that waits for the bin.
type parcel struct{ Name, Origin string }

func (s *Store) parcelsFile(batch string) string {
	return s.path("parcels", filepath.Base(batch)+".parcels")
}

// lockWaiting keeps two processes from sending the same files, or one from sending a batch that is half made.
func (s *Store) lockWaiting(ctx context.Context) (*flock.Flock, error) {
	lock := flock.New(s.path("locks", "deleted"))
	if _, err := lock.TryLockContext(ctx, 25*time.Millisecond); err != nil {
		return nil, err
	}
	return lock, nil
}

// dropSets removes sets, once all that only they held is in the [Store.WaitingFolder].
func (s *Store) dropSets(ctx context.Context, folders []string) error {
	orphans, err := s.orphansOf(folders)
	if err != nil {
		return err
	}
	if err := s.setOut(ctx, orphans); err != nil {
		return err
	}
	for _, folder := range folders {
		if err := os.RemoveAll(folder); err != nil {
			return err
		}
		_ = os.Remove(filepath.Dir(folder)) // it stays while the chat has other sets
	}
	return nil
}

// setOut gives orphans their own names, in a new batch.
func (s *Store) setOut(ctx context.Context, orphans []orphan) error {
	if len(orphans) == 0 {
		return nil
	}
	lock, err := s.lockWaiting(ctx)
	if err != nil {
		return err
	}
	defer lock.Close()

	batch := filepath.Join(s.WaitingFolder(), time.Now().Format("2006-01-02 ")+chat.NewID())
	parcels, places := arrange(orphans)
	if err := save(s.parcelsFile(batch), parcels); err != nil {
		return err
	}
	for i, found := range orphans {
		if err := s.setOutOne(ctx, found.node, filepath.Join(batch, places[i])); err != nil {
			return errors.Join(err, os.RemoveAll(batch)) // the sets still hold all of it
		}
	}
	return nil
}

// arrange returns a batch's parcels, and the place of each orphan in the batch.
func arrange(orphans []orphan) (parcels []parcel, places []string) {
	taken := map[string]bool{}
	numbers := map[string]int{}
	free := func(place string) string {
		candidate := place
		for taken[strings.ToLower(candidate)] {
			numbers[place]++
			candidate = disk.Beside(place, "", numbers[place]+1)
		}
		taken[strings.ToLower(candidate)] = true
		return candidate
	}
	folders := map[string]string{} // the names of parcels, by their origin
	for _, found := range orphans {
		isInFolder := found.top != found.path
		name, isKnown := folders[found.top]
		if !isKnown || !isInFolder {
			name = free(filepath.Base(found.top))
			parcels = append(parcels, parcel{Name: name, Origin: found.top})
		}
		if isInFolder {
			folders[found.top] = name
			name = free(rebased(found.path, found.top, name))
		}
		places = append(places, name)
	}
	return parcels, places
}

func (s *Store) setOutOne(ctx context.Context, n *node, path string) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return err
	}
	if !n.isFile() {
		_ = os.Symlink(n.Target, path) // Windows lets few users make one, and it holds nothing
		return nil
	}
	if os.Link(s.blob(n.Version), path) != nil {
		return s.fetch(ctx, n, path)
	}
	return dress(path, n)
}

// emptyIntoBin sends what waits to the bin. What the bin does not take stays, and is tried again with each clearing up.
func (s *Store) emptyIntoBin(ctx context.Context) {
	files, err := matching(s.path("parcels"), ".parcels")
	if len(files) > 0 {
		err = s.sendBatches(ctx, files)
	}
	if err != nil && ctx.Err() == nil {
		slog.Warn(
			"some deleted files stay in Gander's folder, since the bin did not take them",
			"error",
			cmp.Or(errors.Unwrap(err), err),
		)
	}
}

func (s *Store) sendBatches(ctx context.Context, parcelsFiles []string) error {
	lock, err := s.lockWaiting(ctx)
	if err != nil {
		return err
	}
	defer lock.Close()
	var last error
	for _, file := range parcelsFiles {
		if err := s.sendBatch(ctx, file); err != nil {
			last = err
		}
	}
	return last
}

func (s *Store) sendBatch(ctx context.Context, parcelsFile string) error {
	parcels, err := loadIfThere[[]parcel](parcelsFile)
	if parcels == nil {
		return err
	}
	batch := filepath.Join(s.WaitingFolder(), strings.TrimSuffix(filepath.Base(parcelsFile), ".parcels"))
	var last error
	for _, next := range parcels {
		if err := ctx.Err(); err != nil {
			return err
		}
		path := filepath.Join(batch, next.Name)
		if _, err := os.Lstat(path); errors.Is(err, fs.ErrNotExist) {
			continue
		}
		if err := s.toBin(path, next.Origin); err != nil {
			last = err
		}
	}
	if last != nil {
		return last
	}
	_ = os.Remove(batch) // it stays if anything is left in it
	return os.Remove(parcelsFile)
}
