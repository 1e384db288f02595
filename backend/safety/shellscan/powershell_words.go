package shellscan

import (
	"cmp"
	"strings"

	"gander/backend/chat"
)

var (
	bareText = lazyRegexp(`^(?:[^\s;|&(){}>'"$@,\x60]+|[$@])`)
	comma    = lazyRegexp(`^,\s*`)
	escape   = lazyRegexp(`^(?s)\x60(.?)`)
	variable = lazyRegexp(`^\$(?:\{([^}]*)\}?|(\w+(?::\w+)?|[$?^]))`)
	// The closing quote of a here-string stands at the start of a line.
	hereString   = lazyRegexp(`^(?s)@'[ \t]*\r?\n(?:'@|(.*?)(?:(?:\r\n|[\r\n])'@|$))`)
	hereOpening  = lazyRegexp(`^@"[ \t]*(?:\r?\n)`)
	singleQuoted = lazyRegexp(`^'((?:[^']|'')*)(')?`)
	stringText   = lazyRegexp(`^(?s:[^$"\x60\r\n]+|.)`)

	methodName = lazyRegexp(`(?:\.|::)([a-zA-Z]\w*)$`)
	// beforeGroup matches the ends of a word after which a bracket calls nothing.
	beforeGroup = lazyRegexp(`(?i)(^|[-+*/%,!\[]|\[\w+\]|^-\w+:?)$`)
	// beforeHash matches those after which "@{" opens a hash table, and not code.
	beforeHash = lazyRegexp(`(?i),$|^\[(ordered|pscustomobject)\]$`)
	// plainPath matches a variable that is used whole, or a path under a folder that Windows names.
	plainPath = lazyRegexp(
		`(?i)^\$\w+(\.(fullname|name|path))?$`,
		`(?i)^\$(env:\w+|home|pwd)([\\/][^$]*)?$`,
		`^@?\(.*\)$`,
	)
	// networkPath matches what could make a path lead to another computer.
	networkPath = lazyRegexp(`[\\/]{2}|::|\?\?`)
	webScheme   = lazyRegexp(`(?i)https?://`)
	strayEscape = lazyRegexp(`^[\w-]*\w\x60\w[\w\x60-]*(\s|$)`)
)

// longDashes are hyphens to PowerShell.
const longDashes = "–—―"

// A wordBuilder puts together the parts of a word that have no space between them.
type wordBuilder struct {
	word
	texts, values strings.Builder
	parts         int
	// dynamicParts counts the parts that are dynamic.
	dynamicParts int
}

func (b *wordBuilder) add(part word) {
	b.texts.WriteString(part.text)
	b.values.WriteString(cmp.Or(part.value, part.text))
	b.dynamic = b.dynamic || part.dynamic
	b.block = part.block && b.parts == 0
	b.merge(part.taint)
	b.parts++
	if part.dynamic {
		b.dynamicParts++
	}
}

func (b *wordBuilder) done() word {
	b.text = b.texts.String()
	b.value = b.values.String()
	return b.word
}

