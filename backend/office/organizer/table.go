// Package organizer reads calendars (.ics) and address books (.vcf) as tables, with a row for each entry.
package organizer

import (
	"maps"
	"slices"
	"strings"

	"gander/backend/office/spreadsheet"
)

// An entry holds the cells of one row by the titles of their columns.
type entry map[string]spreadsheet.Cell

// add puts a text into a column, after any that is there.
func (e entry) add(column, text string) {
	text = strings.TrimSpace(text)
	if text == "" {
		return
	}
	if before := e[column].Text; before != "" {
		text = before + "; " + text
	}
	e[column] = spreadsheet.Cell{Text: text}
}

// sheetOf lays entries out under a header. Columns that no entry fills are left out.
// Those in order come first, and any others follow by name.
func sheetOf(name string, order []string, entries []entry) (spreadsheet.Sheet, error) {
	used := map[string]bool{}
	for _, e := range entries {
		for column := range e {
			used[column] = true
		}
	}
	var columns []string
	for _, column := range order {
		if used[column] {
			columns = append(columns, column)
			delete(used, column)
		}
	}
	columns = append(columns, slices.Sorted(maps.Keys(used))...)
	header := entry{}
	for _, column := range columns {
		header.add(column, column)
	}
	sheet := spreadsheet.Sheet{Name: name}
	for i, e := range slices.Concat([]entry{header}, entries) {
		row := spreadsheet.Row{Number: i + 1}
		for _, column := range columns {
			row.Cells = append(row.Cells, e[column])
		}
		if err := sheet.Add(row); err != nil {
			return spreadsheet.Sheet{}, err
		}
	}
	return sheet, nil
}

// withDetails returns a text with those of its details that are not empty in parentheses.
func withDetails(text string, details ...string) string {
	details = slices.DeleteFunc(details, func(detail string) bool { return detail == "" })
	if len(details) == 0 {
		return text
	}
	return text + " (" + strings.Join(details, ", ") + ")"
}
