package trash

import (
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"time"

	"gander/backend/platform/disk"
)

// put follows the Trash specification of freedesktop.org, which all Linux desktops share.
func put(path, origin string) error {
	trash, err := homeTrash()
	if err != nil {
		return err
	}
	err = putInto(trash, path, origin)
	if !errors.Is(err, syscall.EXDEV) {
		return err
	}
	return putInto(diskTrash(path), path, origin)
}

func homeTrash() (string, error) {
	if data := os.Getenv("XDG_DATA_HOME"); filepath.IsAbs(data) {
		return filepath.Join(data, "Trash"), nil
	}
	home, err := os.UserHomeDir()
	return filepath.Join(home, ".local", "share", "Trash"), err
}

// diskTrash returns the trash that each other disk has at its top.
func diskTrash(path string) string {
	return filepath.Join(mountPoint(path), fmt.Sprint(".Trash-", os.Getuid()))
}

// itemsFrom lists what is in the two trashes that a file can have gone to.
func itemsFrom(origin string) (items []item) {
	// Without a home folder, nothing has been put into its trash.
	home, _ := homeTrash()
	for _, trash := range []string{home, diskTrash(filepath.Dir(origin))} {
		// A trash need not exist. TakeBack reports it if the file is found in neither.
		entries, _ := os.ReadDir(filepath.Join(trash, "files"))
		for _, entry := range entries {
			items = append(items, item{
				file: filepath.Join(trash, "files", entry.Name()),
				info: filepath.Join(trash, "info", entry.Name()+infoSuffix),
			})
		}
	}
	return items
}

func putInto(trash, path, origin string) error {
	files := filepath.Join(trash, "files")
	infos := filepath.Join(trash, "info")
	if err := errors.Join(os.MkdirAll(files, 0o700), os.MkdirAll(infos, 0o700)); err != nil {
		return err
	}
	name, err := reserve(files, infos, origin)
	if err != nil {
		return err
	}
	if err := os.Rename(path, filepath.Join(files, name)); err != nil {
		return errors.Join(err, os.Remove(filepath.Join(infos, name+infoSuffix)))
	}
	return nil
}

const infoSuffix = ".trashinfo"

// reserve writes the info file that says where a file came from, under a name that is free, and returns that name.
func reserve(files, infos, origin string) (string, error) {
	escaped := (&url.URL{Path: origin}).EscapedPath()
	content := fmt.Sprintf(
		"[Trash Info]\nPath=%s\nDeletionDate=%s\n",
		escaped,
		time.Now().Format("2006-01-02T15:04:05"),
	)
	// The trash shows the name from the info file, so this one can be cut to leave room for a number and the suffix.
	const longest = 230
	first := filepath.Base(origin)
	if len(first) > longest {
		first = strings.ToValidUTF8(first[:longest], "")
	}
	for n := 1; ; n++ {
		name := first
		if n > 1 {
			name = disk.Beside(first, "", n)
		}
		if _, err := os.Lstat(filepath.Join(files, name)); err == nil {
			continue
		}
		info, err := os.OpenFile(filepath.Join(infos, name+infoSuffix), os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
		if errors.Is(err, fs.ErrExist) {
			continue
		}
		if err != nil {
			return "", err
		}
		_, err = info.WriteString(content)
		return name, errors.Join(err, info.Close())
	}
}

// mountPoint returns the mount point of the disk that a path is on.
func mountPoint(path string) string {
	// If the file has gone, moving it fails later and reports that.
	stat, _ := disk.Lstat(path)
	for {
		parent := filepath.Dir(path)
		above, err := disk.Lstat(parent)
		if parent == path || err != nil || above.ID.Device != stat.ID.Device {
			return path
		}
		path = parent
	}
}
