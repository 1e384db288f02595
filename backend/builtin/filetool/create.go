package filetool

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"gander/backend/platform/disk"
)

// Create makes a file that is not there yet, with its folders. It leaves none if fill fails.
// The file gets its name only when it is whole, and never takes the place of one that has appeared meanwhile.
func Create(root *os.Root, name string, mode fs.FileMode, fill func(io.Writer) error) error {
	if _, err := root.Lstat(name); err == nil {
		return &fs.PathError{Op: "create", Path: name, Err: fs.ErrExist}
	}
	if err := root.MkdirAll(filepath.Dir(name), 0o777); err != nil {
		return err
	}
	if err := writeUnfinished(root, name, mode, fill); err != nil {
		return err
	}
	if err := disk.Finish(root, name); err != nil {
		return errors.Join(err, root.Remove(disk.Unfinished(name)))
	}
	return nil
}

// writeUnfinished writes a file under its [disk.Unfinished] name, in place of what a crash left there.
func writeUnfinished(root *os.Root, name string, mode fs.FileMode, fill func(io.Writer) error) error {
	unfinished := disk.Unfinished(name)
	if err := root.Remove(unfinished); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	file, err := root.OpenFile(unfinished, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	if err != nil {
		return err
	}
	if err := errors.Join(fill(file), file.Close()); err != nil {
		return errors.Join(err, root.Remove(unfinished))
	}
	return nil
}
