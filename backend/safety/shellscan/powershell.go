package shellscan

import (
	"regexp"
	"strings"
	"unicode"
)

// A powerShellReader goes through one script. Go has no parser for the language,
// so this knows its everyday part, and calls subtle whatever PowerShell might
// divide into commands, strings and comments in another way.
type powerShellReader struct {
	*reader
	rest        string // what is still to read
	nesting     int
	item        word   // $_
	lastKeyword string // that of the statement before, if it had one
	// bare is the text outside quotes and brackets in the command that is being read.
	bare *strings.Builder
}

const maxNesting = 100

// powerShell reads a script, and returns what is known of its output.
func (r *reader) powerShell(script string) word {
	if !r.admits(script) {
		return word{}
	}
	// PowerShell takes curly quotes for straight ones, and any space for a space.
	r.unclear = r.unclear || strings.ContainsAny(script, "‘’‚‛“”„")
	script = strings.Map(func(c rune) rune {
		switch {
		case strings.ContainsRune("‘’‚‛", c):
			return '\''
		case strings.ContainsRune("“”„", c):
			return '"'
		case c != '\t' && c != '\r' && c != '\n' && (unicode.IsControl(c) || c != ' ' && unicode.IsSpace(c)):
			r.subtle = true
			return ' '
		}
		return c
	}, script)
	p := powerShellReader{reader: r, rest: script, item: anyText(), bare: &strings.Builder{}}
	return p.statements("", false)
}

func anyText() word { return word{origin: origin{marks: madeUp}} }

// In these patterns \x60 is the backtick, PowerShell's escape character.
var (
	blank       = lazy(`^(?:[ \t]|\x60\r?\n)+`)
	comment     = lazy(`^(?s:<#.*?(?:#>|$)|#[^\r\n]*)`)
	separator   = lazy(`^[;\r\n]`)
	lineBreaks  = lazy(`^\s*`)
	keyword     = lazy(`^(?i)(if|elseif|else|foreach|for|while|do|until|try|catch|finally|function +[\w-]+)\s*[({]`)
	loopHead    = lazy(`^(?i)\(\s*\$(\w+)\s+in\s`)
	assignment  = lazy(`^\$([\w:]+)[ \t]*([-+*/]?)=\s*`)
	hashKey     = lazy(`^(?:\w+|'[\w ()%.-]*'|"[\w ()%.-]*")[ \t]*=\s*`)
	redirection = lazy(`^[1-6*]?>>?(&[12])?`)
	invocation  = lazy(`^(?:&|\.[ \t])[ \t]*`)
	expression  = lazy(
		`^(?i)(?:\$[\w({?]|[(\['"{,]|@[({'"]|![ \t]*[$(]|-(?:not|join)[ \t($]|-?\d+(?:\.\d+|\.\.\d+|(?:, *\d+)+)?(?:[kmgt]b)?(?:[\s;|)}]|$))`,
	)
)

// take reads past a pattern if it comes next, and returns its groups.
func (p *powerShellReader) take(pattern func() *regexp.Regexp) []string {
	match := pattern().FindStringSubmatch(p.rest)
	if match != nil {
		p.rest = p.rest[len(match[0]):]
	}
	return match
}

func (p *powerShellReader) skip(start string) (found bool) {
	p.rest, found = strings.CutPrefix(p.rest, start)
	return found
}

func (p *powerShellReader) skipBlanks() {
	for p.rest != "" && strings.ContainsAny(p.rest[:1], " \t`#<") {
		if p.take(blank) != nil {
			continue
		}
		text := p.take(comment)
		if text == nil {
			return
		}
		p.subtle = p.subtle || strings.HasPrefix(strings.ToLower(text[0]), "#requires")
	}
}

// nest goes one level in, and returns the way back out.
func (p *powerShellReader) nest() func() {
	p.nesting++
	if !p.within(p.nesting <= maxNesting) {
		p.rest = ""
	}
	return func() { p.nesting-- }
}

// statements reads up to a closing bracket, or to the end if closer is "". In a hash table each has a key.
func (p *powerShellReader) statements(closer string, hash bool) (output word) {
	defer p.nest()()
	p.brackets++
	defer func() { p.brackets-- }()
	for count := 0; ; {
		p.skipBlanks()
		switch {
		case p.rest == "":
			p.unclear = p.unclear || closer != ""
			return output
		case closer != "" && p.skip(closer):
			return output
		case p.take(separator) != nil:
		case p.skip("&&"), p.skip("||"): // no keyword may follow these
			p.take(lineBreaks)
			p.skipBlanks()
			p.brackets++ // what follows may not run
			output = word{origin: joined([]word{output, p.pipeline()}).origin}
			p.brackets--
		case p.skip(")"), p.skip("}"), p.skip("|"):
			p.unclear = true
		default:
			if hash && p.take(hashKey) == nil {
				p.subtle = true
			}
			last := p.statement()
			count++
			if count > 1 {
				last.value = ""
			}
			output.value = last.value
			output.absorb(last.origin)
		}
	}
}

func (p *powerShellReader) statement() word {
	previous := p.lastKeyword
	p.lastKeyword = ""
	if match := keyword().FindStringSubmatch(p.rest); match != nil {
		name := strings.ToLower(match[1])
		p.rest = p.rest[len(match[0])-1:]
		p.subtle = p.subtle ||
			previous == "" && among("elseif else until catch finally", name) // alone, it is a command's name
		defer func() { p.lastKeyword = name }()
		return p.control(name)
	}
	match := p.take(assignment)
	if match == nil {
		return p.pipeline()
	}
	p.skipBlanks()
	p.subtle = p.subtle || strings.IndexAny(p.rest, "\r\n") == 0 // the value comes after a comment
	defer p.nest()()
	value := p.statement()
	if match[2] != "" {
		value.value = ""
		value.marks = value.marks | madeUp
	}
	p.set(match[1], value)
	return word{origin: value.origin}
}

