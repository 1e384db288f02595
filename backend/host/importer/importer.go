// Package importer brings things over from other agents: all that goose keeps, the chats of Claude Code, Codex and Pi,
// and single exported chats. It replaces nothing that is here, and starts nothing.
package importer

import (
	"path/filepath"
	"time"

	"gander/backend/extension/config"
	"gander/backend/history/store"
	"gander/backend/host/recipes"
	"gander/backend/host/session"
	"gander/backend/library/memorystore"
	"gander/backend/library/schedule"
	"gander/backend/model/modelservice"
	"gander/backend/platform/profile"
	"gander/backend/platform/secret"
	"gander/backend/platform/settings"
	"gander/backend/platform/sharedfile"
)

// Deps are what an importer needs.
type Deps struct {
	Profile         profile.Profile
	Settings        *settings.File
	Secrets         *secret.Store
	Models          *modelservice.Registry
	ExtensionConfig *config.Store
	Memory          memorystore.Store
	Schedules       schedule.Store
	Recipes         *recipes.Library
	Store           *store.Store
	Chats           *session.Chats
	Copier          session.Copier
	Defaults        session.Defaults
}

// An Importer imports from other agents, and remembers what it has imported so that nothing comes twice.
type Importer struct {
	deps Deps
	// records holds what each imported thing has become here, by a key that names its origin.
	records sharedfile.JSON[map[string]record]
}

// A record is what something from another agent has become here.
type record struct {
	Ref     string    `json:"ref"`
	Updated time.Time `json:"updated,omitzero"`
}

// New returns an importer. It reads nothing yet.
func New(deps Deps) *Importer {
	path := filepath.Join(deps.Profile.Data, "moved-in.json")
	return &Importer{deps: deps, records: sharedfile.JSON[map[string]record]{Path: path, Changed: func() {}}}
}

func (im *Importer) recordOf(origin string) record {
	// If the records cannot be read, saving the next one reports that.
	all, _ := im.records.Read()
	return all[origin]
}

func (im *Importer) saveRecord(origin string, became record) error {
	return im.records.Update(func(all *map[string]record) error {
		if *all == nil {
			*all = map[string]record{}
		}
		(*all)[origin] = became
		return nil
	})
}
