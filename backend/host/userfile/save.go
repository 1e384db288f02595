package userfile

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"gander/backend/chat"
	"gander/backend/platform/disk"
)

// SaveNew fills a file, gives it the first name that is free, and returns its path.
// It leaves no file if fill fails, and a kill leaves none that passes for a whole one.
func SaveNew(folder, name string, fill func(*os.File) error) (string, error) {
	path, err := saveNew(filepath.Join(folder, disk.LegalName(name)), fill)
	if _, isProblem := errors.AsType[*chat.Problem](err); err != nil && !isProblem {
		return "", chat.NewProblem("problem.notSaved", "path", folder).Because(err)
	}
	return path, err
}

// SaveBytes is [SaveNew] for content that is in memory.
func SaveBytes(folder, name string, data []byte) (string, error) {
	return SaveNew(folder, name, func(file *os.File) error {
		_, err := file.Write(data)
		return err
	})
}

func saveNew(wanted string, fill func(*os.File) error) (string, error) {
	if err := os.MkdirAll(filepath.Dir(wanted), 0o700); err != nil {
		return "", err
	}
	unfinished, err := createFree(disk.Unfinished(wanted))
	if err != nil {
		return "", err
	}
	if err := errors.Join(fill(unfinished), unfinished.Close()); err != nil {
		return "", errors.Join(err, os.Remove(unfinished.Name()))
	}
	// An empty file reserves the name, since renaming would replace another's file.
	reserved, err := createFree(wanted)
	if err != nil {
		return "", errors.Join(err, os.Remove(unfinished.Name()))
	}
	if err := errors.Join(reserved.Close(), disk.Rename(unfinished.Name(), reserved.Name())); err != nil {
		return "", errors.Join(err, os.Remove(unfinished.Name()), os.Remove(reserved.Name()))
	}
	return reserved.Name(), nil
}

// createFree makes a file at a path, or with a number in its name if that path is taken.
func createFree(wanted string) (*os.File, error) {
	path := wanted
	for n := 2; ; n++ {
		file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
		if !errors.Is(err, fs.ErrExist) {
			return file, err
		}
		path = disk.Beside(wanted, "", n)
	}
}

// CopyNew copies a file, unless there is one in its place. A kill leaves no part of the copy under that name.
func CopyNew(from, to string) error {
	if _, err := os.Lstat(to); err == nil {
		return nil
	}
	source, err := os.Open(from)
	if err != nil {
		return err
	}
	defer source.Close()
	info, err := source.Stat()
	if err := errors.Join(err, os.MkdirAll(filepath.Dir(to), 0o700)); err != nil {
		return err
	}
	unfinished := disk.Unfinished(to)
	target, err := os.OpenFile(unfinished, os.O_WRONLY|os.O_CREATE|os.O_TRUNC, info.Mode().Perm())
	if err != nil {
		return err
	}
	if err := disk.FillAndClose(target, source); err != nil {
		return errors.Join(err, os.Remove(unfinished))
	}
	return disk.Rename(unfinished, to)
}
