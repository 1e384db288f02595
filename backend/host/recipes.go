package host

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"gander/backend/agent/prompt"
	"gander/backend/chat"
	"gander/backend/extension/tool"
	"gander/backend/library/recipe"
	"gander/backend/model/provider"
	"gander/backend/platform/cmdline"
	"gander/backend/platform/disk"
	"gander/backend/platform/locale"
	"gander/backend/platform/sharedfile"
	"gander/backend/safety/fence"
)

// Recipes is the library. A recipe is known by a ref: its path, a starter's name, or a link.
type Recipes struct {
	host *Host
	// accepted holds the digest that the user has said yes to, by path, for those that lie elsewhere.
	accepted sharedfile.JSON[map[string]string]
}

// A RecipeListing is one recipe in the library.
type RecipeListing struct {
	Ref         string `json:"ref"`
	Command     string `json:"command"` // without its slash
	Title       string `json:"title"`
	Description string `json:"description"`
	Starter     bool   `json:"starter"`
	// Own marks one in Gander's own folder, which can be edited.
	Own     bool          `json:"own"`
	Trusted bool          `json:"trusted"`
	Problem *chat.Problem `json:"problem,omitzero"`
}

func (r *Recipes) folder() string { return r.host.Profile.RecipesFolder() }

func (r *Recipes) isOwn(path string) bool { return path != "" && disk.Within(path, r.folder()) }

// All returns the recipes that a chat in a folder has, and then the starters. The first of a command counts.
func (r *Recipes) All(folder string) (all []RecipeListing) {
	accepted, _ := r.accepted.Read() // then none is
	current, _ := r.host.Settings.Read()
	commands := map[string]string{}
	paths := recipe.Discover(folder, r.folder())
	for _, given := range current.Commands {
		commands[given.Recipe] = strings.TrimPrefix(given.Command, "/")
		paths = append(paths, given.Recipe)
	}
	for _, ref := range slices.Concat(paths, slices.Sorted(maps.Keys(accepted)), slices.Sorted(maps.Keys(recipe.Starters()))) {
		source, err := r.open(ref, folder)
		if slices.ContainsFunc(all, func(other RecipeListing) bool { return other.Ref == ref }) ||
			chat.IsProblem(err, "problem.recipeMissing") {
			continue
		}
		listed := r.listed(ref, source, err)
		listed.Command = strings.ToLower(cmp.Or(commands[ref], listed.Command))
		all = append(all, listed)
	}
	return all
}

func (r *Recipes) listed(ref string, source *recipe.Source, err error) RecipeListing {
	stem := recipe.Name(ref)
	listed := RecipeListing{
		Ref:     ref,
		Command: strings.Join(strings.Fields(stem), "-"),
		Title:   stem,
		Own:     r.isOwn(ref),
		Starter: recipe.Starters()[ref] != nil,
	}
	if err != nil {
		listed.Problem = chat.AsProblem(err)
		return listed
	}
	accepted, _ := r.accepted.Read() // then none is
	listed.Title = source.Shown.Title
	listed.Description = source.Shown.Description
	listed.Trusted = listed.Starter || r.isWhollyOwn(source) || source.Path != "" && accepted[ref] == source.Digest
	return listed
}

// isWhollyOwn marks one that only the user can have written, since no model can reach Gander's folder.
func (r *Recipes) isWhollyOwn(source *recipe.Source) bool {
	return r.isOwn(source.Path) &&
		!slices.ContainsFunc(source.Subs, func(sub *recipe.Source) bool { return !r.isWhollyOwn(sub) })
}

func (r *Recipes) open(ref, folder string) (source *recipe.Source, err error) {
	if starter := recipe.Starters()[ref]; starter != nil {
		return starter, nil
	} else if recipe.IsLink(ref) {
		source, _, err = recipe.FromLink(ref)
		return source, err
	}
	return recipe.Find(ref, folder, r.folder())
}

// named returns the recipe of a ref or a command.
func (r *Recipes) named(name, folder string) (RecipeListing, error) {
	all := r.All(folder)
	// A trusted one goes first, so that a folder cannot put its own in the way.
	for _, trusted := range []bool{true, false} {
		if i := slices.IndexFunc(all, func(one RecipeListing) bool {
			return one.Trusted == trusted && (one.Ref == name || strings.EqualFold(one.Command, name))
		}); i >= 0 {
			return all[i], nil
		}
	}
	return RecipeListing{}, chat.NewProblem("problem.recipeMissing", "name", name)
}

// Trusted returns the recipe of a ref or a command, if the user has seen what it would run.
func (r *Recipes) Trusted(name, folder string) (*recipe.Source, error) {
	found, err := r.named(name, folder)
	if err != nil {
		return nil, err
	}
	source, err := r.open(found.Ref, folder)
	if err == nil && !r.listed(found.Ref, source, nil).Trusted {
		return nil, chat.NewProblem("problem.recipeUnseen", "name", found.Title).Offer(chat.RemedyRecipes)
	}
	return source, err
}

