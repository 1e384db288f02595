// Package smallapp keeps the one-page apps that the model has written for the user.
package smallapp

import (
	"cmp"
	"errors"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"gander/backend/chat"
	"gander/backend/platform/disk"
)

const (
	maxBytes     = 1 << 20
	maxNameBytes = 60
	ending       = ".html"
	// earlier marks the version before the last change.
	earlier = ".earlier"
)

// A Store is the folder of apps.
type Store struct {
	Folder  string
	Changed func()
}

// An App is one as it is listed.
type App struct {
	Name       string    `json:"name"`
	Saved      time.Time `json:"saved"`
	HasEarlier bool      `json:"hasEarlier"`
}

// path has a prefix, since some names are devices on Windows.
func (b Store) path(name string) string {
	for _, app := range b.All() {
		if strings.EqualFold(app.Name, name) {
			name = app.Name
		}
	}
	return filepath.Join(b.Folder, "app-"+url.QueryEscape(name)+ending)
}

// All returns the apps, the latest first.
func (b Store) All() (apps []App) {
	files, _ := os.ReadDir(b.Folder) // then there are none
	for _, file := range files {
		stem, isApp := strings.CutSuffix(strings.TrimPrefix(file.Name(), "app-"), ending)
		name, nameErr := url.QueryUnescape(stem)
		if info, err := file.Info(); isApp && cmp.Or(nameErr, err) == nil {
			_, err := os.Stat(filepath.Join(b.Folder, file.Name()+earlier))
			apps = append(apps, App{name, info.ModTime(), err == nil})
		}
	}
	slices.SortFunc(apps, func(a, b App) int { return b.Saved.Compare(a.Saved) })
	return apps
}

// Read returns an app's page.
func (b Store) Read(name string) (string, error) {
	page, err := os.ReadFile(b.path(name))
	if err != nil {
		return "", chat.NewProblem("problem.appGone", "name", name).Because(err)
	}
	return string(page), nil
}

// Save makes or replaces an app, and keeps the version before.
func (b Store) Save(name, page string) error {
	if name == "" || len(name) > maxNameBytes || name != chat.Excerpt(name, maxNameBytes) ||
		strings.TrimSpace(page) == "" ||
		len(page) > maxBytes {
		return fmt.Errorf(
			"give a name of one line and at most %d bytes, and a page of at most %d MB",
			maxNameBytes,
			maxBytes>>20,
		)
	}
	defer b.Changed()
	path := b.path(name)
	err := os.MkdirAll(b.Folder, 0o700)
	if old, readErr := b.Read(name); readErr == nil {
		err = disk.Replace(path+earlier, []byte(old))
	}
	if err != nil {
		return err
	}
	return disk.Replace(path, []byte(page))
}

// Revert swaps an app with its version before.
func (b Store) Revert(name string) error {
	old, err := os.ReadFile(b.path(name) + earlier)
	if err != nil {
		return err
	}
	return b.Save(name, string(old))
}

// Remove deletes an app.
func (b Store) Remove(name string) error {
	defer b.Changed()
	path := b.path(name)
	return errors.Join(
		os.Remove(path),
		os.RemoveAll(path+earlier),
		os.RemoveAll(path+entered),
		os.RemoveAll(path+entered+".lock"),
	)
}
