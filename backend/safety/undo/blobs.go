package undo

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"time"

	"gander/backend/platform/disk"
)

// A file up to this size is copied where a link would tie the user's file to the kept one.
const smallFile = 64 << 20

var (
	errNoRoom  = errors.New("the disk has too little room for a copy")
	errInCloud = errors.New("it is only in the cloud")
)

func (s *Store) blob(version string) string { return s.path("kept", version[:2], version) }

// keeping tells how a file's content is kept. A blob's date counts only while it has another name, through which
// it may have been written to. The others' dates may have been rounded or lost when the profile was copied.
func (s *Store) keeping(n *node) keeping {
	blob, err := s.lstat(s.blob(n.Version))
	switch {
	case err != nil || blob.Size != n.Size:
		return notKept
	case blob.Links > 1 && blob.MTime != n.MTime:
		return notKept
	case blob.ID == n.ID:
		return linked
	default:
		return copied
	}
}

// dropSpoiled removes the links that a call has written through, since they no longer hold what their names say.
func (s *Store) dropSpoiled(gone []node) error {
	for _, n := range gone {
		if !n.isFile() {
			continue
		}
		blob, err := s.lstat(s.blob(n.Version))
		if err != nil || blob.ID != n.ID || blob.Size == n.Size && blob.MTime == n.MTime {
			continue
		}
		if err := os.Remove(s.blob(n.Version)); err != nil {
			return err
		}
	}
	return nil
}

// isStill reports whether a file holds what is expected of it, though a copy of its folder may have changed its date.
func (s *Store) isStill(found, expected *node) bool {
	if holdsTheSame(found, expected) {
		return true
	}
	// A date of zero marks a file that is to match none; see [withoutLater].
	if !found.isFile() || !expected.isFile() || found.Size != expected.Size || found.InCloud || expected.MTime == 0 {
		return false
	}
	if s.keeping(expected) != notKept {
		return s.hasContentOf(found.Path, expected)
	}
	const coarsestDate = 2 * time.Second // that of FAT, and of zip files
	isRounded := found.MTime%int64(time.Microsecond) == 0 &&
		time.Duration(found.MTime-expected.MTime).Abs() <= coarsestDate
	return isRounded && found.ID != expected.ID
}

func (s *Store) hasContentOf(path string, kept *node) bool {
	content := digestOf(path)
	return content != "" && content == digestOf(s.blob(kept.Version))
}

// identify sets a file's version. Some programs write and put the old date back, which only the content shows.
func (s *Store) identify(n *node) {
	n.Version = versionOf(n.Stat)
	n.readAttributes()
	n.Kept = s.keeping(n)
	if n.Kept != copied || n.InCloud {
		return
	}
	if content := digestOf(n.Path); content != "" && content != digestOf(s.blob(n.Version)) {
		n.Version = nameFor(n.Version + content)
		n.Kept = s.keeping(n)
	}
}

func digestOf(path string) string {
	file, err := os.Open(path)
	if err != nil {
		return ""
	}
	defer file.Close()
	hash := sha256.New()
	if _, err := io.Copy(hash, file); err != nil {
		return ""
	}
	return string(hash.Sum(nil))
}

// put makes a blob under another name first, and only of a file that has held still.
func (s *Store) put(n *node, how keeping, create func(from, to string) error) error {
	if n.InCloud {
		return errInCloud
	}
	blob := s.blob(n.Version)
	fresh := blob + ".new"
	if err := os.MkdirAll(filepath.Dir(blob), 0o700); err != nil {
		return err
	}
	_ = os.Remove(fresh) // what a crash left
	defer os.Remove(fresh)
	err := create(n.Path, fresh)
	if err == nil && how == copied {
		err = os.Chtimes(fresh, time.Time{}, time.Unix(0, n.MTime))
	}
	if err != nil {
		return err
	}
	now := s.look(n.Path)
	made := s.look(fresh)
	if !holdsTheSame(now, n) || now.ID != n.ID || made == nil || made.Size != n.Size {
		return errors.New("it changed, or could not be read whole")
	}
	rename := disk.Rename
	if n.Kept == linked { // then the blob is the user's file, which may stay open for hours
		rename = os.Rename
	}
	if err := rename(fresh, blob); err != nil {
		return err
	}
	n.Kept, n.Stat = how, now.Stat // a link changes its ctime
	return nil
}

// keepBeforeItGoes is for a file that is about to be removed or replaced, and never written to, so a link will do.
func (s *Store) keepBeforeItGoes(ctx context.Context, n *node) error {
	if s.keeping(n) != notKept || s.put(n, copied, disk.Clone) == nil {
		return nil
	}
	if (n.Links == 1 || n.Size > smallFile) && s.put(n, linked, os.Link) == nil {
		return nil
	}
	return s.copyIn(ctx, n)
}

// keepBeforeAWrite is for a file that may be written to in place, which only a copy outlasts.
func (s *Store) keepBeforeAWrite(ctx context.Context, n *node) error {
	n.Kept = s.keeping(n)
	if n.Kept == copied || s.put(n, copied, disk.Clone) == nil {
		return nil
	}
	return s.copyIn(ctx, n)
}

func (s *Store) copyIn(ctx context.Context, n *node) error {
	if n.Size > smallFile && n.Size > s.room() {
		return errNoRoom
	}
	return s.put(n, copied, copier(ctx, true))
}

// room is how much may still be written to the store's disk.
func (s *Store) room() int64 {
	_ = os.MkdirAll(s.root, 0o700) // if that fails, there is no room
	free, _ := disk.Free(s.root)
	return free - s.limits.headroom
}

// fetch makes a file from its kept content.
func (s *Store) fetch(ctx context.Context, n *node, to string) error {
	blob := s.blob(n.Version)
	if disk.Clone(blob, to) != nil && (n.Size <= smallFile || os.Link(blob, to) != nil) {
		if err := copier(ctx, true)(blob, to); err != nil {
			return err
		}
	}
	return dress(to, n)
}

// dress gives a file the attributes, date and mode that a node had.
func dress(path string, n *node) error {
	_ = n.Attributes.Apply(path) // on another computer or disk they may mean nothing, and the content matters more
	return errors.Join(os.Chtimes(path, time.Time{}, time.Unix(0, n.MTime)), os.Chmod(path, n.Mode))
}

// copier copies in pieces, so that Stop does not wait for gigabytes.
func copier(ctx context.Context, durable bool) func(from, to string) error {
	return func(from, to string) (err error) {
		source, err := os.Open(from)
		if err != nil {
			return err
		}
		defer source.Close()
		made, err := os.OpenFile(to, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
		if err != nil {
			return err
		}
		for err == nil {
			_, err = io.CopyN(made, source, 16<<20)
			err = cmp.Or(err, ctx.Err())
		}
		if !errors.Is(err, io.EOF) {
			return errors.Join(fmt.Errorf("copy %s: %w", from, err), made.Close())
		} else if durable {
			return errors.Join(made.Sync(), made.Close())
		}
		return made.Close()
	}
}
