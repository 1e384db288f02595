package pdf

import (
	"regexp"
	"slices"
)

// Distances here are from baseline to baseline, in ems.
const (
	// maxRowDistance is how far apart two rows of a table without ruling lines may be.
	maxRowDistance = 4.0
	// wrapDistance is how far apart two lines of one cell may be.
	wrapDistance = 1.4
	// overlapDistance is so short that two lines overlap, as a cell does that is centred beside one that wraps.
	overlapDistance = 0.8
)

// maxLoneLines is how many lines of a single phrase may stand between two rows of one table.
const maxLoneLines = 12

// findBlocks divides the lines into tables and prose.
func (l *layout) findBlocks() (blocks []block) {
	for rest := l.lines; len(rest) > 0; {
		taken := l.tableLength(rest)
		if taken == 0 {
			blocks = append(blocks, block{lines: rest[:1]})
			rest = rest[1:]
			continue
		}
		found := l.makeTable(rest[:taken])
		if len(blocks) > 0 && blocks[len(blocks)-1].table == nil {
			found.hasCaption = isCaption(blocks[len(blocks)-1].lines[0], rest[0], found.columns)
		}
		blocks = append(blocks, block{lines: rest[:taken], table: found})
		rest = rest[taken:]
	}
	return blocks
}

// pageNumber matches the number in a page's head.
var pageNumber = regexp.MustCompile(`\d+ ?(/|\pL{2,3}) ?\d+$|^\pL* ?\d+$`)

// isCaption reports whether a line stands just above one column of a table, other than the first.
func isCaption(ln, firstRow *line, columns []box) bool {
	distance := ln.distanceTo(firstRow)
	under := count(columns, func(column box) bool { return column.gap(ln.box) < 0 })
	isOverOne := under <= 1 && ln.left > columns[0].right
	return isOverOne && distance > 0 && distance < maxRowDistance && !pageNumber.MatchString(ln.phrases[0].plain)
}

// distanceTo is how far below a line the next one is, in ems. It is negative at the top of a new column.
func (l *line) distanceTo(next *line) float64 {
	return (l.baseline - next.baseline) / min(l.size, next.size)
}

// uprightRules returns where upright ruling lines cross a line, from left to right.
func (l *layout) uprightRules(ln *line) (places []float64) {
	y := ln.baseline + centreHeight*ln.size
	for rule := range l.rules.touching(box{l.bounds.left, y, l.bounds.right, y}) {
		if rule.height() > max(rule.width(), 0.7*ln.size) {
			places = append(places, rule.centre().x)
		}
	}
	slices.Sort(places)
	return slices.CompactFunc(places, func(a, b float64) bool { return near(a, b, maxRuleWidth) })
}

// isInGrid reports whether a line stands in a row of ruled cells.
func (l *layout) isInGrid(ln *line) bool {
	rules := l.uprightRules(ln)
	return len(rules) >= 3 && rules[0] < ln.left+1 && ln.right-1 < rules[len(rules)-1] && !ln.isInColumn ||
		count(rules, func(x float64) bool { return ln.left < x && x < ln.right }) > 0
}

// isInSameGrid reports whether an inner upright rule runs from one line to the next.
func (l *layout) isInSameGrid(above, below *line) bool {
	rules := l.uprightRules(above)
	if !l.isInGrid(above) || !l.isInGrid(below) {
		return false
	}
	if len(rules) >= 3 {
		rules = rules[1 : len(rules)-1]
	}
	isRuledAt := func(x, y float64) bool { return l.rules.hasAny(box{x, y, x, y}.grown(1.5)) }
	return slices.ContainsFunc(rules, func(x float64) bool {
		for y := above.baseline; y > below.baseline; y -= max(2, (above.baseline-below.baseline)/50) {
			if !isRuledAt(x, y) {
				return false
			}
		}
		return true
	})
}

