package pdf

import (
	"math"
	"strings"
	"unicode"
	"unicode/utf16"

	"gander/backend/office/markdown"
)

const (
	// unreadable is the text of a glyph whose font does not say which letter it is.
	unreadable = "\uFFFD"
	// maxSkew is by how many quarter turns a line may be off and still count as level, as in a crooked scan.
	maxSkew = 0.1
	// minWatermarkSize is the size, in points, from which pale or slanted text is a watermark.
	minWatermarkSize = 30
)

// A glyph is one letter, or one ligature, in its place.
type glyph struct {
	// box is as wide as the glyph's advance, and as high as its font.
	box
	text string
	// origin is a point on its baseline.
	origin point
	size   float64
	// turns is by how many quarters its direction of writing is turned anticlockwise.
	turns       int
	isSlanted   bool
	isWatermark bool
	isHidden    bool
	// isFraction is set if it stands for all the glyphs of a stacked fraction.
	isFraction bool
	// space tells what came before it in the file.
	space spaceKind
	// index is its number in PDFium's text page.
	index  int
	object *object
	// look is how it is drawn, and style is what is marked.
	look  markdown.Emphasis
	style markdown.Style
	// note is Gander's mark for a comment on the text that ends here.
	note string
}

type spaceKind int

const (
	noSpace spaceKind = iota
	// guessedSpace is one that PDFium infers from a gap.
	guessedSpace
	// writtenSpace is a space character in the file.
	writtenSpace
)

func (g *glyph) isUnreadable() bool { return g.text == unreadable }

func (g *glyph) isScript() bool { return g.style.Raised || g.style.Lowered }

func (g *glyph) firstRune() rune { return firstRune(g.text) }

// turn moves a glyph to a page that is turned clockwise.
func (g *glyph) turn(quarters int) {
	g.box = g.turned(quarters)
	g.origin = boxAround(g.origin, g.origin).turned(quarters).centre()
	g.turns = (g.turns - quarters) & 3
}

// A textRun is what the glyphs of one text object share.
type textRun struct {
	font        symbolFont
	origin      point
	size        float64
	turns       int
	isSkewed    bool
	isSlanted   bool
	isWatermark bool
	// isUnpainted is set if it is drawn with neither fill nor stroke, or is transparent.
	isUnpainted bool
	look        markdown.Emphasis
}

// glyphs returns the page's glyphs, without its spaces.
func (p *page) glyphs(textPage int, objects []*object) (glyphs []*glyph) {
	byHandle := map[int]*object{}
	for _, o := range objects {
		byHandle[o.handle] = o
	}
	fonts := map[int]typeface{}
	total := p.call("FPDFText_CountChars", textPage)
	space := noSpace
	for i := 0; i < total; i++ {
		letter := rune(p.call("FPDFText_GetUnicode", textPage, i))
		if unicode.IsSpace(letter) {
			switch {
			case !p.is("FPDFText_IsGenerated", textPage, i):
				space = writtenSpace
			case letter == ' ':
				space = max(space, guessedSpace)
			}
			continue
		}
		o := byHandle[p.call("FPDFText_GetTextObject", textPage, i)]
		if o == nil {
			continue
		}
		if o.run == nil {
			o.run = p.readRun(textPage, i, o, fonts)
		}
		g := p.placeGlyph(textPage, i, o)
		if utf16.IsSurrogate(letter) && i+1 < total {
			i++
			letter = utf16.DecodeRune(letter, rune(p.call("FPDFText_GetUnicode", textPage, i)))
		}
		// This is PDFium's code for a hyphen that ends a line.
		if letter == 2 && p.is("FPDFText_IsHyphen", textPage, i) {
			g.text = "-"
		} else {
			g.text = o.run.font.decode(letter, !p.is("FPDFText_HasUnicodeMapError", textPage, i))
		}
		if g.text == "" {
			continue
		}
		g.space = space
		if space == guessedSpace && len(glyphs) > 0 && p.hidesWrittenSpace(textPage, glyphs[len(glyphs)-1], g) {
			g.space = writtenSpace
		}
		space = noSpace
		glyphs = appendGlyph(glyphs, g)
	}
	return glyphs
}

// hidesWrittenSpace reports whether a space was written in the middle of a wide gap, as in LibreOffice's justified
// text. PDFium then keeps only the space that it guessed, but puts it where the written one was.
func (p *page) hidesWrittenSpace(textPage int, before, g *glyph) bool {
	if g.object != before.object || g.turns != 0 || g.left-before.right < cellGap*g.size/2 {
		return false
	}
	x := p.glyphOrigin(textPage, g.index-1).x
	return before.right < x && x < g.left-wordGap*g.size
}

func (p *page) placeGlyph(textPage, i int, o *object) *glyph {
	g := &glyph{
		box:         p.rect("FPDFText_GetLooseCharBox", textPage, i),
		origin:      o.run.origin,
		size:        o.run.size,
		turns:       o.run.turns,
		isSlanted:   o.run.isSlanted,
		isWatermark: o.run.isWatermark,
		look:        o.run.look,
		index:       i,
		object:      o,
	}
	// In a level run, the first glyph's baseline serves for all.
	if o.run.isSkewed {
		g.origin = p.glyphOrigin(textPage, i)
	}
	return g
}

