package disk

import (
	"os"

	"golang.org/x/sys/unix"
)

// MayBeWriting reports whether a program has a file open for writing, or that cannot be told.
func MayBeWriting(path string) bool {
	file, err := os.OpenFile(path, os.O_RDONLY|unix.O_NONBLOCK, 0)
	if err != nil {
		return true
	}
	defer file.Close()
	// A lease for reading is given only while nobody writes. It ends when the file is closed.
	_, err = unix.FcntlInt(file.Fd(), unix.F_SETLEASE, unix.F_RDLCK)
	return err != nil
}
