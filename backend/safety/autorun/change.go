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

// Declined is the suffix of a file or folder that keeps a change which the user has not allowed.
const Declined = ".declined"

// A Change is an autorun file that a command has written without permission.
type Change struct {
	Finding
	// Aside is where the file is while it is held back.
	Aside string

	before, after file
	places        *Places
}

// Texts returns the file's content before and after, as far as it has been read.
func (c *Change) Texts() (before, after []byte) { return c.before.content, c.after.content }

// LacksOld reports whether [Change.Hold] leaves the place empty, because the file that was there was too large to read.
func (c *Change) LacksOld() bool { return c.before.content == nil && c.before.stat != disk.Stat{} }

// Hold moves the file to where nothing runs it, and puts back the one that was there. It destroys nothing.
func (c *Change) Hold() error {
	held := c.heldPath()
	if err := os.MkdirAll(filepath.Dir(held), 0o700); err != nil {
		return err
	}
	if err := disk.Rename(c.Path, held); err != nil {
		return err
	}
	c.Aside = held
	switch {
	case c.before.content == nil:
		return nil
	case c.before.stat.Mode.Type() == fs.ModeSymlink:
		return os.Symlink(string(c.before.content), c.Path)
	}
	if err := os.WriteFile(c.Path, c.before.content, c.before.stat.Mode.Perm()); err != nil {
		return err
	}
	return errors.Join(
		os.Chmod(c.Path, c.before.stat.Mode.Perm()),
		os.Chtimes(c.Path, time.Time{}, time.Unix(0, c.before.stat.MTime)),
	)
}

// heldPath returns an unused path beside the file's place. It is not inside the place, since a program may run every
// file there, whatever its name.
func (c *Change) heldPath() string {
	place := c.after.place.Path
	inside := strings.TrimPrefix(c.Path, place)
	if inside != "" && c.places.folderOf(place) == place {
		// The place is one of the chat's folders, and a path beside it would be outside them all.
		place += separator
	}
	for n := 1; ; n++ {
		top := place + Declined
		if n > 1 {
			top = place + "." + strconv.Itoa(n) + Declined
		}
		path := top + inside
		if _, err := os.Lstat(path); err == nil {
			continue
		}
		// The command may have left a symbolic link on the way, to lead the file elsewhere.
		withoutLinks := filepath.Join(disk.Real(filepath.Dir(top)), filepath.Base(top)+inside)
		if disk.Real(path) == withoutLinks {
			return path
		}
	}
}

// Release puts a file that is held back into its place.
func (c *Change) Release() error {
	if stat, err := disk.Lstat(c.Path); err == nil && stat.MTime != c.before.stat.MTime && disk.IsFile(stat.Mode) {
		return errors.New("it has been saved by someone else meanwhile")
	}
	// The user allowed only what was shown. A file that cannot be examined fails this test too.
	if stat, _ := disk.Lstat(c.Aside); stat.Size != c.after.stat.Size || stat.MTime != c.after.stat.MTime {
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
	folder := filepath.Dir(c.Aside)
	for strings.Contains(strings.TrimPrefix(folder, c.after.place.Path), Declined) {
		if os.Remove(folder) != nil {
			break
		}
		folder = filepath.Dir(folder)
	}
}
