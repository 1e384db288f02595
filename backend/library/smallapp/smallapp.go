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
	// earlierSuffix is added to the name of the file that holds the version before the last change.
	earlierSuffix = ".earlierSuffix"
)

// A Store is the folder of apps.
type Store struct {
	Folder  string
	Changed func()
}

// An App is a small app as it is listed.
type App struct {
	Name       string    `json:"name"`
	Saved      time.Time `json:"saved"`
	HasEarlier bool      `json:"hasEarlier"`
}

// path returns an app's file, whatever the letter case of the name.
// The file's name has a prefix, since some names are devices on Windows.
func (s Store) path(name string) string {
	for _, app := range s.All() {
		if strings.EqualFold(app.Name, name) {
			name = app.Name
		}
	}
	return filepath.Join(s.Folder, "app-"+url.QueryEscape(name)+ending)
}

// All returns the apps, the latest first.
func (s Store) All() (apps []App) {
	// The folder does not exist until the first app is saved.
	files, _ := os.ReadDir(s.Folder)
	for _, file := range files {
		stem, isApp := strings.CutSuffix(strings.TrimPrefix(file.Name(), "app-"), ending)
		name, nameErr := url.QueryUnescape(stem)
		if info, err := file.Info(); isApp && cmp.Or(nameErr, err) == nil {
			_, err := os.Stat(filepath.Join(s.Folder, file.Name()+earlierSuffix))
			apps = append(apps, App{Name: name, Saved: info.ModTime(), HasEarlier: err == nil})
		}
	}
	slices.SortFunc(apps, func(a, b App) int { return b.Saved.Compare(a.Saved) })
	return apps
}

// Read returns an app's page.
func (s Store) Read(name string) (string, error) {
	page, err := os.ReadFile(s.path(name))
	if err != nil {
		return "", chat.NewProblem("problem.appGone", "name", name).Because(err)
	}
	return string(page), nil
}

// Save makes or replaces an app, and keeps the version before.
func (s Store) Save(name, page string) error {
	isGoodName := name != "" && len(name) <= maxNameBytes && name == chat.Excerpt(name, maxNameBytes)
	isGoodPage := strings.TrimSpace(page) != "" && len(page) <= maxBytes
	if !isGoodName || !isGoodPage {
		const advice = "give a name of one line and at most %d bytes, and a page of at most %d MB"
		return fmt.Errorf(advice, maxNameBytes, maxBytes>>20)
	}
	defer s.Changed()
	path := s.path(name)
	if err := os.MkdirAll(s.Folder, 0o700); err != nil {
		return err
	}
	if old, err := s.Read(name); err == nil {
		if err := disk.Replace(path+earlierSuffix, []byte(old)); err != nil {
			return err
		}
	}
	return disk.Replace(path, []byte(page))
}

// Revert swaps an app with its version before.
func (s Store) Revert(name string) error {
	old, err := os.ReadFile(s.path(name) + earlierSuffix)
	if err != nil {
		return err
	}
	return s.Save(name, string(old))
}

// Remove deletes an app.
func (s Store) Remove(name string) error {
	defer s.Changed()
	path := s.path(name)
	return errors.Join(
		os.Remove(path),
		os.RemoveAll(path+earlierSuffix),
		os.RemoveAll(path+stateSuffix),
		os.RemoveAll(path+stateSuffix+".lock"),
	)
}
