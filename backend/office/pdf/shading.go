package pdf

import (
	"slices"

	"gander/backend/office/markdown"
)

// A fill is a coloured area that may lie behind the cells of a table.
type fill struct {
	box
	// shade is the name of its colour, which is empty for white.
	shade string
	// order counts the objects that are drawn before it.
	order int
}

// addFills notes the rectangles that a path fills, also those with round corners.
func (c *pageContent) addFills(o *object) {
	if !o.isFilled || o.colour.alpha < minContrast {
		return
	}
	areas := slices.DeleteFunc(slices.Clone(o.parts), isThin)
	if o.isCurved && o.segments <= maxFrameSegments {
		areas = []box{o.box}
	}
	// One rectangle within another makes a frame.
	if len(areas) == 2 && (areas[0].contains(areas[1]) || areas[1].contains(areas[0])) {
		return
	}
	shade := o.colour.onPaper().name()
	if shade == "white" {
		shade = ""
	}
	for _, area := range areas {
		c.fills.add(area, fill{box: area, shade: shade, order: o.order})
	}
}

// onPaper returns how a colour that may be translucent looks on white.
func (c colour) onPaper() colour {
	blend := func(channel int) int { return 255 - (255-channel)*c.alpha/255 }
	return colour{red: blend(c.red), green: blend(c.green), blue: blend(c.blue), alpha: 255}
}

// shadesOf returns the shades of a row's cells. A fill behind the whole table sets no cell apart.
func (l *layout) shadesOf(r row, columns []box, wholeTable box) []string {
	shades := make([]string, len(r))
	first := slices.Concat(r...)[0]
	for x, cell := range r {
		place := point{columns[x].centre().x, first.centre().y}
		if len(cell) > 0 {
			place = cell[0].centre()
		}
		top := fill{order: -1}
		for f := range l.fills.touching(boxAround(place, place)) {
			if f.order > top.order && !f.grown(l.size/2).contains(wholeTable) && !isHighlight(f, cell) {
				top = f
			}
		}
		// An empty cell with a small shape in it is not shaded.
		if len(cell) > 0 || top.width() >= columns[x].width() {
			shades[x] = top.shade
		}
	}
	return shades
}

// isHighlight reports whether a fill is already marked as the highlight of words in a cell.
func isHighlight(f fill, cell []*phrase) bool {
	return len(cell) > 0 && f.shade != "" &&
		slices.ContainsFunc(cell[0].spans, func(span markdown.Span) bool { return span.Highlight == f.shade })
}

// dropStripes clears a shade that every other row has. A row of another colour may stand in the place of a stripe,
// and a long table may break the pattern here and there.
func dropStripes(rows [][]markdown.Cell) {
	const leastInLongTable = 5
	shades := make([]string, len(rows))
	// alternating counts, by shade, the rows that have it again after one that has not.
	alternating := map[string]int{}
	// byParity counts the even and the odd rows by their shades.
	byParity := [2]map[string]int{{}, {}}
	for y, cells := range rows {
		if cells[0].Shade == cells[len(cells)-1].Shade {
			shades[y] = cells[0].Shade
		}
		// The first row on a page often lacks its stripe.
		if y > 0 || shades[y] != "" {
			byParity[y%2][shades[y]]++
		}
		if y >= 2 && shades[y] == shades[y-2] && shades[y] != shades[y-1] {
			alternating[shades[y]]++
		}
	}
	for y, shade := range shades {
		total := byParity[y%2][shade]
		// Two rows in the colour of a signal may alternate by chance.
		isRegular := byParity[y%2][""] == 0 && 4*total > len(rows) && (total > 2 || total == 2 && !isSignal(shade))
		isFrequent := alternating[shade] >= leastInLongTable && 3*alternating[shade] >= len(rows)
		isBetweenStripes := y > 0 && y+1 < len(rows) && shades[y-1] == shade && shades[y+1] == shade
		if (isRegular || isFrequent) && shade != "red" && !isBetweenStripes {
			clearShade(rows[y], shade)
		}
	}
}

// dropHeaderShades clears the shades of a header, unless they set a few of its cells apart.
func dropHeaderShades(header []markdown.Cell) {
	if 2*count(header, func(cell markdown.Cell) bool { return cell.Shade != "" }) > len(header) {
		for x := range header {
			header[x].Shade = ""
		}
	}
}

func clearShade(cells []markdown.Cell, shade string) {
	for x := range cells {
		if cells[x].Shade == shade {
			cells[x].Shade = ""
		}
	}
}
