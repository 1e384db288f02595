package trash

import (
	"errors"
	"os"

	"gander/backend/platform/disk"
)

// An item is a place in the bin where a file may be, with the note that the bin keeps on it, if it keeps one.
type item struct{ file, note string }

// TakeBack returns a file from the bin to its origin. It goes by the file's id, and so never takes another.
func TakeBack(origin string, id disk.ID) error {
	for _, candidate := range itemsFrom(origin) {
		if stat, err := disk.Lstat(candidate.file); err != nil || stat.ID != id {
			continue
		}
		if !moveIfFree(candidate.file, origin) {
			return errors.New("the bin did not give the file back")
		}
		if candidate.note == "" {
			return nil
		}
		return os.Remove(candidate.note)
	}
	return errors.New("the file cannot be seen in the bin")
}
