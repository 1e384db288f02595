// Package table filters, groups and sums a CSV file or a sheet exactly, however its numbers and dates are spelled.
package table

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"gander/backend/office/docread"
	"gander/backend/office/reading"
	"gander/backend/office/spreadsheet"
)

// A Query is what to work out. With neither GroupBy nor Totals it lists rows. Names match in any letter case.
type Query struct {
	Where   []Filter `json:"where,omitempty"`
	GroupBy []string `json:"group_by,omitempty"`
	Period  string   `json:"period,omitempty" jsonschema:"groups dates by day, month or year"`
	Totals  []Total  `json:"totals,omitempty"`
	// SortBy is a column of the result. Without it groups come in order, and rows as in the file.
	SortBy     string `json:"sort_by,omitempty" jsonschema:"a result column, such as: sum of Amount"`
	Descending bool   `json:"descending,omitempty"`
	Limit      int    `json:"limit,omitempty"`
	// Decimal and Dates resolve an [Ambiguity]. They do not overrule what a column itself shows.
	Decimal string `json:"decimal,omitempty" jsonschema:"the decimal mark, if known: . or ,"`
	Dates   string `json:"dates,omitempty" jsonschema:"if known: dmy, mdy or ymd"`
}

// A Filter keeps the rows whose cell compares so with the value. A row has to pass all filters.
type Filter struct {
	Column string `json:"column"`
	Op     string `json:"op" jsonschema:"contains, or = != < <= > >="`
	Value  string `json:"value" jsonschema:"such as -1234.5, 2024-03 or 2024-03-31"`
}

// A Total is one figure for each group. A count without a column counts rows.
type Total struct {
	Op     string `json:"op" jsonschema:"sum, count, mean, min or max"`
	Column string `json:"column,omitempty"`
}

// A Result has numbers in plain form, such as -1234.50, and dates as 2024-03-31.
type Result struct {
	Columns []string
	Rows    [][]string
	// Notes are sentences on what was left out or may mislead.
	Notes []string
	// Uncut is how many rows there were before the limit, or 0 if it left them all.
	Uncut int
}

// A Kind is what is unclear about a column. It is the name of the field of [Query] that resolves it.
type Kind string

const (
	KindDecimal Kind = "decimal"
	KindDates   Kind = "dates"
)

// An Ambiguity is the error for a column that can be read in two ways, such as 1,234 or 01/02/2024.
type Ambiguity struct {
	Column, Sample string
	Kind           Kind
}

func (a *Ambiguity) Error() string {
	format := `in the column %q, the mark in %q may stand before decimals or thousands; set decimal to "." or ","`
	if a.Kind == KindDates {
		format = `in the column %q, %q may have the day or the month first; set dates to "dmy" or "mdy"`
	}
	return fmt.Sprintf(format, a.Column, a.Sample)
}

// Run answers a query on the selected sheet and range of a file. With none selected, it takes the first sheet that
// is shown, and there the table that has the query's columns.
func Run(ctx context.Context, name string, data []byte, selection reading.Selection, query Query) (Result, error) {
	if err := query.check(); err != nil {
		return Result{}, err
	}
	sheet, err := docread.ReadSheet(ctx, name, data, selection)
	if err != nil {
		return Result{}, err
	}
	t, err := newTable(&sheet, selection.Range, query)
	if err == nil {
		err = t.checkColumns()
	}
	if lacksColumns(err) && len(sheet.Others) > 0 {
		others := describeOthers(ctx, name, data, selection.Password, sheet.Others, query.columnNames())
		return Result{}, fmt.Errorf("in the sheet %q, %w; %s", sheet.Name, err, others)
	} else if err != nil {
		return Result{}, err
	}
	return t.answer(ctx)
}

// checkColumns fails if the table lacks a column that the query uses.
func (t *table) checkColumns() error {
	for _, name := range t.query.columnNames() {
		if _, err := findColumn(t.names, name); err != nil {
			return err
		}
	}
	return nil
}

func (t *table) answer(ctx context.Context) (Result, error) {
	query := t.query
	rows, err := t.filter(query.Where)
	if err != nil {
		return Result{}, err
	}
	if err := ctx.Err(); err != nil {
		return Result{}, err
	}
	var out output
	if len(query.GroupBy)+len(query.Totals) == 0 {
		out, err = t.list(rows)
	} else {
		out, err = t.summarise(rows)
	}
	if err == nil {
		err = out.sort(query.SortBy, query.Descending)
	}
	if err != nil {
		return Result{}, err
	}
	t.noteSections(rows)
	t.noteCounted(rows, "Rows that are hidden in the sheet", func(row spreadsheet.Row) bool { return row.Hidden })
	t.noteCounted(rows, "Rows with struck-through cells", func(row spreadsheet.Row) bool { return row.Struck })
	t.noteComments(rows)
	t.note("%d of %d rows were used.", len(rows), len(t.rows))
	if query.Limit > 0 && len(out.rows) > query.Limit {
		t.uncut = len(out.rows)
		out.rows = out.rows[:query.Limit]
	}
	if t.uncut > 0 {
		t.note("These are the first %d of %d rows of the result.", query.Limit, t.uncut)
	}
	return Result{Columns: out.names, Rows: out.texts(), Notes: t.notes, Uncut: t.uncut}, nil
}

func (q Query) check() error {
	var err error
	oneOf := func(field, value string, allowed ...string) {
		if !slices.Contains(allowed, value) {
			choices := strings.TrimSpace(strings.Join(allowed, " "))
			err = fmt.Errorf("%s cannot be %q; use one of: %s", field, value, choices)
		}
	}
	oneOf("period", q.Period, "", "day", "month", "year")
	oneOf("decimal", q.Decimal, "", ".", ",")
	oneOf("dates", q.Dates, "", "dmy", "mdy", "ymd")
	for _, filter := range q.Where {
		oneOf("a filter's op", filter.Op, "=", "!=", "<", "<=", ">", ">=", "contains")
	}
	for _, total := range q.Totals {
		oneOf("a total's op", total.Op, "sum", "count", "mean", "min", "max")
	}
	return err
}

// columnNames returns the columns of the file that the query uses.
func (q Query) columnNames() []string {
	names := slices.Clone(q.GroupBy)
	for _, filter := range q.Where {
		names = append(names, filter.Column)
	}
	for _, total := range q.Totals {
		if total.Column != "" {
			names = append(names, total.Column)
		}
	}
	return names
}
