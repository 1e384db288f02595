package shellscan

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// A bashReader goes through the syntax tree of one script.
type bashReader struct {
	*reader
	source   string
	function string // the one that is being defined
}

// bash reads a script, and returns what is known of its output.
func (r *reader) bash(script string, input word) word {
	if !r.admits(script) || !r.within(strings.Count(script, "(")+strings.Count(script, "[") <= maxBrackets) {
		return word{}
	}
	// Bash runs the lines before a mistake, so they are read all the same.
	var statements []*syntax.Stmt
	for statement, err := range syntax.NewParser().StmtsSeq(strings.NewReader(script)) {
		r.unclear = r.unclear || err != nil
		if err == nil {
			statements = append(statements, statement)
		}
	}
	return (&bashReader{reader: r, source: script}).statements(statements, input)
}

func (b *bashReader) statements(statements []*syntax.Stmt, input word) (output word) {
	for _, statement := range statements {
		last := b.statement(statement, input)
		output.absorb(last.origin)
		if len(statements) == 1 {
			output.value = last.value
		}
	}
	return output
}

func (b *bashReader) statement(statement *syntax.Stmt, input word) word {
	var targets []word
	var hosts []string
	for _, redirect := range statement.Redirs {
		target := b.word(redirect.Word)
		writes := strings.Contains(redirect.Op.String(), ">")
		descriptor := (redirect.Op == syntax.DplOut || redirect.Op == syntax.DplIn) &&
			strings.Trim(target.text, "0123456789-") == ""
		b.subtle = b.subtle || redirect.N != nil && strings.HasPrefix(redirect.N.Value, "{") // {PATH}> sets a variable
		switch socket := socketFile().FindStringSubmatch(target.value); {
		case descriptor, among("/dev/null /dev/stdout /dev/stderr", target.text):
		case redirect.Op == syntax.Hdoc || redirect.Op == syntax.DashHdoc:
			input = b.word(redirect.Hdoc)
			input.text = ""
			input.marks = input.marks | printed
		case redirect.Op == syntax.WordHdoc:
			input = target
			input.marks |= printed
		case socket != nil:
			host := hostOf(socket[1])
			b.acts, b.subtle = true, true
			b.note("effect.network", target.text)
			b.reach(host)
			if writes {
				hosts = append(hosts, host)
			}
			if redirect.Op == syntax.RdrInOut && b.reach(host) != nil {
				b.opensRemoteControl()
			} else if !writes {
				input.marks |= printed | downloaded
			}
		case writes:
			targets = append(targets, target)
		default:
			input = b.read(target)
			b.subtle = b.subtle ||
				target.open && !strings.HasPrefix(target.text, "<(") &&
					!startsAtHome(target.text) // it could be a socket
		}
	}
	if statement.Background && b.callsItself(statement) {
		b.exhausts()
	}
	output := b.command(statement.Cmd, input)
	for _, target := range targets {
		b.redirect(target, output, false)
	}
	for _, host := range hosts {
		b.sendRaw(host, output)
		if output.is(interactive) {
			b.opensRemoteControl()
		}
	}
	return output
}

// socketFile matches the paths that bash turns into connections.
var socketFile = lazy(`^/dev/(?:tcp|udp)/([^/]*)`)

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
			b.exhausts()
		}
		return b.statement(command.Y, b.statement(command.X, input))
	case *syntax.ForClause, *syntax.WhileClause:
		b.loops++
		defer func() { b.loops-- }()
		if loop, ok := command.(*syntax.ForClause); ok {
			return b.forEach(loop, input)
		}
	case *syntax.FuncDecl:
		b.subtle = true
		if command.Name != nil {
			defer func(outer string) { b.function = outer }(b.function)
			b.function = command.Name.Value
		}
	case *syntax.Block, *syntax.Subshell, *syntax.IfClause, *syntax.CaseClause, *syntax.TimeClause:
	case *syntax.TestClause:
		b.subtle = b.subtle || evaluates().MatchString(b.text(command))
	default:
		b.subtle = true
	}
	return b.inside(command, input)
}

// maxTurns is the most items for which an outermost loop is read once each.
const maxTurns = 8

func (b *bashReader) forEach(loop *syntax.ForClause, input word) (output word) {
	over, ok := loop.Loop.(*syntax.WordIter)
	if !ok {
		b.subtle = true
		return b.inside(loop, input)
	}
	items := b.words(over.Items)
	if len(items) == 0 || len(items) > maxTurns || len(items) > 1 && b.loops > 1 {
		items = []word{{origin: joined(items).origin}}
	}
	for _, item := range items {
		b.set(over.Name.Value, item)
		output.absorb(b.statements(loop.Do, input).origin)
	}
	return output
}

// evaluates matches the tests that take a text for a sum, in which a command can hide.
var evaluates = lazy(`-(v|eq|ne|lt|le|gt|ge)\b`)

// inside reads the statements, words and assignments that are directly under a node.
func (b *bashReader) inside(parent syntax.Node, input word) (output word) {
	syntax.Walk(parent, func(node syntax.Node) bool {
		switch node := node.(type) {
		case *syntax.Stmt:
			output.absorb(b.statement(node, input).origin)
		case *syntax.Word:
			output.absorb(b.word(node).origin)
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
		b.subtle = b.subtle || len(words) > 0
	}
	if len(words) == 0 {
		return word{}
	}
	if disguisedName().MatchString(b.text(node.Args[0])) {
		b.hidesCode()
	}
	if first := words[0]; first.splits && first.value != first.text { // a variable that holds a whole command
		var fields []word
		for field := range strings.FieldsSeq(first.value) {
			fields = append(fields, word{text: field, value: field, open: true, origin: first.origin})
		}
		if len(fields) > 1 {
			words = slices.Concat(fields, words[1:])
		}
	}
	c := newCall(words, input, false)
	if c.is("read") {
		for _, name := range c.operands() {
			b.assign(name.value, word{origin: input.origin})
		}
	}
	return b.run(c)
}

var harmlessSetting = lazy(`^(LC_ALL|LANG|TZ|IFS)=[\w./,-]*$`)

// disguisedName matches a program's name that is spelt so as not to be recognised.
var disguisedName = lazy(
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
		value.absorb(b.inside(node.Array, word{}).origin)
	}
	if node.Index != nil {
		b.inside(node.Index, word{})
	}
	b.subtle = b.subtle || node.Array != nil || node.Index != nil
	if node.Name != nil && !node.Naked {
		b.set(node.Name.Value, value)
	}
}

func (b *bashReader) set(name string, value word) {
	b.assign(name, value)
	b.subtle = b.subtle || !plainVariable().MatchString(name)
}
