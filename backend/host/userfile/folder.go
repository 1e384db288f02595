package userfile

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"syscall"
	"time"
	"unicode"

	"gander/backend/chat"
)

// ExistingFolder returns the absolute path of a folder, or a problem if there is no such folder.
func ExistingFolder(path string) (string, error) {
	problem := chat.NewProblem("problem.folderMissing", "path", path).Offer(chat.RemedyFolder)
	full, err := filepath.Abs(path)
	if err != nil {
		return "", problem.Because(err)
	}
	info, err := os.Stat(full)
	if err != nil {
		return "", problem.Because(err)
	}
	if !info.IsDir() {
		return "", problem
	}
	return full, nil
}

// NewWorkspace makes a folder for a chat that has none. It is named by date and topic, so that the user can find it.
func NewWorkspace(parent, topic string, now time.Time) (string, error) {
	if err := os.MkdirAll(parent, 0o777); err != nil {
		return "", folderNotMade(runtime.GOOS, parent, err)
	}
	wanted := filepath.Join(parent, workspaceName(topic, now))
	path := wanted
	for n := 2; ; n++ {
		err := os.Mkdir(path, 0o777)
		if err == nil {
			return path, nil
		}
		if !errors.Is(err, fs.ErrExist) {
			return "", folderNotMade(runtime.GOOS, parent, err)
		}
		path = fmt.Sprintf("%s (%d)", wanted, n)
	}
}

func workspaceName(topic string, now time.Time) string {
	// Letters and digits are legal in a name on every disk.
	words := strings.Map(func(c rune) rune {
		if unicode.In(c, unicode.Letter, unicode.Mark, unicode.Digit) {
			return c
		}
		return ' '
	}, chat.Head(topic, 200))
	return strings.TrimSpace(now.Format("2006-01-02 ") + strings.TrimSuffix(chat.Excerpt(words, 32), "…"))
}

// folderNotMade tells macOS's privacy settings, which answer EPERM, from a folder's own permissions.
func folderNotMade(system, parent string, err error) error {
	key := "problem.folderNotMade"
	if system == "darwin" && errors.Is(err, syscall.EPERM) {
		key = "problem.folderKeptByMac"
	}
	return chat.NewProblem(key, "path", parent).Because(err).Offer(chat.RemedyFolder)
}
