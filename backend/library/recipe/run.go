package recipe

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"slices"

	"github.com/nikolalohinski/gonja/v2/config"
	"github.com/nikolalohinski/gonja/v2/exec"
)

// A run is one pass through a recipe's template.
type run struct {
	*meter
	placeholders *placeholders
	load         func(name string) (*template, error)
	// trial is true when the values are samples.
	trial bool
	// choose, if set, decides each "if" in place of its condition.
	choose func() bool

	config    *config.Config
	filterSet *exec.FilterSet
	testSet   *exec.TestSet

	at    place
	depth int
	// origin is the origin of the term being worked out.
	origin origin
	// stored is true once a value has been put in a namespace.
	stored bool
	// lastCall is what the latest macro or super printed, with its tokens.
	lastCall string
}

// A frame is where statements run.
type frame struct {
	scope
	out *output
	// blocks has each block's versions, the one that overrides the others first.
	blocks map[string][]*statement
}

func (f frame) inner() frame { return frame{scope: f.scope.inner(), out: f.out, blocks: f.blocks} }

// fail ends the run with an error at the present line. The panic is caught in execute.
func (r *run) fail(format string, args ...any) { panic(r.at.errorf(format, args...)) }

func (r *run) execute(t *template, variables scope) (out *output, err error) {
	defer func() {
		switch stop := recover().(type) {
		case nil:
		case *lineError:
			err = stop
		default:
			err = r.at.errorf("%v", stop)
		}
	}()
	r.config = jinja()
	r.filterSet = r.filters()
	r.testSet = tests()
	out = &output{}
	r.template(t, frame{scope: variables, out: out})
	return out, nil
}

func (r *run) template(t *template, f frame) {
	blocks := map[string][]*statement{}
	maps.Copy(blocks, f.blocks)
	for name, block := range t.blocks {
		blocks[name] = append(slices.Clip(blocks[name]), block)
	}
	r.spend(stepWork * len(blocks))
	f.blocks = blocks
	extends := slices.IndexFunc(t.body, func(s *statement) bool { return s.word == "extends" })
	if extends < 0 {
		r.statements(t.body, f)
		return
	}
	// After "extends", a template prints only through the blocks of its parent.
	r.statements(t.body[:extends], f)
	prints := func(s *statement) bool { return !oneOf(s.word, "set macro") }
	r.statements(slices.DeleteFunc(slices.Clone(t.body[extends:]), prints), f)
	r.at = t.body[extends].at
	r.include(t.body[extends], f)
}

// include runs the template that an "include" or "extends" names.
func (r *run) include(s *statement, f frame) {
	t, err := r.load(printed(r.evaluate(s.expr, f.scope).Value))
	if _, isInFile := errors.AsType[*lineError](err); isInFile {
		panic(err)
	}
	switch {
	case err == nil:
		defer r.deeper()()
		r.template(t, f)
	case s.optional && errors.Is(err, fs.ErrNotExist):
	case r.trial && r.evaluate(s.expr, f.scope).origin > fromFolder:
		// The name came from a sample value, which need not be that of a file.
	default:
		r.fail("%v", err)
	}
}

// deeper goes one level in, and returns the function that goes back out.
func (r *run) deeper() (back func()) {
	r.depth++
	if r.depth > maxDepth {
		panic(limitError(fmt.Sprintf("includes, macros and statements are nested more than %d deep", maxDepth)))
	}
	return func() { r.depth-- }
}

func (r *run) statements(body []*statement, f frame) {
	defer r.deeper()()
	for _, s := range body {
		r.at = s.at
		r.spend(stepWork + len(s.text))
		r.statement(s, f)
	}
}

