package table

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"gander/backend/office/docread"
	"gander/backend/office/reading"
	"gander/backend/office/spreadsheet"
)

// chooseRows returns the rows of the one table in a range that the query is about. The range may be empty.
func (t *table) chooseRows(sheet *spreadsheet.Sheet, written string) ([]spreadsheet.Row, error) {
	area, err := sheet.Locate(written)
	if err != nil {
		return nil, err
	}
	tables := slices.DeleteFunc(sheet.Tables(), func(one spreadsheet.Table) bool { return !one.Overlaps(area) })
	if written != "" {
		t.note("Only the range %s was looked at.", area)
	}
	together := len(tables) > 1 && !area.HasAllRows() && haveOneHeader(sheet, tables)
	switch {
	case together:
		t.note("The range takes in several tables, which count together: %s.", spreadsheet.ListTables(tables))
	case len(tables) > 1:
		area, err = t.chooseTable(sheet, tables, area)
		if err != nil {
			return nil, err
		}
	case len(tables) == 1 && tables[0].IsDeclared && area.HasAllRows():
		area.Bottom = t.endOfDeclared(sheet, tables[0])
	}
	for _, one := range tables {
		if one.TotalsRow > 0 && one.Overlaps(area) {
			t.declaredTotals = append(t.declaredTotals, one.TotalsRow)
		}
	}
	t.left = area.Left
	if together {
		return rowsOfAll(sheet, tables, area), nil
	}
	return t.withHeader(sheet, area), nil
}

// chooseTable returns the part of an area that belongs to the only table with the query's columns.
// If the query names no column, the longest table is taken.
func (t *table) chooseTable(
	sheet *spreadsheet.Sheet,
	tables []spreadsheet.Table,
	area spreadsheet.Area,
) (spreadsheet.Area, error) {
	wanted := t.query.columnNames()
	fitting := slices.DeleteFunc(slices.Clone(tables), func(one spreadsheet.Table) bool {
		return !hasHeader(sheet.RowsIn(topOf(one)), wanted)
	})
	areSideBySide := !slices.ContainsFunc(tables, func(one spreadsheet.Table) bool { return one.Top != tables[0].Top })
	reason := "has the columns"
	switch {
	case len(wanted) == 0:
		byLength := func(a, b spreadsheet.Table) int { return (a.Bottom - a.Top) - (b.Bottom - b.Top) }
		fitting = []spreadsheet.Table{slices.MaxFunc(tables, byLength)}
		reason = "is the longest"
	case len(fitting) == 0 && areSideBySide:
		// The columns may lie on both sides of a gap in what is one table after all.
		return area, nil
	case len(fitting) == 0:
		return area, newNoTableFits(sheet, tables, wanted)
	case len(fitting) > 1:
		const several = "there are several tables with these columns, which are not added together: %s; " +
			"set range to one of them%s"
		advice := ""
		if haveOneHeader(sheet, fitting) {
			all := fitting[0].Area
			all.Bottom = fitting[len(fitting)-1].Bottom
			advice = fmt.Sprintf(", or to %s if they are parts of one table", all)
		}
		return area, fmt.Errorf(several, spreadsheet.ListTables(fitting), advice)
	}
	chosen := fitting[0]
	others := slices.DeleteFunc(slices.Clone(tables), func(one spreadsheet.Table) bool { return one == chosen })
	const note = "Of several tables, only %s was used, which %s. Set range for another: %s."
	t.note(note, chosen, reason, spreadsheet.ListTables(others))
	return chosen.Within(area), nil
}

// topOf returns the rows of a table in which its headings may lie.
func topOf(one spreadsheet.Table) spreadsheet.Area {
	const headerRows = 3
	top := one.Area
	top.Bottom = min(top.Bottom, top.Top+headerRows-1)
	return top
}

func headerOf(sheet *spreadsheet.Sheet, one spreadsheet.Table) (texts []string) {
	if rows := sheet.RowsIn(topOf(one)); len(rows) > 0 {
		for _, cell := range rows[0].Cells {
			texts = append(texts, cell.Text)
		}
	}
	return texts
}

// hasHeader reports whether one of the top rows has all the names.
func hasHeader(rows []spreadsheet.Row, names []string) bool {
	top := rows[:min(len(rows), headerSearch)]
	return slices.ContainsFunc(top, func(row spreadsheet.Row) bool { return hasNames(row, names) })
}

// haveOneHeader reports whether tables have the same headings in the same columns.
func haveOneHeader(sheet *spreadsheet.Sheet, tables []spreadsheet.Table) bool {
	first := headerOf(sheet, tables[0])
	return !slices.ContainsFunc(tables, func(one spreadsheet.Table) bool {
		return one.Left != tables[0].Left || !slices.Equal(headerOf(sheet, one), first)
	})
}

