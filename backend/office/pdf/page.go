package pdf

import (
	"slices"

	"gander/backend/office/markdown"
)

// maxScannerGlyphs is how much text a scanner may have put on its picture.
const maxScannerGlyphs = 200

// These say why a page can be read only as a picture. Each follows the page's number.
const (
	reasonScan       = "is a scan"
	reasonUnreadable = "is like a scan: its font does not say which letters it draws"
	reasonIntricate  = "is like a scan: it has too many parts to read as text"
)

// A page is an open page of a document.
type page struct {
	*document
	handle int
	// bounds is the part that is shown.
	bounds box
	// rotation is by how many quarters a viewer turns the page clockwise.
	rotation int
}

// A pageContent is what can be seen on a page, turned so that most of its text runs from left to right.
type pageContent struct {
	bounds box
	// glyphs are in the order in which the page draws them.
	glyphs []*glyph
	// rules are the level and upright lines.
	rules *index[box]
	fills *index[fill]
	marks []mark
	// pictureReason is set if the page can be read only as a picture.
	pictureReason string
	// isRecognised is set if the glyphs are not shown, but were stored with a scan.
	isRecognised  bool
	hasHiddenText bool
	hasFigures    bool
	// dropsEmphasis is the setting of the [document].
	dropsEmphasis bool
}

// A mark is text of Gander's for something on the page that is not text.
type mark struct {
	box
	text string
	kind markKind
	// label is added to the text of a box that has no words beside it.
	label string
}

type markKind int

const (
	// markInline stands among the words of a line, as a field does.
	markInline markKind = iota
	// markFigure stands in a line if it is small, and otherwise between paragraphs.
	markFigure
	// markNote follows the words that are nearest to it.
	markNote
)

// extract fetches what can be seen on the page.
func (p *page) extract() *pageContent {
	found := &pageContent{bounds: p.bounds, rules: &index[box]{}, fills: &index[fill]{}}
	found.dropsEmphasis = p.dropsEmphasis
	objects := p.objects()
	textPage := p.call("FPDFText_LoadPage", p.handle)
	defer p.call("FPDFText_ClosePage", textPage)
	checkLimit(p.call("FPDFText_CountChars", textPage), maxGlyphs)
	glyphs := p.glyphs(textPage, objects)
	notes := p.annotations()
	sight := p.judgeVisibility(textPage, glyphs, objects, notes.covers)
	found.glyphs = slices.DeleteFunc(glyphs, func(g *glyph) bool { return g.isHidden })
	found.isRecognised = sight.isRecognised
	found.hasHiddenText = sight.hasHiddenText || notes.hasHiddenText
	found.marks = notes.marks
	found.applySpans(notes.spans)
	found.pictureReason = found.whyOnlyAPicture(objects)
	if found.pictureReason == reasonUnreadable {
		found.glyphs = slices.DeleteFunc(found.glyphs, (*glyph).isUnreadable)
	}
	found.turnUpright(objects, p.rotation)
	if found.pictureReason == "" && !found.isRecognised {
		p.describePictures(objects)
		found.readGraphics(objects)
	}
	if p.dropsEmphasis {
		found.fills = &index[fill]{}
		for _, g := range found.glyphs {
			g.style.Emphasis = markdown.Emphasis{}
		}
	} else if !found.isRecognised {
		markEmphasis(found.glyphs)
	}
	return found
}

func (c *pageContent) whyOnlyAPicture(objects []*object) string {
	unreadable := count(c.glyphs, (*glyph).isUnreadable)
	hasInk := slices.ContainsFunc(objects, func(o *object) bool { return o.touches(c.bounds) && o.leavesInk() })
	hasFields := slices.ContainsFunc(c.marks, func(m mark) bool { return m.kind == markInline })
	switch {
	case unreadable*5 > len(c.glyphs):
		return reasonUnreadable
	case c.isRecognised && len(c.glyphs) > maxScannerGlyphs:
		return ""
	case len(c.glyphs) == 0 && hasInk && !hasFields:
		return reasonScan
	case len(c.glyphs) <= maxScannerGlyphs && pictureShare(objects, c.bounds) > 0.2:
		return reasonScan
	}
	return ""
}

// pictureShare returns how much of a page its pictures cover.
func pictureShare(objects []*object, bounds box) float64 {
	covered := 0.0
	for _, o := range objects {
		if o.kind == objectImage {
			covered += o.intersection(bounds).area()
		}
	}
	return covered / max(bounds.area(), 1)
}

// turnUpright turns everything so that most of the text runs from left to right.
func (c *pageContent) turnUpright(objects []*object, rotation int) {
	findVerticalWriting(c.glyphs)
	var glyphsByTurns [4]int
	for _, g := range c.glyphs {
		if !g.isWatermark && !g.isSlanted {
			glyphsByTurns[g.turns]++
		}
	}
	quarters := rotation & 3
	for turns, total := range glyphsByTurns {
		if total > glyphsByTurns[quarters] {
			quarters = turns
		}
	}
	c.bounds = c.bounds.turned(quarters)
	c.rules.page = c.bounds
	c.fills.page = c.bounds
	for _, g := range c.glyphs {
		g.turn(quarters)
	}
	for i := range c.marks {
		c.marks[i].box = c.marks[i].turned(quarters)
	}
	for _, o := range objects {
		o.box = o.turned(quarters)
		for i, part := range o.parts {
			o.parts[i] = part.turned(quarters)
		}
	}
}

// glyphIndex finds glyphs by their centres.
func (c *pageContent) glyphIndex() *index[*glyph] {
	glyphs := &index[*glyph]{page: c.bounds}
	for _, g := range c.glyphs {
		if !g.isWatermark && !g.isSlanted {
			glyphs.add(boxAround(g.centre(), g.centre()), g)
		}
	}
	return glyphs
}
