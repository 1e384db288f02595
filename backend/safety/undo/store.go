package undo

import (
	"bytes"
	"encoding/gob"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"sync"
	"time"

	"gander/backend/platform/disk"
	"gander/backend/platform/text"
	"gander/backend/safety/trash"
)

// A Store is the folder that holds the records and the blobs. Several processes may use one store.
type Store struct {
	root string
	// skipped reports which paths are never scanned. Gander's own files are among them, since every step changes them.
	skipped func(path string) bool
	limits  limits
	lstat   func(string) (disk.Stat, error)
	// pause is called between the steps of an undo. Tests simulate a crash there.
	pause   func()
	toTrash func(path, origin string) error

	// mu guards cachedIndex, which is the index that was read or written last.
	mu          sync.Mutex
	cachedIndex *index
}

// limits holds the sizes and times that tests change.
type limits struct {
	// folderBytes limits the copies that are made in advance for one folder.
	folderBytes int64
	// totalBytes limits the whole store.
	totalBytes int64
	// headroom is how many bytes are left free on the disk.
	headroom int64
	// files is the most that a protected folder may hold.
	files int
	// shortCall is so short a time that the user is assumed not to have saved a file within it.
	shortCall time.Duration
	// lockTimeout is how long an undo waits for another task in its folder.
	lockTimeout time.Duration
}

// New returns the store in a folder, without touching the disk. Paths for which skipped is true are never scanned.
func New(root string, skipped func(path string) bool) *Store {
	return &Store{
		root:    filepath.Join(root, "1"),
		skipped: skipped,
		lstat:   disk.Lstat,
		pause:   func() {},
		toTrash: trash.Put,
		limits: limits{
			folderBytes: 1 << 30,
			totalBytes:  10 << 30,
			headroom:    1 << 30,
			files:       500_000,
			shortCall:   500 * time.Millisecond,
			lockTimeout: 3 * time.Second,
		},
	}
}

// A Set identifies the changes of one task, by its chat and the history entry that opened the task.
// It is stored in gob, so its fields must keep their names.
type Set struct {
	Chat string
	Seq  int
	// Folder is the chat's folder now. Changes to a folder that has gone are looked for there.
	Folder string
}

func (s *Store) path(parts ...string) string {
	return filepath.Join(append([]string{s.root}, parts...)...)
}

func (s *Store) setFolder(set Set) string {
	return s.path("sets", text.ShortHash(set.Chat), strconv.Itoa(set.Seq))
}

// save replaces a file with a value in gob, which unlike JSON keeps file names that are not UTF-8.
// Gob matches fields by name and silently drops the rest, so format_test.go pins every type that is saved.
func save(path string, value any) error {
	var data bytes.Buffer
	if err := gob.NewEncoder(&data).Encode(value); err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	return disk.Replace(path, data.Bytes())
}

func load[T any](path string) (value T, err error) {
	file, err := os.Open(path)
	if err != nil {
		return value, err
	}
	defer file.Close()
	if err := gob.NewDecoder(file).Decode(&value); err != nil {
		return value, fmt.Errorf("%s: %w", path, err)
	}
	return value, nil
}

// loadIfThere returns the zero value for a file that has not been written yet.
func loadIfThere[T any](path string) (T, error) {
	value, err := load[T](path)
	if errors.Is(err, fs.ErrNotExist) {
		return value, nil
	}
	return value, err
}

// listFiles returns the paths in a folder that have an extension, or all paths if it is empty. The extension leaves out
// temporary files from a crash. A missing folder counts as empty.
func listFiles(folder, extension string) ([]string, error) {
	entries, err := os.ReadDir(folder)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	var paths []string
	for _, entry := range entries {
		if extension == "" || filepath.Ext(entry.Name()) == extension {
			paths = append(paths, filepath.Join(folder, entry.Name()))
		}
	}
	return paths, nil
}

// subfolders returns the folders in a folder, and so ignores the files that a file manager leaves there.
func subfolders(folder string) ([]string, error) {
	entries, err := os.ReadDir(folder)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	var paths []string
	for _, entry := range entries {
		if entry.IsDir() {
			paths = append(paths, filepath.Join(folder, entry.Name()))
		}
	}
	return paths, nil
}

// setFolders lists the sets of all chats.
func (s *Store) setFolders() ([]string, error) {
	chatFolders, err := subfolders(s.path("sets"))
	if err != nil {
		return nil, err
	}
	var all []string
	for _, chatFolder := range chatFolders {
		folders, err := subfolders(chatFolder)
		if err != nil {
			return nil, err
		}
		all = append(all, folders...)
	}
	return all, nil
}
