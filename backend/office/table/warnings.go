package table

import (
	"slices"
	"strings"
)

// noteSections names the headings among these rows. What lies below one may be a table of its own, with no header.
func (t *table) noteSections(rows []int) {
	var headings rowList
	for _, i := range rows {
		if i == 0 || i+1 == len(t.rows) {
			continue
		}
		row := t.rows[i]
		followsGap := row.Number > t.rows[i-1].Number+1
		if followsGap && row.Filled() == 1 && t.rows[i+1].Filled() > 1 && !slices.ContainsFunc(row.Cells, isValue) {
			headings.add(row.Number, joined(row))
		}
	}
	if headings.count > 0 {
		t.note(
			"Headings part the rows into sections, which count together unless range names one's cells: %s.",
			headings,
		)
	}
}

// noteStruck names the rows that count though they are struck through.
// For totals with no groups, it also gives the result without them.
func (t *table) noteStruck(rows []int) {
	var struck rowList
	for _, i := range rows {
		if t.rows[i].Struck {
			struck.add(t.rows[i].Number, joined(t.rows[i]))
		}
	}
	if struck.count == 0 {
		return
	}
	t.note("Rows with struck-through cells, which count all the same: %s.", struck)
	if len(t.query.GroupBy) > 0 || len(t.query.Totals) == 0 {
		return
	}
	// The trial is a copy of the table, so that it leaves no notes.
	trial := table{names: t.names, rows: t.rows, query: t.query}
	others := slices.DeleteFunc(slices.Clone(rows), func(i int) bool { return t.rows[i].Struck })
	if out, err := trial.summarise(others); err == nil {
		t.note("Without them, the result would be: %s.", strings.Join(out.texts()[0], " | "))
	}
}
