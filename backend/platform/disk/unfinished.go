package disk

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

// Unfinished returns the name under which a file's new content is written, before it takes the file's place.
// The name is not hidden, so a user sees what a crash left, and it is always the same, so it can be cleared away.
func Unfinished(path string) string {
	const prefix = "Being saved by Gander - "
	name := prefix + filepath.Base(path)
	if len(name) > maxNameBytes {
		// Windows drops dots and spaces at the end of a name.
		name = strings.TrimRight(strings.ToValidUTF8(name[:maxNameBytes], ""), ". ")
	}
	return filepath.Join(filepath.Dir(path), name)
}

// Finish gives a new file or folder its real name in place of its [Unfinished] one. It fails if that name is taken.
func Finish(root *os.Root, name string) error {
	folder, err := root.Open(filepath.Dir(name))
	if err != nil {
		return err
	}
	defer folder.Close()
	err = renameToFree(folder, filepath.Base(Unfinished(name)), filepath.Base(name))
	if err == nil {
		return nil
	}
	if errors.Is(err, fs.ErrExist) {
		return &fs.PathError{Op: "create", Path: name, Err: fs.ErrExist}
	}
	// Disks that lack such a rename say so in many ways, and any other error is met again.
	return finishInSteps(root, name)
}

// finishInSteps is for network disks and memory sticks that cannot be told to spare a name that is taken.
func finishInSteps(root *os.Root, name string) error {
	unfinished := Unfinished(name)
	info, err := root.Lstat(unfinished)
	if err != nil {
		return err
	}
	if info.IsDir() {
		// A folder replaces neither a file nor a folder with files.
		return root.Rename(unfinished, name)
	}
	if root.Link(unfinished, name) == nil {
		return root.Remove(unfinished)
	}
	// Without links, an empty file holds the name for a moment.
	holder, err := root.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return err
	}
	if err := errors.Join(holder.Close(), root.Rename(unfinished, name)); err != nil {
		return errors.Join(err, root.Remove(name))
	}
	return nil
}