// rowsOfAll returns the rows that tables have in an area, without the titles between them.
func rowsOfAll(sheet *spreadsheet.Sheet, tables []spreadsheet.Table, area spreadsheet.Area) (rows []spreadsheet.Row) {
	for i, one := range tables {
		part := area
		part.Top = max(area.Top, one.Top)
		part.Bottom = min(area.Bottom, one.Bottom)
		if i == 0 && part.Top > one.Top {
			rows = sheet.RowsIn(spreadsheet.Area{Left: area.Left, Top: one.Top, Right: area.Right, Bottom: one.Top})
		}
		rows = append(rows, sheet.RowsIn(part)...)
	}
	return rows
}

// endOfDeclared returns the last row of a declared table, with any rows that were added right below it.
func (t *table) endOfDeclared(sheet *spreadsheet.Sheet, declared spreadsheet.Table) int {
	end := declared.Bottom
	var below rowList
	for _, row := range sheet.Rows {
		if row.Number == end+1 {
			end++
		} else if row.Number > end {
			below.add(row.Number, joined(row))
		}
	}
	if below.count > 0 {
		t.note("Rows that lie apart below the table %s, which are left out: %s.", declared, below)
	}
	return end
}

// withHeader returns the rows in an area. If the area holds only data, the nearest header above it comes first.
func (t *table) withHeader(sheet *spreadsheet.Sheet, area spreadsheet.Area) []spreadsheet.Row {
	rows := sheet.RowsIn(area)
	wanted := t.query.columnNames()
	if area.Top <= 1 || len(rows) == 0 || len(wanted) > 0 && hasHeader(rows, wanted) {
		return rows
	}
	above := spreadsheet.Area{Left: area.Left, Top: 1, Right: area.Right, Bottom: area.Top - 1}
	if len(wanted) == 0 {
		// With no name to look for, the header is that of the table in whose middle the area starts.
		tables := sheet.Tables()
		at := slices.IndexFunc(tables, func(one spreadsheet.Table) bool { return one.Overlaps(area) })
		if at < 0 || tables[at].Top >= area.Top {
			return rows
		}
		above.Top, above.Bottom = tables[at].Top, tables[at].Top
	}
	for _, row := range slices.Backward(sheet.RowsIn(above)) {
		if hasNames(row, wanted) {
			t.note("The names of the columns are from row %d.", row.Number)
			return append([]spreadsheet.Row{row}, rows...)
		}
	}
	return rows
}

// A noTableFits is the error for columns that none of a sheet's tables has.
type noTableFits struct{ message string }

func (n *noTableFits) Error() string { return n.message }

func newNoTableFits(sheet *spreadsheet.Sheet, tables []spreadsheet.Table, wanted []string) error {
	const maxTables = 20
	var described, names []string
	for _, one := range tables[:min(len(tables), maxTables)] {
		header := headerOf(sheet, one)
		names = append(names, header...)
		described = append(described, fmt.Sprintf("%s has %q", one, header[:min(len(header), maxNamedColumns)]))
	}
	problem := fmt.Sprintf("no one table has all of the columns %q", wanted)
	for _, name := range wanted {
		if _, err := findColumn(names, name); err != nil {
			problem = fmt.Sprintf("there is no column %q%s", name, spreadsheet.NearestClause(name, names))
			break
		}
	}
	return &noTableFits{fmt.Sprintf("%s; of the %d tables, %s", problem, len(tables), strings.Join(described, ", "))}
}

// lacksColumns reports whether an error suggests that the wrong sheet was read.
func lacksColumns(err error) bool {
	_, isMissing := errors.AsType[*missingColumn](err)
	_, noneFits := errors.AsType[*noTableFits](err)
	return isMissing || noneFits || errors.Is(err, errEmpty) || errors.Is(err, errNoData)
}

// describeOthers names a file's other sheets, and those of them that have the wanted columns.
func describeOthers(ctx context.Context, name string, data []byte, password string, others, wanted []string) string {
	// Each look opens the file anew, so a large file gets few of them.
	const maxLooks, maxBytes = 30, 8 << 20
	looks := min(len(others), maxLooks, maxBytes/max(len(data), 1))
	var fitting []string
	for _, other := range others[:looks] {
		if len(wanted) == 0 || ctx.Err() != nil {
			break
		}
		sheet, err := docread.ReadSheet(ctx, name, data, reading.Selection{Sheet: other, Password: password})
		if err == nil && hasHeader(sheet.Rows, wanted) {
			fitting = append(fitting, other)
		}
	}
	text := fmt.Sprintf("the other sheets are %q", others[:min(len(others), maxNamedColumns)])
	if len(fitting) > 0 {
		text += fmt.Sprintf(", and the columns are in %q", fitting)
	}
	return text
}
