package spreadsheet

import (
	"cmp"
	"context"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/xuri/excelize/v2"

	"gander/backend/office/ooxml"
	"gander/backend/office/reading"
)

const (
	maxCalculating = 10 * time.Second
	noResult       = "[formula with no saved result]"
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
		if !slices.ContainsFunc(w.parts.Links(t.part), func(l ooxml.Link) bool { return l.Kind == "table" }) {
			continue // excelize would load the whole sheet to find that out
		}
		tables, _ := w.GetTables(t.name) // a sheet of macros has none
		for _, table := range tables {
			if cells, ok := cellsOf(table.Range); ok {
				names[strings.ToLower(table.Name)] = []string{
					fmt.Sprintf(
						"'%s'!$%s:$%s",
						strings.ReplaceAll(t.name, "'", "''"),
						ColumnName(cells.Left),
						ColumnName(cells.Right),
					),
				}
			}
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
	part, err := w.parts.Open(t.part, reading.MaxUnpacked)
	if err != nil {
		return nil, err
	}
	defer part.Close()
	for decoder, number := xml.NewDecoder(part), 0; ctx.Err() == nil; {
		var row storedRow
		token, err := decoder.Token()
		if start, _ := token.(xml.StartElement); start.Name.Local == "row" {
			err = decoder.DecodeElement(&row, &start)
			number = max(row.Number, number+1)
		}
		if errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return nil, reading.Damaged(err)
		}
		for column, c := range row.cells {
			if c.Formula == nil {
				continue
			}
			f := &formula{tab: t, cell: ColumnName(column) + strconv.Itoa(number), text: c.Formula.Text, style: c.Style}
			f.fills = place{strings.ToLower(t.name), Area{column, number, column, number}}
			if !c.unsaved() {
				f.saved = &Result{c.Type, *c.Value}
			}
			if cells, ok := cellsOf(c.Formula.Range); c.Formula.Type == "shared" {
				f.text, _ = w.GetCellFormula(t.name, f.cell) // with none, it may read anything
			} else if ok {
				f.fills.Area = cells
			}
			f.unreliable = f.text == "" || c.Formula.Type == "array"
			if f.text == "" {
				f.reads = []place{{}}
			}
			all = append(all, f)
		}
	}
	return all, ctx.Err()
}

// A calculation is what became of the formulas that were saved without results, as by a program that is no spreadsheet.
type calculation struct {
	results map[place]Cell
	unknown cellSet
}

// calculate works those out once, beginning with one sheet.
func (w *workbook) calculate(ctx context.Context, first tab) error {
	formulas, err := w.formulas(ctx)
	if err != nil {
		return err
	}
	// Left as they are, excelize would work out anew, and perhaps wrongly, each saved result that it comes to.
	w.Pkg.Delete("xl/calcChain.xml")
	var own, others []*formula
	for _, f := range formulas {
		switch {
		case f.saved != nil:
			f.text = ""
		case f.tab == first:
			own = append(own, f)
		default:
			others = append(others, f)
		}
		f.unreliable = w.SetCellFormula(f.tab.name, f.cell, f.text) != nil || f.unreliable
	}
	w.calculation = calculation{map[place]Cell{}, cellSet{}}
	unsaved := slices.Concat(own, others)
	end := time.Now().Add(maxCalculating)
	for _, f := range unsaved {
		if !f.unreliable && ctx.Err() == nil && time.Now().Before(end) {
			text, err := w.CalcCellValue(f.tab.name, f.cell)
			raw, rawErr := w.CalcCellValue(f.tab.name, f.cell, excelize.Options{RawCellValue: true})
			if cmp.Or(err, rawErr) == nil {
				w.results[f.fills] = Cell{text, w.value(raw, text, f.style)}
				continue
			}
		}
		w.unknown.add(f.fills)
	}
	w.unknown.spread(unsaved)
	return ctx.Err()
}

// cellList counts cells, and names the first few.
func cellList(names []string) string {
	if len(names) > 10 {
		return fmt.Sprintf("%d (the first: %s)", len(names), strings.Join(names[:10], ", "))
	}
	return fmt.Sprintf("%d (%s)", len(names), strings.Join(names, ", "))
}
