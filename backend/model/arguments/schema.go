package arguments

import (
	"slices"
	"strings"

	"github.com/tidwall/gjson"
)

// A kind is a type of JSON Schema.
type kind string

const (
	kindAny     kind = ""
	kindNull    kind = "null"
	kindBoolean kind = "boolean"
	kindInteger kind = "integer"
	kindNumber  kind = "number"
	kindString  kind = "string"
	kindArray   kind = "array"
	kindObject  kind = "object"
)

// maxSteps bounds the work on one schema, whose references may go round in a circle.
const maxSteps = 64

// A shape is one of the forms that a schema allows for a value.
type shape struct {
	kind   kind
	schema gjson.Result
}

func kindOf(value gjson.Result) kind {
	switch {
	case value.Type == gjson.String:
		return kindString
	case value.Type == gjson.Number:
		return kindNumber
	case value.IsBool():
		return kindBoolean
	case value.IsArray():
		return kindArray
	case value.IsObject():
		return kindObject
	default:
		return kindNull
	}
}

// accepts reports whether a value has the shape's type as it stands.
func (s shape) accepts(value gjson.Result) bool {
	if s.kind == kindInteger {
		return value.Type == gjson.Number && !strings.ContainsAny(value.Raw, ".eE")
	}
	return s.kind == kindAny || s.kind == kindOf(value)
}

func anyAccepts(shapes []shape, value gjson.Result) bool {
	return slices.ContainsFunc(shapes, func(s shape) bool { return s.accepts(value) })
}

// shapesOf lists the forms that a schema allows. One that is not understood allows anything, so that its values stay as
// they are.
func shapesOf(root, schema gjson.Result) []shape {
	var shapes []shape
	waiting := []gjson.Result{schema}
	for steps := 0; len(waiting) > 0; steps++ {
		if steps == maxSteps {
			return []shape{{kind: kindAny}}
		}
		next := waiting[0]
		waiting = waiting[1:]
		if next.Get("nullable").Bool() {
			shapes = append(shapes, shape{kind: kindNull, schema: next})
		}
		kinds := kindsOf(next)
		for _, k := range kinds {
			shapes = append(shapes, shape{kind: k, schema: next})
		}
		if len(kinds) > 0 {
			continue
		}
		branches := branchesOf(root, next)
		if len(branches) == 0 {
			shapes = append(shapes, shape{kind: kindAny})
		}
		waiting = append(waiting, branches...)
	}
	return shapes
}

// kindsOf returns the types that a schema names, or that its values or properties imply.
func kindsOf(schema gjson.Result) (kinds []kind) {
	for _, name := range schema.Get("type").Array() {
		kinds = append(kinds, kind(strings.ToLower(name.Str)))
	}
	if kinds != nil {
		return kinds
	}
	for _, value := range schema.Get("enum").Array() {
		if !slices.Contains(kinds, kindOf(value)) {
			kinds = append(kinds, kindOf(value))
		}
	}
	if kinds == nil && schema.Get("properties").IsObject() {
		return []kind{kindObject}
	}
	return kinds
}

// branchesOf returns the schemas that one without a type stands for.
func branchesOf(root, schema gjson.Result) []gjson.Result {
	if pointer, isLocal := strings.CutPrefix(member(schema, "$ref").Str, "#"); isLocal {
		target := root
		unescape := strings.NewReplacer("~1", "/", "~0", "~")
		for _, name := range strings.Split(pointer, "/")[1:] {
			target = member(target, unescape.Replace(name))
		}
		return []gjson.Result{target}
	}
	if all := schema.Get("allOf").Array(); len(all) == 1 {
		return all
	}
	return append(schema.Get("anyOf").Array(), schema.Get("oneOf").Array()...)
}

// member looks a name up as it is, and not as a path.
func member(object gjson.Result, name string) gjson.Result {
	return object.Get(gjson.Escape(name))
}

// property returns the schema of an object's member.
func (s shape) property(name string) gjson.Result {
	named := member(s.schema.Get("properties"), name)
	if named.Exists() || s.schema.Get("patternProperties").Exists() {
		return named
	}
	return s.schema.Get("additionalProperties")
}

// item returns the schema of a list's items, unless each place has its own.
func (s shape) item() gjson.Result {
	items := s.schema.Get("items")
	if !items.IsObject() || s.schema.Get("prefixItems").Exists() {
		return gjson.Result{}
	}
	return items
}

func (s shape) requires(name string) bool {
	required := s.schema.Get("required").Array()
	return slices.ContainsFunc(required, func(entry gjson.Result) bool { return entry.Str == name })
}
