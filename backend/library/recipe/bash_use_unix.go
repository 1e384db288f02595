//go:build unix

package recipe

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// A use is what bash does with a piece of a script.
type use struct {
	// runs is true if it is run or worked out, and arithmetic if that is as a sum, with no command in between.
	runs, arithmetic bool
	// stores is true if it ends up in a variable.
	stores bool
	// word is the argument that it is part of, and before has the words ahead of that.
	word   string
	before []string
}

// actingVariables are run, worked out or searched for programs once they are set.
const actingVariables = `PATH ENV BASH_ENV PS0 PS1 PS2 PS4 PROMPT_COMMAND RANDOM SRANDOM OPTIND HISTCMD SECONDS BASHPID LINENO
	LD_PRELOAD LD_LIBRARY_PATH DYLD_INSERT_LIBRARIES NODE_OPTIONS PYTHONPATH PERL5OPT RUBYOPT GIT_SSH_COMMAND PAGER EDITOR`

// use returns what bash does with the node at the end of path. It goes outwards from there,
// since a command's output can carry a value to the command around it.
func (s *bashScript) use(path []syntax.Node) use {
	var u use
	direct := true
	for i := len(path) - 2; i >= 0; i-- {
		inner := path[i+1]
		sum := false
		switch n := path[i].(type) {
		case *syntax.ArithmExp, *syntax.ArithmCmd, *syntax.LetClause, *syntax.CStyleLoop:
			sum = true
		case *syntax.BinaryTest:
			sum = oneOf(n.Op.String(), "-eq -ne -lt -le -gt -ge")
			u.stores = u.stores || n.Op == syntax.TsReMatch
		case *syntax.UnaryTest:
			u.runs = u.runs || n.Op == syntax.TsVarSet || n.Op == syntax.TsRefVar
		case *syntax.ParamExp:
			if inner == syntax.Node(n.Param) {
				return use{}
			}
			sum = n.Slice != nil || inner == n.Index
			u.runs = u.runs || n.Exp == nil || !oneOf(n.Exp.Op.String(), ":- - :+ + # ## % %%") || !s.plain(n.Exp.Word)
		case *syntax.ArrayElem:
			sum = inner == n.Index
		case *syntax.Assign:
			sum = inner == n.Index
			u.stores = true
			u.runs = u.runs || n.Name == nil || oneOf(n.Name.Value, actingVariables)
		case *syntax.WordIter:
			u.stores = true
			u.runs = u.runs || oneOf(n.Name.Value, actingVariables)
		case *syntax.Redirect:
			// Bash expands the word after >& or <& twice.
			u.runs = u.runs || n.Op == syntax.DplOut || n.Op == syntax.DplIn
		case *syntax.CallExpr:
			if at := slices.IndexFunc(n.Args, func(word *syntax.Word) bool { return word == inner }); at >= 0 {
				words := s.words(n.Args[:at+1])
				if direct {
					u.word = words[at]
					u.before = words[:at]
				}
				// A format is harmless once it cannot be an option.
				format := at == 1 && words[0] == "printf" && bareName().MatchString(words[1]) &&
					!strings.HasPrefix(words[1], s.prefix)
				u.runs = u.runs || runs(words[:at], s.placeholders) && !format
				u.stores = u.stores || oneOf(words[0], "set cd") || slices.Contains(words, "-v") ||
					slices.Contains(s.functions, words[0])
			}
		case *syntax.Stmt:
			if _, redirected := inner.(*syntax.Redirect); redirected {
				s.feed(&u, n)
			}
		case *syntax.BinaryCmd:
			if inner == syntax.Node(n.X) && (n.Op == syntax.Pipe || n.Op == syntax.PipeAll) {
				s.feed(&u, n.Y)
			}
		case *syntax.CmdSubst:
			if s.onlyCounts(n) {
				return u
			}
			direct = false
		case *syntax.ProcSubst:
			direct = false
		}
		u.runs = u.runs || sum
		u.arithmetic = u.arithmetic || sum && direct
	}
	return u
}

// plain is false for a word with single quotes, whose meaning inside ${...} depends on the quotes around that.
func (s *bashScript) plain(word *syntax.Word) bool {
	return word != nil && !strings.Contains(s.source[word.Pos().Offset():word.End().Offset()], "'")
}

// feed notes what a statement does with its input.
func (s *bashScript) feed(u *use, statement *syntax.Stmt) {
	syntax.Walk(statement, func(node syntax.Node) bool {
		if call, ok := node.(*syntax.CallExpr); ok && len(call.Args) > 0 {
			switch words := s.words(call.Args); {
			case oneOf(words[0], "read mapfile readarray"):
				u.stores = true
			case !oneOf(words[0], "test [ printf"):
				u.runs = u.runs || program(words[0]) == "xargs" || runs(words, s.placeholders)
			}
		}
		return true
	})
}

// onlyCounts is true of "$(... | wc -l)", which gives a number whatever goes in.
func (s *bashScript) onlyCounts(substitution *syntax.CmdSubst) bool {
	if len(substitution.Stmts) != 1 {
		return false
	}
	last := substitution.Stmts[0].Cmd
	if pipe, ok := last.(*syntax.BinaryCmd); ok && pipe.Op == syntax.Pipe {
		last = pipe.Y.Cmd
	}
	call, ok := last.(*syntax.CallExpr)
	return ok && len(call.Args) == 2 && call.Args[0].Lit() == "wc" && oneOf(call.Args[1].Lit(), "-l -c -w -m")
}

// words returns the words without their quotes, and with "?" for each expansion.
func (s *bashScript) words(list []*syntax.Word) []string {
	words := make([]string, len(list))
	for i, word := range list {
		syntax.Walk(word, func(node syntax.Node) bool {
			switch n := node.(type) {
			case nil, *syntax.Word, *syntax.DblQuoted:
				return true
			case *syntax.Lit:
				words[i] += strings.ReplaceAll(n.Value, `\`, "")
			case *syntax.SglQuoted:
				words[i] += n.Value
			default:
				words[i] += "?"
			}
			return false
		})
	}
	return words
}
