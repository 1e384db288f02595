//go:build unix

package disk

import (
	"errors"
	"io/fs"

	"golang.org/x/sys/unix"
)

// Free returns how many bytes can still be written to the disk that a folder is on.
func Free(folder string) (int64, error) {
	var info unix.Statfs_t
	err := unix.Statfs(folder, &info)
	return int64(info.Bavail) * int64(info.Bsize), err //nolint:unconvert // the types differ between systems
}

// InUse reports whether an error means that another program has the file open.
func InUse(err error) bool { return errors.Is(err, unix.EBUSY) || errors.Is(err, unix.ETXTBSY) }

// CheckClosed never fails here, where an open file stands in nobody's way.
func CheckClosed(string) error { return nil }

// CrossesDisks reports whether a rename has failed because its two names are on different disks.
func CrossesDisks(err error) bool { return errors.Is(err, unix.EXDEV) }

func modeOf(raw uint32) fs.FileMode {
	mode := fs.FileMode(raw) & fs.ModePerm
	switch raw & unix.S_IFMT {
	case unix.S_IFREG:
	case unix.S_IFDIR:
		mode |= fs.ModeDir
	case unix.S_IFLNK:
		mode |= fs.ModeSymlink
	default:
		mode |= fs.ModeIrregular
	}
	for bit, flag := range [...]fs.FileMode{fs.ModeSticky, fs.ModeSetgid, fs.ModeSetuid} {
		if raw&(unix.S_ISVTX<<bit) != 0 {
			mode |= flag
		}
	}
	return mode
}
