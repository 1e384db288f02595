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
	"gander/backend/platform/text"
)

// smallFile is the size up to which a file is copied where a hard link would tie the user's file to the blob.
const smallFile = 64 << 20

var (
	errNoRoom  = errors.New("the disk has too little room for a copy")
	errInCloud = errors.New("it is only in the cloud")
)

// blobPath returns the path at which the store keeps a version's content.
func (s *Store) blobPath(version string) string { return s.path("kept", version[:2], version) }

// backupOf reports how the store holds a file's content now. A blob's modification time is checked only while the blob
// has another hard link, through which it may have been written to. Other blobs' times may have been rounded or lost
// when the profile was copied.
func (s *Store) backupOf(n *node) backupKind {
	blob, err := s.lstat(s.blobPath(n.Version))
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

// dropStaleLinks removes the hard-linked blobs that a call has written through, since they no longer hold their
// version.
func (s *Store) dropStaleLinks(before []node) error {
	for _, n := range before {
		if !n.isFile() {
			continue
		}
		blob, err := s.lstat(s.blobPath(n.Version))
		isLinked := err == nil && blob.ID == n.ID
		isIntact := blob.Size == n.Size && blob.MTime == n.MTime
		if !isLinked || isIntact {
			continue
		}
		if err := os.Remove(s.blobPath(n.Version)); err != nil {
			return err
		}
	}
	return nil
}

// stillMatches reports whether a file holds what is expected of it, though a copy of its folder may have changed its
// date.
func (s *Store) stillMatches(found, expected *node) bool {
	if sameByStat(found, expected) {
		return true
	}
	if !found.isFile() || !expected.isFile() || found.Size != expected.Size || found.InCloud {
		return false
	}
	// A modification time of zero marks a node that must match no file; see [ignoreLaterChanges].
	if expected.MTime == 0 {
		return false
	}
	if s.backupOf(expected) != notKept {
		return s.hasContentOf(found.Path, expected)
	}
	// FAT and zip files keep times to two seconds.
	const coarsestDate = 2 * time.Second
	isRounded := found.MTime%int64(time.Microsecond) == 0 &&
		time.Duration(found.MTime-expected.MTime).Abs() <= coarsestDate
	return isRounded && found.ID != expected.ID
}

// hasContentOf reports whether a file can be read and equals a node's blob.
func (s *Store) hasContentOf(path string, kept *node) bool {
	content := digestOf(path)
	return content != "" && content == digestOf(s.blobPath(kept.Version))
}

// assignVersion sets a file's version, attributes and backup kind. It compares the content with the blob, since some
// programs write to a file and then restore its modification time.
func (s *Store) assignVersion(n *node) {
	n.Version = versionOf(n.Stat)
	n.readAttributes()
	n.Kept = s.backupOf(n)
	if n.Kept != copied || n.InCloud {
		return
	}
	if content := digestOf(n.Path); content != "" && content != digestOf(s.blobPath(n.Version)) {
		n.Version = text.ShortHash(n.Version + content)
		n.Kept = s.backupOf(n)
	}
}

// digestOf returns the hash of a file's content, or "" if the file cannot be read.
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

// storeBlob makes a file's blob with the create function. It works under a temporary name, and fails if the file
// changes meanwhile.
func (s *Store) storeBlob(n *node, how backupKind, create func(from, to string) error) error {
	if n.InCloud {
		return errInCloud
	}
	blob := s.blobPath(n.Version)
	temporary := blob + ".new"
	if err := os.MkdirAll(filepath.Dir(blob), 0o700); err != nil {
		return err
	}
	// A crash may have left this name behind. If it cannot be removed, create fails.
	_ = os.Remove(temporary)
	defer os.Remove(temporary)
	err := create(n.Path, temporary)
	if err == nil && how == copied {
		err = os.Chtimes(temporary, time.Time{}, time.Unix(0, n.MTime))
	}
	if err != nil {
		return err
	}
	now := s.snapshot(n.Path)
	made := s.snapshot(temporary)
	if !sameByStat(now, n) || now.ID != n.ID || made == nil || made.Size != n.Size {
		return errors.New("it changed, or could not be read whole")
	}
	rename := disk.Rename
	if n.Kept == linked {
		// The old blob is the user's own file, which may stay open for hours, so retrying would not help.
		rename = os.Rename
	}
	if err := rename(temporary, blob); err != nil {
		return err
	}
	n.Kept = how
	// Making a hard link changes the file's ctime.
	n.Stat = now.Stat
	return nil
}

// backUpForRemoval backs up a file that is about to be removed or replaced. Nothing writes to it, so a hard link will
// do. It tries a clone, a link and a copy in turn, and only the last one's failure is an error.
func (s *Store) backUpForRemoval(ctx context.Context, n *node) error {
	if s.backupOf(n) != notKept || s.storeBlob(n, copied, disk.Clone) == nil {
		return nil
	}
	if (n.Links == 1 || n.Size > smallFile) && s.storeBlob(n, linked, os.Link) == nil {
		return nil
	}
	return s.copyIn(ctx, n)
}

// backUpForWrite backs up a file that may be written to in place, which only a clone or a copy survives.
func (s *Store) backUpForWrite(ctx context.Context, n *node) error {
	n.Kept = s.backupOf(n)
	if n.Kept == copied || s.storeBlob(n, copied, disk.Clone) == nil {
		return nil
	}
	return s.copyIn(ctx, n)
}

func (s *Store) copyIn(ctx context.Context, n *node) error {
	if n.Size > smallFile && n.Size > s.freeSpace() {
		return errNoRoom
	}
	return s.storeBlob(n, copied, copier(ctx, true))
}

// freeSpace returns how many bytes may still be written to the store's disk.
func (s *Store) freeSpace() int64 {
	// After either error the disk counts as full, so that no copy is promised.
	_ = os.MkdirAll(s.root, 0o700)
	free, _ := disk.Free(s.root)
	return free - s.limits.headroom
}

// restoreBlob makes a file from its blob. It tries a clone, then a hard link if the file is large, and then a copy.
func (s *Store) restoreBlob(ctx context.Context, n *node, to string) error {
	blob := s.blobPath(n.Version)
	err := disk.Clone(blob, to)
	if err != nil && n.Size > smallFile {
		err = os.Link(blob, to)
	}
	if err != nil {
		err = copier(ctx, true)(blob, to)
	}
	if err != nil {
		return err
	}
	return applyMetadata(to, n)
}

// applyMetadata gives a file the attributes, date and mode that a node had.
func applyMetadata(path string, n *node) error {
	// Attributes may mean nothing on another computer or disk, and the content matters more.
	_ = n.Attributes.Apply(path)
	return errors.Join(os.Chtimes(path, time.Time{}, time.Unix(0, n.MTime)), os.Chmod(path, n.Mode))
}

// copier returns a function that copies a file in pieces, so that Stop does not wait for gigabytes. If durable is set,
// it also syncs the copy to disk.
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
		}
		if durable {
			return errors.Join(made.Sync(), made.Close())
		}
		return made.Close()
	}
}
