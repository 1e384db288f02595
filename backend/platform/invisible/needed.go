package invisible

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// flagTags spell gbeng, gbsct and gbwls. No other text after a black flag is drawn as one.
var flagTags = [...]string{
	"\U000E0067\U000E0062\U000E0065\U000E006E\U000E0067\U000E007F",
	"\U000E0067\U000E0062\U000E0073\U000E0063\U000E0074\U000E007F",
	"\U000E0067\U000E0062\U000E0077\U000E006C\U000E0073\U000E007F",
}

// needed returns how many bytes at the start of a run the visible text around it has a use for.
func needed(before, run, after string) int {
	previous, _ := utf8.DecodeLastRuneInString(before)
	next, _ := utf8.DecodeRuneInString(after)
	first, size := utf8.DecodeRuneInString(run)

	kept := 0
	if selectsVariant(previous, first, next, size == len(run)) {
		kept = size
	}
	for _, tags := range flagTags {
		if previous == blackFlag && strings.HasPrefix(run, tags) {
			kept = len(tags)
		}
	}
	last, lastSize := utf8.DecodeRuneInString(run[kept:])
	isOneLeft := lastSize > 0 && kept+lastSize == len(run)
	if isOneLeft && isUsedBetween(previous, last, next) {
		return len(run)
	}
	// Some shapes of letters are asked for with both joiners.
	isBothJoiners := run == "\u200C\u200D" || run == "\u200D\u200C" || run == "\u200D\u200C\u200D"
	if isBothJoiners && usesJoiners(previous) && usesJoiners(next) {
		return len(run)
	}
	return kept
}

// selectsVariant reports whether c selects a form of the character before it.
func selectsVariant(base, c, next rune, alone bool) bool {
	switch {
	case c == asEmoji || c == asText:
		return isEmoji(base) || alone && next == keycap && strings.ContainsRune("0123456789#*", base)
	case !unicode.Is(unicode.Variation_Selector, c):
		return false
	case unicode.Is(unicode.Mongolian, c):
		return unicode.Is(unicode.Mongolian, base)
	}
	// Ideographs have few forms each, while a message needs all 256 selectors.
	return alone && unicode.Is(unicode.Han, base) && (c <= 0xFE02 || c >= 0xE0100 && c <= 0xE011F)
}

// isUsedBetween reports whether c has a use between two visible characters.
func isUsedBetween(previous, c, next rune) bool {
	switch c {
	case joiner:
		return isEmoji(previous) && isEmoji(next) || usesJoiners(previous) || usesJoiners(next)
	case nonJoiner:
		return usesJoiners(previous) || usesJoiners(next)
	case zeroWidthSpace:
		return hasNoSpaces(previous) || hasNoSpaces(next)
	case vowelSeparator:
		return unicode.Is(unicode.Mongolian, previous) && unicode.Is(unicode.Mongolian, next)
	case softHyphen:
		return unicode.In(previous, unicode.L, unicode.M) && unicode.IsLetter(next)
	}
	return c == leftToRight || c == rightToLeft || c == arabicMark
}
