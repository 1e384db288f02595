package shellscan

import (
	"io/fs"
	"maps"
	"os"
	"slices"
	"strings"
	"unicode/utf8"

	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/syntax"
)

// A bashSimulator takes a simulation through a bash script.
type bashSimulator struct {
	*simulation
	source string
	// variables holds the variables whose values are known.
	variables map[string]string
}

func simulateBash(s *simulation, script string) {
	file, err := syntax.NewParser().Parse(strings.NewReader(script), "")
	if err != nil {
		s.giveUp()
		return
	}
	(&bashSimulator{simulation: s, source: script, variables: map[string]string{}}).statements(file.Stmts)
}

func homeFolder() string {
	// Without a home folder this returns "", in which no file is found.
	home, _ := os.UserHomeDir()
	return home
}

// statements simulates a list of statements. Like the methods below, it reports whether the last one is sure to
// succeed.
func (b *bashSimulator) statements(statements []*syntax.Stmt) bool {
	succeeds := true
	for _, statement := range statements {
		succeeds = b.statement(statement)
	}
	return succeeds
}

func (b *bashSimulator) statement(statement *syntax.Stmt) bool {
	if !b.spend() {
		return false
	}
	if statement.Background || statement.Coprocess {
		b.giveUp()
	}
	// The words of a call are worked out before its files are opened.
	run := func() bool { return b.command(statement.Cmd) }
	if call, ok := statement.Cmd.(*syntax.CallExpr); ok {
		run = b.prepare(call)
	}
	opens := true
	for _, redirect := range statement.Redirs {
		opens = b.redirect(redirect, statement) && opens
	}
	if !opens {
		b.conditionally(func() { run() })
		return false
	}
	return run() && !statement.Negated
}

func (b *bashSimulator) redirect(redirect *syntax.Redirect, statement *syntax.Stmt) bool {
	b.substitutions(redirect)
	how := replacing
	switch redirect.Op {
	case syntax.Hdoc, syntax.DashHdoc, syntax.WordHdoc, syntax.DplIn:
		return true
	case syntax.RdrIn:
		names, ok := b.expand(redirect.Word)
		return ok && len(names) == 1 && b.exists(names[0])
	case syntax.AppOut, syntax.AppAll, syntax.RdrInOut:
		how = editing
	}
	names, ok := b.expand(redirect.Word)
	if !ok || len(names) != 1 || strings.HasPrefix(names[0], "/dev/") && !isStream(names[0]) {
		b.giveUp("effect.writes")
		return false
	}
	isDescriptor := redirect.Op == syntax.DplOut && strings.Trim(names[0], "0123456789-") == ""
	if isDescriptor || isStream(names[0]) {
		return true
	}
	if redirect.N == nil || redirect.N.Value == "1" {
		b.output = b.outputOf(statement)
	}
	works := b.write(names[0], how)
	b.output = Content{}
	return works
}

func (b *bashSimulator) command(command syntax.Command) bool {
	switch command := command.(type) {
	case nil:
		return true
	case *syntax.Block:
		return b.statements(command.Stmts)
	case *syntax.Subshell:
		return b.inSubshell(command.Stmts...)
	case *syntax.BinaryCmd:
		return b.binary(command)
	case *syntax.IfClause:
		b.statements(command.Cond)
		b.conditionally(func() { b.statements(command.Then) })
		if command.Else != nil {
			b.conditionally(func() { b.command(command.Else) })
		}
		return false
	case *syntax.ForClause:
		if b.loop(command) {
			return false
		}
	case *syntax.TestClause:
		b.substitutions(command)
		return false
	}
	b.unknown(command)
	return false
}

