package spreadsheet

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"gander/backend/office/ooxml"
)

// A definedName is a name that the user gave to cells, to a constant or to a formula.
type definedName struct{ name, definition string }

// A namedRange is the cells of a defined name or of a table.
type namedRange struct {
	name, sheet string
	Area
}

// definedNames leaves out the names that Excel keeps for itself, such as that of the print area.
func (w *workbook) definedNames() (names []definedName) {
	for _, name := range w.top.Child("definedNames").Descendants("definedName") {
		if !strings.HasPrefix(name.Attr("name"), "_xl") && !ooxml.IsTrue(name.Attr("hidden")) {
			names = append(names, definedName{name.Attr("name"), name.Content()})
		}
	}
	return names
}

// namedRanges returns the tables of all sheets, and the names that stand for one range of cells.
func (w *workbook) namedRanges() []namedRange {
	if w.ranges != nil {
		return w.ranges
	}
	names := []namedRange{}
	for _, t := range w.tabs {
		// A table that cannot be read has no name to offer. Reading its sheet says that it is damaged.
		tables, _ := w.tablesOf(t)
		for _, table := range tables {
			names = append(names, namedRange{table.Name, t.name, table.Area})
		}
	}
	for _, name := range w.definedNames() {
		sheet, cells := splitSheet(name.definition)
		if area, ok := cellsOf(cells); ok && sheet != "" && !strings.Contains(sheet, "!") {
			names = append(names, namedRange{name.name, sheet, area})
		}
	}
	w.ranges = names
	return names
}

// findName returns the range of a name. Several sheets may each have the name, and then the given sheet's is taken.
func findName(names []namedRange, sheet, name string) (named namedRange, found bool) {
	for _, other := range names {
		if strings.EqualFold(other.name, strings.TrimSpace(name)) && (!found || strings.EqualFold(other.sheet, sheet)) {
			named, found = other, true
		}
	}
	return named, found
}

// locate returns the sheet and the cells that a range stands for. The range may be a name, and may name its sheet.
func locate(names []namedRange, sheet, written string) (string, Area, error) {
	own, cells := splitSheet(written)
	sheet = cmp.Or(own, sheet)
	if named, found := findName(names, sheet, cells); found {
		return named.sheet, named.Area, nil
	}
	area, err := ParseArea(cells)
	if err != nil && len(names) > 0 {
		var known []string
		for _, named := range names {
			known = append(known, named.name)
		}
		err = fmt.Errorf("%w, nor a name%s; the names are %s", err, NearestClause(cells, known), listOf(known))
	}
	return sheet, area, err
}

// Locate returns the cells of a range such as A1:D50, of a workbook's name, or of the table under a title.
func (s *Sheet) Locate(written string) (Area, error) {
	names := slices.Clone(s.names)
	if written != "" && !strings.Contains(written, ":") {
		for _, table := range s.Tables() {
			if table.Name != "" && !table.IsDeclared {
				names = append(names, namedRange{name: table.Name, Area: table.Area})
			}
		}
	}
	_, area, err := locate(names, s.Name, written)
	return area, err
}

// A declaredTable is what Excel calls a table: a range with a name, whose rows belong together.
type declaredTable struct {
	Table
	hasTotals bool
	element   *ooxml.Element
}

func (w *workbook) tablesOf(t tab) (tables []declaredTable, _ error) {
	for _, part := range targets(w.linksOf(t), "table") {
		table, err := w.parts.Parse(part)
		if err != nil {
			return tables, err
		}
		if area, ok := cellsOf(table.Attr("ref")); ok {
			name := cmp.Or(table.Attr("displayName"), table.Attr("name"))
			tables = append(tables, declaredTable{
				Table:     Table{Name: name, Area: area, IsDeclared: true},
				hasTotals: table.IntAttr("totalsRowCount", 0) > 0,
				element:   table,
			})
		}
	}
	return tables, nil
}

// readTables records the sheet's declared tables and their totals rows.
func (r *sheetReader) readTables() error {
	tables, err := r.book.tablesOf(r.tab)
	for _, table := range tables {
		text := fmt.Sprintf("[Table %q: %s", table.Name, table.Area)
		if table.hasTotals {
			text += fmt.Sprintf(", with totals in row %d", table.Bottom)
			table.TotalsRow = table.Bottom
		}
		r.sheet.declaredTables = append(r.sheet.declaredTables, table.Table)
		r.sheet.Remark(text+"]", table.Area)
		r.describeFilter(table.element.Child("autoFilter"))
	}
	return err
}
