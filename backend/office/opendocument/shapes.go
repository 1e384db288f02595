package opendocument

import (
	"cmp"
	"encoding/base64"
	"path"
	"slices"
	"strings"

	"gander/backend/office/markdown"
	"gander/backend/office/richtext"
)

// shapes lists the elements that are drawn.
var shapes = strings.Fields(`frame g a control custom-shape rect ellipse circle polygon polyline path line connector
	caption measure regular-polygon`)

// shape returns what a shape shows. On a slide, all text is in shapes, so it is not marked as a text box there.
func (r *reader) shape(element *node, s scope, isOnSlide bool) string {
	isHidden := s.look.Hidden || element.attr("display") == "none"
	// A slide's number is in its mark, and the text that is saved for it is only a stand-in.
	if element.attr("class") == "page-number" {
		return ""
	}
	inner := scope{isTitle: element.attr("class") == "title", look: richtext.Style{Hidden: isHidden}}
	switch element.name {
	case "control":
		return controlValue(r.controls[element.attr("control")])
	case "g", "a":
		var members []string
		for _, member := range element.children {
			if slices.Contains(shapes, member.name) {
				members = append(members, r.shape(member, inner, isOnSlide))
			}
		}
		return markdown.JoinBlocks(members...)
	}
	text := r.storyIn(cmp.Or(element.child("text-box"), element), inner)
	switch {
	case isHidden:
		return ""
	case text != "" && isOnSlide:
		return text
	case text != "":
		return richtext.TextBox(text)
	case element.child("object") != nil:
		return r.object(element.child("object"))
	case element.child("object-ole") != nil || element.child("plugin") != nil:
		return richtext.ObjectMark
	case element.child("image") != nil:
		return r.picture(element)
	case element.name == "frame" || isOnSlide:
		return ""
	}
	return richtext.DrawingMark
}

func (r *reader) picture(frame *node) string {
	description := cmp.Or(frame.child("desc").plain(), frame.child("title").plain())
	// The images are alternatives, of which the last is the plainest.
	images := frame.all("image")
	image := images[len(images)-1]
	if digits := image.child("binary-data"); digits != nil {
		return r.document.Picture("", description, func() ([]byte, error) {
			return base64.StdEncoding.DecodeString(strings.Join(strings.Fields(digits.plain()), ""))
		})
	}
	name := path.Clean(image.attr("href"))
	if r.archive == nil || !r.archive.Has(name) {
		return markdown.Mark("Picture that is kept outside the file", description+" "+image.attr("href"))
	}
	return r.document.Picture(name, description, func() ([]byte, error) { return r.archive.ReadAll(name) })
}

// object returns a chart's data or an equation's source, which are documents of their own.
func (r *reader) object(object *node) string {
	top := cmp.Or(object.child("document"), object.child("math"))
	if r.objectDepth > 0 {
		return richtext.ObjectMark
	}
	if top == nil && r.archive != nil {
		// An object that cannot be parsed is marked as one that is not shown.
		top, _ = r.parsePart(path.Join(object.attr("href"), "content.xml"), nil)
	}
	if source := top.child("semantics", "annotation").plain(); source != "" {
		return markdown.Mark("Equation", markdown.OneLine(source))
	}
	chart := top.child("body", "chart", "chart")
	if chart.child("table") == nil {
		return richtext.ObjectMark
	}
	r.objectDepth++
	defer func() { r.objectDepth-- }()
	title := markdown.Mark("Chart", markdown.OneLine(chart.child("title").plain()))
	return markdown.JoinBlocks(title, r.table(chart.child("table"), scope{}))
}

// controlValue returns what a control of a form shows.
func controlValue(control *node) string {
	if control == nil {
		return ""
	}
	label := control.attr("label")
	switch control.name {
	case "checkbox":
		return markdown.Box(control.attr("current-state") == "checked") + " " + label
	case "radio":
		return markdown.RadioButton(control.attr("current-selected") == "true") + " " + label
	case "password", "hidden":
		return ""
	case "listbox":
		var chosen []string
		for _, option := range control.all("option") {
			if option.attr("current-selected") == "true" {
				chosen = append(chosen, option.attr("label"))
			}
		}
		return richtext.Chosen(chosen...)
	}
	return cmp.Or(label, markdown.Mark("Field", cmp.Or(control.attr("current-value"), control.plain())))
}
