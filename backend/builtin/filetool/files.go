package filetool

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"gander/backend/chat"
	"gander/backend/extension/tool"
	"gander/backend/platform/disk"
	"gander/backend/platform/locale"
	"gander/backend/platform/text"
	"gander/backend/safety/fence"
)

// MaxBytes is the most that is read of one file.
const MaxBytes = 64 << 20

// Open refuses what would never end, such as a pipe.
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

// ReadText returns a whole file of text.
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

// IsOpenInOffice goes by the files that Word, Excel and LibreOffice put beside a document. Only Windows would refuse to touch it.
func IsOpenInOffice(path string) bool {
	folder, name := filepath.Split(path)
	return slices.ContainsFunc(
		[]string{".~lock." + name + "#", "~$" + name, "~$" + name[min(1, len(name)):], "~$" + name[min(2, len(name)):]},
		func(lock string) bool {
			_, err := os.Lstat(filepath.Join(folder, lock))
			return err == nil && lock != name
		},
	)
}

// ErrOpenElsewhere is why a file was left as it is.
var ErrOpenElsewhere = errors.New("it is open in another program, and the user has to close it first")

// WhenClosed changes a file, and has the user close it first if it is open elsewhere.
func WhenClosed(ctx context.Context, call tool.Invocation, path string, change func() error) error {
	// A lock file can be left over from a crash, so it holds back only the first try.
	for err := ErrOpenElsewhere; ; {
		if !IsOpenInOffice(path) || err == nil {
			if err = change(); !disk.InUse(err) {
				return err
			}
		}
		retry := locale.Text(chat.NewPhrase("dialog.retry"))
		answer, askErr := call.Ask(ctx, chat.Request{ChatID: call.ChatID, Question: &chat.Question{
			Text: locale.Text(
				chat.NewPhrase("problem.fileInUse", "name", filepath.Base(path)),
			),
			Choices: []string{retry},
		}})
		if err = askErr; err != nil || answer.Text != retry {
			return ErrOpenElsewhere
		}
	}
}
