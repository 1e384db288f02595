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

// A figure gathers the values of one column in one group.
type figure struct {
	count    int
	sum      decimal.Decimal
	min, max value
}

func (f *figure) add(plain string, as class) {
	if plain == "" {
		return
	}
	v := newValue(plain, as)
	f.count++
	if as == numbers {
		f.sum = f.sum.Add(v.number)
	}
	if f.count == 1 || v.compare(f.min) < 0 {
		f.min = v
	}
	if f.count == 1 || v.compare(f.max) > 0 {
		f.max = v
	}
}

// result is empty where there was nothing to work on, since that is not a zero.
func (f *figure) result(op string) value {
	switch {
	case op == "count":
		return numberValue(decimal.NewFromInt(int64(f.count)))
	case f.count == 0:
		return value{}
	case op == "min":
		return f.min
	case op == "max":
		return f.max
	case op == "mean":
		places := max(-f.sum.Exponent(), 0)
		mean := f.sum.DivRound(decimal.NewFromInt(int64(f.count)), places+4)
		for !mean.Equal(mean.Round(places)) {
			places++
		}
		return numberValue(mean.Round(places))
	}
	return numberValue(f.sum)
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
		name, figures, err := t.total(total, rows, groupOf, len(out.rows))
		if err != nil {
			return output{}, err
		}
		out.names = append(out.names, name)
		for g := range figures {
			out.rows[g] = append(out.rows[g], figures[g].result(total.Op))
		}
	}
	slices.SortFunc(out.rows, func(a, b []value) int { return slices.CompareFunc(a, b, value.compare) })
	return out, nil
}

// group returns each group's labels, and for each row the place of its group.
func (t *table) group(rows []int) (out output, groupOf []int, _ error) {
	groupOf = make([]int, len(t.rows))
	if len(t.query.GroupBy) == 0 {
		return output{rows: [][]value{nil}}, groupOf, nil
	}
	var labels []func(row int) value
	dated := false
	for _, name := range t.query.GroupBy {
		column, err := find(t.names, name)
		if err != nil {
			return output{}, nil, err
		}
		as := t.class(column)
		label, err := t.shown(column, as, rows, t.query.Period)
		if err != nil {
			return output{}, nil, err
		}
		out.names = append(out.names, t.names[column])
		labels = append(labels, label)
		dated = dated || as == dates
	}
	if t.query.Period != "" && !dated {
		return output{}, nil, errors.New(
			"period needs a column of dates in group_by, and none of those holds dates; a count of days such as 45296 is not taken for one",
		)
	}
	places := map[string]int{}
	var key []byte
	values := make([]value, len(labels))
	for _, i := range rows {
		key = key[:0]
		for n, label := range labels {
			values[n] = label(i)
			key = append(append(key, values[n].key()...), 0)
		}
		place, known := places[string(key)]
		if !known {
			place = len(out.rows)
			places[string(key)] = place
			out.rows = append(out.rows, slices.Clone(values))
		}
		groupOf[i] = place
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
				t.note(
					"Values of %q that are written differently are separate groups, such as %q and %q.",
					name,
					first,
					row[n],
				)
				break
			}
		}
	}
}

func (t *table) total(total Total, rows, groupOf []int, groups int) (name string, _ []figure, _ error) {
	figures := make([]figure, groups)
	if total == (Total{Op: "count"}) {
		for _, i := range rows {
			figures[groupOf[i]].count++
		}
		return "count", figures, nil
	}
	column, err := find(t.names, total.Column)
	if err != nil {
		return "", nil, err
	}
	name = total.Op + " of " + t.names[column]
	if total.Op == "count" {
		for _, i := range rows {
			if t.rows[i].At(column) != (spreadsheet.Cell{}) {
				figures[groupOf[i]].count++
			}
		}
		return name, figures, nil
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
		figures[groupOf[i]].add(values[i], as)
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
	return name, figures, nil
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

// noteCurrencies warns if a group has more than one, by the cells' signs or by a column of currencies.
func (t *table) noteCurrencies(column int, rows, groupOf []int) {
	beside := slices.IndexFunc(t.names, func(name string) bool { return slices.Contains(currencyHeaders, fold(name)) })
	counts := map[string]int{}
	ofGroup := map[int]string{}
	mixed := false
	for _, i := range rows {
		number, unit := readNumber(t.rows[i].At(column).Text)
		if unit == "" && beside >= 0 {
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
	if list := strings.Join(parts[:min(len(parts), 20)], ", "); mixed {
		t.note("The column %q mixes currencies, and nothing was converted: %s.", t.names[column], list)
	} else if len(parts) > 0 {
		t.note("Values of %q: %s.", t.names[column], list)
	}
}
