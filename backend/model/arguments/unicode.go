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

// MendUnicode returns JSON text with U+FFFD for invalid UTF-8 and for each escape of half a surrogate pair.
// Strict services refuse a whole request for either. It never writes to text,
// and returns text itself if nothing is broken.
func MendUnicode(text []byte) []byte {
	if !utf8.Valid(text) {
		text = bytes.ToValidUTF8(text, []byte(replacement))
	}
	if !bytes.Contains(text, []byte(`\ud`)) && !bytes.Contains(text, []byte(`\uD`)) {
		return text
	}
	mended := bytes.Clone(text)
	for i := 0; i < len(mended); i++ {
		if mended[i] != '\\' {
			continue
		}
		first := escaped(mended[i:])
		switch {
		case !utf16.IsSurrogate(first):
			i++ // the next byte may be a backslash, which then begins nothing
		case utf16.DecodeRune(first, escaped(mended[i+escapeBytes:])) != unicode.ReplacementChar:
			i += 2*escapeBytes - 1
		default:
			copy(mended[i:], replacement)
		}
	}
	return mended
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
