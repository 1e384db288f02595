package spreadsheet

import (
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/shopspring/decimal"
	"github.com/xuri/excelize/v2"
	"github.com/xuri/nfp"

	"gander/backend/office/ooxml"
)

// A styleSheet holds a workbook's styles. Each is worked out when a cell first has it.
type styleSheet struct {
	book                         *excelize.File
	cells, fonts, fills, borders []*ooxml.Element
	// conditional holds the styles that conditional formats give.
	conditional   []*ooxml.Element
	numberFormats map[int]string
	known         []*cellStyle
}

// A cellStyle is as much of a style as can change what a cell means.
type cellStyle struct {
	time       timeStyle
	font       font
	isCheckBox bool
	// looks holds what sets a filled cell apart, and emptyLooks what shows on an empty one too.
	looks, emptyLooks []look
}

// A font is the part of a font that is shown within the text.
type font struct {
	isStruck bool
	// position is "superscript" or "subscript" for raised or lowered text.
	position string
	colour   colour
}

// A look is one way in which a cell stands out, such as "yellow fill" or "bold".
type look struct {
	name string
	// hex tells two colours of one name apart.
	hex string
}

var (
	boldLook   = look{name: "bold"}
	plainStyle = &cellStyle{}
)

func (w *workbook) readStyles() (*styleSheet, error) {
	var top *ooxml.Element
	// Excelize formats the cells by the part of this name, whatever the links say.
	const part = "xl/styles.xml"
	if w.parts.Has(part) {
		var err error
		top, err = w.parts.Parse(part)
		if err != nil {
			return nil, err
		}
	}
	s := &styleSheet{
		book:          w.File,
		cells:         top.Child("cellXfs").All(),
		fonts:         top.Child("fonts").All(),
		fills:         top.Child("fills").All(),
		borders:       top.Child("borders").All(),
		conditional:   top.Child("dxfs").All(),
		numberFormats: map[int]string{},
	}
	s.known = make([]*cellStyle, len(s.cells))
	for _, format := range top.Child("numFmts").All() {
		s.numberFormats[format.IntAttr("numFmtId", -1)] = format.Attr("formatCode")
	}
	return s, nil
}

// cell returns the style of a cell by its number.
func (s *styleSheet) cell(id int) *cellStyle {
	if id < 0 || id >= len(s.cells) {
		return plainStyle
	}
	if s.known[id] != nil {
		return s.known[id]
	}
	stored := s.cells[id]
	storedFont := itemAt(s.fonts, stored.IntAttr("fontId", 0))
	style := &cellStyle{
		time:       s.timeStyle(stored.IntAttr("numFmtId", 0)),
		font:       s.font(storedFont),
		isCheckBox: len(stored.Descendants("xfComplement")) > 0,
	}
	fill := s.fill(itemAt(s.fills, stored.IntAttr("fillId", 0)), false)
	if fill != (look{}) {
		style.emptyLooks = append(style.emptyLooks, fill)
	}
	if itemAt(s.borders, stored.IntAttr("borderId", 0)).Child("diagonal").Attr("style") != "" {
		style.emptyLooks = append(style.emptyLooks, look{name: "diagonal line"})
	}
	style.looks = append(s.fontLooks(storedFont, fill != look{}), style.emptyLooks...)
	if indent := stored.Child("alignment").IntAttr("indent", 0); indent > 0 {
		style.looks = append(style.looks, look{name: fmt.Sprintf("indented by %d", indent)})
	}
	s.known[id] = style
	return style
}

func (s *styleSheet) font(stored *ooxml.Element) font {
	return font{
		isStruck: stored.Child("strike").IsOn(),
		position: stored.Child("vertAlign").Attr("val"),
		colour:   s.colour(stored.Child("color")),
	}
}

// fontLooks leaves out what marks nothing: black text, white text on a fill, and the blue underlining of a link.
func (s *styleSheet) fontLooks(stored *ooxml.Element, hasFill bool) (looks []look) {
	ink := s.colour(stored.Child("color"))
	isUnderlined := stored.Child("u") != nil && stored.Child("u").Val() != "none"
	isLink := isUnderlined && (ink.name == "blue" || stored.Child("color").IntAttr("theme", 0) >= 10)
	if !ink.isPlainInk() && !isLink && (ink.name != "white" || !hasFill) {
		looks = append(looks, look{ink.name + " text", ink.hex})
	}
	if stored.Child("b").IsOn() {
		looks = append(looks, boldLook)
	}
	if stored.Child("i").IsOn() {
		looks = append(looks, look{name: "italic"})
	}
	if isUnderlined && !isLink {
		looks = append(looks, look{name: "underlined"})
	}
	return looks
}

