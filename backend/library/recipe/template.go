package recipe

import (
	"errors"
	"strings"
)

// A template is one file, parsed. gonja evaluates its expressions, but the statements are
// ours: gonja's can neither be bounded, nor tell a value from the author's text, nor keep lines.
type template struct {
	body   []*statement
	blocks map[string]*statement
	// used has the first use of each variable, and bound those that the template itself sets.
	used  map[string]place
	bound map[string]bool
	// reads has the statements that name another file.
	reads []*statement
	// hasLogic is true if it has more than text and prints.
	hasLogic bool
}

// A statement is a tag, with the tags that it encloses.
type statement struct {
	tag
	// targets are the names that it sets. A macro's own comes before those of its arguments.
	targets []string
	// args are a macro's defaults, or the values of a "with", by target.
	args map[string]*expression
	// optional marks an include that may be missing.
	optional        bool
	body, otherwise []*statement
}

// filtered is the variable that a filter block's filters are applied to.
const filtered = "_filtered"

var (
	forSyntax     = pattern(`(?s)^\(?\s*(\w+(?:\s*,\s*\w+)*)\s*\)?\s+in\b(.+)$`)
	setSyntax     = pattern(`(?s)^(\w+(?:\.\w+)?)\s*(?:=(.+))?$`)
	macroSyntax   = pattern(`(?s)^(\w+)\s*\((.*)\)$`)
	includeSyntax = pattern(`(?s)^(.+?)(\s+ignore\s+missing)?(?:\s+with(?:out)?\s+context)?$`)
	binding       = pattern(`(?s)^\s*(\w+)\s*(?:=((?:` + stringSyntax + `|\([^)]*\)|\[[^\]]*\]|[^,])+))?(?:,|$)`)
)

type templateParser struct {
	*template
	tags []tag
}

func parseTemplate(file, text string) (*template, error) {
	tags, err := scan(file, text)
	if err != nil {
		return nil, err
	}
	t := &template{blocks: map[string]*statement{}, used: map[string]place{}, bound: map[string]bool{filtered: true}}
	p := templateParser{template: t, tags: tags}
	p.body, _, err = p.until(tag{}, "", 0)
	return p.template, err
}

// until parses statements up to one of the words in ends, and returns that tag too.
func (p *templateParser) until(opening tag, ends string, depth int) ([]*statement, tag, error) {
	if depth > maxDepth {
		return nil, tag{}, opening.at.errorf("the template is nested more than %d deep", maxDepth)
	}
	var body []*statement
	for len(p.tags) > 0 {
		next := p.tags[0]
		p.tags = p.tags[1:]
		if oneOf(next.word, ends) {
			return body, next, nil
		}
		s, err := p.statement(next, depth)
		if err != nil {
			return nil, tag{}, err
		}
		body = append(body, s)
	}
	if ends != "" {
		return nil, tag{}, opening.at.errorf("%s has no end%[1]s", opening.word)
	}
	return body, tag{}, nil
}

func (p *templateParser) statement(t tag, depth int) (*statement, error) {
	s := &statement{tag: t, args: map[string]*expression{}}
	ends, err := p.head(s)
	if unparsable(err) {
		return nil, t.at.errorf("{%% %s %%} cannot be understood", strings.TrimSpace(t.word+" "+t.text))
	}
	if err != nil {
		return nil, t.at.errorf("%v", err)
	}
	p.note(s)
	if ends == "" {
		return s, nil
	}
	var end tag
	s.body, end, err = p.until(t, ends, depth+1)
	if err != nil {
		return nil, err
	}
	switch end.word {
	case "elif":
		end.word = "if"
		s.otherwise = make([]*statement, 1)
		s.otherwise[0], err = p.statement(end, depth+1)
	case "else":
		s.otherwise, _, err = p.until(t, "end"+t.word, depth+1)
	}
	return s, err
}

// head reads what follows a statement's word, and returns the words that may end its body.
func (p *templateParser) head(s *statement) (ends string, err error) {
	switch s.word {
	case wordText, wordPrint:
		return "", nil
	case "if":
		s.expr, err = parseExpression(s.text)
		return "elif else endif", err
	case "for":
		parts := forSyntax().FindStringSubmatch(s.text)
		if parts == nil {
			return "", errSyntax
		}
		s.targets = strings.Fields(strings.ReplaceAll(parts[1], ",", " "))
		s.expr, err = parseExpression(parts[2])
		return "else endfor", err
	case "set":
		parts := setSyntax().FindStringSubmatch(s.text)
		if parts == nil {
			return "", errSyntax
		}
		s.targets = parts[1:2]
		if parts[2] == "" {
			return "endset", nil
		}
		s.expr, err = parseExpression(parts[2])
		return "", err
	case "with":
		return "endwith", s.bind(s.text)
	case "macro":
		parts := macroSyntax().FindStringSubmatch(s.text)
		if parts == nil {
			return "", errSyntax
		}
		s.targets = []string{parts[1]}
		return "endmacro", s.bind(parts[2])
	case "filter":
		s.expr, err = parseExpression(filtered + " | " + s.text)
		return "endfilter", err
	case "block":
		s.text = firstWord().FindString(s.text)
		if s.text == "" || p.blocks[s.text] != nil {
			return "", errors.New("each block needs a name of its own")
		}
		p.blocks[s.text] = s
		return "endblock", nil
	case "include", "extends":
		parts := includeSyntax().FindStringSubmatch(s.text)
		if parts == nil {
			return "", errSyntax
		}
		s.optional = parts[2] != ""
		p.reads = append(p.reads, s)
		s.expr, err = parseExpression(parts[1])
		return "", err
	default:
		return "", errSyntax
	}
}

// bind reads a list such as "a, b = 2".
func (s *statement) bind(list string) (err error) {
	for strings.TrimSpace(list) != "" && err == nil {
		parts := binding().FindStringSubmatch(list)
		if parts == nil {
			return errSyntax
		}
		s.targets = append(s.targets, parts[1])
		list = list[len(parts[0]):]
		if parts[2] != "" {
			s.args[parts[1]], err = parseExpression(parts[2])
		}
	}
	return err
}

// note records in the template which variables a statement sets and uses.
func (p *templateParser) note(s *statement) {
	p.hasLogic = p.hasLogic || s.word != wordText && s.word != wordPrint
	expressions := []*expression{s.expr}
	for _, target := range s.targets {
		p.bound[target] = true
		expressions = append(expressions, s.args[target])
	}
	for _, e := range expressions {
		if e == nil {
			continue
		}
		for _, t := range e.terms() {
			for _, name := range t.names {
				if _, seen := p.used[name]; !seen {
					p.used[name] = s.at
				}
			}
		}
	}
}
