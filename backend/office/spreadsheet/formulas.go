package spreadsheet

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"gander/backend/office/ooxml"
	"gander/backend/office/reading"
)

// A Result is what a workbook has saved for a formula: the type and the value of its cell.
type Result struct{ Type, Value string }

// A formula is what is known about one cell's formula.
type formula struct {
	tab        tab
	cell, text string
	style      int
	// saved is nil if the workbook has no result for the formula.
	saved *Result
	// fills is the formula's cell, or all the cells of an array.
	fills place
	reads []place
	// unreliable is set if excelize might give a wrong result and no error.
	unreliable bool
}

// ResultsUnaffected returns, by part and cell, the saved results of the formulas that cannot depend on some cells
// of a sheet.
func ResultsUnaffected(
	ctx context.Context,
	data []byte,
	sheet string,
	cells []string,
) (_ map[string]map[string]Result, err error) {
	defer reading.RecoverAsDamaged(&err)
	file, err := ooxml.Open(data)
	if err != nil {
		return nil, err
	}
	if file.Kind() != reading.KindExcel {
		return nil, reading.ErrDamaged
	}
	if err := file.Parts.CheckSize(); err != nil {
		return nil, err
	}
	book, err := openWorkbook(file)
	if err != nil {
		return nil, err
	}
	defer book.Close()
	formulas, err := book.formulas(ctx)
	changed := cellSet{}
	results := map[string]map[string]Result{}
	for _, name := range cells {
		if cell, ok := cellsOf(name); ok {
			changed.add(place{strings.ToLower(sheet), cell})
		}
	}
	for _, f := range changed.spread(formulas) {
		if results[f.tab.part] == nil {
			results[f.tab.part] = map[string]Result{}
		}
		if f.saved != nil {
			results[f.tab.part][f.cell] = *f.saved
		}
	}
	return results, err
}

// formulas returns the formulas of every sheet, with what each reads.
func (w *workbook) formulas(ctx context.Context) (all []*formula, _ error) {
	names := map[string][]string{}
	for _, name := range w.GetDefinedName() {
		names[strings.ToLower(name.Name)] = append(names[strings.ToLower(name.Name)], name.RefersTo)
	}
	for _, t := range w.tabs {
		found, err := w.formulasOf(ctx, t)
		if err != nil {
			return nil, err
		}
		all = append(all, found...)
		tables, err := w.tablesOf(t)
		if err != nil {
			return nil, err
		}
		// A table stands for its whole columns, since it may grow.
		sheet := strings.ReplaceAll(t.name, "'", "''")
		for _, table := range tables {
			columns := fmt.Sprintf("'%s'!$%s:$%s", sheet, ColumnName(table.Left), ColumnName(table.Right))
			names[strings.ToLower(table.Name)] = []string{columns}
		}
	}
	filled := 0
	for _, f := range all {
		filled += (f.fills.Right - f.fills.Left + 1) * (f.fills.Bottom - f.fills.Top + 1)
		if filled > maxCells {
			return nil, fmt.Errorf("%w: its formulas fill more than %d cells", reading.ErrTooLarge, maxCells)
		}
		f.trace(names)
	}
	return all, nil
}

func (w *workbook) formulasOf(ctx context.Context, t tab) (all []*formula, _ error) {
	source, err := w.source(t.part)
	if err != nil {
		return nil, err
	}
	shared := sharedFormulas{}
	for row, err := range storedRows(source) {
		if err != nil || ctx.Err() != nil {
			return nil, cmp.Or(ctx.Err(), err)
		}
		for column, c := range row.cells {
			if c.Formula == nil {
				continue
			}
			at := position{column, row.Number}
			shared.remember(at, c.Formula)
			f := &formula{
				tab:   t,
				cell:  cellName(column, row.Number),
				text:  shared.textAt(at, c.Formula),
				style: c.Style,
				fills: place{t.key(), cellArea(column, row.Number)},
			}
			if !c.unsaved() {
				f.saved = &Result{c.Type, *c.Value}
			}
			if cells, ok := cellsOf(c.Formula.Range); ok && c.Formula.Type != "shared" {
				f.fills.Area = cells
			}
			f.unreliable = c.Formula.Type == "array"
			if f.text == "" {
				f.mayReadAnything()
			}
			all = append(all, f)
		}
	}
	return all, nil
}