func (p *page) glyphOrigin(textPage, i int) point {
	p.call("FPDFText_GetCharOrigin", textPage, i, p.out, p.out+8)
	return point{p.outDouble(0), p.outDouble(1)}
}

// appendGlyph adds a glyph, or makes it part of the last one if it is an accent or the rest of a ligature.
func appendGlyph(glyphs []*glyph, g *glyph) []*glyph {
	if len(glyphs) == 0 || g.isUnreadable() || glyphs[len(glyphs)-1].isUnreadable() {
		return append(glyphs, g)
	}
	last := glyphs[len(glyphs)-1]
	isStacked := last.holds(g.centre()) || g.holds(last.centre())
	switch {
	case g.object == last.object && g.box == last.box && g.isRightToLeft():
		last.text = rightToLeftLigature(last.text, g.text)
	case g.object == last.object && g.box == last.box:
		last.text += g.text
	case unicode.Is(unicode.Mn, g.firstRune()) && last.grown(last.size/4).touches(g.box):
		last.text += g.text
	case isStacked && combiningAccents[g.text] != "" && unicode.IsLetter(last.firstRune()):
		last.text += combiningAccents[g.text]
	case isStacked && combiningAccents[last.text] != "" && unicode.IsLetter(g.firstRune()):
		g.text = strings.ReplaceAll(g.text, "ı", "i") + combiningAccents[last.text]
		g.space = last.space
		*last = *g
	default:
		return append(glyphs, g)
	}
	return glyphs
}

// readRun reads what a text object's glyphs share, from its first glyph.
func (p *page) readRun(textPage, first int, o *object, fonts map[int]typeface) *textRun {
	// These are results of FPDFTextObj_GetTextRenderMode, less 4 if the text also clips.
	const stroked, filledAndStroked, unpainted = 1, 2, 3
	mode := p.call("FPDFTextObj_GetTextRenderMode", o.handle) & 3
	o.colour = p.readColour(o.handle, mode != stroked)
	m := p.matrix("FPDFText_GetMatrix", textPage, first)
	fontSize := finite(p.callFloat("FPDFText_GetFontSize", textPage, first))
	quarters := math.Atan2(m.b*fontSize, m.a*fontSize) / (math.Pi / 2)
	skew := math.Abs(quarters - math.Round(quarters))
	run := &textRun{
		origin:      p.glyphOrigin(textPage, first),
		size:        math.Abs(fontSize*(m.a*m.d-m.b*m.c)) / max(math.Hypot(m.a, m.b), 1e-9),
		turns:       int(math.Round(quarters)) & 3,
		isSkewed:    skew > 1e-4,
		isSlanted:   skew > maxSkew,
		isUnpainted: mode == unpainted || o.colour.alpha < minContrast,
	}
	// A Type 3 font has a scale of its own, so that its nominal size can be far too small.
	if drawn := p.rect("FPDFText_GetLooseCharBox", textPage, first).turned(run.turns).height(); drawn > 4*run.size {
		run.size = drawn
	}
	font := p.call("FPDFTextObj_GetFont", o.handle)
	if _, isKnown := fonts[font]; !isKnown {
		fonts[font] = typefaceNamed(p.narrowText("FPDFFont_GetBaseFontName", font))
	}
	run.font = fonts[font].symbols
	// A font that has no bold or italic form is given an outline, or is sheared.
	isSheared := math.Abs(m.a*m.c+m.b*m.d) > 0.15*math.Abs(m.a*m.d-m.b*m.c)
	run.look = markdown.Emphasis{
		Bold:   fonts[font].isBold || mode == filledAndStroked,
		Italic: fonts[font].isItalic || isSheared,
		Colour: inkName(o.colour),
	}
	isPale := o.colour.alpha < 160 || o.colour.brightness() > 170 && !o.colour.isPaper() && o.colour.saturation() < 40
	run.isWatermark = run.size >= minWatermarkSize && (run.isSlanted || isPale) && !run.isUnpainted
	return run
}

// findVerticalWriting turns the glyphs of a page whose Chinese or Japanese runs downwards, since a page of such
// columns, turned by a quarter, has lines in the usual order.
func findVerticalWriting(glyphs []*glyph) {
	isUprightWide := func(g *glyph) bool { return g.turns == 0 && isWide(g.firstRune()) }
	isBelow := func(g, above *glyph) bool {
		step := (above.centre().y - g.centre().y) / g.size
		return near(above.centre().x, g.centre().x, g.size/3) && step > 0.5 && step < 1.15
	}
	stacked := 0
	for i := 1; i < len(glyphs); i++ {
		if isUprightWide(glyphs[i]) && isBelow(glyphs[i], glyphs[i-1]) {
			stacked++
		}
	}
	if stacked < 3 || stacked*2 < count(glyphs, isUprightWide) {
		return
	}
	for i, g := range glyphs {
		followsDownwards := i > 0 && glyphs[i-1].turns == 3 && isBelow(g, glyphs[i-1])
		if isUprightWide(g) || g.turns == 0 && followsDownwards {
			g.turns = 3
			g.space = noSpace
			g.origin = point{g.centre().x - centreHeight*g.size, g.top}
			g.box = boxAround(g.centre(), g.centre()).grown(g.size / 2)
		}
	}
}
