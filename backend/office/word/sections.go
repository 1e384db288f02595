package word

import (
	"cmp"
	"fmt"

	"gander/backend/office/markdown"
	"gander/backend/office/ooxml"
)

// sectionMark returns what stands where a new section begins. Sections matter to the text only if headers or footers
// change with them.
func (r *reader) sectionMark() string {
	if !r.hasSectionMargins {
		return ""
	}
	return fmt.Sprintf("[Section %d]", len(r.sections)+1)
}

// hasSectionMargins reports whether a section after the first has a header or a footer of its own.
func hasSectionMargins(body *ooxml.Element) bool {
	for i, section := range body.Descendants("sectPr") {
		if i > 0 && len(section.All("headerReference", "footerReference")) > 0 {
			return true
		}
	}
	return false
}

// A margin is one of the six places for a header or a footer.
type margin struct{ kind, pages, label string }

var margins = []margin{
	{kind: "header", pages: "first", label: "First page's header"},
	{kind: "header", pages: "default", label: "Page header"},
	{kind: "header", pages: "even", label: "Even pages' header"},
	{kind: "footer", pages: "first", label: "First page's footer"},
	{kind: "footer", pages: "default", label: "Page footer"},
	{kind: "footer", pages: "even", label: "Even pages' footer"},
}

// headersAndFooters returns those that some page shows, each time that they change.
func (r *reader) headersAndFooters() string {
	within := r.pageScope()
	within.isHeading = true
	hasEvenPages := r.setting("evenAndOddHeaders").IsOn()
	texts := map[string]string{}
	var out markdown.Flow
	for _, place := range margins {
		name, shown := "", ""
		for i, section := range r.sections {
			// A section without a header of its own has that of the section before.
			name = cmp.Or(r.marginPart(section, place), name)
			if place.pages == "first" && !section.Child("titlePg").IsOn() || place.pages == "even" && !hasEvenPages {
				continue
			}
			text, isRead := texts[name]
			if !isRead {
				text = r.story(r.parts[name], r.parts[name].Root, within)
				texts[name] = text
			}
			if text == shown || !r.spend(len(text)) {
				continue
			}
			shown = text
			label := place.label
			if i > 0 && r.hasSectionMargins {
				label += fmt.Sprintf(", from section %d", i+1)
			}
			out.Add("["+label+"] "+cmp.Or(text, "[None]"), false)
		}
	}
	return out.String()
}

// marginPart returns the name of the part that a section names for a place, or "" if it names none.
func (r *reader) marginPart(section *ooxml.Element, place margin) string {
	for _, reference := range section.All(place.kind + "Reference") {
		if cmp.Or(reference.Attr("type"), "default") == place.pages {
			return r.main.Link(reference, "id").Target
		}
	}
	return ""
}
