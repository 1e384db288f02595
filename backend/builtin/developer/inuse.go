package developer

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"gander/backend/builtin/filetool"
	"gander/backend/extension/tool"
	"gander/backend/platform/disk"
)

// whenAllClosed is like [filetool.WhenClosed], but also takes a folder, in which it finds the file that is open.
func whenAllClosed(ctx context.Context, call tool.Invocation, path string, change func() error) error {
	if !isFolder(path) {
		return filetool.WhenClosed(ctx, call, path, change)
	}
	for _, document := range openInOffice(path) {
		if err := filetool.WhenClosed(ctx, call, document, func() error { return nil }); err != nil {
			return err
		}
	}
	return whenReleased(ctx, call, path, change)
}

// whenReleased tries first, and has the user close a file only if the system says that one is in the way.
func whenReleased(ctx context.Context, call tool.Invocation, path string, change func() error) error {
	for {
		err := change()
		// Of a folder with an open file in it, Windows says only that access is denied.
		if !errors.Is(err, fs.ErrPermission) && !disk.InUse(err) {
			return err
		}
		held := firstInUse(path)
		if held == "" && disk.InUse(err) {
			return filetool.WhenClosed(ctx, call, path, change)
		}
		if held == "" {
			return err
		}
		if err := filetool.WhenClosed(ctx, call, held, func() error { return disk.CheckClosed(held) }); err != nil {
			return err
		}
	}
}

// openInOffice returns the documents in a folder that have a lock file beside them.
func openInOffice(folder string) (documents []string) {
	var withLocks []string
	// The walk goes on past what cannot be read, so it returns no error.
	_ = filepath.WalkDir(folder, func(path string, _ fs.DirEntry, _ error) error {
		if name := filepath.Base(path); strings.HasPrefix(name, "~$") || strings.HasPrefix(name, ".~lock.") {
			withLocks = append(withLocks, filepath.Dir(path))
		}
		return nil
	})
	slices.Sort(withLocks)
	for _, parent := range slices.Compact(withLocks) {
		// The walk has just listed this folder.
		entries, _ := os.ReadDir(parent)
		for _, entry := range entries {
			if path := filepath.Join(parent, entry.Name()); filetool.IsOpenInOffice(path) {
				documents = append(documents, path)
			}
		}
	}
	return documents
}

// firstInUse returns a file in a folder that another program holds open, or "".
func firstInUse(folder string) (held string) {
	// The walk goes on past what cannot be read, so it returns no error.
	_ = filepath.WalkDir(folder, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() && disk.InUse(disk.CheckClosed(path)) {
			held = path
			return fs.SkipAll
		}
		return nil
	})
	return held
}
