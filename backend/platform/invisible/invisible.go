// Package invisible uncovers the characters that a model reads and a person
// cannot see, and leaves alone those that emoji and written languages need.
package invisible

import (
	"fmt"
	"strconv"
	"strings"
	"unicode/utf8"
)

const (
	// maxNamed is the longest run whose characters are named. A longer one could spell a message.
	maxNamed = 3

	markerStart = "‹U+"
	markerEnd   = "›"
)

// Reveal names up to three invisible characters in a row, as in "‹U+200B›", and
// replaces more with their count. Text that needs no change is returned as it is.
func Reveal(text string) string {
	text = strings.TrimPrefix(text, byteOrderMark)
	var revealed strings.Builder
	copied := 0
	for start := nextRun(text, 0); start < len(text); {
		end := endOfRun(text, start)
		start += needed(text[:start], text[start:end], text[end:])
		if start < end {
			revealed.WriteString(text[copied:start])
			mark(&revealed, text[start:end])
			copied = end
		}
		start = nextRun(text, end)
	}
	if copied == 0 {
		return text
	}
	revealed.WriteString(text[copied:])
	return revealed.String()
}

// nextRun returns where the next invisible character is, or the length of the text.
func nextRun(text string, i int) int {
	for i < len(text) {
		if !startsInvisible[text[i]] {
			i++
			continue
		}
		c, size := utf8.DecodeRuneInString(text[i:])
		if isInvisible(c) {
			break
		}
		i += size
	}
	return i
}

func endOfRun(text string, start int) int {
	return len(text) - len(strings.TrimLeftFunc(text[start:], isInvisible))
}

func mark(revealed *strings.Builder, run string) {
	if count := utf8.RuneCountInString(run); count > maxNamed {
		revealed.WriteString("‹" + strconv.Itoa(count) + " invisible characters removed›")
		return
	}
	for _, c := range run {
		revealed.WriteString(marker(c))
	}
}

func marker(c rune) string { return fmt.Sprintf("%s%04X%s", markerStart, c, markerEnd) }

// Restore turns markers such as "‹U+200B›" back into their characters, so that a
// model can name a file or a passage that holds one. It makes only invisible characters.
func Restore(text string) string {
	if !strings.Contains(text, markerStart) {
		return text
	}
	var restored strings.Builder
	for {
		before, after, found := strings.Cut(text, markerStart)
		restored.WriteString(before)
		if !found {
			return restored.String()
		}
		digits, _, _ := strings.Cut(after[:min(len(after), len("10FFFF"+markerEnd))], markerEnd)
		// Digits that cannot be parsed do not match the marker made from them, and so stay as they are.
		code, _ := strconv.ParseInt(digits, 16, 32)
		if rest, exact := strings.CutPrefix(text[len(before):], marker(rune(code))); exact && isInvisible(rune(code)) {
			restored.WriteRune(rune(code))
			text = rest
		} else {
			restored.WriteString(markerStart)
			text = after
		}
	}
}
