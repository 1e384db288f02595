// Package text reads and writes text files as people save them, and compares two.
package text

import (
	"bytes"
	"errors"
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/aymanbagabas/go-udiff"
	"github.com/gogs/chardet"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/unicode/norm"
)

const (
	sampleBytes = 16 << 10
	// Below minConfidence, the detector's answer is worse than taking the commonest old encoding.
	minConfidence = 30
)

// A File is a file's text, and what it takes to write it back as it was.
type File struct {
	// Text keeps the line endings of the file.
	Text string
	// Guessed names the encoding, if it is one from before Unicode, which a file does not declare.
	Guessed string
	raw     []byte
}

// Decode takes UTF-8, UTF-16 with a byte order mark, and the encodings before Unicode.
func Decode(raw []byte) (File, error) {
	file := File{raw: raw}
	if file.encoding() == unicode.UTF8 && bytes.IndexByte(raw, 0) < 0 && !utf8.Valid(raw) {
		file.Guessed = guessEncoding(raw)
	}
	decoded, err := file.encoding().NewDecoder().Bytes(raw)
	if err != nil || bytes.IndexByte(decoded, 0) >= 0 || bytes.HasPrefix(raw, []byte("%PDF-")) {
		return File{}, errors.New("it is not a text file")
	}
	file.Text = string(decoded)
	return file, nil
}

// guessEncoding names the encoding of bytes that are not valid UTF-8. It returns "" for UTF-8 that is only damaged.
func guessEncoding(raw []byte) string {
	const commonest = "windows-1252"
	best, err := chardet.NewTextDetector().DetectBest(nonASCIISample(raw))
	if err != nil || best.Confidence < minConfidence {
		return commonest
	}
	guessed, err := htmlindex.Get(strings.Replace(best.Charset, "GB-", "GB", 1))
	if err != nil {
		return commonest
	}
	if guessed == unicode.UTF8 {
		return ""
	}
	// The index has a name for each encoding that it has returned.
	name, _ := htmlindex.Name(guessed)
	return name
}

// nonASCIISample collects the lines that are not ASCII, since they may come late in a file.
func nonASCIISample(raw []byte) []byte {
	var sample []byte
	for line := range bytes.Lines(raw) {
		at := bytes.IndexFunc(line, func(r rune) bool { return r >= utf8.RuneSelf })
		if at >= 0 && len(sample) < sampleBytes {
			sample = append(sample, line[max(0, at-100):min(len(line), at+sampleBytes)]...)
		}
	}
	return sample
}

func (f File) encoding() encoding.Encoding {
	switch {
	case f.Guessed != "":
		if guessed, err := htmlindex.Get(f.Guessed); err == nil {
			return guessed
		}
	case bytes.HasPrefix(f.raw, []byte{0xEF, 0xBB, 0xBF}):
		return unicode.UTF8BOM
	case bytes.HasPrefix(f.raw, []byte{0xFF, 0xFE}):
		return unicode.UTF16(unicode.LittleEndian, unicode.UseBOM)
	case bytes.HasPrefix(f.raw, []byte{0xFE, 0xFF}):
		return unicode.UTF16(unicode.BigEndian, unicode.UseBOM)
	}
	return unicode.UTF8
}

// Encode returns text in the file's own encoding, or names a character that the encoding lacks.
func (f File) Encode(text string) ([]byte, error) {
	encoder := f.encoding().NewEncoder()
	data, err := encoder.Bytes([]byte(text))
	if err != nil {
		// An old encoding has "ü", but no dots to put on a "u".
		text = norm.NFC.String(text)
		data, err = encoder.Bytes([]byte(text))
	}
	if err != nil {
		for _, letter := range text {
			if _, err := encoder.String(string(letter)); err != nil {
				return nil, fmt.Errorf("it is saved as %s, which has no %q", f.Guessed, letter)
			}
		}
	}
	return data, err
}

// Lossy reports whether decoding lost characters, as it does when some bytes do not fit the encoding.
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
		text = UnixLines(text)
		if text != "" && !strings.HasSuffix(text, "\n") {
			return text + "\n"
		}
		return text
	}
	return strings.TrimPrefix(udiff.Unified("a", "b", whole(before), whole(after)), "--- a\n+++ b\n")
}
