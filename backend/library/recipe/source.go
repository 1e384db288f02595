package recipe

import (
	"cmp"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
)

// A Source is a valid recipe before its placeholders are filled in. It does not change, and is safe to share.
type Source struct {
	// Path is empty for text or a link.
	Path string `json:"path"`
	Text string `json:"text"`
	// Includes has the text of each template that it includes or extends, by name.
	Includes map[string]string `json:"includes"`
	// Shown is for a preview and a form: each "{{ key }}" is left standing, and each "if" goes by the defaults.
	Shown Recipe `json:"shown"`
	// Plain is true if [Marshal] of Shown loses nothing but comments and layout, so that a form may edit it.
	Plain bool `json:"plain"`
	// Subs are the sub-recipes that exist, in any branch.
	Subs []*Source `json:"subs"`
	// Digest is a SHA-256 over all that it reads: its text, its templates and its sub-recipes.
	Digest string `json:"digest"`

	folder    string
	main      *template
	templates map[string]*template
	// subPaths has the files of Subs, and of any sub-recipe that is this one or one above it.
	subPaths []string
}

// Open reads a recipe file.
func Open(path string) (*Source, error) {
	path, err := filepath.Abs(path)
	var s *Source
	if err == nil {
		s, err = new(loader).open(path)
	}
	_, isFileError := errors.AsType[*fs.PathError](err)
	switch {
	case isFileError && errors.Is(err, fs.ErrNotExist):
		return nil, problem(problemMissing, filepath.Base(path), fmt.Errorf("there is no file %s", path))
	case err != nil:
		return nil, problem(problemInvalid, filepath.Base(path), err)
	}
	return s, nil
}

// Parse reads a recipe's text. With no folder, it can have no include and no relative sub-recipe.
func Parse(text, folder string) (*Source, error) {
	var s *Source
	var err error
	if folder != "" {
		folder, err = filepath.Abs(folder)
	}
	if err == nil {
		s, err = new(loader).parse(text, folder)
	}
	if err != nil {
		return nil, problem(problemInvalid, titleIn(text), err)
	}
	return s, nil
}

var titleField = pattern(`(?m)(?:^\s*|[{,]\s*)"?title"?\s*:[ \t]*["']?([^"\r\n]{1,80})`)

// titleIn names a recipe that could not be read.
func titleIn(text string) string {
	if found := titleField().FindStringSubmatch(text); found != nil {
		return strings.TrimRight(found[1], "' ")
	}
	return "recipe"
}

func (l *loader) open(path string) (*Source, error) {
	text, err := readText(path, os.Stat, os.Open)
	if err != nil {
		return nil, err
	}
	l.above = append(l.above, path)
	defer func() { l.above = l.above[:len(l.above)-1] }()
	s, err := l.parse(text, filepath.Dir(path))
	if err == nil {
		s.Path = path
	}
	return s, err
}

func (l *loader) parse(text, folder string) (*Source, error) {
	s, subs, err := l.preview(text, folder)
	if err == nil {
		err = l.openSubs(s, subs)
	}
	if err != nil {
		return nil, err
	}
	if s.Plain {
		written, err := Marshal(s.Shown)
		again, _, errAgain := new(loader).preview(written, folder)
		s.Plain = err == nil && errAgain == nil && reflect.DeepEqual(again.Shown, s.Shown)
	}
	s.Digest = s.digest()
	return s, nil
}

func (s *Source) digest() string {
	hash := sha256.New()
	fmt.Fprintf(hash, "%q", s.Text)
	for _, name := range slices.Sorted(maps.Keys(s.Includes)) {
		fmt.Fprintf(hash, "%q%q", name, s.Includes[name])
	}
	for _, sub := range s.Subs {
		fmt.Fprintf(hash, "%q%s", filepath.Base(sub.Path), sub.Digest)
	}
	return fmt.Sprintf("%x", hash.Sum(nil))
}

func (l *loader) openSubs(s *Source, subs []reference) error {
	var found faults
	for _, ref := range subs {
		if _, err := os.Stat(ref.path); err != nil || slices.Contains(s.subPaths, ref.path) {
			continue
		}
		s.subPaths = append(s.subPaths, ref.path)
		if slices.Contains(l.above, ref.path) {
			continue
		}
		sub, err := l.open(ref.path)
		if err != nil {
			for line := range strings.SplitSeq(err.Error(), "\n") {
				found.add("%s, sub_recipes: in %s, %s", ref.at, filepath.Base(ref.path), line)
			}
		}
		s.Subs = append(s.Subs, sub)
	}
	return found.err()
}

// Render checks the values and fills them in. readFile gives the contents of a file parameter.
func (s *Source) Render(values map[string]string, readFile func(path string) (string, error)) (Recipe, error) {
	values, err := s.complete(values, readFile)
	var p pass
	if err == nil {
		p, err = s.pass(&run{meter: &meter{}, load: s.included}, s.Shown.Parameters, values)
	}
	if err != nil {
		return Recipe{}, problem(problemValues, s.name(), err)
	}
	r := decodeRecipe(p.top)
	if strings.TrimSpace(r.Instructions+r.Prompt) == "" {
		p.top.fault("with these values there are neither instructions nor a prompt")
	}
	for _, sub := range p.subs {
		_, err := os.Stat(sub.path)
		if err != nil && len(p.faults) == 0 {
			missing := fmt.Errorf("%s, sub_recipes: there is no file %s", sub.at, sub.path)
			return Recipe{}, problem(problemMissing, filepath.Base(sub.path), missing)
		}
		if err == nil && !slices.Contains(s.subPaths, sub.path) {
			p.faults.add("%s, sub_recipes: %v", sub.at, unforeseen(filepath.Base(sub.path)))
		}
	}
	if err := p.faults.err(); err != nil {
		return Recipe{}, problem(problemValues, s.name(), err)
	}
	return r, nil
}

func (s *Source) name() string { return cmp.Or(s.Shown.Title, titleIn(s.Text)) }

// A pass is the YAML that one run gave, ready to be decoded.
type pass struct {
	*decoder
	top field
}

// pass runs the template once with these values, and parses what it prints.
func (s *Source) pass(r *run, parameters []Parameter, values map[string]string) (pass, error) {
	variables := scope{functions()}
	for _, p := range parameters {
		variables.set(p.Key, values[p.Key], p.origin())
	}
	variables.set(recipeDir, s.folder, fromFolder)
	r.placeholders = newPlaceholders()
	out, err := r.execute(s.main, variables)
	if err != nil {
		return pass{}, err
	}
	tree, err := parseTree(out, r.placeholders, r.meter)
	if err != nil {
		return pass{}, err
	}
	d := &decoder{out: out, placeholders: r.placeholders, folder: s.folder, shown: r.trial}
	return pass{decoder: d, top: d.top(tree)}, nil
}
