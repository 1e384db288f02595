package pdf

import (
	"cmp"
	"slices"
)

// maxProfile bounds how many steps a table's width is measured in.
const maxProfile = 4000

// maxHeaderLines is how many lines the header of a table may have.
const maxHeaderLines = 5

// A grid finds the columns of a table's lines.
type grid struct {
	lines []*line
	// rules holds the places of the upright ruling lines that cross each line.
	rules [][]float64
	// borders holds the places between the columns, from left to right.
	borders []float64
	// headerLines counts the lines at the top that have no number, if others follow that have.
	headerLines int
}

func (l *layout) makeGrid(lines []*line) *grid {
	g := &grid{lines: lines}
	for _, ln := range lines {
		g.rules = append(g.rules, l.uprightRules(ln))
	}
	g.headerLines = slices.IndexFunc(
		lines,
		func(ln *line) bool { return slices.ContainsFunc(ln.phrases, (*phrase).isNumber) },
	)
	if g.headerLines < 0 || g.headerLines > maxHeaderLines {
		g.headerLines = 1
	}
	g.addRuledBorders()
	g.addBordersInGaps()
	checkLimit(len(lines)*len(g.borders), maxCells)
	g.dropEmptyColumns()
	g.joinHeadersToColumns()
	return g
}

func (g *grid) hasBorderIn(left, right float64) bool {
	at, _ := slices.BinarySearch(g.borders, left)
	return at < len(g.borders) && g.borders[at] <= right
}

func (g *grid) addBorder(x float64) {
	at, _ := slices.BinarySearch(g.borders, x)
	g.borders = slices.Insert(g.borders, at, x)
}

func (g *grid) addRuledBorders() {
	for _, rules := range g.rules {
		for _, x := range rules {
			if !g.hasBorderIn(x-maxRuleWidth, x+maxRuleWidth) {
				g.addBorder(x)
			}
		}
	}
}

// addBordersInGaps puts a border where no line has text, and then into each gap between two phrases that lacks one,
// at the place that the fewest lines run across. So two phrases of a line never share a cell.
func (g *grid) addBordersInGaps() {
	whole := g.lines[0].box
	for _, ln := range g.lines {
		whole = whole.union(ln.box)
	}
	step := max(0.5, whole.width()/maxProfile)
	stepAt := func(x float64) int { return int((x - whole.left) / step) }
	placeOf := func(from, to int) float64 { return whole.left + float64(from+to+1)/2*step }
	// crossing counts the phrases at each step of the width.
	crossing := make([]int, stepAt(whole.right)+2)
	var gaps []box
	for _, ln := range g.lines {
		for i, p := range ln.phrases {
			for at := stepAt(p.left); at <= stepAt(p.right); at++ {
				crossing[at]++
			}
			if i > 0 {
				gaps = append(gaps, box{left: ln.phrases[i-1].right, right: p.left})
			}
		}
	}
	for from := 0; from < len(crossing); from++ {
		to := from
		for crossing[from] == 0 && to+1 < len(crossing) && crossing[to+1] == 0 {
			to++
		}
		if crossing[from] == 0 && !g.hasBorderIn(placeOf(from, from)-2, placeOf(to, to)+2) {
			g.addBorder(placeOf(from, to))
		}
		from = to
	}
	slices.SortFunc(gaps, func(a, b box) int { return cmp.Compare(a.width(), b.width()) })
	for _, gap := range gaps {
		if gap.width() <= 0 || g.hasBorderIn(gap.left-1.5, gap.right+1.5) {
			continue
		}
		// Of the places with the fewest, the last is taken, since text that overflows does so to the right.
		best := stepAt(gap.left)
		for at := best; at <= stepAt(gap.right); at++ {
			if crossing[at] <= crossing[best] {
				best = at
			}
		}
		g.addBorder(min(max(placeOf(best, best), gap.left), gap.right))
	}
}

// columnOf returns the column of a phrase in a line. Text that spans columns goes to the first, and a number to the
// one that holds most of it.
func (g *grid) columnOf(p *phrase) int {
	x := p.left + min(p.width()/2, p.first().size)
	if p.isNumber() {
		x = p.centre().x
	}
	column, _ := slices.BinarySearch(g.borders, x)
	return column
}

