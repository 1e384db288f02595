// Package xls reads the workbooks of Excel 97-2003. It rewrites one as an .xlsx file in memory, so that numbers,
// dates, formats, notes and hidden cells are read by the same code in both.
//
// The records are read here because the libraries for this format give cells only as text, or are no longer kept.
package xls

import (
	"fmt"

	"gander/backend/office/compound"
	"gander/backend/office/reading"
)

const (
	biff8     = 0x0600
	maxSheets = 4096
)

// ErrExcel95 refuses a workbook whose records are those of an earlier Excel.
var ErrExcel95 = fmt.Errorf("%w, that of Excel 95; the user has to save a copy as .xlsx", reading.ErrOldFormat)

// A Workbook is a converted file.
type Workbook struct {
	// XLSX holds the cells.
	XLSX []byte
	// Extras describes what lies on the sheets besides their cells.
	Extras []Extra
	// HasFormulas is set if some cells are the results of formulas, which are themselves not converted.
	HasFormulas bool
}

// An Extra is a remark on a sheet, such as the words of a text box.
type Extra struct {
	Sheet    string
	IsHidden bool
	Text     string
}

// globals is what the sheets share.
type globals struct {
	from1904 bool
	fonts    []compound.Bytes
	styles   []compound.Bytes
	formats  []record
	palette  compound.Bytes
	strings  []richText
	sheets   []*sheet
}

// Convert reads the stream "Workbook" of a compound file.
func Convert(stream compound.Bytes) (Workbook, error) {
	if stream.Uint16(0) == recordBOF && stream.Uint16(headerSize) != biff8 {
		return Workbook{}, ErrExcel95
	}
	records, spent, err := substream(stream, 0)
	if err != nil {
		return Workbook{}, err
	}
	book, err := readGlobals(records)
	if err != nil {
		return Workbook{}, err
	}
	var converted Workbook
	for _, sheet := range book.sheets {
		records, size, err := substream(stream, sheet.offset)
		if err != nil {
			return Workbook{}, err
		}
		spent += size
		if spent > len(stream) {
			return Workbook{}, fmt.Errorf("%w: its sheets overlap", reading.ErrDamaged)
		}
		if err := sheet.read(records, book); err != nil {
			return Workbook{}, err
		}
		converted.HasFormulas = converted.HasFormulas || sheet.hasFormulas
		for _, text := range sheet.extras() {
			converted.Extras = append(converted.Extras, Extra{Sheet: sheet.name, IsHidden: sheet.isHidden, Text: text})
		}
	}
	converted.XLSX, err = book.xlsx()
	return converted, err
}

func readGlobals(records []record) (*globals, error) {
	book := &globals{}
	for _, r := range records {
		switch r.kind {
		case recordFilePass:
			return nil, reading.ErrLockedForGood
		case recordDate1904:
			book.from1904 = r.data.Uint16(0) == 1
		case recordFont:
			book.fonts = append(book.fonts, r.data)
			// No font has the number 4.
			if len(book.fonts) == 4 {
				book.fonts = append(book.fonts, book.fonts[0])
			}
		case recordXF:
			book.styles = append(book.styles, r.data)
		case recordFormat:
			book.formats = append(book.formats, r)
		case recordPalette:
			book.palette = r.data.From(2)
		case recordSST:
			for table := r.cursorAt(8); !table.isAtEnd(); {
				book.strings = append(book.strings, table.text(2))
			}
		case recordBoundSheet:
			book.addSheet(r)
		}
	}
	if len(book.sheets) == 0 {
		return nil, fmt.Errorf("%w: it has no sheet", reading.ErrDamaged)
	}
	if len(book.sheets) > maxSheets {
		return nil, fmt.Errorf("%w: a workbook may have %d sheets", reading.ErrTooLarge, maxSheets)
	}
	return book, nil
}

func (g *globals) addSheet(r record) {
	const chartSheet, macroModule = 2, 6
	if r.data.Uint8(5) == macroModule {
		return
	}
	added := &sheet{name: r.cursorAt(6).text(1).String(), offset: r.data.Uint32(0), isHidden: r.data.Uint8(4)&3 != 0}
	if r.data.Uint8(5) == chartSheet {
		added.objects = []object{{kind: objectChart}}
	}
	g.sheets = append(g.sheets, added)
}
