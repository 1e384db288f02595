package pdf

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"gander/backend/office/markdown"
)

// withMarkup adds what an annotation does to text to the style that the text has.
func withMarkup(style, markup markdown.Style) markdown.Style {
	style.Link = cmp.Or(markup.Link, style.Link)
	style.Field = cmp.Or(markup.Field, style.Field)
	style.Highlight = cmp.Or(markup.Highlight, style.Highlight)
	style.Struck = style.Struck || markup.Struck
	style.Underlined = style.Underlined || markup.Underlined
	return style
}

// spell sets a phrase's text.
func (p *phrase) spell(isRightToLeft bool) {
	p.dropOrnaments()
	var glyphs []*glyph
	for i, w := range p.words {
		if i > 0 && isSpaceBetween(p.words[i-1], w) {
			glyphs = append(glyphs, &glyph{text: " "})
		}
		glyphs = append(glyphs, w.glyphs...)
	}
	glyphs = inReadingOrder(glyphs, isRightToLeft)
	p.plain = plainText(glyphs)
	keepNumbersWhole(glyphs)
	p.spans = styledSpans(glyphs)
}

func isSpaceBetween(left, right *word) bool {
	gap := (right.left - left.right) / min(left.size, right.size)
	first := right.glyphs[0]
	isScript := first.isScript() && !left.glyphs[0].isScript()
	switch {
	case left.isMark || right.isMark || isCheckBox(left.text) || isCheckBox(right.text) || gap < -0.5:
		return true
	case first.isFraction && unicode.IsDigit(lastRune(left.text)),
		left.glyphs[0].isFraction && !unicode.IsPunct(first.firstRune()):
		// Three and a half must not read as 31/2.
		return true
	case isScript:
		return gap > 2*wordGap || first.space == writtenSpace
	case isWide(lastRune(left.text)) || isWide(firstRune(right.text)):
		// Typesetters leave some room between these scripts and Latin letters or digits.
		return gap > trackingGap || first.space == writtenSpace
	case slices.ContainsFunc(slices.Concat(left.glyphs, right.glyphs), (*glyph).isRightToLeft):
		return gap > wordGap
	}
	// The box of a slanted letter reaches into the space after it, so a gap alone does not tell.
	followsScript := left.glyphs[0].isScript() &&
		(left.glyphs[0].style.Raised != first.style.Raised || left.glyphs[0].style.Lowered != first.style.Lowered)
	return gap > wordGap || first.space == writtenSpace || first.space == guessedSpace && !followsScript
}

// styledSpans groups glyphs by their style, and puts each comment after the text that it concerns.
func styledSpans(glyphs []*glyph) (spans []markdown.Span) {
	for len(glyphs) > 0 {
		end := 1
		for end < len(glyphs) && glyphs[end].style == glyphs[0].style && glyphs[end-1].note == "" {
			end++
		}
		spans = append(spans, markdown.Span{Text: markUnreadable(plainText(glyphs[:end])), Style: glyphs[0].style})
		if last := &spans[len(spans)-1]; bareAddress(last.Text) == bareAddress(last.Link) {
			last.Link = ""
		}
		if note := glyphs[end-1].note; note != "" {
			spans = append(spans, markdown.Span{Text: " " + note})
		}
		glyphs = glyphs[end:]
	}
	return spans
}

// inline writes spans as Markdown.
func inline(spans []markdown.Span) string { return norm.NFC.String(markdown.Inline(spans...)) }

// bareAddress drops what people leave out when they write an address.
func bareAddress(address string) string {
	return strings.TrimRight(strings.TrimPrefix(strings.TrimPrefix(address, "https://"), "http://"), "/")
}

var unreadableRun = regexp.MustCompile(unreadable + "( ?" + unreadable + ")*")

func markUnreadable(text string) string {
	if !strings.Contains(text, unreadable) {
		return text
	}
	return unreadableRun.ReplaceAllLiteralString(text, "[Unreadable]")
}
