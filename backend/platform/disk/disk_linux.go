package disk

import (
	"errors"
	"io/fs"
	"os"

	"golang.org/x/sys/unix"
)

// Lstat describes a name without following or opening it.
func Lstat(path string) (Stat, error) {
	var raw unix.Statx_t
	const fields = unix.STATX_BASIC_STATS | unix.STATX_BTIME
	if err := unix.Statx(unix.AT_FDCWD, path, unix.AT_SYMLINK_NOFOLLOW, fields, &raw); err != nil {
		return Stat{}, &fs.PathError{Op: "stat", Path: path, Err: err}
	}
	nanoseconds := func(t unix.StatxTimestamp) int64 { return t.Sec*1e9 + int64(t.Nsec) }
	return Stat{
		Mode:  modeOf(uint32(raw.Mode)),
		Size:  int64(raw.Size),
		MTime: nanoseconds(raw.Mtime),
		CTime: nanoseconds(raw.Ctime),
		ID:    ID{Device: unix.Mkdev(raw.Dev_major, raw.Dev_minor), Number: raw.Ino, Birth: nanoseconds(raw.Btime)},
		Links: raw.Nlink,
	}, nil
}

// Clone makes a new file that shares its blocks with another until one of them changes. Few disks can.
func Clone(from, to string) error {
	source, err := os.OpenFile(from, os.O_RDONLY|unix.O_NOFOLLOW|unix.O_NONBLOCK, 0)
	if err != nil {
		return err
	}
	defer source.Close()
	clone, err := os.OpenFile(to, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return err
	}
	if err := errors.Join(unix.IoctlFileClone(int(clone.Fd()), int(source.Fd())), clone.Close()); err != nil {
		return errors.Join(err, os.Remove(to))
	}
	return nil
}

// Flush waits until all that was written to a folder's disk is on it.
func Flush(folder string) error {
	file, err := os.Open(folder)
	if err != nil {
		return err
	}
	defer file.Close()
	return unix.Syncfs(int(file.Fd()))
}
