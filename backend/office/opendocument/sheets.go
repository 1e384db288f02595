package opendocument

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/shopspring/decimal"
	"github.com/xuri/excelize/v2"

	"gander/backend/office/reading"
	"gander/backend/office/richtext"
	"gander/backend/office/spreadsheet"
)

// A sheetReader holds the sheet that is being read.
type sheetReader struct {
	spreadsheet.Sheet
	// columnStyles holds, by column, the style of the cells that name none.
	columnStyles []string
	rowsRead     int
	// withoutResult counts the formulas that have no saved result.
	withoutResult int
}

// readSheetPart reads a row or a column of the table that is the first of its ancestors.
func (r *reader) readSheetPart(element *node, ancestors []*node) (isUsed bool, _ error) {
	isInCell := func(n *node) bool { return n.name == "table-row" || n.name == "shapes" }
	if element.name != "table-row" && element.name != "table-column" || slices.ContainsFunc(ancestors, isInCell) {
		return false, nil
	}
	r.sheet = cmp.Or(r.sheet, &sheetReader{})
	isFolded := slices.ContainsFunc(ancestors[1:], func(group *node) bool { return group.attr("display") == "false" })
	isHidden := isFolded || cmp.Or(element.attr("visibility"), "visible") != "visible"
	if element.name == "table-row" {
		return true, r.readRow(element, isHidden)
	}
	for range min(element.count("number-columns-repeated"), excelize.MaxColumns-len(r.sheet.columnStyles)) {
		if isHidden {
			r.sheet.HideColumn(len(r.sheet.columnStyles))
		}
		r.sheet.columnStyles = append(r.sheet.columnStyles, element.attr("default-cell-style-name"))
	}
	r.document.Spend(len(r.sheet.columnStyles))
	return true, r.document.Err()
}

// A sheetCell is a cell that is not empty, with what is shown beside it.
type sheetCell struct {
	spreadsheet.Cell
	column, columns, rows int
	shade                 string
	isStruck              bool
	marks                 []string
}

func (r *reader) readRow(element *node, isHidden bool) error {
	cells := r.cellsOf(element)
	first := r.sheet.rowsRead + 1
	r.sheet.rowsRead += element.count("number-rows-repeated")
	if len(cells) == 0 {
		return r.document.Err()
	}
	width := cells[len(cells)-1].column + 1
	if r.sheet.rowsRead > reading.MaxRows || width > excelize.MaxColumns {
		const limits = "%w: a sheet may have %d rows and %d columns"
		return fmt.Errorf(limits, reading.ErrTooLarge, reading.MaxRows, excelize.MaxColumns)
	}
	if !r.selection.TextOnly {
		markShades(cells)
	}
	for number := first; number <= r.sheet.rowsRead && r.document.Spend(width*repeatCost); number++ {
		row := spreadsheet.Row{Number: number, Hidden: isHidden, Cells: make([]spreadsheet.Cell, width)}
		for _, c := range cells {
			row.Cells[c.column], row.Struck = c.Cell, row.Struck || c.isStruck
			r.addExtras(c, number)
		}
		if err := r.sheet.Add(row); err != nil {
			return err
		}
	}
	return r.document.Err()
}

// addExtras adds a cell's marks and span. The marks of a cell with no text go below the table.
func (r *reader) addExtras(c sheetCell, row int) {
	area := spreadsheet.Area{Left: c.column, Top: row, Right: c.column + c.columns - 1, Bottom: row + c.rows - 1}
	area.Right, area.Bottom = min(area.Right, excelize.MaxColumns-1), min(area.Bottom, reading.MaxRows)
	if c.columns > 1 || c.rows > 1 {
		r.sheet.Merged = append(r.sheet.Merged, area)
	}
	r.document.Spend(len(c.Text))
	for _, mark := range c.marks {
		if !r.document.Spend(len(mark) + repeatCost) {
			return
		}
		if c.Text == "" || strings.Contains(mark, "\n") {
			r.sheet.Remark(fmt.Sprintf("[At %s%d] %s", spreadsheet.ColumnName(c.column), row, mark), area)
		} else {
			r.sheet.Mark(c.column, row, mark)
		}
	}
}

// markShades marks the colours of a traffic light. Others are taken for decoration.
func markShades(cells []sheetCell) {
	isShared := len(cells) > 1 &&
		!slices.ContainsFunc(cells, func(c sheetCell) bool { return c.shade != cells[0].shade })
	for i, c := range cells {
		switch {
		case !slices.Contains([]string{"red", "pink", "orange", "yellow", "green"}, c.shade):
		case !isShared:
			cells[i].marks = append(slices.Clip(c.marks), "[Shaded "+c.shade+"]")
		case i == 0:
			cells[i].marks = append(slices.Clip(c.marks), "[Row shaded "+c.shade+"]")
		}
	}
}

