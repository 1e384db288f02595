package store

import (
	"errors"
	"io/fs"
	"os"
	"sync"

	"go.etcd.io/bbolt"
	bolterrors "go.etcd.io/bbolt/errors"
)

// A cacheFile is a database that can always be made anew from the chats. Every process shares it, so it is opened only
// for a moment.
type cacheFile struct {
	path string
	// file is held around each use, which spares this process bbolt's polling for its own lock.
	file sync.Mutex
}

// view opens the file for reading only. That spares loading the list of free pages, which grows with the file.
func (c *cacheFile) view(read func(*bbolt.Tx) error) error {
	return c.use(toRead, func(db *bbolt.DB) error { return db.View(read) })
}

// use opens the file for one operation, and removes one that fails for any reason but its lock. The caller holds the
// mutex.
func (c *cacheFile) use(how openMode, operation func(*bbolt.DB) error) error {
	err := catchDamage(func() error {
		db, err := openDB(c.path, how)
		if err != nil {
			return err
		}
		// A transaction is synced when it commits, so closing can lose nothing.
		defer db.Close()
		return operation(db)
	})
	if err != nil && !errors.Is(err, bolterrors.ErrTimeout) && !errors.Is(err, fs.ErrNotExist) {
		return errors.Join(err, os.Remove(c.path))
	}
	return err
}

// scrub overwrites the free pages, in which bbolt leaves what has been deleted.
func (c *cacheFile) scrub() error {
	c.file.Lock()
	defer c.file.Unlock()
	err := c.use(toWrite, func(db *bbolt.DB) error {
		raw, err := os.OpenFile(c.path, os.O_WRONLY, 0)
		if err != nil {
			return err
		}
		// The writes are synced below, so closing can lose nothing.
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
