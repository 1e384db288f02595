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
	// maxCells is how many cells one call may set.
	maxCells      = 200_000
	maxShownLines = 200
	// maxWorkbook is the most bytes that a workbook may unpack to. Excelize holds a sheet at many times its size.
	maxWorkbook = 64 << 20
)

// Cells are what to put in one sheet.
type Cells struct {
	// Sheet names the sheet, which is added if there is none of this name. Empty means the first.
	Sheet string
	// Start is the cell at which the rows begin. Empty means A1.
	Start string
	Rows  [][]string
	// Formulas holds a formula for each cell that it names, such as "B42".
	Formulas map[string]string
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
	// The keys are a row and a column.
	found := map[[2]int]entry{}
	for i, row := range c.Rows {
		for j, text := range row {
			found[[2]int{top + i, left + j}] = entry{text: validXML(text)}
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
	readingOrder := func(a, b [2]int) int { return slices.Compare(a[:], b[:]) }
	for _, at := range slices.SortedFunc(maps.Keys(found), readingOrder) {
		e := found[at]
		e.row = at[0]
		e.column = at[1]
		e.name, err = excelize.CoordinatesToCellName(e.column, e.row)
		if err != nil {
			return nil, errors.New("the rows go beyond the edge of a sheet")
		}
		if len(utf16.Encode([]rune(e.text))) > excelize.TotalCellChars {
			const tooLong = "%s has more than the %d characters that a cell can hold"
			return nil, fmt.Errorf(tooLong, e.name, excelize.TotalCellChars)
		}
		entries = append(entries, e)
	}
	return entries, nil
}

// SetCells sets cells of a workbook, or makes one if file is nil. A new sheet is styled; in any other, cells keep their
// looks. The results that this may change are left for whatever opens the file to work out.
func SetCells(file []byte, cells Cells) (change Change, err error) {
	defer recoverAsError(&err)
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
	if err := errors.Join(s.fill(entries), dropResults(book)); err != nil {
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
		err = checkNothingLost(file, change.Data)
		if err == nil {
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
		// Excelize would name its own maker as the author.
		book := excelize.NewFile()
		now := time.Now().UTC().Format(time.RFC3339)
		return book, book.SetDocProps(&excelize.DocProperties{Creator: "Gander", Created: now, Modified: now})
	}
	if _, err := openOffice(file, maxWorkbook); err != nil {
		return nil, err
	}
	// With the two limits alike, nothing is unpacked to the disk.
	limits := excelize.Options{UnzipSizeLimit: maxWorkbook, UnzipXMLSizeLimit: maxWorkbook}
	book, err := excelize.OpenReader(bytes.NewReader(file), limits)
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

// dropResults drops the stored results of formulas, since LibreOffice would show a wrong one as it is.
func dropResults(book *excelize.File) error {
	settings, err := book.GetCalcProps()
	if err != nil {
		return err
	}
	settings.FullCalcOnLoad = new(true)
	if settings.CalcMode != nil && *settings.CalcMode == "" {
		// Excelize refuses the empty mode that it has just returned.
		settings.CalcMode = nil
	}
	return errors.Join(book.UpdateLinkedValue(), book.SetCalcProps(&settings))
}

func quotedIfLikeFormula(text string) string { return when(strings.HasPrefix(text, "="), "'") + text }

// show returns the cells as text for the user's preview, with a line for each stretch of a row that is not empty.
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
