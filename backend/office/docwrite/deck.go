package docwrite

import (
	"fmt"
	"slices"
	"strings"
)

// These are the measures of a 16:9 slide, in points. The templates place the title and the body to match.
const (
	bodyLeft, bodyTop     = 60.0, 124.0
	bodyWidth, bodyHeight = 840.0, 372.0
	slideIndent           = 28.0
	slideGap              = 9.0
	slideLeading          = 1.22
	slideCellSize         = 15.0
	slideCellPadding      = 7.2
)

type slide struct {
	title  []span
	cover  bool
	blocks []placed
}

// A placed value is a block with its position in the body of a slide.
type placed struct {
	block
	top, height float64
	// The widths and heights are those of a table's columns and rows.
	widths, heights []float64
}

func slideTextSize(b block) float64 {
	switch {
	case b.kind == code:
		return 15
	case b.depth > 1:
		return 19
	}
	return 22
}

// A deck shares blocks out among slides.
type deck struct {
	slides []slide
	// used is the height that is taken on the last slide.
	used float64
}

// planSlides begins a slide at each rule and top heading, and wherever a slide is full.
func planSlides(blocks []block, pictures map[string]picture) ([]slide, error) {
	top := titleLevel(blocks)
	var d deck
	begun := false
	for _, b := range blocks {
		isTitle := b.kind == heading && (b.level <= top || !begun)
		switch {
		case b.kind == rule:
			begun = false
			continue
		case isTitle:
			d.begin(b.spans)
		case !begun:
			d.begin(nil)
		}
		begun = true
		switch {
		case isTitle:
		case b.kind == table:
			if err := d.table(b); err != nil {
				return nil, err
			}
		case b.kind == figure:
			// A picture shrinks to share a slide, but not to less than about half the slide.
			_, height := pictures[b.source].onSlide().within(bodyWidth, bodyHeight)
			d.ensureRoom(min(height, bodyHeight*0.55))
			d.put(placed{block: b, height: min(height, bodyHeight-d.used)})
		default:
			d.text(b)
		}
		if len(d.slides) > maxPages {
			return nil, fmt.Errorf("it would have more than %d slides", maxPages)
		}
	}
	if len(d.slides) == 0 {
		d.begin(nil)
	}
	d.slides[0].cover = blocks[0].level == 1 && beginsWithCover(d.slides)
	return d.slides, nil
}

// titleLevel returns the deepest level of heading that begins a slide.
// A first heading of level 1 does not count, since it may be the only one of its level, and the cover's title.
func titleLevel(blocks []block) int {
	top := 6
	for _, b := range blocks[1:] {
		if b.kind == heading {
			top = min(top, b.level)
		}
	}
	if first := blocks[0]; first.kind == heading {
		top = min(top, max(first.level, 2))
	}
	return top
}

// beginsWithCover reports whether the first of several slides has only a title of its own and a few plain lines.
func beginsWithCover(slides []slide) bool {
	const subtitleHeight = 120
	first := slides[0]
	if first.title == nil || len(slides) == 1 || slices.Equal(first.title, slides[1].title) {
		return false
	}
	return !slices.ContainsFunc(first.blocks, func(p placed) bool {
		return p.kind == table || p.kind == figure || p.depth > 0 || p.top+p.height > subtitleHeight
	})
}

func (d *deck) begin(title []span) {
	d.slides = append(d.slides, slide{title: title})
	d.used = 0
}

// ensureRoom goes on to a further slide of the same title, unless there is this much room.
func (d *deck) ensureRoom(height float64) {
	if d.used > 0 && d.used+height > bodyHeight {
		d.begin(d.slides[len(d.slides)-1].title)
	}
}

func (d *deck) put(p placed) {
	last := &d.slides[len(d.slides)-1]
	p.top = d.used
	d.used = d.used + p.height + slideGap
	last.blocks = append(last.blocks, p)
}

func (d *deck) text(b block) {
	size := slideTextSize(b)
	line := size * slideLeading
	lines := wrap(b.spans, bodyWidth-slideIndent*float64(slideLevel(b)), roughWidth(size))
	if b.kind == heading {
		d.ensureRoom(line * 4)
	}
	for part := range slices.Chunk(lines, int(bodyHeight/line)) {
		b.spans = slices.Concat(part...)
		if len(b.spans) > 0 {
			last := &b.spans[len(b.spans)-1]
			last.text = strings.TrimSuffix(last.text, "\n")
		}
		d.ensureRoom(float64(len(part)) * line)
		d.put(placed{block: b, height: float64(len(part)) * line})
		b.item = nil
	}
}

func slideLevel(b block) int {
	if b.quoted && b.depth == 0 {
		return 1
	}
	return b.depth
}

func (d *deck) table(b block) error {
	measure := roughWidth(slideCellSize)
	widths := columnWidths(b.rows, bodyWidth, slideCellPadding, measure)
	heights := make([]float64, len(b.rows))
	for i, row := range b.rows {
		for column, cell := range row {
			lines := len(wrap(cell, widths[column]-2*slideCellPadding, measure))
			heights[i] = max(heights[i], float64(lines)*slideCellSize*slideLeading+12)
		}
		if heights[i]+heights[0] > bodyHeight {
			const tooTall = "the table row that begins %.40q is too tall for a slide; shorten it, or use fewer columns"
			return fmt.Errorf(tooTall, plain(row[0]))
		}
	}
	if d.used > 0 {
		d.used += slideGap
	}
	// Each slide's part of the table starts with the header again.
	next := 1
	for {
		d.ensureRoom(heights[0] + heights[min(next, len(heights)-1)])
		part := placed{block: b, widths: widths, height: heights[0], heights: []float64{heights[0]}}
		part.rows = [][][]span{b.rows[0]}
		for next < len(b.rows) && d.used+part.height+heights[next] <= bodyHeight+0.01 {
			part.rows = append(part.rows, b.rows[next])
			part.heights = append(part.heights, heights[next])
			part.height += heights[next]
			next++
		}
		d.put(part)
		d.used += slideGap
		if next == len(b.rows) {
			return nil
		}
	}
}
