package pdf

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"gander/backend/office/markdown"
)

// These match the names of fonts, with the short forms that TeX and Adobe use.
var (
	boldFont   = regexp.MustCompile(`(?i:bold|black|heavy|demi\b)|Demi[A-Z]|-Medi(Ital)?$|-Bd|(CM|SF)(SS)?BX`)
	italicFont = regexp.MustCompile(`(?i:italic|oblique)|(Ital|It)$|(CM|SF)(BX)?(TI|SL)\d`)
)

// A typeface is what the name of a font tells.
type typeface struct {
	symbols          symbolFont
	isBold, isItalic bool
}

func typefaceNamed(name string) typeface {
	return typeface{
		symbols: symbolFontNamed(name),
		isBold:  boldFont.MatchString(name),
		// The letters of a formula are always in italics.
		isItalic: italicFont.MatchString(name) && !strings.Contains(name, "Math"),
	}
}

// inkName names a colour of text. Black is ordinary, and so is white, which is the ink for dark paper.
func inkName(ink colour) string {
	if name := ink.name(); name != "black" && name != "white" {
		return name
	}
	return ""
}

// markEmphasis gives glyphs as their style what of their look differs from most of the page.
func markEmphasis(glyphs []*glyph) {
	const leastForUsual = 100
	var bold, italic int
	colours := map[string]int{}
	for _, g := range glyphs {
		colours[g.look.Colour]++
		if g.look.Bold {
			bold++
		}
		if g.look.Italic {
			italic++
		}
	}
	isUsual := func(total int) bool { return total >= leastForUsual && 2*total > len(glyphs) }
	for _, g := range glyphs {
		isLink := g.style.Link != "" || g.look.Underlined && g.look.Colour == "blue"
		g.style.Bold = g.look.Bold && !isUsual(bold)
		g.style.Italic = g.look.Italic && !isUsual(italic)
		g.style.Underlined = g.style.Underlined || g.look.Underlined && !isLink
		if !isLink && !isUsual(colours[g.look.Colour]) {
			g.style.Colour = g.look.Colour
		}
	}
}

// keepNumbersWhole gives all of a number the emphasis that any part of it has, so that no mark splits it.
func keepNumbersWhole(glyphs []*glyph) {
	isInNumber := func(i int) bool {
		isBeforeDigit := i+1 < len(glyphs) && glyphs[i+1].isDigit()
		return glyphs[i].isDigit() || isBeforeDigit && isOneOf(glyphs[i].text, ".,'’-−+/:")
	}
	for from := 0; from < len(glyphs); from++ {
		var emphasis markdown.Emphasis
		to := from
		for ; to < len(glyphs) && isInNumber(to) && glyphs[to].isScript() == glyphs[from].isScript(); to++ {
			emphasis = cmp.Or(emphasis, glyphs[to].style.Emphasis)
		}
		for _, g := range glyphs[from:to] {
			g.style.Emphasis = emphasis
		}
		from = max(from, to-1)
	}
}

// dropOrnaments takes the emphasis from a bullet, a box or punctuation that has it apart from the words of its phrase.
func (p *phrase) dropOrnaments() {
	isOrnament := func(g *glyph) bool {
		return isBullet(g.text) || isCheckBox(g.text) || unicode.IsPunct(g.firstRune())
	}
	for _, w := range p.words {
		if len(p.words) == 1 || count(w.glyphs, isOrnament) < len(w.glyphs) {
			continue
		}
		isShared := slices.ContainsFunc(p.words, func(other *word) bool {
			return other.glyphs[0].style.Emphasis == w.glyphs[0].style.Emphasis && !isOrnament(other.glyphs[0])
		})
		for _, g := range w.glyphs {
			if (!isShared || isBullet(g.text)) && g.style.Colour != "red" {
				g.style.Emphasis = markdown.Emphasis{Highlight: g.style.Highlight}
			}
		}
	}
}

