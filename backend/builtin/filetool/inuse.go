package filetool

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"

	"gander/backend/chat"
	"gander/backend/extension/tool"
	"gander/backend/platform/disk"
	"gander/backend/platform/locale"
)

// ErrOpenElsewhere is why a file was left as it is.
var ErrOpenElsewhere = errors.New("it is open in another program, and the user has to close it first")

// IsOpenInOffice reports whether a document has a lock file of Word, Excel or LibreOffice beside it.
// Only Windows would itself refuse to change such a document.
func IsOpenInOffice(path string) bool {
	folder, name := filepath.Split(path)
	// Word drops the first one or two characters of a long name.
	locks := []string{
		".~lock." + name + "#",
		"~$" + name,
		"~$" + name[min(1, len(name)):],
		"~$" + name[min(2, len(name)):],
	}
	return slices.ContainsFunc(locks, func(lock string) bool {
		_, err := os.Lstat(filepath.Join(folder, lock))
		return err == nil && lock != name
	})
}

// WhenClosed changes a file, and has the user close it first if it is open elsewhere.
func WhenClosed(ctx context.Context, call tool.Invocation, path string, change func() error) error {
	// A lock file can be left over from a crash, so it holds back only the first try.
	if IsOpenInOffice(path) && !askToClose(ctx, call, path) {
		return ErrOpenElsewhere
	}
	for {
		err := change()
		if !disk.InUse(err) {
			return err
		}
		if !askToClose(ctx, call, path) {
			return ErrOpenElsewhere
		}
	}
}

// askToClose asks the user to close a file, and reports whether they want another try.
func askToClose(ctx context.Context, call tool.Invocation, path string) bool {
	retry := locale.Text(chat.NewPhrase("dialog.retry"))
	question := &chat.Question{
		Text:    locale.Text(chat.NewPhrase("problem.fileInUse", "name", filepath.Base(path))),
		Choices: []string{retry},
	}
	answer, err := call.Ask(ctx, chat.Request{ChatID: call.ChatID, Question: question})
	return err == nil && answer.Text == retry
}
