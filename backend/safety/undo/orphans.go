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
	// path is where the file belongs. top is the outermost folder around it that has gone too, or else the same as
	// path.
	path, top string
}

// orphansOf returns what would be lost with these sets.
func (s *Store) orphansOf(setFolders []string) ([]orphan, error) {
	var histories []history
	// writtenByGander marks the versions that Gander is known to have written.
	writtenByGander := map[string]bool{}
	for _, folder := range setFolders {
		h, err := loadHistory(folder)
		if err != nil {
			return nil, err
		}
		s.relocate(&h, "", nil)
		histories = append(histories, h)
		for _, i := range h.items {
			if i.after.isFile() && !i.after.Presumed && !i.keepsContent() && i.twin == nil {
				writtenByGander[i.after.Version] = true
			}
		}
	}
	var orphans []orphan
	earlier := map[string]int{}
	for _, h := range histories {
		orphans = append(orphans, s.orphansIn(h, writtenByGander, earlier)...)
	}
	return orphans, nil
}

// orphansIn returns one set's orphans. It numbers the earlier versions of each path, and counts them in earlier.
func (s *Store) orphansIn(h history, writtenByGander map[string]bool, earlier map[string]int) (orphans []orphan) {
	goneFolders := map[string]bool{}
	for _, i := range h.items {
		if n := h.absent(i); n.isFolder() && h.present(i) == nil {
			goneFolders[n.Path] = true
		}
	}
	for _, i := range h.items {
		n := h.absent(i)
		if n == nil || n.isFolder() || i.keepsContent() || s.isTwinIntact(h, i) {
			continue
		}
		if n.isFile() && s.backupOf(n) == notKept {
			continue
		}
		found := orphan{node: n, path: n.Path}
		if h.present(i) != nil {
			// Of a file that is still there, only the user's own earlier version is worth having.
			if writtenByGander[n.Version] || IsMachineMade(n.Path) {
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
	return other != nil && sameByStat(s.snapshot(other.Path), other)
}

// OnlyCopies returns the paths under which [Store.Clear] would put files into the trash.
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

// WaitingFolder returns the folder in which orphans wait, under their own names, until the trash takes them.
func (s *Store) WaitingFolder() string { return s.path("deleted") }

// Waiting counts the files in the [Store.WaitingFolder].
func (s *Store) Waiting() (files int) {
	// The count is only shown to the user, so it leaves out what cannot be listed.
	batches, _ := subfolders(s.WaitingFolder())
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

// A trashEntry is one file or folder in a batch that waits for the trash. It is stored in gob, so its fields must keep
// their names.
type trashEntry struct{ Name, Origin string }

func (s *Store) manifestFile(batch string) string {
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
	if err := s.queueForTrash(ctx, orphans); err != nil {
		return err
	}
	for _, folder := range folders {
		if err := os.RemoveAll(folder); err != nil {
			return err
		}
		// This fails, as it should, while the chat has other sets.
		_ = os.Remove(filepath.Dir(folder))
	}
	return nil
}

// queueForTrash recreates orphans under their own names, in a new batch in the [Store.WaitingFolder].
func (s *Store) queueForTrash(ctx context.Context, orphans []orphan) error {
	if len(orphans) == 0 {
		return nil
	}
	lock, err := s.lockWaiting(ctx)
	if err != nil {
		return err
	}
	defer lock.Close()

	batch := filepath.Join(s.WaitingFolder(), time.Now().Format("2006-01-02 ")+chat.NewID())
	entries, places := arrange(orphans)
	if err := save(s.manifestFile(batch), entries); err != nil {
		return err
	}
	for i, found := range orphans {
		if err := s.recreateOrphan(ctx, found.node, filepath.Join(batch, places[i])); err != nil {
			// The sets still hold every orphan, so the incomplete batch can go.
			return errors.Join(err, os.RemoveAll(batch))
		}
	}
	return nil
}

// arrange returns a batch's entries, and the place of each orphan in the batch.
func arrange(orphans []orphan) (entries []trashEntry, places []string) {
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
	// folders holds the names of the entries that are folders, by their origin.
	folders := map[string]string{}
	for _, found := range orphans {
		isInFolder := found.top != found.path
		name, isKnown := folders[found.top]
		if !isKnown || !isInFolder {
			name = free(filepath.Base(found.top))
			entries = append(entries, trashEntry{Name: name, Origin: found.top})
		}
		if isInFolder {
			folders[found.top] = name
			name = free(rebased(found.path, found.top, name))
		}
		places = append(places, name)
	}
	return entries, places
}

func (s *Store) recreateOrphan(ctx context.Context, n *node, path string) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return err
	}
	if !n.isFile() {
		// Windows lets few users make a symbolic link, and a link holds no content to lose.
		_ = os.Symlink(n.Target, path)
		return nil
	}
	if os.Link(s.blobPath(n.Version), path) != nil {
		return s.restoreBlob(ctx, n, path)
	}
	return applyMetadata(path, n)
}

// flushToTrash sends what waits to the trash. What the trash does not take stays, and is tried again with each pruning.
func (s *Store) flushToTrash(ctx context.Context) {
	files, err := listFiles(s.path("parcels"), ".parcels")
	if len(files) > 0 {
		err = s.sendBatches(ctx, files)
	}
	if err != nil && ctx.Err() == nil {
		cause := cmp.Or(errors.Unwrap(err), err)
		slog.Warn("some deleted files stay in Gander's folder, since the bin did not take them", "error", cause)
	}
}

// sendBatches tries every batch, and returns the last error.
func (s *Store) sendBatches(ctx context.Context, manifests []string) error {
	lock, err := s.lockWaiting(ctx)
	if err != nil {
		return err
	}
	defer lock.Close()
	var last error
	for _, file := range manifests {
		if err := s.sendBatch(ctx, file); err != nil {
			last = err
		}
	}
	return last
}

func (s *Store) sendBatch(ctx context.Context, manifest string) error {
	entries, err := loadIfThere[[]trashEntry](manifest)
	if entries == nil {
		return err
	}
	batch := filepath.Join(s.WaitingFolder(), strings.TrimSuffix(filepath.Base(manifest), ".parcels"))
	var last error
	for _, next := range entries {
		if err := ctx.Err(); err != nil {
			return err
		}
		path := filepath.Join(batch, next.Name)
		if _, err := os.Lstat(path); errors.Is(err, fs.ErrNotExist) {
			continue
		}
		if err := s.toTrash(path, next.Origin); err != nil {
			last = err
		}
	}
	if last != nil {
		return last
	}
	// This fails, as it should, if anything is left in the batch.
	_ = os.Remove(batch)
	return os.Remove(manifest)
}
