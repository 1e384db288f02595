package arguments

import (
	"bytes"
	"strconv"
	"unicode"
	"unicode/utf16"
	"unicode/utf8"
)

const (
	replacement = `\ufffd`
	escapeBytes = len(replacement)
)

// RepairUnicode returns JSON text with U+FFFD for invalid UTF-8 and for each escape of half a surrogate pair.
// Strict services refuse a whole request for either. It never writes to text,
// and returns text itself if nothing is broken.
func RepairUnicode(text []byte) []byte {
	if !utf8.Valid(text) {
		text = bytes.ToValidUTF8(text, []byte(replacement))
	}
	if !bytes.Contains(text, []byte(`\ud`)) && !bytes.Contains(text, []byte(`\uD`)) {
		return text
	}
	repaired := bytes.Clone(text)
	for i := 0; i < len(repaired); i++ {
		if repaired[i] != '\\' {
			continue
		}
		first := escaped(repaired[i:])
		switch {
		case !utf16.IsSurrogate(first):
			// The next byte is skipped, because it may be a backslash that begins no escape.
			i++
		case utf16.DecodeRune(first, escaped(repaired[i+escapeBytes:])) != unicode.ReplacementChar:
			i += 2*escapeBytes - 1
		default:
			copy(repaired[i:], replacement)
		}
	}
	return repaired
}

// escaped returns the code unit of the \u escape that text begins with, or 0.
func escaped(text []byte) rune {
	if len(text) < escapeBytes || !bytes.HasPrefix(text, []byte(`\u`)) {
		return 0
	}
	unit, err := strconv.ParseUint(string(text[2:escapeBytes]), 16, 16)
	if err != nil {
		return 0
	}
	return rune(unit)
}
