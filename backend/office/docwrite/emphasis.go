package docwrite

import (
	"bytes"
	"unicode"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	parsing "github.com/yuin/goldmark/parser"
	source "github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"
)

// unspacedEmphasis lets asterisks work beside Chinese and Japanese punctuation. CommonMark wants a space after
// **a sentence.**, and those languages have none, so the asterisks would be printed.
// It also keeps an asterisk that means multiplication as text.
type unspacedEmphasis struct{ parsing.InlineParser }

func (e unspacedEmphasis) Parse(parent ast.Node, reader source.Reader, state parsing.Context) ast.Node {
	before := reader.PrecendingCharacter()
	node := e.InlineParser.Parse(parent, reader, state)
	after := ' '
	if rest, _ := reader.PeekLine(); len(rest) > 0 {
		after = util.ToRune(rest, 0)
	}
	run, ok := node.(*parsing.Delimiter)
	switch {
	case !ok || run.Char != '*':
	case unicode.IsDigit(before) && unicode.IsDigit(after),
		run.Length == 1 && isOperand(before, ')') && isOperand(after, '('):
		run.CanOpen = false
		run.CanClose = false
	case util.IsEastAsianWideRune(before) || util.IsEastAsianWideRune(after):
		run.CanOpen = !unicode.IsSpace(after)
		run.CanClose = !unicode.IsSpace(before)
	}
	return node
}

func isOperand(r, bracket rune) bool {
	return r == bracket || unicode.IsDigit(r) || unicode.In(r, unicode.Latin, unicode.Greek, unicode.Cyrillic)
}

// doubleTilde strikes through only between two tildes, since one marks a range or a rough figure.
type doubleTilde struct{ parsing.InlineParser }

func (d doubleTilde) Parse(parent ast.Node, reader source.Reader, state parsing.Context) ast.Node {
	if rest, _ := reader.PeekLine(); !bytes.HasPrefix(rest, []byte("~~")) {
		return nil
	}
	return d.InlineParser.Parse(parent, reader, state)
}

// newMarkdownParser returns a parser without link definitions, which would swallow a line such as "[Date]: 12.03.2024".
func newMarkdownParser() parsing.Parser {
	inline := append(parsing.DefaultInlineParsers(),
		// The priority 499 puts this just ahead of the usual parser of emphasis.
		util.Prioritized(unspacedEmphasis{parsing.NewEmphasisParser()}, 499),
		util.Prioritized(doubleTilde{extension.NewStrikethroughParser()}, 500))
	base := parsing.NewParser(
		parsing.WithBlockParsers(parsing.DefaultBlockParsers()...),
		parsing.WithInlineParsers(inline...),
	)
	extensions := goldmark.WithExtensions(extension.Linkify, extension.Table, extension.TaskList)
	return goldmark.New(goldmark.WithParser(base), extensions).Parser()
}
