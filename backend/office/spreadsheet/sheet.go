package spreadsheet

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/xuri/excelize/v2"

	"gander/backend/office/reading"
)

// maxCells is how many cells a table may have.
const maxCells = 20_000_000

// A Sheet is the cells of a CSV file, of one sheet of a workbook, or of a table in another document.
// Its zero value is an empty sheet, which [Sheet.Add] fills.
type Sheet struct {
	Name   string
	Hidden bool
	// Rows has no row that is empty, and no row ends in an empty cell.
	Rows []Row
	// Notes are sentences on what was left out or may mislead.
	Notes []string
	// Merged holds the cells that span several rows or columns.
	Merged []Area
	// Others holds the names of the file's other sheets of cells that are not hidden.
	Others []string

	width         int
	hiddenColumns map[int]bool
	// marks holds what is shown after a cell's text, such as a comment.
	marks map[position]string
	// comments holds those of the marks that are comments or replies.
	comments map[position]string
	// remarks holds what is shown below the cells.
	remarks []remark
	// declaredTables holds the tables that the workbook itself declares.
	declaredTables []Table
	// names holds the named ranges of the whole workbook.
	names   []namedRange
	isChart bool
}

// A position is a cell by its column, from 0, and the number of its row.
type position struct{ column, row int }

// A remark describes something that lies in some areas. It is shown when one of them is read, or always if it has none.
type remark struct {
	text  string
	areas []Area
}

// A Row has the number that a spreadsheet program shows beside it.
type Row struct {
	Number int
	Cells  []Cell
	Hidden bool
	// Struck is set if the whole text of some cell is struck through.
	Struck bool
}

// At returns a cell by its column, from 0.
func (r Row) At(column int) Cell {
	if column < len(r.Cells) {
		return r.Cells[column]
	}
	return Cell{}
}

// Filled counts the cells that are not empty.
func (r Row) Filled() (count int) {
	for _, cell := range r.Cells {
		if cell != (Cell{}) {
			count++
		}
	}
	return count
}

// trimmed returns the row without the empty cells at its end.
func (r Row) trimmed() Row {
	for len(r.Cells) > 0 && r.Cells[len(r.Cells)-1] == (Cell{}) {
		r.Cells = r.Cells[:len(r.Cells)-1]
	}
	return r
}

// A Cell has the text that the user sees.
type Cell struct {
	Text string
	// Value is what a workbook holds behind the text: a date such as 2024-03-31, or a number such as -1234.5,
	// which for 15% is 15 and for 8:30 is 8.5. It is empty for any other cell.
	Value string
}

// IsDate reports whether the value is a date.
func (c Cell) IsDate() bool { return len(c.Value) == len("2006-01-02") && c.Value[4] == '-' }

var errorValues = strings.Fields(`#N/A #DIV/0! #VALUE! #REF! #NAME? #NUM! #NULL! #SPILL! #CALC!
	#FIELD! #BLOCKED! #CONNECT! #BUSY! #UNKNOWN! #GETTING_DATA`)

// IsError reports whether the cell shows one of Excel's errors, such as #N/A.
func (c Cell) IsError() bool {
	return strings.HasPrefix(c.Text, "#") && slices.Contains(errorValues, c.Text)
}

// Add appends a row, unless it is empty. Rows come in the order of their numbers.
// It fails with [reading.ErrTooLarge] once the sheet is over a limit.
func (s *Sheet) Add(row Row) error {
	row = row.trimmed()
	if len(row.Cells) > 0 {
		s.Rows = append(s.Rows, row)
		s.width = max(s.width, len(row.Cells))
	}
	return checkSize(len(s.Rows), s.width)
}

// checkSize counts short rows in full, since a table made of them is filled up.
func checkSize(rows, columns int) error {
	if rows > reading.MaxRows || columns > excelize.MaxColumns || rows*columns > maxCells {
		const limits = "%w: a table may have %d rows, %d columns and %d cells"
		return fmt.Errorf(limits, reading.ErrTooLarge, reading.MaxRows, excelize.MaxColumns, maxCells)
	}
	return nil
}

// HideColumn records that the user does not see a column, from 0.
func (s *Sheet) HideColumn(column int) {
	if s.hiddenColumns == nil {
		s.hiddenColumns = map[int]bool{}
	}
	s.hiddenColumns[column] = true
}

// Mark adds something to show after a cell's text, such as "[Comment by Ann: Paid]". A query does not take it for
// part of the value.
func (s *Sheet) Mark(column, row int, mark string) {
	if s.marks == nil {
		s.marks = map[position]string{}
		s.comments = map[position]string{}
	}
	at := position{column, row}
	s.marks[at] = joinWords(s.marks[at], mark)
	if strings.HasPrefix(mark, "[Comment") || strings.HasPrefix(mark, "[Reply") {
		s.comments[at] = joinWords(s.comments[at], mark)
	}
}

// CommentsIn returns the marks of the comments on some columns, from 0, by the number of their row.
func (s *Sheet) CommentsIn(left, right int) map[int]string {
	byColumn := func(a, b position) int { return a.column - b.column }
	byRow := map[int]string{}
	for _, at := range slices.SortedFunc(maps.Keys(s.comments), byColumn) {
		if left <= at.column && at.column <= right {
			byRow[at.row] = joinWords(byRow[at.row], s.comments[at])
		}
	}
	return byRow
}

// Remark adds a block to show below the cells when one of the areas is read. With no areas it is always shown.
func (s *Sheet) Remark(text string, areas ...Area) {
	s.remarks = append(s.remarks, remark{text, areas})
}

// joinWords puts a space between two texts, unless one is empty.
func joinWords(first, second string) string {
	if first == "" || second == "" {
		return first + second
	}
	return first + " " + second
}

// rowIndex returns the index of the first row whose number is at least the given one, and whether it is that one.
func rowIndex(rows []Row, number int) (int, bool) {
	return slices.BinarySearchFunc(rows, number, func(row Row, number int) int { return row.Number - number })
}

// RowsIn returns the rows that have something in an area. Their cells start with the area's first column.
func (s *Sheet) RowsIn(area Area) []Row {
	first, _ := rowIndex(s.Rows, area.Top)
	end, _ := rowIndex(s.Rows, area.Bottom+1)
	if area.Left == 0 && area.Right >= s.width-1 {
		return s.Rows[first:end:end]
	}
	var rows []Row
	for _, row := range s.Rows[first:end] {
		row.Cells = row.Cells[min(area.Left, len(row.Cells)):min(area.Right+1, len(row.Cells))]
		row = row.trimmed()
		if len(row.Cells) > 0 {
			row.Cells = slices.Clip(row.Cells)
			rows = append(rows, row)
		}
	}
	return rows
}
