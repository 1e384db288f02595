// Package bundle reads an extension that comes as one file: a .mcpb, or its forerunner, a .dxt.
package bundle

import (
	"archive/zip"
	"bytes"
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"gander/backend/chat"
	"gander/backend/platform/disk"
	"gander/backend/platform/unpack"
)

// A bundle that brings all of its libraries is up to some 300 MB, in tens of thousands of files.
const (
	maxFileBytes     = 1 << 30
	maxUnpackedBytes = 4 << 30
	maxFiles         = 250_000
)

// A Bundle is held in memory, so that what is unpacked is what was checked, whatever becomes of the file.
type Bundle struct {
	// Name is the maker's word, and not fit for a path as it is.
	Name                          string
	Title, Version, About, Author string
	// SHA256 is the checksum of the whole file, in hex.
	SHA256    string
	Signature Signature

	file string
	// platform names this system as Node.js does.
	platform string
	limits   unpack.Limits
	archive  *zip.Reader
	manifest manifest
}

// Open reads a bundle's manifest and checks its signature. It unpacks nothing.
func Open(path string) (*Bundle, error) {
	b := &Bundle{
		file:     filepath.Base(path),
		platform: strings.Replace(runtime.GOOS, "windows", "win32", 1),
		limits:   unpack.Limits{Bytes: maxUnpackedBytes, Files: maxFiles},
	}
	err := b.read(path)
	if errors.Is(err, errTampered) {
		return nil, chat.NewProblem("problem.bundleTampered", "name", b.file).Because(err)
	}
	if err != nil {
		return nil, b.unreadable(err)
	}
	m := b.manifest
	b.Name = m.Name
	b.Title = cmp.Or(m.DisplayName, m.Name)
	b.Version = m.Version
	b.About = m.Description
	b.Author = m.Author.Name
	if platforms := m.Compatibility.Platforms; len(platforms) > 0 && !slices.Contains(platforms, b.platform) {
		return nil, chat.NewProblem("problem.bundleSystem", "name", b.Title).
			Because(fmt.Errorf("it is for %s", strings.Join(platforms, ", ")))
	}
	return b, nil
}

func (b *Bundle) read(path string) error {
	data, err := readAll(os.DirFS(filepath.Dir(path)), b.file, maxFileBytes)
	if err != nil {
		return err
	}
	b.SHA256 = fmt.Sprintf("%x", sha256.Sum256(data))
	data, b.Signature, err = verify(data, nil)
	if err != nil {
		return err
	}
	b.archive, err = zip.NewReader(bytes.NewReader(data), int64(len(data)))
	if err != nil {
		return err
	}
	if err := b.limits.Check(b.archive); err != nil {
		return err
	}
	b.manifest, err = readManifest(b.archive)
	return err
}

func readAll(folder fs.FS, name string, limit int64) ([]byte, error) {
	info, err := fs.Stat(folder, name)
	if err != nil {
		return nil, err
	}
	if !disk.IsFile(info.Mode()) || info.Size() < 0 || info.Size() > limit {
		return nil, fmt.Errorf("%s is not a file within the limit of %d MB", name, limit>>20)
	}
	file, err := folder.Open(name)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	data := make([]byte, info.Size())
	_, err = io.ReadFull(file, data)
	return data, err
}

// Unpack fills a folder that is new or empty. After an error, the caller removes it.
func (b *Bundle) Unpack(ctx context.Context, folder string) error {
	if b.archive == nil {
		return fs.ErrClosed
	}
	if err := unpack.Zip(ctx, b.archive, folder, b.limits); err != nil {
		return cmp.Or[error](ctx.Err(), b.unreadable(err))
	}
	return b.makeExecutable(folder)
}

// makeExecutable lets the bundle's program run. One that was packed on Windows has no such bit.
func (b *Bundle) makeExecutable(folder string) error {
	root, err := os.OpenRoot(folder)
	if err != nil {
		return err
	}
	defer root.Close()
	programs := []string{b.launch().Command}
	if b.manifest.Server.Type == "binary" {
		programs = append(programs, b.manifest.Server.EntryPoint)
	}
	for _, program := range programs {
		if name, ok := inside(program); ok {
			// A command such as "node" is not in the bundle, nor need another system's entry point be.
			if err := root.Chmod(name, 0o700); err != nil && !errors.Is(err, fs.ErrNotExist) {
				return err
			}
		}
	}
	return nil
}

// Close frees the content. Every method but Unpack still works.
func (b *Bundle) Close() { b.archive = nil }

func (b *Bundle) unreadable(cause error) *chat.Problem {
	return chat.NewProblem("problem.bundleUnreadable", "name", b.file).Because(cause)
}
