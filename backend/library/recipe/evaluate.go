package recipe

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/nikolalohinski/gonja/v2/exec"
)

// An origin says who chose a variable's value. Of two, the greater wins.
type origin int

const (
	fromAuthor origin = iota
	fromFolder
	// fromChoice is a parameter whose type rules out code, and fromNumber such a one that is a number.
	fromChoice
	fromNumber
	fromUser
)

// A result is a value, and where it comes from.
type result struct {
	*exec.Value
	origin origin
	isJSON bool
}

// A scope holds variables, and beside each its origin.
type scope struct{ *exec.Context }

func (s scope) inner() scope { return scope{s.Inherit()} }

func (s scope) set(name string, value any, from origin) {
	s.Set(name, value)
	s.Set("origin of "+name, from)
}

func (s scope) origin(name string) origin {
	value, _ := s.Get("origin of " + name)
	from, _ := value.(origin)
	return from
}

// evaluate works out an expression. A conditional gets the origin of the branch taken,
// since a value that only chooses between the author's texts is in neither.
func (r *run) evaluate(e *expression, in scope) result {
	if e.when == nil || r.term(e.when, in).IsTrue() {
		return r.term(e.then, in)
	}
	if e.otherwise == nil {
		return result{Value: exec.AsValue("")}
	}
	return r.term(e.otherwise, in)
}

func (r *run) originOf(t *term, in scope) origin {
	from := fromAuthor
	for _, name := range t.names {
		from = max(from, in.origin(name))
		value, _ := in.Get(name)
		if r.stored && !exec.AsValue(value).IsString() && !exec.AsValue(value).IsNumber() {
			// The variable may be, or hold, the namespace that a value was stored in.
			return fromUser
		}
	}
	if t.name == "" && from > fromFolder {
		return fromUser
	}
	return from
}

func (r *run) term(t *term, in scope) result {
	outer := r.origin
	r.origin = r.originOf(t, in)
	value := r.compute(t, in)
	// The origin is taken again, since a macro may have printed or stored a value.
	from := max(r.origin, r.originOf(t, in))
	r.origin = outer
	switch {
	case value.IsError() && r.trial && from > fromFolder:
		// The sample value may be at fault, and not the recipe.
		value = exec.AsValue("")
	case value.IsError():
		r.fail("this cannot be worked out: %.200s", cause(value))
	case value.IsNumber() && from == fromUser:
		from = fromNumber
	}
	return result{Value: value, origin: from, isJSON: t.endsInJSON}
}

func (r *run) compute(t *term, in scope) (value *exec.Value) {
	defer func() {
		stop := recover()
		switch stop.(type) {
		case nil:
		case limitError, *lineError:
			panic(stop)
		default:
			// The library panics on such things as a remainder by zero.
			value = exec.AsValue(fmt.Errorf("%v", stop))
		}
	}()
	environment := exec.Environment{Context: in.Context, Filters: r.filterSet, Tests: r.testSet}
	return (&exec.Evaluator{Config: r.config, Environment: &environment}).Eval(t.tree)
}

// cause returns the end of gonja's chain of errors, the rest of which describes its tree.
func cause(err error) string {
	message := err.Error()
	return strings.TrimSpace(message[strings.LastIndex(message, ": ")+1:])
}

// printed writes a value as goose does.
func printed(value *exec.Value) string {
	switch {
	case value.IsNil():
		return "none"
	case value.IsBool():
		return strconv.FormatBool(value.Bool())
	default:
		return value.String()
	}
}

// callable makes a function of a macro or a block. Printed as it is, its text is still the
// author's; used in an expression, it takes its values in, and so becomes one.
func (r *run) callable(body func(args *exec.VarArgs, from origin, out *output)) func(*exec.VarArgs) *exec.Value {
	return func(args *exec.VarArgs) *exec.Value {
		var out output
		body(args, r.origin, &out)
		r.lastCall = out.text.String()
		text := r.captured(r.lastCall)
		r.origin = max(r.origin, text.origin)
		return text.Value
	}
}

func (r *run) captured(text string) result {
	if !r.placeholders.in(text) {
		return result{Value: exec.AsValue(text)}
	}
	r.spend(r.placeholders.size(text))
	return result{Value: exec.AsValue(r.placeholders.fill(text)), origin: fromUser}
}

func (r *run) macro(s *statement, in scope) func(*exec.VarArgs) *exec.Value {
	names := s.targets[1:]
	return r.callable(func(args *exec.VarArgs, from origin, out *output) {
		local := in.inner()
		for i, name := range names {
			switch value, named := args.KwArgs[name]; {
			case i < len(args.Args):
				local.set(name, args.Args[i].Interface(), from)
			case named:
				local.set(name, value.Interface(), from)
			case s.args[name] != nil:
				fallback := r.evaluate(s.args[name], in)
				local.set(name, fallback.Interface(), fallback.origin)
			}
		}
		r.statements(s.body, frame{scope: local, out: out})
	})
}

// items lists what a loop goes through.
func (r *run) items(value *exec.Value) []*exec.Value {
	var items []*exec.Value
	value.Iterate(func(_, count int, key, _ *exec.Value) bool {
		if count > maxItems {
			panic(limitError(fmt.Sprintf("a loop has more than %d turns", maxItems)))
		}
		items = append(items, exec.ToValue(key))
		return true
	}, func() {})
	return items
}

func (r *run) assign(target string, value result, in scope) {
	name, field, dotted := strings.Cut(target, ".")
	if !dotted {
		in.set(name, value.Interface(), value.origin)
		return
	}
	holder, _ := in.Get(name)
	fields, ok := holder.(map[string]any)
	if !ok {
		r.fail("only a field of a namespace can be set")
	}
	fields[field] = value.Interface()
	r.stored = r.stored || value.origin != fromAuthor
}
