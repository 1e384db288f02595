package spreadsheet

import (
	"bytes"
	"encoding/xml"
	"errors"
	"io"
	"iter"
	"regexp"
	"sync"

	"github.com/xuri/excelize/v2"

	"gander/backend/office/ooxml"
	"gander/backend/office/reading"
)

// A storedRow has what excelize does not tell while it streams: which cells are numbers, and in what style.
type storedRow struct {
	Number int          `xml:"r,attr"`
	Hidden string       `xml:"hidden,attr"`
	Cells  []storedCell `xml:"c"`
}

type storedCell struct {
	Name  string `xml:"r,attr"`
	Type  string `xml:"t,attr"`
	Style int    `xml:"s,attr"`
	// Metadata counts from 1, and leads to a value that is no text or number, such as a picture.
	Metadata int            `xml:"vm,attr"`
	Formula  *storedFormula `xml:"f"`
	Value    *string        `xml:"v"`
	Runs     []run          `xml:"is>r"`
}

type storedFormula struct {
	Type  string `xml:"t,attr"`
	Range string `xml:"ref,attr"`
	// Group is the same for all cells that share a formula. Only the first of them has its text.
	Group string `xml:"si,attr"`
	Text  string `xml:",chardata"`
	// Input1 and Input2 are the cells that a what-if table varies.
	Input1 string `xml:"r1,attr"`
	Input2 string `xml:"r2,attr"`
}

// unsaved reports whether the cell has a formula, but no result for it.
func (c storedCell) unsaved() bool {
	return c.Formula != nil && (c.Value == nil || *c.Value == "" && c.Type != "str")
}

// cells yields each cell with its column, from 0.
func (r storedRow) cells(yield func(int, storedCell) bool) {
	column := 0
	for _, c := range r.Cells {
		column++
		if c.Name != "" {
			// A bad name gives a column below 1, which is passed over.
			column, _, _ = excelize.CellNameToCoordinates(c.Name)
		}
		if column >= 1 && column <= excelize.MaxColumns && !yield(column-1, c) {
			return
		}
	}
}

// elementsNamed decodes each element of a name in some XML, one at a time. It ends after an error.
func elementsNamed[T any](source []byte, name string) iter.Seq2[T, error] {
	return func(yield func(T, error) bool) {
		decoder := xml.NewDecoder(bytes.NewReader(source))
		for {
			var item T
			token, err := decoder.Token()
			if errors.Is(err, io.EOF) {
				return
			}
			start, _ := token.(xml.StartElement)
			if start.Name.Local == name {
				err = decoder.DecodeElement(&item, &start)
			}
			if err != nil {
				yield(item, reading.Damaged(err))
				return
			}
			if start.Name.Local == name && !yield(item, nil) {
				return
			}
		}
	}
}

// storedRows yields the rows of a sheet. A row that has no number gets the next one.
func storedRows(source []byte) iter.Seq2[storedRow, error] {
	return func(yield func(storedRow, error) bool) {
		number := 0
		_, rows, _ := splitAtRows(source)
		for row, err := range elementsNamed[storedRow](rows, "row") {
			number = max(row.Number, number+1)
			row.Number = number
			if !yield(row, err) {
				return
			}
		}
	}
}

var sheetDataPattern = sync.OnceValue(
	func() *regexp.Regexp { return regexp.MustCompile(`<((?:[\w.-]+:)?sheetData)\b[^>]*>`) },
)

// splitAtRows cuts a sheet's XML before and after the element that holds its rows.
func splitAtRows(source []byte) (before, rows, after []byte) {
	match := sheetDataPattern().FindSubmatchIndex(source)
	if match == nil {
		return source, nil, nil
	}
	start, end := match[0], match[1]
	closing := "</" + string(source[match[2]:match[3]])
	if at := bytes.LastIndex(source, []byte(closing)); at >= end {
		end = at + bytes.IndexByte(source[at:], '>') + 1
	}
	return source[:start], source[start:end], source[end:]
}

// parseWithoutRows returns all of a sheet but its rows. It takes no longer for a large sheet than for a small one.
func parseWithoutRows(source []byte) (*ooxml.Element, error) {
	before, _, after := splitAtRows(source)
	return ooxml.ParseXML(io.MultiReader(bytes.NewReader(before), bytes.NewReader(after)))
}
