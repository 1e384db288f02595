package pdf

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"
)

// A style is how a glyph is set apart from plain text.
type style struct {
	// link is the address that it leads to.
	link string
	// markedAs names a reader's mark on it, such as "Highlighted".
	markedAs string
	isStruck bool
	// script is "^" if it is raised, and "~" if it is lowered.
	script string
}

func (s style) with(other style) style {
	if s.markedAs != "" && !strings.Contains(s.markedAs, other.markedAs) {
		other.markedAs = s.markedAs + ", " + other.markedAs
	}
	return style{
		link:     cmp.Or(other.link, s.link),
		markedAs: cmp.Or(other.markedAs, s.markedAs),
		isStruck: s.isStruck || other.isStruck,
		script:   cmp.Or(other.script, s.script),
	}
}

// common returns what two styles share, which is the style of a space between them.
func (s style) common(other style) (shared style) {
	if s.link == other.link {
		shared.link = s.link
	}
	if s.markedAs == other.markedAs {
		shared.markedAs = s.markedAs
	}
	if s.script == other.script {
		shared.script = s.script
	}
	shared.isStruck = s.isStruck && other.isStruck
	return shared
}

// A notation writes one aspect of style. Its value is empty for a style that lacks the aspect.
type notation struct {
	value func(style) string
	wrap  func(text, value string) string
}

// notations run from the outermost to the innermost.
var notations = []notation{
	{func(s style) string { return s.markedAs }, func(text, name string) string { return bracket(name, "", text) }},
	{func(s style) string { return s.link }, writeLink},
	{strikeSign, enclose},
	{func(s style) string { return s.script }, enclose},
}

func strikeSign(s style) string {
	if s.isStruck {
		return "~~"
	}
	return ""
}

func enclose(text, sign string) string { return sign + text + sign }

// writeLink leaves out an address that the text itself gives.
func writeLink(text, address string) string {
	bare := func(address string) string {
		for _, scheme := range []string{"https://", "http://", "mailto:", "tel:"} {
			address = strings.TrimPrefix(address, scheme)
		}
		return strings.TrimRight(address, "/.,")
	}
	if bare(text) == bare(address) {
		return text
	}
	return "[" + text + "](" + address + ")"
}

// spell sets a phrase's text.
func (p *phrase) spell(isRightToLeft bool) {
	var glyphs []*glyph
	for i, w := range p.words {
		if i > 0 && isSpaceBetween(p.words[i-1], w) {
			glyphs = append(glyphs, &glyph{text: " ", style: glyphs[len(glyphs)-1].style.common(w.glyphs[0].style)})
		}
		glyphs = append(glyphs, w.glyphs...)
	}
	glyphs = inReadingOrder(glyphs, isRightToLeft)
	p.plain = plainText(glyphs)
	p.text = norm.NFC.String(styledText(glyphs))
}

func isSpaceBetween(left, right *word) bool {
	gap := (right.left - left.right) / min(left.size, right.size)
	first := right.glyphs[0]
	isScript := first.style.script != "" && left.glyphs[0].style.script == ""
	switch {
	case left.isMark || right.isMark || isCheckBox(left.text) || isCheckBox(right.text) || gap < -0.5:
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
	followsScript := left.glyphs[0].style.script != first.style.script
	return gap > wordGap || first.space == writtenSpace || first.space == guessedSpace && !followsScript
}

// styledText writes glyphs as Markdown, and each comment after the text that it concerns.
func styledText(glyphs []*glyph) string {
	var text strings.Builder
	for len(glyphs) > 0 {
		end := 1 + slices.IndexFunc(glyphs, func(g *glyph) bool { return g.note != "" })
		if end == 0 {
			end = len(glyphs)
		}
		text.WriteString(inNotations(glyphs[:end], notations))
		if note := glyphs[end-1].note; note != "" {
			text.WriteString(" " + note)
		}
		glyphs = glyphs[end:]
	}
	return text.String()
}

func inNotations(glyphs []*glyph, notations []notation) string {
	if len(notations) == 0 {
		return markUnreadable(plainText(glyphs))
	}
	outer := notations[0]
	var text strings.Builder
	for len(glyphs) > 0 {
		value := outer.value(glyphs[0].style)
		end := 1
		for end < len(glyphs) && outer.value(glyphs[end].style) == value {
			end++
		}
		inner := inNotations(glyphs[:end], notations[1:])
		if value != "" {
			trimmed := strings.TrimLeft(inner, " ")
			inner = inner[:len(inner)-len(trimmed)] + outer.wrap(trimmed, value)
		}
		text.WriteString(inner)
		glyphs = glyphs[end:]
	}
	return text.String()
}

var unreadableRun = regexp.MustCompile(unreadable + "( ?" + unreadable + ")*")

func markUnreadable(text string) string {
	if !strings.Contains(text, unreadable) {
		return text
	}
	return unreadableRun.ReplaceAllLiteralString(text, "[Unreadable]")
}
