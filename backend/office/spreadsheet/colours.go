package spreadsheet

import (
	"strconv"
	"strings"

	"github.com/xuri/excelize/v2"

	"gander/backend/office/markdown"
	"gander/backend/office/ooxml"
)

// A colour has the name that a person would give it. The zero colour is the automatic one.
type colour struct{ name, hex string }

// isPlainInk reports whether text of this colour looks like any other.
func (c colour) isPlainInk() bool { return c.name == "" || c.name == "black" }

// paletteSize is the number of indexed colours. The indexes after them stand for the system's text and background.
const paletteSize = 64

// colour reads an element that gives a colour directly, from the theme or from the palette.
func (s *styleSheet) colour(stored *ooxml.Element) colour {
	base := stored.Attr("rgb")
	theme := stored.IntAttr("theme", -1)
	indexed := stored.IntAttr("indexed", -1)
	switch {
	case theme >= 0 && s.book.Theme != nil:
		// With an index past every palette, a colour that the theme lacks comes back empty.
		base = s.book.GetBaseColor("", 1<<20, &theme)
	case base == "" && 0 <= indexed && indexed < paletteSize:
		base = s.book.GetBaseColor("", indexed, nil)
	}
	if len(base) < len("RRGGBB") {
		return colour{}
	}
	// Excel ignores the opacity that comes first. A missing tint is none.
	tint, _ := strconv.ParseFloat(stored.Attr("tint"), 64)
	code := strings.ToUpper(excelize.ThemeColor(base[len(base)-6:], tint)[2:])
	parsed := markdown.ParseColour(code)
	if !parsed.Known {
		return colour{}
	}
	return colour{parsed.Name(), code}
}
