package shellscan

import (
	"cmp"
	"strconv"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"gander/backend/chat"
)

func (b *bashReader) text(node syntax.Node) string {
	end := min(node.End().Offset(), uint(len(b.source)))
	return b.source[min(node.Pos().Offset(), end):end]
}

func (b *bashReader) words(nodes []*syntax.Word) []word {
	words := make([]word, len(nodes))
	for i, node := range nodes {
		words[i] = b.word(node)
	}
	return words
}

func (b *bashReader) word(node *syntax.Word) word {
	if node == nil {
		return word{}
	}
	return b.parts(node.Parts, false)
}

func (b *bashReader) parts(parts []syntax.WordPart, quoted bool) (whole word) {
	var text, value strings.Builder
	for _, node := range parts {
		part := b.part(node, quoted)
		part.dynamic = part.dynamic || !quoted && part.text == "[" && len(parts) > 1
		text.WriteString(part.text)
		value.WriteString(part.value)
		whole.dynamic = whole.dynamic || part.dynamic
		whole.splits = whole.splits || part.splits
		whole.merge(part.taint)
	}
	whole.text = text.String()
	whole.value = value.String()
	return whole
}

var (
	escaped       = lazyRegexp(`(?s)\\(.)`)
	escapedQuoted = lazyRegexp(`\\([$"\\\x60])`)
	wildcard      = lazyRegexp(`[*?]`, `.\[|\[.`, `\{[^}]|\{$`)
	plainSum      = lazyRegexp(`^\$\(\([\d\s+*/%()-]*$`)
)

func (b *bashReader) part(node syntax.WordPart, quoted bool) word {
	var part word
	switch node := node.(type) {
	case *syntax.Lit:
		if quoted {
			return literal(escapedQuoted().ReplaceAllString(node.Value, "$1"))
		}
		part = literal(escaped().ReplaceAllString(node.Value, "$1"))
		part.dynamic = wildcard().MatchString(node.Value)
		return part
	case *syntax.DblQuoted:
		return b.parts(node.Parts, true)
	case *syntax.SglQuoted:
		if !node.Dollar {
			return literal(node.Value)
		}
		// If the escapes are not Go's, the value falls back to the text below.
		part.value, _ = strconv.Unquote(`"` + node.Value + `"`)
		quoted = true
	case *syntax.CmdSubst:
		part = b.statements(node.Stmts, word{})
	case *syntax.ProcSubst:
		part.taint = b.statements(node.Stmts, word{}).taint
		quoted = true
	case *syntax.ParamExp:
		part = b.parameter(node)
		quoted = quoted && !strings.Contains(b.text(node), "@") || startsAtHome(b.text(node))
	default:
		b.ambiguous = b.ambiguous || !plainSum().MatchString(b.text(node))
		b.inside(node, word{})
	}
	part.text = chat.Head(b.text(node), 200)
	part.value = cmp.Or(part.value, part.text)
	part.dynamic = true
	part.splits = !quoted
	return part
}

func (b *bashReader) parameter(node *syntax.ParamExp) (held word) {
	if node.Param != nil {
		held, _ = b.variable(node.Param.Value)
	}
	if node.Exp != nil || node.Repl != nil || node.Length {
		held.value = ""
	}
	// These forms evaluate a variable's text, or set a variable.
	b.ambiguous = b.ambiguous || node.Excl || node.Index != nil || node.Slice != nil ||
		node.Exp != nil && inList("@ = :=", node.Exp.Op.String())
	held.merge(b.inside(node, word{}).taint)
	return held
}
