package store

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"

	"gander/backend/chat"
	"gander/backend/platform/disk"
)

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
	// Listing adds the chat to the index.
	_, err := s.List()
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

// purgeSubTasks deletes the sub-tasks of some chats. It knows them by their ids, which end in their parents'.
func (s *Store) purgeSubTasks(parents []string) (ids []string, err error) {
	if parents == nil {
		return nil, nil
	}
	folders, err := s.chatFolders()
	for _, folder := range folders {
		id := folder.Name()
		parent, _ := chat.SplitSubTaskID(id)
		if parent != "" && slices.Contains(parents, parent) {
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
	err = os.Chtimes(source, time.Time{}, time.Now())
	if err == nil {
		err = disk.Rename(source, filepath.Join(s.root, to, id))
	}
	if errors.Is(err, fs.ErrNotExist) {
		return notFound()
	}
	if err != nil {
		return unwritable(err)
	}
	return nil
}
