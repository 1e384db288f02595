package shellscan

import (
	"path/filepath"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/syntax"
)

// A Content is what a file holds, or what goes into one. With neither File nor IsLiteral, that cannot be told.
type Content struct {
	// File is where the same bytes are before the script.
	File string
	// Literal is the bytes themselves, if the script spells them out.
	Literal   string
	IsLiteral bool
	// Recoded is set if the shell picks an encoding of its own, as Windows PowerShell does.
	Recoded bool
}

func literalContent(text string) Content { return Content{Literal: text, IsLiteral: true} }

// A ContentWrite is a step that puts content under a name.
type ContentWrite struct {
	Path string
	// Old is what the file held. It is empty for a new file, and for one whose place another takes.
	Old, New Content
	// Adds is set if the new content joins the old.
	Adds bool
}

func (n *node) content() Content {
	switch {
	case n == nil:
		return literalContent("")
	case n.filled != nil:
		return *n.filled
	default:
		return Content{File: n.origin}
	}
}

// noteContentWrite notes a write, unless an earlier step may have changed the files in ways that cannot be told.
func (s *simulation) noteContentWrite(write ContentWrite) {
	if s.isExact() {
		s.contentWrites = append(s.contentWrites, write)
	}
}

// noteArrival notes a file that is moved or copied to another name.
func (s *simulation) noteArrival(file *node, to string) {
	if file.kind == 0 && file.name != filepath.Base(to) {
		s.noteContentWrite(ContentWrite{Path: to, Old: literalContent(""), New: file.content()})
	}
}

// noteOutput notes that the step's output has gone into a file, which held old.
func (s *simulation) noteOutput(path string, old Content, how writeMode) {
	file := s.tree.find(path, false).node
	if file == nil || file.kind != 0 {
		return
	}
	file.filled = &old
	if how == touching {
		return
	}
	adds := how == editing && old != literalContent("")
	s.noteContentWrite(ContentWrite{Path: path, Old: old, New: s.output, Adds: adds})
	if !adds {
		file.filled = new(s.output)
	}
}

// outputOf returns what a statement prints, for the few programs of which that is plain.
func (b *bashSimulator) outputOf(statement *syntax.Stmt) Content {
	call, isCall := statement.Cmd.(*syntax.CallExpr)
	if statement.Cmd == nil {
		return literalContent("")
	}
	if !isCall || len(call.Args) == 0 {
		return Content{}
	}
	fields, ok := b.expand(call.Args...)
	if !ok || len(fields) == 0 {
		return Content{}
	}
	switch program, args := fields[0], fields[1:]; {
	case inList(": true", program):
		return literalContent("")
	case program == "echo":
		return echoed(args)
	case program == "printf" && len(args) > 0:
		return formatted(args[0], args[1:])
	case program == "cat" && len(args) == 0:
		return b.hereDocument(statement.Redirs)
	case program == "cat" && len(args) == 1:
		if at, ok := b.locate(args[0], true); ok && at.node != nil {
			return at.node.content()
		}
	}
	return Content{}
}

func echoed(args []string) Content {
	first := 0
	for first < len(args) && inList("-n -e -ne -en", args[first]) {
		first++
	}
	options := strings.Join(args[:first], "")
	line := strings.Join(args[first:], " ")
	if !strings.Contains(options, "n") {
		line += "\n"
	}
	if strings.Contains(options, "e") {
		return formatted("%b", []string{line})
	}
	return literalContent(line)
}

// formatted uses the format again for as long as arguments are left, as printf does.
func formatted(format string, args []string) Content {
	var all strings.Builder
	for {
		part, used, err := expand.Format(&expand.Config{}, format, args)
		if err != nil {
			return Content{}
		}
		all.WriteString(part)
		args = args[used:]
		if used == 0 || len(args) == 0 {
			return literalContent(all.String())
		}
	}
}

func (b *bashSimulator) hereDocument(redirects []*syntax.Redirect) Content {
	at := slices.IndexFunc(redirects, func(redirect *syntax.Redirect) bool { return redirect.Hdoc != nil })
	if at < 0 || redirects[at].Hdoc.Lit() == "" {
		return Content{}
	}
	return literalContent(redirects[at].Hdoc.Lit())
}