func (r *run) statement(s *statement, f frame) {
	switch s.word {
	case wordText:
		f.out.write(s.text, s.at, true)
	case wordPrint:
		r.lastCall = ""
		value := r.evaluate(s.expr, f.scope)
		callee := s.expr.then.callee
		callsMacro := s.expr.when == nil && callee != "" && !oneOf(callee, "range namespace dict")
		if callsMacro {
			f.out.write(r.lastCall, s.at, false)
		} else {
			r.print(value, s, f)
		}
	case "if":
		if r.holds(s.expr, f.scope) {
			r.statements(s.body, f)
		} else {
			r.statements(s.otherwise, f)
		}
	case "for":
		r.loop(s, f)
	case "set":
		if s.expr != nil {
			r.assign(s.targets[0], r.evaluate(s.expr, f.scope), f.scope)
		} else {
			r.assign(s.targets[0], r.captured(r.capture(s.body, f)), f.scope)
		}
	case "with":
		f = f.inner()
		for _, name := range s.targets {
			if s.args[name] != nil {
				r.assign(name, r.evaluate(s.args[name], f.scope), f.scope)
			}
		}
		r.statements(s.body, f)
	case "macro":
		f.set(s.targets[0], r.macro(s, f.scope), fromAuthor)
	case "filter":
		r.filter(s, f.inner())
	case "block":
		if versions := f.blocks[s.text]; len(versions) > 0 {
			r.block(versions, f)
		}
	case "include":
		r.include(s, frame{scope: f.scope.inner(), out: f.out})
	default:
		r.fail("%s cannot stand inside another statement", s.word)
	}
}

// holds decides the condition of an "if".
func (r *run) holds(condition *expression, in scope) bool {
	if r.choose != nil {
		return r.choose()
	}
	return r.evaluate(condition, in).IsTrue()
}

// print writes a value. One that the author did not write goes out as a token.
func (r *run) print(value result, s *statement, f frame) {
	text := printed(value.Value)
	r.spend(len(text))
	if value.origin != fromAuthor {
		text = r.placeholders.add(placeholder{
			text:     text,
			source:   "{{ " + s.text + " }}",
			isJSON:   value.isJSON,
			isFolder: value.origin == fromFolder,
			harmless: value.origin < fromUser,
			isNumber: value.origin == fromNumber,
		})
	}
	f.out.write(text, s.at, false)
}

func (r *run) capture(body []*statement, f frame) string {
	f = f.inner()
	f.out = &output{}
	r.statements(body, f)
	return f.out.text.String()
}

var onlyIndent = pattern(`^indent\s*(\((?:[\d\s,]|\w+=|\b(?:true|false|True|False)\b)*\))?$`)

func (r *run) filter(s *statement, f frame) {
	text := r.capture(s.body, f)
	if onlyIndent().MatchString(s.text) {
		// Indenting leaves the tokens whole, so they need not be filled in first.
		f.set(filtered, text, fromAuthor)
	} else {
		r.assign(filtered, r.captured(text), f.scope)
	}
	r.print(r.evaluate(s.expr, f.scope), s, f)
}

func (r *run) block(versions []*statement, f frame) {
	local := f.inner()
	local.set("super", r.callable(func(_ *exec.VarArgs, _ origin, out *output) {
		if len(versions) > 1 {
			r.block(versions[1:], frame{scope: f.scope, out: out, blocks: f.blocks})
		}
	}), fromAuthor)
	r.statements(versions[0].body, local)
}

func (r *run) loop(s *statement, f frame) {
	list := r.term(s.expr.then, f.scope)
	if list.origin > fromFolder {
		list.origin = fromUser
	}
	var turns []frame
	for _, item := range r.items(list.Value) {
		r.spend(stepWork)
		turn := f.inner()
		parts := []*exec.Value{item}
		if len(s.targets) > 1 {
			parts = r.items(item)
		}
		if len(parts) != len(s.targets) {
			r.fail("an item has %d parts, not %d", len(parts), len(s.targets))
		}
		for i, name := range s.targets {
			turn.set(name, parts[i].Interface(), list.origin)
		}
		if s.expr.when == nil || r.term(s.expr.when, turn.scope).IsTrue() {
			turns = append(turns, turn)
		}
	}
	for i, turn := range turns {
		turn.set("loop", map[string]any{
			"index":     i + 1,
			"index0":    i,
			"revindex":  len(turns) - i,
			"revindex0": len(turns) - i - 1,
			"first":     i == 0,
			"last":      i == len(turns)-1,
			"length":    len(turns),
		}, fromAuthor)
		r.statements(s.body, turn)
	}
	if len(turns) == 0 {
		r.statements(s.otherwise, f)
	}
}
