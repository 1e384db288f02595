// Package sharedfile reads and rewrites small files that several Gander
// processes use at once.
package sharedfile

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"

	"gander/backend/platform/disk"
)

const (
	maxBytes = 4 << 20
	// lockWait is longer than a lock's holder waits for the keychain.
	lockWait = 30 * time.Second
)

var errTooLarge = fmt.Errorf("the file is larger than the limit of %d MB", maxBytes>>20)

// Read returns the file's contents, which are empty if it does not exist.
func Read(path string) ([]byte, error) {
	info, err := os.Stat(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	if err == nil && info.Size() > maxBytes {
		return nil, errTooLarge
	}
	var data []byte
	err = disk.Retry(func() (err error) {
		data, err = os.ReadFile(path)
		return err
	})
	return data, err
}

// Lock takes the lock that goes with a path, against other processes and other goroutines.
func Lock(ctx context.Context, path string) (unlock func(), err error) {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return nil, err
	}
	ctx, cancel := context.WithTimeout(ctx, lockWait)
	defer cancel()
	lock := flock.New(path + ".lock")
	if _, err := lock.TryLockContext(ctx, 5*time.Millisecond); err != nil {
		return nil, fmt.Errorf("lock %s: %w", path, err)
	}
	// The lock file holds no data, so a failed close loses nothing.
	return func() { _ = lock.Close() }, nil
}

// Update replaces the contents with what change makes of them, under a lock
// and in one step. A new file is readable by its owner only.
func Update(path string, change func(old []byte) ([]byte, error)) error {
	unlock, err := Lock(context.Background(), path)
	if err != nil {
		return err
	}
	defer unlock()

	old, err := Read(path)
	if err != nil {
		return err
	}
	changed, err := change(old)
	if err != nil || bytes.Equal(changed, old) {
		return err
	}
	if len(changed) > maxBytes {
		// A larger file could never be read again.
		return errTooLarge
	}
	// People who keep their settings elsewhere leave a link here, which must stay one.
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target
	}
	return disk.Replace(path, changed)
}
