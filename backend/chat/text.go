package chat

import (
	"regexp"
	"strings"
	"unicode"
)

// Excerpt returns text on one line, cut to at most limit characters and an ellipsis.
func Excerpt(text string, limit int) string {
	var runes []rune
	for word := range strings.FieldsSeq(text) {
		if len(runes) > 0 {
			runes = append(runes, ' ')
		}
		runes = append(runes, []rune(word)...)
		if len(runes) > limit {
			return strings.TrimSpace(string(runes[:limit])) + "…"
		}
	}
	return string(runes)
}

// Head returns at most the first limit bytes of text, without a broken character.
func Head(text string, limit int) string {
	return strings.ToValidUTF8(text[:min(len(text), limit)], "")
}

// Tail returns at most the last limit bytes of text, without a broken character.
func Tail(text string, limit int) string {
	return strings.ToValidUTF8(text[max(0, len(text)-limit):], "")
}

var camelHump = regexp.MustCompile(`(\p{Ll})(\p{Lu})`)

// Humanise turns "dryRun" or "dry_run" into "Dry run".
func Humanise(name string) string {
	spaced := camelHump.ReplaceAllString(name, "$1 $2")
	words := strings.FieldsFunc(spaced, func(c rune) bool { return strings.ContainsRune("_- ", c) })
	letters := []rune(strings.ToLower(strings.Join(words, " ")))
	if len(letters) == 0 {
		return name
	}
	letters[0] = unicode.ToUpper(letters[0])
	return string(letters)
}
