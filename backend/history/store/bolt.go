package store

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"runtime/debug"
	"time"

	"go.etcd.io/bbolt"
)

// lockWait is long enough for another process to finish a short read of a file, and short enough not to seem stuck.
const lockWait = 500 * time.Millisecond

var errDamaged = errors.New("damaged database")

// An openMode is how a database is opened.
type openMode int

const (
	toWrite openMode = iota
	toCreate
	toRead
)

func openDB(path string, how openMode) (db *bbolt.DB, err error) {
	if how != toRead {
		if err := checkFreeList(path); err != nil {
			return nil, err
		}
	}
	var file *os.File
	// bbolt opens backups through this too.
	openFile := func(name string, flag int, mode os.FileMode) (_ *os.File, err error) {
		if how != toCreate && name == path {
			flag &^= os.O_CREATE
		}
		file, err = os.OpenFile(name, flag, mode)
		return file, err
	}
	err = catchDamage(func() (err error) {
		options := &bbolt.Options{Timeout: lockWait, OpenFile: openFile, ReadOnly: how == toRead}
		db, err = bbolt.Open(path, 0o600, options)
		return err
	})
	// After a panic bbolt still holds the lock, and the file would seem busy from then on.
	if errors.Is(err, errDamaged) {
		err = errors.Join(err, unlock(file), file.Close())
	}
	return db, err
}

// catchDamage turns the panics and memory faults with which bbolt meets a damaged file into errors.
func catchDamage(read func() error) (err error) {
	defer debug.SetPanicOnFault(debug.SetPanicOnFault(true))
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("%w: %v", errDamaged, cause)
		}
	}()
	return read()
}

func put(bucket *bbolt.Bucket, key []byte, value any) error {
	data, err := json.Marshal(value)
	if err != nil {
		return err
	}
	return bucket.Put(key, data)
}
