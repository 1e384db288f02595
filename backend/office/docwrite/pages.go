package docwrite

import (
	"context"
	"fmt"
	"slices"
	"strconv"
)

const (
	pageBottom   = pageHeight - margin
	paragraphGap = 9.0
	cellPadding  = 5.0
	quoteIndent  = 14.0
)

// A pager lays blocks out on the pages of a PDF.
type pager struct {
	letters  *typeCase
	pictures map[string]picture
	pages    [][]stroke
	page     int
	y        float64
}

func (p *pager) turn() { p.pages, p.page, p.y = append(p.pages, nil), len(p.pages), margin }

// need turns the page unless there is this much room.
func (p *pager) need(height float64) {
	if p.y > margin && p.y+height > pageBottom {
		p.turn()
	}
}

func (p *pager) layOut(ctx context.Context, blocks []block) error {
	p.turn()
	for i, b := range blocks {
		var next block
		if i+1 < len(blocks) {
			next = blocks[i+1]
		}
		left := margin + listIndent*float64(b.depth)
		if b.quoted {
			left += quoteIndent
		}
		switch width := pageWidth - margin - left; b.kind {
		case rule:
			p.need(paragraphGap)
			p.box(left, p.y+4, width, 0.6, ruled)
			p.y += paragraphGap
		case figure:
			width, height := p.figureSize(b)
			p.need(height)
			p.picture(p.pictures[b.source].data, left, p.y, width, height)
			p.y += height
		case table:
			p.table(b, left, width)
		default:
			p.text(b, next, left, width)
		}
		if b.quoted && next.quoted && p.y+paragraphGap < pageBottom {
			p.box(margin, p.y, 2, paragraphGap, ruled)
		}
		p.y += paragraphGap
		if b.kind == heading ||
			b.depth > 0 && next.item != nil && (next.depth > 1 || next.item.number > next.item.start) {
			p.y -= 5
		}
		if err := ctx.Err(); err != nil {
			return err
		} else if len(p.pages) > maxPages {
			return fmt.Errorf("it would have more than %d pages", maxPages)
		}
	}
	return nil
}

func (p *pager) figureSize(b block) (width, height float64) {
	return p.pictures[b.source].within(textWidth-listIndent*float64(b.depth), pageHeight-2*margin-72)
}

func allPrintable(spans []span) []span {
	spans = slices.Clone(spans)
	for i := range spans {
		spans[i].text = printable(spans[i].text)
	}
	return spans
}

func (p *pager) text(b, next block, left, width float64) {
	spans := allPrintable(b.spans)
	style := textStyle{10.5, ink}
	inset := 0.0
	switch {
	case b.kind == heading:
		spans = emboldened(spans)
		style = textStyle{headingSizes[b.level-1], accent}
	case b.kind == code:
		style.size, inset = 9, 6
	case b.quoted:
		style.colour = muted
	}
	lines := wrap(spans, width-2*inset, p.letters.measure(style.size))
	if b.kind == heading {
		if p.y > margin {
			p.y += 7
		}
		following := 60.0
		if next.kind == figure {
			_, following = p.figureSize(next)
		}
		p.need(float64(len(lines))*style.leading() + paragraphGap + following)
	}
	for i, line := range lines {
		// No line stands alone at the foot or the head of a page.
		if height := style.leading(); i == 0 && len(lines) > 1 || i == len(lines)-2 {
			p.need(2*height + 0.01)
		} else {
			p.need(height)
		}
		if b.kind == code {
			p.box(left, p.y-2, width, style.leading()+4, shaded)
		}
		if b.quoted {
			p.box(margin, p.y, 2, style.leading(), ruled)
		}
		if i == 0 && b.item != nil {
			label := bullet(b.depth)
			if b.item.ordered {
				label = strconv.Itoa(b.item.number) + "."
			}
			p.line([]span{{text: label}}, left-listIndent, p.y, listIndent-6, style, trailing)
		}
		p.line(line, left+inset, p.y, width, style, leading)
		p.y += style.leading()
	}
}

func (p *pager) table(b block, left, width float64) {
	style := textStyle{9.5, ink}
	if len(b.aligns) > 6 {
		style.size = 7.5
	}
	measure := p.letters.measure(style.size)
	rows := make([][][]span, len(b.rows))
	for i, row := range b.rows {
		for _, cell := range row {
			cell = allPrintable(cell)
			if i == 0 {
				cell = emboldened(cell)
			}
			rows[i] = append(rows[i], cell)
		}
	}
	widths := columnWidths(rows, width, cellPadding, measure)
	wrapped := func(row [][]span) (cells [][][]span, lines int) {
		for column, cell := range row {
			cells = append(cells, wrap(cell, widths[column]-2*cellPadding, measure))
			lines = max(lines, len(cells[column]))
		}
		return cells, lines
	}
	heightOf := func(lines int) float64 { return float64(lines)*style.leading() + 7 }
	draw := func(cells [][][]span, from, to int, header bool) {
		x := left
		height := heightOf(to - from)
		if header {
			p.box(left, p.y, width, height, shaded)
		}
		for column, lines := range cells {
			for i := from; i < min(to, len(lines)); i++ {
				p.line(
					lines[i],
					x+cellPadding,
					p.y+3.5+float64(i-from)*style.leading(),
					widths[column]-2*cellPadding,
					style,
					b.aligns[column],
				)
			}
			p.box(x, p.y, 0.5, height, ruled)
			x += widths[column]
		}
		p.box(x, p.y, 0.5, height+0.5, ruled)
		p.box(left, p.y, width, 0.5, ruled)
		p.box(left, p.y+height, width, 0.5, ruled)
		p.y += height
	}

	const keptWhole = 12 // lines; a taller row may be split between pages
	header, headerLines := wrapped(rows[0])
	if len(rows) > 1 {
		_, firstLines := wrapped(rows[1])
		p.need(heightOf(min(headerLines, keptWhole)) + heightOf(min(firstLines, keptWhole)) + 1)
	}
	for i, row := range rows {
		cells, lines := wrapped(row)
		for from := 0; from < lines && len(p.pages) <= maxPages; {
			if p.y+heightOf(min(lines-from, keptWhole)) > pageBottom {
				p.turn()
				if i > 0 && headerLines <= keptWhole {
					draw(header, 0, headerLines, true)
				}
			}
			to := min(lines, from+max(1, int((pageBottom-p.y-heightOf(0))/style.leading())))
			draw(cells, from, to, i == 0)
			from = to
		}
	}
	p.y += 4
}
