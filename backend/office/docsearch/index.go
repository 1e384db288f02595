package docsearch

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"hash/crc32"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"gander/backend/platform/disk"
	"gander/backend/platform/text"
)

const (
	// maxIndexBytes is how much of the disk the index may take between searches.
	maxIndexBytes = 1 << 30
	// blockBytes is the least that a file takes of a disk.
	blockBytes = 4096

	// sweptName is the file whose date says when all entries were last checked.
	sweptName  = "swept"
	sweepEvery = time.Hour
	// fewEntries is how many entries take so little time to check that every search does it.
	fewEntries = 1000
	// maxPrefixDepth keeps an entry's name short.
	maxPrefixDepth = 24
)

// An Index keeps the text of the files that have been searched. Any number of goroutines and processes may use one
// folder at once. A search works without it, only more slowly, so no search fails because the index cannot be written.
//
// The zero Index keeps nothing.
type Index struct {
	folder   string
	maxBytes int64
}

// NewIndex returns the index in a folder, which is made when there is something to keep.
func NewIndex(folder string) Index { return Index{folder: folder, maxBytes: maxIndexBytes} }

// Size returns how many bytes of the disk the index takes.
func (x Index) Size() (size int64) {
	for _, entry := range x.stats() {
		size += onDisk(entry.Size())
	}
	return size
}

// Clear removes the index from the disk.
func (x Index) Clear() error {
	return disk.Retry(func() error { return os.RemoveAll(x.folder) })
}

func onDisk(size int64) int64 { return (size + blockBytes - 1) / blockBytes * blockBytes }

// folderPrefix is how the names of the entries below a folder begin: with one character for each folder on the way.
// That tells most entries apart without opening them.
func folderPrefix(folder string) string {
	const digits = "0123456789abcdefghijklmnopqrstuv"
	var prefix []byte
	for name := range strings.SplitSeq(folder, string(filepath.Separator)) {
		if name != "" && len(prefix) < maxPrefixDepth {
			prefix = append(prefix, digits[crc32.ChecksumIEEE([]byte(name))%uint32(len(digits))])
		}
	}
	return string(prefix)
}

func entryName(path string) string {
	return folderPrefix(filepath.Dir(path)) + "-" + text.ShortHash(path)
}

// names lists the entries. A folder that cannot be listed has none that could be used or removed.
func (x Index) names() []string {
	folder, err := os.Open(x.folder)
	if err != nil {
		return nil
	}
	defer folder.Close()
	// After an error, the names that were read by then still serve.
	names, _ := folder.Readdirnames(-1)
	return slices.DeleteFunc(names, func(name string) bool { return name == sweptName })
}

func (x Index) stats() (all []fs.FileInfo) {
	for _, name := range x.names() {
		if info, err := os.Lstat(filepath.Join(x.folder, name)); err == nil {
			all = append(all, info)
		}
	}
	return all
}

// load returns what is kept of a file, or nil if nothing is, or if that no longer holds. It removes such an entry.
func (x Index) load(reader *entryReader, name string, file File, withSource bool) *document {
	if x.folder == "" {
		return nil
	}
	stamp, path, err := reader.open(filepath.Join(x.folder, name))
	var doc *document
	if err == nil && bytes.Equal(stamp, stampOf(file.Stat)) && string(path) == file.Path {
		doc, err = reader.document(withSource)
	}
	reader.close()
	if doc != nil && err == nil {
		return doc
	}
	if !errors.Is(err, fs.ErrNotExist) {
		x.remove(name)
	}
	return nil
}

func (x Index) store(name string, fields [][]byte) error {
	if err := os.MkdirAll(x.folder, 0o700); err != nil {
		return err
	}
	file, err := os.OpenFile(filepath.Join(x.folder, name), os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o600)
	if err != nil {
		return err
	}
	buffered := bufio.NewWriter(file)
	err = errors.Join(writeFields(buffered, fields), buffered.Flush(), file.Close())
	if err != nil {
		x.remove(name)
	}
	return err
}

func (x Index) remove(name string) {
	// An entry that stays, as one does on Windows while another search reads it, is removed by a later search.
	_ = os.RemoveAll(filepath.Join(x.folder, name))
}

// forget removes the entries of files that are gone, changed or excluded. It checks those below the root, and now and
// then all. It leaves out the entries in use, which are checked as they are loaded.
func (x Index) forget(ctx context.Context, root string, inUse map[string]bool, isExcluded func(path string) bool) {
	others := slices.DeleteFunc(x.names(), func(name string) bool { return inUse[name] })
	swept := filepath.Join(x.folder, sweptName)
	info, err := os.Stat(swept)
	isDue := len(others) > fewEntries && (err != nil || time.Since(info.ModTime()).Abs() > sweepEvery)
	prefix := folderPrefix(root)
	if isDue || len(others) <= fewEntries {
		prefix = ""
	}
	var reader entryReader
	for _, name := range others {
		if ctx.Err() != nil {
			return
		}
		if strings.HasPrefix(name, prefix) && !x.holds(&reader, name, isExcluded) {
			x.remove(name)
		}
	}
	if isDue {
		// Without the file, the next search only checks everything again.
		_ = os.WriteFile(swept, []byte("\n"), 0o600)
	}
}

// holds reports whether an entry is that of a file which is still there, unchanged and not excluded.
func (x Index) holds(reader *entryReader, name string, isExcluded func(path string) bool) bool {
	stamp, path, err := reader.open(filepath.Join(x.folder, name))
	reader.close()
	if err != nil {
		return false
	}
	stat, err := disk.Lstat(string(path))
	return err == nil && bytes.Equal(stamp, stampOf(stat)) && !isExcluded(string(path))
}

// trim removes the oldest entries until the index is within its limit. Those in use go last.
func (x Index) trim(inUse map[string]bool) {
	entries := x.stats()
	slices.SortFunc(entries, func(a, b fs.FileInfo) int {
		switch {
		case inUse[a.Name()] == inUse[b.Name()]:
			return b.ModTime().Compare(a.ModTime())
		case inUse[a.Name()]:
			return -1
		default:
			return 1
		}
	})
	var size int64
	for _, entry := range entries {
		size += onDisk(entry.Size())
		if size > x.maxBytes {
			x.remove(entry.Name())
		}
	}
}
