package text

import (
	"slices"
	"unicode/utf8"
)

// IsASCII reports whether bytes read the same in UTF-8 and in the encodings before Unicode.
func IsASCII(raw []byte) bool {
	return !slices.ContainsFunc(raw, func(b byte) bool { return b >= utf8.RuneSelf })
}
