package pdf

import (
	"slices"
	"strings"
	"unicode"
)

func (g *glyph) isRightToLeft() bool {
	r := g.firstRune()
	return r >= 0x590 && !unicode.IsDigit(r) && unicode.IsLetter(r) &&
		unicode.In(r, unicode.Hebrew, unicode.Arabic, unicode.Syriac, unicode.Thaana, unicode.Nko) || r == 'ـ'
}

func (g *glyph) isLeftToRight() bool { return unicode.IsLetter(g.firstRune()) && !g.isRightToLeft() }
func (g *glyph) isDigit() bool       { return unicode.IsDigit(g.firstRune()) }

func isMostlyRightToLeft(glyphs []*glyph) bool {
	rightToLeft := count(glyphs, (*glyph).isRightToLeft)
	return rightToLeft > 0 && rightToLeft > count(glyphs, (*glyph).isLeftToRight)
}

// inReadingOrder reorders glyphs that stand from left to right. Unicode's algorithm goes only the other way, and has
// no exact inverse; this one keeps numbers, and runs of words in the other direction, whole.
func inReadingOrder(glyphs []*glyph, onRightToLeftPage bool) []*glyph {
	if !slices.ContainsFunc(glyphs, (*glyph).isRightToLeft) {
		return glyphs
	}
	if onRightToLeftPage || isMostlyRightToLeft(glyphs) {
		readFromTheRight(glyphs)
		return glyphs
	}
	for start := 0; start < len(glyphs); start++ {
		if !glyphs[start].isRightToLeft() {
			continue
		}
		end := start
		for i := start; i < len(glyphs) && !glyphs[i].isLeftToRight(); i++ {
			if glyphs[i].isRightToLeft() {
				end = i
			}
		}
		readFromTheRight(glyphs[start : end+1])
		start = end
	}
	return glyphs
}

// readFromTheRight reverses glyphs, but for the numbers and the words that run from left to right.
func readFromTheRight(glyphs []*glyph) {
	for start := 0; start < len(glyphs); start++ {
		if end := endOfLeftToRight(glyphs, start); end > start {
			slices.Reverse(glyphs[start:end])
			start = end - 1
		}
	}
	slices.Reverse(glyphs)
	faceBrackets(glyphs)
}

// endOfLeftToRight returns the end of the number or the run of words that begins at start, or start if none does.
func endOfLeftToRight(glyphs []*glyph, start int) int {
	end := start
	hasLetters := false
	for i := start; i < len(glyphs) && !glyphs[i].isRightToLeft(); i++ {
		g := glyphs[i]
		touchesDigit := i+1 < len(glyphs) && glyphs[i+1].isDigit() || i > start && glyphs[i-1].isDigit()
		switch {
		case g.isLeftToRight():
			hasLetters = true
			end = i + 1
		case g.isDigit() || isOneOf(g.text, "%$€£₪") && touchesDigit:
			end = i + 1
		case i == start || !hasLetters && (i > end || !isOneOf(g.text, ".,:/-+٫٬")):
			return end
		}
	}
	return end
}

// faceBrackets makes a bracket before a word an opening one, and one after a word a closing one. Programs disagree on
// whether a mirrored bracket is stored by its look or by its meaning.
func faceBrackets(glyphs []*glyph) {
	const opening, closing = "([{", ")]}"
	isInWord := func(i int) bool {
		return i >= 0 && i < len(glyphs) && (unicode.IsLetter(glyphs[i].firstRune()) || glyphs[i].isDigit())
	}
	for i, g := range glyphs {
		if !isOneOf(g.text, opening+closing) {
			continue
		}
		kind := strings.Index(opening+closing, g.text) % len(opening)
		if isInWord(i+1) && !isInWord(i-1) {
			g.text = opening[kind : kind+1]
		} else if isInWord(i-1) && !isInWord(i+1) {
			g.text = closing[kind : kind+1]
		}
	}
}

// rightToLeftLigature adds a letter to a ligature. PDFium reverses the letters of most ligatures along with the line,
// but not of those that it takes apart itself, of which lam with alef is the common one.
func rightToLeftLigature(letters, next string) string {
	if letters == "ل" && isOneOf(next, "اأإآ") {
		return letters + next
	}
	return next + letters
}

// areMostlyRightToLeft tells the direction of a table's lines.
func areMostlyRightToLeft(lines []*line) bool {
	var glyphs []*glyph
	for _, ln := range lines {
		for _, p := range ln.phrases {
			for _, w := range p.words {
				glyphs = append(glyphs, w.glyphs...)
			}
		}
	}
	return isMostlyRightToLeft(glyphs)
}