// steering matches the variables that change what other commands do.
var steering = lazy(`:`, `^(_|ps.*|ofs|home|pwd|input|args|matches|foreach|this|error)$`)

func (p *powerShellReader) set(name string, value word) {
	name = strings.ToLower(name)
	// In a loop, the lines before this one would get the new value too.
	old, known := p.variables[name]
	p.subtle = p.subtle || steering().MatchString(name) || known && !old.is(madeUp) && value.is(madeUp)
	value.marks |= old.marks & madeUp
	p.assign(name, value)
}

// control reads the brackets after a keyword. Another statement may follow them with nothing between.
func (p *powerShellReader) control(keyword string) word {
	p.subtle = p.subtle || strings.HasPrefix(keyword, "function")
	if among("foreach for while do until", keyword) {
		p.loops++
		defer func() { p.loops-- }()
	}
	if match := p.take(loopHead); match != nil {
		p.set(match[1], word{origin: p.statements(")", false).origin})
	} else if p.skip("(") {
		p.statements(")", false)
	}
	p.take(lineBreaks)
	if !p.skip("{") {
		return anyText()
	}
	if keyword == "catch" {
		defer func(outer word) { p.item = outer }(p.item)
		p.item = anyText()
	}
	output := p.statements("}", false)
	output.value = ""
	output.marks = output.marks | madeUp
	return output
}

func (p *powerShellReader) pipeline() word {
	output := p.element(word{})
	for !strings.HasPrefix(p.rest, "||") && p.skip("|") {
		p.take(lineBreaks)
		p.skipBlanks()
		p.subtle = p.subtle || strings.IndexAny(p.rest, "\r\n") == 0 // the next command comes after a comment
		output.marks |= printed
		output = p.element(output)
	}
	return output
}

// element reads one command or expression of a pipeline.
func (p *powerShellReader) element(input word) (output word) {
	defer func(outer *strings.Builder) { p.bare = outer }(p.bare)
	p.bare = &strings.Builder{}
	invoked := p.take(invocation) != nil
	isExpression := !invoked && expression().MatchString(p.rest)

	var words, targets []word
	var writes []step
	for ; p.rest != "" && !strings.ContainsAny(p.rest[:1], ";|&)}\r\n"); p.skipBlanks() {
		match := p.take(redirection)
		p.subtle = p.subtle || match != nil && len(words) == 0 // there it is a command's name
		switch {
		case match == nil:
			blockItem := anyText()
			if len(words) > 0 && !isExpression &&
				among("% ? foreach where foreach-object where-object", strings.ToLower(words[0].text)) &&
				input.is(printed) {
				blockItem = word{origin: input.origin}
			}
			words = append(words, p.word(blockItem))
		case match[1] == "":
			p.skipBlanks()
			if target := p.word(anyText()); !strings.EqualFold(target.text, "$null") || !target.open {
				targets = append(targets, target)
				writes = append(writes, redirectionStep(match[0], target))
			}
		}
	}
	p.checkBare(isExpression || joined(words).open)
	p.subtle = p.subtle || strings.HasPrefix(p.rest, "&") && !strings.HasPrefix(p.rest, "&&")

	for _, write := range writes {
		p.noteStep(write)
	}
	switch {
	case len(words) == 0:
		output = anyText()
	case isExpression:
		output = p.evaluated(words)
	default:
		if invoked && piecedName().MatchString(words[0].text) {
			p.hidesCode()
		}
		c := newCall(words, input, true)
		p.subtle = p.subtle || invoked && c.looks() // after "&", quotes divide a name in another way
		output = p.run(c)
	}
	for _, target := range targets {
		p.redirect(target, output, true)
	}
	return output
}

// evaluated returns the result of an expression, which is known only for a sum of strings.
func (p *powerShellReader) evaluated(words []word) word {
	result := joined(words)
	if len(words) > 1 {
		result.value = strings.ReplaceAll(result.value, " + ", "")
		result.marks = result.marks | madeUp
	}
	if len(words) == 1 && amount().MatchString(result.text) {
		result.marks |= madeUp // so that a counter may be added to
	}
	if unscrambling().MatchString(result.text) {
		result.marks |= scrambled
	}
	return result
}

var (
	// piecedName matches a command's name that is put together from strings alone.
	piecedName   = lazy(`^\(\s*['"][^$]*['"]\s*(\+|-f)[^$]*$`)
	unscrambling = lazy(`(?i)\[char(\[\])?\]\W*\d`, `(?i)-bxor`, `\[-1\.\.`)

	typeName = lazy(`\[[\s\[]*([^\s\d$\[\]'"(-][^\]]*)`)
	// mutation matches what sets a property, or converts to a type that is named in a string.
	mutation = lazy(`=`, `\+\+`, `--([^a-zA-Z]|$)`, `(?i)-as\b`)
)

// checkBare looks for the ways in which an expression acts with no command. A mere cast to IO.StreamWriter empties a file.
func (p *powerShellReader) checkBare(computes bool) {
	bare := p.bare.String()
	for _, match := range typeName().FindAllStringSubmatch(bare, -1) {
		p.subtle = p.subtle ||
			!among(
				"int long double decimal string char bool datetime timespan math array ordered pscustomobject",
				strings.ToLower(match[1]),
			)
	}
	p.subtle = p.subtle || computes && mutation().MatchString(bare) || strings.Contains(bare, "--%") ||
		strings.ContainsAny(bare, "#<`@")
}
