package recipe

import (
	"maps"
	"slices"
	"strings"
)

// preview checks a recipe by running it with samples, and returns it with the files of its sub-recipes.
func (l *loader) preview(text, folder string) (*Source, []reference, error) {
	if len(text) > maxFileBytes {
		return nil, nil, errTooLarge
	}
	s := &Source{Text: clean(text), Includes: map[string]string{}, folder: folder, templates: map[string]*template{}}
	err := l.count()
	if err == nil {
		s.main, err = parseTemplate("", s.Text)
	}
	if err == nil {
		err = s.includeNamed(l, s.main)
	}
	if err != nil {
		return nil, nil, err
	}

	// The parameters are declared inside the template that uses them, so a first run takes every variable for one.
	p, err := l.trial(s, nil, nil, nil)
	if err != nil {
		return nil, nil, err
	}
	parameters := decodeParameters(p.top.get("parameters"))
	if len(parameters) > maxParameters {
		return nil, nil, p.faults
	}
	p, err = l.trial(s, parameters, nil, nil)
	if err != nil {
		return nil, nil, err
	}
	s.Shown = decodeRecipe(p.top)
	subs := p.subs
	if len(p.faults) == 0 {
		subs = append(subs, l.explore(s)...)
	}
	if p.declared != nil {
		s.checkTask(p)
		s.checkNames(p)
	}
	isConditional := func(s *statement) bool { return s.expr != nil && s.expr.when != nil }
	s.Plain = !p.lossy && !s.main.hasLogic && !slices.ContainsFunc(s.main.body, isConditional)
	return s, subs, p.faults.err()
}

// trial runs the template with samples, apart from the values given.
func (l *loader) trial(s *Source, parameters []Parameter, given map[string]string, choose func() bool) (pass, error) {
	var all []Parameter
	for name := range s.used() {
		if !oneOf(name, predefined) {
			all = append(all, Parameter{Key: name})
		}
	}
	all = append(all, parameters...)
	values := map[string]string{}
	for _, p := range all {
		values[p.Key] = p.sample()
	}
	maps.Copy(values, given)
	known := len(s.templates)
	load := func(name string) (*template, error) { return s.include(l, name) }
	p, err := s.pass(&run{meter: &l.meter, load: load, trial: true, choose: choose}, all, values)
	// The templates that were just included may have variables of their own.
	if err != nil && len(s.templates) > known {
		return l.trial(s, parameters, given, choose)
	}
	return p, err
}

// explore tries other branches and choices, so that the digest covers the files that they read.
func (l *loader) explore(s *Source) []reference {
	if len(s.main.reads) == 0 && !strings.Contains(s.Text, "sub_recipes") {
		return nil
	}
	var subs []reference
	try := func(given map[string]string, choose func() bool) {
		// Only files are looked for: a branch that is at fault says so when it is taken.
		if p, err := l.trial(s, s.Shown.Parameters, given, choose); err == nil {
			for _, sub := range p.top.get("sub_recipes").list() {
				decodeSubRecipe(sub)
			}
			subs = append(subs, p.subs...)
		}
	}
	for _, p := range s.Shown.Parameters {
		choices := p.Options
		if p.Type == InputBoolean {
			choices = []string{"true", "false"}
		}
		for _, choice := range choices {
			try(map[string]string{p.Key: choice}, nil)
		}
	}
	// Each "if" in turn is the first to hold, and then the only one that does not.
	met := 1
	tryBranches := func(holds func(n int) bool) {
		count := 0
		try(nil, func() bool {
			count++
			return holds(count - 1)
		})
		met = max(met, count)
	}
	for first := 0; s.main.hasLogic && first <= met && first < maxDepth; first++ {
		tryBranches(func(n int) bool { return n >= first })
		tryBranches(func(n int) bool { return n != first })
	}
	return subs
}

func (s *Source) allTemplates() []*template {
	all := []*template{s.main}
	for _, name := range slices.Sorted(maps.Keys(s.templates)) {
		all = append(all, s.templates[name])
	}
	return all
}

func (s *Source) used() map[string]place {
	used := map[string]place{}
	for _, t := range slices.Backward(s.allTemplates()) {
		maps.Copy(used, t.used)
	}
	return used
}

func (s *Source) checkTask(p pass) {
	// An "if" may leave the text empty for the defaults alone.
	mayHave := s.main.hasLogic && (p.top.get("instructions").node != nil || p.top.get("prompt").node != nil)
	if strings.TrimSpace(s.Shown.Instructions+s.Shown.Prompt) == "" && !mayHave {
		p.top.fault("a recipe needs instructions, a prompt, or both")
	}
}

func (s *Source) checkNames(p pass) {
	used := s.used()
	templates := s.allTemplates()
	for _, name := range slices.Sorted(maps.Keys(used)) {
		_, declared := p.declared[name]
		isBound := slices.ContainsFunc(templates, func(t *template) bool { return t.bound[name] })
		switch {
		case name == recipeDir && s.folder == "":
			p.faults.add("%s: %s is not known, as the recipe is not saved in a folder", used[name], name)
		case !declared && !oneOf(name, predefined) && !isBound:
			p.faults.add("%s: %s is used, but is not among the parameters", used[name], name)
		}
	}
	for _, parameter := range s.Shown.Parameters {
		at, declared := p.declared[parameter.Key]
		if _, isUsed := used[parameter.Key]; declared && !isUsed {
			const unused = "%s, parameters: %s is never used; write {{ %[2]s }} where its value belongs"
			p.faults.add(unused, at, parameter.Key)
		}
	}
}
