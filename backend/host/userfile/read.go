// Package userfile reads the files and folders that the user names, and makes those that the user will look for.
package userfile

import (
	"context"
	"io"
	"os"
	"path/filepath"
	"strconv"

	"gander/backend/builtin/filetool"
	"gander/backend/chat"
	"gander/backend/office/docread"
	"gander/backend/office/reading"
	"gander/backend/platform/disk"
	"gander/backend/platform/invisible"
	"gander/backend/platform/picture"
)

// Exists reports whether there is a file or a folder at a path.
func Exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

// Open opens a regular file of at most limit bytes.
func Open(path string, limit int64) (*os.File, error) {
	name := filepath.Base(path)
	info, err := os.Stat(path)
	switch {
	case err != nil:
		return nil, chat.NewProblem("problem.fileMissing", "path", path).Because(err)
	case !disk.IsFile(info.Mode()):
		return nil, chat.NewProblem("problem.notAFile", "name", name)
	case info.Size() > limit:
		return nil, chat.NewProblem("problem.fileTooLarge", "name", name, "megabytes", strconv.FormatInt(limit>>20, 10))
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, chat.NewProblem("problem.fileMissing", "path", path).Because(err)
	}
	return file, nil
}

// Read returns the content of a regular file of at most limit bytes.
func Read(path string, limit int64) ([]byte, error) {
	file, err := Open(path, limit)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return io.ReadAll(io.LimitReader(file, limit))
}

// A FilePreview is the start of a file, for its card.
type FilePreview struct {
	Bytes   int    `json:"bytes"`
	Text    string `json:"text"`
	Picture []byte `json:"-"`
}

const previewBytes = 600

// Preview returns the start of a file's text, and its first picture.
func Preview(ctx context.Context, path string) (FilePreview, error) {
	data, err := Read(path, filetool.MaxBytes)
	if err != nil {
		return FilePreview{}, err
	}
	// The card of a file that cannot be understood shows only its name.
	content, _ := docread.Read(ctx, filepath.Base(path), data, reading.Selection{})
	preview := FilePreview{Bytes: len(data), Text: invisible.Reveal(chat.Head(content.Text, previewBytes))}
	if len(content.Pictures) > 0 {
		// The card does without a picture that cannot be scaled.
		preview.Picture, _ = picture.Fit(content.Pictures[0].Data)
	}
	return preview, nil
}
