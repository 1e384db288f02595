package pdf

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"gander/backend/office/markdown"
)

// A table is rows of cells in columns.
type table struct {
	// columns holds the room that the text of each column takes.
	columns []box
	rows    [][]markdown.Cell
	// header is the first row if that names the columns, and otherwise nil.
	header []markdown.Cell
	// isHeaderRepeated is set if the header is that of an earlier table, which this one continues.
	isHeaderRepeated bool
	// hasCaption is set if a line above it names one of its columns.
	hasCaption bool
	hasNumbers bool
	size       float64
	// after holds the marks of the figures below the last row.
	after []string
}

// A row has the phrases of each column, from top to bottom.
type row [][]*phrase

func (l *layout) makeTable(lines []*line) *table {
	g := l.makeGrid(lines)
	t := &table{columns: g.extents(), size: lines[0].size}
	lineRows := make([]row, len(lines))
	for i, ln := range lines {
		lineRows[i] = make(row, len(t.columns))
		for _, p := range ln.phrases {
			for _, column := range g.columnsOf(p, i, t.columns) {
				lineRows[i][column] = append(lineRows[i][column], p)
			}
		}
	}
	starts := l.rowStarts(lines, lineRows)
	var rows []row
	var figures [][]mark
	for i, r := range lineRows {
		if starts[i] {
			rows = append(rows, r)
			figures = append(figures, nil)
		} else {
			rows[len(rows)-1].add(r)
		}
		figures[len(rows)-1] = append(figures[len(rows)-1], lines[i].figures...)
	}
	t.rows = l.writeCells(rows, t.columns)
	for i, cells := range t.rows {
		for _, figure := range figures[i] {
			if i == len(rows)-1 && figure.top < lines[len(lines)-1].bottom {
				t.after = append(t.after, figure.text)
				continue
			}
			column, _ := slices.BinarySearch(g.borders, figure.centre().x)
			cells[column].Text = strings.TrimSpace(cells[column].Text + " " + figure.text)
		}
	}
	t.findHeader(rows)
	return t
}

// writeCells returns the cells of rows, with the emphasis and shading that set some apart from the others.
func (l *layout) writeCells(rows []row, columns []box) [][]markdown.Cell {
	whole := slices.Concat(rows[0]...)[0].box
	spans := make([][][]markdown.Span, len(rows))
	for y, r := range rows {
		for x, phrases := range r {
			spans[y] = append(spans[y], l.cellSpans(phrases, columns[x]))
			for _, p := range phrases {
				whole = whole.union(p.box)
			}
		}
	}
	hasHeader := rows[0].numbers() == 0 || rows[0].isHeader()
	dropTableDesign(spans, hasHeader)
	cells := make([][]markdown.Cell, len(rows))
	for y, r := range rows {
		for x, shade := range l.shadesOf(r, columns, whole) {
			cells[y] = append(cells[y], markdown.Cell{Text: inline(spans[y][x]), Shade: shade})
		}
	}
	if !l.dropsEmphasis {
		markIndents(cells, rows, hasHeader)
	}
	if hasHeader {
		dropHeaderShades(cells[0])
		dropStripes(cells[1:])
	} else {
		dropStripes(cells)
	}
	return cells
}

// markIndents marks the levels of a first column that is an outline, such as the items under a heading of a budget.
func markIndents(cells [][]markdown.Cell, rows []row, hasHeader bool) {
	if hasHeader {
		cells = cells[1:]
		rows = rows[1:]
	}
	var labels []*phrase
	for _, r := range rows {
		if len(r[0]) > 0 {
			labels = append(labels, r[0][0])
		}
	}
	edges := indentEdges(labels)
	for y, r := range rows {
		if len(r[0]) == 0 {
			continue
		}
		if level := count(edges, func(edge float64) bool { return edge < r[0][0].left-1 }); level > 0 {
			cells[y][0].Text = fmt.Sprintf("[Indent %d] %s", level, cells[y][0].Text)
		}
	}
}

// indentEdges returns the left edges of labels that begin at a few steps. It returns none for labels that are centred
// or set to the right.
func indentEdges(labels []*phrase) (edges []float64) {
	const mostLevels = 5
	for _, p := range labels {
		edges = append(edges, p.left)
	}
	slices.Sort(edges)
	edges = slices.CompactFunc(edges, func(a, b float64) bool { return near(a, b, 1) })
	if len(edges) < 2 || len(edges) > mostLevels || len(edges) == len(labels) {
		return nil
	}
	first := labels[0]
	isOtherwiseAligned := func(p *phrase) bool {
		return !near(p.left, first.left, 1) &&
			(near(p.right, first.right, 1) || near(p.centre().x, first.centre().x, 1))
	}
	isIndented := func(p *phrase) bool { return !near(p.left, first.left, 1) }
	if 2*count(labels, isOtherwiseAligned) > count(labels, isIndented) {
		return nil
	}
	for i, edge := range edges[1:] {
		if step := (edge - edges[i]) / first.first().size; step < 0.4 || step > 4 {
			return nil
		}
	}
	return edges
}

func (t *table) findHeader(rows []row) {
	t.hasNumbers = slices.ContainsFunc(rows, func(r row) bool { return r.numbers() > 0 })
	isWholeHeader := len(rows) == 1 && rows[0].filled() > 2
	if !rows[0].isHeader() || !t.hasNumbers && !isWholeHeader {
		return
	}
	t.header = t.rows[0]
	// The year of a date that heads a column is often on a line of its own.
	if len(rows) > 1 && rows[1].namesYears() && rows[1].numbers() == rows[1].filled() {
		for column, year := range t.rows[1] {
			t.header[column].Text = strings.TrimSpace(t.header[column].Text + " " + year.Text)
		}
		t.rows = slices.Delete(t.rows, 1, 2)
	}
}

