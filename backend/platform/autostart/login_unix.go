//go:build unix

package autostart

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
)

func add(program string) error {
	return cmp.Or(os.MkdirAll(filepath.Dir(itemPath()), 0o700), os.WriteFile(itemPath(), []byte(item(program)), 0o644))
}

func remove() error {
	if err := os.Remove(itemPath()); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}
