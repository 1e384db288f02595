package recipes

import (
	"maps"
	"regexp"
	"slices"
	"strings"

	"gander/backend/library/recipe"
	"gander/backend/platform/cmdline"
	"gander/backend/platform/settings"
	"gander/backend/platform/sharedfile"
)

// commandLine matches the lines of a recipe that could name a command or an address.
var commandLine = regexp.MustCompile(`(?m)^.*\b(?:cmd|args|uri|code|command|on_failure)\b["']?\s*:.*$`)

// A RecipePreview is all that the user is shown of a recipe.
type RecipePreview struct {
	Listed RecipeListing `json:"listed"`
	Source recipe.Source `json:"source"`
	// Runs holds the commands and addresses that it and its sub-recipes bring.
	Runs []string `json:"runs"`
	// Values are those that a link has filled in.
	Values map[string]string `json:"values"`
}

// Preview shows a recipe, and runs nothing. One of the user's own that has a fault comes as text, to be mended.
func (l *Library) Preview(ref, folder string) (RecipePreview, error) {
	source, err := l.Open(ref, folder)
	if err != nil {
		return l.previewFaulty(ref, err)
	}
	preview := RecipePreview{Listed: l.listing(ref, source, nil), Source: *source, Runs: whatRuns(source)}
	if recipe.IsLink(ref) {
		preview.Values = linkValues(ref, source)
	}
	return preview, nil
}

func (l *Library) previewFaulty(ref string, fault error) (RecipePreview, error) {
	if !l.isOwn(ref) {
		return RecipePreview{}, fault
	}
	raw, err := sharedfile.Read(ref)
	if err != nil {
		return RecipePreview{}, fault
	}
	return RecipePreview{Listed: l.listing(ref, nil, fault), Source: recipe.Source{Path: ref, Text: string(raw)}}, nil
}

// linkValues returns the values that a link fills in. A link must not choose which of the user's files is read.
func linkValues(link string, source *recipe.Source) map[string]string {
	// The link has just been read without an error.
	_, values, _ := recipe.FromLink(link)
	maps.DeleteFunc(values, func(key, _ string) bool {
		return !slices.ContainsFunc(source.Shown.Parameters, func(parameter recipe.Parameter) bool {
			return parameter.Key == key && parameter.Type != recipe.InputFile
		})
	})
	return values
}

// whatRuns returns the commands and addresses that a recipe and its sub-recipes bring.
func whatRuns(source *recipe.Source) []string {
	var runs []string
	for _, entry := range source.Shown.Extensions {
		if line := describeExtension(entry); line != "" {
			runs = append(runs, line)
		}
	}
	if rules := source.Shown.Retry; rules != nil {
		runs = slices.Concat(runs, rules.Checks, []string{rules.OnFailure})
		runs = slices.DeleteFunc(runs, func(line string) bool { return line == "" })
	}
	// A condition may hide a command from the rendered recipe, so any line that could name one is shown as it stands.
	if !source.Plain {
		texts := append(slices.Sorted(maps.Values(source.Includes)), source.Text)
		runs = append(runs, commandLine.FindAllString(strings.Join(texts, "\n"), -1)...)
	}
	for _, sub := range source.Subs {
		runs = append(runs, whatRuns(sub)...)
	}
	return runs
}

// describeExtension returns an extension's variables, command and address as one line.
func describeExtension(entry settings.Extension) string {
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
	words = append(words, entry.Dependencies...)
	words = append(words, entry.URI, entry.Socket, entry.Code)
	return strings.TrimSpace(strings.Join(words, " "))
}
