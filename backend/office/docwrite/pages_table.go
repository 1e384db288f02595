package docwrite

// keptWhole is the most lines that a row may have without being split between pages.
const keptWhole = 12

// A tableLayout draws one table on the pages of a PDF.
type tableLayout struct {
	pager       *pager
	style       textStyle
	left, width float64
	// The widths and aligns are those of the columns.
	widths []float64
	aligns []align
}

// A wrappedRow is a table's row whose cells have been broken into lines.
type wrappedRow struct {
	cells [][][]span
	// lines is the number of lines in the tallest cell.
	lines    int
	isHeader bool
}

// table draws a table, and repeats its header on each further page.
func (p *pager) table(b block, left, width float64) {
	t := tableLayout{
		pager:  p,
		style:  textStyle{size: 9.5, colour: textColour},
		left:   left,
		width:  width,
		aligns: b.aligns,
	}
	if len(b.aligns) > 6 {
		t.style.size = 7.5
	}
	rows := printableRows(b.rows)
	t.widths = columnWidths(rows, width, cellPadding, p.fonts.measure(t.style.size))

	header := t.wrapRow(rows[0], true)
	if len(rows) > 1 {
		first := t.wrapRow(rows[1], false)
		p.ensureRoom(t.heightOf(min(header.lines, keptWhole)) + t.heightOf(min(first.lines, keptWhole)) + 1)
	}
	for i, cells := range rows {
		row := t.wrapRow(cells, i == 0)
		for from := 0; from < row.lines && len(p.pages) <= maxPages; {
			if p.y+t.heightOf(min(row.lines-from, keptWhole)) > pageBottom {
				p.newPage()
				if !row.isHeader && header.lines <= keptWhole {
					t.drawRow(header, 0, header.lines)
				}
			}
			room := int((pageBottom - p.y - t.heightOf(0)) / t.style.lineHeight())
			to := min(row.lines, from+max(1, room))
			t.drawRow(row, from, to)
			from = to
		}
	}
	p.y += 4
}

// printableRows returns a table's rows as they are printed, with the header in bold.
func printableRows(rows [][][]span) [][][]span {
	printed := make([][][]span, len(rows))
	for i, row := range rows {
		for _, cell := range row {
			cell = allPrintable(cell)
			if i == 0 {
				cell = emboldened(cell)
			}
			printed[i] = append(printed[i], cell)
		}
	}
	return printed
}

func (t tableLayout) wrapRow(cells [][]span, isHeader bool) wrappedRow {
	row := wrappedRow{isHeader: isHeader}
	measure := t.pager.fonts.measure(t.style.size)
	for column, cell := range cells {
		lines := wrap(cell, t.widths[column]-2*cellPadding, measure)
		row.cells = append(row.cells, lines)
		row.lines = max(row.lines, len(lines))
	}
	return row
}

// heightOf returns the height of a row of so many lines, with its padding.
func (t tableLayout) heightOf(lines int) float64 { return float64(lines)*t.style.lineHeight() + 7 }

// drawRow draws the lines of a row that lie between from and to, with borders around each cell.
func (t tableLayout) drawRow(row wrappedRow, from, to int) {
	p := t.pager
	height := t.heightOf(to - from)
	if row.isHeader {
		p.box(t.left, p.y, t.width, height, shadeColour)
	}
	x := t.left
	for column, lines := range row.cells {
		for i := from; i < min(to, len(lines)); i++ {
			y := p.y + 3.5 + float64(i-from)*t.style.lineHeight()
			p.line(lines[i], x+cellPadding, y, t.widths[column]-2*cellPadding, t.style, t.aligns[column])
		}
		p.box(x, p.y, 0.5, height, ruleColour)
		x += t.widths[column]
	}
	p.box(x, p.y, 0.5, height+0.5, ruleColour)
	p.box(t.left, p.y, t.width, 0.5, ruleColour)
	p.box(t.left, p.y+height, t.width, 0.5, ruleColour)
	p.y += height
}
