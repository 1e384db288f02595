package markdown

import "slices"

// These stand in the cells that a merged cell covers.
const (
	MergedLeft = "[<]"
	MergedUp   = "[^]"
)

// MergedRemark explains [MergedLeft] and [MergedUp].
const MergedRemark = "In tables, " + MergedLeft + " is merged with the cell to its left, and " + MergedUp + " with the one above."

// A Cell is a cell of a document's table.
type Cell struct {
	Text string
	// Shade is the name of the colour that the cell is filled with, or empty.
	Shade string
}

// IsMerged reports whether the cell is covered by another.
func (c Cell) IsMerged() bool { return c.Text == MergedLeft || c.Text == MergedUp }

// ShadedTable writes a table, and marks the shading that sets a cell or a row apart.
// Stripes, and a shade that a whole column has, are only decoration.
func ShadedTable(rows [][]Cell) string {
	columnShades := sharedByColumns(rows)
	isStriped := hasStripes(rows)
	texts := make([][]string, len(rows))
	for y, row := range rows {
		rowShade := sharedShade(row)
		isRowMarked := false
		for x, cell := range row {
			text := cell.Text
			switch {
			case cell.Shade == "" || cell.IsMerged() || cell.Shade == columnShades[x]:
			case rowShade == "":
				text = "[Shaded " + cell.Shade + "] " + text
			case !isRowMarked && (!isStriped || y == 0):
				text = "[Row shaded " + rowShade + "] " + text
				isRowMarked = true
			}
			texts[y] = append(texts[y], text)
		}
	}
	return Table(texts)
}

// sharedShade returns the shade that all cells have, or "" if they differ.
func sharedShade(cells []Cell) string {
	cells = slices.DeleteFunc(slices.Clone(cells), Cell.IsMerged)
	if len(cells) == 0 || slices.ContainsFunc(cells, func(c Cell) bool { return c.Shade != cells[0].Shade }) {
		return ""
	}
	return cells[0].Shade
}

// sharedByColumns returns, by column, the shade that all of its cells below the first row have.
// The colours of a traffic light are never taken for decoration.
func sharedByColumns(rows [][]Cell) map[int]string {
	shades := map[int]string{}
	if len(rows) < 2 {
		return shades
	}
	// One cell alone makes no pattern, so a table of two rows is taken whole.
	if len(rows) > 2 {
		rows = rows[1:]
	}
	for x := range rows[0] {
		var column []Cell
		for _, row := range rows {
			if x < len(row) {
				column = append(column, row[x])
			}
		}
		if shade := sharedShade(column); !isSignal(shade) {
			shades[x] = shade
		}
	}
	return shades
}

func isSignal(shade string) bool { return slices.Contains([]string{"red", "yellow", "green"}, shade) }

// hasStripes reports whether every other row below the first has one shade.
func hasStripes(rows [][]Cell) bool {
	const leastRows = 5
	if len(rows) < leastRows {
		return false
	}
	for y := 3; y < len(rows); y++ {
		shade := sharedShade(rows[y])
		if shade != sharedShade(rows[y-2]) || isSignal(shade) {
			return false
		}
	}
	return true
}