// A RecipePreview is all that the user is shown of a recipe.
type RecipePreview struct {
	Listed RecipeListing `json:"listed"`
	Source recipe.Source `json:"source"`
	// Runs holds the commands and addresses that it and its sub-recipes bring.
	Runs []string `json:"runs"`
	// Values are those that a link has filled in.
	Values map[string]string `json:"values"`
}

// Preview runs nothing. One of the user's own that has a fault comes as text, to be mended.
func (r *Recipes) Preview(ref, folder string) (RecipePreview, error) {
	source, err := r.open(ref, folder)
	look := RecipePreview{Listed: r.listed(ref, source, err), Source: *cmp.Or(source, &recipe.Source{})}
	if raw, readErr := sharedfile.Read(ref); err != nil && r.isOwn(ref) && readErr == nil {
		look.Source = recipe.Source{Path: ref, Text: string(raw)}
		return look, nil
	} else if err != nil {
		return RecipePreview{}, err
	} else if look.Runs = runsOf(source); recipe.IsLink(ref) {
		_, look.Values, _ = recipe.FromLink(ref) // it has just been read
		// A link must not choose which of the user's files is read.
		maps.DeleteFunc(look.Values, func(key, _ string) bool {
			return !slices.ContainsFunc(
				source.Shown.Parameters,
				func(p recipe.Parameter) bool { return p.Key == key && p.Type != recipe.InputFile },
			)
		})
	}
	return look, nil
}

func runsOf(source *recipe.Source) (runs []string) {
	for _, entry := range source.Shown.Extensions {
		var words []string
		for _, variables := range []map[string]string{entry.Env, entry.Envs, entry.Headers} {
			for _, name := range slices.Sorted(maps.Keys(variables)) {
				words = append(words, cmdline.Join(name+"="+variables[name]))
			}
		}
		for _, name := range entry.EnvKeys {
			words = append(words, name+"=$"+name)
		}
		if entry.Cmd != "" {
			words = append(words, cmdline.Join(append([]string{entry.Cmd}, entry.Args...)...))
		}
		if line := strings.TrimSpace(
			strings.Join(slices.Concat(words, entry.Dependencies, []string{entry.URI, entry.Socket, entry.Code}), " "),
		); line != "" {
			runs = append(runs, line)
		}
	}
	if retry := source.Shown.Retry; retry != nil {
		runs = slices.DeleteFunc(
			slices.Concat(runs, retry.Checks, []string{retry.OnFailure}),
			func(line string) bool { return line == "" },
		)
	}
	// A condition may hide a command from the view above, so then the lines that could name one are shown as they stand.
	if whole := strings.Join(append(slices.Sorted(maps.Values(source.Includes)), source.Text), "\n"); !source.Plain {
		runs = append(
			runs,
			regexp.MustCompile(`(?m)^.*\b(?:cmd|args|uri|code|command|on_failure)\b["']?\s*:.*$`).
				FindAllString(whole, -1)...)
	}
	for _, sub := range source.Subs {
		runs = append(runs, runsOf(sub)...)
	}
	return runs
}

// Accept takes the user's yes to a recipe as it was shown, and returns its ref from now on.
// It is copied into the library, unless it belongs to a folder or needs the files beside it.
func (r *Recipes) Accept(ref, folder, digest string) (string, error) {
	source, err := r.open(ref, folder)
	if err != nil {
		return "", err
	} else if source.Digest != digest {
		return "", chat.NewProblem("problem.recipeUnseen", "name", source.Shown.Title)
	}
	_, unlisted := r.named(ref, folder)
	if source.Path == "" || unlisted != nil && standsAlone(source) {
		return r.Save("", source.Text)
	}
	return source.Path, r.accepted.Update(func(accepted *map[string]string) error {
		if *accepted == nil {
			*accepted = map[string]string{}
		}
		(*accepted)[source.Path] = digest
		return nil
	})
}

// standsAlone reports whether a recipe needs none of the files beside it.
func standsAlone(source *recipe.Source) bool {
	_, err := recipe.Parse(source.Text, "")
	return err == nil && source.Subs == nil && !strings.Contains(source.Text, "recipe_dir")
}

