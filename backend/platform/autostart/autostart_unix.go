//go:build unix

package autostart

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
)

func add(program string) error {
	if err := os.MkdirAll(filepath.Dir(itemPath()), 0o700); err != nil {
		return err
	}
	return os.WriteFile(itemPath(), []byte(item(program)), 0o644)
}

func remove() error {
	if err := os.Remove(itemPath()); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}
