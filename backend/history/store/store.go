// Package store keeps chats on disk: a folder with a bbolt file for each chat,
// one index that lists them, and one that finds their words.
//
// With a file for each chat, bbolt's lock says which process owns a chat,
// deleting leaves no text in free pages, and damage stays in one chat.
package store

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"syscall"
	"time"

	bolterrors "go.etcd.io/bbolt/errors"

	"gander/backend/chat"
	"gander/backend/platform/disk"
)

// A Store is the folder of chats.
type Store struct {
	root   string
	index  *index
	search *cacheFile
}

// New returns the store under root. It touches nothing until it is used.
func New(root string) *Store {
	return &Store{
		root:   root,
		index:  &index{cacheFile: cacheFile{path: filepath.Join(root, "index.db")}},
		search: &cacheFile{path: filepath.Join(root, "search.db")},
	}
}

// Close waits until the index is up to date.
func (s *Store) Close() { s.index.wait() }

// Create makes a new chat, and returns it open.
func (s *Store) Create(summary chat.Summary) (*File, error) {
	folder, err := s.folder("chats", summary.ID)
	if err != nil {
		return nil, err
	}
	// The folder must be new, because a failure below removes it.
	if err := errors.Join(os.MkdirAll(filepath.Dir(folder), 0o700), os.Mkdir(folder, 0o700)); err != nil {
		return nil, unwritable(err)
	}
	file, err := create(folder, summary, s.index)
	if err != nil {
		return nil, errors.Join(err, os.RemoveAll(folder))
	}
	return file, nil
}

// Open takes ownership of a chat until the file is closed. It fails with
// "problem.chatBusy" if another process holds on to it.
func (s *Store) Open(id string) (*File, error) {
	folder, err := s.folder("chats", id)
	if err != nil {
		return nil, err
	}
	return open(folder, s.index, migrations())
}

// Has reports whether a chat exists, whoever holds it.
func (s *Store) Has(id string) bool {
	folder, err := s.folder("chats", id)
	if err == nil {
		_, err = os.Stat(folder)
	}
	return err == nil
}

// List returns the summary of every chat, in no order. The chats' folders are
// the truth: one that the index lacks is read and added.
func (s *Store) List() ([]chat.Summary, error) {
	folders, err := s.chatFolders()
	if err != nil {
		return nil, err
	}
	indexed := s.index.read()
	summaries := make([]chat.Summary, 0, len(folders))
	for _, folder := range folders {
		if summary, ok := indexed[folder.Name()]; ok {
			summaries = append(summaries, summary)
		} else if summary, ok := s.reindex(folder); ok {
			summaries = append(summaries, summary)
		}
	}
	s.index.markComplete()
	return summaries, nil
}

// IndexMissing adds the chats that the index lacks, and is quick when there are none.
func (s *Store) IndexMissing() error {
	folders, err := s.chatFolders()
	if err == nil && !s.index.hasAll(folders) {
		_, err = s.List()
	}
	return err
}

func (s *Store) chatFolders() ([]fs.DirEntry, error) {
	folders, err := os.ReadDir(filepath.Join(s.root, "chats"))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, chat.NewProblem("problem.storeUnreadable").Because(err)
	}
	return slices.DeleteFunc(folders, func(entry fs.DirEntry) bool { return !entry.IsDir() }), nil
}

func (s *Store) reindex(folder fs.DirEntry) (chat.Summary, bool) {
	file, err := s.Open(folder.Name())
	if chat.IsProblem(err, "problem.chatNotFound") || chat.IsProblem(err, "problem.chatBusy") {
		return chat.Summary{}, false // whoever holds it will index it
	} else if err != nil {
		// A chat that cannot be read is listed all the same; opening it says why.
		summary := chat.Summary{ID: folder.Name(), State: chat.StateFailed}
		if info, err := folder.Info(); err == nil {
			summary.Updated = info.ModTime()
		}
		s.index.put(summary)
		return summary, true
	}
	defer file.Close()
	s.index.put(file.Summary())
	return file.Summary(), true
}

// Trash takes a chat that nobody has open off the list, until [Store.Undelete] or [Store.Purge].
func (s *Store) Trash(id string) error {
	if err := s.move(id, "chats", "trash"); err != nil {
		return err
	}
	s.index.remove(id)
	return nil
}

// Undelete puts a trashed chat back.
func (s *Store) Undelete(id string) error {
	if err := s.move(id, "trash", "chats"); err != nil {
		return err
	}
	_, err := s.List() // which enters it
	return err
}

// Purge deletes for good the chats that were trashed at least age ago, and returns their ids.
func (s *Store) Purge(age time.Duration) ([]string, error) {
	trashed, err := os.ReadDir(filepath.Join(s.root, "trash"))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	var ids []string
	for _, folder := range trashed {
		if info, statErr := folder.Info(); statErr == nil && time.Since(info.ModTime()) >= age {
			err = errors.Join(err, os.RemoveAll(filepath.Join(s.root, "trash", folder.Name())))
			ids = append(ids, folder.Name())
		}
	}
	subTasks, subErr := s.purgeSubTasks(ids)
	return ids, errors.Join(err, subErr, s.Erase(append(subTasks, ids...)...))
}

// purgeSubTasks knows them by their ids, which end in their parents'.
func (s *Store) purgeSubTasks(parents []string) (ids []string, err error) {
	if parents == nil {
		return nil, nil
	}
	folders, _ := os.ReadDir(filepath.Join(s.root, "chats")) // then there are none
	for _, folder := range folders {
		id := folder.Name()
		callLength := len(chat.NewCallID())
		if len(id) > callLength && slices.Contains(parents, id[callLength:]) {
			ids = append(ids, id)
			err = errors.Join(err, os.RemoveAll(filepath.Join(s.root, "chats", id)))
			s.index.remove(id)
		}
	}
	return ids, err
}

func (s *Store) move(id, from, to string) error {
	source, err := s.folder(from, id)
	if err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Join(s.root, to), 0o700); err != nil {
		return unwritable(err)
	}
	// Purge goes by the folder's date, so that is set before the folder arrives.
	if err = os.Chtimes(source, time.Time{}, time.Now()); err == nil {
		err = disk.Rename(source, filepath.Join(s.root, to, id))
	}
	if errors.Is(err, fs.ErrNotExist) {
		return notFound()
	} else if err != nil {
		return unwritable(err)
	}
	return nil
}

var validID = regexp.MustCompile(`^[a-z0-9]+$`)

// folder checks the id, which comes from outside and becomes part of a path.
func (s *Store) folder(parent, id string) (string, error) {
	if !validID.MatchString(id) {
		return "", notFound()
	}
	return filepath.Join(s.root, parent, id), nil
}

func notFound() error { return chat.NewProblem("problem.chatNotFound") }

func isReadOnly(err error) bool {
	return errors.Is(err, fs.ErrPermission) || errors.Is(err, syscall.EROFS) ||
		errors.Is(err, bolterrors.ErrDatabaseReadOnly)
}

func unwritable(err error) error {
	if isReadOnly(err) {
		return chat.NewProblem("problem.storeReadOnly").Because(err)
	}
	return chat.NewProblem("problem.storeUnwritable").Because(err)
}