// fill returns the look of a fill, or the zero look if it is white or missing.
// A conditional format keeps the colour of a solid fill as its background.
func (s *styleSheet) fill(stored *ooxml.Element, isConditional bool) look {
	pattern := stored.Child("patternFill")
	kind := pattern.Attr("patternType")
	var paint colour
	switch {
	case stored.Child("gradientFill") != nil:
		for _, stop := range stored.Descendants("color") {
			if paint.name == "" || paint.name == "white" {
				paint = s.colour(stop)
			}
		}
	case kind == "none":
	case isConditional && pattern.Child("bgColor") != nil:
		paint = s.colour(pattern.Child("bgColor"))
	case kind == "solid" || kind == "" && isConditional:
		paint = s.colour(pattern.Child("fgColor"))
	case kind != "":
		paint = s.colour(pattern.Child("fgColor"))
		return look{joinWords(paint.name, "hatching"), paint.hex}
	}
	if paint.name == "" || paint.name == "white" {
		return look{}
	}
	return look{paint.name + " fill", paint.hex}
}

// describeConditional names the style that a conditional format gives, such as "red text and bold".
func (s *styleSheet) describeConditional(stored *ooxml.Element) string {
	var names []string
	fill := s.fill(stored.Child("fill"), true)
	for _, look := range append(s.fontLooks(stored.Child("font"), fill != look{}), fill) {
		if look.name != "" {
			names = append(names, look.name)
		}
	}
	if s.font(stored.Child("font")).isStruck {
		names = append(names, "struck through")
	}
	if len(names) == 0 {
		return "another format"
	}
	return strings.Join(names, " and ")
}

// A timeStyle is what a number format makes of a count of days.
type timeStyle int

const (
	showsNumber timeStyle = iota
	showsTime
	showsDate
)

func (s *styleSheet) timeStyle(format int) (shown timeStyle) {
	code, isCustom := s.numberFormats[format]
	if !isCustom {
		return builtInTimeStyle(format)
	}
	parser := nfp.NumberFormatParser()
	for _, section := range parser.Parse(code) {
		for _, token := range section.Items {
			isCalendar := token.TType == nfp.TokenTypeDateTimes
			// One or two letters m may be minutes, but three are a month.
			if isCalendar && (strings.ContainsAny(token.TValue, "yYdD") || strings.Contains(token.TValue, "mmm")) {
				return showsDate
			}
			if token.TType == nfp.TokenTypeElapsedDateTimes || isCalendar && strings.ContainsAny(token.TValue, "hHsS") {
				shown = showsTime
			}
		}
	}
	return shown
}

// builtInTimeStyle knows Excel's own formats by their numbers, with those of East Asia.
func builtInTimeStyle(n int) timeStyle {
	switch {
	case 14 <= n && n <= 17, n == 22, 27 <= n && n <= 31, n == 36, 50 <= n && n <= 58:
		return showsDate
	case 18 <= n && n <= 21, n == 32, n == 33, 45 <= n && n <= 47:
		return showsTime
	}
	return showsNumber
}

// value returns a stored number as [Cell.Value] has it. It keeps the 15 digits that Excel does, so that 0.1+0.2 is 0.3.
func (w *workbook) value(raw, text string, shown timeStyle) string {
	float, err := strconv.ParseFloat(raw, 64)
	if err != nil {
		return ""
	}
	digits := 15
	switch shown {
	case showsTime:
		float *= 24
		// A fraction of a day is seldom exact.
		digits = 12
	case showsDate:
		if date, err := excelize.ExcelDateToTime(float, w.from1904); err == nil && date.Year() <= 9999 {
			return date.Format(time.DateOnly)
		}
	}
	number, err := decimal.NewFromString(strconv.FormatFloat(float, 'g', digits, 64))
	if err != nil {
		return ""
	}
	if strings.Contains(text, "%") {
		number = number.Shift(2)
	}
	return number.String()
}
