package pdf

import (
	"cmp"
	"slices"

	"gander/backend/office/markdown"
)

// A phrase is words that follow each other closely: a line of a paragraph, or a cell.
type phrase struct {
	box
	words []*word
	// spans hold its text in reading order, and plain is that text with no marks.
	spans []markdown.Span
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
