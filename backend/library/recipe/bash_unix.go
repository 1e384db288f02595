//go:build unix

package recipe

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// A bashScript finds out how each token is quoted, and what the shell would do with it.
type bashScript struct {
	*placeholders
	source string
	// sample is true when the values are not the real ones.
	sample bool
	// forms has, for each token, a format that refers to its variable.
	forms map[string]string
	// stored is a value that the script puts in a variable, and indirect is true if it runs what is in one.
	stored   *placeholder
	indirect bool
	// functions are those that the script defines.
	functions []string
	err       error
}

// bindShell returns the script with each token replaced by a variable, which is set first. It suits sh too.
func bindShell(source string, b *placeholders, sample bool) (string, error) {
	file, err := syntax.NewParser(syntax.KeepComments(true)).Parse(strings.NewReader(source), "")
	if err != nil {
		return "", fmt.Errorf("the command cannot be read, so a value cannot safely go into it: %w", err)
	}
	s := bashScript{placeholders: b, source: source, sample: sample, forms: map[string]string{}}
	var path []syntax.Node
	syntax.Walk(file, func(node syntax.Node) bool {
		if node == nil {
			path = path[:len(path)-1]
			return true
		}
		if len(path) > 4*maxDepth {
			s.err = errors.New("the command is nested too deeply")
			return false
		}
		path = append(path, node)
		s.visit(path)
		return true
	})
	if s.err == nil && s.stored != nil && s.indirect {
		s.err = fmt.Errorf("%s is put in a variable, and the command runs or works out what is in one", s.stored.source)
	}
	var v variables
	script := b.replace(source, unchanged, func(token string, one placeholder) string {
		if s.forms[token] == "" && s.err == nil {
			s.err = errCannotRefer(one)
		}
		return strings.Replace(s.forms[token], "%", v.name(one.text), 1)
	})
	var assignments strings.Builder
	for i, text := range v.texts {
		fmt.Fprintf(&assignments, "%s='%s'\n", variableName(i), strings.ReplaceAll(text, "'", `'\''`))
	}
	return assignments.String() + script, s.err
}

var bareName = pattern(`^[A-Za-z_]`)

func (s *bashScript) visit(path []syntax.Node) {
	var text string
	switch n := path[len(path)-1].(type) {
	case *syntax.FuncDecl:
		if n.Name != nil {
			s.functions = append(s.functions, n.Name.Value)
		}
	case *syntax.ParamExp:
		isTransformed := n.Exp != nil && n.Exp.Op == syntax.OtherParamOps
		s.indirect = s.indirect || s.use(path).runs || n.Excl || isTransformed
	case *syntax.DeclClause:
		s.indirect = s.indirect || slices.ContainsFunc(n.Args, func(arg *syntax.Assign) bool { return arg.Name == nil })
	case *syntax.Comment:
		for token := range s.each(n.Text) {
			s.forms[token] = "${%}"
		}
	case *syntax.SglQuoted:
		text = n.Value
	case *syntax.Lit:
		text = n.Value
		if !s.in(text) && bareName().MatchString(text) && !s.indirect {
			s.indirect = s.use(path).arithmetic
		}
	}
	for token, one := range s.each(text) {
		use := s.use(path)
		s.forms[token] = s.form(path, token, use)
		switch {
		case one.harmless:
		case use.runs:
			s.err = errRuns(one)
		case !s.sample && isOption(use.before, use.word, token, s.placeholders):
			s.err = fmt.Errorf("%s cannot begin with a dash, as it would be taken for an option", one.source)
		case use.stores:
			s.stored = &one
		}
	}
}

// form returns how to refer to a variable from the end of path, or "" if that cannot be done.
func (s *bashScript) form(path []syntax.Node, token string, use use) string {
	before, _, _ := strings.Cut(s.source, token)
	escaped := strings.HasSuffix(before, `\`)
	if quoted, ok := path[len(path)-1].(*syntax.SglQuoted); ok {
		switch {
		case !quoted.Dollar:
			return `'"${%}"'`
		case escaped:
			return ""
		default:
			return `'"${%}"$'`
		}
	}
	_, inQuotes := path[len(path)-2].(*syntax.DblQuoted)
	word, inWord := path[len(path)-2].(*syntax.Word)
	redirect, _ := path[len(path)-3].(*syntax.Redirect)
	switch {
	case escaped || strings.HasSuffix(before, "$") || !inQuotes && !inWord:
		return ""
	case redirect != nil && redirect.Hdoc == word:
		if delimiter := redirect.Word.Lit(); delimiter == "" || strings.Contains(delimiter, `\`) {
			return ""
		}
		return "${%}"
	case redirect != nil && (redirect.Op == syntax.Hdoc || redirect.Op == syntax.DashHdoc):
		return ""
	case inQuotes || use.arithmetic:
		return "${%}"
	default:
		return `"${%}"`
	}
}
