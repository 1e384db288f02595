package spreadsheet

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/xuri/excelize/v2"

	"gander/backend/office/markdown"
	"gander/backend/office/ooxml"
	"gander/backend/office/reading"
)

// A sheetReader reads one sheet of a workbook, once.
type sheetReader struct {
	book      *workbook
	tab       tab
	within    Area
	selection reading.Selection
	// forDisplay adds all that a person sees around the cells. A query needs only the cells.
	forDisplay bool

	sheet Sheet
	// key is the sheet's name in a [place].
	key string
	// top is the sheet's XML without its rows.
	top        *ooxml.Element
	shared     sharedFormulas
	highlights highlights
	// formulas counts the cells with a formula that is not shown.
	formulas int
	// calculated and unknown name the cells that have no saved result.
	calculated, unknown []string
	// hours is an example of a time, if the sheet has one.
	hours string
}

// read returns the sheet. It stops after limit rows that would be shown.
func (r *sheetReader) read(ctx context.Context, limit int) (Sheet, error) {
	r.sheet = Sheet{Name: r.tab.name, Hidden: r.tab.hidden, isChart: r.tab.isChart}
	r.key = r.tab.key()
	r.shared = sharedFormulas{}
	r.highlights.inRange = r.within != wholeSheet
	source, err := r.book.source(r.tab.part)
	if err != nil {
		return Sheet{}, err
	}
	r.top, err = parseWithoutRows(source)
	if err != nil {
		return Sheet{}, err
	}
	r.readLayout()
	if !r.tab.isChart {
		if err := r.readRows(ctx, source, limit); err != nil {
			return Sheet{}, err
		}
	}
	r.noteResults()
	r.noteFailure("tables", r.readTables())
	if r.forDisplay {
		r.describe(ctx)
	}
	return r.sheet, ctx.Err()
}

// describe adds all that is no cell's text. The search gets only what the user wrote, and no looks or rules.
func (r *sheetReader) describe(ctx context.Context) {
	r.markLinks()
	r.noteFailure("comments", r.markComments())
	r.noteFailure("controls", r.markControls(ctx))
	if !r.selection.TextOnly {
		r.highlights.describe(&r.sheet)
		r.describeFilter(r.top.Child("autoFilter"))
		r.describeConditions()
		r.describeValidations()
		r.describeSparklines()
		r.noteFailure("pivot tables", r.describePivots())
	}
	r.noteFailure("drawings", r.describeDrawing(ctx))
	r.describeMargins()
}

// noteFailure says that a part of the sheet could not be read. The cells are still worth reading.
func (r *sheetReader) noteFailure(what string, err error) {
	if err != nil {
		r.note("Some of the sheet's %s are left out, since %v.", what, err)
	}
}

func (r *sheetReader) note(format string, values ...any) {
	r.sheet.Notes = append(r.sheet.Notes, fmt.Sprintf(format, values...))
}

// readLayout finds the hidden columns and the merged cells.
func (r *sheetReader) readLayout() {
	for _, columns := range r.top.Descendants("col") {
		if !ooxml.IsTrue(columns.Attr("hidden")) {
			continue
		}
		last := min(columns.IntAttr("max", 0), excelize.MaxColumns)
		for number := max(columns.IntAttr("min", 1), 1); number <= last; number++ {
			r.sheet.HideColumn(number - 1)
		}
	}
	for _, merge := range r.top.Descendants("mergeCell") {
		r.sheet.Merged = append(r.sheet.Merged, parseAreas(merge.Attr("ref"))...)
	}
}

// readRows goes through the stored rows beside excelize, which formats their cells.
func (r *sheetReader) readRows(ctx context.Context, source []byte, limit int) error {
	shown, err := r.book.Rows(r.tab.name)
	if err != nil {
		return reading.Damaged(err)
	}
	defer shown.Close()
	number := 0
	for stored, err := range storedRows(source) {
		if err != nil || ctx.Err() != nil {
			return cmp.Or(ctx.Err(), err)
		}
		isPastRange := stored.Number > r.within.Bottom && r.within.Bottom < wholeSheet.Bottom
		if limit == 0 || isPastRange {
			break
		}
		for ; number < stored.Number; number++ {
			if !shown.Next() {
				const misplaced = "%w: row %d of the sheet %q is out of place"
				return fmt.Errorf(misplaced, reading.ErrDamaged, stored.Number, r.tab.name)
			}
		}
		texts, err := shown.Columns()
		if err != nil {
			return reading.Damaged(err)
		}
		if r.book.results == nil && slices.ContainsFunc(stored.Cells, storedCell.unsaved) {
			if err := r.book.calculate(ctx, r.tab); err != nil {
				return err
			}
		}
		row := r.row(stored, texts)
		if err := r.sheet.Add(row); err != nil {
			return err
		}
		if row.Filled() > 0 && r.isShown(row) {
			limit--
		}
	}
	return nil
}

func (r *sheetReader) isShown(row Row) bool {
	return row.Number >= r.within.Top && (!row.Hidden || r.selection.TextOnly || !r.forDisplay)
}

