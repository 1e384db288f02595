package table

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"github.com/shopspring/decimal"
)

// A value is a cell of the result.
type value struct {
	class  class
	text   string
	number decimal.Decimal
}

func numberValue(number decimal.Decimal) value { return value{class: numbers, number: number} }

func newValue(plain string, as class) value {
	if as == numbers {
		return numberValue(decimal.RequireFromString(plain))
	}
	return value{class: as, text: plain}
}

// String keeps the decimals that the file has, so that 1.50 stays 1.50.
func (v value) String() string {
	if v.class == numbers {
		return v.number.StringFixed(max(-v.number.Exponent(), 0))
	}
	return v.text
}

// key is the same for values that belong in one group. 5 and 5.00 do, but 1.1 and 1.10 may be two sections or versions.
func (v value) key() string {
	if v.class == numbers && v.number.IsInteger() {
		return v.number.String()
	}
	return fold(v.String())
}

// compare puts numbers and dates before text.
func (v value) compare(other value) int {
	if v.class == numbers && other.class == numbers {
		return v.number.Cmp(other.number)
	}
	return cmp.Or(cmp.Compare(other.class, v.class), strings.Compare(fold(v.text), fold(other.text)))
}

// An output is a result that can still be sorted.
type output struct {
	names []string
	rows  [][]value
}

func (o output) sort(by string, descending bool) error {
	if by == "" {
		if descending {
			slices.Reverse(o.rows)
		}
		return nil
	}
	column, err := findColumn(o.names, by)
	if err != nil {
		// "Amount" will do for "sum of Amount".
		isTotalOf := func(name string) bool { return strings.HasSuffix(fold(name), " of "+fold(by)) }
		column = slices.IndexFunc(o.names, isTotalOf)
		if column < 0 {
			return err
		}
	}
	slices.SortStableFunc(o.rows, func(a, b []value) int {
		// Text stays after numbers and dates in either direction.
		if descending && a[column].class == b[column].class {
			a, b = b, a
		}
		return a[column].compare(b[column])
	})
	return nil
}

func (o output) texts() [][]string {
	rows := make([][]string, len(o.rows))
	for i, row := range o.rows {
		for _, cell := range row {
			rows[i] = append(rows[i], cell.String())
		}
	}
	return rows
}

// formatter returns a function that gives a column's value in each row, as it appears in the result.
// A cell that is not of the class stays as it is written.
func (t *table) formatter(column int, as class, rows []int, period string) (func(row int) value, error) {
	written := func(i int) value { return value{text: t.rows[i].At(column).Text} }
	if as == texts {
		t.noteErrors(column, rows, "are shown as written")
		return written, nil
	}
	values, err := t.values(column, as)
	if err != nil {
		return written, err
	}
	t.noteUnread(column, as, values, rows, "are shown as written")
	length := map[string]int{"year": len("2006"), "month": len("2006-01")}[period]
	return func(i int) value {
		if values[i] == "" {
			return written(i)
		}
		if as == dates && length > 0 {
			return newValue(values[i][:length], as)
		}
		return newValue(values[i], as)
	}, nil
}

// list returns whole rows. An unclear column is worth a question only if the order depends on it.
func (t *table) list(rows []int) (output, error) {
	if t.query.SortBy == "" && !t.query.Descending && t.query.Limit > 0 && len(rows) > t.query.Limit {
		t.uncut = len(rows)
		rows = rows[:t.query.Limit]
	}
	out := output{names: t.names, rows: make([][]value, len(rows))}
	for column, name := range t.names {
		as := t.class(column)
		show, err := t.formatter(column, as, rows, "")
		if _, unclear := errors.AsType[*Ambiguity](err); unclear && fold(name) != fold(t.query.SortBy) {
			t.note("The column %q can be read in two ways, and is shown as written.", name)
		} else if err != nil {
			return output{}, err
		}
		if as == numbers {
			t.noteCurrencies(column, rows, make([]int, len(t.rows)))
		}
		for n, i := range rows {
			out.rows[n] = append(out.rows[n], show(i))
		}
	}
	return out, nil
}
