package xls

import (
	"cmp"
	"fmt"
	"math"
	"strconv"

	"gander/backend/office/compound"
	"gander/backend/office/reading"
)

const maxColumns = 256

// A sheet is what the records of one sheet say.
type sheet struct {
	name     string
	offset   int
	isHidden bool

	cells         map[position]cell
	hiddenRows    map[int]bool
	hiddenColumns [maxColumns]bool
	// merged holds areas of 8 bytes: the first and last row, and the first and last column.
	merged  compound.Bytes
	links   []link
	notes   []record
	objects []object
	// header and footer have the same codes as in an .xlsx file.
	header, footer string

	hasFormulas           bool
	hasConditionalFormats bool
}

// A position counts from 0.
type position struct{ row, column int }

func positionOf(data compound.Bytes) position {
	return position{row: data.Uint16(0), column: data.Uint16(2)}
}

// A cell has the type and value that an .xlsx file gives it.
type cell struct {
	style int
	kind  string
	value string
}

func (s *sheet) read(records []record, book *globals) error {
	s.cells = map[position]cell{}
	s.hiddenRows = map[int]bool{}
	var lastFormula compound.Bytes
	for _, r := range records {
		switch r.kind {
		case recordNumber:
			s.set(r.data, "n", number(math.Float64frombits(r.data.Uint64(6))))
		case recordRK:
			s.set(r.data, "n", packedNumber(r.data.Int32(6)))
		case recordMulRK:
			s.setNumbers(r.data)
		case recordLabelSST:
			if r.data.Uint32(6) >= len(book.strings) {
				return fmt.Errorf("%w: the text of some cells is missing", reading.ErrDamaged)
			}
			s.set(r.data, "s", strconv.Itoa(r.data.Uint32(6)))
		case recordLabel, recordRString:
			s.set(r.data, "str", r.cursorAt(6).text(2).String())
		case recordBoolErr:
			s.setTruthOrError(r.data, r.data.Uint8(6), r.data.Uint8(7) == 1)
		case recordFormula:
			lastFormula = r.data
			s.setResult(r.data)
		case recordString:
			s.set(lastFormula, "str", r.cursorAt(0).text(2).String())
		default:
			s.readLayout(r)
		}
	}
	return nil
}

// readLayout reads a record that is not a cell.
func (s *sheet) readLayout(r record) {
	switch r.kind {
	case recordRow:
		const hasNoHeight = 0x20
		s.hiddenRows[r.data.Uint16(0)] = r.data.Uint16(12)&hasNoHeight != 0
	case recordColInfo:
		for column := r.data.Uint16(0); column <= min(r.data.Uint16(2), maxColumns-1); column++ {
			s.hiddenColumns[column] = r.data.Uint16(8)&1 != 0 || r.data.Uint16(4) == 0
		}
	case recordMergeCells:
		s.merged = append(s.merged, r.data.Slice(2, (len(r.data)-2)/8*8)...)
	case recordHLink:
		if address := linkAddress(r.data); address != "" {
			s.links = append(s.links, link{area: r.data.Slice(0, 8), address: address})
		}
	case recordHeader:
		s.header = cmp.Or(s.header, r.cursorAt(0).text(2).String())
	case recordFooter:
		s.footer = cmp.Or(s.footer, r.cursorAt(0).text(2).String())
	case recordCondFmt:
		s.hasConditionalFormats = true
	case recordNote:
		s.notes = append(s.notes, r)
	case recordObj:
		s.objects = append(s.objects, readObject(r.data))
	case recordTxO:
		if len(s.objects) > 0 {
			text := &cursor{rest: r.continued}
			s.objects[len(s.objects)-1].text = compound.Text(text.characters(r.data.Uint16(10), 0))
		}
	}
}

// set fills the cell whose row, column and style begin a record.
func (s *sheet) set(data compound.Bytes, kind, value string) {
	if at := positionOf(data); data != nil && at.column < maxColumns {
		s.cells[at] = cell{style: data.Uint16(4), kind: kind, value: value}
	}
}

// setNumbers fills a run of cells in one row.
func (s *sheet) setNumbers(data compound.Bytes) {
	at := positionOf(data)
	for offset := 4; offset+6 <= len(data) && at.column < maxColumns; offset += 6 {
		s.cells[at] = cell{style: data.Uint16(offset), kind: "n", value: packedNumber(data.Int32(offset + 2))}
		at.column++
	}
}

var errorNames = map[int]string{
	0x00: "#NULL!", 0x07: "#DIV/0!", 0x0F: "#VALUE!", 0x17: "#REF!", 0x1D: "#NAME?", 0x24: "#NUM!", 0x2A: "#N/A",
	0x2B: "#GETTING_DATA",
}

func (s *sheet) setTruthOrError(data compound.Bytes, value int, isError bool) {
	if isError {
		s.set(data, "e", errorNames[value])
	} else {
		s.set(data, "b", strconv.Itoa(value))
	}
}

// setResult fills a cell with a formula's saved result. A result that is text follows in a record of its own.
func (s *sheet) setResult(data compound.Bytes) {
	const notANumber, truthResult, errorResult = 0xFFFF, 1, 2
	s.hasFormulas = true
	if data.Uint16(12) != notANumber {
		s.set(data, "n", number(math.Float64frombits(data.Uint64(6))))
	} else if kind := data.Uint8(6); kind == truthResult || kind == errorResult {
		s.setTruthOrError(data, data.Uint8(8), kind == errorResult)
	}
}

func number(value float64) string { return strconv.FormatFloat(value, 'f', -1, 64) }

// packedNumber reads an RK number: 30 bits of an integer or of a float, which may count hundredths.
func packedNumber(packed int) string {
	const inHundredths, isInteger = 1, 2
	value := math.Float64frombits(uint64(packed&^3) << 32)
	if packed&isInteger != 0 {
		value = float64(packed >> 2)
	}
	if packed&inHundredths != 0 {
		value /= 100
	}
	return number(value)
}