// word reads one argument or operand. In braces, $_ will be blockItem.
func (p *powerShellReader) word(blockItem word) word {
	if p.bare.Len() == 0 && strayEscape().MatchString(p.rest) {
		p.hidesCode()
	}
	var b wordBuilder
	var quoted, list bool
	// commas holds the offsets of a list's commas in the word's value.
	var commas []int
	for p.rest != "" && !strings.ContainsAny(p.rest[:1], " \t\r\n;|&)}>") {
		start := p.rest
		switch {
		case p.skip("$("), p.skip("@("):
			b.add(p.group(start, p.statements(")", false)))
		case p.skip("@{"):
			p.ambiguous = p.ambiguous || b.parts > 0 && !beforeHash().MatchString(chat.Tail(b.texts.String(), 20))
			part := p.group(start, p.statements("}", true))
			part.value = ""
			part.marks |= computed | record
			b.add(part)
		case p.skip("("):
			p.parentheses(&b, start)
		case p.rest[0] == '{' && !quoted && inList("% ?", b.texts.String()):
			return b.done()
		case p.skip("{"):
			// Braces inside a word may call a method, as in $list.ForEach{ }.
			p.ambiguous = p.ambiguous || b.parts > 0
			b.add(p.braces(start, blockItem))
		case b.parts == 0 && p.hereString(&b):
			quoted = true
		case p.rest[0] == '\'':
			match := p.take(singleQuoted)
			p.unparsed = p.unparsed || match[2] == ""
			quoted = true
			b.add(literal(strings.ReplaceAll(match[1], "''", "'")))
		case p.skip(`"`):
			quoted = true
			p.expandable(&b, false)
		case p.take(comma) != nil:
			list = true
			commas = append(commas, b.values.Len())
			b.add(literal(","))
		case p.rest[0] == '`':
			p.bare.WriteString("`")
			b.add(literal(p.take(escape)[1]))
		case p.variable(&b):
			p.bare.WriteString("$")
			// In -a${b}, the braces hold code.
			p.ambiguous = p.ambiguous || b.parts > 1 && strings.HasPrefix(start, "${")
		default:
			text := p.take(bareText)[0]
			p.bare.WriteString(hyphenated(text))
			if b.parts == 0 && strings.IndexAny(text, longDashes) == 0 {
				text = hyphenated(text)
			}
			b.add(literal(text))
		}
	}
	p.bare.WriteString(" ")
	// In a2>&1b, PowerShell takes b for a command.
	p.ambiguous = p.ambiguous || strings.HasPrefix(p.rest, ">")
	return p.finishWord(&b, quoted, list, commas)
}

// finishWord returns the word that has been read, with what its form tells about its value.
func (p *powerShellReader) finishWord(b *wordBuilder, quoted, list bool, commas []int) word {
	w := b.done()
	isPlainPath := b.dynamicParts == 1 && plainPath().MatchString(w.text) &&
		(!quoted || fromWindows().MatchString(w.text))
	mayBeRemote := networkPath().MatchString(webScheme().ReplaceAllString(w.text, ""))
	if w.dynamic && !isPlainPath || mayBeRemote {
		w.marks |= computed
	}
	if host, remote := sharedFrom(w.value); remote {
		p.noteHost(host)
	}
	// 'a'.Length and 'ab'[0] are worked out too.
	if quoted && b.parts > 1 && !list && !w.dynamic && !w.isOption() {
		w.marks |= computed
	}
	if list && !w.dynamic && !w.is(computed) && b.parts == 2*len(commas)+1 {
		w.items = cutAt(w.value, commas)
	}
	w.dynamic = w.dynamic || list
	return w
}

// cutAt returns the parts of a text between the commas at these offsets.
func cutAt(text string, commas []int) []string {
	var parts []string
	start := 0
	for _, comma := range commas {
		parts = append(parts, text[start:comma])
		start = comma + 1
	}
	return append(parts, text[start:])
}

var fromWindows = lazyRegexp(`(?i)^\$(env:\w+|home|pwd)\b`)

func hyphenated(text string) string {
	return strings.Map(func(c rune) rune {
		if strings.ContainsRune(longDashes, c) {
			return '-'
		}
		return c
	}, text)
}

// group returns as a part what has been read since start.
func (p *powerShellReader) group(start string, output word) word {
	p.bare.WriteString("()")
	return word{
		text:    chat.Head(start[:len(start)-len(p.rest)], 200),
		value:   output.value,
		dynamic: true,
		taint:   output.taint,
	}
}

// braces reads a script block, in which $_ is item. A block counts as a loop, since it may run any number of times.
func (p *powerShellReader) braces(start string, item word) word {
	defer func(outer word) {
		p.item = outer
		p.loops--
	}(p.item)
	p.item = item
	p.loops++
	part := p.group(start, word{taint: p.statements("}", false).taint})
	part.block = true
	part.marks |= computed
	return part
}

