package recipe

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/nikolalohinski/gonja/v2/builtins"
	"github.com/nikolalohinski/gonja/v2/exec"
)

const (
	// libraryFilters are those of gonja that goose has too, and whose results can be bounded.
	libraryFilters = `abs batch capitalize count d default dictsort e escape first float indent int join last length list
		lower map max min reject rejectattr replace reverse round safe select selectattr slice sort string sum title tojson
		trim unique upper urlencode`
	ownFilters = "bool items lines split"

	// These filters are put into expressions to meter them. No template can name them.
	filterWeigh = "(weigh)"
	filterTimes = "(times)"

	itemWork = 32
	// maxCount bounds a filter's numeric argument, such as a width.
	maxCount = 1000
)

// A limitError says which limit was passed. It is raised as a panic,
// because gonja would let a filter such as default swallow an error.
type limitError string

// A meter counts the work of a template.
type meter struct{ work int }

func (m *meter) spend(work int) {
	m.work += work
	if m.work > maxWork {
		panic(limitError("the template does too much work"))
	}
}

// weigh charges for the size of a value.
func (m *meter) weigh(value *exec.Value, depth int) {
	switch {
	case depth > maxDepth:
		panic(limitError("a value is nested too deeply"))
	case value.IsError():
	case value.IsString():
		m.spend(len(value.String()))
	case value.IsList() || value.IsDict():
		value.Iterate(func(_, count int, key, item *exec.Value) bool {
			if count > maxItems {
				panic(limitError(fmt.Sprintf("a list has more than %d items", maxItems)))
			}
			m.weigh(exec.ToValue(key), depth+1)
			if item != nil {
				m.weigh(exec.ToValue(item), depth+1)
			}
			return true
		}, func() {})
	}
	m.spend(itemWork)
}

// chargeAhead charges for a filter's result before it is made, where that can be far larger than what goes in.
func (m *meter) chargeAhead(name string, in *exec.Value, args *exec.VarArgs) {
	if !oneOf(name, "batch indent join replace round slice tojson unique") {
		return
	}
	size := 1
	for _, arg := range slices.AppendSeq(slices.Clone(args.Args), maps.Values(args.KwArgs)) {
		if !arg.IsNumber() {
			size += len(arg.String())
			continue
		}
		size += max(arg.Integer(), -arg.Integer())
		if arg.Float() > maxCount || arg.Float() < -maxCount {
			panic(limitError(fmt.Sprintf("%s takes no number above %d", name, maxCount)))
		}
	}
	switch text := in.String(); {
	case name == "replace" && len(args.Args) > 0:
		m.spend(size * strings.Count(text, args.Args[0].String()))
	case name == "indent":
		m.spend(size * strings.Count(text, "\n"))
	case name == "unique":
		m.spend(in.Len() * len(text))
	case name == "batch" || name == "slice":
		m.spend(size * maxCount)
	case name == "tojson" && !in.IsString():
		m.spend(size * len(text) * maxDepth)
	case name == "join" || name == "replace":
		m.spend(size * in.Len())
	}
}

func (r *run) filters() *exec.FilterSet {
	filters := map[string]exec.FilterFunction{
		filterWeigh: func(_ *exec.Evaluator, in *exec.Value, _ *exec.VarArgs) *exec.Value {
			in = plain(in)
			r.weigh(in, 0)
			return in
		},
		filterTimes: r.times,
	}
	for name := range strings.FieldsSeq(libraryFilters + " " + ownFilters) {
		filter, found := builtins.Filters.Get(name)
		filters[name] = func(e *exec.Evaluator, in *exec.Value, args *exec.VarArgs) *exec.Value {
			// A value goes in after the YAML is parsed, when it needs no indenting.
			if name == "indent" && r.origin != fromAuthor || in.IsError() && !oneOf(name, "d default") {
				return in
			}
			r.chargeAhead(name, in, args)
			var out *exec.Value
			if found {
				out = filter(e, in, args)
			} else {
				out = ownFilter(name, in, args.Args)
			}
			r.weigh(out, 0)
			return out
		}
	}
	return exec.NewFilterSet(filters)
}

