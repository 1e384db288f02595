package store

import (
	"encoding/json"
	"errors"
	"io/fs"
	"log/slog"
	"maps"
	"slices"
	"sync"

	"go.etcd.io/bbolt"

	"gander/backend/chat"
)

const summariesBucket = "summaries"

// The index holds a copy of each chat's summary, so that listing need not open
// them all. Every process shares it, so it is opened only for a moment, and
// written in the background, off the path of a step. It can always be rebuilt.
type index struct {
	cacheFile
	writers sync.WaitGroup

	mu sync.Mutex
	// pending holds the summaries still to be written. A nil one removes its chat. The lock of the file is taken before
	// mu.
	pending map[string]*chat.Summary
}

func (x *index) put(summary chat.Summary) { x.queue(summary.ID, &summary) }

func (x *index) remove(id string) { x.queue(id, nil) }

func (x *index) wait() { x.writers.Wait() }

func (x *index) queue(id string, summary *chat.Summary) {
	x.mu.Lock()
	defer x.mu.Unlock()
	if x.pending == nil {
		x.pending = map[string]*chat.Summary{}
	}
	x.pending[id] = summary
	x.writers.Go(func() {
		x.file.Lock()
		defer x.file.Unlock()
		x.flush()
	})
}

// flush writes what is pending. What it cannot write stays pending for the next time.
func (x *index) flush() (written bool) {
	x.mu.Lock()
	batch := maps.Clone(x.pending)
	x.mu.Unlock()
	if len(batch) == 0 {
		return true
	}
	err := x.use(toCreate, func(db *bbolt.DB) error {
		return db.Update(func(tx *bbolt.Tx) (err error) {
			for id, summary := range batch {
				err = errors.Join(err, putSummary(tx, id, summary))
			}
			return err
		})
	})
	if err != nil {
		slog.Warn("the chat index was not updated", "error", err)
		return false
	}
	x.mu.Lock()
	defer x.mu.Unlock()
	maps.DeleteFunc(x.pending, func(id string, summary *chat.Summary) bool {
		written, ok := batch[id]
		return ok && written == summary
	})
	return true
}

// read returns the summaries by id. An index that cannot be read is an empty one.
func (x *index) read() map[string]chat.Summary {
	x.file.Lock()
	defer x.file.Unlock()
	summaries := map[string]chat.Summary{}
	err := x.view(func(tx *bbolt.Tx) error {
		bucket := tx.Bucket([]byte(summariesBucket))
		if bucket == nil {
			return nil
		}
		return bucket.ForEach(func(id, value []byte) error {
			var summary chat.Summary
			if json.Unmarshal(value, &summary) == nil {
				summaries[string(id)] = summary
			}
			return nil
		})
	})
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		slog.Warn("the chat index was not read", "error", err)
	}

	x.mu.Lock()
	defer x.mu.Unlock()
	for id, summary := range x.pending {
		if summary != nil {
			summaries[id] = *summary
		}
	}
	return summaries
}

func (x *index) hasAll(folders []fs.DirEntry) (all bool) {
	x.file.Lock()
	defer x.file.Unlock()
	err := x.view(func(tx *bbolt.Tx) error {
		summaries := tx.Bucket([]byte(summariesBucket))
		isMissing := func(folder fs.DirEntry) bool { return summaries.Get([]byte(folder.Name())) == nil }
		all = summaries != nil && tx.Bucket([]byte(completeBucket)) != nil && !slices.ContainsFunc(folders, isMissing)
		return nil
	})
	return all && err == nil
}

// markComplete notes that every chat has been entered.
func (x *index) markComplete() {
	x.file.Lock()
	defer x.file.Unlock()
	if !x.flush() {
		return
	}
	// If the mark cannot be written, the next page is only made the slow way too.
	_ = x.use(toWrite, func(db *bbolt.DB) error {
		tx, err := db.Begin(true)
		if err != nil {
			return err
		}
		if _, err := tx.CreateBucket([]byte(completeBucket)); err != nil {
			// The mark is there already, and a write would wake every watcher.
			return tx.Rollback()
		}
		return tx.Commit()
	})
}
