package pdf

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"gander/backend/office/markdown"
)

// maxInlineHeight is how high a figure may be, in ems, and still stand in a line.
const maxInlineHeight = 2.2

// A layout is a page's text in reading order.
type layout struct {
	bounds box
	rules  *index[box]
	fills  *index[fill]
	// size is that of most of the text.
	size          float64
	isRightToLeft bool
	// dropsEmphasis is the setting of the [document].
	dropsEmphasis bool
	// before holds the marks that come before the first line, such as a watermark.
	before []string
	lines  []*line
	blocks []block
	// sideways holds the text that runs in other directions than most.
	sideways []*layout
	// knownWords is nil until [layout.vocabulary] is called.
	knownWords map[string]bool
}

// A block is lines that make one table, or else the paragraphs between two tables.
type block struct {
	lines []*line
	// table is nil for paragraphs.
	table *table
}

// isOnly reports whether a block is a table of just one row, with these cells.
func (b block) isOnly(cells []markdown.Cell) bool {
	return b.table != nil && len(b.table.rows) == 1 && len(b.table.after) == 0 && slices.Equal(b.table.rows[0], cells)
}

func layOut(content *pageContent) *layout {
	l := &layout{bounds: content.bounds, rules: content.rules, fills: content.fills}
	l.isRightToLeft = isMostlyRightToLeft(content.glyphs)
	l.dropsEmphasis = content.dropsEmphasis
	var byTurns [4][]*glyph
	var slanted []*glyph
	for _, g := range content.glyphs {
		if g.isWatermark || g.isSlanted {
			slanted = append(slanted, g)
		} else {
			byTurns[g.turns] = append(byTurns[g.turns], g)
		}
	}
	marks := slices.Concat(content.marks, l.markSlanted(slanted))
	for turns := 1; turns < 4; turns++ {
		marks = append(marks, l.addSideways(byTurns[turns], turns)...)
	}
	l.arrange(byTurns[0], marks)
	return l
}

// arrange makes lines and blocks of level glyphs, and puts the marks among them.
func (l *layout) arrange(glyphs []*glyph, marks []mark) {
	words := makeWords(glyphs, l.rules)
	findScripts(words, l.bounds)
	l.size = usualSize(words)
	words, apart := l.placeAmongWords(words, marks)
	lines := makeLines(words, l.rules)
	for _, ln := range lines {
		for _, p := range ln.phrases {
			p.spell(l.isRightToLeft)
		}
	}
	l.lines = l.inColumns(lines, 0)
	slices.SortStableFunc(apart, func(a, b mark) int { return cmp.Compare(b.top, a.top) })
	for _, m := range apart {
		if m.kind != markNote || !l.attachNote(m) {
			l.attachFigure(m)
		}
	}
	l.blocks = l.findBlocks()
}

// markSlanted returns marks for text that is at an angle. A watermark concerns the whole page, and so comes first.
func (l *layout) markSlanted(glyphs []*glyph) (marks []mark) {
	for len(glyphs) > 0 {
		end := 1
		for end < len(glyphs) && glyphs[end].isWatermark == glyphs[0].isWatermark &&
			glyphs[end].distance(glyphs[end-1].box) < glyphs[end].size {
			end++
		}
		var text strings.Builder
		for i, g := range glyphs[:end] {
			if i > 0 && (g.space == writtenSpace || g.space == guessedSpace && g.object == glyphs[i-1].object) {
				text.WriteString(" ")
			}
			text.WriteString(g.text)
		}
		spelled := markUnreadable(text.String())
		if !glyphs[0].isWatermark {
			slanted := markdown.Mark("Slanted", spelled)
			marks = append(marks, mark{box: extent(glyphs[:end]), text: slanted, kind: markFigure})
		} else if watermark := markdown.Mark("Watermark", spelled); !slices.Contains(l.before, watermark) {
			l.before = append(l.before, watermark)
		}
		glyphs = glyphs[end:]
	}
	return marks
}

// addSideways lays out text that is turned. What stands in a cell, as a narrow column's header does, is returned as
// marks to keep its place, and the rest follows the page.
func (l *layout) addSideways(glyphs []*glyph, turns int) (inCells []mark) {
	if len(glyphs) == 0 {
		return nil
	}
	for _, g := range glyphs {
		g.turn(turns)
	}
	turned := &layout{bounds: l.bounds.turned(turns), rules: &index[box]{}, fills: &index[fill]{}}
	turned.isRightToLeft = l.isRightToLeft
	turned.dropsEmphasis = l.dropsEmphasis
	var free []*glyph
	for _, ln := range makeLines(makeWords(glyphs, turned.rules), turned.rules) {
		for _, p := range ln.phrases {
			if place := p.turned(-turns); l.isInNarrowCell(place) {
				p.spell(l.isRightToLeft)
				markdown.DropSharedEmphasis(p.spans)
				inCells = append(inCells, mark{box: place, text: inline(p.spans), kind: markInline})
				continue
			}
			for _, w := range p.words {
				free = append(free, w.glyphs...)
			}
		}
	}
	slices.SortFunc(free, func(a, b *glyph) int { return cmp.Compare(a.index, b.index) })
	turned.arrange(free, nil)
	l.sideways = append(l.sideways, turned)
	return inCells
}

