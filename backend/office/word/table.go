package word

import (
	"cmp"
	"slices"
	"strconv"

	"gander/backend/office/markdown"
	"gander/backend/office/ooxml"
)

// maxColumns limits how far one cell can reach. Word allows 63 cells in a row, on a grid that can be finer.
const maxColumns = 256

// A placedCell is a cell with the columns of the table's grid that it covers.
type placedCell struct {
	markdown.Cell
	start, end int
}

func (r *reader) table(table *ooxml.Element) string {
	r.enterProperties(table.Child("tblPr"))
	design := r.tableDesign(table)
	var rows [][]placedCell
	r.walk(table, []string{"tr"}, func(row *ooxml.Element) {
		rows = append(rows, r.row(row, len(rows), design))
	})
	text := markdown.ShadedTable(r.align(rows))
	if r.scope.isInTable && text != "" {
		return markdown.Enclose("Inner table", text)
	}
	return text
}

func (r *reader) row(row *ooxml.Element, y int, design tableDesign) (cells []placedCell) {
	r.enterProperties(row.Child("trPr"))
	isHeader := y == 0 && row.Child("trPr", "tblHeader").IsOn()
	column := min(max(row.Child("trPr", "gridBefore").IntAttr("val", 0), 0), maxColumns)
	count := len(row.Descendants("tc"))
	r.walk(row, []string{"tc"}, func(e *ooxml.Element) {
		properties := e.Child("tcPr")
		span := min(max(properties.Child("gridSpan").IntAttr("val", 1), 1), maxColumns)
		cell := placedCell{start: column, end: column + span}
		column = cell.end
		r.enterProperties(properties)
		r.enterCell(properties, design.formats(len(cells), count, y))
		r.scope.isHeading = r.scope.isHeading || isHeader
		if shade := shading(properties.Child("shd")).Name(); shade != "white" && !isHeader && !r.selection.TextOnly {
			cell.Shade = shade
		}
		cell.Text = r.cellText(e)
		cells = append(cells, cell)
	})
	return cells
}

// cellText returns a cell's text, or the sign for a cell that another covers. Word does not show what is in such a one.
func (r *reader) cellText(cell *ooxml.Element) string {
	continues := func(name string) bool {
		merge := cell.Child("tcPr", name)
		return merge != nil && merge.Val() != "restart"
	}
	if !continues("vMerge") && !continues("hMerge") {
		return r.blocks(cell)
	}
	r.hasHidden = r.hasHidden || cell.Find("t") != nil
	if continues("vMerge") {
		return markdown.MergedUp
	}
	return markdown.MergedLeft
}

// enterCell adds to the scope the colours that a cell has, of its own or from the table's design.
func (r *reader) enterCell(properties *ooxml.Element, formats []*ooxml.Element) {
	r.scope.isInTable = true
	r.scope.tableRuns = nil
	for _, format := range formats {
		if run := format.Child("rPr"); run != nil {
			r.scope.tableRuns = append(r.scope.tableRuns, run)
		}
	}
	fill := cmp.Or(properties.Child("shd"), firstOf(formats, "tcPr", "shd"), firstOf(formats, "tblPr", "shd"))
	if colour := shading(fill); colour.Known {
		r.scope.paper = colour
		r.scope.mayBeCovered = false
	}
}

// align puts each cell in its column. A column of the grid in which no cell starts only sets a width, and is left out.
func (r *reader) align(rows [][]placedCell) [][]markdown.Cell {
	var starts []int
	for _, row := range rows {
		for _, cell := range row {
			starts = append(starts, cell.start)
		}
	}
	slices.Sort(starts)
	starts = slices.Compact(starts)
	aligned := make([][]markdown.Cell, len(rows))
	for y, row := range rows {
		for _, cell := range row {
			first, _ := slices.BinarySearch(starts, cell.start)
			end, _ := slices.BinarySearch(starts, cell.end)
			// An empty cell takes far more memory than the byte that it is written as.
			const cellBytes = 8
			if !r.spend((end - len(aligned[y])) * cellBytes) {
				return nil
			}
			aligned[y] = append(aligned[y], make([]markdown.Cell, first-len(aligned[y]))...)
			aligned[y] = append(aligned[y], cell.Cell)
			for range end - first - 1 {
				aligned[y] = append(aligned[y], markdown.Cell{Text: markdown.MergedLeft})
			}
		}
		r.hasMergedCells = r.hasMergedCells || slices.ContainsFunc(aligned[y], markdown.Cell.IsMerged)
	}
	return aligned
}

// A tableDesign is the style of a table, which can give its first row, its stripes and so on formats of their own.
// It is read only to know which text can be seen.
type tableDesign struct {
	// table has only the table's own properties, so that a look-up does not go through all of its rows.
	table  *ooxml.Element
	styles []*ooxml.Element
	// parts holds the formats by the part of the table that they are for, such as "firstRow".
	parts map[string][]*ooxml.Element
	rows  int
}

func (r *reader) tableDesign(table *ooxml.Element) tableDesign {
	design := tableDesign{
		table:  &ooxml.Element{Children: table.All("tblPr")},
		styles: r.styles.chain(table.Child("tblPr", "tblStyle").Val()),
		parts:  map[string][]*ooxml.Element{},
		rows:   len(table.Descendants("tr")),
	}
	for _, style := range design.styles {
		for _, format := range style.All("tblStylePr") {
			if part := format.Attr("type"); len(design.parts[part]) < maxStyleDepth {
				design.parts[part] = append(design.parts[part], format)
			}
		}
	}
	return design
}

// lookBits gives the place of each option in the number that older files have for all of them.
var lookBits = map[string]uint64{
	"firstRow": 0x20, "lastRow": 0x40, "firstColumn": 0x80, "lastColumn": 0x100, "noHBand": 0x200, "noVBand": 0x400,
}

// has reports whether an option such as "firstRow" is ticked for the table.
func (d tableDesign) has(option string) bool {
	look := d.table.Child("tblPr", "tblLook")
	if value := look.Attr(option); value != "" {
		return ooxml.IsTrue(value)
	}
	bits, err := strconv.ParseUint(look.Val(), 16, 16)
	if err != nil {
		return option == "firstRow" || option == "firstColumn"
	}
	return bits&lookBits[option] != 0
}

// formats returns the elements that give properties to cell x of count in row y, from the strongest.
func (d tableDesign) formats(x, count, y int) (formats []*ooxml.Element) {
	add := func(part string, applies bool) {
		if applies {
			formats = append(formats, d.parts[part]...)
		}
	}
	if len(d.parts) > 0 {
		add("firstRow", y == 0 && d.has("firstRow"))
		add("lastRow", y == d.rows-1 && d.has("lastRow"))
		add("firstCol", x == 0 && d.has("firstColumn"))
		add("lastCol", x == count-1 && d.has("lastColumn"))
		// The stripes begin after the first row or column, if that has a format of its own.
		isFirstRowStripe := (y%2 == 1) == d.has("firstRow")
		isFirstColumnStripe := (x%2 == 1) == d.has("firstColumn")
		add("band1Horz", isFirstRowStripe && !d.has("noHBand"))
		add("band2Horz", !isFirstRowStripe && !d.has("noHBand"))
		add("band1Vert", isFirstColumnStripe && !d.has("noVBand"))
		add("band2Vert", !isFirstColumnStripe && !d.has("noVBand"))
	}
	return append(append(formats, d.table), d.styles...)
}
