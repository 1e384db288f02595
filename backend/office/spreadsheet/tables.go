package spreadsheet

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"gander/backend/office/markdown"
)

// A Table is a header and the rows below it. One sheet may have several, below or beside each other.
type Table struct {
	// Name is the one that the workbook gives it, or else the title above it. It may be empty.
	Name string
	Area
	// TotalsRow is the number of the row that the workbook declares to hold the table's totals, or 0.
	TotalsRow int
	// IsDeclared is set if the workbook itself declares the table.
	IsDeclared bool
}

// String returns the table's range, and its name.
func (t Table) String() string {
	if t.Name == "" {
		return t.Area.String()
	}
	return fmt.Sprintf("%s %.60q", t.Area, t.Name)
}

// ListTables names tables for a message.
func ListTables(tables []Table) string {
	names := make([]string, len(tables))
	for i, table := range tables {
		names[i] = table.String()
	}
	return listOf(names)
}

// Tables returns the tables that the workbook declares, and those that can be told by their headers, from the top.
func (s *Sheet) Tables() []Table {
	tables := slices.Clone(s.declaredTables)
	for _, stacked := range stackedTables(s.Rows) {
		for _, table := range s.splitSideways(stacked) {
			if !slices.ContainsFunc(s.declaredTables, func(other Table) bool { return other.Overlaps(table.Area) }) {
				tables = append(tables, table)
			}
		}
	}
	slices.SortStableFunc(tables, func(a, b Table) int { return cmp.Or(a.Top-b.Top, a.Left-b.Left) })
	return tables
}

// A kind is what a cell looks like at a glance.
type kind int

const (
	kindEmpty kind = iota
	kindLabel
	kindDate
	kindFigure
)

// kindOf takes a text for a figure if it has digits and hardly more letters than a currency has.
func kindOf(cell Cell) kind {
	switch {
	case cell.IsDate():
		return kindDate
	case cell.Value != "" || cell.IsError() || cell.Text == noResult:
		return kindFigure
	case cell.Text == "":
		return kindEmpty
	}
	digits, letters := 0, 0
	for _, r := range cell.Text {
		if unicode.IsDigit(r) {
			digits++
		} else if unicode.IsLetter(r) {
			letters++
		}
	}
	// A label such as Q1 starts with its letter. A dash stands in for a figure.
	isShortLabel := letters > 0 && digits <= 2 && unicode.IsLetter(rune(cell.Text[0]))
	if digits > 0 && letters <= 3 && !isShortLabel || digits+letters == 0 && cell.Text != "#" && cell.Text != "%" {
		return kindFigure
	}
	return kindLabel
}

func isFigure(cell Cell) bool { return kindOf(cell) >= kindDate }

// canBeHeader reports whether a row has several labels and no figures, except for months or years above figures.
func canBeHeader(row, next Row) bool {
	for column, cell := range row.Cells {
		switch kindOf(cell) {
		case kindDate:
			if kindOf(next.At(column)) != kindFigure {
				return false
			}
		case kindFigure:
			if !areNeighbouringYears(cell, row.At(column+1)) && !areNeighbouringYears(cell, row.At(max(column-1, 0))) {
				return false
			}
		}
	}
	return row.Filled() > 1
}

func areNeighbouringYears(a, b Cell) bool {
	if len(a.Text) != len("2006") || len(b.Text) != len("2006") {
		return false
	}
	// What is no number counts as 0, which is no year.
	first, _ := strconv.Atoi(a.Text)
	second, _ := strconv.Atoi(b.Text)
	return first > 1900 && first < 2100 && (first-second == 1 || second-first == 1)
}

// sharesLabel reports whether two rows have the same text in some column.
func sharesLabel(a, b Row) bool {
	for column, cell := range a.Cells {
		if cell.Text != "" && strings.EqualFold(cell.Text, b.At(column).Text) {
			return true
		}
	}
	return false
}

// headsFigures reports whether the next row has a number, and a row has a heading above each of its figures.
func headsFigures(row, next Row) (found bool) {
	for column, cell := range next.Cells {
		if isFigure(cell) && row.At(column).Text == "" {
			return false
		}
		found = found || isFigure(cell) && (strings.ContainsFunc(cell.Text, unicode.IsDigit) || cell.Text == noResult)
	}
	return found
}

// repeatsData reports whether a row has, above a figure, a word such as "pending" that stands in for one in the data.
func repeatsData(row, next Row, data []Row) bool {
	const recent = 50
	for column, cell := range row.Cells {
		hasSame := func(other Row) bool { return other.At(column).Text == cell.Text }
		isPlaceholder := slices.Contains([]string{"n/a", "na", "tbd", "tbc", "none"}, strings.ToLower(cell.Text))
		if isFigure(next.At(column)) &&
			(isPlaceholder || slices.ContainsFunc(data[max(len(data)-recent, 0):], hasSame)) {
			return true
		}
	}
	return false
}

