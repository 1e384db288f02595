package plugin

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"gander/backend/chat"
	"gander/backend/platform/disk"
	"gander/backend/platform/sharedfile"
)

// waitingFolder holds what has been fetched, and waits for a yes.
const waitingFolder = ".waiting"

// A Store is the user's plugins, and what they have said of each.
type Store struct {
	Folder  string // Gander's own
	Record  string // the file
	HTTP    *http.Client
	Changed func()
}

type records struct {
	Plugins map[string]record `json:"plugins"` // by folder
}

type record struct {
	// Trusted is the digest that the user has said yes to.
	Trusted string `json:"trusted,omitzero"`
	// Files is its digest with all its files, as it was fetched. A server may write beside itself later.
	Files   string    `json:"files,omitzero"`
	Off     bool      `json:"off,omitzero"`
	Source  string    `json:"source,omitzero"`
	Updates bool      `json:"updates,omitzero"`
	Checked time.Time `json:"checked,omitzero"`
}

// An Installed plugin is one with its standing.
type Installed struct {
	Plugin `json:"plugin"`
	// Digest is what a yes is given to.
	Digest  string `json:"digest"`
	Trusted bool   `json:"trusted"`
	Off     bool   `json:"off"`
	// Source is set for one that Gander has installed.
	Source  string `json:"source"`
	Updates bool   `json:"updates"`
	// Local marks one that came with a chat's folder.
	Local bool `json:"local"`
}

// Active reports whether the plugin is used.
func (s Installed) Active() bool { return s.Trusted && !s.Off && s.Fault == "" }

// Unchanged reports whether it is still what was trusted. A model can rewrite one that lies in its folder.
func (s Installed) Unchanged() bool {
	if !s.Local || !s.runs() {
		return true
	}
	digest, err := Read(s.Folder, s.Name).digest(true)
	return err == nil && digest == s.Digest
}

func (s Store) book() sharedfile.JSON[records] {
	return sharedfile.JSON[records]{Path: s.Record, Changed: s.Changed}
}

func (s Store) amend(folder string, change func(*record)) error {
	return s.book().Update(func(all *records) error {
		if all.Plugins == nil {
			all.Plugins = map[string]record{}
		}
		one := all.Plugins[folder]
		change(&one)
		if one == (record{}) {
			delete(all.Plugins, folder)
		} else {
			all.Plugins[folder] = one
		}
		return nil
	})
}

// All returns the user's plugins, and then those of a chat's folder, which may be "".
func (s Store) All(folder string) (plugins []Installed) {
	home, _ := os.UserHomeDir() // then there are none in it
	places := []string{s.Folder, filepath.Join(home, ".agents", "plugins")}
	if folder != "" {
		places = append(places, filepath.Join(folder, ".agents", "plugins"))
	}
	var all records
	for _, place := range slices.Compact(places) {
		entries, _ := os.ReadDir(place) // then it has none
		for _, entry := range entries {
			if entry.Type().IsRegular() || strings.HasPrefix(entry.Name(), ".") {
				continue
			} else if all.Plugins == nil {
				all, _ = s.book().Read() // one that cannot be read trusts nothing
			}
			path := filepath.Join(place, entry.Name())
			local := place != s.Folder &&
				(place != places[1] || folder != "" && disk.Within(disk.Real(path), disk.Real(folder)))
			found := shelved(Read(path, entry.Name()), all.Plugins[path], local)
			found.Off = found.Off || place != s.Folder && slices.Contains(offInGoose(home), found.Name)
			plugins = append(plugins, found)
		}
	}
	return plugins
}

// offInGoose names the plugins that are disabled for goose, with which Gander shares those that it has not installed.
func offInGoose(home string) []string {
	var file struct{ DisabledPlugins []string }
	_ = decode(os.DirFS(home), ".config/goose/settings.json", &file) // then none is
	return file.DisabledPlugins
}

func shelved(p Plugin, said record, local bool) Installed {
	digest, err := p.digest(local)
	if err != nil {
		p.Fault = err.Error()
	}
	return Installed{p, digest, !p.runs() || digest == said.Trusted, said.Off, said.Source, said.Updates, local}
}

// Trust records a yes to a plugin as it was shown.
func (s Store) Trust(folder, digest string) error {
	return s.amend(folder, func(r *record) { r.Trusted, r.Off = digest, false })
}

// Set switches a plugin, and its daily updates.
func (s Store) Set(folder string, off, updates bool) error {
	return s.amend(folder, func(r *record) { r.Off, r.Updates = off, updates })
}

// Remove deletes a plugin that Gander has installed or fetched.
func (s Store) Remove(name string) error {
	if !legalName.MatchString(name) {
		return errors.New("there is no such plugin")
	}
	folder := filepath.Join(s.Folder, name)
	return errors.Join(s.Discard(name), os.RemoveAll(folder), s.amend(folder, func(r *record) { *r = record{} }))
}

