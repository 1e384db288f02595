package spreadsheet

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	"github.com/xuri/excelize/v2"
)

const (
	maxCalculating = 10 * time.Second
	noResult       = "[formula with no saved result]"
)

// A calculation is what became of the formulas that were saved without results, as by a program that is no spreadsheet.
type calculation struct {
	results map[place]Cell
	unknown cellSet
}

// calculate works out those formulas once, beginning with one sheet's.
func (w *workbook) calculate(ctx context.Context, first tab) error {
	formulas, err := w.formulas(ctx)
	if err != nil {
		return err
	}
	// Left as they are, excelize would work out anew, and perhaps wrongly, each saved result that it comes to.
	w.Pkg.Delete("xl/calcChain.xml")
	var own, others []*formula
	failed := cellSet{}
	for _, f := range formulas {
		switch {
		case f.saved != nil:
			f.text = ""
			if f.saved.Type == "e" {
				failed.add(f.fills)
			}
		case f.tab == first:
			own = append(own, f)
		default:
			others = append(others, f)
		}
		f.unreliable = w.SetCellFormula(f.tab.name, f.cell, f.text) != nil || f.unreliable
	}
	w.calculation = calculation{results: map[place]Cell{}, unknown: cellSet{}}
	unsaved := slices.Concat(own, others)
	end := time.Now().Add(maxCalculating)
	for _, f := range unsaved {
		var result Cell
		isKnown := false
		if !f.unreliable && ctx.Err() == nil && time.Now().Before(end) {
			result, isKnown = w.resultOf(f)
		}
		if !isKnown {
			w.unknown.add(f.fills)
			continue
		}
		w.results[f.fills] = result
		if result.IsError() {
			failed.add(f.fills)
		}
	}
	// Excelize does not always pass an error on, and may give a total that leaves it out.
	for _, f := range unsaved {
		if !w.results[f.fills].IsError() && slices.ContainsFunc(f.reads, failed.meets) {
			w.unknown.add(f.fills)
		}
	}
	w.unknown.spread(unsaved)
	return ctx.Err()
}

// trustedErrors are those that excelize gives where Excel would. It also gives the others for what it cannot do.
var trustedErrors = []string{"#N/A", "#DIV/0!"}

// dateFunctions give a date, and Excel shows their results as dates.
var dateFunctions = []string{"DATE", "DATEVALUE", "EDATE", "EOMONTH", "TODAY", "WORKDAY", "WORKDAY.INTL"}

// resultOf works out one formula, and reports whether that succeeded.
func (w *workbook) resultOf(f *formula) (Cell, bool) {
	text, err := w.CalcCellValue(f.tab.name, f.cell)
	if err != nil {
		shown := cmp.Or(text, err.Error())
		return Cell{Text: shown}, slices.Contains(trustedErrors, shown)
	}
	raw, err := w.CalcCellValue(f.tab.name, f.cell, excelize.Options{RawCellValue: true})
	shown := w.styles.cell(f.style).time
	if shown == showsNumber && text == raw && !strings.Contains(raw, ".") && w.givesDate(f) {
		shown = showsDate
	}
	result := Cell{Text: text, Value: w.value(raw, text, shown)}
	if result.IsDate() && text == raw {
		result.Text = result.Value
	}
	return result, err == nil
}

// givesDate reports whether a formula is a date, perhaps with days added: a call of a function that gives one,
// a cell that holds one, or the first or last of some.
func (w *workbook) givesDate(f *formula) bool {
	tokens := tokenize(strings.TrimPrefix(f.text, "="))
	holdsDate := func(t token) bool {
		cells, isCells := cellsOf(t.word)
		if !isCells || t.isCall {
			return false
		}
		sheet := cmp.Or(t.sheet, f.fills.sheet)
		style, err := w.GetCellStyle(sheet, cellName(cells.Left, cells.Top))
		return err == nil && w.styles.cell(style).time == showsDate || w.results[place{sheet, cells}].IsDate()
	}
	first := tokens[1]
	function := strings.ToUpper(first.word)
	isExtreme := first.isCall && (function == "MIN" || function == "MAX") && holdsDate(tokens[2])
	if !isExtreme && !holdsDate(first) && (!first.isCall || !slices.Contains(dateFunctions, function)) {
		return false
	}
	rest := tokens[2:]
	for depth := 1; first.isCall && depth > 0 && len(rest) > 0; rest = rest[1:] {
		if rest[0].isCall || rest[0].text == "(" {
			depth++
		} else if rest[0].text == ")" {
			depth--
		}
	}
	// What is taken from a date may be another date, unless it is written as a number.
	for i, t := range rest {
		_, isCells := cellsOf(t.word)
		isAddedCell := i > 0 && rest[i-1].text == "+" && isCells && !t.isCall
		if !isAddedCell && strings.Trim(t.text, "+-0123456789)") != "" {
			return false
		}
	}
	return true
}
