package host

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"maps"
	"slices"
	"sync"

	"gander/backend/chat"
	"gander/backend/extension"
	"gander/backend/history/goose"
	"gander/backend/history/transcript"
	"gander/backend/platform/settings"
)

// A gooseMove brings over one profile of goose's.
type gooseMove struct {
	*mover
	from goose.Profile
	// keys reads goose's secrets, at most once, and only if one is wanted.
	keys func() (map[string]string, error)
	// left holds the providers that stay behind. One of Gander's may have the same name.
	left map[string]bool
}

// ImportGooseProfile brings over what goose has on this computer. It replaces nothing that is here, and starts nothing.
func (h *Host) ImportGooseProfile(ctx context.Context, options ImportOptions) (ImportReport, error) {
	from, found := goose.Find()
	if !found {
		return ImportReport{}, chat.NewProblem("problem.noGoose")
	}
	return h.move(ctx, options, func(m *mover) {
		g := gooseMove{
			m,
			from,
			sync.OnceValues(func() (map[string]string, error) { return from.Secrets(h.Secrets.OtherApps) }),
			map[string]bool{},
		}
		config, err := from.ReadConfig()
		if err != nil {
			m.skip(MoveOther, from.ConfigFile(), err)
		}
		g.providers(config)
		g.permissions(g.extensions(config))
		g.recipesAndSchedules()
		g.hints()
		g.memories(g.chats())
		for _, path := range append(from.LeftBehind(), config.SlashCommands()...) {
			m.skip(MoveOther, path, chat.NewProblem("problem.moveByHand"))
		}
	})
}

// secret copies one of goose's keys, or one that stood in its settings.
func (g gooseMove) secret(name, written string, save func(value string) error) {
	if !g.WithSecrets {
		g.skip(MoveSecret, name, chat.NewProblem("problem.moveNoConsent"))
		return
	}
	g.bring(MoveSecret, name, false, func() error {
		if written != "" {
			return save(written)
		}
		keys, err := g.keys()
		if keys[name] != "" {
			return save(keys[name])
		}
		return cmp.Or(err, error(chat.NewProblem("problem.moveNoKey")))
	})
}

func (g gooseMove) providers(config goose.Config) {
	usual := config.Model()
	for _, provider := range g.from.Providers(config) {
		service, err := g.Models.Place(provider.ID, provider.Address, provider.Protocol)
		if provider.Fault != nil {
			err = provider.Fault
		}
		g.left[provider.ID] = err != nil
		if err != nil {
			g.skip(MoveProvider, provider.Name, err)
			continue
		}
		if !g.bring(
			MoveProvider,
			provider.Name+": "+service.BaseURL,
			service.Saved,
			func() error { return g.Models.Import(service, provider.Windows) },
		) {
			continue
		}
		if provider.KeyName != "" && !service.HasKey &&
			(service.KeyURL != "" || service.Custom || service.Destination != "") {
			g.secret(provider.KeyName, "", func(key string) error { return g.Models.ImportKey(g.ctx, service, key) })
		}
		if current, _ := g.Settings.Read(); usual.Provider == service.ID && usual.Name != "" &&
			current.Model.Name == "" { // it has just been read
			g.startWith(usual, config.Mode())
		}
	}
}

// startWith gives a new user goose's model, and its mode if that is more careful than Gander's.
func (g gooseMove) startWith(model chat.Model, mode chat.Mode) {
	edits := []settings.Edit{settings.ModelProviderKey.Set(model.Provider), settings.ModelNameKey.Set(model.Name)}
	switch mode {
	case chat.ModeApprove, chat.ModeChat:
		edits = append(edits, settings.ModeKey.Set(mode))
	case chat.ModeAuto:
		g.skip(MovePermission, "GOOSE_MODE: auto", chat.NewProblem("problem.moveAuto"))
	default:
	}
	if !g.DryRun {
		if err := g.Settings.Apply(edits...); err != nil {
			g.skip(MoveProvider, model.Name, err)
		}
	}
}

func (g gooseMove) extensions(config goose.Config) (here []extension.ImportedConfig) {
	entries, err := config.Extensions()
	if err != nil {
		g.skip(MoveExtension, g.from.ConfigFile(), err)
	}
	for _, entry := range entries {
		arrival, err := g.Extensions.PlanImport(entry)
		name := entry.Name
		if arrival.Runs() != "" {
			name += ": " + arrival.Runs()
		}
		switch {
		case chat.IsProblem(err, "problem.moveNoSuchThing") && !entry.Enabled: // goose's own, and not in use
		case err != nil:
			g.skip(MoveExtension, name, err)
		case g.bring(MoveExtension, name, arrival.Here, func() error { return g.Extensions.SaveImported(arrival) }):
			here = append(here, arrival)
			for _, key := range arrival.Lacks {
				g.secret(
					key,
					arrival.Written[key],
					func(value string) error { return g.Extensions.SaveImportedSecret(g.ctx, arrival, key, value) },
				)
			}
		}
	}
	return here
}

// permissions takes no rule for an extension that stays behind, or another of its name would inherit it.
func (g gooseMove) permissions(extensions []extension.ImportedConfig) {
	theirs, err := g.from.Rules()
	if err != nil {
		g.skip(MovePermission, "permission.yaml", err)
	}
	ours := map[string]settings.Rule{}
	strictness := func(rule settings.Rule) int {
		return slices.Index([]settings.Rule{settings.RuleAlways, settings.RuleAsk, settings.RuleNever}, rule)
	}
	for _, name := range slices.Sorted(maps.Keys(theirs)) {
		tools := goose.BuiltinTools(name)
		for _, arrival := range extensions {
			if tool, ok := arrival.ToolName(name); ok {
				tools = []string{tool}
			}
		}
		if tools == nil {
			g.skip(MovePermission, name+": "+string(theirs[name]), chat.NewProblem("problem.moveNoSuchThing"))
		}
		for _, tool := range tools {
			if strictness(theirs[name]) > strictness(ours[tool]) {
				ours[tool] = theirs[name]
			}
		}
	}
	current, _ := g.Settings.Read() // saving reports that
	for _, tool := range slices.Sorted(maps.Keys(ours)) {
		if name, old := tool+": "+string(
			ours[tool],
		), current.Permissions[tool]; old != settings.RuleByMode &&
			old != ours[tool] {
			g.skip(MovePermission, name, chat.NewProblem("problem.moveNameTaken"))
		} else {
			g.bring(
				MovePermission,
				name,
				old == ours[tool],
				func() error { return g.Settings.Apply(settings.PermissionKey(tool).Set(ours[tool])) },
			)
		}
	}
}

// chats returns the folders that they were in.
func (g gooseMove) chats() (folders []string) {
	sessions, err := g.from.OpenSessions(g.Profile.HeldFolder())
	var all []goose.Session
	if err == nil {
		defer sessions.Close()
		all, err = sessions.All()
	}
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		g.skip(MoveChat, g.from.Database(), err)
	}
	for _, session := range all {
		name := cmp.Or(session.Title, session.ID)
		if session.Internal {
			g.skip(MoveChat, name, chat.NewProblem("problem.moveInternal"))
			continue
		}
		folders = append(folders, session.Folder)
		if g.left[session.Model.Provider] {
			session.Model = chat.Model{}
		}
		g.bringChat(
			name,
			session.Header,
			func(files transcript.Files) (transcript.Chat, error) { return sessions.Read(session, files) },
		)
	}
	return slices.Compact(slices.Sorted(slices.Values(folders)))
}
