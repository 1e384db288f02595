package table

import (
	"slices"
	"strings"
	"unicode"

	"github.com/shopspring/decimal"

	"gander/backend/office/spreadsheet"
)

var totalLabels = []string{
	"total", "totals", "subtotal", "sub-total", "grand total", "sum", "opening balance", "closing balance",
	"summe", "gesamt", "gesamtsumme", "gesamtbetrag", "zwischensumme", "anfangssaldo", "endsaldo",
	"somme", "sous-total", "total général", "suma", "total general", "totale", "totaal", "razem", "итого", "всего",
	"合计", "总计", "小计", "合計", "総計", "總計", "小計", "합계", "المجموع", "الإجمالي",
}

// totalLabel reports whether a text names a total, and whether it does nothing else.
func totalLabel(text string) (found, exact bool) {
	if text == "" || len(text) > 60 || !strings.ContainsFunc(text, unicode.IsLetter) {
		return false, false
	}
	text = strings.Trim(fold(text), " :*=")
	for _, word := range totalLabels {
		if text == word {
			return true, true
		}
		found = found || strings.HasPrefix(text, word+" ") || strings.HasSuffix(text, " "+word)
	}
	return found, false
}

// dropTotals takes out the rows that would be counted twice, and repeats of the header.
func (t *table) dropTotals(header spreadsheet.Row, usual int) {
	var totals, headers, doubtful rowList
	running := sumChecker{
		table:   table{names: t.names, rows: t.rows, query: Query{Decimal: "."}},
		summed:  t.summed(),
		isTotal: make([]bool, len(t.rows)),
		columns: map[int]*runningSum{},
	}
	kept := make([]spreadsheet.Row, 0, len(t.rows))
	for i, row := range t.rows {
		labelled, exact := labelOf(row)
		isShortLastRow := i == len(t.rows)-1 && row.Filled() < usual && !hasDate(row)
		switch {
		case slices.Equal(row.Cells, header.Cells):
			headers.add(row.Number, joined(row))
			running.isTotal[i] = true
		case slices.Contains(t.declaredTotals, row.Number),
			labelled && isTotal(row, usual),
			labelled && (exact || !hasDate(row)) && running.addsUp(i),
			!labelled && isShortLastRow && t.isSumOf(kept, row):
			totals.add(row.Number, joined(row))
			running.isTotal[i] = true
		default:
			kept = append(kept, row)
			if labelled {
				doubtful.add(row.Number, joined(row))
			}
		}
	}
	t.rows = kept
	if doubtful.count > 0 {
		t.note("Rows that are named like totals but seem to be data, and count all the same: %s.", doubtful)
	}
	if totals.count > 0 {
		t.note("Total rows, which are left out so that nothing counts twice: %s.", totals)
	}
	if headers.count > 0 {
		t.note("Repeats of the header, which are left out: %d.", headers.count)
	}
}

// isTotal reports whether a row has the label of a total, and only numbers and units beside it.
// The label alone is not enough, since "Total" is also the name of a company.
func isTotal(row spreadsheet.Row, usual int) bool {
	labelled := false
	for _, cell := range row.Cells {
		if found, exact := totalLabel(cell.Text); exact || found && row.Filled() < usual {
			labelled = true
		} else if _, isUnit := readUnit(cell.Text); !isUnit && classOf(cell) != numbers {
			return false
		}
	}
	return labelled
}

// labelOf is like totalLabel, for any cell of a row.
func labelOf(row spreadsheet.Row) (found, exact bool) {
	for _, cell := range row.Cells {
		cellFound, cellExact := totalLabel(cell.Text)
		found = found || cellFound
		exact = exact || cellExact
	}
	return found, exact
}

func hasDate(row spreadsheet.Row) bool {
	return slices.ContainsFunc(row.Cells, func(cell spreadsheet.Cell) bool { return classOf(cell) == dates })
}

// summed returns the columns whose values the query works on.
func (t *table) summed() (columns []int) {
	for _, total := range t.query.Totals {
		if column, err := findColumn(t.names, total.Column); err == nil && total.Op != "count" {
			columns = append(columns, column)
		}
	}
	return columns
}

// A sumChecker adds up columns as far as it is asked. Its table is a copy, so that it leaves no notes.
type sumChecker struct {
	table
	// summed holds the columns whose values the query works on.
	summed []int
	// isTotal marks the rows that have been found to be no data.
	isTotal []bool
	columns map[int]*runningSum
}

// A runningSum is the sum of a column's values above some row.
type runningSum struct {
	values []string
	// next is the first row that has not been added.
	next int
	sum  decimal.Decimal
	// atTotals holds what the sum was at the start and at each total, since one total may take in others.
	atTotals map[string]bool
}

// addsUp reports whether a row has the sum of the rows since an earlier total. It goes by the summed columns, or else
// by the row's last number, since row numbers and quantities add up by chance.
func (c *sumChecker) addsUp(row int) bool {
	var numeric, summed []int
	for column, cell := range c.rows[row].Cells {
		if classOf(cell) != numbers {
			continue
		}
		numeric = append(numeric, column)
		if slices.Contains(c.summed, column) {
			summed = append(summed, column)
		}
	}
	if len(summed) == 0 {
		return len(numeric) > 0 && c.addsUpIn(row, numeric[len(numeric)-1])
	}
	return slices.ContainsFunc(summed, func(column int) bool { return c.addsUpIn(row, column) })
}

// addsUpIn reports whether one cell has the sum of those above it since an earlier total.
func (c *sumChecker) addsUpIn(row, column int) bool {
	r := c.columns[column]
	if r == nil {
		r = &runningSum{atTotals: map[string]bool{"0": true}}
		// The only error is an ambiguity, which the checker's decimal mark rules out.
		r.values, _ = c.values(column, numbers)
		c.columns[column] = r
	}
	for ; r.next < row; r.next++ {
		if c.isTotal[r.next] {
			r.atTotals[r.sum.String()] = true
		} else if value, err := decimal.NewFromString(r.values[r.next]); err == nil {
			r.sum = r.sum.Add(value)
		}
	}
	value, err := decimal.NewFromString(r.values[row])
	return err == nil && !value.IsZero() && r.atTotals[r.sum.Sub(value).String()]
}

// isSumOf reports whether a last row has the sum of a column.
func (t *table) isSumOf(rows []spreadsheet.Row, last spreadsheet.Row) bool {
	// The trial is a copy of the table, so that it leaves no notes. Either decimal mark would show a sum.
	trial := table{names: t.names, rows: append(rows, last), query: Query{Decimal: "."}}
	for column, cell := range last.Cells {
		if classOf(cell) != numbers {
			continue
		}
		// The only error is an ambiguity, which the trial's decimal mark rules out.
		values, _ := trial.values(column, numbers)
		var above aggregate
		for _, value := range values[:len(values)-1] {
			above.add(value, numbers)
		}
		sum, err := decimal.NewFromString(values[len(values)-1])
		if err == nil && above.count > 1 && !sum.IsZero() && sum.Equal(above.sum) {
			return true
		}
	}
	return false
}
