package text

import (
	"sort"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// Fold returns text as it would be typed on a plain keyboard, so that two texts that read alike become equal.
// It evens out Unicode forms, spaces, quotes, dashes and line endings, and drops what cannot be seen.
// Letter case stays.
func Fold(text string) string {
	if !strings.ContainsFunc(text, func(c rune) bool { return c >= utf8.RuneSelf || c == '\r' }) {
		return text
	}
	return foldBy(text, nextTyped).text
}

// A foldFunc returns how many bytes at the start of a text belong together, and what they fold to.
type foldFunc func(text string) (size int, folded string)

// nextLineEnding changes nothing but line endings.
func nextLineEnding(text string) (int, string) {
	switch at := strings.IndexByte(text, '\r'); {
	case at < 0:
		return len(text), text
	case at > 0:
		return at, text[:at]
	case strings.HasPrefix(text, "\r\n"):
		return 2, "\n"
	default:
		return 1, "\n"
	}
}

// nextTyped folds one character, with its combining marks, to what a plain keyboard would type.
func nextTyped(text string) (int, string) {
	if text[0] == '\r' {
		return nextLineEnding(text)
	}
	if text[0] < utf8.RuneSelf && (len(text) == 1 || text[1] < utf8.RuneSelf) {
		return 1, text[:1]
	}
	size := max(norm.NFC.NextBoundaryInString(text, true), 1)
	first, _ := utf8.DecodeRuneInString(text)
	form := norm.NFKC
	if unicode.Is(unicode.No, first) {
		// Superscripts and fractions stay, since 10² is not 102.
		form = norm.NFC
	}
	return size, form.String(strings.Map(onKeyboard, text[:size]))
}

// onKeyboard returns the key that people press for a character, or -1 for one that they cannot see.
func onKeyboard(c rune) rune {
	switch {
	case strings.ContainsRune("‘’‚‛ʼ′´", c):
		return '\''
	case strings.ContainsRune("“”„‟″«»", c):
		return '"'
	case strings.ContainsRune("‐‑‒–—―−", c):
		return '-'
	case unicode.Is(unicode.Zs, c):
		return ' '
	case unicode.In(c, unicode.Cf, unicode.Variation_Selector):
		return -1
	default:
		return c
	}
}

// A Span is a range of bytes.
type Span struct{ From, To int }

// A folding is a folded text, with the way back to the offsets of its source.
type folding struct {
	text string
	// shifts are the pieces whose length changed, in order.
	shifts []shift
}

// A shift is a piece whose length changed, with its place in both texts.
type shift struct{ source, folded Span }

func foldBy(source string, next foldFunc) folding {
	var folded strings.Builder
	var shifts []shift
	for at := 0; at < len(source); {
		size, piece := next(source[at:])
		if len(piece) != size {
			shifts = append(shifts, shift{
				source: Span{From: at, To: at + size},
				folded: Span{From: folded.Len(), To: folded.Len() + len(piece)},
			})
		}
		folded.WriteString(piece)
		at += size
	}
	return folding{text: folded.String(), shifts: shifts}
}

// toSource returns where a part of the folded text came from, without what was dropped at its edges.
func (f folding) toSource(part Span) Span {
	return Span{
		From: mapOffset(f.shifts, part.From, true, shift.backward),
		To:   mapOffset(f.shifts, part.To, part.From == part.To, shift.backward),
	}
}

// toFolded returns what a part of the source became.
func (f folding) toFolded(part Span) Span {
	return Span{
		From: mapOffset(f.shifts, part.From, true, shift.forward),
		To:   mapOffset(f.shifts, part.To, true, shift.forward),
	}
}

func (s shift) forward() (from, to Span)  { return s.source, s.folded }
func (s shift) backward() (from, to Span) { return s.folded, s.source }

// mapOffset carries an offset across the shifts. One that lies inside a shift goes to that shift's start.
// If characters were dropped right at the offset, afterDropped says on which side of them it lands.
func mapOffset(shifts []shift, offset int, afterDropped bool, direction func(shift) (from, to Span)) int {
	passed := sort.Search(len(shifts), func(i int) bool {
		from, _ := direction(shifts[i])
		return from.To > offset || from.From == offset && !afterDropped
	})
	if passed < len(shifts) {
		if from, to := direction(shifts[passed]); from.From < offset {
			return to.From
		}
	}
	if passed == 0 {
		return offset
	}
	from, to := direction(shifts[passed-1])
	return to.To + offset - from.To
}