func (b *bashSimulator) binary(command *syntax.BinaryCmd) bool {
	if command.Op == syntax.Pipe || command.Op == syntax.PipeAll {
		b.inSubshell(command.X)
		return b.inSubshell(command.Y)
	}
	diverged := b.diverged
	succeeds := b.statement(command.X)
	if command.Op == syntax.AndStmt && succeeds {
		return b.statement(command.Y)
	}
	// In a chain of "&&", a step runs only if all before it have.
	if command.Op == syntax.AndStmt && isChain(command.X) {
		b.diverged = diverged
	}
	b.conditionally(func() { b.statement(command.Y) })
	return command.Op == syntax.OrStmt && succeeds
}

// isChain reports whether a statement is a call, or several with nothing but "&&" between them.
func isChain(statement *syntax.Stmt) bool {
	switch command := statement.Cmd.(type) {
	case *syntax.CallExpr:
		return !statement.Negated
	case *syntax.BinaryCmd:
		return !statement.Negated && command.Op == syntax.AndStmt && isChain(command.X) && isChain(command.Y)
	default:
		return false
	}
}

// inSubshell simulates statements in a shell of their own.
func (b *bashSimulator) inSubshell(statements ...*syntax.Stmt) bool {
	folder := b.folder
	inner := &bashSimulator{simulation: b.simulation, source: b.source, variables: maps.Clone(b.variables)}
	succeeds := inner.statements(statements)
	b.folder = folder
	return succeeds
}

// loop reports false if it cannot tell what the loop goes over.
func (b *bashSimulator) loop(loop *syntax.ForClause) bool {
	over, ok := loop.Loop.(*syntax.WordIter)
	if !ok || loop.Select || !over.InPos.IsValid() {
		return false
	}
	items, ok := b.expand(over.Items...)
	if !ok {
		return false
	}
	for _, item := range items {
		b.variables[over.Name.Value] = item
		b.statements(loop.Do)
	}
	return true
}

// substitutions simulates the commands inside the words of a node.
func (b *bashSimulator) substitutions(parent syntax.Node) {
	syntax.Walk(parent, func(node syntax.Node) bool {
		switch node := node.(type) {
		case *syntax.CmdSubst:
			b.inSubshell(node.Stmts...)
		case *syntax.ProcSubst:
			b.inSubshell(node.Stmts...)
		default:
			return true
		}
		return false
	})
}

// unknown stands for a part that cannot be simulated. It does no harm if it only reads.
func (b *bashSimulator) unknown(part syntax.Node) {
	// Reading a part takes far longer than examining a file.
	b.work += 100
	r := newReader()
	r.bash((&bashReader{source: b.source}).text(part), word{})
	if r.acts || r.ambiguous || r.unparsed {
		b.giveUp(slices.Collect(maps.Keys(r.subjects))...)
	}
	if r.folder != "" {
		b.folder = ""
	}
	if r.assigns {
		clear(b.variables)
	}
}

// prepare works out the words of a call, and returns a function that simulates it.
func (b *bashSimulator) prepare(node *syntax.CallExpr) func() bool {
	if len(node.Args) == 0 {
		return func() bool { return b.assign(node.Assigns) }
	}
	fields, ok := b.expand(node.Args...)
	if !ok || len(fields) == 0 {
		return func() bool {
			b.unknown(node)
			return inList("echo printf", node.Args[0].Lit())
		}
	}
	words := make([]word, len(fields))
	for i, field := range fields {
		words[i] = literal(field)
	}
	c := newCall(words, word{}, false)
	return func() bool { return b.call(c, node) }
}

func (b *bashSimulator) call(c call, node *syntax.CallExpr) bool {
	switch {
	case c.name.value == "cd" && len(c.args) == 1 && !strings.HasPrefix(c.arg(0), "-"):
		return b.changeFolder(c.arg(0))
	case c.is("break continue"):
		b.giveUp()
		return true
	case c.is("cd read"):
		b.unknown(node)
		return false
	case c.onlyReads():
		return c.is("echo printf sleep true : pwd date set")
	}
	works, known := b.runProgram(c)
	if !known {
		b.guessWrites(c)
		b.giveUp()
		b.unknown(node)
	}
	return works
}

