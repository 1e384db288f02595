package shellscan

import (
	"regexp"
	"strings"
	"unicode"
)

// A powerShellReader goes through one script. Go has no parser for the language, so this one knows its everyday part.
// It marks as ambiguous whatever PowerShell might divide into commands, strings and comments in another way.
type powerShellReader struct {
	*reader
	// rest is what is still to be read.
	rest    string
	nesting int
	// item is the value of $_.
	item word
	// lastKeyword is the keyword of the statement before, if it had one.
	lastKeyword string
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
	r.unparsed = r.unparsed || strings.ContainsAny(script, "‘’‚‛“”„")
	script = strings.Map(func(c rune) rune {
		switch {
		case strings.ContainsRune("‘’‚‛", c):
			return '\''
		case strings.ContainsRune("“”„", c):
			return '"'
		case c != '\t' && c != '\r' && c != '\n' && (unicode.IsControl(c) || c != ' ' && unicode.IsSpace(c)):
			r.ambiguous = true
			return ' '
		}
		return c
	}, script)
	p := powerShellReader{reader: r, rest: script, item: anyText(), bare: &strings.Builder{}}
	return p.statements("", false)
}

// anyText returns a word of which nothing is known.
func anyText() word { return word{taint: taint{marks: computed}} }

// In these patterns \x60 is the backtick, PowerShell's escape character.
var (
	blank      = lazyRegexp(`^(?:[ \t]|\x60\r?\n)+`)
	comment    = lazyRegexp(`^(?s:<#.*?(?:#>|$)|#[^\r\n]*)`)
	separator  = lazyRegexp(`^[;\r\n]`)
	lineBreaks = lazyRegexp(`^\s*`)
	keyword    = lazyRegexp(
		`^(?i)(if|elseif|else|foreach|for|while|do|until|try|catch|finally|function +[\w-]+)\s*[({]`,
	)
	loopHead    = lazyRegexp(`^(?i)\(\s*\$(\w+)\s+in\s`)
	assignment  = lazyRegexp(`^\$([\w:]+)[ \t]*([-+*/]?)=\s*`)
	hashKey     = lazyRegexp(`^(?:\w+|'[\w ()%.-]*'|"[\w ()%.-]*")[ \t]*=\s*`)
	redirection = lazyRegexp(`^[1-6*]?>>?(&[12])?`)
	invocation  = lazyRegexp(`^(?:&|\.[ \t])[ \t]*`)
	expression  = lazyRegexp(`^(?i)(?:\$[\w({?]|[(\['"{,]|@[({'"]|![ \t]*[$(]|-(?:not|join)[ \t($]|` +
		`-?\d+(?:\.\d+|\.\.\d+|(?:, *\d+)+)?(?:[kmgt]b)?(?:[\s;|)}]|$))`)
)

// take reads past a pattern if it comes next, and returns its groups.
func (p *powerShellReader) take(pattern func() *regexp.Regexp) []string {
	match := pattern().FindStringSubmatch(p.rest)
	if match != nil {
		p.rest = p.rest[len(match[0]):]
	}
	return match
}

// skip reads past a text if it comes next, and reports whether it did.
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
		p.ambiguous = p.ambiguous || strings.HasPrefix(strings.ToLower(text[0]), "#requires")
	}
}

// nest goes one level in, and returns the way back out.
func (p *powerShellReader) nest() func() {
	p.nesting++
	if !p.checkLimit(p.nesting <= maxNesting) {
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
			p.unparsed = p.unparsed || closer != ""
			return output
		case closer != "" && p.skip(closer):
			return output
		case p.take(separator) != nil:
		case p.skip("&&"), p.skip("||"):
			// No keyword may follow these operators, so only a pipeline is read.
			p.take(lineBreaks)
			p.skipBlanks()
			// What follows may not run, so it counts as nested.
			p.brackets++
			output = word{taint: joined([]word{output, p.pipeline()}).taint}
			p.brackets--
		case p.skip(")"), p.skip("}"), p.skip("|"):
			p.unparsed = true
		default:
			if hash && p.take(hashKey) == nil {
				p.ambiguous = true
			}
			last := p.statement()
			count++
			if count > 1 {
				last.value = ""
			}
			output.value = last.value
			output.merge(last.taint)
		}
	}
}

func (p *powerShellReader) statement() word {
	previous := p.lastKeyword
	p.lastKeyword = ""
	if match := keyword().FindStringSubmatch(p.rest); match != nil {
		name := strings.ToLower(match[1])
		p.rest = p.rest[len(match[0])-1:]
		// With no statement before it, such a keyword is a command's name.
		p.ambiguous = p.ambiguous || previous == "" && inList("elseif else until catch finally", name)
		defer func() { p.lastKeyword = name }()
		return p.control(name)
	}
	match := p.take(assignment)
	if match == nil {
		return p.pipeline()
	}
	p.skipBlanks()
	// A line break here means that the value comes after a comment.
	p.ambiguous = p.ambiguous || strings.IndexAny(p.rest, "\r\n") == 0
	defer p.nest()()
	value := p.statement()
	if match[2] != "" {
		value.value = ""
		value.marks |= computed
	}
	p.set(match[1], value)
	return word{taint: value.taint}
}

