package store

import (
	"io/fs"
	"os"
	"path/filepath"

	"gander/backend/platform/disk"
)

// Attachments is the folder of one chat's images and oversized results. It is an [fs.FS].
type Attachments string

// Attachments returns a chat's files. Reading them takes no ownership of the chat.
func (s *Store) Attachments(id string) (Attachments, error) {
	folder, err := s.folder("chats", id)
	return attachmentsIn(folder), err
}

// Attachments returns the chat's files.
func (f *File) Attachments() Attachments { return attachmentsIn(f.folder) }

func attachmentsIn(folder string) Attachments { return Attachments(filepath.Join(folder, "files")) }

// Save writes a file, and returns its full path.
func (a Attachments) Save(name string, data []byte) (string, error) {
	path := filepath.Join(string(a), name)
	if err := os.MkdirAll(string(a), 0o700); err != nil {
		return "", err
	}
	return path, disk.Replace(path, data)
}

// Open implements [fs.FS].
func (a Attachments) Open(name string) (fs.File, error) { return os.DirFS(string(a)).Open(name) }
