package store

import (
	"errors"
	"io/fs"
	"os"
	"sync"

	"go.etcd.io/bbolt"
	bolterrors "go.etcd.io/bbolt/errors"
)

// A cacheFile file can always be made anew from the chats. Every process shares it, so it is opened only for a moment.
type cacheFile struct {
	path string
	file sync.Mutex // spares this process bbolt's polling for its own lock
}

// view is for reading only, which spares loading the list of free pages. That grows with the file.
func (d *cacheFile) view(read func(*bbolt.Tx) error) error {
	return d.use(toRead, func(db *bbolt.DB) error { return db.View(read) })
}

// use opens the file for one operation, and removes one that fails for any reason but its lock. The caller holds the
// mutex.
func (d *cacheFile) use(how openMode, operation func(*bbolt.DB) error) error {
	err := catchDamage(func() error {
		db, err := openDB(d.path, how)
		if err != nil {
			return err
		}
		defer db.Close()
		return operation(db)
	})
	if err != nil && !errors.Is(err, bolterrors.ErrTimeout) && !errors.Is(err, fs.ErrNotExist) {
		return errors.Join(err, os.Remove(d.path))
	}
	return err
}

// scrub overwrites the free pages, in which bbolt leaves what has been deleted.
func (d *cacheFile) scrub() error {
	d.file.Lock()
	defer d.file.Unlock()
	err := d.use(toWrite, func(db *bbolt.DB) error {
		raw, err := os.OpenFile(d.path, os.O_WRONLY, 0)
		if err != nil {
			return err
		}
		defer raw.Close()
		blank := make([]byte, db.Info().PageSize)
		return db.View(func(tx *bbolt.Tx) error {
			for id := 2; ; id++ {
				page, err := tx.Page(id)
				if page != nil && page.Type == "free" {
					_, err = raw.WriteAt(blank, int64(id)*int64(len(blank)))
				}
				if page == nil || err != nil {
					return errors.Join(err, raw.Sync())
				}
			}
		})
	})
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	return err
}
