package opendocument

import (
	"strconv"
	"strings"

	"gander/backend/office/markdown"
	"gander/backend/office/richtext"
)

type styleName struct{ family, name string }

func (r *reader) addStyles(list *node) {
	for _, style := range list.all("style") {
		r.styles[styleName{style.attr("family"), style.attr("name")}] = style
	}
	for _, style := range list.all("list-style") {
		r.styles[styleName{"list", style.attr("name")}] = style
	}
	if outline := list.child("outline-style"); outline != nil {
		r.styles[styleName{family: "outline"}] = outline
	}
}

// lineage returns a style after those that it is based on.
func (r *reader) lineage(family, name string) (styles []*node) {
	const maxParents = 12
	for style := r.styles[styleName{family, name}]; style != nil && len(styles) < maxParents; {
		styles = append([]*node{style}, styles...)
		style = r.styles[styleName{family, style.attr("parent-style-name")}]
	}
	return styles
}

// styled returns how text looks that has a style on top of another.
func (r *reader) styled(look richtext.Style, family, name string) richtext.Style {
	for _, style := range r.lineage(family, name) {
		if properties := style.child("text-properties"); properties != nil {
			for _, property := range properties.attributes {
				apply(&look, property.Name.Local, property.Value)
			}
		}
	}
	return look
}

func apply(look *richtext.Style, property, value string) {
	switch property {
	case "font-weight":
		look.Bold = value == "bold" || value >= "600" && value <= "900"
	case "font-style":
		look.Italic = value != "normal"
	case "text-underline-style":
		look.Underlined = value != "none"
	case "text-line-through-style", "text-line-through-type":
		look.Struck = value != "none"
	case "display":
		look.Hidden = value == "none"
	case "color":
		look.Colour = colourName(value)
	case "background-color":
		look.Highlight = colourName(value)
	case "font-name", "font-family":
		look.Font = strings.Trim(value, "'")
	case "text-position":
		shift, _, _ := strings.Cut(value, " ")
		// A word such as "super" counts as no percentage.
		percent, _ := strconv.ParseFloat(strings.TrimSuffix(shift, "%"), 64)
		look.Raised, look.Lowered = shift == "super" || percent > 0, shift == "sub" || percent < 0
	}
}

func colourName(value string) string {
	return markdown.ParseColour(strings.TrimPrefix(value, "#")).Name()
}

// shade returns the name of the colour that cells of a style are filled with, or "".
func (r *reader) shade(name string) (shade string) {
	for _, style := range r.lineage("table-cell", name) {
		if colour := style.child("table-cell-properties").attr("background-color"); colour != "" {
			shade = colourName(colour)
		}
	}
	return richtext.ShadeName(shade)
}
