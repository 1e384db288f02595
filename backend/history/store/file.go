package store

import (
	"encoding/binary"
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"

	"gander/backend/platform/disk"

	"go.etcd.io/bbolt"
	bolterrors "go.etcd.io/bbolt/errors"

	"gander/backend/chat"
)

const (
	metaBucket    = "meta"
	entriesBucket = "entries"
	formatKey     = "format"
	summaryKey    = "summary"
)

// A File is one open chat. It is not safe for concurrent use.
type File struct {
	folder  string
	db      *bbolt.DB
	index   *index
	summary chat.Summary
	entries []chat.Entry
	// unsaved counts the entries at the end that are not on disk yet.
	unsaved int
}

// create makes a chat's database. It gives the file its name last, so that a crash leaves nothing that looks like a
// damaged chat.
func create(folder string, summary chat.Summary, index *index) (*File, error) {
	fresh := filepath.Join(folder, "new.db")
	path := filepath.Join(folder, "chat.db")
	db, err := openDB(fresh, toCreate)
	if err != nil {
		return nil, unwritable(err)
	}
	err = db.Update(func(tx *bbolt.Tx) error {
		_, metaErr := tx.CreateBucket([]byte(metaBucket))
		_, entriesErr := tx.CreateBucket([]byte(entriesBucket))
		if err := errors.Join(metaErr, entriesErr); err != nil {
			return err
		}
		return errors.Join(putMeta(tx, formatKey, len(migrations())+1), putMeta(tx, summaryKey, summary))
	})
	err = errors.Join(err, db.Close())
	if err == nil {
		err = disk.Rename(fresh, path)
	}
	if err == nil {
		db, err = openDB(path, toWrite)
	}
	if err != nil {
		return nil, unwritable(err)
	}
	index.put(summary)
	return &File{folder: folder, db: db, index: index, summary: summary}, nil
}

func open(folder string, index *index, steps []migration) (*File, error) {
	file := &File{folder: folder, index: index}
	err := catchDamage(func() (err error) {
		path := filepath.Join(folder, "chat.db")
		file.db, err = openDB(path, toWrite)
		if isReadOnly(err) {
			// A read-only chat can still be shown and exported.
			file.db, err = openDB(path, toRead)
		}
		if err != nil {
			return err
		}
		if err := migrate(file.db, steps); err != nil {
			return err
		}
		return file.db.View(file.load)
	})
	if err == nil {
		return file, nil
	}
	if file.db != nil {
		file.Close()
	}
	_, isProblem := errors.AsType[*chat.Problem](err)
	switch {
	case isProblem:
		return nil, err
	case errors.Is(err, fs.ErrNotExist) && backupsOf(folder) == nil:
		return nil, notFound()
	case errors.Is(err, bolterrors.ErrTimeout):
		return nil, chat.NewProblem("problem.chatBusy")
	case isReadOnly(err):
		return nil, unwritable(err)
	default:
		return nil, damaged(folder, err)
	}
}

func (f *File) load(tx *bbolt.Tx) error {
	if err := getMeta(tx, summaryKey, &f.summary); err != nil {
		return err
	}
	return tx.Bucket([]byte(entriesBucket)).ForEach(func(_, value []byte) error {
		var entry chat.Entry
		err := json.Unmarshal(value, &entry)
		f.entries = append(f.entries, entry)
		return err
	})
}

// Close gives up ownership. Every write was synced when it was made, so nothing can be lost here.
func (f *File) Close() { _ = f.db.Close() }

// Summary returns the chat without its history.
func (f *File) Summary() chat.Summary { return f.summary }

// Entries returns the history. Callers must not change it.
func (f *File) Entries() []chat.Entry { return slices.Clip(f.entries) }

// Append numbers the entries in place, dates the new ones, and writes them, all or none.
// It reports whether they changed the summary.
//
// A Context by itself is written with whatever comes next. It matters only to the reply that follows it,
// and so a step waits for the disk twice and not three times.
func (f *File) Append(entries []chat.Entry) (bool, error) {
	summary := f.summary
	changed := false
	now := time.Now()
	for i := range entries {
		entries[i].Seq = len(f.entries) + i + 1
		if entries[i].Time.IsZero() {
			entries[i].Time = now
		}
		changed = summary.Apply(entries[i]) || changed
	}
	if len(entries) == 1 && entries[0].Context != "" {
		f.entries = append(f.entries, entries...)
		f.unsaved++
		return false, nil
	}
	err := f.db.Update(func(tx *bbolt.Tx) error {
		bucket := tx.Bucket([]byte(entriesBucket))
		// Keys only ever rise, so pages need no room in between.
		bucket.FillPercent = 1
		for _, entry := range slices.Concat(f.entries[len(f.entries)-f.unsaved:], entries) {
			if err := putEntry(bucket, entry); err != nil {
				return err
			}
		}
		if !changed {
			return nil
		}
		return putMeta(tx, summaryKey, summary)
	})
	if err != nil {
		return false, unwritable(err)
	}
	f.entries = append(f.entries, entries...)
	f.summary = summary
	f.unsaved = 0
	if changed {
		f.index.put(summary)
	}
	return changed, nil
}

// SetSummary writes what no entry records, such as the title.
func (f *File) SetSummary(summary chat.Summary) error {
	if err := f.db.Update(func(tx *bbolt.Tx) error { return putMeta(tx, summaryKey, summary) }); err != nil {
		return unwritable(err)
	}
	f.summary = summary
	f.index.put(summary)
	return nil
}

func putEntry(bucket *bbolt.Bucket, entry chat.Entry) error {
	return put(bucket, binary.BigEndian.AppendUint64(nil, uint64(entry.Seq)), entry)
}

func putMeta(tx *bbolt.Tx, key string, value any) error {
	return put(tx.Bucket([]byte(metaBucket)), []byte(key), value)
}

func getMeta(tx *bbolt.Tx, key string, into any) error {
	meta := tx.Bucket([]byte(metaBucket))
	if meta == nil {
		// Gander was killed while it made the chat, before the first message.
		return os.ErrNotExist
	}
	return json.Unmarshal(meta.Get([]byte(key)), into)
}
