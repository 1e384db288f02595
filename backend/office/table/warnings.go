package table

import (
	"slices"
	"strings"

	"gander/backend/office/spreadsheet"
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

// noteCounted names the rows that count though the user may not expect it, such as hidden ones.
// For totals with no groups, it also gives the result without them.
func (t *table) noteCounted(rows []int, subject string, isDoubtful func(spreadsheet.Row) bool) {
	var doubtful rowList
	for _, i := range rows {
		if isDoubtful(t.rows[i]) {
			doubtful.add(t.rows[i].Number, joined(t.rows[i]))
		}
	}
	if doubtful.count == 0 {
		return
	}
	without := ""
	if len(t.query.GroupBy) == 0 && len(t.query.Totals) > 0 {
		// The trial is a copy of the table, so that it leaves no notes.
		trial := table{names: t.names, rows: t.rows, query: t.query}
		others := slices.DeleteFunc(slices.Clone(rows), func(i int) bool { return isDoubtful(t.rows[i]) })
		if out, err := trial.summarise(others); err == nil {
			without = " Without them, the result would be: " + strings.Join(out.texts()[0], " | ") + "."
		}
	}
	t.note("%s, which count all the same: %s.%s", subject, doubtful, without)
}

// noteComments quotes the comments on these rows, since one may say that its row should not count.
func (t *table) noteComments(rows []int) {
	const longestComment = 120
	var commented rowList
	for _, i := range rows {
		if comment := t.comments[t.rows[i].Number]; comment != "" {
			commented.addUpTo(longestComment, t.rows[i].Number, comment)
		}
	}
	if commented.count > 0 {
		t.note("Rows that count and have a note: %s.", commented)
	}
}
