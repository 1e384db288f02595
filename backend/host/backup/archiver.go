// Package backup writes all that a user has in Gander as one zip file, and adds such a file to what is here.
package backup

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"gander/backend/history/store"
	"gander/backend/host/events"
	"gander/backend/host/foldercontext"
	"gander/backend/host/recipes"
	"gander/backend/host/search"
	"gander/backend/host/session"
	"gander/backend/library/memorystore"
	"gander/backend/library/schedule"
	"gander/backend/platform/profile"
	"gander/backend/platform/secret"
	"gander/backend/platform/settings"
	"gander/backend/safety/fence"
)

// These are the format of a backup, and the names in it.
const (
	currentFormat = 1

	manifestName = "gander-backup.json"
	secretsName  = "secrets.age"
	hintsName    = "hints"
	ledgerName   = "usage"
	chatsName    = "chats"
)

// Deps are what an archiver needs.
type Deps struct {
	Profile   profile.Profile
	Settings  *settings.File
	Secrets   *secret.Store
	Memory    memorystore.Store
	Schedules schedule.Store
	Recipes   *recipes.Library
	Folders   foldercontext.Loader
	Store     *store.Store
	Chats     *session.Chats
	List      session.List
	Search    *search.Index
	Events    *events.Bus
}

// An Archiver writes and restores backups.
type Archiver struct{ deps Deps }

// NewArchiver returns an archiver.
func NewArchiver(deps Deps) *Archiver { return &Archiver{deps: deps} }

// singleFiles names the files that a backup holds at its top.
// Grants are not among them, since they are for one computer's folders.
func (a *Archiver) singleFiles() []string {
	return append(
		a.blocklists(),
		a.deps.Profile.SettingsFile(),
		a.deps.Profile.MemoryFile(),
		a.deps.Schedules.Path,
		a.deps.Recipes.AcceptedFile(),
	)
}

// blocklists names the files that say, a line each, what Gander must keep away from.
func (a *Archiver) blocklists() []string {
	files := []string{a.deps.Profile.BlockedFile()}
	for _, name := range fence.IgnoreNames {
		files = append(files, filepath.Join(a.deps.Profile.Config, name))
	}
	return files
}

// hintFiles names the hints beside the settings, which hold for every chat.
func (a *Archiver) hintFiles() []string {
	var files []string
	for _, name := range a.deps.Folders.HintNames() {
		file := filepath.Join(a.deps.Profile.Config, filepath.Base(name))
		if !slices.Contains(files, file) && file != a.deps.Profile.SecretsFile() {
			files = append(files, file)
		}
	}
	return files
}

// libraryFolders names the folders that a backup holds whole, each under its base name.
func (a *Archiver) libraryFolders() []string {
	p := a.deps.Profile
	return []string{
		p.AppsFolder(),
		p.RecipesFolder(),
		p.ArrivalsFolder(),
		p.SkillsFolder(),
		p.AgentsFolder(),
		p.PromptsFolder(),
	}
}

// eachFile visits the files below a folder, if it is there, by their paths in it. It follows no link.
func eachFile(folder string, visit func(name string) error) error {
	return fs.WalkDir(os.DirFS(folder), ".", func(name string, entry fs.DirEntry, err error) error {
		if errors.Is(err, fs.ErrNotExist) {
			return nil
		}
		if err != nil || !entry.Type().IsRegular() {
			return err
		}
		return visit(name)
	})
}
