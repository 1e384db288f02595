package table

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"gander/backend/office/spreadsheet"
)

// headerSearch is the number of rows in which the header is looked for.
const headerSearch = 100

var (
	errEmpty  = errors.New("the table is empty")
	errNoData = errors.New("the table has no rows below its header")
)

// A table is the rows of data in a sheet, under one query.
type table struct {
	names []string
	rows  []spreadsheet.Row
	// left is the sheet's column, from 0, with which the rows start.
	left int
	// declaredTotals holds the numbers of the rows that the workbook declares to be totals.
	declaredTotals []int
	// comments holds the comments on the table's cells, by the number of their row.
	comments map[int]string
	query    Query
	notes    []string
	// uncut is how many rows the result had before its limit, if that cut it.
	uncut int
}

func newTable(sheet *spreadsheet.Sheet, written string, query Query) (*table, error) {
	t := &table{query: query, notes: sheet.Notes}
	rows, err := t.chooseRows(sheet, written)
	if err != nil {
		return nil, err
	}
	if len(rows) == 0 {
		return nil, errEmpty
	}
	top := rows[:min(len(rows), headerSearch)]
	at := findHeader(top, query.columnNames())
	var above rowList
	for _, row := range top[:at] {
		above.add(row.Number, joined(row))
	}
	if at > 0 {
		t.note("Rows above the header, which are left out: %s.", above)
	}
	header := top[at]
	t.rows = rows[at+1:]
	if len(t.rows) > 0 && isData(header, t.rows[0]) {
		t.note("There is no header, so the columns are named by letter.")
		header = spreadsheet.Row{}
		t.rows = rows[at:]
	}
	if len(t.rows) == 0 {
		return nil, errNoData
	}
	t.nameColumns(header)
	t.comments = sheet.CommentsIn(t.left, t.left+len(t.names)-1)
	t.fillMerged(sheet.Merged)
	t.dropTotals(header, usualFill(top))
	return t, nil
}

// fillMerged gives a merged label to each of its rows. A number would count twice, unless it names a group.
func (t *table) fillMerged(merged []spreadsheet.Area) {
	compareNumber := func(row spreadsheet.Row, number int) int { return row.Number - number }
	for _, merge := range merged {
		column := merge.Left - t.left
		at, found := slices.BinarySearchFunc(t.rows, merge.Top, compareNumber)
		if !found || column < 0 || column >= len(t.rows[at].Cells) {
			continue
		}
		cell := t.rows[at].Cells[column]
		namesColumn := func(name string) bool { return fold(name) == fold(t.names[column]) }
		if classOf(cell) == numbers && !slices.ContainsFunc(t.query.GroupBy, namesColumn) {
			continue
		}
		for i := at + 1; i < len(t.rows) && t.rows[i].Number <= merge.Bottom; i++ {
			row := &t.rows[i]
			row.Cells = append(row.Cells, make([]spreadsheet.Cell, max(column+1-len(row.Cells), 0))...)
			row.Cells[column] = cell
		}
	}
}

// note adds a sentence to the result's notes, unless it is there already.
func (t *table) note(format string, values ...any) {
	if note := fmt.Sprintf(format, values...); !slices.Contains(t.notes, note) {
		t.notes = append(t.notes, note)
	}
}

// findHeader returns the index of the header among the top rows. It prefers a row with all the names that are wanted.
// Otherwise it takes the first row that is about as full as the data, or a fuller one after that.
func findHeader(top []spreadsheet.Row, wanted []string) int {
	usual := usualFill(top)
	for i, row := range top {
		hasWanted := len(wanted) > 0 && row.Filled() >= min(2, usual) && hasNames(row, wanted)
		if hasWanted && (i == 0 || !isData(top[i-1], row)) {
			return i
		}
	}
	first := slices.IndexFunc(top, func(row spreadsheet.Row) bool { return row.Filled()*3 > usual*2 })
	if first > 0 && first+1 < len(top) && isData(top[first], top[first+1]) &&
		lacksOnlyCorner(top[first-1], top[first]) {
		return first - 1
	}
	// Lines such as "Account;12345" can be as full as the data, but the header after them is wider, and all text.
	widest := 0
	for i := max(first, 0); i < len(top); i++ {
		row := top[i]
		isWider := i > first && len(row.Cells) > widest
		if isWider && row.Filled() >= usual && !slices.ContainsFunc(row.Cells, isValue) {
			return i
		}
		widest = max(widest, len(row.Cells))
	}
	return first
}

