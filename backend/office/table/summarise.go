package table

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/shopspring/decimal"

	"gander/backend/office/spreadsheet"
)

// An aggregate gathers the values of one column in one group.
type aggregate struct {
	count    int
	sum      decimal.Decimal
	min, max value
}

func (a *aggregate) add(plain string, as class) {
	if plain == "" {
		return
	}
	v := newValue(plain, as)
	a.count++
	if as == numbers {
		a.sum = a.sum.Add(v.number)
	}
	if a.count == 1 || v.compare(a.min) < 0 {
		a.min = v
	}
	if a.count == 1 || v.compare(a.max) > 0 {
		a.max = v
	}
}

// result returns the outcome of an operation. It is empty where there was nothing to work on, since that is no zero.
func (a *aggregate) result(op string) value {
	switch {
	case op == "count":
		return numberValue(decimal.NewFromInt(int64(a.count)))
	case a.count == 0:
		return value{}
	case op == "min":
		return a.min
	case op == "max":
		return a.max
	case op == "mean":
		places := max(-a.sum.Exponent(), 0)
		mean := a.sum.DivRound(decimal.NewFromInt(int64(a.count)), places+4)
		// The mean gets as few further decimals as it needs, and at most four.
		for !mean.Equal(mean.Round(places)) {
			places++
		}
		return numberValue(mean.Round(places))
	}
	return numberValue(a.sum)
}

// summarise gives a row for each group, in order. With no totals asked for, it counts.
func (t *table) summarise(rows []int) (output, error) {
	out, groupOf, err := t.group(rows)
	if err != nil {
		return output{}, err
	}
	totals := t.query.Totals
	if len(totals) == 0 {
		totals = []Total{{Op: "count"}}
	}
	for _, total := range totals {
		name, aggregates, err := t.total(total, rows, groupOf, len(out.rows))
		if err != nil {
			return output{}, err
		}
		out.names = append(out.names, name)
		for g := range aggregates {
			out.rows[g] = append(out.rows[g], aggregates[g].result(total.Op))
		}
	}
	slices.SortFunc(out.rows, func(a, b []value) int { return slices.CompareFunc(a, b, value.compare) })
	return out, nil
}

// group returns each group's labels, and for each row the index of its group.
func (t *table) group(rows []int) (out output, groupOf []int, _ error) {
	groupOf = make([]int, len(t.rows))
	if len(t.query.GroupBy) == 0 {
		return output{rows: [][]value{nil}}, groupOf, nil
	}
	var labels []func(row int) value
	dated := false
	for _, name := range t.query.GroupBy {
		column, err := findColumn(t.names, name)
		if err != nil {
			return output{}, nil, err
		}
		as := t.class(column)
		label, err := t.formatter(column, as, rows, t.query.Period)
		if err != nil {
			return output{}, nil, err
		}
		out.names = append(out.names, t.names[column])
		labels = append(labels, label)
		dated = dated || as == dates
	}
	if t.query.Period != "" && !dated {
		return output{}, nil, errors.New(
			"period needs a column of dates in group_by, and none of those holds dates; " +
				"a count of days such as 45296 is not taken for one",
		)
	}
	indexes := map[string]int{}
	var key []byte
	values := make([]value, len(labels))
	for _, i := range rows {
		key = key[:0]
		for n, label := range labels {
			values[n] = label(i)
			key = append(append(key, values[n].key()...), 0)
		}
		index, known := indexes[string(key)]
		if !known {
			index = len(out.rows)
			indexes[string(key)] = index
			out.rows = append(out.rows, slices.Clone(values))
		}
		groupOf[i] = index
	}
	t.noteSpellings(out)
	return out, groupOf, nil
}

// noteSpellings names two groups that would be one if their labels were amounts.
func (t *table) noteSpellings(out output) {
	for n, name := range out.names {
		firstOf := map[string]value{}
		for _, row := range out.rows {
			if row[n].class != numbers {
				continue
			}
			first, isKnown := firstOf[row[n].number.String()]
			if !isKnown {
				firstOf[row[n].number.String()] = row[n]
			} else if first.key() != row[n].key() {
				const note = "Values of %q that are written differently are separate groups, such as %q and %q."
				t.note(note, name, first, row[n])
				break
			}
		}
	}
}

// total returns the name of a total's column in the result, and its aggregate for each group.
func (t *table) total(total Total, rows, groupOf []int, groups int) (name string, _ []aggregate, _ error) {
	aggregates := make([]aggregate, groups)
	if total == (Total{Op: "count"}) {
		for _, i := range rows {
			aggregates[groupOf[i]].count++
		}
		return "count", aggregates, nil
	}
	column, err := findColumn(t.names, total.Column)
	if err != nil {
		return "", nil, err
	}
	name = total.Op + " of " + t.names[column]
	if total.Op == "count" {
		t.noteErrors(column, rows, "count all the same")
		for _, i := range rows {
			if t.rows[i].At(column) != (spreadsheet.Cell{}) {
				aggregates[groupOf[i]].count++
			}
		}
		return name, aggregates, nil
	}
	as := numbers
	if (total.Op == "min" || total.Op == "max") && t.class(column) == dates {
		as = dates
	}
	values, err := t.values(column, as)
	if err != nil {
		return "", nil, err
	}
	empty := 0
	for _, i := range rows {
		aggregates[groupOf[i]].add(values[i], as)
		if t.rows[i].At(column) == (spreadsheet.Cell{}) {
			empty++
		}
	}
	t.noteUnread(column, as, values, rows, "are left out")
	if empty > 0 {
		t.note("Empty cells of %q, which are left out: %d.", t.names[column], empty)
	}
	if as == numbers {
		t.noteCurrencies(column, rows, groupOf)
	}
	return name, aggregates, nil
}

var currencyHeaders = []string{
	"currency",
	"ccy",
	"währung",
	"waehrung",
	"devise",
	"moneda",
	"divisa",
	"valuta",
	"moeda",
	"币种",
	"货币",
	"通貨",
	"العملة",
}

// noteCurrencies notes a column's currencies, and warns if a group mixes several.
// It goes by the signs in the cells, or else by a column of currencies.
func (t *table) noteCurrencies(column int, rows, groupOf []int) {
	beside := slices.IndexFunc(t.names, func(name string) bool { return slices.Contains(currencyHeaders, fold(name)) })
	counts := map[string]int{}
	ofGroup := map[int]string{}
	mixed := false
	for _, i := range rows {
		number, unit := readNumber(t.rows[i].At(column).Text)
		if unit == "" && beside >= 0 {
			// A text that is no known currency is counted as it is written.
			unit, _ = readUnit(strings.ToUpper(t.rows[i].At(beside).Text))
		}
		if number.fits() && unit != "" {
			counts[unit]++
			mixed = mixed || ofGroup[groupOf[i]] != "" && ofGroup[groupOf[i]] != unit
			ofGroup[groupOf[i]] = unit
		}
	}
	var parts []string
	for _, unit := range slices.Sorted(maps.Keys(counts)) {
		parts = append(parts, fmt.Sprintf("%d in %s", counts[unit], unit))
	}
	list := strings.Join(parts[:min(len(parts), 20)], ", ")
	if mixed {
		t.note("The column %q mixes currencies, and nothing was converted: %s.", t.names[column], list)
	} else if len(parts) > 0 {
		t.note("Values of %q: %s.", t.names[column], list)
	}
}
