package autorun

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"gander/backend/platform/disk"
)

// Declined ends the name of a file or folder that keeps what the user has not allowed.
const Declined = ".declined"

// A Change is a file that runs later, and that a command has written without leave.
type Change struct {
	Finding
	// Aside is where the file is while it is held back.
	Aside string

	was, is file
	places  *Places
}

// Texts returns the file's content before and after, as far as it has been read.
func (c *Change) Texts() (before, after []byte) { return c.was.content, c.is.content }

// LacksOld reports whether [Change.Hold] leaves the place empty, because the file that was there was too large to read.
func (c *Change) LacksOld() bool { return c.was.content == nil && c.was.stat != disk.Stat{} }

// Hold moves the file to where nothing runs it, and puts back the one that was there. It destroys nothing.
func (c *Change) Hold() error {
	aside := c.freeName()
	if err := os.MkdirAll(filepath.Dir(aside), 0o700); err != nil {
		return err
	}
	if err := disk.Rename(c.Path, aside); err != nil {
		return err
	}
	c.Aside = aside
	switch {
	case c.was.content == nil:
		return nil
	case c.was.stat.Mode.Type() == fs.ModeSymlink:
		return os.Symlink(string(c.was.content), c.Path)
	}
	if err := os.WriteFile(c.Path, c.was.content, c.was.stat.Mode.Perm()); err != nil {
		return err
	}
	return errors.Join(
		os.Chmod(c.Path, c.was.stat.Mode.Perm()),
		os.Chtimes(c.Path, time.Time{}, time.Unix(0, c.was.stat.MTime)),
	)
}

// freeName returns a path beside the file's place, since a program may run all that is inside, whatever it is called.
func (c *Change) freeName() string {
	place := c.is.place.Path
	inside := strings.TrimPrefix(c.Path, place)
	if inside != "" && c.places.folderOf(place) == place {
		place += separator // beside it is outside the chat's folders
	}
	for n := 1; ; n++ {
		top := place + Declined
		if n > 1 {
			top = place + "." + strconv.Itoa(n) + Declined
		}
		// The command may have left a link there.
		path := top + inside
		if _, err := os.Lstat(
			path,
		); err != nil &&
			disk.Real(path) == filepath.Join(disk.Real(filepath.Dir(top)), filepath.Base(top)+inside) {
			return path
		}
	}
}

// Release puts a file that is held back into its place.
func (c *Change) Release() error {
	if stat, err := disk.Lstat(c.Path); err == nil && stat.MTime != c.was.stat.MTime && disk.IsFile(stat.Mode) {
		return errors.New("it has been saved by someone else meanwhile")
	}
	// The yes was to what had been shown.
	if stat, _ := disk.Lstat(c.Aside); stat.Size != c.is.stat.Size || stat.MTime != c.is.stat.MTime {
		return errors.New("what was held back has been changed meanwhile")
	}
	if err := disk.Rename(c.Aside, c.Path); err != nil {
		return err
	}
	c.removeAsideFolders()
	c.Aside = ""
	return nil
}

// removeAsideFolders removes the folders that were made for a file that was held back, once they are empty.
func (c *Change) removeAsideFolders() {
	for folder := filepath.Dir(c.Aside); strings.Contains(strings.TrimPrefix(folder, c.is.place.Path), Declined); folder = filepath.Dir(folder) {
		if os.Remove(folder) != nil {
			break
		}
	}
}