// lacksOnlyCorner reports whether a row has a heading above each cell of the next but the first, which names that row.
func lacksOnlyCorner(header, next spreadsheet.Row) bool {
	corner := slices.IndexFunc(next.Cells, func(cell spreadsheet.Cell) bool { return cell.Text != "" })
	if corner < 0 || len(header.Cells) != len(next.Cells) || header.Cells[corner].Text != "" {
		return false
	}
	return !slices.Contains(header.Cells[corner+1:], spreadsheet.Cell{}) && !isData(header, next)
}

// hasNames reports whether each of the names is the text of a cell in a row.
func hasNames(row spreadsheet.Row, names []string) bool {
	for _, name := range names {
		if !slices.ContainsFunc(row.Cells, func(cell spreadsheet.Cell) bool { return fold(cell.Text) == fold(name) }) {
			return false
		}
	}
	return true
}

// usualFill returns the commonest number of filled cells in a row. A title or a footnote does not count.
func usualFill(rows []spreadsheet.Row) int {
	counts := map[int]int{}
	usual := 1
	for _, row := range rows {
		if n := row.Filled(); n > 1 {
			counts[n]++
			if counts[n] >= counts[usual] {
				usual = n
			}
		}
	}
	return usual
}

// isValue reports whether a cell holds a number or a date.
func isValue(cell spreadsheet.Cell) bool { return classOf(cell) != texts }

func joined(row spreadsheet.Row) string {
	var parts []string
	for _, cell := range row.Cells {
		if cell.Text != "" {
			parts = append(parts, cell.Text)
		}
	}
	return strings.Join(parts, " | ")
}

// isData reports whether the first of two rows is data like the second, and so no header.
// A header may have years or months above its numbers.
func isData(first, second spreadsheet.Row) (alike bool) {
	for i, cell := range first.Cells {
		below := second.At(i)
		if cell.Text != "" && below.Text != "" && classOf(cell) != classOf(below) {
			return false
		}
		isYear := len(cell.Text) == 4 && allDigits(cell.Text) && cell.Text >= "1900" && cell.Text <= "2100"
		alike = alike || isValue(cell) && !isYear
	}
	return alike
}

// nameColumns gives each column a name of its own: its letter, if it has none.
func (t *table) nameColumns(header spreadsheet.Row) {
	width := len(header.Cells)
	var long rowList
	for _, row := range t.rows {
		width = max(width, len(row.Cells))
		if len(header.Cells) > 0 && len(row.Cells) > len(header.Cells) {
			long.add(row.Number, joined(row))
		}
	}
	if long.count > 0 {
		t.note("Rows with more cells than the header, whose values may be in the wrong columns: %s.", long)
	}
	seen := map[string]int{}
	for i := range width {
		name := cmp.Or(strings.Join(strings.Fields(header.At(i).Text), " "), spreadsheet.ColumnName(t.left+i))
		seen[fold(name)]++
		if seen[fold(name)] > 1 {
			name = fmt.Sprintf("%s (%d)", name, seen[fold(name)])
		}
		t.names = append(t.names, name)
	}
}

// findColumn returns the index of a column's name, in any letter case.
func findColumn(names []string, name string) (int, error) {
	at := slices.IndexFunc(names, func(other string) bool { return fold(other) == fold(name) })
	if at < 0 {
		return 0, &missingColumn{name: name, names: names}
	}
	return at, nil
}

// maxNamedColumns is how many columns an error names.
const maxNamedColumns = 100

// A missingColumn is the error for a name that no column has.
type missingColumn struct {
	name  string
	names []string
}

func (m *missingColumn) Error() string {
	nearest := spreadsheet.NearestClause(m.name, m.names)
	listed := m.names[:min(len(m.names), maxNamedColumns)]
	return fmt.Sprintf("there is no column %q%s; the columns are %q", m.name, nearest, listed)
}
