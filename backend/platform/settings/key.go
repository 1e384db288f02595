package settings

import (
	"fmt"
	"reflect"
	"slices"
	"strings"
)

// A Key is the place in the file of a value of type T. Only this package makes keys,
// so an edit with a wrong name or a value of the wrong type does not compile.
type Key[T any] struct {
	path []string
	// check refuses a value that must not be written. It may be nil.
	check func(T) error
}

// An Edit changes one entry of the file. [File.Apply] carries it out.
type Edit struct {
	path []string
	// value is nil in an edit that removes the entry.
	value any
	// err is why the key's check has refused the value.
	err error
}

// Set returns the edit that writes a value. If the setting does not allow the value, applying the edit fails.
func (k Key[T]) Set(value T) Edit {
	edit := Edit{path: k.path, value: value}
	if k.check != nil {
		edit.err = k.check(value)
	}
	return edit
}

// Unset returns the edit that removes the entry, so that the default applies again.
func (k Key[T]) Unset() Edit { return Edit{path: k.path} }

// SetOrUnset returns the edit that writes a value, or that removes the entry if the value is zero or empty.
func (k Key[T]) SetOrUnset(value T) Edit {
	reflected := reflect.ValueOf(&value).Elem()
	isCollection := reflected.Kind() == reflect.Slice || reflected.Kind() == reflect.Map
	if reflected.IsZero() || isCollection && reflected.Len() == 0 {
		return k.Unset()
	}
	return k.Set(value)
}

// name returns the key's own name in the file, without those of the entries around it.
func (k Key[T]) name() string { return k.path[len(k.path)-1] }

// entryKey returns the key of one entry in a map.
func entryKey[T any](parent Key[map[string]T], name string) Key[T] {
	return Key[T]{path: append(slices.Clone(parent.path), name)}
}

// fieldKey returns the key of one field in a struct. The name comes from the field's
// YAML tag, so that writing and reading cannot disagree about it.
func fieldKey[P, T any](parent Key[P], field func(*P) *T) Key[T] {
	var sample P
	wanted := any(field(&sample))
	value := reflect.ValueOf(&sample).Elem()
	for _, candidate := range reflect.VisibleFields(value.Type()) {
		if candidate.IsExported() && value.FieldByIndex(candidate.Index).Addr().Interface() == wanted {
			name, _, _ := strings.Cut(candidate.Tag.Get("yaml"), ",")
			return Key[T]{path: append(slices.Clone(parent.path), name)}
		}
	}
	panic(fmt.Sprintf("settings: %T does not point to a field of %T", wanted, sample))
}
