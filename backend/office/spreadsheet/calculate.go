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
	if shown == showsNumber && text == raw && givesDate(f.text) {
		shown = showsDate
	}
	result := Cell{Text: text, Value: w.value(raw, text, shown)}
	if result.IsDate() && text == raw {
		result.Text = result.Value
	}
	return result, err == nil
}

// givesDate reports whether a formula is one call of a function that gives a date, perhaps with days added to it.
func givesDate(formula string) bool {
	tokens := tokenize(strings.TrimPrefix(formula, "="))
	if !tokens[1].isCall || !slices.Contains(dateFunctions, strings.ToUpper(tokens[1].word)) {
		return false
	}
	end := 2
	for depth := 1; depth > 0 && end < len(tokens); end++ {
		if tokens[end].isCall || tokens[end].text == "(" {
			depth++
		} else if tokens[end].text == ")" {
			depth--
		}
	}
	// What is taken from a date may be another date, unless it is written as a number.
	return !slices.ContainsFunc(tokens[end:], func(t token) bool { return strings.Trim(t.text, "+-0123456789)") != "" })
}
