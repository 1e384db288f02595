package trash

import (
	"errors"
	"os"

	"gander/backend/platform/disk"
)

// An item is a path in the trash at which a file may be.
type item struct {
	file string
	// info is the file in which the trash notes the origin. It is empty on macOS.
	info string
}

// TakeBack returns a file from the trash to its origin. It goes by the file's id, and so never takes another.
func TakeBack(origin string, id disk.ID) error {
	for _, candidate := range itemsFrom(origin) {
		if stat, err := disk.Lstat(candidate.file); err != nil || stat.ID != id {
			continue
		}
		if !moveIfFree(candidate.file, origin) {
			return errors.New("the bin did not give the file back")
		}
		if candidate.info == "" {
			return nil
		}
		return os.Remove(candidate.info)
	}
	return errors.New("the file cannot be seen in the bin")
}