// specialVariable matches the variables that change what other commands do.
var specialVariable = lazyRegexp(`:`, `^(_|ps.*|ofs|home|pwd|input|args|matches|foreach|this|error)$`)

func (p *powerShellReader) set(name string, value word) {
	name = strings.ToLower(name)
	// In a loop, the lines before this one would get the new value too.
	old, known := p.variables[name]
	p.ambiguous = p.ambiguous || specialVariable().MatchString(name) || known && !old.is(computed) && value.is(computed)
	value.marks |= old.marks & computed
	p.assign(name, value)
}

// control reads the brackets after a keyword. Another statement may follow them with nothing between.
func (p *powerShellReader) control(keyword string) word {
	p.ambiguous = p.ambiguous || strings.HasPrefix(keyword, "function")
	if inList("foreach for while do until", keyword) {
		p.loops++
		defer func() { p.loops-- }()
	}
	if match := p.take(loopHead); match != nil {
		p.set(match[1], word{taint: p.statements(")", false).taint})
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
	output.marks |= computed
	return output
}

func (p *powerShellReader) pipeline() word {
	output := p.element(word{})
	for !strings.HasPrefix(p.rest, "||") && p.skip("|") {
		p.take(lineBreaks)
		p.skipBlanks()
		// A line break here means that the next command comes after a comment.
		p.ambiguous = p.ambiguous || strings.IndexAny(p.rest, "\r\n") == 0
		output.marks |= printed
		output = p.element(output)
	}
	return output
}

// iterators are the commands that run a block for each item of their input.
const iterators = "% ? foreach where foreach-object where-object"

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
		// Before the first word, PowerShell takes the operator for a command's name.
		p.ambiguous = p.ambiguous || match != nil && len(words) == 0
		switch {
		case match == nil:
			blockItem := anyText()
			iterates := len(words) > 0 && !isExpression && inList(iterators, strings.ToLower(words[0].text))
			if iterates && input.is(printed) {
				blockItem = word{taint: input.taint}
			}
			words = append(words, p.word(blockItem))
		case match[1] == "":
			p.skipBlanks()
			if target := p.word(anyText()); !strings.EqualFold(target.text, "$null") || !target.dynamic {
				targets = append(targets, target)
				writes = append(writes, redirectionStep(match[0], target))
			}
		}
	}
	p.checkBare(isExpression || joined(words).dynamic)
	p.ambiguous = p.ambiguous || strings.HasPrefix(p.rest, "&") && !strings.HasPrefix(p.rest, "&&")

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
		// After "&", PowerShell treats the quotes in a name differently.
		p.ambiguous = p.ambiguous || invoked && c.onlyReads()
		output = p.run(c)
	}
	for _, target := range targets {
		p.redirect(target, output, true)
	}
	return output
}

// evaluated returns the result of an expression, which is known only for a concatenation of strings.
func (p *powerShellReader) evaluated(words []word) word {
	result := joined(words)
	if len(words) > 1 {
		result.value = strings.ReplaceAll(result.value, " + ", "")
		result.marks |= computed
	}
	if len(words) == 1 && amount().MatchString(result.text) {
		// A number is marked from the start, so that adding to a counter later is not ambiguous.
		result.marks |= computed
	}
	if unscrambling().MatchString(result.text) {
		result.marks |= encoded
	}
	return result
}

var (
	// piecedName matches a command's name that is put together from strings alone.
	piecedName   = lazyRegexp(`^\(\s*['"][^$]*['"]\s*(\+|-f)[^$]*$`)
	unscrambling = lazyRegexp(`(?i)\[char(\[\])?\]\W*\d`, `(?i)-bxor`, `\[-1\.\.`)

	typeName = lazyRegexp(`\[[\s\[]*([^\s\d$\[\]'"(-][^\]]*)`)
	// mutation matches what sets a property, or converts to a type that is named in a string.
	mutation = lazyRegexp(`=`, `\+\+`, `--([^a-zA-Z]|$)`, `(?i)-as\b`)
)

// harmlessTypes are the types that can be named or cast to without any effect.
const harmlessTypes = "int long double decimal string char bool datetime timespan math array ordered pscustomobject"

// checkBare looks for the ways in which an expression acts with no command. A mere cast to IO.StreamWriter empties a
// file.
func (p *powerShellReader) checkBare(computes bool) {
	bare := p.bare.String()
	for _, match := range typeName().FindAllStringSubmatch(bare, -1) {
		p.ambiguous = p.ambiguous || !inList(harmlessTypes, strings.ToLower(match[1]))
	}
	mutates := computes && mutation().MatchString(bare)
	hasOddSyntax := strings.Contains(bare, "--%") || strings.ContainsAny(bare, "#<`@")
	p.ambiguous = p.ambiguous || mutates || hasOddSyntax
}
