package disk

import (
	"os"

	"golang.org/x/sys/unix"
)

// renameToFree renames within a folder, unless the new name is taken.
func renameToFree(folder *os.File, from, to string) error {
	return unix.RenameatxNp(int(folder.Fd()), from, int(folder.Fd()), to, unix.RENAME_EXCL)
}
