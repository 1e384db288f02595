package pdf

import (
	"math"
	"regexp"
	"slices"
	"unicode"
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
var itemNumber = regexp.MustCompile(`^(\(?(\d{1,2}|[a-zA-Z]|[ivx]{1,4})[.)]|\[\d{1,3}\]|[-–*])$`)

// makeLines groups words into lines, and those of a line into phrases.
func makeLines(words []*word, rules *index[box]) []*line {
	single := make([]*phrase, len(words))
	for i, w := range words {
		single[i] = &phrase{box: w.box, words: []*word{w}}
	}
	lines := intoLines(single)
	for _, l := range lines {
		followsStretch := l.findJustified()
		l.joinPhrases(rules, func(left, right *phrase) bool {
			return areNeighbours(left.last(), right.first()) || followsStretch[right.first()]
		})
	}
	for i, l := range lines {
		around := slices.Concat(lines[max(i-3, 0):i], lines[i+1:min(i+4, len(lines))])
		l.splitAtEdges(around)
		l.mendBullet()
		l.joinPhrases(rules, func(left, right *phrase) bool {
			return isStretchedSpace(left, right, around) || l.isMarkerOf(left, right)
		})
	}
	return lines
}

// findJustified returns the words that follow a space which was stretched to fill a line. Such words are written
// one after the other with a space between them, and all their gaps are equal. Each phrase must still be one word.
func (l *line) findJustified() map[*word]bool {
	followsStretch := map[*word]bool{}
	var run []*word
	for i, p := range l.phrases {
		run = append(run, p.first())
		if i+1 < len(l.phrases) && l.phrases[i+1].first().order == p.first().order+1 {
			continue
		}
		if isJustified(run) {
			for _, w := range run[1:] {
				followsStretch[w] = true
			}
		}
		run = nil
	}
	return followsStretch
}

func isJustified(run []*word) bool {
	const widestStretch = 6
	isLower := func(w *word) bool { return unicode.IsLower(firstRune(w.text)) }
	if len(run) < 2 || count(run, isLower) == 0 || len(run) == 2 && !isLower(run[1]) {
		return false
	}
	stretch := run[1].left - run[0].right
	for i, w := range run[1:] {
		before := run[i]
		isEven := near(w.left-before.right, stretch, 0.15*w.size) && stretch < widestStretch*w.size
		// The cells of a short row can have equal gaps by chance, but are seldom one object.
		isOnePiece := len(run) > 3 || w.glyphs[0].object == before.glyphs[0].object
		if !isEven || !isOnePiece || w.glyphs[0].space != writtenSpace || isNumber(w.text) && isNumber(before.text) {
			return false
		}
	}
	return true
}

// splitAtEdges parts cells that are no further apart than words: the second was written on its own, with no space
// before it, and begins just where phrases of other lines do.
func (l *line) splitAtEdges(around []*line) {
	var split []*phrase
	for _, p := range l.phrases {
		for i, w := range p.words {
			next := &phrase{box: w.box, words: []*word{w}}
			if i == 0 || startsCell(p.words[i-1], w, around) {
				split = append(split, next)
			} else {
				split[len(split)-1].extend(next)
			}
		}
	}
	l.phrases = split
}

func startsCell(before, w *word, around []*line) bool {
	first := w.glyphs[0]
	isOnItsOwn := first.space != writtenSpace && first.object != before.glyphs[len(before.glyphs)-1].object
	if !isOnItsOwn || w.isMark || before.isMark || w.left-before.right < wordGap*w.size {
		return false
	}
	hasSameEdge := func(other *line) bool {
		return slices.ContainsFunc(other.phrases, func(p *phrase) bool { return near(p.left, w.left, 0.03*w.size) })
	}
	return count(around, hasSameEdge) >= 2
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