func (r *reader) cellsOf(row *node) (cells []sheetCell) {
	column := 0
	for _, element := range row.children {
		if element.name != "table-cell" && element.name != "covered-table-cell" {
			continue
		}
		end := column + element.count("number-columns-repeated")
		// What a merged cell covers is not seen.
		if c := r.cell(element); element.name == "table-cell" && (c.Text != "" || len(c.marks) > 0) {
			for c.column = column; c.column < end && len(cells) <= excelize.MaxColumns; c.column++ {
				style := cmp.Or(element.attr("style-name"), row.attr("default-cell-style-name"))
				if style == "" && c.column < len(r.sheet.columnStyles) {
					style = r.sheet.columnStyles[c.column]
				}
				cells = append(cells, r.withStyle(c, style))
			}
		}
		column = end
	}
	return cells
}

func (r *reader) withStyle(c sheetCell, style string) sheetCell {
	c.shade = r.shade(style)
	look := r.styled(richtext.Style{}, "table-cell", style)
	if look.Struck {
		c.isStruck, c.marks = true, append(slices.Clip(c.marks), "[Struck through]")
	}
	if look.Colour == "red" && !r.selection.TextOnly {
		c.marks = append(slices.Clip(c.marks), "[In red]")
	}
	return c
}

func (r *reader) cell(element *node) sheetCell {
	c := sheetCell{columns: element.count("number-columns-spanned"), rows: element.count("number-rows-spanned")}
	paragraphs := &node{children: element.all("p")}
	c.Value = valueOf(element)
	c.Text = cmp.Or(strings.ReplaceAll(r.story(paragraphs), "\n\n", "\n"), element.attr("string-value"), c.Value)
	if c.IsError() {
		c.Value = ""
	}
	if spreadsheet.HidesMinus(c.Cell) {
		c.marks = append(c.marks, "[Negative]")
	}
	if formula := element.attr("formula"); formula != "" {
		if element.attr("value-type") == "" && element.child("p") == nil {
			r.sheet.withoutResult++
		}
		if r.selection.Formulas {
			c.marks = append(c.marks, "["+plainFormula(formula)+"]")
		}
	}
	for _, child := range element.children {
		if child.name == "annotation" {
			c.marks = append(c.marks, r.comment(child))
		} else if slices.Contains(shapes, child.name) {
			c.marks = append(c.marks, r.shape(child, scope{}, false))
		}
	}
	return c
}

// maxNumberBytes is more than any number that a spreadsheet can hold, written out.
const maxNumberBytes = 400

var (
	// exactNumber keeps an exponent small, since a decimal would write all of its zeros.
	exactNumber = regexp.MustCompile(`^[-+]?[\d.]+([eE][-+]?\d{1,3})?$`)
	reference   = regexp.MustCompile(`"[^"]*"|\[[^\]]*\]`)
	units       = strings.NewReplacer("PT", "", "H", "h", "M", "m", "S", "s")
)

// valueOf returns what a cell holds behind its text, as [spreadsheet.Cell] describes it.
func valueOf(cell *node) string {
	switch kind := cell.attr("value-type"); kind {
	case "float", "currency", "percentage":
		if len(cell.attr("value")) > maxNumberBytes || !exactNumber.MatchString(cell.attr("value")) {
			return ""
		}
		number, err := decimal.NewFromString(cell.attr("value"))
		if err != nil {
			return ""
		}
		if kind == "percentage" {
			number = number.Shift(2)
		}
		return number.String()
	case "date":
		day, _, _ := strings.Cut(cell.attr("date-value"), "T")
		if _, err := time.Parse(time.DateOnly, day); err == nil {
			return day
		}
	case "time":
		if length, err := time.ParseDuration(units.Replace(cell.attr("time-value"))); err == nil {
			return decimal.NewFromFloat(length.Hours()).Round(10).String()
		}
	}
	return ""
}

// plainFormula writes a formula as the program shows it: "of:=SUM([.A1:.A3])" is "=SUM(A1:A3)".
func plainFormula(formula string) string {
	_, formula, _ = strings.Cut(formula, "=")
	return "=" + reference.ReplaceAllStringFunc(formula, func(found string) string {
		if found[0] == '"' {
			return found
		}
		return strings.ReplaceAll(strings.TrimPrefix(strings.Trim(found, "[]"), "."), ":.", ":")
	})
}

// endSheet finishes the sheet whose rows have been read.
func (r *reader) endSheet(table, workbook *node) {
	sheet := cmp.Or(r.sheet, &sheetReader{})
	r.sheet = nil
	sheet.Name = table.attr("name")
	style := r.styles[styleName{"table", table.attr("style-name")}]
	sheet.Hidden = style.child("table-properties").attr("display") == "false"
	r.addSheetMargins(&sheet.Sheet, cmp.Or(style.attr("master-page-name"), "Default"))
	if floating := table.child("shapes"); floating != nil {
		sheet.Remark(r.shape(&node{name: "g", children: floating.children}, scope{}, false))
	}
	if sheet.withoutResult > 0 {
		sheet.Notes = append(
			sheet.Notes,
			fmt.Sprintf("Formulas with no saved result, left empty: %d.", sheet.withoutResult),
		)
	}
	if table.child("conditional-formats") != nil {
		sheet.Remark("[Colours that depend on a condition are not shown.]")
	}
	if changes := workbook.child(
		"tracked-changes",
	); changes != nil &&
		slices.ContainsFunc(changes.children, isElement) {
		sheet.Remark("[The workbook has tracked changes, and is shown as if they were accepted.]")
	}
	r.sheets = append(r.sheets, sheet.Sheet)
}
