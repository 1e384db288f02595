package main

import (
	"errors"
	"fmt"
	"go/types"
	"maps"
	"reflect"
	"slices"
	"strings"
)

// declarations collects the TypeScript for every named type that a service mentions.
type declarations struct {
	byName map[string]declaration
	err    error
}

type declaration struct{ goName, text string }

func (d *declarations) String() string {
	var text strings.Builder
	for _, name := range slices.Sorted(maps.Keys(d.byName)) {
		text.WriteString(d.byName[name].text + "\n\n")
	}
	return text.String()
}

func (d *declarations) typeOf(t types.Type) string {
	switch t.String() {
	case "time.Time", "string":
		return "string"
	case "encoding/json.RawMessage":
		return "unknown"
	case "bool":
		return "boolean"
	case "int", "int64", "float64":
		return "number"
	}
	switch t := types.Unalias(t).(type) {
	case *types.Pointer:
		return d.typeOf(t.Elem())
	case *types.Slice:
		return d.typeOf(t.Elem()) + "[]"
	case *types.Map:
		return "Record<string, " + d.typeOf(t.Elem()) + ">"
	case *types.Named:
		return d.declare(t)
	}
	d.err = errors.Join(d.err, fmt.Errorf("%s has no TypeScript form", t))
	return "never"
}

// prefixedPackages have names, such as Source and Outcome, that other packages have too.
var prefixedPackages = []string{
	"recipe", "schedule", "skill", "plugin", "hook", "prompt", "smallapp", "share", "doctor",
}

// typeScriptName returns a type's own name, after that of its package where names would clash.
func typeScriptName(t *types.Named) string {
	name := t.Obj().Name()
	pkg := t.Obj().Pkg().Name()
	if slices.Contains(prefixedPackages, pkg) && !strings.EqualFold(name, pkg) {
		return strings.ToUpper(pkg[:1]) + pkg[1:] + name
	}
	return name
}

func (d *declarations) declare(t *types.Named) string {
	name := typeScriptName(t)
	if earlier, known := d.byName[name]; known {
		if earlier.goName != t.String() {
			d.err = errors.Join(d.err, fmt.Errorf("%s and %s would share a name", earlier.goName, t))
		}
		return name
	}
	// The name is taken at once, since a type may mention itself.
	d.byName[name] = declaration{goName: t.String()}
	var text string
	if fields, isStruct := t.Underlying().(*types.Struct); isStruct {
		text = fmt.Sprintf("export interface %s {\n%s}", name, d.fields(fields))
	} else if union := constantsOf(t); union != "" {
		text = fmt.Sprintf("export type %s = %s;", name, union)
	} else {
		d.err = errors.Join(d.err, fmt.Errorf("%s has no TypeScript form: it is no struct, and has no constants", t))
	}
	d.byName[name] = declaration{goName: t.String(), text: text}
	return name
}

func (d *declarations) fields(record *types.Struct) string {
	var text strings.Builder
	for i := range record.NumFields() {
		field := record.Field(i)
		name, option, _ := strings.Cut(reflect.StructTag(record.Tag(i)).Get("json"), ",")
		_, nullable := field.Type().(*types.Pointer)
		switch {
		case name == "-" || !field.Exported():
		case name == "" && field.Embedded():
			text.WriteString(d.fields(field.Type().Underlying().(*types.Struct)))
		case name == "" || nullable && option != "omitzero":
			d.err = errors.Join(d.err, fmt.Errorf("%s needs a JSON name, and omitzero if it is a pointer", field))
		case option == "omitzero":
			fmt.Fprintf(&text, "  %s?: %s;\n", name, d.typeOf(field.Type()))
		default:
			fmt.Fprintf(&text, "  %s: %s;\n", name, d.typeOf(field.Type()))
		}
	}
	return text.String()
}

// constantsOf returns the union of the constants of a type.
func constantsOf(t *types.Named) string {
	var values []string
	scope := t.Obj().Pkg().Scope()
	for _, name := range scope.Names() {
		if constant, ok := scope.Lookup(name).(*types.Const); ok && types.Identical(constant.Type(), t) {
			values = append(values, constant.Val().ExactString())
		}
	}
	return strings.Join(values, " | ")
}
