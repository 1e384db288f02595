package pdf

import (
	"cmp"
	"math"
	"slices"
	"unicode"
)

const (
	// minColumnLines is how many lines of prose make a column.
	minColumnLines = 3
	// minColumnWidth is the width of the narrowest column of prose, in ems.
	minColumnWidth = 8
	// maxColumnDepth bounds how often a page is divided.
	maxColumnDepth = 8
	// maxGutters is how many places are tried for the gutter between two columns.
	maxGutters = 6
)

// isProse reports whether a phrase is long enough to be a line of a column of prose.
func (p *phrase) isProse() bool {
	isWordy := len(p.words) >= 3 || isWide(firstRune(p.plain))
	return isWordy && p.width() >= minColumnWidth*p.first().size && !p.isNumber()
}

// startsInSentence reports whether text goes on from an earlier line, as far as its first letter tells.
func startsInSentence(text string) bool {
	r := firstRune(text)
	return unicode.IsLetter(r) && !unicode.IsUpper(r)
}

// inColumns returns lines in reading order: where prose stands in columns, each is read to its end before the next.
func (l *layout) inColumns(lines []*line, depth int) []*line {
	if depth == maxColumnDepth {
		return lines
	}
	for _, gutter := range l.gutters(lines) {
		for start := 0; start < len(lines); start++ {
			end := start
			for end < len(lines) && !lines[end].crosses(gutter) {
				end++
			}
			from, to := l.trimToColumns(lines, start, end)
			if first, second := l.divide(lines[from:to], gutter); first != nil {
				return slices.Concat(
					l.inColumns(lines[:from], depth+1),
					l.inColumns(first, depth+1),
					l.inColumns(second, depth+1),
					l.inColumns(lines[to:], depth+1),
				)
			}
			start = end
		}
	}
	return lines
}

func (l *line) crosses(x float64) bool {
	return slices.ContainsFunc(l.phrases, func(p *phrase) bool { return p.left < x && x < p.right })
}

// trimToColumns leaves a page's head and foot out of a range of lines, since they stand well apart from the columns.
func (l *layout) trimToColumns(lines []*line, start, end int) (from, to int) {
	isApart := func(i int) bool { return lines[i-1].baseline-lines[i].baseline > 2.5*l.size }
	if end-start > 2 && start == 0 && isApart(1) {
		start++
	}
	if end-start > 2 && end == len(lines) && isApart(end-1) {
		end--
	}
	return start, end
}

// gutters returns the places just beside the edges that most lines of prose share.
func (l *layout) gutters(lines []*line) []float64 {
	votes := map[float64]int{}
	for _, ln := range lines {
		for _, p := range ln.phrases {
			if p.isProse() {
				votes[math.Floor(p.left/2)*2-2]++
				votes[math.Ceil(p.right/2)*2+2]++
			}
		}
	}
	var places []float64
	for x, total := range votes {
		hasLeft := slices.ContainsFunc(lines, func(ln *line) bool { return ln.phrases[0].right < x })
		if total >= minColumnLines-1 && hasLeft &&
			slices.ContainsFunc(lines, func(ln *line) bool { return ln.right > x }) {
			places = append(places, x)
		}
	}
	slices.SortFunc(
		places,
		func(a, b float64) int { return cmp.Or(cmp.Compare(votes[b], votes[a]), cmp.Compare(a, b)) },
	)
	return places[:min(len(places), maxGutters)]
}

// divide returns the lines on each side of a gutter, in reading order, or nil if the sides belong together as the
// columns of a table do.
func (l *layout) divide(lines []*line, gutter float64) (first, second []*line) {
	var left, right []*phrase
	for _, ln := range lines {
		for _, p := range ln.phrases {
			if p.right <= gutter {
				left = append(left, p)
			} else {
				right = append(right, p)
			}
		}
	}
	if len(left) < 2 || len(right) < 2 {
		return nil, nil
	}
	first, second = intoLines(left), intoLines(right)
	if !l.areColumns(lines, first, second, gutter) {
		return nil, nil
	}
	for _, ln := range slices.Concat(first, second) {
		ln.isInColumn = true
	}
	if l.isRightToLeft {
		return second, first
	}
	return first, second
}

func (l *layout) areColumns(lines, left, right []*line, gutter float64) bool {
	across := box{gutter, lines[len(lines)-1].baseline, gutter, lines[0].baseline}
	rulesAcross := count(
		slices.Collect(l.rules.touching(across)),
		func(rule box) bool { return rule.width() > rule.height() },
	)
	if rulesAcross >= 2 && rulesAcross*10 > len(lines) {
		return false
	}
	leftProse, leftFlows := judgeProse(left)
	rightProse, rightFlows := judgeProse(right)
	if !isDrawnInTurn(lines, gutter) {
		// Few programs draw columns line by line, and most draw tables so.
		const certain = 0.6
		isAllProse := leftProse*5 >= len(left)*4 && rightProse*5 >= len(right)*4
		return isAllProse && min(leftProse, rightProse) > minColumnLines && min(leftFlows, rightFlows) >= certain
	}
	const likely = 0.25
	leftIsProse := leftProse >= minColumnLines && leftFlows >= likely
	rightIsProse := rightProse >= minColumnLines && rightFlows >= likely
	level := len(left) + len(right) - len(lines)
	isOutOfStep := min(len(left), len(right)) >= 5 && level*2 < min(len(left), len(right))
	return leftIsProse && rightProse >= 2 || rightIsProse && leftProse >= 2 || isOutOfStep && leftProse+rightProse >= 2
}

// judgeProse counts the lines that are nothing but prose, and gives the share of those that begin in a sentence.
func judgeProse(lines []*line) (total int, flowing float64) {
	for _, ln := range lines {
		if count(ln.phrases, (*phrase).isProse) == len(ln.phrases) {
			total++
			if startsInSentence(ln.phrases[0].plain) {
				flowing++
			}
		}
	}
	return total, flowing / float64(max(total, 1))
}

// isDrawnInTurn reports whether the file draws one side of a gutter and then the other, and not row by row.
func isDrawnInTurn(lines []*line, gutter float64) bool {
	var phrases []*phrase
	for _, ln := range lines {
		phrases = append(phrases, ln.phrases...)
	}
	slices.SortFunc(phrases, func(a, b *phrase) int { return cmp.Compare(a.first().order, b.first().order) })
	crossings := 0
	for i, p := range phrases[1:] {
		if (p.right <= gutter) != (phrases[i].right <= gutter) {
			crossings++
		}
	}
	return crossings <= 2+len(lines)/15
}