// users returns, for each column, the lines that have text in it.
func (g *grid) users() [][]int {
	users := make([][]int, len(g.borders)+1)
	for i, ln := range g.lines {
		for _, p := range ln.phrases {
			column := g.columnOf(p)
			users[column] = append(users[column], i)
		}
	}
	return users
}

// isRuled reports whether any line has a ruling line at a place.
func (g *grid) isRuled(x float64) bool {
	return slices.ContainsFunc(g.rules, func(rules []float64) bool {
		return slices.ContainsFunc(rules, func(rule float64) bool { return near(rule, x, maxRuleWidth) })
	})
}

// dropEmptyColumns drops one border of each column that has no text, and keeps the ruled one.
func (g *grid) dropEmptyColumns() {
	for column, lines := range slices.Backward(g.users()) {
		if len(lines) > 0 {
			continue
		}
		drop := column
		if column == len(g.borders) || column > 0 && !g.isRuled(g.borders[column-1]) {
			drop--
		}
		g.borders = slices.Delete(g.borders, drop, drop+1)
	}
}

// joinHeadersToColumns joins a column that has only a header with the nearest beside it that has none. They came
// apart because the header stands on the left or in the middle, and the amounts on the right.
func (g *grid) joinHeadersToColumns() {
	users := g.users()
	extents := g.extents()
	isTaken := make([]bool, len(users))
	var dropped []float64
	for column, lines := range users {
		if lines[len(lines)-1] >= g.headerLines {
			continue
		}
		nearest := -1
		for _, other := range []int{column - 1, column + 1} {
			isFree := other >= 0 && other < len(users) && !isTaken[other] && users[other][0] >= g.headerLines
			if !isFree || g.isRuled(g.borders[min(column, other)]) {
				continue
			}
			if nearest < 0 || extents[column].gap(extents[other]) < extents[column].gap(extents[nearest]) {
				nearest = other
			}
		}
		if nearest >= 0 {
			isTaken[nearest] = true
			dropped = append(dropped, g.borders[min(column, nearest)])
		}
	}
	g.borders = slices.DeleteFunc(g.borders, func(x float64) bool { return slices.Contains(dropped, x) })
}

// columnsOf returns the columns of a phrase in a line. A header over a group of columns is in each of them.
func (g *grid) columnsOf(p *phrase, lineIndex int, extents []box) (columns []int) {
	if lineIndex >= g.headerLines-1 {
		return []int{g.columnOf(p)}
	}
	isInGroup := func(extent box) bool { return extent.gap(p.box) < 0 }
	rules := g.rules[lineIndex]
	if at, _ := slices.BinarySearch(rules, p.centre().x); at > 0 && at < len(rules) {
		cell := box{left: rules[at-1], right: rules[at]}
		if count(g.lines[lineIndex].phrases, func(other *phrase) bool { return other.gap(cell) < -2 }) == 1 {
			isInGroup = func(extent box) bool { return cell.left < extent.centre().x && extent.centre().x < cell.right }
		}
	}
	for column, extent := range extents {
		if isInGroup(extent) {
			columns = append(columns, column)
		}
	}
	if len(columns) == 0 {
		return []int{g.columnOf(p)}
	}
	return columns
}

// extents returns the room that the text of each column takes, without the phrases that span columns.
func (g *grid) extents() []box {
	extents := make([]box, len(g.borders)+1)
	isSet := make([]bool, len(extents))
	for _, wantsSpanning := range []bool{false, true} {
		wasSet := slices.Clone(isSet)
		for _, ln := range g.lines {
			for _, p := range ln.phrases {
				column := g.columnOf(p)
				if wasSet[column] || g.hasBorderIn(p.left+2, p.right-2) != wantsSpanning {
					continue
				}
				if !isSet[column] {
					extents[column] = p.box
				}
				extents[column] = extents[column].union(p.box)
				isSet[column] = true
			}
		}
	}
	return extents
}
