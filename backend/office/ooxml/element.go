package ooxml

import (
	"encoding/xml"
	"strconv"
)

// An Element is XML without its namespaces. A nil one is empty, so that look-ups can be chained.
type Element struct {
	Name       string
	Attributes []xml.Attr
	Children   []*Element
	Text       []byte
}

// Child follows a path of children's names.
func (e *Element) Child(names ...string) *Element {
	if e == nil || len(names) == 0 {
		return e
	}
	for _, child := range e.Children {
		if child.Name == names[0] {
			return child.Child(names[1:]...)
		}
	}
	return nil
}

// Descendants returns the elements of a name at any depth, but none from within another.
func (e *Element) Descendants(name string) (found []*Element) {
	if e == nil {
		return nil
	}
	for _, child := range e.Children {
		if child.Name == name {
			found = append(found, child)
		} else {
			found = append(found, child.Descendants(name)...)
		}
	}
	return found
}

// Attr returns the value of an attribute, or "" if it is missing.
func (e *Element) Attr(name string) string {
	if e == nil {
		return ""
	}
	for _, attribute := range e.Attributes {
		if attribute.Name.Local == name {
			return attribute.Value
		}
	}
	return ""
}

// IntAttr returns an attribute as a number, or fallback if it is missing or not a number.
func (e *Element) IntAttr(name string, fallback int) int {
	if number, err := strconv.Atoi(e.Attr(name)); err == nil {
		return number
	}
	return fallback
}

// IsTrue reads the three spellings that Office has for yes.
func IsTrue(value string) bool { return value == "1" || value == "true" || value == "on" }
