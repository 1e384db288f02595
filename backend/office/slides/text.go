package slides

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"gander/backend/office/markdown"
	"gander/backend/office/ooxml"
)

// text returns the paragraphs in the body of a shape or of a table's cell.
func (s *slide) text(sh *shape, body *ooxml.Element, behind paper) string {
	var out markdown.Flow
	var list listCounter
	for _, p := range body.All("p") {
		level := min(max(p.Child("pPr").IntAttr("lvl", 0), 0), markdown.ListLevels-1)
		formats := s.levelFormats(sh, body, level)
		var spans []markdown.Span
		for _, run := range ooxml.DrawingRuns(p) {
			if span, ok := s.span(sh, run, formats, behind); ok {
				spans = append(spans, span)
			}
		}
		if sh.isTitle() {
			markdown.DropSharedEmphasis(spans)
		}
		text := strings.TrimSpace(markdown.Inline(spans...))
		if text == "" {
			continue
		}
		label := list.next(bulletOf(sh, append([]*ooxml.Element{p.Child("pPr")}, formats...)), level)
		if label == "" {
			out.Add(text, false)
		} else {
			out.Add(markdown.Indent(level)+label+" "+text, true)
		}
	}
	return out.String()
}

// levelFormats returns the paragraph properties that a level inherits, from the strongest.
// The first is the shape's own. Any may be nil.
func (s *slide) levelFormats(sh *shape, body *ooxml.Element, level int) []*ooxml.Element {
	name := fmt.Sprintf("lvl%dpPr", level+1)
	formats := []*ooxml.Element{body.Child("lstStyle", name)}
	for _, parent := range sh.parents {
		formats = append(formats, parent.Child("txBody", "lstStyle", name))
	}
	if role := masterRole(sh.role); role == "title" || role == "body" {
		return append(formats, s.master.Root.Child("txStyles", role+"Style", name))
	}
	// The text of a table takes its colour from the table's design.
	if sh.element.Name == "sp" {
		formats = append(formats, s.main.Root.Child("defaultTextStyle", name))
	}
	return formats
}

// A bullet is what stands before a paragraph. The zero value is nothing.
type bullet struct {
	// label is that of an item without a number.
	label string
	// scheme names the form of the numbers, such as "alphaLcParenR".
	scheme string
	start  int
}

func bulletOf(sh *shape, formats []*ooxml.Element) bullet {
	var font *ooxml.Element
	for _, format := range formats {
		font = cmp.Or(font, format.Child("buFont"))
		for _, e := range format.All("buNone", "buAutoNum", "buChar", "buBlip") {
			switch e.Name {
			case "buNone":
				return bullet{}
			case "buAutoNum":
				return bullet{scheme: cmp.Or(e.Attr("type"), "arabicPeriod"), start: e.IntAttr("startAt", 1)}
			}
			return bullet{label: ooxml.Bullet(font.Attr("typeface"), e.Attr("char"))}
		}
	}
	// A body has bullets in PowerPoint's own design, which stands in for a missing master.
	if sh.role == "body" && len(sh.parents) == 0 {
		return bullet{label: "-"}
	}
	return bullet{}
}

// A listCounter numbers the paragraphs of one shape. For each level it holds the last bullet, and how often it came.
type listCounter [markdown.ListLevels]struct {
	bullet bullet
	count  int
}

// next returns the label of a paragraph. Any other kind of paragraph at a level makes the numbers begin anew.
func (c *listCounter) next(b bullet, level int) string {
	clear(c[level+1:])
	if c[level].bullet != b {
		c[level].bullet = b
		c[level].count = 0
	}
	c[level].count++
	if b.scheme == "" {
		return b.label
	}
	return numberLabel(b.start+c[level].count-1, b.scheme)
}

// schemeFormats gives, for the beginning of each scheme's name, the format as [markdown.Numeral] names it.
var schemeFormats = map[string]string{
	"alphaLc": "lowerLetter", "alphaUc": "upperLetter", "romanLc": "lowerRoman", "romanUc": "upperRoman",
	"circleNum": "decimalEnclosedCircle", "arabicDb": "decimalFullWidth", "arabic1": "arabicAlpha",
	"arabic2": "arabicAbjad", "hebrew2": "hebrew2", "thaiAlpha": "thaiLetters", "thaiNum": "thaiNumbers",
	"hindiAlphaP": "hindiConsonants", "hindiAlpha1": "hindiVowels", "hindiNum": "hindiNumbers",
	"ea1Ch": "chineseCounting", "ea1Jpn": "japaneseCounting",
}

