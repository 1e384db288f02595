package undo

import (
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"
)

// storedShape lists every field that the store writes with gob. A nested struct has lines of its own, under the label
// that gobShape gives it.
const storedShape = `
ID.Birth int
ID.Device uint
ID.Number uint
Stat.CTime int
Stat.ID ID
Stat.InCloud bool
Stat.Links uint
Stat.MTime int
Stat.Mode uint
Stat.Size int
Attributes.AccessList bytes
Attributes.Flags uint
Attributes.Group int
Attributes.Known bool
Attributes.Named map[string]bytes
Attributes.Owner int
Nodes.Attributes Attributes
Nodes.Doubt uint
Nodes.Kept uint
Nodes.Path string
Nodes.Presumed bool
Nodes.Stat Stat
Nodes.Target string
Nodes.Version string
index.Nodes []Nodes
index.Root string
record.After []Nodes
record.Before []Nodes
record.RootIDs []ID
record.Roots []string
Set.Chat string
Set.Folder string
Set.Seq int
Areas.Before []Nodes
Areas.Clues string
Areas.Doomed []string
Areas.Moving bool
Areas.Overwritten []string
Areas.Paths []string
Areas.Root string
Areas.Targets string
Areas.Whole bool
Moves.Failed bool
Moves.ID string
Moves.Implied bool
Moves.Lift Nodes
Moves.Occupied bool
Moves.Over Nodes
Moves.Place Nodes
Moves.Reuse bool
Moves.Root string
Exceptions.Other string
Exceptions.Path string
Exceptions.Why string
Plans.Exceptions []Exceptions
Plans.Moves []Moves
Plans.Reached int
Plans.Redo bool
Plans.Root string
Plans.Stage string
intent.Areas []Areas
intent.Began int
intent.Plans []Plans
intent.Roots []string
intent.Set Set
intent.SetFolder string
intent.Waiting bool
notes.Asides map[string]string
notes.UndoneAt map[string]int
notes.Unwanted map[string]bool
parcel.Name string
parcel.Origin string
`

func TestTheStoredFormatKeepsItsFields(t *testing.T) {
	shape := gobShape{labels: map[reflect.Type]string{}}
	shape.describe(reflect.TypeFor[index](), "index")
	shape.describe(reflect.TypeFor[record](), "record")
	shape.describe(reflect.TypeFor[intent](), "intent")
	shape.describe(reflect.TypeFor[notes](), "notes")
	shape.describe(reflect.TypeFor[trashEntry](), "parcel")

	got := strings.Join(shape.lines, "\n")
	if want := strings.TrimSpace(storedShape); got != want {
		t.Errorf(`The fields that undo stores have changed.
Gob matches fields by name and silently drops the rest. If a field is renamed, removed or given another type, the
records that users have lose its value, and their files may not come back. Keep the old name and explain it in a
comment. A new field is safe if its zero value is right for old records: add it to storedShape.

got:
%s

want:
%s`, got, want)
	}
}

func TestTheStoredFormatKeepsItsNumbers(t *testing.T) {
	got := fmt.Sprintf("%d %d %d",
		[]backupKind{notKept, linked, copied},
		[]doubt{noDoubt, unnamed, whileWaiting},
		[]phase{preparing, lifting, placing},
	)
	if want := "[0 1 2] [0 1 2] [0 1 2]"; got != want {
		t.Errorf("Records hold these constants as numbers, so add new ones at the end: got %s, want %s", got, want)
	}
}

// A gobShape describes types as gob sees them, which ignores type names, field order, pointers and integer widths.
type gobShape struct {
	// labels names each struct after the first field that holds it, so that renaming a type changes nothing.
	labels map[reflect.Type]string
	lines  []string
}

// describe returns a short name for a type, and adds a line for each struct that it has not met before.
func (s *gobShape) describe(typ reflect.Type, label string) string {
	switch zero := reflect.Zero(typ); {
	case zero.CanInt():
		return "int"
	case zero.CanUint():
		return "uint"
	case typ.Kind() == reflect.Pointer:
		return s.describe(typ.Elem(), label)
	case typ == reflect.TypeFor[[]byte]():
		return "bytes"
	case typ.Kind() == reflect.Slice:
		return "[]" + s.describe(typ.Elem(), label)
	case typ.Kind() == reflect.Map:
		return "map[" + s.describe(typ.Key(), label) + "]" + s.describe(typ.Elem(), label)
	case typ.Kind() == reflect.Struct:
		return s.describeStruct(typ, label)
	default:
		return typ.Kind().String()
	}
}

func (s *gobShape) describeStruct(typ reflect.Type, label string) string {
	if known, ok := s.labels[typ]; ok {
		return known
	}
	s.labels[typ] = label
	var fields []string
	for field := range typ.Fields() {
		if field.IsExported() {
			fields = append(fields, field.Name+" "+s.describe(field.Type, field.Name))
		}
	}
	slices.Sort(fields)
	for _, field := range fields {
		s.lines = append(s.lines, label+"."+field)
	}
	return label
}
