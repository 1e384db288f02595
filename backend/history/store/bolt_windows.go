package store

import (
	"encoding/binary"
	"errors"
	"fmt"
	"os"

	"go.etcd.io/bbolt"
	bolterrors "go.etcd.io/bbolt/errors"
)

// unlock has nothing to do: here the lock ends when the file is closed.
func unlock(*os.File) error { return nil }

// These are two offsets in bbolt's file format, and the mark of its list of free pages.
const (
	freeListInMeta = 48
	kindInPage     = 8
	freeListKind   = 0x10
)

// checkFreeList finds the damage at which bbolt would panic as it opens a file for writing. Here it would
// have lengthened the file by then, and would leave it mapped, so that it could not be deleted.
func checkFreeList(path string) error {
	db, err := openDB(path, toRead)
	if errors.Is(err, bolterrors.ErrTimeout) {
		return err
	}
	if err != nil {
		// Opening the file for writing either creates it, or fails in the same way.
		return nil
	}
	defer db.Close()
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	return db.View(func(tx *bbolt.Tx) error {
		var faults error
		numberAt := func(offset int64) int64 {
			var number [8]byte
			_, err := file.ReadAt(number[:], offset)
			faults = errors.Join(faults, err)
			return int64(binary.NativeEndian.Uint64(number[:]))
		}
		pageSize := int64(db.Info().PageSize)
		list := numberAt(int64(tx.ID()%2)*pageSize + freeListInMeta)
		if uint16(numberAt(list*pageSize+kindInPage)) != freeListKind || faults != nil {
			return fmt.Errorf("%w: its list of free pages is missing", errDamaged)
		}
		return nil
	})
}
