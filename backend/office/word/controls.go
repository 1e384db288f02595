package word

import (
	"cmp"
	"strings"

	"gander/backend/office/markdown"
	"gander/backend/office/ooxml"
)

// addControl adds a content control that stands within a paragraph. One that holds no text is still marked.
func (r *reader) addControl(p *paragraph, control *ooxml.Element) {
	before := len(p.spans)
	r.enterControl(control)
	r.addInline(p, control.Child("sdtContent"))
	if strings.TrimSpace(markdown.Unmarked(p.spans[min(before, len(p.spans)):])) != "" ||
		control.Find("vanish") != nil {
		return
	}
	properties := control.Child("sdtPr")
	if r.scope.box != "" {
		r.addMark(p, r.scope.box)
	} else if len(properties.All("text", "date", "dropDownList", "comboBox", "showingPlcHdr")) > 0 {
		r.addMark(p, markdown.Mark(emptyControl(properties), ""))
	}
}

// enterControl adds to the scope what kind of field a content control is.
func (r *reader) enterControl(control *ooxml.Element) {
	properties := control.Child("sdtPr")
	switch {
	case properties.Child("checkbox") != nil:
		r.scope.box = markdown.Box(isTicked(control))
	case properties.Child("showingPlcHdr").IsOn():
		r.scope.field = emptyControl(properties)
	case len(properties.All("dropDownList", "comboBox")) > 0:
		r.scope.field = "Chosen"
	}
}

// isTicked goes by the sign that a check box shows, since other programs change that and not the saved state.
func isTicked(control *ooxml.Element) bool {
	switch control.Child("sdtContent").Find("t").Content() {
	case "☒", "☑":
		return true
	case "☐":
		return false
	}
	return control.Child("sdtPr", "checkbox", "checked").IsOn()
}

// emptyControl returns the label of a control that is not filled in, with its title.
func emptyControl(properties *ooxml.Element) string {
	const longestTitle = 64
	label := emptyField
	if properties.Child("date") != nil {
		label = "Empty date field"
	}
	for _, list := range properties.All("dropDownList", "comboBox") {
		var options []string
		for _, item := range list.All("listItem") {
			// The prompt "Choose an item." is saved as an item without displayText.
			if item.Attr("displayText") != "" || len(options) > 0 {
				options = append(options, cmp.Or(item.Attr("displayText"), item.Attr("value")))
			}
		}
		label = emptyList(options)
	}
	if title := markdown.Excerpt(properties.Child("alias").Val(), longestTitle); title != "" {
		label += ` "` + title + `"`
	}
	return label
}
