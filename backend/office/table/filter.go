package table

import (
	"fmt"
	"slices"
	"strings"

	"github.com/shopspring/decimal"
)

// filter returns the indexes of the rows that pass all filters.
func (t *table) filter(filters []Filter) ([]int, error) {
	rows := make([]int, len(t.rows))
	for i := range rows {
		rows[i] = i
	}
	for _, filter := range filters {
		passes, err := t.predicate(filter, rows)
		if err != nil {
			return nil, err
		}
		rows = slices.DeleteFunc(rows, func(i int) bool { return !passes(i) })
	}
	return rows, nil
}

// predicate returns a function that reports whether the row at an index passes a filter.
func (t *table) predicate(filter Filter, rows []int) (func(row int) bool, error) {
	column, err := findColumn(t.names, filter.Column)
	if err != nil {
		return nil, err
	}
	wanted := fold(filter.Value)
	text := func(i int) string { return fold(t.rows[i].At(column).Text) }
	if filter.Op == "contains" {
		return func(i int) bool { return strings.Contains(text(i), wanted) }, nil
	}
	as := t.class(column)
	ordered := strings.ContainsAny(filter.Op, "<>")
	if as == texts && ordered && comparer(wanted, numbers) != nil {
		// Compared as text, 9 would be more than 10.
		as = numbers
	}
	compare := comparer(wanted, as)
	if compare == nil && as != texts && ordered {
		const advice = "write a number as -1234.5 and a date as 2024-03-31"
		return nil, fmt.Errorf("%q cannot be compared with the column %q; %s", filter.Value, t.names[column], advice)
	}
	if compare == nil {
		return func(i int) bool { return holds(filter.Op, strings.Compare(text(i), wanted)) }, nil
	}
	values, err := t.values(column, as)
	if err != nil {
		return nil, err
	}
	if filter.Op != "!=" {
		t.noteUnread(column, as, values, rows, "do not pass the filter")
	}
	return func(i int) bool {
		if values[i] == "" {
			return filter.Op == "!="
		}
		return holds(filter.Op, compare(values[i]))
	}, nil
}

// comparer returns a function that compares a value with the wanted one, or nil if that is not clearly of the class.
// A year or a month equals each of its days.
func comparer(wanted string, as class) func(value string) int {
	switch as {
	case numbers:
		both, _ := readNumber(wanted)
		// A value with a comma and no point, such as "1,234", could be meant in two ways.
		isClear := both[0] == both[1] || !strings.Contains(wanted, ",") || strings.Contains(wanted, ".")
		if both[0] != "" && isClear {
			number := decimal.RequireFromString(both[0])
			return func(value string) int { return decimal.RequireFromString(value).Cmp(number) }
		}
	case dates:
		if both := readDate(wanted, false); both.fits() && both[0] == both[1] {
			wanted = both[0]
		} else if len(wanted) != 4 || !allDigits(wanted) {
			return nil
		}
		return func(value string) int { return strings.Compare(value[:min(len(value), len(wanted))], wanted) }
	}
	return nil
}

// holds reports whether an operator accepts the outcome of a comparison, which is -1, 0 or 1.
func holds(op string, order int) bool {
	if op == "!=" {
		return order != 0
	}
	return strings.Contains(op, [...]string{"<", "=", ">"}[order+1])
}