// parentheses reads a group, or the arguments of a method.
func (p *powerShellReader) parentheses(b *wordBuilder, start string) {
	before := chat.Tail(b.texts.String(), 200)
	inner := p.group(start, p.statements(")", false))
	method := methodName().FindStringSubmatch(before)
	if method == nil {
		if strings.EqualFold(before, "iex") {
			p.executes(inner)
		}
		p.ambiguous = p.ambiguous || !beforeGroup().MatchString(before) || b.parts > 0 && before == ""
		b.add(inner)
		return
	}
	c := call{
		name:       literal(before),
		program:    "." + strings.ToLower(method[1]),
		input:      word{taint: b.taint},
		powerShell: true,
		method:     true,
	}
	for value := range strings.SplitSeq(inner.value, ",") {
		c.args = append(c.args, word{text: value, value: value, taint: inner.taint})
	}
	output := p.run(c)
	inner.value = output.value
	inner.taint = output.taint
	if output.value != "" {
		b.values.Reset()
	}
	b.add(inner)
}

func (p *powerShellReader) variable(b *wordBuilder) bool {
	match := p.take(variable)
	if match == nil {
		return false
	}
	name := strings.ToLower(match[1] + match[2])
	// ${C:\a.txt} is a file, and ${a`}b} goes on past its first brace.
	p.ambiguous = p.ambiguous || !plainName().MatchString(name)
	held, set := p.reader.variable(name)
	switch {
	case inList("_ psitem", name):
		held = p.item
	case !set && !fromWindows().MatchString("$"+name) && !inList("true false", name):
		held.marks |= computed
	}
	b.add(word{text: match[0], value: held.value, dynamic: true, taint: held.taint})
	return true
}

var plainName = lazyRegexp(`^((env:)?\w+|[$?^])$`)

func (p *powerShellReader) hereString(b *wordBuilder) bool {
	if match := p.take(hereString); match != nil {
		p.unparsed = p.unparsed || !strings.HasSuffix(match[0], "'@")
		b.add(literal(match[1]))
		return true
	}
	if p.take(hereOpening) == nil {
		return false
	}
	if !p.skip(`"@`) {
		p.expandable(b, true)
	}
	return true
}

// expandable reads the rest of a string in which variables and commands are filled in.
func (p *powerShellReader) expandable(b *wordBuilder, here bool) {
	var text wordBuilder
	for {
		start := p.rest
		switch {
		case p.rest == "":
			p.unparsed = true
			fallthrough
		case here && (p.skip("\r\n\"@") || p.skip("\n\"@") || p.skip("\r\"@")),
			!here && !strings.HasPrefix(p.rest, `""`) && p.skip(`"`):
			b.add(text.done())
			b.dynamicParts += max(0, text.dynamicParts-1)
			return
		case !here && p.skip(`""`):
			text.add(literal(`"`))
		case p.rest[0] == '`':
			escaped := p.take(escape)[1]
			p.ambiguous = p.ambiguous || here && strings.ContainsAny(escaped, "\r\n")
			text.add(literal(escaped))
		case p.skip("$("):
			text.add(p.group(start, p.statements(")", false)))
			p.ambiguous = p.ambiguous || !endsAtItsBracket(start[1:len(start)-len(p.rest)])
		case p.variable(&text):
		default:
			text.add(literal(p.take(stringText)[0]))
		}
	}
}

// endsAtItsBracket reports whether code in a string ends at the same point for
// PowerShell, which counts brackets there with no regard to quotes or comments.
func endsAtItsBracket(code string) bool {
	depth := 0
	for i, c := range code {
		switch c {
		case '(':
			depth++
		case ')':
			depth--
			if depth == 0 {
				return i == len(code)-1 && !strings.Contains(code, `""`) && !strings.ContainsAny(code, "`\r\n")
			}
		}
	}
	return false
}
