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
	fonts    *fontSet
	pictures map[string]picture
	pages    [][]drawOp
	// page is the index of the page that is drawn on.
	page int
	// y is where the next thing goes, in points from the top.
	y float64
}

func (p *pager) newPage() {
	p.page = len(p.pages)
	p.pages = append(p.pages, nil)
	p.y = margin
}

// ensureRoom begins a new page unless there is this much room.
func (p *pager) ensureRoom(height float64) {
	if p.y > margin && p.y+height > pageBottom {
		p.newPage()
	}
}

func (p *pager) layOut(ctx context.Context, blocks []block) error {
	p.newPage()
	for i, b := range blocks {
		var next block
		if i+1 < len(blocks) {
			next = blocks[i+1]
		}
		left := margin + listIndent*float64(b.depth)
		if b.quoted {
			left += quoteIndent
		}
		width := pageWidth - margin - left
		switch b.kind {
		case rule:
			p.ensureRoom(paragraphGap)
			p.box(left, p.y+4, width, 0.6, ruleColour)
			p.y += paragraphGap
		case figure:
			width, height := p.figureSize(b)
			p.ensureRoom(height)
			p.picture(p.pictures[b.source].data, left, p.y, width, height)
			p.y += height
		case table:
			p.table(b, left, width)
		default:
			p.text(b, next, left, width)
		}
		if b.quoted && next.quoted && p.y+paragraphGap < pageBottom {
			p.box(margin, p.y, 2, paragraphGap, ruleColour)
		}
		p.y += paragraphGap
		listGoesOn := b.depth > 0 && next.item != nil && (next.depth > 1 || next.item.number > next.item.start)
		if b.kind == heading || listGoesOn {
			p.y -= 5
		}
		if err := ctx.Err(); err != nil {
			return err
		}
		if len(p.pages) > maxPages {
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
	style := textStyle{size: 10.5, colour: textColour}
	inset := 0.0
	switch {
	case b.kind == heading:
		spans = emboldened(spans)
		style = textStyle{size: headingSizes[b.level-1], colour: accentColour}
	case b.kind == code:
		style.size = 9
		inset = 6
	case b.quoted:
		style.colour = mutedColour
	}
	lines := wrap(spans, width-2*inset, p.fonts.measure(style.size))
	if b.kind == heading {
		if p.y > margin {
			p.y += 7
		}
		// A heading stays on one page with the start of what follows it.
		following := 60.0
		if next.kind == figure {
			_, following = p.figureSize(next)
		}
		p.ensureRoom(float64(len(lines))*style.lineHeight() + paragraphGap + following)
	}
	for i, line := range lines {
		// No line stands alone at the foot or the head of a page.
		height := style.lineHeight()
		if i == 0 && len(lines) > 1 || i == len(lines)-2 {
			p.ensureRoom(2*height + 0.01)
		} else {
			p.ensureRoom(height)
		}
		if b.kind == code {
			p.box(left, p.y-2, width, style.lineHeight()+4, shadeColour)
		}
		if b.quoted {
			p.box(margin, p.y, 2, style.lineHeight(), ruleColour)
		}
		if i == 0 && b.item != nil {
			label := bullet(b.depth)
			if b.item.ordered {
				label = strconv.Itoa(b.item.number) + "."
			}
			p.line([]span{{text: label}}, left-listIndent, p.y, listIndent-6, style, trailing)
		}
		p.line(line, left+inset, p.y, width, style, leading)
		p.y += style.lineHeight()
	}
}