func (b *bashSimulator) assign(assignments []*syntax.Assign) bool {
	for _, assignment := range assignments {
		b.act()
		b.substitutions(assignment)
		if assignment.Name == nil {
			continue
		}
		env := &knownVariables{player: b}
		value, err := expand.Literal(&expand.Config{Env: env}, assignment.Value)
		b.variables[assignment.Name.Value] = value
		if err != nil || env.missed || assignment.Append || assignment.Value != nil && !isPlain(assignment.Value) {
			delete(b.variables, assignment.Name.Value)
		}
	}
	return true
}

// expand returns the fields that bash would make of words. It reports false if they cannot be told.
func (b *bashSimulator) expand(words ...*syntax.Word) ([]string, bool) {
	if slices.ContainsFunc(words, func(w *syntax.Word) bool { return !isPlain(w) }) {
		return nil, false
	}
	env := &knownVariables{player: b}
	countsLetters := slices.ContainsFunc(words, func(w *syntax.Word) bool {
		return strings.ContainsAny((&bashReader{source: b.source}).text(w), "?[")
	})
	config := &expand.Config{Env: env, ReadDir2: func(path string) ([]fs.DirEntry, error) {
		entries, err := b.tree.readDir(path)
		b.work += len(entries) / 10
		// Whether "?" is a letter or a byte depends on the user's language settings.
		isWide := func(entry fs.DirEntry) bool { return utf8.RuneCountInString(entry.Name()) != len(entry.Name()) }
		env.missed = env.missed || b.folder == "" || countsLetters && slices.ContainsFunc(entries, isWide)
		return entries, err
	}}
	var fields []string
	for field, err := range expand.FieldsSeq(config, words...) {
		if err != nil || !b.spend() {
			return nil, false
		}
		fields = append(fields, field)
	}
	return fields, !env.missed
}

// varies matches what versions of bash expand in different ways: ranges of letters, dots that may match "..", and other
// users' homes.
var varies = lazyRegexp(`\[[^\]]*[a-zA-Z]-`, `(^|/)\.[*?\[]`, `^~[^/]`, `[=:]~`)

// isPlain reports whether a word is made only of text, patterns and everyday uses of variables.
func isPlain(w *syntax.Word) bool {
	plain := true
	var check func(parts []syntax.WordPart, quoted bool)
	check = func(parts []syntax.WordPart, quoted bool) {
		for _, part := range parts {
			switch part := part.(type) {
			case *syntax.Lit:
				plain = plain && (quoted || !varies().MatchString(part.Value))
			case *syntax.SglQuoted:
				plain = plain && !part.Dollar
			case *syntax.DblQuoted:
				check(part.Parts, true)
			case *syntax.ParamExp:
				plain = plain && isPlainParameter(part)
			default:
				plain = false
			}
		}
	}
	check(w.Parts, false)
	return plain
}

// isPlainParameter reports whether a variable is used whole, or with a fixed prefix or suffix trimmed off.
func isPlainParameter(parameter *syntax.ParamExp) bool {
	if parameter.Excl || parameter.Length || parameter.Index != nil || parameter.Slice != nil || parameter.Repl != nil {
		return false
	}
	exp := parameter.Exp
	return exp == nil || inList("% %% # ##", exp.Op.String()) && exp.Word != nil && exp.Word.Lit() != ""
}

// knownVariables is an [expand.Environ] that notes when it is asked for a variable whose value is not known.
type knownVariables struct {
	player *bashSimulator
	missed bool
}

func (v *knownVariables) Get(name string) expand.Variable {
	value, known := v.player.variables[name]
	switch {
	case known:
	case name == "IFS":
		return expand.Variable{}
	case name == "HOME":
		value = homeFolder()
	case name == "PWD":
		value = v.player.folder
		v.missed = v.missed || value == ""
	default:
		v.missed = true
	}
	return expand.Variable{Set: true, Kind: expand.String, Str: value}
}

func (v *knownVariables) Each(func(string, expand.Variable) bool) {}
