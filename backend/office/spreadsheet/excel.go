package spreadsheet

import (
	"bytes"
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

	"github.com/shopspring/decimal"
	"github.com/xuri/excelize/v2"
	"github.com/xuri/nfp"

	"gander/backend/office/ooxml"
	"gander/backend/office/reading"
)

type workbook struct {
	*excelize.File
	parts      *ooxml.Archive
	tabs       tabList
	from1904   bool
	timeStyles map[int]timeStyle
	calculation
}

func openWorkbook(file ooxml.File) (*workbook, error) {
	top, err := file.Parts.Parse(file.Main)
	if err != nil {
		return nil, err
	}
	book := &workbook{
		parts:      file.Parts,
		from1904:   ooxml.IsTrue(top.Child("workbookPr").Attr("date1904")),
		timeStyles: map[int]timeStyle{},
	}
	links := file.Parts.Links(file.Main)
	for _, sheet := range top.Child("sheets").Descendants("sheet") {
		if part := links.TargetOf(sheet); !strings.Contains(part, "chartsheets/") {
			book.tabs = append(
				book.tabs,
				tab{
					name:   sheet.Attr("name"),
					part:   part,
					hidden: strings.HasSuffix(strings.ToLower(sheet.Attr("state")), "hidden"),
				},
			)
		}
	}
	// With equal limits nothing is unpacked to a temporary file. Excel shows its short date
	// as the computer's region has it, so that one is given in the form that cannot be misread.
	options := excelize.Options{
		UnzipSizeLimit:    reading.MaxUnpacked,
		UnzipXMLSizeLimit: reading.MaxUnpacked,
		ShortDatePattern:  "yyyy-mm-dd",
	}
	book.File, err = excelize.OpenReader(bytes.NewReader(file.Data), options)
	if err != nil {
		return nil, reading.Damaged(err)
	}
	return book, nil
}

func ReadWorkbook(
	ctx context.Context,
	file ooxml.File,
	selection reading.Selection,
) (content reading.Content, _ error) {
	if sheet, cells, both := strings.Cut(selection.Range, "!"); both {
		selection.Sheet = strings.Trim(sheet, "'")
		selection.Range = cells
	}
	within, err := ParseArea(selection.Range)
	if err != nil {
		return reading.Content{}, err
	}
	book, err := openWorkbook(file)
	if err != nil {
		return reading.Content{}, err
	}
	defer book.Close()
	return book.tabs.content(within, selection, func(t tab) (Sheet, error) {
		counts := func(row Row) bool { return row.Number >= within.Top && (!row.Hidden || selection.TextOnly) }
		return book.read(ctx, t, counts, selection.RowLimit()+1)
	})
}

// A storedRow has what excelize does not tell while it streams: which cells are numbers, and in what style.
type storedRow struct {
	Number int          `xml:"r,attr"`
	Hidden string       `xml:"hidden,attr"`
	Cells  []storedCell `xml:"c"`
}

type storedCell struct {
	Name    string `xml:"r,attr"`
	Type    string `xml:"t,attr"`
	Style   int    `xml:"s,attr"`
	Formula *struct {
		Type  string `xml:"t,attr"`
		Range string `xml:"ref,attr"`
		Text  string `xml:",chardata"`
	} `xml:"f"`
	Value *string `xml:"v"`
}

func (c storedCell) unsaved() bool {
	return c.Formula != nil && (c.Value == nil || *c.Value == "" && c.Type != "str")
}

// cells yields each with its column, from 0.
func (r storedRow) cells(yield func(int, storedCell) bool) {
	column := 0
	for _, c := range r.Cells {
		column++
		if c.Name != "" {
			column, _, _ = excelize.CellNameToCoordinates(c.Name) // excelize has refused a bad name
		}
		if column >= 1 && !yield(column-1, c) {
			return
		}
	}
}

// read goes through a sheet beside excelize, which formats the cells. It stops after limit rows that count.
func (w *workbook) read(ctx context.Context, t tab, counts func(Row) bool, limit int) (Sheet, error) {
	part, err := w.parts.Open(t.part, reading.MaxUnpacked)
	if err != nil {
		return Sheet{}, err
	}
	defer part.Close()
	shown, err := w.Rows(t.name)
	if err != nil {
		return Sheet{}, reading.Damaged(err)
	}
	defer shown.Close()
	sheet := Sheet{hiddenColumns: map[int]bool{}}
	decoder := xml.NewDecoder(part)
	for number := 0; limit > 0 && ctx.Err() == nil; {
		token, err := decoder.Token()
		if errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return Sheet{}, reading.Damaged(err)
		}
		switch start, _ := token.(xml.StartElement); start.Name.Local {
		case "col":
			columns := &ooxml.Element{Attributes: start.Attr}
			for n := max(columns.IntAttr("min", 1), 1); ooxml.IsTrue(columns.Attr("hidden")) && n <= min(columns.IntAttr("max", 0), excelize.MaxColumns); n++ {
				sheet.hiddenColumns[n-1] = true
			}
		case "mergeCell":
			if cells, ok := cellsOf(
				(&ooxml.Element{Attributes: start.Attr}).Attr("ref"),
			); ok {
				sheet.Merged = append(sheet.Merged, cells)
			}
		case "row":
			var stored storedRow
			if err := decoder.DecodeElement(&stored, &start); err != nil {
				return Sheet{}, reading.Damaged(err)
			}
			for stored.Number = max(stored.Number, number+1); number < stored.Number; number++ {
				if !shown.Next() {
					return Sheet{}, fmt.Errorf(
						"%w: row %d of the sheet %q is out of place",
						reading.ErrDamaged,
						stored.Number,
						t.name,
					)
				}
			}
			texts, err := shown.Columns()
			if err != nil {
				return Sheet{}, reading.Damaged(err)
			}
			if w.results == nil && slices.ContainsFunc(stored.Cells, storedCell.unsaved) {
				if err := w.calculate(ctx, t); err != nil {
					return Sheet{}, err
				}
			}
			before := len(sheet.Rows)
			if err := sheet.Add(w.row(t.name, stored, texts, &sheet)); err != nil {
				return Sheet{}, err
			} else if len(sheet.Rows) > before && counts(sheet.Rows[before]) {
				limit--
			}
		}
	}
	if sheet.calculated != nil {
		sheet.Notes = append(
			sheet.Notes,
			"Formulas with no saved result, worked out by Gander, where Excel may differ: "+cellList(
				sheet.calculated,
			)+".",
		)
	}
	if sheet.unknown != nil {
		sheet.Notes = append(
			sheet.Notes,
			"Formulas with no result until the file is saved in a spreadsheet program, which any total here lacks: "+cellList(
				sheet.unknown,
			)+".",
		)
	}
	return sheet, ctx.Err()
}

