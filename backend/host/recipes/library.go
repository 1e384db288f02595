// Package recipes is the user's library of recipes: which there are, which the user trusts, and how a chat follows one.
// Package recipe reads and renders a single recipe.
//
// A recipe is known by a ref, which is its path, a starter's name, or a link.
package recipes

import (
	"cmp"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"gander/backend/agent/gate"
	"gander/backend/chat"
	"gander/backend/extension/config"
	"gander/backend/host/session"
	"gander/backend/library/recipe"
	"gander/backend/library/schedule"
	"gander/backend/model/modelservice"
	"gander/backend/platform/background"
	"gander/backend/platform/disk"
	"gander/backend/platform/profile"
	"gander/backend/platform/secret"
	"gander/backend/platform/settings"
	"gander/backend/platform/sharedfile"
)

// Deps are what a library needs.
type Deps struct {
	Profile         profile.Profile
	Settings        *settings.File
	Secrets         *secret.Store
	Models          *modelservice.Registry
	ExtensionConfig *config.Store
	Gate            *gate.Shared
	Defaults        session.Defaults
	// Schedules tells which recipes are in use.
	Schedules schedule.Store
	Jobs      *background.Group
	// Changed is called when the library has changed.
	Changed func()
}

// A Library holds the recipes that the user has written, accepted or been given as starters.
type Library struct {
	deps Deps
	// accepted holds the recipes that lie outside Gander's own folder. For each path, it has the digest that the user
	// has said yes to, or "" if they have not yet.
	accepted sharedfile.JSON[map[string]string]
}

// NewLibrary returns a library. It reads nothing yet.
func NewLibrary(deps Deps) *Library {
	path := filepath.Join(deps.Profile.Config, "recipes.json")
	return &Library{deps: deps, accepted: sharedfile.JSON[map[string]string]{Path: path, Changed: deps.Changed}}
}

// A RecipeListing is one recipe in the library.
type RecipeListing struct {
	Ref string `json:"ref"`
	// Command is without its slash.
	Command     string `json:"command"`
	Title       string `json:"title"`
	Description string `json:"description"`
	Starter     bool   `json:"starter"`
	// Own marks a recipe in Gander's own folder, which can be edited.
	Own     bool          `json:"own"`
	Trusted bool          `json:"trusted"`
	Problem *chat.Problem `json:"problem,omitzero"`
}

func (l *Library) folder() string { return l.deps.Profile.RecipesFolder() }

func (l *Library) isOwn(path string) bool { return path != "" && disk.Within(path, l.folder()) }

// All returns the recipes that a chat in a folder has, and then the starters.
// If several have the same command, the first counts.
func (l *Library) All(folder string) []RecipeListing {
	// Settings that cannot be read name no recipes.
	current, _ := l.deps.Settings.Read()
	commands := map[string]string{}
	refs := recipe.Discover(folder, l.folder())
	for _, given := range current.Commands {
		commands[given.Recipe] = strings.TrimPrefix(given.Command, "/")
		refs = append(refs, given.Recipe)
	}
	refs = append(refs, slices.Sorted(maps.Keys(l.acceptedDigests()))...)
	refs = append(refs, slices.Sorted(maps.Keys(recipe.Starters()))...)

	var all []RecipeListing
	for _, ref := range refs {
		if slices.ContainsFunc(all, func(other RecipeListing) bool { return other.Ref == ref }) {
			continue
		}
		source, err := l.Open(ref, folder)
		if chat.IsProblem(err, "problem.recipeMissing") {
			continue
		}
		listing := l.listing(ref, source, err)
		listing.Command = strings.ToLower(cmp.Or(commands[ref], listing.Command))
		all = append(all, listing)
	}
	return all
}

// listing describes a recipe, or the fault that kept it from being opened.
func (l *Library) listing(ref string, source *recipe.Source, fault error) RecipeListing {
	stem := recipe.Name(ref)
	listing := RecipeListing{
		Ref:     ref,
		Command: strings.Join(strings.Fields(stem), "-"),
		Title:   stem,
		Own:     l.isOwn(ref),
		Starter: recipe.Starters()[ref] != nil,
	}
	if fault != nil {
		listing.Problem = chat.AsProblem(fault)
		return listing
	}
	listing.Title = source.Shown.Title
	listing.Description = source.Shown.Description
	listing.Trusted = l.IsTrusted(ref, source)
	return listing
}

// Open returns the recipe of a ref, whether or not the user trusts it.
func (l *Library) Open(ref, folder string) (*recipe.Source, error) {
	if starter := recipe.Starters()[ref]; starter != nil {
		return starter, nil
	}
	if recipe.IsLink(ref) {
		source, _, err := recipe.FromLink(ref)
		return source, err
	}
	return recipe.Find(ref, folder, l.folder())
}

// Find returns the listing of a ref or a command.
func (l *Library) Find(name, folder string) (RecipeListing, error) {
	all := l.All(folder)
	// A trusted recipe goes first, so that a folder cannot put its own in the way.
	for _, trusted := range []bool{true, false} {
		for _, one := range all {
			if one.Trusted == trusted && (one.Ref == name || strings.EqualFold(one.Command, name)) {
				return one, nil
			}
		}
	}
	return RecipeListing{}, chat.NewProblem("problem.recipeMissing", "name", name)
}

// Shareable returns a recipe, unless it holds one of the user's keys.
func (l *Library) Shareable(ref, folder string) (*recipe.Source, error) {
	// Only a key that has been read can be found.
	if _, err := l.deps.Secrets.Inventory(l.deps.Jobs.Context()); err != nil {
		return nil, err
	}
	source, err := l.Open(ref, folder)
	if err == nil && l.deps.Secrets.Redact(source.Text) != source.Text {
		return nil, chat.NewProblem("problem.recipeHasKey")
	}
	return source, err
}
