package table

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"gander/backend/office/spreadsheet"
)

// A class is what a cell holds, or most cells of a column.
type class int

const (
	texts class = iota
	numbers
	dates
)

const (
	// classSample is how many cells are looked at to tell what a column holds.
	classSample = 1000
	// maxNamed is how many rows a note names.
	maxNamed = 5
)

func classOf(cell spreadsheet.Cell) class {
	number, _ := readNumber(cell.Text)
	switch {
	case cell.IsDate():
		return dates
	case cell.Value != "":
		return numbers
	case readDate(cell.Text, false).fits():
		return dates
	case len(cell.Text) > 1 && cell.Text[0] == '0' && allDigits(cell.Text):
		// Digits with a leading zero are a code, in which the zero matters.
		return texts
	case number.fits():
		return numbers
	}
	return texts
}

// class returns what a column holds. It goes by the cells that are numbers or dates, unless most cells are text.
func (t *table) class(column int) class {
	var counts [3]int
	for i, seen := 0, 0; i < len(t.rows) && seen < classSample; i++ {
		if cell := t.rows[i].At(column); cell != (spreadsheet.Cell{}) && !cell.IsError() {
			counts[classOf(cell)]++
			seen++
		}
	}
	switch {
	case counts[texts] > counts[numbers]+counts[dates] || counts[numbers]+counts[dates] == 0:
		return texts
	case counts[dates] > counts[numbers]:
		return dates
	}
	return numbers
}

// values returns a column in plain form, with "" for each cell that is not of the class.
func (t *table) values(column int, as class) ([]string, error) {
	values, err := t.readColumn(column, as)
	if err == nil && as == numbers {
		t.applySides(column, values)
	}
	return values, err
}

// readColumn reads a cell that fits both ways as the others in its column are read.
func (t *table) readColumn(column int, as class) ([]string, error) {
	read := func(cell string) readings {
		both, _ := readNumber(cell)
		return both
	}
	kind := KindDecimal
	// The query may name one of the two ways. Otherwise told is -1.
	told := slices.Index([]string{".", ","}, t.query.Decimal)
	if as == dates {
		read = func(cell string) readings { return readDate(cell, t.query.Dates == "ymd") }
		kind = KindDates
		told = slices.Index([]string{"dmy", "mdy"}, t.query.Dates)
	}
	ways := [2][]string{make([]string, len(t.rows)), make([]string, len(t.rows))}
	// Each proof is a cell that fits only that way, and doubtful is the first cell that differs between the ways.
	var proof [2]string
	doubtful := ""
	for i, row := range t.rows {
		cell := row.At(column)
		var both readings
		switch {
		case cell.Value == "":
			both = read(cell.Text)
		case cell.IsDate() == (as == dates):
			both = readings{cell.Value, cell.Value}
		case as == dates:
			// A number such as 20240331 may stand for a date.
			both = read(cell.Value)
		}
		switch {
		case both[0] == both[1]:
		case both[1] == "":
			proof[0] = cell.Text
		case both[0] == "":
			proof[1] = cell.Text
		default:
			doubtful = cmp.Or(doubtful, cell.Text)
		}
		ways[0][i] = cmp.Or(both[0], both[1])
		ways[1][i] = cmp.Or(both[1], both[0])
	}
	switch {
	case proof[0] != "" && proof[1] != "":
		t.note("The column %q mixes two spellings, as in %q and %q.", t.names[column], proof[0], proof[1])
	case proof[0] != "":
		return ways[0], nil
	case proof[1] != "":
		return ways[1], nil
	}
	if doubtful != "" && told < 0 {
		return nil, &Ambiguity{Column: t.names[column], Sample: doubtful, Kind: kind}
	}
	return ways[max(told, 0)], nil
}

// noteUnread names the cells among these rows that hold something, but not a value.
func (t *table) noteUnread(column int, as class, values []string, rows []int, consequence string) {
	var unread rowList
	for _, i := range rows {
		if cell := t.rows[i].At(column); values[i] == "" && cell.Text != "" && !cell.IsError() {
			unread.add(t.rows[i].Number, cell.Text)
		}
	}
	t.noteErrors(column, rows, consequence)
	if unread.count > 0 {
		expected := map[class]string{numbers: "numbers", dates: "dates"}[as]
		t.note("Cells of %q that are not %s, and %s: %s.", t.names[column], expected, consequence, unread)
	}
}

// noteErrors names the cells among these rows that show an error, such as #N/A.
func (t *table) noteErrors(column int, rows []int, consequence string) {
	var failed rowList
	for _, i := range rows {
		if cell := t.rows[i].At(column); cell.IsError() {
			failed.add(t.rows[i].Number, cell.Text)
		}
	}
	if failed.count > 0 {
		t.note(
			"Cells of %q that show an error in place of their value, and %s: %s.",
			t.names[column],
			consequence,
			failed,
		)
	}
}

// A rowList counts rows for a note, and names the first few.
type rowList struct {
	count int
	first []string
}

func (l *rowList) add(row int, text string) { l.addUpTo(60, row, text) }

// addUpTo adds a row with at most so many characters of its text.
func (l *rowList) addUpTo(length, row int, text string) {
	l.count++
	if l.count <= maxNamed {
		l.first = append(l.first, fmt.Sprintf("row %d %.*q", row, length, text))
	}
}

func (l rowList) String() string {
	if l.count > maxNamed {
		return fmt.Sprintf("%d (the first: %s)", l.count, strings.Join(l.first, ", "))
	}
	return fmt.Sprintf("%d (%s)", l.count, strings.Join(l.first, ", "))
}