func (w *workbook) row(name string, stored storedRow, texts []string, sheet *Sheet) Row {
	row := Row{Number: stored.Number, Hidden: ooxml.IsTrue(stored.Hidden), Cells: make([]Cell, len(texts))}
	for i, text := range texts {
		row.Cells[i].Text = strings.TrimSpace(text)
	}
	name = strings.ToLower(name)
	for column, c := range stored.cells {
		if column >= len(row.Cells) {
			continue
		}
		cell := &row.Cells[column]
		at := place{name, Area{column, row.Number, column, row.Number}}
		switch {
		case w.unknown.meets(at):
			*cell = Cell{Text: noResult}
			sheet.unknown = append(sheet.unknown, ColumnName(column)+strconv.Itoa(row.Number))
		case c.unsaved():
			*cell = w.results[at]
			sheet.calculated = append(sheet.calculated, ColumnName(column)+strconv.Itoa(row.Number))
		case c.Value != nil && (c.Type == "" || c.Type == "n"):
			cell.Value = w.value(*c.Value, cell.Text, c.Style)
		}
		if cell.Value != "" && w.timeStyle(c.Style) == showsTime {
			sheet.hours = cmp.Or(
				sheet.hours,
				fmt.Sprintf("%s in %s%d is %s", cell.Text, ColumnName(column), row.Number, cell.Value),
			)
		}
	}
	return row
}

// value keeps the 15 digits that Excel does, so that 0.1+0.2 is 0.3.
func (w *workbook) value(raw, text string, style int) string {
	float, err := strconv.ParseFloat(raw, 64)
	if err != nil {
		return ""
	}
	digits := 15
	if shown := w.timeStyle(style); shown == showsTime {
		float = float * 24
		digits = 12 // a fraction of a day is seldom exact
	} else if shown == showsDate {
		if date, err := excelize.ExcelDateToTime(float, w.from1904); err == nil && date.Year() <= 9999 {
			return date.Format(time.DateOnly)
		}
	}
	number, err := decimal.NewFromString(strconv.FormatFloat(float, 'g', digits, 64))
	if err != nil {
		return ""
	} else if strings.Contains(text, "%") {
		number = number.Shift(2)
	}
	return number.String()
}

// A timeStyle is what a number format makes of a count of days.
type timeStyle int

const (
	showsNumber timeStyle = iota
	showsTime
	showsDate
)

func (w *workbook) timeStyle(id int) timeStyle {
	shown, known := w.timeStyles[id]
	if known {
		return shown
	}
	if style, err := w.GetStyle(id); err == nil && style.CustomNumFmt != nil {
		parser := nfp.NumberFormatParser()
		for _, section := range parser.Parse(*style.CustomNumFmt) {
			for _, token := range section.Items {
				if token.TType == nfp.TokenTypeDateTimes && strings.ContainsAny(token.TValue, "yYdD") {
					shown = showsDate
				} else if token.TType == nfp.TokenTypeElapsedDateTimes || token.TType == nfp.TokenTypeDateTimes && strings.ContainsAny(token.TValue, "hHsS") {
					shown = max(shown, showsTime)
				}
			}
		}
	} else if err == nil {
		switch n := style.NumFmt; { // the built-in formats, with those of East Asia
		case 14 <= n && n <= 17 || n == 22 || 27 <= n && n <= 31 || n == 36 || 50 <= n && n <= 58:
			shown = showsDate
		case 18 <= n && n <= 21 || n == 32 || n == 33 || 45 <= n && n <= 47:
			shown = showsTime
		}
	}
	w.timeStyles[id] = shown
	return shown
}

// LoadSheet returns a sheet of a workbook: the first that is shown, if none is named.
func LoadSheet(ctx context.Context, file ooxml.File, sheet string) (Sheet, error) {
	book, err := openWorkbook(file)
	if err != nil {
		return Sheet{}, err
	}
	defer book.Close()
	return book.tabs.load(sheet, func(t tab) (Sheet, error) {
		sheet, err := book.read(ctx, t, func(Row) bool { return true }, reading.MaxRows+1)
		if sheet.hours != "" {
			sheet.Notes = append(sheet.Notes, "Times are given in hours: "+sheet.hours+".")
		}
		return sheet, err
	})
}
