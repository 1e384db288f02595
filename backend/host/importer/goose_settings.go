package importer

import (
	"maps"
	"slices"

	"gander/backend/chat"
	"gander/backend/extension/config"
	"gander/backend/history/goose"
	"gander/backend/platform/settings"
)

// importSecret copies one of goose's keys. written is its value if that stood in goose's settings.
func (g gooseRun) importSecret(name, written string, save func(value string) error) {
	if !g.WithSecrets {
		g.skip(KindSecret, name, chat.NewProblem("problem.moveNoConsent"))
		return
	}
	g.add(KindSecret, name, false, func() error {
		if written != "" {
			return save(written)
		}
		secrets, err := g.secrets()
		switch {
		case secrets[name] != "":
			return save(secrets[name])
		case err != nil:
			return err
		default:
			return chat.NewProblem("problem.moveNoKey")
		}
	})
}

func (g gooseRun) importProviders(source goose.Config) {
	models := g.deps.Models
	usual := source.Model()
	for _, theirs := range g.from.Providers(source) {
		service, err := models.Place(theirs.ID, theirs.Address, theirs.Protocol)
		if theirs.Fault != nil {
			err = theirs.Fault
		}
		g.skippedProviders[theirs.ID] = err != nil
		if err != nil {
			g.skip(KindProvider, theirs.Name, err)
			continue
		}
		save := func() error { return models.Import(service, theirs.Windows) }
		if !g.add(KindProvider, theirs.Name+": "+service.BaseURL, service.Saved, save) {
			continue
		}
		takesKey := service.KeyURL != "" || service.Custom || service.Destination != ""
		if theirs.KeyName != "" && takesKey && !service.HasKey {
			g.importSecret(theirs.KeyName, "", func(key string) error { return models.ImportKey(g.ctx, service, key) })
		}
		// The run has begun by checking that the settings can be read.
		current, _ := g.deps.Settings.Read()
		if usual.Provider == service.ID && usual.Name != "" && current.Model.Name == "" {
			g.importDefaults(usual, source.Mode())
		}
	}
}

// importDefaults gives a new user goose's model, and its mode if that is more careful than Gander's.
func (g gooseRun) importDefaults(model chat.Model, mode chat.Mode) {
	edits := []settings.Edit{settings.ModelProviderKey.Set(model.Provider), settings.ModelNameKey.Set(model.Name)}
	switch mode {
	case chat.ModeApprove, chat.ModeChat:
		edits = append(edits, settings.ModeKey.Set(mode))
	case chat.ModeAuto:
		g.skip(KindPermission, "GOOSE_MODE: auto", chat.NewProblem("problem.moveAuto"))
	default:
	}
	if g.DryRun {
		return
	}
	if err := g.deps.Settings.Apply(edits...); err != nil {
		g.skip(KindProvider, model.Name, err)
	}
}

// importExtensions imports goose's extensions, and returns those that are then here.
func (g gooseRun) importExtensions(source goose.Config) []config.Import {
	entries, err := source.Extensions()
	if err != nil {
		g.skip(KindExtension, g.from.ConfigFile(), err)
	}
	var here []config.Import
	for _, entry := range entries {
		plan, err := g.deps.ExtensionConfig.PlanImport(entry)
		// One of goose's own that is not in use is not worth a line in the report.
		if chat.IsProblem(err, "problem.moveNoSuchThing") && !entry.Enabled {
			continue
		}
		name := entry.Name
		if plan.Runs() != "" {
			name += ": " + plan.Runs()
		}
		if err != nil {
			g.skip(KindExtension, name, err)
			continue
		}
		if !g.add(KindExtension, name, plan.Here, func() error { return g.deps.ExtensionConfig.SaveImported(plan) }) {
			continue
		}
		here = append(here, plan)
		for _, key := range plan.Lacks {
			g.importSecret(key, plan.Written[key], func(value string) error {
				return g.deps.ExtensionConfig.SaveImportedSecret(g.ctx, plan, key, value)
			})
		}
	}
	return here
}

// importPermissions imports goose's rules for tools, but overrules none of the user's own.
func (g gooseRun) importPermissions(extensions []config.Import) {
	rules := g.translateRules(extensions)
	// If the settings cannot be read, saving a rule reports that.
	current, _ := g.deps.Settings.Read()
	for _, toolName := range slices.Sorted(maps.Keys(rules)) {
		rule := rules[toolName]
		old := current.Permissions[toolName]
		name := toolName + ": " + string(rule)
		if old != settings.RuleByMode && old != rule {
			g.skip(KindPermission, name, chat.NewProblem("problem.moveNameTaken"))
			continue
		}
		g.add(KindPermission, name, old == rule, func() error {
			return g.deps.Settings.Apply(settings.PermissionKey(toolName).Set(rule))
		})
	}
}

// translateRules returns goose's rules by Gander's names for the tools. Of several for one tool, the strictest counts.
// It takes no rule for an extension that stays behind, or another of that name would inherit it.
func (g gooseRun) translateRules(extensions []config.Import) map[string]settings.Rule {
	theirs, err := g.from.Rules()
	if err != nil {
		g.skip(KindPermission, "permission.yaml", err)
	}
	ours := map[string]settings.Rule{}
	for _, name := range slices.Sorted(maps.Keys(theirs)) {
		rule := theirs[name]
		toolNames := goose.BuiltinTools(name)
		for _, imported := range extensions {
			if toolName, ok := imported.ToolName(name); ok {
				toolNames = []string{toolName}
			}
		}
		if toolNames == nil {
			g.skip(KindPermission, name+": "+string(rule), chat.NewProblem("problem.moveNoSuchThing"))
		}
		for _, toolName := range toolNames {
			if strictness(rule) > strictness(ours[toolName]) {
				ours[toolName] = rule
			}
		}
	}
	return ours
}

func strictness(rule settings.Rule) int {
	return slices.Index([]settings.Rule{settings.RuleAlways, settings.RuleAsk, settings.RuleNever}, rule)
}
