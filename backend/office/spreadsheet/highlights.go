package spreadsheet

import (
	"fmt"
	"slices"
	"strings"
)

// highlights gathers the cells that stand out by their look, row by row, into as few ranges as it can.
type highlights struct {
	// looks keeps the order in which the looks were met.
	looks []*highlight
	index map[look]*highlight
	// inRow holds the looks that the current row has, and filled counts its cells with text.
	inRow  []*highlight
	filled int
	// allFilled counts the cells with text in all rows.
	allFilled int
	// header is the number of the first row that has several cells with text.
	header int
	// inRange is set if only some cells are read, which cannot show what is usual in the sheet.
	inRange bool
}

// A highlight is the cells that have one look.
type highlight struct {
	look
	areas []Area
	// latest holds the index of the last area for each pair of left and right edges, since the next row may extend it.
	latest map[[2]int]int
	// columns holds those of the current row that have the look, and filled counts the ones with text.
	columns           []int
	filled, allFilled int
}

// maxHighlightAreas bounds the memory for one look. Far fewer are listed.
const maxHighlightAreas = 100_000

func (h *highlights) addCell(column int, style *cellStyle, hasText bool) {
	looks := style.emptyLooks
	if hasText {
		looks = style.looks
		h.filled++
	}
	for _, l := range looks {
		one := h.index[l]
		if one == nil {
			if h.index == nil {
				h.index = map[look]*highlight{}
			}
			one = &highlight{look: l, latest: map[[2]int]int{}}
			h.index[l] = one
			h.looks = append(h.looks, one)
		}
		if len(one.columns) == 0 {
			h.inRow = append(h.inRow, one)
		}
		one.columns = append(one.columns, column)
		if hasText {
			one.filled++
		}
	}
}

// endRow turns the cells that were added into ranges. A look that all of a row's texts have marks the row.
func (h *highlights) endRow(number int) {
	for _, one := range h.inRow {
		if h.filled > 1 && one.filled == h.filled {
			one.extend(wholeSheet.Left, wholeSheet.Right, number)
		} else {
			one.extendByColumns(number)
		}
		one.allFilled += one.filled
		one.columns = one.columns[:0]
		one.filled = 0
	}
	if h.header == 0 && h.filled > 1 {
		h.header = number
	}
	h.allFilled += h.filled
	h.inRow = h.inRow[:0]
	h.filled = 0
}

// extendByColumns adds each stretch of neighbouring columns in the current row.
func (h *highlight) extendByColumns(row int) {
	first := 0
	for i, column := range h.columns {
		if i+1 == len(h.columns) || h.columns[i+1] != column+1 {
			h.extend(h.columns[first], column, row)
			first = i + 1
		}
	}
}

func (h *highlight) extend(left, right, row int) {
	edges := [2]int{left, right}
	if at, found := h.latest[edges]; found && h.areas[at].Bottom == row-1 {
		h.areas[at].Bottom = row
	} else if len(h.areas) < maxHighlightAreas {
		h.latest[edges] = len(h.areas)
		h.areas = append(h.areas, Area{Left: left, Top: row, Right: right, Bottom: row})
	}
}

// describe adds a remark such as "[Yellow fill: rows 3, 7-9; B12]" for each look that marks something.
func (h *highlights) describe(sheet *Sheet) {
	marking := slices.DeleteFunc(slices.Clone(h.looks), h.isPlain)
	shades := map[string]int{}
	for _, one := range marking {
		shades[one.name]++
	}
	for _, one := range marking[:min(len(marking), maxListed)] {
		name := capitalised(one.name)
		if shades[one.name] > 1 {
			name += " #" + one.hex
		}
		sheet.Remark(fmt.Sprintf("[%s: %s]", name, describeAreas(one.areas)), one.areas...)
	}
	if len(marking) > maxListed {
		sheet.Remark(fmt.Sprintf("[More colours, which a smaller range would show: %d]", len(marking)-maxListed))
	}
}

// isPlain reports whether a look says nothing: bold that only the headings have, or a font that all rows have.
func (h *highlights) isPlain(one *highlight) bool {
	last := one.areas[len(one.areas)-1]
	isHeading := last.Bottom <= h.header && (last.hasAllColumns() || last.Bottom < h.header)
	const manyCells = 20
	isEverywhere := one.allFilled == h.allFilled && h.allFilled >= manyCells && !strings.HasSuffix(one.name, "fill")
	return !h.inRange && (one.look == boldLook && isHeading || isEverywhere)
}

// describeAreas names the whole rows first, and then the other cells. Stripes are named as such.
func describeAreas(areas []Area) string {
	var rows, cells []Area
	for _, area := range areas {
		if area.hasAllColumns() {
			rows = append(rows, area)
		} else {
			cells = append(cells, area)
		}
	}
	var names []string
	for i := 0; i < len(rows); i++ {
		const minStripes = 5
		switch stripes := countStripes(rows[i:]); {
		case stripes >= minStripes:
			names = append(names, fmt.Sprintf("%d to %d (every second)", rows[i].Top, rows[i+stripes-1].Top))
			i += stripes - 1
		case rows[i].Top == rows[i].Bottom:
			names = append(names, fmt.Sprint(rows[i].Top))
		default:
			names = append(names, fmt.Sprintf("%d-%d", rows[i].Top, rows[i].Bottom))
		}
	}
	var parts []string
	if len(rows) == 1 && rows[0].Top == rows[0].Bottom {
		parts = append(parts, "row "+names[0])
	} else if len(rows) > 0 {
		parts = append(parts, "rows "+listOf(names))
	}
	if len(cells) > 0 {
		parts = append(parts, listAreas(cells))
	}
	return strings.Join(parts, "; ")
}

// countStripes counts the single rows at the start of a list that lie two apart.
func countStripes(rows []Area) (count int) {
	for count < len(rows) && rows[count].Top == rows[count].Bottom && rows[count].Top == rows[0].Top+2*count {
		count++
	}
	return count
}

// capitalised is for Gander's own English words, which start with an ASCII letter.
func capitalised(words string) string { return strings.ToUpper(words[:1]) + words[1:] }
