package plugin

import (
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

// A Store is the user's plugins, and what they have decided about each.
type Store struct {
	// Folder holds the plugins that Gander has installed.
	Folder string
	// Record is the file of the user's decisions.
	Record  string
	HTTP    *http.Client
	Changed func()
}

type records struct {
	// Plugins is keyed by folder.
	Plugins map[string]record `json:"plugins"`
}

type record struct {
	// Trusted is the digest that the user has said yes to.
	Trusted string `json:"trusted,omitzero"`
	// Files is the digest with all files, as they were fetched, since a server may write beside itself later.
	Files   string    `json:"files,omitzero"`
	Off     bool      `json:"off,omitzero"`
	Source  string    `json:"source,omitzero"`
	Updates bool      `json:"updates,omitzero"`
	Checked time.Time `json:"checked,omitzero"`
}

// An Installed is a plugin together with what the user has decided about it.
type Installed struct {
	Plugin `json:"plugin"`
	// Digest is what a yes is given to.
	Digest  string `json:"digest"`
	Trusted bool   `json:"trusted"`
	Off     bool   `json:"off"`
	// Source is set for a plugin that Gander has installed.
	Source  string `json:"source"`
	Updates bool   `json:"updates"`
	// Local marks a plugin that came with a chat's folder.
	Local bool `json:"local"`
}

// Active reports whether the plugin is used.
func (p Installed) Active() bool { return p.Trusted && !p.Off && p.Fault == "" }

// Unchanged reports whether the plugin is still what was trusted. A model can rewrite one that lies in its folder.
func (p Installed) Unchanged() bool {
	if !p.Local || !p.runs() {
		return true
	}
	digest, err := Read(p.Folder, p.Name).digest(true)
	return err == nil && digest == p.Digest
}

func (s Store) recordFile() sharedfile.JSON[records] {
	return sharedfile.JSON[records]{Path: s.Record, Changed: s.Changed}
}

func (s Store) updateRecord(folder string, change func(*record)) error {
	return s.recordFile().Update(func(all *records) error {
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

func (s Store) removeRecord(folder string) error {
	return s.updateRecord(folder, func(r *record) { *r = record{} })
}

// All returns the user's plugins, and then those of a chat's folder, which may be "".
func (s Store) All(folder string) (plugins []Installed) {
	places := []string{s.Folder}
	shared := ""
	home, err := os.UserHomeDir()
	if err == nil {
		shared = filepath.Join(home, ".agents", "plugins")
		places = append(places, shared)
	}
	if folder != "" {
		places = append(places, filepath.Join(folder, ".agents", "plugins"))
	}
	var all records
	for _, place := range slices.Compact(places) {
		// A folder that is missing or cannot be read has no plugins.
		entries, _ := os.ReadDir(place)
		for _, entry := range entries {
			if entry.Type().IsRegular() || strings.HasPrefix(entry.Name(), ".") {
				continue
			}
			if all.Plugins == nil {
				// If the records cannot be read, no plugin counts as trusted.
				all, _ = s.recordFile().Read()
			}
			path := filepath.Join(place, entry.Name())
			isInChatFolder := folder != "" && disk.Within(disk.Real(path), disk.Real(folder))
			local := place != s.Folder && (place != shared || isInChatFolder)
			found := withRecord(Read(path, entry.Name()), all.Plugins[path], local)
			found.Off = found.Off || place != s.Folder && slices.Contains(offInGoose(home), found.Name)
			plugins = append(plugins, found)
		}
	}
	return plugins
}

// offInGoose names the plugins that are disabled for goose.
// The two share all plugins that Gander has not installed itself.
func offInGoose(home string) []string {
	var file struct{ DisabledPlugins []string }
	// Settings that goose could not read either disable nothing.
	_ = decode(os.DirFS(home), ".config/goose/settings.json", &file)
	return file.DisabledPlugins
}

func withRecord(p Plugin, saved record, local bool) Installed {
	digest, err := p.digest(local)
	if err != nil {
		p.Fault = err.Error()
	}
	return Installed{
		Plugin:  p,
		Digest:  digest,
		Trusted: !p.runs() || digest == saved.Trusted,
		Off:     saved.Off,
		Source:  saved.Source,
		Updates: saved.Updates,
		Local:   local,
	}
}

// Trust records a yes to a plugin as it was shown.
func (s Store) Trust(folder, digest string) error {
	return s.updateRecord(folder, func(r *record) {
		r.Trusted = digest
		r.Off = false
	})
}

// Set switches a plugin and its daily updates on or off.
func (s Store) Set(folder string, off, updates bool) error {
	return s.updateRecord(folder, func(r *record) {
		r.Off = off
		r.Updates = updates
	})
}

// Remove deletes a plugin that Gander has installed or fetched.
func (s Store) Remove(name string) error {
	if !legalName.MatchString(name) {
		return errors.New("there is no such plugin")
	}
	folder := filepath.Join(s.Folder, name)
	return errors.Join(s.Discard(name), os.RemoveAll(folder), s.removeRecord(folder))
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
	return errors.Join(os.RemoveAll(path), s.removeRecord(path))
}

// Waiting returns the new plugins and the updates that wait for a yes.
func (s Store) Waiting() (plugins []Installed) {
	// If the records cannot be read, no folder has a source, and so none is offered.
	all, _ := s.recordFile().Read()
	// The folder does not exist until the first plugin is fetched.
	entries, _ := os.ReadDir(filepath.Join(s.Folder, waitingFolder))
	for _, entry := range entries {
		if path := s.waitingPath(entry.Name()); all.Plugins[path].Source != "" {
			plugins = append(plugins, withRecord(Read(path, entry.Name()), all.Plugins[path], true))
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
	if err := os.MkdirAll(staging, 0o700); err != nil {
		return Installed{}, failed.Because(err)
	}
	if err := s.clone(ctx, address, staging); err != nil {
		return Installed{}, failed.Because(err)
	}
	stem := strings.TrimSuffix(filepath.Base(strings.TrimRight(address, `/\`)), ".git")
	found := withRecord(Read(staging, stem), record{}, true)
	if found.Fault != "" {
		return Installed{}, chat.NewProblem("problem.notAPlugin").Because(errors.New(found.Fault))
	}
	all, err := s.recordFile().Read()
	if err != nil {
		return Installed{}, failed.Because(err)
	}
	if source := all.Plugins[filepath.Join(s.Folder, found.Name)].Source; source != "" && source != address {
		return Installed{}, chat.NewProblem("problem.pluginExists", "name", found.Name)
	}
	path := s.waitingPath(found.Name)
	if err := s.putWaiting(staging, path, address); err != nil {
		return Installed{}, failed.Because(err)
	}
	return withRecord(Read(path, found.Name), record{Source: address}, true), nil
}

// putWaiting moves a fetched plugin to where it waits, in place of any earlier fetch.
func (s Store) putWaiting(fetched, path, address string) error {
	if err := os.RemoveAll(path); err != nil {
		return err
	}
	if err := disk.Rename(fetched, path); err != nil {
		return err
	}
	return s.updateRecord(path, func(r *record) { r.Source = address })
}

// Accept puts a waiting plugin in its place, if it is still as it was shown.
func (s Store) Accept(name, digest string) error {
	waiting := s.Waiting()
	isAsShown := func(p Installed) bool { return p.Name == name && p.Digest == digest && p.Fault == "" }
	i := slices.IndexFunc(waiting, isAsShown)
	if i < 0 {
		return chat.NewProblem("problem.pluginChanged", "name", name)
	}
	folder := filepath.Join(s.Folder, name)
	old := s.waitingPath("." + chat.NewID())
	defer os.RemoveAll(old)
	if err := disk.Rename(folder, old); err != nil && !errors.Is(err, os.ErrNotExist) {
		return err
	}
	if err := disk.Rename(waiting[i].Folder, folder); err != nil {
		// The earlier version is put back. There may have been none, and it can be fetched again.
		_ = disk.Rename(old, folder)
		return err
	}
	trusted, err := Read(folder, name).digest(false)
	return errors.Join(err, s.Discard(name), s.updateRecord(folder, func(r *record) {
		r.Trusted = trusted
		r.Files = digest
		r.Source = waiting[i].Source
		r.Checked = time.Now()
	}))
}

// Update fetches a plugin anew. It installs the update only if that would execute the same as before.
// Otherwise it reports that the update waits for a yes.
func (s Store) Update(ctx context.Context, name string) (waits bool, _ error) {
	all, err := s.recordFile().Read()
	if err != nil {
		return false, err
	}
	folder := filepath.Join(s.Folder, name)
	installed := all.Plugins[folder]
	if err := s.updateRecord(folder, func(r *record) { r.Checked = time.Now() }); err != nil {
		return false, err
	}
	fetched, err := s.Fetch(ctx, installed.Source)
	if err != nil || fetched.Name != name || fetched.Digest != installed.Files {
		return err == nil, err
	}
	return false, s.Accept(name, fetched.Digest)
}

// UpdateDue updates the plugins that have daily updates, and have not been checked for a day.
func (s Store) UpdateDue(ctx context.Context, now time.Time) error {
	all, err := s.recordFile().Read()
	for folder, one := range all.Plugins {
		if one.Updates && !one.Off && one.Source != "" && now.Sub(one.Checked).Abs() >= 24*time.Hour {
			_, updateErr := s.Update(ctx, filepath.Base(folder))
			err = errors.Join(err, updateErr)
		}
	}
	return err
}
