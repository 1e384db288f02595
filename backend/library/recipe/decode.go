package recipe

import (
	"cmp"
	"os"
	"path/filepath"
	"strings"

	"go.yaml.in/yaml/v3"

	"gander/backend/platform/invisible"
)

const (
	defaultVersion          = "1.0.0"
	defaultTimeout          = 300
	defaultOnFailureTimeout = 600
)

// top returns the recipe itself, which older saves of goose put under "recipe".
func (d *decoder) top(tree *yaml.Node) field {
	top := field{decoder: d, node: tree, line: tree.Line}
	if inner := top.get("recipe"); inner.given() {
		top.has("recipe")
		inner.path = ""
		return inner
	}
	return top
}

const recipeFields = `version title description instructions prompt extensions settings activities author parameters
	response sub_recipes retry`

func decodeRecipe(f field) Recipe {
	if !f.has(recipeFields) {
		if !f.given() {
			f.fault("the recipe is empty")
		}
		return Recipe{}
	}
	r := Recipe{
		Version:      cmp.Or(f.get("version").text(), defaultVersion),
		Title:        f.need("title").text(),
		Description:  f.need("description").text(),
		Instructions: f.get("instructions").text(),
		Prompt:       f.get("prompt").text(),
		Extensions:   decodeExtensions(f.get("extensions")),
		Activities:   f.get("activities").texts(field.text),
		Parameters:   decodeParameters(f.get("parameters")),
		Retry:        decodeRetry(f.get("retry")),
	}
	if s := f.get("settings"); s.has("goose_provider goose_model temperature max_turns") {
		r.Settings = Settings{
			Provider:    s.get("goose_provider").text(),
			Model:       s.get("goose_model").text(),
			Temperature: s.get("temperature").number(),
			MaxTurns:    s.get("max_turns").count(0),
		}
	}
	if author := f.get("author"); author.has("contact metadata") {
		r.Author = Author{Contact: author.get("contact").text(), Metadata: author.get("metadata").text()}
	}
	if response := f.get("response"); response.has("json_schema") {
		r.Schema = decodeSchema(response.get("json_schema"))
	}
	for _, sub := range f.get("sub_recipes").list() {
		if sub.has("name path description values sequential_when_repeated") {
			r.SubRecipes = append(r.SubRecipes, decodeSubRecipe(sub))
		}
	}
	return r
}

func decodeParameters(list field) []Parameter {
	var parameters []Parameter
	options := 0
	list.declared = map[string]place{}
	for _, f := range list.list() {
		if !f.has("key input_type requirement description default options") {
			continue
		}
		p := Parameter{
			Key:         f.need("key").verbatim(),
			Type:        InputType(f.need("input_type").choice("string number boolean date select file")),
			Requirement: Requirement(f.need("requirement").choice("required optional user_prompt")),
			Description: f.need("description").text(),
			Options:     f.get("options").texts(field.verbatim),
		}
		if fallback := f.get("default"); fallback.given() {
			p.Default = new(p.AsAnswered(fallback.verbatim()))
		}
		switch {
		case p.Type == InputFile && p.Default != nil:
			f.get("default").fault("a file cannot have a default, as it would be read without being chosen")
		case p.Requirement == Optional && p.Default == nil:
			f.get("default").fault("is missing, and an optional parameter needs one")
		}
		if _, twice := f.declared[p.Key]; twice {
			f.get("key").fault("%q is the key of an earlier parameter", p.Key)
		} else if p.Key == recipeDir {
			f.get("key").fault("%s is always the recipe's folder", recipeDir)
		} else if f.get("key").given() {
			f.declared[p.Key] = f.get("key").at()
		}
		parameters = append(parameters, p)
		options += len(p.Options)
	}
	if len(parameters) > maxParameters || options > maxOptions {
		list.fault("there may be %d parameters, with %d options in all", maxParameters, maxOptions)
	}
	return parameters
}

// A reference is a sub-recipe's file.
type reference struct {
	path string
	at   place
}

func decodeSubRecipe(f field) SubRecipe {
	path := f.need("path")
	sub := SubRecipe{
		Name:        f.need("name").text(),
		Path:        path.text(),
		Description: f.get("description").text(),
		Sequential:  f.get("sequential_when_repeated").flag(),
		Values: f.get("values").table(func(value field) string {
			if value.node.Kind == yaml.ScalarNode {
				return value.text()
			}
			return value.json()
		}),
	}
	if file := locate(path); file != "" {
		f.subs = append(f.subs, reference{path: file, at: path.at()})
		if !f.shown {
			sub.Path = file
		}
	}
	return sub
}

// locate returns a sub-recipe's absolute path, or "".
func locate(f field) string {
	path := filepath.FromSlash(invisible.Reveal(f.placeholders.fill(f.raw())))
	if rest, ok := strings.CutPrefix(path, "~"+string(filepath.Separator)); ok {
		// Without a home folder, the file is reported as missing.
		home, _ := os.UserHomeDir()
		path = filepath.Join(home, rest)
	}
	switch {
	case path == "":
		return ""
	// For a network path, Windows would sign in to the server just to show the preview.
	case f.folder == "" && (!filepath.IsAbs(path) || strings.HasPrefix(path, `\`)):
		f.fault("a recipe that is not saved in a folder can name a sub-recipe only by its full path on this computer")
		return ""
	case !filepath.IsAbs(path):
		path = filepath.Join(f.folder, path)
	}
	if f.placeholders.hasValue(f.raw()) && !inside(f.folder, path) {
		if !f.shown {
			f.fault("a value can only choose a file in the recipe's folder")
		}
		return ""
	}
	return filepath.Clean(path)
}

func decodeRetry(f field) *Retry {
	if !f.has("max_retries checks on_failure timeout_seconds on_failure_timeout_seconds") {
		return nil
	}
	retry := &Retry{
		MaxRetries:       f.need("max_retries").count(1),
		OnFailure:        f.get("on_failure").command(),
		Timeout:          f.get("timeout_seconds").count(1),
		OnFailureTimeout: f.get("on_failure_timeout_seconds").count(1),
	}
	for _, check := range f.need("checks").list() {
		if check.has("type command") {
			if kind := check.need("type"); kind.raw() != "Shell" {
				kind.choice("shell")
			}
			retry.Checks = append(retry.Checks, check.need("command").command())
		}
	}
	if !f.shown {
		retry.Timeout = cmp.Or(retry.Timeout, defaultTimeout)
		retry.OnFailureTimeout = cmp.Or(retry.OnFailureTimeout, defaultOnFailureTimeout)
	}
	return retry
}

// command returns a script in which the values of parameters are passed as variables.
func (f field) command() string {
	if !f.placeholders.in(f.raw()) {
		return f.text()
	}
	f.scriptBytes += len(f.raw())
	if f.scriptBytes > maxScriptBytes {
		f.fault("the commands that take values may be %d kB long in all", maxScriptBytes>>10)
		return ""
	}
	script, err := bindShell(f.raw(), f.placeholders, f.shown)
	if err != nil {
		f.fault("%v", err)
	}
	if f.shown {
		return f.text()
	}
	return invisible.Reveal(script)
}
