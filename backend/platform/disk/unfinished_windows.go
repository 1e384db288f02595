package disk

import (
	"os"
	"path/filepath"

	"golang.org/x/sys/windows"
)

// renameToFree renames within a folder, unless the new name is taken.
func renameToFree(folder *os.File, from, to string) error {
	oldName, err := windows.UTF16PtrFromString(longForm(filepath.Join(folder.Name(), from)))
	if err != nil {
		return err
	}
	newName, err := windows.UTF16PtrFromString(longForm(filepath.Join(folder.Name(), to)))
	if err != nil {
		return err
	}
	return Retry(func() error { return windows.MoveFileEx(oldName, newName, 0) })
}
