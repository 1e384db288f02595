// Package trash puts files into the system's bin: the Recycle Bin on Windows, and the Trash elsewhere.
// It never deletes one. Where the bin does not take a file, the file stays where it is.
package trash

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"gander/backend/platform/disk"
)

// Put moves the file or folder at path into the bin. Restoring it from there takes it to
// origin where the system allows that, and otherwise to a folder in the user's home.
func Put(path, origin string) error {
	if err := put(path, origin); err != nil {
		return fmt.Errorf("%s could not be put into the bin: %w", filepath.Base(origin), err)
	}
	return nil
}

// putFrom is for a bin that takes no origin, but notes where a file was when it was sent.
// The file is taken there for that moment.
func putFrom(path, origin string, send func(path string) error) error {
	spareFolder, err := os.MkdirTemp(filepath.Dir(path), "spare-")
	if err != nil {
		return err
	}
	spare := filepath.Join(spareFolder, filepath.Base(path))
	if err := linkTree(path, spare); err != nil {
		return errors.Join(err, os.RemoveAll(spareFolder))
	}
	names := countNames(spare)
	place, leave := moveIntoView(path, origin)
	defer leave()

	err = send(place)
	switch {
	case countNames(spare) < names:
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

// moveIntoView moves a file to a place where the user would find it again, and returns that place.
func moveIntoView(path, origin string) (place string, leave func()) {
	if moveIfFree(path, origin) {
		return origin, func() {}
	}
	home, err := os.UserHomeDir()
	if err != nil {
		return path, func() {}
	}
	folder := filepath.Join(home, "Restored from Gander")
	leave = func() { _ = os.Remove(folder) } // it stays if it holds files that the user has restored
	place = filepath.Join(folder, filepath.Base(origin))
	if os.MkdirAll(folder, 0o700) == nil && moveIfFree(path, place) {
		return place, leave
	}
	return path, leave
}

func moveIfFree(from, to string) bool {
	_, err := os.Lstat(to)
	return errors.Is(err, fs.ErrNotExist) && os.Rename(from, to) == nil
}

// linkTree gives each file a second name, under which it outlasts a deletion.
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

// countNames adds up the names that the files in a tree have, here and elsewhere.
func countNames(top string) (names int) {
	// A file that cannot be looked at counts for nothing, so the walk has no error to give.
	_ = filepath.WalkDir(top, func(path string, _ fs.DirEntry, _ error) error {
		if stat, err := disk.Lstat(path); err == nil && stat.Mode.IsRegular() {
			names += int(stat.Links)
		}
		return nil
	})
	return names
}
