package shellscan

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// A bashReader goes through the syntax tree of one script.
type bashReader struct {
	*reader
	source string
	// function is the name of the function that is being defined, or "".
	function string
}

// bash reads a script, and returns what is known of its output.
func (r *reader) bash(script string, input word) word {
	if !r.admits(script) {
		return word{}
	}
	brackets := strings.Count(script, "(") + strings.Count(script, "[")
	if !r.checkLimit(brackets <= maxBrackets) {
		return word{}
	}
	// Bash runs the lines before a mistake, so they are read all the same.
	var statements []*syntax.Stmt
	for statement, err := range syntax.NewParser().StmtsSeq(strings.NewReader(script)) {
		r.unparsed = r.unparsed || err != nil
		if err == nil {
			statements = append(statements, statement)
		}
	}
	return (&bashReader{reader: r, source: script}).statements(statements, input)
}

func (b *bashReader) statements(statements []*syntax.Stmt, input word) (output word) {
	for _, statement := range statements {
		last := b.statement(statement, input)
		output.merge(last.taint)
		if len(statements) == 1 {
			output.value = last.value
		}
	}
	return output
}

func (b *bashReader) statement(statement *syntax.Stmt, input word) word {
	ends := streams{input: input}
	for _, redirect := range statement.Redirs {
		b.readRedirect(redirect, &ends)
	}
	if statement.Background && b.callsItself(statement) {
		b.exhaustsProcesses()
	}
	output := b.command(statement.Cmd, ends.input)
	for _, target := range ends.files {
		b.redirect(target, output, false)
	}
	for _, host := range ends.hosts {
		b.sendRaw(host, output)
		if output.is(interactive) {
			b.opensRemoteControl()
		}
	}
	return output
}

// streams holds a statement's input, and the files and hosts that its output is redirected to.
type streams struct {
	input word
	files []word
	hosts []string
}

// readRedirect applies one redirection to a statement's streams.
func (b *bashReader) readRedirect(redirect *syntax.Redirect, ends *streams) {
	target := b.word(redirect.Word)
	writes := strings.Contains(redirect.Op.String(), ">")
	duplicates := redirect.Op == syntax.DplOut || redirect.Op == syntax.DplIn
	isDescriptor := duplicates && strings.Trim(target.text, "0123456789-") == ""
	// A redirection such as {PATH}> sets a variable.
	b.ambiguous = b.ambiguous || redirect.N != nil && strings.HasPrefix(redirect.N.Value, "{")
	switch socket := socketFile().FindStringSubmatch(target.value); {
	case isDescriptor, isStream(target.text):
	case redirect.Op == syntax.Hdoc || redirect.Op == syntax.DashHdoc:
		ends.input = b.word(redirect.Hdoc)
		ends.input.text = ""
		ends.input.marks |= printed
	case redirect.Op == syntax.WordHdoc:
		ends.input = target
		ends.input.marks |= printed
	case socket != nil:
		host := hostOf(socket[1])
		b.acts = true
		b.ambiguous = true
		b.addEffect("effect.network", target.text)
		isRemote := b.noteHost(host) != nil
		if writes {
			ends.hosts = append(ends.hosts, host)
		}
		if redirect.Op == syntax.RdrInOut && isRemote {
			b.opensRemoteControl()
		} else if !writes {
			ends.input.marks |= printed | downloaded
		}
	case writes:
		ends.files = append(ends.files, target)
	default:
		ends.input = b.read(target)
		mayBeSocket := target.dynamic && !strings.HasPrefix(target.text, "<(") && !startsAtHome(target.text)
		b.ambiguous = b.ambiguous || mayBeSocket
	}
}

// socketFile matches the paths that bash turns into connections.
var socketFile = lazyRegexp(`^/dev/(?:tcp|udp)/([^/]*)`)

func (b *bashReader) callsItself(statement *syntax.Stmt) bool {
	call, ok := statement.Cmd.(*syntax.CallExpr)
	return ok && b.function != "" && len(call.Args) > 0 && call.Args[0].Lit() == b.function
}

