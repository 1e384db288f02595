package undo

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"gander/backend/platform/disk"
)

// openRoots are the folders that an undo works in. Every operation goes through [os.Root], since a command may have
// left symbolic links anywhere.
type openRoots []*os.Root

func openAll(paths []string) (openRoots, error) {
	var roots openRoots
	for _, path := range paths {
		root, err := os.OpenRoot(path)
		if err != nil {
			roots.close()
			return nil, err
		}
		roots = append(roots, root)
	}
	return roots, nil
}

func (r openRoots) close() {
	for _, root := range r {
		// Nothing is written through a root's own handle, so closing it cannot lose data.
		_ = root.Close()
	}
}

// of returns the root that a path lies in, and its name there. Any other path gets a name that the root refuses.
func (r openRoots) of(path string) (*os.Root, string) {
	for _, root := range r {
		if disk.Within(path, root.Name()) {
			// Rel cannot fail for a path inside the root.
			name, _ := filepath.Rel(root.Name(), path)
			return root, name
		}
	}
	return r[0], path
}

func (r openRoots) has(path string) bool {
	root, name := r.of(path)
	_, err := root.Lstat(name)
	return err == nil
}

func (r openRoots) remove(path string) error {
	root, name := r.of(path)
	return root.Remove(name)
}

func (r openRoots) chmod(path string, mode fs.FileMode) error {
	root, name := r.of(path)
	return root.Chmod(name, mode)
}

func (r openRoots) makeParents(path string) error {
	root, name := r.of(path)
	return root.MkdirAll(filepath.Dir(name), 0o777)
}

func (r openRoots) rename(from, to string) error {
	source, fromName := r.of(from)
	target, toName := r.of(to)
	if source == target {
		return source.Rename(fromName, toName)
	}
	// No root spans both, so their links are checked here.
	if !disk.Within(disk.Real(filepath.Dir(from)), source.Name()) ||
		!disk.Within(disk.Real(filepath.Dir(to)), target.Name()) {
		return fmt.Errorf("a link leads %s or %s out of its folder", from, to)
	}
	return os.Rename(from, to)
}