// tableLength returns how many of the first lines make one table, which may have a single row.
func (l *layout) tableLength(lines []*line) (taken int) {
	// fullest is the row with the most cells so far.
	var fullest, lastRow *line
	for i, ln := range lines {
		isRow := len(ln.phrases) > 1
		if i > 0 {
			distance := lines[i-1].distanceTo(ln)
			isRuled := distance > 0 && l.isInSameGrid(lines[i-1], ln)
			if !isRuled && l.endsTable(lines[i-1:], fullest, lastRow) {
				break
			}
			// A cell that is centred beside one that wraps lies between that one's lines.
			if fullest != nil && distance < overlapDistance && ln.gap(lines[i-1].box) > ln.size {
				taken = i + 1
			}
			if !isRow && taken == i && fullest != nil && (isRuled || endsCell(lines[i-1], ln, fullest)) {
				taken = i + 1
			}
		}
		if isRow {
			taken = i + 1
			lastRow = ln
			if fullest == nil || len(ln.phrases) >= len(fullest.phrases) {
				fullest = ln
			}
		} else if i-taken >= maxLoneLines {
			break
		}
	}
	return taken
}

// endsTable reports whether a table ends between the first two lines, which no ruling line joins.
func (l *layout) endsTable(lines []*line, fullest, lastRow *line) bool {
	above, ln := lines[0], lines[1]
	distance := above.distanceTo(ln)
	switch {
	case distance <= 0 || distance > maxRowDistance:
		return true
	case fullest == nil:
		return distance > overlapDistance || ln.conflictsWith(above)
	case len(ln.phrases) == 1:
		isList := isBullet(ln.phrases[0].first().text) && ln.right < fullest.phrases[1].left
		return isList || ln.conflictsWith(fullest) || ln.size >= headingSize*fullest.size ||
			!ln.isUnder(fullest) && distance > 2
	case l.isInGrid(ln) != l.isInGrid(lastRow) && distance > 2:
		return true
	case !ln.conflictsWith(fullest) || !ln.conflictsWith(lastRow):
		// After a wide gap, a row must plainly keep to the columns, and a header begins another table.
		isHeader := count(ln.phrases, (*phrase).isNumber) == 0 && count(lastRow.phrases, (*phrase).isNumber) > 0
		return distance > 2.6 && (!ln.isAlignedWith(fullest) || isHeader && len(ln.phrases) > 2)
	}
	// One row that does not fit has a cell that spans columns, but two begin another table.
	return distance > 2 ||
		fullest != lastRow && len(lines) > 2 && len(lines[2].phrases) > 1 && lines[2].conflictsWith(fullest)
}

// endsCell reports whether a line of one phrase, at the end of a table, is the rest of a cell or a total.
func endsCell(above, ln, fullest *line) bool {
	distance := above.distanceTo(ln)
	p := ln.phrases[0]
	isInFirstColumn := p.gap(fullest.phrases[0].box) < 0
	if p.isNumber() && !isInFirstColumn {
		return distance < 2.6 && ln.isAlignedWith(fullest)
	}
	if isInFirstColumn {
		return distance < overlapDistance || distance < wrapDistance && startsInSentence(p.plain)
	}
	return distance < overlapDistance || distance < 2 && ln.isUnder(fullest)
}

// conflictsWith reports whether a phrase of either line runs across two of the other's.
func (l *line) conflictsWith(other *line) bool {
	spans := func(wide, narrow *line) bool {
		return slices.ContainsFunc(wide.phrases, func(p *phrase) bool {
			return count(narrow.phrases, func(q *phrase) bool { return p.gap(q.box) < 0 }) > 1
		})
	}
	return spans(l, other) || spans(other, l)
}

func (l *line) isUnder(row *line) bool {
	return slices.ContainsFunc(row.phrases, func(p *phrase) bool { return p.gap(l.box) < 0 })
}

// isAlignedWith reports whether most phrases of a line share an edge or centre with one of a row.
func (l *line) isAlignedWith(row *line) bool {
	aligned := count(l.phrases, func(p *phrase) bool {
		return slices.ContainsFunc(row.phrases, func(q *phrase) bool { return p.isAligned(q.box, l.size/2) })
	})
	return aligned*2 > len(l.phrases)
}
