package pdf

import (
	"slices"

	"gander/backend/office/markdown"
)

// maxRemembered is how many tables a later one may continue. Between its parts stand a page's foot and head.
const maxRemembered = 6

// A tableMemory holds the last tables, so that their columns hold across pages and interruptions.
type tableMemory []*table

// place gives a table the columns and header of an earlier one that it continues, and remembers it.
// It reports whether the result is worth writing as a table, which a single row on its own is not.
func (m *tableMemory) place(t *table) bool {
	isContinued := false
	for i, earlier := range slices.Backward(*m) {
		isContinued = t.moveInto(earlier)
		if isContinued {
			*m = slices.Delete(*m, i, i+1)
			break
		}
	}
	if len(t.rows) > 1 || t.header != nil || isContinued {
		*m = append(*m, t)
		*m = (*m)[max(len(*m)-maxRemembered, 0):]
	}
	return len(t.rows) > 1 || isContinued
}

// moveInto moves a table's cells into the columns of an earlier one if they fit there, and reports whether they did.
func (t *table) moveInto(earlier *table) bool {
	hasOwnHeader := t.header != nil || slices.Equal(t.rows[0], earlier.header)
	// Without numbers, the first row may be a header that was not told as one.
	isAlike := near(t.size, earlier.size, t.size/4) && (t.hasNumbers || !earlier.hasNumbers)
	if hasOwnHeader || !isAlike {
		return false
	}
	columns, places, ok := mergeColumns(earlier.columns, t.columns, t.size)
	if !ok || len(t.rows) == 1 && (earlier.header == nil || !t.hasNumbers) {
		return false
	}
	spread := func(cells []markdown.Cell, places []int) []markdown.Cell {
		wide := make([]markdown.Cell, len(columns))
		for i, cell := range cells {
			wide[places[i]] = cell
		}
		return wide
	}
	for i, cells := range t.rows {
		t.rows[i] = spread(cells, places[1])
	}
	t.columns = columns
	if earlier.header != nil && !t.hasCaption {
		t.isHeaderRepeated = true
		t.header = spread(earlier.header, places[0])
		t.rows = slices.Insert(t.rows, 0, t.header)
	}
	return true
}

// mergeColumns lays the columns of two tables over each other. It returns the columns of both together, and the
// places of each table's own among them. It fails unless most of the later ones are aligned with earlier ones, and
// none lies across two.
func mergeColumns(earlier, later []box, size float64) (columns []box, places [2][]int, ok bool) {
	aligned := 0
	for i, j := 0, 0; i < len(earlier) || j < len(later); {
		hasBoth := i < len(earlier) && j < len(later)
		switch {
		case hasBoth && earlier[i].gap(later[j]) < 0:
			if i+1 < len(earlier) && earlier[i+1].gap(later[j]) < 0 ||
				j+1 < len(later) && later[j+1].gap(earlier[i]) < 0 {
				return nil, places, false
			}
			isInside := earlier[i].left <= later[j].left && later[j].right <= earlier[i].right
			if isInside || earlier[i].isAligned(later[j], size) {
				aligned++
			}
			places[0] = append(places[0], len(columns))
			places[1] = append(places[1], len(columns))
			columns = append(columns, earlier[i].union(later[j]))
			i++
			j++
		case j == len(later) || hasBoth && earlier[i].left < later[j].left:
			places[0] = append(places[0], len(columns))
			columns = append(columns, earlier[i])
			i++
		default:
			places[1] = append(places[1], len(columns))
			columns = append(columns, later[j])
			j++
		}
	}
	return columns, places, aligned >= 2 && aligned*3 >= len(later)*2 && len(columns) > 2
}
