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
	// How many cells show what a column holds.
	classSample = 1000
	// How many rows a note names.
	maxNamed = 5
)

func classOf(cell spreadsheet.Cell) class {
	switch number, _ := readNumber(cell.Text); {
	case cell.IsDate():
		return dates
	case cell.Value != "":
		return numbers
	case readDate(cell.Text, false).fits():
		return dates
	case len(cell.Text) > 1 && cell.Text[0] == '0' && allDigits(cell.Text): // a code, whose zeros count
		return texts
	case number.fits():
		return numbers
	}
	return texts
}

// class goes by the cells that are numbers or dates, unless they are few.
func (t *table) class(column int) class {
	var counts [3]int
	for i, seen := 0, 0; i < len(t.rows) && seen < classSample; i++ {
		if cell := t.rows[i].At(column); cell != (spreadsheet.Cell{}) {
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
// A cell that fits both ways is read as the others in its column are.
func (t *table) values(column int, as class) ([]string, error) {
	read := func(cell string) reading {
		both, _ := readNumber(cell)
		return both
	}
	kind := KindDecimal
	told := slices.Index([]string{".", ","}, t.query.Decimal)
	if as == dates {
		read = func(cell string) reading { return readDate(cell, t.query.Dates == "ymd") }
		kind = KindDates
		told = slices.Index([]string{"dmy", "mdy"}, t.query.Dates)
	}
	ways := [2][]string{make([]string, len(t.rows)), make([]string, len(t.rows))}
	var proof [2]string
	doubtful := ""
	for i, row := range t.rows {
		cell := row.At(column)
		var both reading
		switch {
		case cell.Value == "":
			both = read(cell.Text)
		case cell.IsDate() == (as == dates):
			both = reading{cell.Value, cell.Value}
		case as == dates:
			both = read(cell.Value) // 20240331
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
		ways[0][i], ways[1][i] = cmp.Or(both[0], both[1]), cmp.Or(both[1], both[0])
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
		return nil, &Ambiguity{t.names[column], doubtful, kind}
	}
	return ways[max(told, 0)], nil
}

// noteUnread names the cells among these rows that hold something, but not a value.
func (t *table) noteUnread(column int, as class, values []string, rows []int, fate string) {
	var unread mentions
	for _, i := range rows {
		if text := t.rows[i].At(column).Text; values[i] == "" && text != "" {
			unread.add(t.rows[i].Number, text)
		}
	}
	if unread.count > 0 {
		t.note(
			"Cells of %q that are not %s, and %s: %s.",
			t.names[column],
			map[class]string{numbers: "numbers", dates: "dates"}[as],
			fate,
			unread,
		)
	}
}

// mentions counts rows, and names the first few.
type mentions struct {
	count int
	first []string
}

func (m *mentions) add(row int, text string) {
	m.count++
	if m.count <= maxNamed {
		m.first = append(m.first, fmt.Sprintf("row %d %.60q", row, text))
	}
}

func (m mentions) String() string {
	if m.count > maxNamed {
		return fmt.Sprintf("%d (the first: %s)", m.count, strings.Join(m.first, ", "))
	}
	return fmt.Sprintf("%d (%s)", m.count, strings.Join(m.first, ", "))
}
