package runtimes

import (
	"archive/zip"
	"cmp"
	"context"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"

	"gander/backend/chat"
	"gander/backend/platform/disk"
	"gander/backend/platform/download"
	"gander/backend/platform/unpack"
)

// Each of these limits is several times what Node.js, the larger, needs.
const (
	maxArchiveBytes  = 512 << 20
	maxUnpackedBytes = 2 << 30
	maxFiles         = 50_000
)

func (i *Installer) install(ctx context.Context, r Runtime, progress func(done, total int64)) error {
	if _, known := builds()[i.platform]; !known || r.programs() == nil {
		return unsupportedProblem(r)
	}
	home := r.Home(i.root)
	unlock, err := lock(ctx, home)
	if err != nil {
		return i.saveProblem(ctx, err)
	}
	defer unlock()
	if i.platform.checkPrograms(r, home) == nil {
		return nil
	}
	found, err := findRelease(ctx, i.client, r, i.platform)
	if err != nil {
		return err
	}
	// The name has no version, so that no part of an older one is left lying.
	archive := download.File{
		URL:      found.url,
		SHA256:   found.sha256,
		Path:     home + i.platform.archiveType(),
		MaxBytes: maxArchiveBytes,
	}
	if err := download.Fetch(ctx, i.client, archive, progress); err != nil {
		return err
	}
	defer os.Remove(archive.Path)
	if err := i.putInPlace(ctx, r, archive.Path, found.name); err != nil {
		return i.saveProblem(ctx, err)
	}
	return nil
}

func (i *Installer) saveProblem(ctx context.Context, err error) error {
	return cmp.Or[error](ctx.Err(), chat.NewProblem("problem.downloadUnwritable", "path", i.root).Because(err))
}

// lock waits for another Gander that installs the same, however long its download takes.
func lock(ctx context.Context, home string) (unlock func(), err error) {
	if err := os.MkdirAll(filepath.Dir(home), 0o700); err != nil {
		return nil, err
	}
	file := flock.New(home + ".lock")
	_, err = file.TryLockContext(ctx, 50*time.Millisecond)
	// The lock file holds no data, so a failed close loses nothing.
	return func() { _ = file.Close() }, err
}

// putInPlace unpacks beside the runtime's home and then renames, so that the home is never half filled.
func (i *Installer) putInPlace(ctx context.Context, r Runtime, archive, name string) error {
	home := r.Home(i.root)
	staging := home + ".new"
	// A crash may have left an earlier attempt.
	if err := os.RemoveAll(staging); err != nil {
		return err
	}
	defer os.RemoveAll(staging)
	if err := unpackFile(ctx, archive, staging); err != nil {
		return err
	}
	top := topFolder(staging, name)
	if err := i.platform.checkPrograms(r, top); err != nil {
		return err
	}
	// What is there is a copy that has lost a program.
	if err := os.RemoveAll(home); err != nil {
		return err
	}
	return disk.Rename(top, home)
}

func unpackFile(ctx context.Context, path, folder string) error {
	limits := unpack.Limits{Bytes: maxUnpackedBytes, Files: maxFiles}
	if filepath.Ext(path) == ".zip" {
		archive, err := zip.OpenReader(path)
		if err != nil {
			return err
		}
		defer archive.Close()
		return unpack.Zip(ctx, &archive.Reader, folder, limits)
	}
	archive, err := os.Open(path)
	if err != nil {
		return err
	}
	defer archive.Close()
	return unpack.TarGz(ctx, archive, folder, limits)
}

// topFolder returns the folder that holds a release's files.
// It is named as the archive is, except in uv's archive for Windows, which has no such folder.
func topFolder(unpacked, name string) string {
	inner := filepath.Join(unpacked, name)
	if _, err := os.Stat(inner); err == nil && filepath.IsLocal(name) {
		return inner
	}
	return unpacked
}
