// Package text reads and writes text files as people save them, and compares two.
package text

import (
	"bytes"
	"errors"
	"strings"

	"github.com/aymanbagabas/go-udiff"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// A File is a file's text, and what it takes to write it back as it was.
type File struct {
	Text string // with its own line endings
	raw  []byte
}

// Decode takes UTF-8, and UTF-16 with a byte order mark.
func Decode(raw []byte) (File, error) {
	decoded, _, err := transform.Bytes(unicode.BOMOverride(unicode.UTF8.NewDecoder()), raw)
	if err != nil || bytes.IndexByte(decoded, 0) >= 0 || bytes.HasPrefix(raw, []byte("%PDF-")) {
		return File{}, errors.New("it is not a text file")
	}
	// After a UTF-8 byte order mark the decoder checks nothing.
	return File{strings.ToValidUTF8(string(decoded), "\uFFFD"), raw}, nil
}

// Encode returns text in the file's own encoding.
func (f File) Encode(text string) ([]byte, error) {
	form := unicode.UTF8
	switch {
	case bytes.HasPrefix(f.raw, []byte{0xEF, 0xBB, 0xBF}):
		form = unicode.UTF8BOM
	case bytes.HasPrefix(f.raw, []byte{0xFF, 0xFE}):
		form = unicode.UTF16(unicode.LittleEndian, unicode.UseBOM)
	case bytes.HasPrefix(f.raw, []byte{0xFE, 0xFF}):
		form = unicode.UTF16(unicode.BigEndian, unicode.UseBOM)
	}
	return form.NewEncoder().Bytes([]byte(text))
}

// Lossy reports whether decoding lost characters, as it does for the encodings before Unicode.
func (f File) Lossy() bool {
	again, err := f.Encode(f.Text)
	return err != nil || !bytes.Equal(again, f.raw)
}

// UnixLines gives every line the one ending that models write.
func UnixLines(text string) string {
	return strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(text)
}

// Diff returns the hunks of a unified diff, without remarks on line endings.
func Diff(before, after string) string {
	whole := func(text string) string {
		if text = UnixLines(text); text != "" && !strings.HasSuffix(text, "\n") {
			return text + "\n"
		}
		return text
	}
	return strings.TrimPrefix(udiff.Unified("a", "b", whole(before), whole(after)), "--- a\n+++ b\n")
}