func (s Store) waitingPath(name string) string {
	return filepath.Join(s.Folder, waitingFolder, filepath.Base(name))
}

// Discard drops what waits under a name.
func (s Store) Discard(name string) error {
	if !legalName.MatchString(name) {
		return errors.New("there is no such plugin")
	}
	path := s.waitingPath(name)
	return errors.Join(os.RemoveAll(path), s.amend(path, func(r *record) { *r = record{} }))
}

// Waiting returns the new plugins and the updates that wait for a yes.
func (s Store) Waiting() (plugins []Installed) {
	all, _ := s.book().Read() // then none has a source, and none is taken
	entries, _ := os.ReadDir(filepath.Join(s.Folder, waitingFolder))
	for _, entry := range entries {
		if path := s.waitingPath(entry.Name()); all.Plugins[path].Source != "" {
			plugins = append(plugins, shelved(Read(path, entry.Name()), all.Plugins[path], true))
		}
	}
	return plugins
}

// Fetch gets a plugin from a git address, and leaves it waiting. Nothing of it runs.
func (s Store) Fetch(ctx context.Context, address string) (Installed, error) {
	address = strings.TrimSpace(address)
	failed := chat.NewProblem("problem.pluginFetch")
	staging := filepath.Join(s.Folder, waitingFolder, "."+chat.NewID())
	defer os.RemoveAll(staging)
	if err := cmp.Or(os.MkdirAll(staging, 0o700), s.clone(ctx, address, staging)); err != nil {
		return Installed{}, failed.Because(err)
	}
	stem := strings.TrimSuffix(filepath.Base(strings.TrimRight(address, `/\`)), ".git")
	found := shelved(Read(staging, stem), record{}, true)
	if found.Fault != "" {
		return Installed{}, chat.NewProblem("problem.notAPlugin").Because(errors.New(found.Fault))
	}
	all, err := s.book().Read()
	if source := all.Plugins[filepath.Join(s.Folder, found.Name)].Source; source != "" && source != address {
		return Installed{}, chat.NewProblem("problem.pluginExists", "name", found.Name)
	}
	path := s.waitingPath(found.Name)
	if err := cmp.Or(
		err,
		os.RemoveAll(path),
		disk.Rename(staging, path),
		s.amend(path, func(r *record) { r.Source = address }),
	); err != nil {
		return Installed{}, failed.Because(err)
	}
	return shelved(Read(path, found.Name), record{Source: address}, true), nil
}

// Accept puts a waiting plugin in its place, if it is still as it was shown.
func (s Store) Accept(name, digest string) error {
	waiting := s.Waiting()
	i := slices.IndexFunc(
		waiting,
		func(p Installed) bool { return p.Name == name && p.Digest == digest && p.Fault == "" },
	)
	if i < 0 {
		return chat.NewProblem("problem.pluginChanged", "name", name)
	}
	folder := filepath.Join(s.Folder, name)
	old := s.waitingPath("." + chat.NewID())
	defer os.RemoveAll(old)
	if err := disk.Rename(folder, old); err != nil && !errors.Is(err, os.ErrNotExist) {
		return err
	} else if err := disk.Rename(waiting[i].Folder, folder); err != nil {
		_ = disk.Rename(old, folder) // there may have been none
		return err
	}
	trusted, err := Read(folder, name).digest(false)
	return errors.Join(err, s.Discard(name), s.amend(folder, func(r *record) {
		r.Trusted = trusted
		r.Files = digest
		r.Source = waiting[i].Source
		r.Checked = time.Now()
	}))
}

// Update fetches a plugin anew. It takes the update only if that would execute nothing else than before, and reports whether it waits.
func (s Store) Update(ctx context.Context, name string) (waits bool, _ error) {
	all, err := s.book().Read()
	folder := filepath.Join(s.Folder, name)
	installed := all.Plugins[folder]
	if err := cmp.Or(err, s.amend(folder, func(r *record) { r.Checked = time.Now() })); err != nil {
		return false, err
	}
	fetched, err := s.Fetch(ctx, installed.Source)
	if err != nil || fetched.Name != name || fetched.Digest != installed.Files {
		return err == nil, err
	}
	return false, s.Accept(name, fetched.Digest)
}

// UpdateDue updates those that are to be, once a day.
func (s Store) UpdateDue(ctx context.Context, now time.Time) error {
	all, err := s.book().Read()
	for folder, one := range all.Plugins {
		if one.Updates && !one.Off && one.Source != "" && now.Sub(one.Checked).Abs() >= 24*time.Hour {
			_, updateErr := s.Update(ctx, filepath.Base(folder))
			err = errors.Join(err, updateErr)
		}
	}
	return err
}