func (b *bashReader) command(command syntax.Command, input word) word {
	switch command := command.(type) {
	case nil:
		return input
	case *syntax.CallExpr:
		return b.call(command, input)
	case *syntax.BinaryCmd:
		if command.Op != syntax.Pipe && command.Op != syntax.PipeAll {
			return b.statements([]*syntax.Stmt{command.X, command.Y}, input)
		}
		if b.callsItself(command.X) && b.callsItself(command.Y) {
			b.exhaustsProcesses()
		}
		return b.statement(command.Y, b.statement(command.X, input))
	case *syntax.ForClause, *syntax.WhileClause:
		b.loops++
		defer func() { b.loops-- }()
		if loop, ok := command.(*syntax.ForClause); ok {
			return b.forEach(loop, input)
		}
	case *syntax.FuncDecl:
		b.ambiguous = true
		if command.Name != nil {
			defer func(outer string) { b.function = outer }(b.function)
			b.function = command.Name.Value
		}
	case *syntax.Block, *syntax.Subshell, *syntax.IfClause, *syntax.CaseClause, *syntax.TimeClause:
	case *syntax.TestClause:
		b.ambiguous = b.ambiguous || evaluates().MatchString(b.text(command))
	default:
		b.ambiguous = true
	}
	return b.inside(command, input)
}

// maxIterations is the most items for which an outermost loop is read once each.
const maxIterations = 8

func (b *bashReader) forEach(loop *syntax.ForClause, input word) (output word) {
	over, ok := loop.Loop.(*syntax.WordIter)
	if !ok {
		b.ambiguous = true
		return b.inside(loop, input)
	}
	items := b.words(over.Items)
	if len(items) == 0 || len(items) > maxIterations || len(items) > 1 && b.loops > 1 {
		items = []word{{taint: joined(items).taint}}
	}
	for _, item := range items {
		b.set(over.Name.Value, item)
		output.merge(b.statements(loop.Do, input).taint)
	}
	return output
}

// evaluates matches the tests that evaluate a text as arithmetic, in which a command can hide.
var evaluates = lazyRegexp(`-(v|eq|ne|lt|le|gt|ge)\b`)

// inside reads the statements, words and assignments that are directly under a node.
func (b *bashReader) inside(parent syntax.Node, input word) (output word) {
	syntax.Walk(parent, func(node syntax.Node) bool {
		switch node := node.(type) {
		case *syntax.Stmt:
			output.merge(b.statement(node, input).taint)
		case *syntax.Word:
			output.merge(b.word(node).taint)
		case *syntax.Assign:
			b.assignment(node)
		default:
			return true
		}
		return false
	})
	return output
}

func (b *bashReader) call(node *syntax.CallExpr, input word) word {
	words := b.words(node.Args)
	for _, assignment := range node.Assigns {
		if len(words) > 0 && harmlessSetting().MatchString(b.text(assignment)) {
			continue
		}
		b.assignment(assignment)
		b.ambiguous = b.ambiguous || len(words) > 0
	}
	if len(words) == 0 {
		return word{}
	}
	if disguisedName().MatchString(b.text(node.Args[0])) {
		b.hidesCode()
	}
	// A variable may hold a whole command.
	if first := words[0]; first.splits && first.value != first.text {
		var fields []word
		for field := range strings.FieldsSeq(first.value) {
			fields = append(fields, word{text: field, value: field, dynamic: true, taint: first.taint})
		}
		if len(fields) > 1 {
			words = slices.Concat(fields, words[1:])
		}
	}
	c := newCall(words, input, false)
	if c.is("read") {
		for _, name := range c.operands() {
			b.assign(name.value, word{taint: input.taint})
		}
	}
	return b.run(c)
}

var harmlessSetting = lazyRegexp(`^(LC_ALL|LANG|TZ|IFS)=[\w./,-]*$`)

// disguisedName matches a program's name that is spelt so as not to be recognised.
var disguisedName = lazyRegexp(
	`\$\{?IFS`,
	`\$'.*\\[x0-7u]`,
	`^\w+(''|""|\\|'\w+'|"\w+"|\$@)\w`,
	`^(\$\{?\w+\}?){2,}$`,
	`^/.*\?`,
	`^\{\w+,.*\}$`,
)

func (b *bashReader) assignment(node *syntax.Assign) {
	value := b.word(node.Value)
	if node.Array != nil {
		value.merge(b.inside(node.Array, word{}).taint)
	}
	if node.Index != nil {
		b.inside(node.Index, word{})
	}
	b.ambiguous = b.ambiguous || node.Array != nil || node.Index != nil
	if node.Name != nil && !node.Naked {
		b.set(node.Name.Value, value)
	}
}

func (b *bashReader) set(name string, value word) {
	b.assign(name, value)
	b.ambiguous = b.ambiguous || !plainVariable().MatchString(name)
}