// namesYears reports whether a row's numbers are all years close to each other, and at least two.
func (r row) namesYears() bool {
	var years []int
	for _, cell := range r {
		if holdsNumber(cell) {
			year, err := strconv.Atoi(cell[len(cell)-1].plain)
			if err != nil || year < 1990 || year > 2100 {
				return false
			}
			years = append(years, year)
		}
	}
	return len(years) > 1 && slices.Max(years)-slices.Min(years) < len(years)
}

func (r row) add(other row) {
	for column, phrases := range other {
		r[column] = append(r[column], phrases...)
	}
}

func holdsNumber(cell []*phrase) bool { return slices.ContainsFunc(cell, (*phrase).isNumber) }

func (r row) numbers() int { return count(r, holdsNumber) }
func (r row) filled() int  { return count(r, func(cell []*phrase) bool { return len(cell) > 0 }) }

// isHeader reports whether a row could name columns: it has words or years in most of them, and no label of a value.
func (r row) isHeader() bool {
	hasLabel := slices.ContainsFunc(r, func(cell []*phrase) bool {
		return len(cell) > 0 && (strings.Contains(cell[0].plain, ":") || cell[0].first().isMark)
	})
	return (r.numbers() == 0 || r.namesYears()) && r.filled() >= 2 && r.filled()*3 >= len(r)*2 && !hasLabel
}

// rowStarts tells the lines that begin a row from those that hold the rest of wrapped cells.
func (l *layout) rowStarts(lines []*line, rows []row) []bool {
	starts := make([]bool, len(lines))
	var ruled []int
	for i, ln := range lines {
		if i == 0 || l.isRuledAbove(ln, lines[i-1]) {
			ruled = append(ruled, i)
		}
	}
	for n, from := range ruled {
		to := len(lines)
		if n+1 < len(ruled) {
			to = ruled[n+1]
		}
		starts[from] = true
		// The lines under the fields of a form are no borders of rows.
		hasFields := slices.ContainsFunc(lines[from:to], (*line).hasMark)
		isFramed := len(ruled) > 2 && !hasFields || len(ruled) > 1 && l.isInGrid(lines[from])
		if isFramed && isOneRow(rows[from:to], len(ruled) > 2) {
			continue
		}
		current := slices.Clone(rows[from])
		for i := from + 1; i < to; i++ {
			starts[i] = !continuesRow(current, rows[i], lines[i-1].distanceTo(lines[i]))
			if starts[i] {
				current = make(row, len(current))
			}
			current.add(rows[i])
		}
	}
	return starts
}

// isRuledAbove reports whether a level ruling line parts a line from the one above. An underlined word is not enough.
func (l *layout) isRuledAbove(ln, above *line) bool {
	both := ln.union(above.box)
	between := box{both.left, ln.baseline + ln.size/2, both.right, above.baseline}
	length := 0.0
	for rule := range l.rules.touching(between) {
		if rule.width() > rule.height() {
			length -= rule.gap(between)
		}
	}
	return length > 0.7*both.width()
}

// isOneRow reports whether the lines between two ruling lines are one row. They are not if a column has two numbers.
func isOneRow(lines []row, hasManyRules bool) bool {
	for column := range lines[0] {
		if count(lines, func(r row) bool { return holdsNumber(r[column]) }) > 1 {
			return false
		}
	}
	full := count(lines, func(r row) bool { return r.filled() == len(r) })
	return full <= 1 || hasManyRules && full <= 3
}

// continuesRow reports whether a line holds the rest of the cells of the row above it.
func continuesRow(above, next row, distance float64) bool {
	startsLow := true
	for column, cell := range next {
		if len(cell) == 0 {
			continue
		}
		if holdsNumber(cell) && holdsNumber(above[column]) || cell[0].first().isMark && len(above[column]) > 0 {
			return false
		}
		if len(above[column]) == 0 && distance >= overlapDistance {
			return false
		}
		startsLow = startsLow && unicode.IsLower(firstRune(cell[0].plain))
	}
	if distance < overlapDistance {
		return true
	}
	return distance < wrapDistance && next.numbers() == 0 && next.filled() < above.filled() &&
		(len(next[0]) == 0 || startsLow)
}

// cellSpans joins the lines of a cell. A line that could have held the next word keeps its break.
func (l *layout) cellSpans(phrases []*phrase, column box) []markdown.Span {
	var text textBuilder
	for i, p := range phrases {
		switch {
		case i == 0:
			text.add("", p.spans)
		case near(p.first().baseline, phrases[i-1].first().baseline, p.first().size/2):
			text.add("  ", p.spans)
		case phrases[i-1].width()+p.first().width() > column.width()-p.first().size && !joinsNumbers(phrases[i-1].plain, p.plain):
			text.addWrapped(p.spans, l.vocabulary())
		default:
			text.add("\n", p.spans)
		}
	}
	return text.spans
}

func (t *table) write(isRightToLeft bool) string {
	rows := make([][]markdown.Cell, len(t.rows))
	for i, cells := range t.rows {
		rows[i] = slices.Clone(cells)
		if isRightToLeft {
			slices.Reverse(rows[i])
		}
	}
	remark := ""
	if t.isHeaderRepeated {
		remark = "[Header repeated from above]"
	}
	return markdown.JoinBlocks(remark, markdown.ShadedTable(rows), strings.Join(t.after, "\n"))
}