func numberLabel(number int, scheme string) string {
	numeral := markdown.Numeral(number, "decimal")
	for prefix, format := range schemeFormats {
		if strings.HasPrefix(scheme, prefix) {
			numeral = markdown.Numeral(number, format)
		}
	}
	switch {
	case strings.HasSuffix(scheme, "ParenBoth"):
		return "(" + numeral + ")"
	case strings.HasSuffix(scheme, "ParenR"):
		return numeral + ")"
	case strings.HasSuffix(scheme, "Minus"):
		return numeral + "-"
	case strings.HasSuffix(scheme, "Plain"):
		return numeral
	}
	return numeral + "."
}

// span returns a run with its style, and whether a person can see it. Only the emphasis that the run itself has is
// marked: what it inherits is the slide's design.
func (s *slide) span(sh *shape, run *ooxml.Element, formats []*ooxml.Element, behind paper) (markdown.Span, bool) {
	span := ooxml.DrawingSpan(run)
	if run.Name == "m" || strings.TrimSpace(span.Text) == "" {
		return span, true
	}
	own := run.Child("rPr")
	span.Link = linkAddress(sh.part, own)
	s.size += len(span.Link)
	highlight := s.theme.Colour(own.Child("highlight"))
	if highlight.Known {
		behind = paper{colour: highlight}
	}
	ink, isTiny := s.inkOf(sh, own, formats)
	// A link has the theme's colour for links, whatever its run says.
	isSameColour := ink.Colour.Resembles(behind.colour) && own.Child("hlinkClick") == nil
	hasEdge := own.Child("ln", "solidFill") != nil || len(own.Child("effectLst").All()) > 0
	switch isUnseen := (ink.Clear || isSameColour) && !hasEdge; {
	case sh.isNotes:
	case isUnseen && behind.isDoubtful && !ink.Clear && !isTiny:
		span.Field = markdown.PerhapsUnseen
	case isUnseen || isTiny:
		s.hasHidden = true
		return span, false
	}
	if s.textOnly {
		return span, true
	}
	span.Bold = ooxml.IsTrue(own.Attr("b"))
	span.Italic = ooxml.IsTrue(own.Attr("i"))
	span.Capitals = cmp.Or(own.Attr("cap"), "none") != "none"
	span.Underlined = cmp.Or(own.Attr("u"), "none") != "none" && span.Link == ""
	if highlight.Name() != "white" {
		span.Highlight = highlight.Name()
	}
	if colour := s.hueOf(own); colour != s.mainColour && span.Link == "" {
		span.Colour = colour
	}
	return span, s.size <= ooxml.MaxText
}

// inkOf returns the fill of a run's letters, and whether they are too small to be seen.
func (s *slide) inkOf(sh *shape, own *ooxml.Element, formats []*ooxml.Element) (ink ooxml.Fill, isTiny bool) {
	// Sizes are in hundredths of a point.
	const largestUnseenSize = 100
	ink = cmp.Or(s.theme.Fill(own), s.theme.Fill(formats[0].Child("defRPr")))
	if reference := sh.element.Child("style", "fontRef"); len(reference.All()) > 0 {
		ink = cmp.Or(ink, ooxml.Fill{Stated: true, Colour: s.theme.Colour(reference)})
	}
	size := own.IntAttr("sz", 0)
	for _, format := range formats {
		ink = cmp.Or(ink, s.theme.Fill(format.Child("defRPr")))
		size = cmp.Or(size, format.Child("defRPr").IntAttr("sz", 0))
	}
	return ink, size != 0 && size <= largestUnseenSize
}

// hueOf names the colour that a run states. Black, grey and white are all the ordinary ink of some slide, and give "".
func (s *slide) hueOf(properties *ooxml.Element) string {
	name := s.theme.Fill(properties).Colour.Name()
	if slices.Contains([]string{"black", "grey", "white"}, name) {
		return ""
	}
	return name
}

func (s *slide) findMainColour() string {
	lengths := map[string]int{}
	for _, run := range s.part.Root.Descendants("r") {
		lengths[s.hueOf(run.Child("rPr"))] += len(run.Child("t").Content())
	}
	return markdown.MainColour(lengths)
}

// linkAddress returns where a click on a run or a shape leads, if that is outside the presentation.
func linkAddress(part ooxml.Part, properties *ooxml.Element) string {
	if link := part.Link(properties.Child("hlinkClick"), "id"); link.External {
		return link.Target
	}
	return ""
}
