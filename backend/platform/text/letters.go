package text

import (
	"strings"
	"unicode"

	"golang.org/x/text/cases"
	"golang.org/x/text/unicode/norm"
)

// unspacedScripts show no end of a word, or hang endings onto it.
var unspacedScripts = []*unicode.RangeTable{
	unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Hangul,
	unicode.Thai, unicode.Lao, unicode.Khmer, unicode.Myanmar,
}

// IsUnspaced reports whether a character is of a script in which spaces do not tell where a word ends.
func IsUnspaced(c rune) bool {
	return c == 'ー' || c > unicode.MaxLatin1 && unicode.In(c, unspacedScripts...)
}

// isAccent marks what people leave out when they type: accents, and the vowels of Arabic and Hebrew.
func isAccent(c rune) bool { return unicode.Is(unicode.Mn, c) && c < 0x900 || c == 'ـ' }

// FoldLetters makes letter case, width, ligatures and accents not matter. It is for searching.
func FoldLetters(text string) string {
	return norm.NFC.String(strings.Map(func(c rune) rune {
		if isAccent(c) {
			return -1
		}
		return c
	}, cases.Fold().String(norm.NFKD.String(text))))
}
