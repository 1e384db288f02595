package host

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

	"gander/backend/platform/disk"

	"gander/backend/chat"
)

// existingFolder returns the full path of a folder that is there.
func existingFolder(path string) (string, error) {
	problem := chat.NewProblem("problem.folderMissing", "path", path).Offer(chat.RemedyFolder)
	full, err := filepath.Abs(path)
	if err != nil {
		return "", problem.Because(err)
	}
	if info, err := os.Stat(full); err != nil {
		return "", problem.Because(err)
	} else if !info.IsDir() {
		return "", problem
	}
	return full, nil
}

// newWorkspace makes a chat a folder of its own, named so that its user can find it again.
func newWorkspace(parent, prompt string, now time.Time) (string, error) {
	// Letters and digits are legal in a name on every disk.
	words := strings.Map(func(c rune) rune {
		if unicode.In(c, unicode.Letter, unicode.Mark, unicode.Digit) {
			return c
		}
		return ' '
	}, chat.Head(prompt, 200))
	name := strings.TrimSpace(now.Format("2006-01-02 ") + strings.TrimSuffix(chat.Excerpt(words, 32), "…"))

	err := os.MkdirAll(parent, 0o777)
	for n := 1; err == nil; n++ {
		path := filepath.Join(parent, name)
		if n > 1 {
			path = fmt.Sprintf("%s (%d)", path, n)
		}
		if err = os.Mkdir(path, 0o777); err == nil {
			return path, nil
		} else if errors.Is(err, fs.ErrExist) {
			err = nil
		}
	}
	return "", folderNotMade(runtime.GOOS, parent, err)
}

// folderNotMade tells macOS's privacy settings, which answer EPERM, from a folder's own permissions.
func folderNotMade(system, parent string, err error) error {
	key := "problem.folderNotMade"
	if system == "darwin" && errors.Is(err, syscall.EPERM) {
		key = "problem.folderKeptByMac"
	}
	return chat.NewProblem(key, "path", parent).Because(err).Offer(chat.RemedyFolder)
}

// FileName makes a name legal on every disk, and keeps its ending.
func FileName(name string) string {
	name = strings.Map(func(c rune) rune {
		if strings.ContainsRune(`<>:"/\|?*`, c) || !unicode.IsGraphic(c) {
			return ' '
		}
		return c
	}, name)
	ending := chat.Head(filepath.Ext(name), 12)
	stem := strings.Trim(chat.Head(strings.TrimSuffix(name, filepath.Ext(name)), 120), " .")
	if !filepath.IsLocal(stem) {
		stem += "_" // it is empty, or a device on Windows
	}
	return stem + strings.TrimRight(ending, " .")
}

// SaveNew fills a file, gives it the first name that is free, and returns its path.
// It leaves none if fill fails, and a kill leaves none that passes for a whole one.
func SaveNew(folder, name string, fill func(*os.File) error) (string, error) {
	path, err := saveNew(filepath.Join(folder, FileName(name)), fill)
	if _, named := errors.AsType[*chat.Problem](err); err != nil && !named {
		return "", chat.NewProblem("problem.notSaved", "path", folder).Because(err)
	}
	return path, err
}

func saveNew(wanted string, fill func(*os.File) error) (string, error) {
	if err := os.MkdirAll(filepath.Dir(wanted), 0o700); err != nil {
		return "", err
	}
	unfinished, err := createFree(disk.Unfinished(wanted))
	if err != nil {
		return "", err
	}
	if err := errors.Join(fill(unfinished), unfinished.Close()); err != nil {
		return "", errors.Join(err, os.Remove(unfinished.Name()))
	}
	// An empty file holds the name, since renaming would replace another's.
	place, err := createFree(wanted)
	if err != nil {
		return "", errors.Join(err, os.Remove(unfinished.Name()))
	}
	if err := errors.Join(place.Close(), disk.Rename(unfinished.Name(), place.Name())); err != nil {
		return "", errors.Join(err, os.Remove(unfinished.Name()), os.Remove(place.Name()))
	}
	return place.Name(), nil
}

// createFree makes a file at a path, or with a number beside it if that is taken.
func createFree(wanted string) (*os.File, error) {
	path := wanted
	for n := 2; ; n++ {
		file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
		if !errors.Is(err, fs.ErrExist) {
			return file, err
		}
		path = disk.Beside(wanted, "", n)
	}
}

// clearOld deletes what has lain in a folder for a day.
func clearOld(folder string) (err error) {
	entries, _ := os.ReadDir(folder) // then there is nothing
	for _, entry := range entries {
		if info, statErr := entry.Info(); statErr == nil && time.Since(info.ModTime()) > 24*time.Hour {
			err = errors.Join(err, os.RemoveAll(filepath.Join(folder, entry.Name())))
		}
	}
	return err
}
