package pdf

import (
	"cmp"
	"math"
	"regexp"
	"slices"
)

// Distances here are in ems.
const (
	// cellGap is the least gap between two cells. It is wider than a typewriter's space.
	cellGap = 0.7
	// numberGap is the least gap between two cells that both hold numbers.
	numberGap = 0.4
	// justifiedGap is the widest space in justified text.
	justifiedGap = 2.0
	// markerGap is how far the text of an item may be from its bullet, number or box.
	markerGap = 3.5
)

// itemNumber matches what numbers the items of a list.
var itemNumber = regexp.MustCompile(`^(\(?(\d{1,2}|[a-zA-Z]|[ivx]{1,4})[.)]|[-–*])$`)

// A phrase is words that follow each other closely: a line of a paragraph, or a cell.
type phrase struct {
	box
	words []*word
	// text is its Markdown, and plain is its text with no marks for style.
	text  string
	plain string
}

func (p *phrase) first() *word { return p.words[0] }
func (p *phrase) last() *word  { return p.words[len(p.words)-1] }

func (p *phrase) isNumber() bool { return isNumber(p.plain) }

func (p *phrase) extend(next *phrase) {
	p.box = p.union(next.box)
	p.words = append(p.words, next.words...)
}

// A line is the phrases on one baseline, from left to right.
type line struct {
	box
	phrases  []*phrase
	baseline float64
	// size is that of most of its text.
	size float64
	// figures holds the pictures and drawings that come after it.
	figures []mark
	// isInColumn is set if it is in one of several columns of prose.
	isInColumn bool
}

func newLine(phrases []*phrase) *line {
	l := &line{box: phrases[0].box, phrases: phrases}
	longest := phrases[0].first()
	for _, p := range phrases {
		l.box = l.union(p.box)
		for _, w := range p.words {
			if len(w.glyphs) > len(longest.glyphs) {
				longest = w
			}
		}
	}
	l.baseline = longest.baseline
	l.size = longest.size
	return l
}

func (l *line) hasMark() bool {
	return slices.ContainsFunc(l.phrases, func(p *phrase) bool { return p.first().isMark })
}

// intoLines groups phrases by their baselines, from top to bottom.
func intoLines(phrases []*phrase) (lines []*line) {
	phrases = slices.Clone(phrases)
	slices.SortStableFunc(
		phrases,
		func(a, b *phrase) int { return cmp.Compare(b.first().baseline, a.first().baseline) },
	)
	for len(phrases) > 0 {
		top := phrases[0].first()
		end := 1
		for end < len(phrases) && top.baseline-phrases[end].first().baseline <= 0.4*min(top.size, phrases[end].first().size) {
			end++
		}
		level := phrases[:end:end]
		slices.SortStableFunc(level, func(a, b *phrase) int { return cmp.Compare(a.left, b.left) })
		lines = append(lines, newLine(level))
		phrases = phrases[end:]
	}
	return lines
}

// makeLines groups words into lines, and those of a line into phrases.
func makeLines(words []*word, rules *index[box]) []*line {
	single := make([]*phrase, len(words))
	for i, w := range words {
		single[i] = &phrase{box: w.box, words: []*word{w}}
	}
	lines := intoLines(single)
	for _, l := range lines {
		l.joinPhrases(rules, func(left, right *phrase) bool { return areNeighbours(left.last(), right.first()) })
	}
	for i, l := range lines {
		l.mendBullet()
		around := slices.Concat(lines[max(i-3, 0):i], lines[i+1:min(i+4, len(lines))])
		l.joinPhrases(rules, func(left, right *phrase) bool {
			return isStretchedSpace(left, right, around) || l.isMarkerOf(left, right)
		})
	}
	return lines
}

// joinPhrases joins the neighbours that pass a test and have no ruling line between them.
func (l *line) joinPhrases(rules *index[box], belongTogether func(left, right *phrase) bool) {
	joined := []*phrase{l.phrases[0]}
	for _, p := range l.phrases[1:] {
		last := joined[len(joined)-1]
		if belongTogether(last, p) && !isRuledBetween(rules, last.last().box, p.box) {
			last.extend(p)
		} else {
			joined = append(joined, p)
		}
	}
	l.phrases = joined
}

func areNeighbours(left, right *word) bool {
	gap := left.gap(right.box) / max(left.size, right.size)
	switch {
	case isCheckBox(left.text) != isCheckBox(right.text):
		return gap < cellGap
	case left.isMark && right.isMark:
		return false
	case isNumber(left.text) && isNumber(right.text) && right.glyphs[0].space != writtenSpace:
		return gap < numberGap
	}
	return gap < cellGap
}

// isStretchedSpace reports whether a gap is a wide space of justified text: a line beside it has text there, and no
// line near it has a gap with the same edge.
func isStretchedSpace(left, right *phrase, around []*line) bool {
	size := right.first().size
	gap := box{left: left.right, right: right.left}
	if gap.width() > justifiedGap*size || left.last().isMark || right.first().isMark {
		return false
	}
	if isNumber(left.last().text) && isNumber(right.first().text) {
		return false
	}
	isBridged := false
	for _, l := range around {
		distance := math.Abs(l.baseline-right.first().baseline) / size
		for i, p := range l.phrases {
			isBridged = isBridged ||
				distance < 2 && p.width() > minColumnWidth*size && p.left < gap.left && p.right > gap.right
			if i == 0 || distance > 4 {
				continue
			}
			before := l.phrases[i-1]
			sharesGap := before.right < gap.right && p.left > gap.left
			if sharesGap && (near(p.left, right.left, 0.1*size) || near(before.right, left.right, 0.1*size)) {
				return false
			}
		}
	}
	return isBridged
}

// isMarkerOf reports whether left is only the bullet, number, box or currency sign of right.
func (l *line) isMarkerOf(left, right *phrase) bool {
	if len(left.words) > 1 {
		return false
	}
	marker := left.first().text
	next := right.first()
	if isOneOf(marker, "$€£¥₹") {
		return isNumber(next.text)
	}
	if left.gap(right.box) > markerGap*next.size || isCheckBox(next.text) {
		return false
	}
	isLoneItem := len(l.phrases) == 2 && itemNumber.MatchString(marker) &&
		(len(right.words) > 1 || !isNumber(next.text))
	return isBullet(marker) || isLoneItem || isCheckBox(marker) && left == l.phrases[0]
}

// mendBullet makes a bullet of the letter o that Word sets, well apart, before an item of the second level.
func (l *line) mendBullet() {
	if first := l.phrases[0]; len(l.phrases) == 2 && len(first.words) == 1 && first.first().text == "o" {
		first.first().text = "◦"
		first.first().glyphs[0].text = "◦"
	}
}