// row joins what is stored with the texts that excelize has made of it.
func (r *sheetReader) row(stored storedRow, texts []string) Row {
	row := Row{Number: stored.Number, Hidden: ooxml.IsTrue(stored.Hidden), Cells: make([]Cell, len(texts))}
	for i, text := range texts {
		row.Cells[i].Text = strings.TrimSpace(text)
	}
	isShown := r.forDisplay && r.isShown(row)
	for column, c := range stored.cells {
		at := position{column, row.Number}
		style := r.book.styles.cell(c.Style)
		isWanted := isShown && r.within.Left <= column && column <= r.within.Right
		if column < len(row.Cells) {
			cell := r.cell(at, c, style, row.Cells[column].Text)
			isStruck := r.applyFont(&cell, c, style)
			row.Struck = row.Struck || isStruck
			row.Cells[column] = cell
			if isWanted && HidesMinus(cell) {
				r.sheet.Mark(column, row.Number, "[Negative]")
			}
		}
		if c.Formula != nil && r.forDisplay && !r.selection.TextOnly {
			r.markFormula(at, c.Formula, isWanted)
		}
		if isWanted && !r.selection.TextOnly && !r.sheet.hiddenColumns[column] {
			r.highlights.addCell(column, style, row.At(column).Text != "")
		}
	}
	r.highlights.endRow(row.Number)
	return row
}

// cell returns a cell with its value, and with a result if its formula has none saved.
func (r *sheetReader) cell(at position, c storedCell, style *cellStyle, text string) Cell {
	cell := Cell{Text: text}
	here := place{r.key, cellArea(at.column, at.row)}
	switch {
	case r.book.unknown.meets(here):
		r.unknown = append(r.unknown, cellName(at.column, at.row))
		return Cell{Text: noResult}
	case c.unsaved():
		r.calculated = append(r.calculated, cellName(at.column, at.row))
		cell = r.book.results[here]
	case c.Metadata > 0 && c.Type == "e":
		cell.Text = cmp.Or(r.book.pictures().richValues[c.Metadata], text)
	case c.Value == nil:
	case c.Type == "" || c.Type == "n":
		cell.Value = r.book.value(*c.Value, text, style.time)
	case c.Type == "b" && style.isCheckBox:
		cell.Text = markdown.Box(ooxml.IsTrue(*c.Value))
	}
	if cell.Value != "" && style.time == showsTime && r.hours == "" {
		r.hours = fmt.Sprintf("%s in %s is %s", cell.Text, cellName(at.column, at.row), cell.Value)
	}
	return cell
}

// HidesMinus reports whether a number is below zero though its text does not say so, as when only its colour does.
func HidesMinus(cell Cell) bool {
	return strings.HasPrefix(cell.Value, "-") && !strings.ContainsAny(cell.Text, "-−–(△▲") &&
		strings.ContainsAny(cell.Text, "123456789")
}

// markFormula shows a formula after its result if the selection asks for that, and otherwise counts it.
func (r *sheetReader) markFormula(at position, stored *storedFormula, isWanted bool) {
	r.shared.remember(at, stored)
	switch {
	case !isWanted:
	case !r.selection.Formulas:
		r.formulas++
	case stored.Type == "array":
		r.sheet.Mark(at.column, at.row, fmt.Sprintf("[{=%s} in %s]", displayFormula(stored.Text), stored.Range))
	case stored.Type == "dataTable":
		r.sheet.Mark(
			at.column,
			at.row,
			fmt.Sprintf("[{=TABLE(%s,%s)} in %s]", stored.Input1, stored.Input2, stored.Range),
		)
	default:
		r.sheet.Mark(at.column, at.row, "[="+displayFormula(r.shared.textAt(at, stored))+"]")
	}
}

// noteResults says which cells are formulas, and where their results come from.
func (r *sheetReader) noteResults() {
	if r.formulas > 0 {
		r.note("Cells with formulas: %d; set formulas to see them.", r.formulas)
	}
	if r.calculated != nil {
		r.note(
			"Formulas with no saved result, worked out by Gander, where Excel may differ: %s.",
			cellList(r.calculated),
		)
	}
	if r.unknown != nil {
		const note = "Formulas with no result until the file is saved in a spreadsheet program, " +
			"which any total here lacks: %s."
		r.note(note, cellList(r.unknown))
	}
	if r.hours != "" && !r.forDisplay {
		r.note("Times are given in hours: %s.", r.hours)
	}
}

// cellList counts cells, and names the first few.
func cellList(names []string) string {
	const maxNamed = 10
	if len(names) > maxNamed {
		return fmt.Sprintf("%d (the first: %s)", len(names), strings.Join(names[:maxNamed], ", "))
	}
	return fmt.Sprintf("%d (%s)", len(names), strings.Join(names, ", "))
}

// textsAt returns the texts in a reference such as Sheet1!$A$1:$A$9, row by row, for a chart or a list that reads them.
// It looks only at the top of a large sheet, and returns nothing if the reference cannot be followed.
func (w *workbook) textsAt(ctx context.Context, from tab, reference string) (texts []string) {
	name, area, err := locate(w.namedRanges(), from.name, reference)
	if err != nil || reference == "" {
		return nil
	}
	t, err := w.tabs.find(name)
	if err != nil {
		return nil
	}
	if w.sheetTops[t] == nil {
		r := &sheetReader{book: w, tab: t, within: wholeSheet}
		// A sheet that cannot be read stays empty here. Reading the sheet itself gives the reason.
		sheet, _ := r.read(ctx, 2*reading.MaxShownRows)
		w.sheetTops[t] = &sheet
	}
	rows := w.sheetTops[t].Rows
	last := min(area.Bottom, itemAt(rows, len(rows)-1).Number)
	for number := area.Top; number <= last && len(texts) <= reading.MaxShownRows; number++ {
		var row Row
		if at, found := rowIndex(rows, number); found {
			row = rows[at]
		}
		for column := area.Left; column <= area.Right; column++ {
			texts = append(texts, row.At(column).Text)
		}
	}
	return texts
}
