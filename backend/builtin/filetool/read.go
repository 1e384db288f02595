package filetool

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"

	"gander/backend/platform/disk"
	"gander/backend/platform/text"
	"gander/backend/safety/fence"
)

// MaxBytes is the most that is read of one file.
const MaxBytes = 64 << 20

// Open opens an ordinary file for reading. It refuses what would never end, such as a pipe.
func Open(within *fence.Fence, path string) (*os.File, fs.FileInfo, error) {
	root, name, err := within.Open(path, false)
	if err != nil {
		return nil, nil, err
	}
	defer root.Close()
	info, err := root.Lstat(name)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil, nil, within.Missing(path)
	case err != nil:
		return nil, nil, err
	case info.IsDir() && within.BundleRefusal(path) != nil:
		return nil, nil, within.BundleRefusal(path)
	case info.IsDir():
		return nil, nil, fmt.Errorf("%s is a folder; list_files shows what is in it", path)
	case !disk.IsFile(info.Mode()):
		return nil, nil, fmt.Errorf("%s is not an ordinary file", path)
	}
	file, err := root.Open(name)
	return file, info, err
}

// ReadBytes returns a whole file.
func ReadBytes(within *fence.Fence, path string) ([]byte, error) {
	file, info, err := Open(within, path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	if info.Size() > MaxBytes {
		return nil, fmt.Errorf("%s is larger than the limit of %d MB", path, MaxBytes>>20)
	}
	data, err := io.ReadAll(file)
	if err == nil && len(data) == 0 && info.Size() > 0 {
		err = fmt.Errorf("%s could not be read; it may be only in the cloud", path)
	}
	return data, err
}

// ReadText returns a whole file of text, with the line endings that it has. [text.UnixLines] evens those out.
func ReadText(within *fence.Fence, path string) (text.File, error) {
	raw, err := ReadBytes(within, path)
	if err != nil {
		return text.File{}, err
	}
	file, err := text.Decode(raw)
	if err != nil {
		return text.File{}, fmt.Errorf("%s: %w", path, err)
	}
	return file, nil
}