func (l *layout) isInNarrowCell(place box) bool {
	reach := 4 * place.width()
	y := place.centre().y
	isSide := func(rule box) bool { return rule.height() > place.height()/2 }
	return l.rules.has(box{place.left - reach, y, place.left, y}, isSide) &&
		l.rules.has(box{place.right, y, place.right + reach, y}, isSide)
}

// placeAmongWords makes words of the marks that stand in lines, and returns the others apart.
func (l *layout) placeAmongWords(words []*word, marks []mark) (all []*word, apart []mark) {
	wordsAt := &index[*word]{page: l.bounds}
	for _, w := range words {
		wordsAt.add(boxAround(w.centre(), w.centre()), w)
	}
	for _, m := range marks {
		isTall := m.height() > maxInlineHeight*l.size
		if m.kind == markNote || m.kind == markFigure && (isTall || m.width() > l.bounds.width()/2) {
			apart = append(apart, m)
			continue
		}
		w := &word{box: m.box, text: m.text, order: len(words), isMark: true}
		w.moveToBaseline(m.centre().y-centreHeight*l.size, l.size)
		// A field takes the line of the nearest word that is level with it, which is most often its label.
		var beside *word
		remoteness := func(other *word) float64 {
			return max(other.gap(m.box), 0) + 4*math.Abs(other.centre().y-m.centre().y)
		}
		for other := range wordsAt.touching(box{l.bounds.left, m.bottom - 1, l.bounds.right, m.top + 1}) {
			if beside == nil || remoteness(other) < remoteness(beside) {
				beside = other
			}
		}
		if beside != nil {
			w.moveToBaseline(beside.baseline, beside.size)
			w.order = beside.order
		}
		if isCheckBox(m.text) && m.label != "" && (beside == nil || beside.isMark) {
			w.text += " " + m.label
		}
		w.glyphs = []*glyph{{text: w.text}}
		words = append(words, w)
		wordsAt.add(boxAround(w.centre(), w.centre()), w)
	}
	return words, apart
}

// attachNote puts a note after the nearest phrase, if any is near.
func (l *layout) attachNote(note mark) bool {
	var nearest *phrase
	// A note in the margin belongs to the line that it is level with.
	remoteness := func(p *phrase) float64 { return max(p.gap(note.box), 0)/10 + math.Abs(p.centre().y-note.centre().y) }
	for _, ln := range l.lines {
		for _, p := range ln.phrases {
			if nearest == nil || remoteness(p) < remoteness(nearest) {
				nearest = p
			}
		}
	}
	if nearest == nil || nearest.verticalGap(note.box) > 2*l.size {
		return false
	}
	nearest.spans = append(nearest.spans, markdown.Span{Text: " " + note.text})
	return true
}

// attachFigure puts a figure after the nearest line above its middle, with a liking for its own column.
func (l *layout) attachFigure(figure mark) {
	var above *line
	remoteness := func(ln *line) float64 {
		distance := ln.baseline - figure.centre().y
		if ln.isInColumn && ln.gap(figure.box) > 0 {
			distance += l.bounds.height()
		}
		return distance
	}
	for _, ln := range l.lines {
		if ln.top > figure.centre().y && (above == nil || remoteness(ln) < remoteness(above)) {
			above = ln
		}
	}
	if above == nil || figure.area() > l.bounds.area()/2 && figure.holds(above.centre()) {
		l.before = append(l.before, figure.text)
	} else {
		above.figures = append(above.figures, figure)
	}
}

func (l *layout) hasTableWithoutHeader() bool {
	return slices.ContainsFunc(l.blocks, func(b block) bool { return b.table != nil && b.table.header == nil })
}

// write returns the page as Markdown. Its tables take the columns of remembered ones that they continue.
func (l *layout) write(tables *tableMemory) string {
	parts := slices.Clone(l.before)
	var prose []*line
	for i, b := range l.blocks {
		if b.table == nil || !tables.place(b.table) {
			prose = append(prose, b.lines...)
			continue
		}
		// A header that stands well above its rows has been taken for a line of prose.
		if len(prose) > 0 && b.table.isHeaderRepeated && l.blocks[i-1].isOnly(b.table.header) {
			prose = prose[:len(prose)-len(l.blocks[i-1].lines)]
			b.table.isHeaderRepeated = false
		}
		parts = append(parts, l.writeProse(prose), b.table.write(l.isRightToLeft || areMostlyRightToLeft(b.lines)))
		prose = nil
	}
	parts = append(parts, l.writeProse(prose))
	for _, turned := range l.sideways {
		parts = append(parts, turned.write(&tableMemory{}))
	}
	return markdown.JoinBlocks(parts...)
}
