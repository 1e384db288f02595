package docwrite

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"
	"unicode/utf16"

	"github.com/xuri/excelize/v2"
)

const (
	maxCells      = 200_000 // in one call
	maxShownLines = 200
	// excelize holds a sheet as a tree, at many times its size.
	maxWorkbook = 64 << 20
)

// Cells are what to put in one sheet.
type Cells struct {
	Sheet    string // the first, if empty; it is added if there is none of this name
	Start    string // where the rows begin; A1, if empty
	Rows     [][]string
	Formulas map[string]string // by cell
}

// An entry is one cell to be set.
type entry struct {
	name        string
	column, row int
	text        string
	formula     bool
}

// entries returns the cells in reading order. A formula wins over a value for the same cell.
func (c Cells) entries() ([]entry, error) {
	left, top, err := excelize.CellNameToCoordinates(cmp.Or(c.Start, "A1"))
	if err != nil {
		return nil, fmt.Errorf("start is %q, which is not a cell such as A1", c.Start)
	}
	found := map[[2]int]entry{}
	for i, row := range c.Rows {
		for j, text := range row {
			found[[2]int{top + i, left + j}] = entry{text: legal(text)}
		}
	}
	for name, formula := range c.Formulas {
		column, row, err := excelize.CellNameToCoordinates(name)
		if err != nil {
			return nil, fmt.Errorf("formulas names %q, which is not a cell such as B42", name)
		}
		formula, err = storedFormula(formula)
		if err != nil {
			return nil, fmt.Errorf("the formula for %s cannot be used: %w", name, err)
		}
		found[[2]int{row, column}] = entry{text: formula, formula: true}
	}
	if len(found) == 0 || len(found) > maxCells {
		return nil, fmt.Errorf("rows and formulas must give from 1 to %d cells", maxCells)
	}
	var entries []entry
	for _, at := range slices.SortedFunc(maps.Keys(found), func(a, b [2]int) int { return slices.Compare(a[:], b[:]) }) {
		e := found[at]
		e.row = at[0]
		e.column = at[1]
		e.name, err = excelize.CoordinatesToCellName(e.column, e.row)
		if err != nil {
			return nil, errors.New("the rows go beyond the edge of a sheet")
		} else if len(utf16.Encode([]rune(e.text))) > excelize.TotalCellChars {
			return nil, fmt.Errorf(
				"%s has more than the %d characters that a cell can hold",
				e.name,
				excelize.TotalCellChars,
			)
		}
		entries = append(entries, e)
	}
	return entries, nil
}

// SetCells sets cells of a workbook, or makes one if file is nil. A new sheet is styled; in any other, cells keep their
// looks. The results that this may change are left for whatever opens the file to work out.
func SetCells(file []byte, cells Cells) (change Change, err error) {
	defer survive(&err)
	entries, err := cells.entries()
	if err != nil {
		return Change{}, err
	}
	book, err := openWorkbook(file)
	if err != nil {
		return Change{}, err
	}
	defer book.Close()
	s, err := findSheet(book, cells.Sheet, file == nil)
	if err != nil {
		return Change{}, err
	}
	change.Before = s.show(entries, s.contentOf)
	if err := errors.Join(s.fill(entries), recalculate(book)); err != nil {
		return Change{}, err
	}
	change.After = s.show(entries, func(e entry) string {
		if e.formula {
			return "=" + e.text
		}
		return quotedIfLikeFormula(e.text)
	})
	written, err := book.WriteToBuffer()
	if err != nil {
		return Change{}, err
	}
	change.Data = written.Bytes()
	if file != nil {
		if err = checkNothingLost(file, change.Data); err == nil {
			change.Data, err = withResults(file, change.Data, s.name, entries)
		}
	}
	for _, e := range entries {
		if s.asText[e.name] {
			change.AsText = append(change.AsText, fmt.Sprintf("%s %.40q", e.name, e.text))
		}
	}
	return change, err
}

func openWorkbook(file []byte) (*excelize.File, error) {
	if file == nil {
		book := excelize.NewFile() // which names its maker as the author
		now := time.Now().UTC().Format(time.RFC3339)
		return book, book.SetDocProps(&excelize.DocProperties{Creator: "Gander", Created: now, Modified: now})
	}
	if _, err := openOffice(file, maxWorkbook); err != nil {
		return nil, err
	}
	// With the two limits alike, nothing is unpacked to the disk.
	book, err := excelize.OpenReader(
		bytes.NewReader(file),
		excelize.Options{UnzipSizeLimit: maxWorkbook, UnzipXMLSizeLimit: maxWorkbook},
	)
	if err != nil || book.SheetCount == 0 {
		return nil, errors.New("it is damaged, or not an Excel workbook")
	}
	// Excelize would write the styles that cells need, but not tie them to the workbook.
	if _, err := book.GetStyle(0); err != nil {
		return nil, errors.New(
			"it has no cell styles. Open and save it once in a spreadsheet program, or write to a new file",
		)
	}
	numberRows(book)
	return book, nil
}

// recalculate drops the stored results, since LibreOffice would show a wrong one as it is.
func recalculate(book *excelize.File) error {
	settings, err := book.GetCalcProps()
	if err != nil {
		return err
	}
	settings.FullCalcOnLoad = new(true)
	if settings.CalcMode != nil && *settings.CalcMode == "" {
		settings.CalcMode = nil // excelize refuses what it has just returned
	}
	return errors.Join(book.UpdateLinkedValue(), book.SetCalcProps(&settings))
}

func quotedIfLikeFormula(text string) string { return when(strings.HasPrefix(text, "="), "'") + text }

// show writes a line for each row that has something.
func (s sheet) show(entries []entry, content func(entry) string) string {
	var lines []string
	for rest := entries; len(rest) > 0; {
		if len(lines) == maxShownLines {
			lines = append(lines, fmt.Sprintf("… %s:%s", rest[0].name, rest[len(rest)-1].name))
			break
		}
		first := rest[0]
		texts := []string{}
		for len(rest) > 0 && rest[0].row == first.row && rest[0].column == first.column+len(texts) {
			texts = append(texts, strings.ReplaceAll(content(rest[0]), "\n", " "))
			rest = rest[1:]
		}
		if strings.Join(texts, "") != "" {
			lines = append(lines, s.name+"!"+first.name+": "+strings.Join(texts, " | "))
		}
	}
	return strings.Join(lines, "\n")
}
