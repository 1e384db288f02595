package filetool

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"gander/backend/extension/tool"
	"gander/backend/platform/disk"
)

// write gives the plan's file new content, and keeps its other properties.
// The remark tells the model of any property that could not be kept.
func write(call tool.Invocation, old, data []byte) (remark string, _ error) {
	path := call.Plan.Place
	root, name, err := call.Fence.Open(path, true)
	if err != nil {
		return "", err
	}
	defer root.Close()
	info, err := root.Lstat(name)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return "", Create(root, name, 0o666, writeAndSync(data))
	case err != nil:
		return "", err
	case info.Mode().Perm()&0o200 == 0:
		// Replacing the file by a rename would ignore the mark.
		return "", fmt.Errorf("%s is marked as read-only", path)
	case slices.Contains(call.Plan.Overwrites, path):
		return "", writeInPlace(root, name, old, data)
	default:
		return replace(root, name, info.Mode(), data)
	}
}

// writeAndSync returns a function that fills a new file with data, and waits until that is on the disk.
func writeAndSync(data []byte) func(io.Writer) error {
	return func(file io.Writer) error {
		_, err := file.Write(data)
		return errors.Join(err, file.(*os.File).Sync())
	}
}

// replace puts a new file in the old one's place in one step, so that a crash cannot leave half of it,
// and undo can keep the old one by a link.
func replace(root *os.Root, name string, mode fs.FileMode, data []byte) (remark string, _ error) {
	attributes, err := disk.ReadAttributes(filepath.Join(root.Name(), name))
	if err != nil {
		return "", err
	}
	unfinished := disk.Unfinished(name)
	if err := writeUnfinished(root, name, 0o600, writeAndSync(data)); err != nil {
		return "", err
	}
	// Some network disks show attributes that they let nobody set, and their files must still be writable.
	if err := attributes.Apply(filepath.Join(root.Name(), unfinished)); err != nil {
		remark = fmt.Sprintf(" Tell the user that %v.", err)
	}
	err = root.Chmod(unfinished, mode)
	if err == nil {
		err = root.Rename(unfinished, name)
	}
	if err != nil {
		// The first error is the one to report, and the next write clears away a file that is left.
		_ = root.Remove(unfinished)
		return "", err
	}
	return remark, nil
}

// writeInPlace writes into the file itself, so that all its names show the new content.
// An error puts the old content back. After a crash, undo has a copy of it.
func writeInPlace(root *os.Root, name string, old, data []byte) error {
	file, err := root.OpenFile(name, os.O_WRONLY, 0)
	if err != nil {
		return err
	}
	err = overwrite(file, len(old), data)
	if err != nil && old != nil {
		err = errors.Join(err, overwrite(file, len(old), old))
	}
	return errors.Join(err, file.Close())
}

// overwrite first writes what lies past the old end, so that a full disk is met before anything is lost.
func overwrite(file *os.File, oldSize int, data []byte) error {
	kept := min(oldSize, len(data))
	if _, err := file.WriteAt(data[kept:], int64(kept)); err != nil {
		return err
	}
	if _, err := file.WriteAt(data[:kept], 0); err != nil {
		return err
	}
	return errors.Join(file.Truncate(int64(len(data))), file.Sync())
}
