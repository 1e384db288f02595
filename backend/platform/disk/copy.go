package disk

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"time"
)

// Copy copies a file's content to a path of Gander's own, and replaces what is there.
func Copy(from, to string) error { return copyContent(from, to, os.O_CREATE|os.O_TRUNC) }

// CopyOut copies a file to a name that is free, with its mode and date, and makes the folders around that.
func CopyOut(from, to string) error {
	if err := MakeRoomFor(to); err != nil {
		return err
	}
	info, err := os.Lstat(from)
	if err != nil {
		return err
	}
	if err := copyContent(from, to, os.O_CREATE|os.O_EXCL); err != nil {
		return err
	}
	return errors.Join(os.Chmod(to, info.Mode().Perm()), os.Chtimes(to, time.Time{}, info.ModTime()))
}

// CopyInto gives a file the content of another. It stays the same file, so all of its names show that.
func CopyInto(from, to string) error {
	if err := MakeRoomFor(to); err != nil {
		return err
	}
	return copyContent(from, to, os.O_TRUNC)
}

// MakeRoomFor makes the folders around a path.
// It refuses one that has a link in it, which a command may have left to lead elsewhere.
func MakeRoomFor(path string) error {
	if Real(path) != path {
		return fmt.Errorf("%s leads through a link", path)
	}
	return os.MkdirAll(filepath.Dir(path), 0o777)
}

// copyContent opens the target with the given flags, and copies the source into it.
func copyContent(from, to string, flags int) error {
	source, err := os.Open(from)
	if err != nil {
		return err
	}
	defer source.Close()
	target, err := os.OpenFile(to, os.O_WRONLY|flags, 0o600)
	if err != nil {
		return err
	}
	return FillAndClose(target, source)
}

// FillAndClose copies all of source into an open file, waits until that has reached the disk, and closes the file.
func FillAndClose(target *os.File, source io.Reader) error {
	_, err := io.Copy(target, source)
	return errors.Join(err, target.Sync(), target.Close())
}
