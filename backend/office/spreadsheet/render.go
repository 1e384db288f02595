package spreadsheet

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"gander/backend/office/markdown"
	"gander/backend/office/reading"
)

// hiddenSuffix follows the number of a row, the letters of a column or the name of a sheet that the user does not see.
const hiddenSuffix = " (hidden)"

// A view is the part of a sheet that one call shows.
type view struct {
	sheet *Sheet
	// area ends above the first row that the limit kept back.
	area Area
	// withHidden is set for the search, which must not miss what is hidden.
	withHidden bool
	rows       []Row
	columns    []int
	notes      []string
	partial    bool
}

// content returns the cells in an area as a table, with the rows' numbers and the columns' letters by which a cell can
// be named. What else the sheet holds there follows.
func (s *Sheet) content(within Area, selection reading.Selection) (reading.Content, error) {
	v := view{sheet: s, area: within, withHidden: selection.TextOnly, notes: slices.Clone(s.Notes)}
	v.pickRows(selection)
	v.pickColumns()
	if err := checkSize(len(v.rows), len(v.columns)); err != nil {
		return reading.Content{}, err
	}
	text := markdown.JoinBlocks(v.table(), v.remarks(), markdown.Remarks(v.notes...))
	return reading.Content{Text: text, Partial: v.partial}, nil
}

// rowsWithMarks returns the sheet's rows, and an empty one for each row that has only marks.
func (s *Sheet) rowsWithMarks() []Row {
	missing := map[int]Row{}
	for at := range s.marks {
		if _, found := rowIndex(s.Rows, at.row); !found {
			missing[at.row] = Row{Number: at.row}
		}
	}
	if len(missing) == 0 {
		return s.Rows
	}
	rows := slices.AppendSeq(slices.Clone(s.Rows), maps.Values(missing))
	slices.SortFunc(rows, func(a, b Row) int { return a.Number - b.Number })
	return rows
}

func (v *view) pickRows(selection reading.Selection) {
	hidden := 0
	for _, row := range v.sheet.rowsWithMarks() {
		if row.Number < v.area.Top || row.Number > v.area.Bottom {
			continue
		}
		if row.Hidden && !v.withHidden {
			hidden++
			continue
		}
		if len(v.rows) == selection.RowLimit() {
			v.notes = append(v.notes, "There are more rows.")
			if selection.UpTo == 0 {
				last := row.Number + reading.MaxShownRows - 1
				v.notes = append(v.notes, fmt.Sprintf(reading.ReadOn+"range %d:%d.", row.Number, last))
			}
			v.partial = true
			v.area.Bottom = row.Number - 1
			break
		}
		v.rows = append(v.rows, row)
	}
	if hidden > 0 {
		v.notes = append(v.notes, fmt.Sprintf("Hidden rows left out: %d.", hidden))
	}
}

// pickColumns takes the columns in which the chosen rows have something.
func (v *view) pickColumns() {
	used := make([]bool, wholeSheet.Right+1)
	for _, row := range v.rows {
		for column, cell := range row.Cells {
			used[column] = used[column] || cell.Text != ""
		}
	}
	for at := range v.sheet.marks {
		if _, isShown := rowIndex(v.rows, at.row); isShown && at.column >= 0 && at.column < len(used) {
			used[at.column] = true
		}
	}
	var hidden []string
	for column := v.area.Left; column <= v.area.Right; column++ {
		switch {
		case !used[column]:
		case v.sheet.hiddenColumns[column] && !v.withHidden:
			hidden = append(hidden, ColumnName(column))
		default:
			v.columns = append(v.columns, column)
		}
	}
	if len(hidden) > 0 {
		v.notes = append(v.notes, fmt.Sprintf("Hidden columns left out: %s.", strings.Join(hidden, ", ")))
	}
}

func (v *view) table() string {
	if v.sheet.isChart {
		return ""
	}
	if len(v.columns) == 0 {
		return "(No cells are filled.)"
	}
	grid := [][]string{{""}}
	for _, column := range v.columns {
		grid[0] = append(grid[0], withHiddenSuffix(ColumnName(column), v.sheet.hiddenColumns[column]))
	}
	for _, row := range v.rows {
		line := make([]string, 0, len(v.columns)+1)
		line = append(line, withHiddenSuffix(strconv.Itoa(row.Number), row.Hidden))
		for _, column := range v.columns {
			line = append(line, joinWords(row.At(column).Text, v.sheet.marks[position{column, row.Number}]))
		}
		grid = append(grid, line)
	}
	return markdown.Table(grid)
}

func withHiddenSuffix(name string, isHidden bool) string {
	if isHidden {
		return name + hiddenSuffix
	}
	return name
}

// remarks returns what is said about the area, a line for each thing.
func (v *view) remarks() string {
	var lines []string
	// Where only some rows were read, the ends of the tables are not known.
	if v.area == wholeSheet && !v.withHidden {
		if tables := v.sheet.Tables(); len(tables) > max(len(v.sheet.declaredTables), 1) {
			lines = append(lines, "[Separate tables: "+ListTables(tables)+"]")
		}
	}
	merged := slices.DeleteFunc(slices.Clone(v.sheet.Merged), func(area Area) bool { return !area.Overlaps(v.area) })
	if len(merged) > 0 && !v.withHidden {
		lines = append(lines, "[Merged: "+listAreas(merged)+"]")
	}
	for _, remark := range v.sheet.remarks {
		if len(remark.areas) == 0 || slices.ContainsFunc(remark.areas, v.area.Overlaps) {
			lines = append(lines, remark.text)
		}
	}
	// A remark that has a table brings its own empty lines, and one between two of them is enough.
	return strings.TrimSpace(strings.ReplaceAll(strings.Join(lines, "\n"), "\n\n\n", "\n\n"))
}
