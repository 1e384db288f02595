package disk

import (
	"io/fs"

	"golang.org/x/sys/unix"
)

// Lstat describes a name without following or opening it.
func Lstat(path string) (Stat, error) {
	var raw unix.Stat_t
	if err := unix.Lstat(path, &raw); err != nil {
		return Stat{}, &fs.PathError{Op: "stat", Path: path, Err: err}
	}
	return Stat{
		Mode:  modeOf(uint32(raw.Mode)),
		Size:  raw.Size,
		MTime: raw.Mtim.Nano(),
		CTime: raw.Ctim.Nano(),
		// The ID has no birth time: APFS never uses a number again,
		// and moves that time back when an older date is set.
		ID: ID{
			Device: uint64(raw.Dev),
			Number: raw.Ino,
		},
		Links:   uint32(raw.Nlink),
		InCloud: raw.Flags&unix.SF_DATALESS != 0,
	}, nil
}

// Clone makes a new file that shares its blocks with another until one of them changes. APFS can.
func Clone(from, to string) error { return unix.Clonefile(from, to, unix.CLONE_NOFOLLOW) }

// Flush waits until all that was written is on its disk.
func Flush(string) error { return unix.Sync() }
