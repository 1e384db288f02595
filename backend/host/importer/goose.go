package importer

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"slices"
	"sync"

	"gander/backend/chat"
	"gander/backend/history/goose"
	"gander/backend/history/transcript"
)

// A gooseRun imports one profile of goose's.
type gooseRun struct {
	*run
	from goose.Profile
	// secrets reads goose's secrets, at most once, and only if one is wanted.
	secrets func() (map[string]string, error)
	// skippedProviders holds the providers that stay behind. One of Gander's may have the same name.
	skippedProviders map[string]bool
}

// GooseProfile imports what goose has on this computer.
func (im *Importer) GooseProfile(ctx context.Context, options ImportOptions) (ImportReport, error) {
	from, found := goose.Find()
	if !found {
		return ImportReport{}, chat.NewProblem("problem.noGoose")
	}
	readSecrets := func() (map[string]string, error) { return from.Secrets(im.deps.Secrets.OtherApps) }
	return im.runImport(ctx, options, func(r *run) {
		g := gooseRun{run: r, from: from, secrets: sync.OnceValues(readSecrets), skippedProviders: map[string]bool{}}
		config, err := from.ReadConfig()
		if err != nil {
			r.skip(KindOther, from.ConfigFile(), err)
		}
		g.importProviders(config)
		extensions := g.importExtensions(config)
		g.importPermissions(extensions)
		g.importRecipesAndSchedules()
		g.importHints()
		folders := g.importChats()
		g.importMemories(folders)
		for _, path := range append(from.LeftBehind(), config.SlashCommands()...) {
			r.skip(KindOther, path, chat.NewProblem("problem.moveByHand"))
		}
	})
}

// importChats imports goose's chats, and returns the folders that they were in.
func (g gooseRun) importChats() []string {
	sessions, err := g.from.OpenSessions(g.deps.Profile.HeldFolder())
	var all []goose.Session
	if err == nil {
		defer sessions.Close()
		all, err = sessions.All()
	}
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		g.skip(KindChat, g.from.Database(), err)
	}
	var folders []string
	for _, one := range all {
		name := cmp.Or(one.Title, one.ID)
		if one.Internal {
			g.skip(KindChat, name, chat.NewProblem("problem.moveInternal"))
			continue
		}
		folders = append(folders, one.Folder)
		if g.skippedProviders[one.Model.Provider] {
			one.Model = chat.Model{}
		}
		g.addChat(name, one.Header, func(files transcript.Files) (transcript.Chat, error) {
			return sessions.Read(one, files)
		})
	}
	slices.Sort(folders)
	return slices.Compact(folders)
}