// dropDesign takes from a paragraph the emphasis that only gives its role, such as that of a heading or a footer.
func (l *layout) dropDesign(paragraph []markdown.Span, first *line) {
	if first.size >= headingSize*l.size {
		markdown.DropSharedEmphasis(paragraph)
		return
	}
	// Among the items of a list, any look can single one out.
	if first.startsItem() {
		return
	}
	shared := sharedEmphasis(paragraph)
	isOwnSize := !near(first.size, l.size, l.size/20)
	if !isSignal(shared.Colour) && (isOwnSize || shared.Bold) {
		dropEmphasis(paragraph, markdown.Emphasis{Colour: shared.Colour})
	}
	// A grey label before its value, or a grey line, is the quiet part of a design.
	if paragraph[0].Colour == "grey" {
		dropEmphasis(paragraph, markdown.Emphasis{Colour: "grey"})
	}
}

// isSignal reports whether a colour is one of a traffic light, which seldom is mere design.
func isSignal(colour string) bool { return colour == "red" || colour == "yellow" || colour == "green" }

// sharedEmphasis returns what all of some spans have, apart from a highlight.
func sharedEmphasis(spans []markdown.Span) (shared markdown.Emphasis) {
	isFirst := true
	for _, span := range spans {
		if strings.TrimSpace(span.Text) == "" {
			continue
		}
		if isFirst {
			shared = span.Emphasis
			shared.Highlight = ""
			isFirst = false
		}
		shared.Bold = shared.Bold && span.Bold
		shared.Italic = shared.Italic && span.Italic
		shared.Underlined = shared.Underlined && span.Underlined
		if shared.Colour != span.Colour {
			shared.Colour = ""
		}
	}
	return shared
}

func dropEmphasis(spans []markdown.Span, dropped markdown.Emphasis) {
	for i := range spans {
		span := &spans[i]
		span.Bold = span.Bold && !dropped.Bold
		span.Italic = span.Italic && !dropped.Italic
		span.Underlined = span.Underlined && !dropped.Underlined
		if span.Colour == dropped.Colour {
			span.Colour = ""
		}
	}
}

// dropTableDesign takes from a table's cells the emphasis that the header has, or that a whole column has.
func dropTableDesign(cells [][][]markdown.Span, hasHeader bool) {
	if hasHeader {
		shared := sharedEmphasis(slices.Concat(cells[0]...))
		for _, cell := range cells[0] {
			dropEmphasis(cell, shared)
		}
		cells = cells[1:]
	}
	if len(cells) < 2 {
		return
	}
	for x := range cells[0] {
		var column [][]markdown.Span
		for _, r := range cells {
			if len(r[x]) > 0 {
				column = append(column, r[x])
			}
		}
		shared := sharedEmphasis(slices.Concat(column...))
		if isSignal(shared.Colour) {
			shared.Colour = ""
		}
		// A few cells among many empty ones make no pattern.
		if 2*len(column) > len(cells) {
			for _, cell := range column {
				dropEmphasis(cell, shared)
			}
		}
	}
}

// readUnderline underlines the glyphs that stand on a line which fits them closely, and is no border of a cell.
func (g *graphics) readUnderline(rule box) {
	y := rule.centre().y
	var on []*glyph
	for at := range g.glyphsAt.touching(box{rule.left, y, rule.right, y + 20}) {
		if depth := (at.origin.y - y) / at.size; at.turns == 0 && depth > -0.02 && depth < 0.3 {
			on = append(on, at)
		}
	}
	if len(on) == 0 || rule.width()-extent(on).width() > 0.7*on[0].size || g.isBorder(rule) {
		return
	}
	for _, at := range on {
		at.look.Underlined = true
	}
}

// isBorder reports whether a level line meets an upright one.
func (g *graphics) isBorder(rule box) bool {
	reach := rule.grown(1)
	isUpright := func(part box) bool {
		return isThin(part) && part.height() > 2*maxRuleWidth && part.touches(reach)
	}
	return g.paths.has(reach, func(o *object) bool { return slices.ContainsFunc(o.parts, isUpright) })
}
