package docwrite

import (
	"archive/zip"
	"bytes"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"maps"
	"math"
	"path"
	"slices"
	"strings"

	"github.com/xuri/excelize/v2"
)

// corners returns the columns and rows of a range such as "A1:C3".
func corners(area string) (left, top, right, bottom int) {
	first, last, _ := strings.Cut(area, ":")
	left, top, _ = excelize.CellNameToCoordinates(first) // one that is not a range holds no cell
	right, bottom, _ = excelize.CellNameToCoordinates(last)
	return left, top, right, bottom
}

// settable refuses what would land elsewhere or have Excel repair the file, and leaves out the blanks in merged cells.
func (s sheet) settable(entries []entry) ([]entry, error) {
	merged, err := s.book.GetMergeCells(s.name, true)
	if err != nil {
		return nil, fmt.Errorf("the sheet %s cannot be changed: %w", s.name, err)
	}
	entries = slices.Clone(entries)
	for _, area := range merged {
		left, top, right, bottom := corners(area[0])
		entries = slices.DeleteFunc(entries, func(e entry) bool {
			covered := e.column >= left && e.column <= right && e.row >= top && e.row <= bottom &&
				(e.column != left || e.row != top)
			if covered && e.text != "" {
				err = fmt.Errorf(
					"%s is part of the merged cells %s, of which only the first can be set",
					e.name,
					area[0],
				)
			}
			return covered
		})
	}
	tables, tablesErr := s.book.GetTables(s.name)
	for _, table := range tables {
		left, top, right, _ := corners(table.Range)
		for _, e := range entries {
			if e.row == top && e.column >= left && e.column <= right &&
				(table.ShowHeaderRow == nil || *table.ShowHeaderRow) &&
				s.contentOf(e) != e.text {
				return nil, fmt.Errorf(
					"%s is a heading of the table %s, which only Excel can rename",
					e.name,
					table.Name,
				)
			}
		}
	}
	return entries, errors.Join(err, tablesErr)
}

// formulasAtRisk returns the sheet's other formulas if one is to be overwritten. Excel stores a formula that was filled
// down only in its first cell, and excelize drops the rest with that one.
func (s sheet) formulasAtRisk(entries []entry) (map[string]string, error) {
	if !slices.ContainsFunc(entries, func(e entry) bool { return strings.HasPrefix(s.contentOf(e), "=") }) {
		return nil, nil
	}
	rows, err := s.book.GetRows(s.name, excelize.Options{RawCellValue: true})
	formulas := map[string]string{}
	for i, row := range rows {
		for j := range row {
			name, _ := excelize.CoordinatesToCellName(j+1, i+1) // it is in the sheet
			if formula, _ := s.book.GetCellFormula(s.name, name); formula != "" {
				formulas[name] = formula
			}
		}
	}
	for _, e := range entries {
		delete(formulas, e.name)
	}
	return formulas, err
}

// checkNothingLost looks at what excelize wrote, since it silently drops the elements that it does not know.
func checkNothingLost(before, after []byte) error {
	old, err := openOffice(before, maxWorkbook)
	if err != nil {
		return err
	}
	fresh, err := openOffice(after, math.MaxInt32)
	if err != nil {
		return err
	}
	kept := map[string]*zip.File{}
	for _, part := range fresh.File {
		kept[strings.ToLower(part.Name)] = part
	}
	lost := map[string]bool{}
	for _, part := range old.File {
		name := strings.ToLower(strings.ReplaceAll(part.Name, `\`, "/"))
		switch now := kept[name]; {
		case strings.HasSuffix(name, "/") || path.Base(name) == "calcchain.xml":
		case now == nil:
			lost[part.Name] = true
		case now.CRC32 != part.CRC32 && path.Ext(name) == ".xml":
			had, err := elementsOf(part)
			has, hasErr := elementsOf(now)
			if err = errors.Join(err, hasErr); err != nil {
				return err
			}
			for element, matters := range had {
				if _, still := has[element]; matters && !still {
					lost[element+" in "+part.Name] = true
				}
			}
		}
	}
	if len(lost) > 0 {
		return fmt.Errorf(
			"saving it would lose some of it (%.300s); write the cells to a new workbook instead",
			strings.Join(slices.Sorted(maps.Keys(lost)), ", "),
		)
	}
	return nil
}

// elementsOf returns the names of a part's elements, apart from cells and Office's own bookkeeping, and whether each
// says anything by an attribute or by text.
func elementsOf(part *zip.File) (map[string]bool, error) {
	content, err := unpack(part)
	if err != nil {
		return nil, err
	}
	names := map[string]bool{}
	last := ""
	for decoder := xml.NewDecoder(bytes.NewReader(content)); ; {
		token, err := decoder.Token()
		if start, ok := token.(xml.StartElement); ok {
			if slices.Contains([]string{"c", "revisionPtr", "calcPr"}, start.Name.Local) {
				err = decoder.Skip()
			} else {
				last = start.Name.Local
				names[last] = names[last] || len(start.Attr) > 0
			}
		} else if text, ok := token.(xml.CharData); ok && last != "" && len(bytes.TrimSpace(text)) > 0 {
			names[last] = true
		}
		if errors.Is(err, io.EOF) {
			return names, nil
		} else if err != nil {
			return nil, damaged(err)
		}
	}
}
