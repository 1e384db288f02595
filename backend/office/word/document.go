package word

import (
	"slices"
	"strings"

	"gander/backend/office/markdown"
	"gander/backend/office/ooxml"
)

// A document is the parsed parts of a Word file. Reading does not change it.
type document struct {
	archive *ooxml.Archive
	main    ooxml.Part
	// parts holds the parts of the kinds in partKinds, by name.
	parts  map[string]ooxml.Part
	styles *styles
	theme  ooxml.Theme

	pageColour markdown.Colour
	// hasBackdrop is set if a picture or a shape floats behind the text of some page.
	hasBackdrop bool
	// hasSectionMargins is set if headers or footers change from section to section.
	hasSectionMargins bool
	// unendedFields holds the beginnings of fields that have no end. They would swallow all text after them.
	unendedFields map[*ooxml.Element]bool
}

var partKinds = []string{
	"styles", "numbering", "settings", "theme", "header", "footer", "footnotes", "endnotes", "comments",
	"commentsExtended",
}

// textKinds are the kinds of parts without which some of the text would be missing or wrong.
var textKinds = []string{"styles", "numbering", "header", "footer", "footnotes", "endnotes", "comments"}

func openDocument(file ooxml.File) (*document, error) {
	main, err := file.Parts.Part(file.Main)
	if err != nil {
		return nil, err
	}
	doc := &document{
		archive:       file.Parts,
		main:          main,
		parts:         map[string]ooxml.Part{},
		pageColour:    markdown.White,
		unendedFields: map[*ooxml.Element]bool{},
	}
	doc.survey(main.Root)
	doc.hasSectionMargins = hasSectionMargins(main.Root)
	for _, link := range main.Links {
		if !slices.Contains(partKinds, link.Kind) || doc.parts[link.Target].Root != nil {
			continue
		}
		part, err := file.Parts.Part(link.Target)
		if err != nil && slices.Contains(textKinds, link.Kind) {
			return nil, err
		}
		doc.parts[link.Target] = part
		doc.survey(part.Root)
	}
	doc.styles = newStyles(doc.linked("styles").Root)
	doc.theme = ooxml.Theme{Root: doc.linked("theme").Root}
	// Word shows a page's colour only if the settings say so.
	if doc.setting("displayBackgroundShape").IsOn() {
		background := main.Root.Child("background")
		if colour := markdown.ParseColour(background.Attr("color")); colour.Known {
			doc.pageColour = colour
		}
		doc.hasBackdrop = doc.hasBackdrop || background.Find("fill") != nil
	}
	return doc, nil
}

// linked returns the part of a kind. Its Root is nil if there is none.
func (d *document) linked(kind string) ooxml.Part { return d.parts[d.main.Target(kind)] }

func (d *document) setting(name string) *ooxml.Element { return d.linked("settings").Root.Child(name) }

// survey finds in a part what has to be known before its text is read.
func (d *document) survey(root *ooxml.Element) {
	d.hasBackdrop = d.hasBackdrop || hasBackdrop(root)
	var open []*ooxml.Element
	for _, character := range root.Descendants("fldChar") {
		switch character.Attr("fldCharType") {
		case "begin":
			open = append(open, character)
		case "end":
			open = open[:max(len(open)-1, 0)]
		}
	}
	for _, beginning := range open {
		d.unendedFields[beginning] = true
	}
}

func hasBackdrop(e *ooxml.Element) bool {
	for _, child := range e.All() {
		switch child.Name {
		case "anchor":
			if ooxml.IsTrue(child.Attr("behindDoc")) {
				return true
			}
		case "shape", "rect", "roundrect", "oval", "group":
			if strings.HasPrefix(vmlStyle(child, "z-index"), "-") && child.Child("textpath") == nil {
				return true
			}
		}
		if hasBackdrop(child) {
			return true
		}
	}
	return false
}
