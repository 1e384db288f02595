package ooxml

import (
	"cmp"
	"encoding/xml"
	"slices"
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

// All returns the children that have one of the names, or every child if no name is given.
func (e *Element) All(names ...string) (found []*Element) {
	if e == nil {
		return nil
	}
	if len(names) == 0 {
		return e.Children
	}
	for _, child := range e.Children {
		if slices.Contains(names, child.Name) {
			found = append(found, child)
		}
	}
	return found
}

// First returns the first child that has one of the names, or nil.
func (e *Element) First(names ...string) *Element {
	for _, child := range e.All() {
		if slices.Contains(names, child.Name) {
			return child
		}
	}
	return nil
}

// Find returns the first element of a name at any depth, or nil.
func (e *Element) Find(name string) *Element {
	for _, child := range e.All() {
		if child.Name == name {
			return child
		}
		if found := child.Find(name); found != nil {
			return found
		}
	}
	return nil
}

// Alternative returns the one version to read of an AlternateContent element, which holds the same thing for newer
// and for older programs. For handwriting, 3D models and previews of slides that is the older, which is a picture.
func (e *Element) Alternative() *Element {
	choice := e.Child("Choice")
	if choice == nil {
		return e.Child("Fallback")
	}
	for _, name := range []string{"contentPart", "model3d", "zmPr", "webextensionref"} {
		if choice.Find(name) != nil && choice.Find("txbxContent") == nil {
			return cmp.Or(e.Child("Fallback"), choice)
		}
	}
	return choice
}

// Content returns the text in an element that has no children.
func (e *Element) Content() string {
	if e == nil {
		return ""
	}
	return string(e.Text)
}

// Val returns the attribute "val", in which most properties keep their value.
func (e *Element) Val() string { return e.Attr("val") }

// IsOn reads a property that is a switch. One that is there without a value is on.
func (e *Element) IsOn() bool { return e != nil && IsTrue(cmp.Or(e.Val(), "1")) }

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
