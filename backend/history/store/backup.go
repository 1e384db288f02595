package store

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"

	"go.etcd.io/bbolt"

	"gander/backend/chat"
	"gander/backend/platform/disk"
)

// A chat's backups are in its own folder, so that they go when it does. There is one for each of the last days on which
// it was used.
const (
	backupsFolder = "backups"
	backupDays    = 3
	dayLayout     = "2006-01-02.db"
)

// WriteTo writes a copy of the chat's database. It may run beside any other method but Close.
func (f *File) WriteTo(w io.Writer) (written int64, err error) {
	err = f.db.View(func(tx *bbolt.Tx) (err error) {
		written, err = tx.WriteTo(w)
		return err
	})
	return written, err
}

// BackUp renews the day's backup, and drops the oldest. It may run beside any other method but Close.
func (f *File) BackUp(now time.Time) error {
	folder := filepath.Join(f.folder, backupsFolder)
	fresh := filepath.Join(folder, "new")
	if err := os.MkdirAll(folder, 0o700); err != nil {
		return err
	}
	file, err := os.OpenFile(fresh, os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o600)
	if err != nil {
		return err
	}
	_, err = f.WriteTo(file)
	if err := errors.Join(err, file.Sync(), file.Close()); err != nil {
		return errors.Join(err, os.Remove(fresh))
	}
	today := filepath.Join(folder, now.Format(dayLayout))
	if err := disk.Rename(fresh, today); err != nil {
		return err
	}
	kept := 0
	for _, old := range backupsOf(f.folder) {
		// A backup from a clock that was ahead would pass for the latest for ever.
		if old <= today && kept < backupDays {
			kept++
		} else {
			err = errors.Join(err, os.Remove(old))
		}
	}
	return err
}

// backupsOf returns the paths of a chat's backups, the latest first.
func backupsOf(folder string) (paths []string) {
	// A folder that cannot be listed holds no backup that could be used.
	files, _ := os.ReadDir(filepath.Join(folder, backupsFolder))
	for _, file := range slices.Backward(files) {
		if _, err := time.Parse(dayLayout, file.Name()); err == nil {
			paths = append(paths, filepath.Join(folder, backupsFolder, file.Name()))
		}
	}
	return paths
}

// damaged returns the problem for a chat that cannot be read, which offers its backup if it has one.
func damaged(folder string, cause error) error {
	for _, backup := range backupsOf(folder) {
		if info, err := os.Stat(backup); err == nil {
			return chat.NewProblem("problem.chatDamaged", "time", info.ModTime().Format("2006-01-02 15:04")).
				Offer(chat.RemedyBackup).
				Because(cause)
		}
	}
	return chat.NewProblem("problem.chatUnreadable", "path", folder).Because(cause)
}

// Recover sets a damaged chat's file aside, and puts the latest backup that can be read in its place.
func (s *Store) Recover(id string) error {
	file, err := s.Open(id)
	if err == nil {
		file.Close()
	}
	if !chat.IsProblem(err, "problem.chatDamaged") {
		return err
	}
	// Open has checked the id.
	folder, _ := s.folder("chats", id)
	path := filepath.Join(folder, "chat.db")
	damagedPath := damagedPathIn(folder)
	if err := disk.Rename(path, damagedPath); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return unwritable(err)
	}
	for _, backup := range backupsOf(folder) {
		var data []byte
		data, err = os.ReadFile(backup)
		if err == nil {
			err = os.WriteFile(path, data, 0o600)
		}
		if err == nil {
			file, err = s.Open(id)
		}
		if err == nil {
			s.index.put(file.Summary())
			file.Close()
			return nil
		}
	}
	// If the damaged file cannot be moved back, it is still kept under its other name.
	_ = disk.Rename(damagedPath, path)
	return chat.NewProblem("problem.chatUnreadable", "path", folder).Because(err)
}

func damagedPathIn(folder string) string {
	return filepath.Join(folder, "chat.db.damaged-"+time.Now().Format("20060102-150405"))
}

// Import moves in the folder of a chat from a backup, unless that chat is here and can be read. adapt fits it to this
// computer.
func (s *Store) Import(from string, adapt func(*chat.View) error) (adopted bool, _ error) {
	id := filepath.Base(from)
	folder, err := s.folder("chats", id)
	if err != nil {
		return false, err
	}
	here := s.Has(id)
	if here && !s.isUnreadable(id) {
		return false, nil
	}
	file, err := open(from, s.index, migrations())
	if err != nil && here {
		// The backup's copy cannot be read either, so it is no better.
		return false, nil
	}
	if err == nil {
		err = file.rewrite(adapt)
		file.Close()
		if err != nil {
			return false, err
		}
	}
	if !here {
		return true, errors.Join(os.MkdirAll(filepath.Dir(folder), 0o700), disk.Rename(from, folder))
	}
	if err := replaceIn(folder, from); err != nil {
		return false, err
	}
	s.index.put(file.Summary())
	return true, nil
}

func (s *Store) isUnreadable(id string) bool {
	file, err := s.Open(id)
	if err == nil {
		file.Close()
	}
	return chat.IsProblem(err, "problem.chatDamaged") || chat.IsProblem(err, "problem.chatUnreadable") ||
		chat.IsProblem(err, "problem.chatNotFound")
}

// replaceIn sets a chat's database aside for another, and keeps the files that only the old one had.
func replaceIn(folder, from string) error {
	path := filepath.Join(folder, "chat.db")
	theirs := string(attachmentsIn(from))
	ours := string(attachmentsIn(folder))
	if err := disk.Rename(path, damagedPathIn(folder)); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	err := os.MkdirAll(ours, 0o700)
	// Most chats have no attachments. Any that cannot be listed are still in the backup's archive.
	files, _ := os.ReadDir(theirs)
	for _, file := range files {
		err = errors.Join(err, disk.Rename(filepath.Join(theirs, file.Name()), filepath.Join(ours, file.Name())))
	}
	return errors.Join(err, disk.Rename(filepath.Join(from, "chat.db"), path))
}

// rewrite applies a change to a chat's summary and stored entries. It is only for a chat that is being imported.
func (f *File) rewrite(change func(*chat.View) error) error {
	view := chat.View{Summary: f.summary, Entries: f.entries}
	if err := change(&view); err != nil {
		return err
	}
	f.summary = view.Summary
	f.entries = view.Entries
	return f.db.Update(func(tx *bbolt.Tx) error {
		err := putMeta(tx, summaryKey, f.summary)
		for _, entry := range f.entries {
			err = errors.Join(err, putEntry(tx.Bucket([]byte(entriesBucket)), entry))
		}
		return err
	})
}
