package spreadsheet

import (
	"fmt"
	"strings"

	"github.com/xuri/excelize/v2"

	"gander/backend/office/markdown"
	"gander/backend/office/reading"
)

// maxCells is how many cells a table may have.
const maxCells = 20_000_000

// A Sheet is the cells of a CSV file, or of one sheet of a workbook.
type Sheet struct {
	// Rows has none that is empty, and none ends in an empty cell.
	Rows  []Row
	Notes []string
	// Merged holds the cells that span rows.
	Merged []Merge

	calculated, unknown []string // the names of cells with no saved result
	hours               string   // an example of a time, if there is one
	hiddenColumns       map[int]bool
	width               int
}

// A Merge is a cell by its column, from 0, and the numbers of its first and last rows.
type Merge struct{ Column, Top, Bottom int }

// A Row has the number that a spreadsheet program shows beside it.
type Row struct {
	Number int
	Cells  []Cell
	Hidden bool
}

// At returns a cell by its column, from 0.
func (r Row) At(column int) Cell {
	if column < len(r.Cells) {
		return r.Cells[column]
	}
	return Cell{}
}

// A Cell has the text that the user sees.
type Cell struct {
	Text string
	// Value is what a workbook holds behind that: a number such as -1234.5, which for 15% is 15 and for 8:30 is 8.5, or a date such as 2024-03-31.
	Value string
}

// IsDate reports whether the value is a date.
func (c Cell) IsDate() bool { return len(c.Value) == len("2006-01-02") && c.Value[4] == '-' }

// ColumnName returns the letters of a column, from 0.
func ColumnName(column int) string {
	name, _ := excelize.ColumnNumberToName(column + 1) // no sheet here is wider than Excel's
	return name
}

func (s *Sheet) add(row Row) error {
	for len(row.Cells) > 0 && row.Cells[len(row.Cells)-1] == (Cell{}) {
		row.Cells = row.Cells[:len(row.Cells)-1]
	}
	if len(row.Cells) > 0 {
		s.Rows = append(s.Rows, row)
		s.width = max(s.width, len(row.Cells))
	}
	// Short rows count in full, since a table made of them is filled up.
	if len(s.Rows) > reading.MaxRows || s.width > excelize.MaxColumns || len(s.Rows)*s.width > maxCells {
		return fmt.Errorf(
			"%w: a table may have %d rows, %d columns and %d cells",
			reading.ErrTooLarge,
			reading.MaxRows,
			excelize.MaxColumns,
			maxCells,
		)
	}
	return nil
}

// An area is a range of cells. Its columns count from 0 and its rows from 1.
type area struct{ left, top, right, bottom int }

// ParseArea takes A1:D50, B7, A:D and 10:50.
func ParseArea(written string) (area, error) {
	whole := area{0, 1, excelize.MaxColumns - 1, reading.MaxRows}
	if written == "" {
		return whole, nil
	}
	from, to, isRange := strings.Cut(strings.NewReplacer("$", "", " ", "").Replace(written), ":")
	if !isRange {
		to = from
	}
	corner := func(name string, column, row *int) bool {
		letters := strings.TrimRight(name, "0123456789")
		number, err := excelize.ColumnNameToNumber(letters)
		if letters != "" {
			*column = number - 1
		}
		_, _ = fmt.Sscanf(name[len(letters):], "%d", row) // without digits it is the whole column
		return name != "" && (err == nil || letters == "")
	}
	if !corner(from, &whole.left, &whole.top) || !corner(to, &whole.right, &whole.bottom) || whole.left > whole.right ||
		whole.top > whole.bottom {
		return area{}, fmt.Errorf("%q is not a range such as A1:D50", written)
	}
	return whole, nil
}

// content has the rows' numbers and the columns' letters, by which a cell can be named.
func (s *Sheet) content(within area, selection reading.Selection) (content reading.Content) {
	var rows []Row
	used := make([]bool, s.width)
	hiddenRows := 0
	notes := s.Notes
	for _, row := range s.Rows {
		if row.Number < within.top || row.Number > within.bottom {
			continue
		}
		if row.Hidden {
			hiddenRows++
			continue
		}
		if len(rows) == selection.RowLimit() {
			notes = append(notes, "There are more rows.")
			if selection.UpTo == 0 {
				notes = append(
					notes,
					fmt.Sprintf(reading.ReadOn+"range %d:%d.", row.Number, row.Number+reading.MaxShownRows-1),
				)
			}
			content.Partial = true
			break
		}
		rows = append(rows, row)
		for column, cell := range row.Cells {
			used[column] = used[column] || cell.Text != "" && within.left <= column && column <= within.right
		}
	}
	var columns []int
	var hiddenColumns []string
	grid := [][]string{{""}}
	for column := range used {
		if used[column] && s.hiddenColumns[column] {
			hiddenColumns = append(hiddenColumns, ColumnName(column))
		} else if used[column] {
			columns = append(columns, column)
			grid[0] = append(grid[0], ColumnName(column))
		}
	}
	for _, row := range rows {
		line := []string{fmt.Sprint(row.Number)}
		for _, column := range columns {
			line = append(line, row.At(column).Text)
		}
		grid = append(grid, line)
	}
	if hiddenRows > 0 {
		notes = append(notes, fmt.Sprintf("Hidden rows left out: %d.", hiddenRows))
	}
	if len(hiddenColumns) > 0 {
		notes = append(notes, fmt.Sprintf("Hidden columns left out: %s.", strings.Join(hiddenColumns, ", ")))
	}
	content.Text = "(No cells are filled.)"
	if len(columns) > 0 {
		content.Text = markdown.Table(grid)
	}
	content.Text = markdown.JoinBlocks(content.Text, markdown.Remarks(notes...))
	return content
}
