package recipes

import (
	"cmp"
	"errors"
	"path/filepath"
	"slices"
	"strings"

	"gander/backend/builtin/skills"
	"gander/backend/builtin/summon"
	"gander/backend/builtin/window"
	"gander/backend/chat"
	"gander/backend/host/session"
	"gander/backend/host/tasks"
	"gander/backend/host/userfile"
	"gander/backend/library/recipe"
	"gander/backend/office/docread"
	"gander/backend/office/reading"
	"gander/backend/platform/locale"
	"gander/backend/safety/fence"
)

// Render fills in a recipe's values. within is the fence of the call that gave them, or nil if they are the user's own.
func (l *Library) Render(
	source *recipe.Source,
	values map[string]string,
	folder string,
	within *fence.Fence,
) (recipe.Recipe, error) {
	return source.Render(values, l.fileReader(folder, within))
}

// fileReader reads the files that are given as values: anywhere if the user has named them, and else only inside
// a call's fence.
func (l *Library) fileReader(folder string, within *fence.Fence) func(string) (string, error) {
	furthest := fence.Inside
	if within == nil {
		furthest = fence.Outside
		within = l.deps.Gate.Fence(cmp.Or(folder, l.deps.Profile.Workspaces), nil)
	}
	return func(path string) (string, error) {
		path = within.Follow(path)
		if within.Access(path, false) > furthest {
			return "", within.Refusal(path, false)
		}
		data, err := userfile.Read(path, tasks.MaxPromptBytes)
		if err != nil {
			return "", errors.New(locale.Text(chat.AsProblem(err).Phrase))
		}
		content, err := docread.Read(l.deps.Jobs.Context(), filepath.Base(path), data, reading.Selection{})
		return l.deps.Secrets.Redact(content.Text), err
	}
}

// Apply makes a chat's options follow a recipe, and returns the recipe's first message, if it has one.
func (l *Library) Apply(
	source *recipe.Source,
	values map[string]string,
	within *fence.Fence,
	options *session.ChatOptions,
) (string, error) {
	filled, err := l.Render(source, values, options.Folder, within)
	if err != nil {
		return "", err
	}
	options.Name = cmp.Or(options.Name, filled.Title)
	options.Instructions = strings.TrimSpace(filled.Instructions + "\n\n" + options.Instructions)
	options.Temperature = filled.Settings.Temperature
	options.MaxTurns = filled.Settings.MaxTurns
	options.Recipe = &chat.RecipeRef{
		Title:      filled.Title,
		Activities: filled.Activities,
		Schema:     filled.Schema,
		Retry:      (*chat.Retry)(filled.Retry),
	}
	// A recipe that was written for a service which this user lacks runs on their usual model.
	wanted := chat.Model{Provider: strings.ToLower(filled.Settings.Provider), Name: filled.Settings.Model}
	if wanted.Name != "" && (wanted.Provider == "" || l.deps.Models.IsConnected(wanted.Provider)) {
		options.Model = options.Model.With(wanted)
	}
	if filled.Extensions != nil {
		keys, own, err := l.deps.ExtensionConfig.Select(filled.Extensions)
		if err != nil {
			return "", err
		}
		options.Only = slices.Concat(keys, []string{window.Key, skills.Key})
		options.Extensions = append(options.Extensions, own...)
	}
	for _, sub := range filled.SubRecipes {
		if err := AddSubRecipe(options, sub); err != nil {
			return "", err
		}
	}
	return filled.Prompt, nil
}

// ApplyAsShown is [Library.Apply] for options whose model the user has before them.
// If that model is on this computer, the recipe's own model does not take the chat elsewhere.
func (l *Library) ApplyAsShown(
	source *recipe.Source,
	values map[string]string,
	options *session.ChatOptions,
) (string, error) {
	// Starting the chat reports a fault in the settings.
	usual, _, _ := l.deps.Defaults.Get()
	picked := options.Model
	message, err := l.Apply(source, values, nil, options)
	shown := usual.With(picked)
	showsLocal := shown.Name != "" && !l.deps.Models.Facts(shown).Hosted
	if showsLocal && l.deps.Models.Facts(usual.With(options.Model)).Hosted {
		options.Model = picked
	}
	return message, err
}

// AddSubRecipe lets a chat whose options have a recipe delegate to another recipe, as that is now.
func AddSubRecipe(options *session.ChatOptions, sub recipe.SubRecipe) error {
	source, err := recipe.Open(sub.Path)
	if err != nil {
		return err
	}
	about := []string{cmp.Or(sub.Description, source.Shown.Description)}
	for _, parameter := range source.Shown.Parameters {
		if _, isFixed := sub.Values[parameter.Key]; !isFixed {
			about = append(about, "(parameter "+parameter.Key+": "+parameter.Description+")")
		}
	}
	options.Recipe.Subs = append(options.Recipe.Subs, chat.SubRecipe{
		Name:        sub.Name,
		Path:        sub.Path,
		Description: strings.Join(about, " "),
		Digest:      source.Digest,
		Values:      sub.Values,
		Sequential:  sub.Sequential,
	})
	if options.Only != nil {
		options.Only = append(options.Only, summon.Key)
	}
	return nil
}
