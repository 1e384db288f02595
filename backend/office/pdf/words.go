package pdf

import (
	"cmp"
	"math"
	"slices"
	"strings"
	"unicode"
)

// Distances here are in ems, which are multiples of the size of the text.
const (
	// centreHeight is how far the middle of a line lies above its baseline.
	centreHeight = 0.3
	// wordGap is the least gap that is a space.
	wordGap = 0.15
	// trackingGap is the widest gap between letters that were written together and spaced out.
	trackingGap = 0.45
	// scriptGap is how far raised or lowered text may be from the word that it belongs to.
	scriptGap = 0.35
)

// A word is glyphs that touch each other on one baseline, or a mark that stands among words.
type word struct {
	box
	// glyphs run from left to right.
	glyphs   []*glyph
	text     string
	baseline float64
	size     float64
	// order counts the words that are drawn before it.
	order  int
	isMark bool
}

func (w *word) moveToBaseline(baseline, size float64) {
	w.baseline = baseline
	w.size = size
	w.bottom = baseline + (centreHeight-0.5)*size
	w.top = baseline + (centreHeight+0.5)*size
}

// makeWords groups level glyphs, which come in the order of drawing.
func makeWords(glyphs []*glyph, rules *index[box]) (words []*word) {
	var last *word
	for _, g := range glyphs {
		if last == nil || !last.goesOnWith(g, rules) {
			last = &word{box: g.box, order: len(words)}
			last.moveToBaseline(g.origin.y, g.size)
			words = append(words, last)
		}
		last.glyphs = append(last.glyphs, g)
		last.left = min(last.left, g.left)
		last.right = max(last.right, g.right)
	}
	for _, w := range words {
		if slices.ContainsFunc(w.glyphs, (*glyph).isRightToLeft) {
			slices.SortStableFunc(w.glyphs, func(a, b *glyph) int { return cmp.Compare(a.centre().x, b.centre().x) })
		}
		w.text = plainText(w.glyphs)
	}
	return words
}

func plainText(glyphs []*glyph) string {
	var text strings.Builder
	for _, g := range glyphs {
		text.WriteString(g.text)
	}
	return text.String()
}

func (w *word) goesOnWith(g *glyph, rules *index[box]) bool {
	last := w.glyphs[len(w.glyphs)-1]
	if !near(g.origin.y, last.origin.y, 0.1*g.size) || !near(g.size, last.size, 0.1*g.size) {
		return false
	}
	if isCheckBox(g.text) || isCheckBox(last.text) || g.isFraction || last.isFraction {
		return false
	}
	gap := g.gap(last.box) / g.size
	// The order of the spaces in right-to-left text cannot be trusted, so only gaps count there.
	if g.isRightToLeft() || last.isRightToLeft() {
		return gap < wordGap
	}
	widest := wordGap
	if g.object == last.object || near(g.gap(last.box), w.lastGap(), 0.02*g.size) {
		widest = trackingGap
	}
	if g.space != noSpace || gap > widest || g.centre().x < last.left {
		return false
	}
	return gap < wordGap/2 || !isRuledBetween(rules, last.box, g.box)
}

// lastGap returns the room between a word's last two glyphs.
func (w *word) lastGap() float64 {
	if len(w.glyphs) < 2 {
		return 0
	}
	return w.glyphs[len(w.glyphs)-1].gap(w.glyphs[len(w.glyphs)-2].box)
}

// isRuledBetween reports whether an upright line parts two boxes that stand side by side.
func isRuledBetween(rules *index[box], left, right box) bool {
	const slack = 1
	y := left.centre().y
	between := box{min(left.right, right.left) - slack, y, max(left.right, right.left) + slack, y}
	return rules.has(between, func(rule box) bool { return rule.height() > max(rule.width(), left.height()/2) })
}

// findScripts marks the words that are raised or lowered, and moves them to the line that they belong to.
func findScripts(words []*word, bounds box) {
	wordsAt := &index[*word]{page: bounds}
	for _, w := range words {
		wordsAt.add(w.box, w)
	}
	for i := 0; i < len(words); i++ {
		first := *words[i]
		var host *word
		for other := range wordsAt.touching(first.grown(first.size)) {
			if first.isScriptOf(other) && (host == nil || first.gap(other.box) < first.gap(host.box)) {
				host = other
			}
		}
		if host == nil {
			continue
		}
		words[i].makeScriptOf(host, first.baseline)
		for i+1 < len(words) && words[i+1].gap(words[i].box) < scriptGap*host.size {
			next := words[i+1]
			shift := (next.baseline - first.baseline) / first.size
			if next.size < 0.9*first.size && math.Abs(shift) > 0.07 && math.Abs(shift) < 0.6 {
				next.markAsNested(shift > 0)
			} else if math.Abs(shift) > 0.1 || !near(next.size, first.size, 0.1*first.size) {
				break
			}
			next.makeScriptOf(host, first.baseline)
			i++
		}
	}
}

// makeScriptOf raises or lowers a word, by the baseline of the script that it is part of.
func (w *word) makeScriptOf(host *word, baseline float64) {
	for _, g := range w.glyphs {
		g.style.Raised = baseline > host.baseline
		g.style.Lowered = !g.style.Raised
	}
	w.moveToBaseline(host.baseline, host.size)
}

// markAsNested writes a script of a script with arrows, since the usual signs do not nest.
func (w *word) markAsNested(isRaised bool) {
	sign := "↓("
	if isRaised {
		sign = "↑("
	}
	w.glyphs[0].text = sign + w.glyphs[0].text
	w.glyphs[len(w.glyphs)-1].text += ")"
}

func (w *word) isScriptOf(host *word) bool {
	shift := (w.baseline - host.baseline) / host.size
	gap := w.gap(host.box) / host.size
	ratio := w.size / host.size
	switch {
	case gap > scriptGap || gap < -0.3 || shift > 0.75 || shift < -0.45 || host.glyphs[0].isScript():
		return false
	case ratio > 0.9:
		// Text of the same size must follow its host at once.
		return ratio < 1.1 && host.order == w.order-1 && w.left > host.left && gap < wordGap && math.Abs(shift) > 0.2
	case ratio < 0.45:
		// This is so for the cents of a price, but not for the lines beside a large initial.
		return shift > 0.15 && len(w.glyphs) <= 3 && unicode.IsDigit(firstRune(w.text))
	}
	return shift > 0.15 || shift < -0.07
}

// usualSize is the size of most of the text.
func usualSize(words []*word) float64 {
	const withoutText = 10.0
	usual := withoutText
	glyphs := map[float64]int{}
	for _, w := range words {
		size := math.Round(w.size*2) / 2
		glyphs[size] += len(w.glyphs)
		if glyphs[size] > glyphs[usual] {
			usual = size
		}
	}
	return usual
}
