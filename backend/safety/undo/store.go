// Package undo records what calls do to folders, and takes it back.
//
// Around each call that may write, a [Watch] notes how the files were, keeps what
// could be lost, and afterwards writes down what differs. The records of one task
// make a set, whose net changes can be undone and redone, all or some.
package undo

import (
	"bytes"
	"crypto/sha256"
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
	"gander/backend/safety/trash"
)

// A Store is the folder that holds the records and the kept files. Several processes may use one.
type Store struct {
	root string
	// skipped are never looked at, since Gander's own files change with every step.
	skipped func(path string) bool
	limits  limits
	lstat   func(string) (disk.Stat, error)
	// pause is called between the steps of an undo, where tests end the process.
	pause func()
	toBin func(path, origin string) error

	mu     sync.Mutex
	latest *index // of the folder that was protected last
}

type limits struct {
	budget   int64 // of copies, for one folder
	total    int64
	headroom int64 // that is left free on the disk
	files    int   // in a folder that is protected
	// instant is so short that nobody is taken to have saved a file within it.
	instant time.Duration
	// patience is how long an undo waits for another task in its folder.
	patience time.Duration
}

// New returns the store in a folder, and touches nothing yet. What skipped names is left out of every folder.
func New(root string, skipped func(path string) bool) *Store {
	return &Store{
		root:    filepath.Join(root, "1"),
		skipped: skipped,
		lstat:   disk.Lstat,
		pause:   func() {},
		toBin:   trash.Put,
		limits: limits{
			budget:   1 << 30,
			total:    10 << 30,
			headroom: 1 << 30,
			files:    500_000,
			instant:  500 * time.Millisecond,
			patience: 3 * time.Second,
		},
	}
}

// A Set names the changes of one task: its chat, and the entry that opened it.
type Set struct {
	Chat string
	Seq  int
	// Folder is the chat's folder now. Changes to a folder that has gone are looked for there.
	Folder string
}

func (s *Store) path(parts ...string) string {
	return filepath.Join(append([]string{s.root}, parts...)...)
}

func (s *Store) folderOf(set Set) string {
	return s.path("sets", nameFor(set.Chat), strconv.Itoa(set.Seq))
}

func nameFor(text string) string { return fmt.Sprintf("%.16x", sha256.Sum256([]byte(text))) }

// Files are in gob, which unlike JSON keeps a name that is not UTF-8.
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

// matching lists the paths in a folder that end alike, which leaves out what a crash left half written.
// A folder that is missing is empty.
func matching(folder, ending string) ([]string, error) {
	entries, err := os.ReadDir(folder)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	var paths []string
	for _, entry := range entries {
		if ending == "" || filepath.Ext(entry.Name()) == ending {
			paths = append(paths, filepath.Join(folder, entry.Name()))
		}
	}
	return paths, nil
}

// subfolders leaves out the files that a file manager drops into the folders it shows.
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
