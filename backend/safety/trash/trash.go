// Package trash puts files into the system's trash, which Windows calls the Recycle Bin.
// It never deletes a file. If the trash does not take one, the file stays where it is.
package trash

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"gander/backend/platform/disk"
)

// Put moves the file or folder at path into the trash. Restoring it from there takes it to
// origin where the system allows that, and otherwise to a folder in the user's home.
func Put(path, origin string) error {
	if err := put(path, origin); err != nil {
		return fmt.Errorf("%s could not be put into the bin: %w", filepath.Base(origin), err)
	}
	return nil
}

// putFrom serves a trash that cannot be told an origin, but remembers where a file was when it was sent. It moves the
// file there for that moment. Spare hard links bring the file back if the system deletes it instead.
func putFrom(path, origin string, send func(path string) error) error {
	spareFolder, err := os.MkdirTemp(filepath.Dir(path), "spare-")
	if err != nil {
		return err
	}
	spare := filepath.Join(spareFolder, filepath.Base(path))
	if err := linkTree(path, spare); err != nil {
		return errors.Join(err, os.RemoveAll(spareFolder))
	}
	linksBefore := countLinks(spare)
	place, cleanUp := moveIntoView(path, origin)
	defer cleanUp()

	err = send(place)
	switch {
	case countLinks(spare) < linksBefore:
		// Windows deletes what its bin has no room for, and reports success.
		if err := errors.Join(os.RemoveAll(path), os.Rename(spare, path)); err != nil {
			return err
		}
		err = errors.New("the bin is switched off, or too small")
	case err != nil && place != path:
		if backErr := os.Rename(place, path); backErr != nil {
			return errors.Join(err, backErr)
		}
	}
	return errors.Join(err, os.RemoveAll(spareFolder))
}

// moveIntoView moves a file to a place where the user would find it after restoring it, and returns that place. If no
// such place is free, the file stays at path.
func moveIntoView(path, origin string) (place string, cleanUp func()) {
	if moveIfFree(path, origin) {
		return origin, func() {}
	}
	home, err := os.UserHomeDir()
	if err != nil {
		return path, func() {}
	}
	folder := filepath.Join(home, "Restored from Gander")
	// This fails, as it should, if the folder holds files that the user has restored.
	cleanUp = func() { _ = os.Remove(folder) }
	place = filepath.Join(folder, filepath.Base(origin))
	if os.MkdirAll(folder, 0o700) == nil && moveIfFree(path, place) {
		return place, cleanUp
	}
	return path, cleanUp
}

// moveIfFree renames a file unless something is at the new path, and reports whether it did.
func moveIfFree(from, to string) bool {
	_, err := os.Lstat(to)
	return errors.Is(err, fs.ErrNotExist) && os.Rename(from, to) == nil
}

// linkTree gives each file in a tree a second hard link, which survives the file's deletion.
func linkTree(from, to string) error {
	return filepath.WalkDir(from, func(path string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		switch {
		case entry.IsDir():
			return os.Mkdir(to+path[len(from):], 0o700)
		case entry.Type().IsRegular():
			return os.Link(path, to+path[len(from):])
		default:
			return nil
		}
	})
}

// countLinks adds up the hard links of the files in a tree, wherever those links are.
func countLinks(top string) (links int) {
	// A file that cannot be looked at counts for nothing, so the walk has no error to give.
	_ = filepath.WalkDir(top, func(path string, _ fs.DirEntry, _ error) error {
		if stat, err := disk.Lstat(path); err == nil && stat.Mode.IsRegular() {
			links += int(stat.Links)
		}
		return nil
	})
	return links
}
