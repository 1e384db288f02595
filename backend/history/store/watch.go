package store

import (
	"context"
	"errors"
	"log/slog"
	"os"
	"path/filepath"
	"time"

	"github.com/fsnotify/fsnotify"
)

// debounce gathers events, since one write to the index is several to its file.
const debounce = 150 * time.Millisecond

// Watch calls changed, until ctx ends, whenever any process has written to the index.
func (s *Store) Watch(ctx context.Context, changed func()) error {
	if err := os.MkdirAll(s.root, 0o700); err != nil {
		return err
	}
	watcher, err := fsnotify.NewWatcher()
	if err != nil {
		return err
	}
	if err := watcher.Add(s.root); err != nil {
		return errors.Join(err, watcher.Close())
	}

	var due <-chan time.Time
	for {
		select {
		case event := <-watcher.Events:
			if due == nil && event.Has(fsnotify.Write) && filepath.Base(event.Name) == filepath.Base(s.index.path) {
				due = time.After(debounce)
			}
		case err := <-watcher.Errors:
			slog.Debug("changes to the index may have been missed", "error", err)
			due = time.After(debounce)
		case <-due:
			due = nil
			changed()
		case <-ctx.Done():
			return watcher.Close()
		}
	}
}
