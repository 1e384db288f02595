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

// An area is a rectangle of cells, given by its outer columns and rows.
type area struct{ left, top, right, bottom int }

// parseArea reads a range such as "A1:C3".
func parseArea(text string) (a area) {
	first, last, _ := strings.Cut(text, ":")
	// A text that is no range gives an area that holds no cell.
	a.left, a.top, _ = excelize.CellNameToCoordinates(first)
	a.right, a.bottom, _ = excelize.CellNameToCoordinates(last)
	return a
}

func (a area) hasColumn(column int) bool { return a.left <= column && column <= a.right }

// covers reports whether a cell is in the area, and is not its first.
func (a area) covers(e entry) bool {
	isFirst := e.column == a.left && e.row == a.top
	return a.hasColumn(e.column) && a.top <= e.row && e.row <= a.bottom && !isFirst
}

// settable returns the entries without the blanks that fall into merged cells.
// It refuses an entry that would land in another cell, or have Excel repair the file.
func (s sheet) settable(entries []entry) ([]entry, error) {
	merges, err := s.book.GetMergeCells(s.name, true)
	if err != nil {
		return nil, fmt.Errorf("the sheet %s cannot be changed: %w", s.name, err)
	}
	entries = slices.Clone(entries)
	for _, merge := range merges {
		merged := parseArea(merge[0])
		for _, e := range entries {
			if merged.covers(e) && e.text != "" {
				const covered = "%s is part of the merged cells %s, of which only the first can be set"
				err = fmt.Errorf(covered, e.name, merge[0])
			}
		}
		entries = slices.DeleteFunc(entries, merged.covers)
	}
	tables, tablesErr := s.book.GetTables(s.name)
	for _, table := range tables {
		if err := s.checkHeadings(table, entries); err != nil {
			return nil, err
		}
	}
	return entries, errors.Join(err, tablesErr)
}

// checkHeadings fails if an entry would change a heading of an Excel table.
func (s sheet) checkHeadings(table excelize.Table, entries []entry) error {
	if table.ShowHeaderRow != nil && !*table.ShowHeaderRow {
		return nil
	}
	cells := parseArea(table.Range)
	for _, e := range entries {
		if e.row == cells.top && cells.hasColumn(e.column) && s.contentOf(e) != e.text {
			return fmt.Errorf("%s is a heading of the table %s, which only Excel can rename", e.name, table.Name)
		}
	}
	return nil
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
			// The cell has just been read with its row, so neither call can fail.
			name, _ := excelize.CoordinatesToCellName(j+1, i+1)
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

// checkNothingLost compares a workbook with what excelize wrote of it,
// since excelize silently drops the elements that it does not know.
func checkNothingLost(before, after []byte) error {
	old, err := openOffice(before, maxWorkbook)
	if err != nil {
		return err
	}
	written, err := openOffice(after, math.MaxInt32)
	if err != nil {
		return err
	}
	kept := map[string]*zip.File{}
	for _, part := range written.File {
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
			if err := errors.Join(err, hasErr); err != nil {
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
		list := strings.Join(slices.Sorted(maps.Keys(lost)), ", ")
		return fmt.Errorf("saving it would lose some of it (%.300s); write the cells to a new workbook instead", list)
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
	decoder := xml.NewDecoder(bytes.NewReader(content))
	for {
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
		}
		if err != nil {
			return nil, damaged(err)
		}
	}
}