// Save checks a recipe's text, and writes it over one of the user's own, or else as a new one.
func (r *Recipes) Save(ref, text string) (string, error) {
	defer r.accepted.Changed()
	if err := os.MkdirAll(r.folder(), 0o700); err != nil {
		return "", err
	}
	source, err := recipe.Parse(text, r.folder())
	if err != nil {
		return "", err
	} else if r.isOwn(ref) {
		return ref, sharedfile.Update(ref, func([]byte) ([]byte, error) { return []byte(text), nil })
	}
	stem := recipe.FileName(source.Shown.Title)
	for n := 0; ; n++ {
		path := filepath.Join(r.folder(), strings.TrimSuffix(fmt.Sprintf("%s-%d", stem, n), "-0")+".yaml")
		if old, err := os.ReadFile(path); err != nil || string(old) == text {
			return path, sharedfile.Update(path, func([]byte) ([]byte, error) { return []byte(text), nil })
		}
	}
}

// Text writes a form as YAML, with the extensions of the recipe that it was made from.
func (r *Recipes) Text(ref string, form recipe.Recipe) (string, error) {
	if source, err := r.open(ref, ""); ref != "" && err == nil {
		form.Extensions = source.Shown.Extensions
	}
	return recipe.Marshal(form)
}

// Remove deletes one of the user's own, or forgets the yes to another. One that a schedule runs stays.
func (r *Recipes) Remove(ref string) error {
	schedules, err := r.host.Schedules.All()
	for _, one := range schedules {
		if one.Recipe == ref {
			return chat.NewProblem("problem.recipeScheduled", "name", one.Title)
		}
	}
	if err == nil && r.isOwn(ref) {
		err = os.Remove(ref)
	}
	return errors.Join(
		err,
		r.accepted.Update(func(accepted *map[string]string) error { delete(*accepted, ref); return nil }),
	)
}

// Draft has a chat's model write it up as a recipe. If that fails, the draft is the user's own messages.
func (r *Recipes) Draft(ctx context.Context, id string) (recipe.Recipe, error) {
	view, err := r.host.Chats.View(id)
	if err != nil {
		return recipe.Recipe{}, err
	}
	var messages, story []string
	for _, entry := range chat.VisibleEntries(view.Entries) {
		if message := entry.Prompt + entry.Steer; message != "" {
			messages = append(messages, message)
			story = append(story, "User: "+chat.Head(message, 4000))
		} else if entry.Reply != nil {
			for _, call := range entry.Reply.Calls {
				story = append(story, "Step: "+locale.Action(call.Action, "todo"))
			}
		}
	}
	system, err := r.host.Prompts.Write(prompt.Recipe, prompt.Facts{})
	request := provider.Question(chat.PurposeSummary, system, chat.Head(strings.Join(story, "\n"), 24_000))
	request.Schema = []byte(
		`{"type":"object","additionalProperties":false,"required":["title","description","prompt"],` +
			`"properties":{"title":{"type":"string"},"description":{"type":"string"},"prompt":{"type":"string"}}}`,
	)
	reply, _ := r.host.Chats.aside(ctx, view.Summary, request)
	drafted := tool.DecodeLoosely[struct{ Title, Description, Prompt string }](
		[]byte(strings.TrimPrefix(strings.Trim(reply.Text, "` \n"), "json")),
	)
	literal := func(texts ...string) string { return recipe.Literal(r.host.Secrets.Redact(cmp.Or(texts...))) }
	return recipe.Recipe{
		Title: literal(
			drafted.Title,
			view.Summary.Title,
		),
		Description: literal(drafted.Description, view.Summary.Title),
		Prompt:      literal(drafted.Prompt, strings.Join(messages, "\n\n")),
	}, err
}

// readerFor reads the files that are given as values: anywhere if the user has named them, and else inside a call's fence.
func (r *Recipes) readerFor(folder string, within *fence.Fence) func(string) (string, error) {
	worst := fence.Inside
	if within == nil {
		worst = fence.Outside
		within = r.host.Guard.Fence(cmp.Or(folder, r.host.Profile.Workspaces), nil)
	}
	return func(path string) (string, error) {
		path = within.Follow(path)
		if within.Access(path, false) > worst {
			return "", within.Refusal(path, false)
		}
		data, err := readAtMost(path, MaxPromptBytes)
		if err != nil {
			return "", errors.New(locale.Text(chat.AsProblem(err).Phrase))
		}
		text, _, err := glance(r.host.Chats.life, upload{name: filepath.Base(path), data: data})
		return r.host.Secrets.Redact(text), err
	}
}

// Shareable returns a recipe that holds none of the user's keys.
func (r *Recipes) Shareable(ref, folder string) (*recipe.Source, error) {
	if _, err := r.host.Secrets.Inventory(
		r.host.Chats.life,
	); err != nil { // Only a key that has been read can be found.
		return nil, err
	}
	source, err := r.open(ref, folder)
	if err == nil && r.host.Secrets.Redact(source.Text) != source.Text {
		return nil, chat.NewProblem("problem.recipeHasKey")
	}
	return source, err
}