// plain makes a map of gonja's own kind of dictionary, which its filters cannot go through.
func plain(value *exec.Value) *exec.Value {
	dict, ok := value.Interface().(*exec.Dict)
	if !ok {
		return value
	}
	fields := map[string]any{}
	for _, pair := range dict.Pairs {
		fields[pair.Key.String()] = pair.Value.Interface()
	}
	return exec.AsValue(fields)
}

func ownFilter(name string, in *exec.Value, args []*exec.Value) *exec.Value {
	switch {
	case name == "bool":
		return exec.AsValue(in.IsTrue())
	case name == "items":
		var pairs [][]any
		in.Iterate(func(_, _ int, key, value *exec.Value) bool {
			pairs = append(pairs, []any{key.Interface(), exec.ToValue(value).Interface()})
			return true
		}, func() {})
		return exec.AsValue(pairs)
	case name == "lines":
		return exec.AsValue(strings.Split(strings.TrimSuffix(in.String(), "\n"), "\n"))
	case len(args) == 0 || args[0].IsNil():
		return exec.AsValue(strings.Fields(in.String()))
	case len(args) == 1:
		return exec.AsValue(strings.Split(in.String(), args[0].String()))
	default:
		return exec.AsValue(strings.SplitN(in.String(), args[0].String(), args[1].Integer()+1))
	}
}

func (m *meter) times(_ *exec.Evaluator, left *exec.Value, args *exec.VarArgs) *exec.Value {
	right := args.First()
	if right.IsString() {
		left, right = right, left
	}
	switch {
	case left.IsString() && right.IsInteger():
		count := min(max(right.Integer(), 0), maxWork)
		m.spend(count * len(left.String()))
		return exec.AsValue(strings.Repeat(left.String(), count))
	case left.IsInteger() && right.IsInteger():
		return exec.AsValue(left.Integer() * right.Integer())
	case left.IsNumber() && right.IsNumber():
		return exec.AsValue(left.Float() * right.Float())
	default:
		return exec.AsValue(errors.New("* needs numbers; a parameter becomes one with | int or | float"))
	}
}

func tests() *exec.TestSet {
	affix := func(has func(text, affix string) bool) exec.TestFunction {
		return func(_ *exec.Context, in *exec.Value, args *exec.VarArgs) (bool, error) {
			return has(in.String(), args.First().String()), nil
		}
	}
	return exec.NewTestSet(map[string]exec.TestFunction{
		"startingwith": affix(strings.HasPrefix),
		"endingwith":   affix(strings.HasSuffix),
	}).Update(builtins.Tests)
}

// predefined are the names that a template has without a parameter.
const predefined = "range namespace dict loop super " + recipeDir

const recipeDir = "recipe_dir"

func functions() *exec.Context {
	return exec.NewContext(map[string]any{"range": rangeFunction, "namespace": dictFunction, "dict": dictFunction})
}

func rangeFunction(args *exec.VarArgs) *exec.Value {
	bounds := [3]int{0, 0, 1}
	for i, arg := range args.Args {
		if !arg.IsInteger() || i == len(bounds) {
			return exec.AsValue(errors.New("range takes up to three whole numbers; a parameter becomes one with | int"))
		}
		bounds[i] = arg.Integer()
	}
	if len(args.Args) == 1 {
		bounds[0], bounds[1] = 0, bounds[0]
	}
	list := []int{}
	end := bounds[1]
	step := bounds[2]
	isInRange := func(n int) bool { return step > 0 && n < end || step < 0 && n > end }
	for n := bounds[0]; isInRange(n) && len(list) <= maxItems; n += step {
		list = append(list, n)
	}
	return exec.AsValue(list)
}

func dictFunction(args *exec.VarArgs) *exec.Value {
	fields := map[string]any{}
	for name, value := range args.KwArgs {
		fields[name] = value.Interface()
	}
	return exec.AsValue(fields)
}
