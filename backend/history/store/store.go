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

	bolterrors "go.etcd.io/bbolt/errors"

	"gander/backend/chat"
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

// reindex reads the summary of a chat that the index lacks, and adds it. It reports false if the chat is not to be
// listed now.
func (s *Store) reindex(folder fs.DirEntry) (chat.Summary, bool) {
	file, err := s.Open(folder.Name())
	if chat.IsProblem(err, "problem.chatNotFound") || chat.IsProblem(err, "problem.chatBusy") {
		// Whoever holds the chat will index it.
		return chat.Summary{}, false
	}
	if err != nil {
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

var validID = regexp.MustCompile(`^[a-z0-9]+$`)

// folder returns the path of a chat's folder. It checks the id, which comes from outside.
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
