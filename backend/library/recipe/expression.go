package recipe

import (
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/nikolalohinski/gonja/v2/config"
	"github.com/nikolalohinski/gonja/v2/nodes"
	"github.com/nikolalohinski/gonja/v2/parser"
	"github.com/nikolalohinski/gonja/v2/tokens"
)

// An expression is "then if when else otherwise", mostly with the first part alone.
type expression struct {
	then, when, otherwise *term
}

// A term is a tree for gonja to evaluate, with a meter at each point where it could grow without bound.
type term struct {
	tree  nodes.Expression
	names []string
	// name is set if the term is one variable, and callee if it is one call.
	name, callee string
	// endsInJSON is true if the last filter is tojson.
	endsInJSON bool
}

func (e *expression) terms() []*term {
	var terms []*term
	for _, t := range []*term{e.then, e.when, e.otherwise} {
		if t != nil {
			terms = append(terms, t)
		}
	}
	return terms
}

const stringSyntax = `"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'`

var (
	errSyntax = errors.New("this is not an expression")

	stringLiteral = pattern(`(?s)` + stringSyntax)
	stringEscape  = pattern(`(?s)\\u[0-9a-fA-F]{4}|\\.`)
	// foreign matches the characters that gonja's lexer does not know, and would pass over.
	foreign = pattern(`[^\pL\pN_\s'+*/%~<>=!|.,:()\[\]{}-]`)
	innerIf = pattern(`[(\[][^()]* if .* else .*[)\]]`)
)

func unparsable(err error) bool { return errors.Is(err, errSyntax) }

func jinja() *config.Config {
	strict := config.New()
	strict.StrictUndefined = true
	return strict
}

func parseExpression(source string) (parsed *expression, err error) {
	defer func() {
		if recover() != nil {
			parsed = nil
			err = errSyntax
		}
	}()
	// gonja misreads some escapes, so it gets a number in place of each string.
	var texts []string
	source = stringLiteral().ReplaceAllStringFunc(source, func(quoted string) string {
		texts = append(texts, stringEscape().ReplaceAllStringFunc(quoted[1:len(quoted)-1], unescape))
		return "'" + strconv.Itoa(len(texts)-1) + "'"
	})
	source = strings.Join(strings.Fields(source), " ")
	if source == "" || foreign().MatchString(source) {
		return nil, errSyntax
	}
	p := parser.NewParser("", tokens.LexAll("{{ "+source+" }}", jinja()), jinja(), nil, nil)
	p.Match(tokens.VariableBegin)
	var trees [3]nodes.Expression
	trees[0], err = p.ParseExpression()
	if err == nil {
		trees[1], trees[2], err = p.ParseCondition()
	}
	if err != nil || trees[0] == nil || p.Match(tokens.VariableEnd) == nil || !p.End() {
		if innerIf().MatchString(source) {
			return nil, errors.New("an if inside brackets is not supported; give it a name with {% set %} first")
		}
		return nil, errSyntax
	}
	var terms [3]*term
	for i, tree := range trees {
		if tree != nil {
			m := metering{texts: texts}
			terms[i] = m.term(tree)
			if m.err != nil {
				return nil, m.err
			}
		}
	}
	return &expression{then: terms[0], when: terms[1], otherwise: terms[2]}, nil
}

func unescape(escape string) string {
	if text, err := strconv.Unquote(`"` + escape + `"`); err == nil {
		return text
	}
	if escape == `\'` || escape == `\/` {
		return escape[1:]
	}
	return escape
}

// A metering rewrites one tree so that its work is metered, and notes the variables in it.
type metering struct {
	texts []string
	names []string
	err   error
}

func (m *metering) term(tree nodes.Expression) *term {
	t := &term{}
	switch n := tree.(type) {
	case *nodes.Name:
		t.name = n.Name.Val
	case *nodes.Call:
		if name, ok := n.Func.(*nodes.Name); ok {
			t.callee = name.Name.Val
		}
	case *nodes.FilteredExpression:
		t.endsInJSON = n.Filters[len(n.Filters)-1].Name == "tojson"
	}
	t.tree = m.rewrite(tree)
	t.names = m.names
	return t
}

// through returns a tree that passes this one through a filter.
func through(filter string, tree nodes.Expression, args ...nodes.Expression) nodes.Expression {
	return &nodes.FilteredExpression{
		Expression: tree,
		Filters:    []*nodes.FilterCall{{Token: tree.Position(), Name: filter, Args: args}},
	}
}

func (m *metering) all(list []nodes.Expression, named map[string]nodes.Expression) {
	for i := range list {
		list[i] = m.rewrite(list[i])
	}
	for name := range named {
		named[name] = m.rewrite(named[name])
	}
}

func (m *metering) rewrite(tree nodes.Expression) nodes.Expression {
	switch n := tree.(type) {
	case nil, *nodes.None, *nodes.Integer, *nodes.Float, *nodes.Bool:
		return tree
	case *nodes.String:
		if index, err := strconv.Atoi(n.Val); err == nil && index < len(m.texts) {
			n.Val = m.texts[index]
		}
	case *nodes.Name:
		if n.Name.Val == "none" {
			return &nodes.None{Location: n.Name}
		}
		m.names = append(m.names, n.Name.Val)
	case *nodes.List:
		m.all(n.Val, nil)
	case *nodes.Tuple:
		m.all(n.Val, nil)
	case *nodes.Dict:
		for _, pair := range n.Pairs {
			pair.Key = m.rewrite(pair.Key)
			pair.Value = m.rewrite(pair.Value)
		}
	case *nodes.GetItem:
		n.Node = m.rewrite(n.Node)
		n.Arg = m.rewrite(n.Arg)
	case *nodes.GetSlice:
		n.Node = m.rewrite(n.Node)
		n.Start = m.rewrite(n.Start)
		n.End = m.rewrite(n.End)
		n.Step = m.rewrite(n.Step)
	case *nodes.GetAttribute:
		n.Node = m.rewrite(n.Node)
	case *nodes.Negation:
		n.Term = m.rewrite(n.Term)
	case *nodes.UnaryExpression:
		n.Term = m.rewrite(n.Term)
	case *nodes.BinaryExpression:
		n.Left = m.rewrite(n.Left)
		n.Right = m.rewrite(n.Right)
		if n.Operator.Token.Type == tokens.Multiply {
			return through(filterTimes, n.Left, n.Right)
		}
	case *nodes.TestExpression:
		n.Expression = m.rewrite(n.Expression)
		m.all(n.Test.Args, n.Test.Kwargs)
	case *nodes.FilteredExpression:
		n.Expression = m.rewrite(n.Expression)
		for _, filter := range n.Filters {
			if !oneOf(filter.Name, libraryFilters+" "+ownFilters) {
				m.err = fmt.Errorf("there is no filter %q", filter.Name)
			}
			m.all(filter.Args, filter.Kwargs)
		}
	case *nodes.Call:
		if name, ok := n.Func.(*nodes.Name); ok {
			m.names = append(m.names, name.Name.Val)
		} else {
			m.err = errors.New("methods, such as text.upper(), are not supported; use a filter, such as text | upper")
		}
		m.all(n.Args, n.Kwargs)
	default:
		m.err = errSyntax
	}
	return through(filterWeigh, tree)
}