// startsTable reports whether a row that can be a header, the first of those below, ends the table above it.
// It does if it follows a gap or a title, or if it is partly the header above. One that is only repeated, as on a new
// page, does not.
func startsTable(above, below []Row, isApart bool) bool {
	header := above[0]
	row := below[0]
	next := below[1]
	isAkin := sharesLabel(row, header)
	if isAkin && isApart {
		return true
	}
	if !isAkin && !isApart || slices.Equal(row.Cells, header.Cells) {
		return false
	}
	// Below rows of text, a lone figure may be chance, and a row with no gap before it may be more of the header.
	followsText := canBeHeader(above[len(above)-1], row)
	isLoneFigure := len(below) > 2 && !headsFigures(row, below[2])
	if followsText && (!isApart || isLoneFigure) {
		return false
	}
	return headsFigures(row, next) && !repeatsData(row, next, above[1:])
}

// rowStep returns the least distance between two rows, which is 2 in a file with an empty line after every row.
func rowStep(rows []Row) int {
	for i := 1; i < len(rows); i++ {
		if rows[i].Number == rows[i-1].Number+1 {
			return 1
		}
	}
	return 2
}

// stackedTables finds the tables that lie below each other.
func stackedTables(rows []Row) (tables []Table) {
	// The current table's header is at this index, and its title at that of title.
	header, title := -1, -1
	finish := func(end int) {
		if header >= 0 && end > header+1 {
			tables = append(tables, tableOf(rows[header:end], itemAt(rows, title)))
		}
	}
	step := rowStep(rows)
	for i := 0; i+1 < len(rows); i++ {
		row := rows[i]
		if !canBeHeader(row, rows[i+1]) {
			continue
		}
		first := i
		for first > header+1 && rows[first-1].Filled() == 1 && !slices.ContainsFunc(rows[first-1].Cells, isFigure) {
			first--
		}
		isApart := first < i || i == 0 || row.Number > rows[i-1].Number+step
		starts := isApart
		if header >= 0 && first > header+1 {
			starts = startsTable(rows[header:first], rows[i:], isApart)
		}
		if starts {
			finish(first)
			header = i
			title = -1
			if first < i {
				title = i - 1
			}
		}
	}
	finish(len(rows))
	return tables
}

// tableOf returns the table that some rows make, under a title that may be an empty row.
func tableOf(rows []Row, title Row) Table {
	area := Area{Left: wholeSheet.Right, Top: rows[0].Number, Bottom: rows[len(rows)-1].Number}
	for _, row := range rows {
		area.Left = min(area.Left, slices.IndexFunc(row.Cells, func(cell Cell) bool { return cell != Cell{} }))
		area.Right = max(area.Right, len(row.Cells)-1)
	}
	return Table{Name: markdown.OneLine(itemAt(title.Cells, len(title.Cells)-1).Text), Area: area}
}

// splitSideways parts a table at its empty columns, where what lies to the right is a table of its own: it starts with
// labels, and either repeats a heading or ends in another row. A column that is only a spacer parts nothing.
func (s *Sheet) splitSideways(whole Table) []Table {
	rows := s.RowsIn(Area{Left: 0, Top: whole.Top, Right: wholeSheet.Right, Bottom: whole.Bottom})
	// The extent of each column is the numbers of its first and last rows with something in it.
	extents := make([]Area, whole.Right+1)
	for _, row := range rows {
		for column, cell := range row.Cells {
			if cell != (Cell{}) {
				extents[column].Top = cmp.Or(extents[column].Top, row.Number)
				extents[column].Bottom = row.Number
			}
		}
	}
	var parts []Table
	for column, extent := range extents {
		if extent.Top == 0 {
			continue
		}
		if len(parts) == 0 || parts[len(parts)-1].Right < column-1 {
			parts = append(parts, Table{Area: Area{Left: column, Top: extent.Top}})
		}
		last := &parts[len(parts)-1]
		last.Area = Area{last.Left, min(last.Top, extent.Top), column, max(last.Bottom, extent.Bottom)}
	}
	tables := parts[:1:1]
	for _, part := range parts[1:] {
		if last := &tables[len(tables)-1]; !standsAlone(part, *last, rows) {
			last.Area = Area{last.Left, min(last.Top, part.Top), part.Right, max(last.Bottom, part.Bottom)}
		} else {
			tables = append(tables, part)
		}
	}
	if len(tables) == 1 {
		return []Table{whole}
	}
	return tables
}

// standsAlone reports whether some columns are a table apart from those to their left.
func standsAlone(right, left Table, rows []Row) bool {
	if right.Left == right.Right || left.Left == left.Right || right.Top == right.Bottom {
		return false
	}
	at, _ := rowIndex(rows, right.Top)
	header := rows[at]
	if kindOf(rows[at+1].At(right.Left)) == kindFigure || kindOf(header.At(right.Left)) != kindLabel {
		return false
	}
	headings := map[string]bool{}
	for column := left.Left; column <= left.Right; column++ {
		headings[header.At(column).Text] = true
	}
	for column := right.Left; column <= right.Right; column++ {
		if text := header.At(column).Text; text != "" && headings[text] {
			return true
		}
	}
	return right.Top != left.Top || right.Bottom != left.Bottom
}
