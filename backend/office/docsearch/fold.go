package docsearch

import (
	"encoding/binary"
	"iter"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"gander/backend/platform/text"
)

// brokenWord stands in folded text where a line ends in a hyphen after a letter. It is the only line break there.
const brokenWord = "-\n"

// lookalikes replaces the letters that people type in place of one another, and that Unicode keeps apart.
var lookalikes = strings.NewReplacer(
	"ı", "i", "ø", "o", "ł", "l", "đ", "d", "æ", "ae", "œ", "oe", "⁄", "/",
	"ى", "ي", "ی", "ي", "ک", "ك", "ة", "ه",
)

// A normalizer folds text. It is not safe for concurrent use.
//
// Folded text is in lower case, and has no accents and no markup. Any run of white space is one space, or nothing
// beside a script such as Chinese, whose lines wrap anywhere.
type normalizer struct {
	// hasMarkup is set for the Markdown that a reader has made of a document.
	hasMarkup bool
	// grid is the state of the current line.
	grid gridState
	// known caches what each character beyond ASCII folds to.
	known map[string]string

	folded []byte
	// separator is the white space to write before the next character, or 0.
	separator    byte
	endsUnspaced bool
}

// foldPhrase folds a query. A space at either end stays, since it tells "line 3 " from "line 30".
func foldPhrase(phrase string) []byte {
	var n normalizer
	n.add(phrase)
	return n.finish()
}

// foldLines folds a whole text. It also returns the folded length of each line, as varints.
func foldLines(source string, hasMarkup bool) (folded, lineLengths []byte) {
	n := normalizer{hasMarkup: hasMarkup, separator: ' ', folded: make([]byte, 0, len(source)+2)}
	for line := range strings.Lines(source) {
		start := len(n.folded)
		n.grid = n.grid.next(line)
		n.add(line)
		lineLengths = binary.AppendUvarint(lineLengths, uint64(len(n.folded)-start))
		if n.endsInHyphen() {
			n.separator = '\n'
		}
	}
	return n.finish(), lineLengths
}

func (n *normalizer) add(line string) {
	for _, piece := range n.pieces(line) {
		for _, c := range piece {
			if c == ' ' {
				if n.separator == 0 {
					n.separator = ' '
				}
				continue
			}
			isUnspaced := c > unicode.MaxLatin1 && text.IsUnspaced(c)
			if n.separator != 0 && !isUnspaced && !n.endsUnspaced {
				n.folded = append(n.folded, n.separator)
			}
			n.folded = utf8.AppendRune(n.folded, c)
			n.separator = 0
			n.endsUnspaced = isUnspaced
		}
	}
}

func (n *normalizer) endsInHyphen() bool {
	last := len(n.folded) - 1
	if last < 0 || n.folded[last] != '-' {
		return false
	}
	before, _ := utf8.DecodeLastRune(n.folded[:last])
	return unicode.IsLetter(before)
}

func (n *normalizer) finish() []byte {
	if n.separator != 0 && !n.endsUnspaced {
		return append(n.folded, ' ')
	}
	return n.folded
}

// pieces yields the offset of each character of a line, and what it folds to. White space comes as " ".
func (n *normalizer) pieces(line string) iter.Seq2[int, string] {
	return func(yield func(int, string) bool) {
		spans := []text.Span{{From: 0, To: len(line)}}
		if n.hasMarkup {
			spans = readingOrder(line, n.grid)
		}
		for _, span := range spans {
			if span == wordBreak && !yield(0, " ") {
				return
			}
			for at := span.From; at < span.To; {
				size, piece := n.next(line[at:span.To])
				if !yield(at, piece) {
					return
				}
				at += size
			}
		}
	}
}

// next folds the first character of a text, with its combining marks.
func (n *normalizer) next(rest string) (size int, piece string) {
	first := rest[0]
	if n.hasMarkup && beginsMarkup[first] {
		return nextMarkup(rest)
	}
	if first < utf8.RuneSelf && (len(rest) == 1 || rest[1] < utf8.RuneSelf) {
		return 1, foldedASCII[first]
	}
	size = max(norm.NFKC.NextBoundaryInString(rest, true), 1)
	piece, isKnown := n.known[rest[:size]]
	if !isKnown {
		piece = foldCharacter(rest[:size])
		if n.known == nil {
			n.known = map[string]string{}
		}
		n.known[rest[:size]] = piece
	}
	return size, piece
}

var foldedASCII = func() (table [utf8.RuneSelf]string) {
	for c := range table {
		table[c] = string(plainRune(unicode.ToLower(rune(c))))
	}
	return table
}()

func foldCharacter(character string) string {
	return strings.Map(plainRune, lookalikes.Replace(text.FoldLetters(text.Fold(character))))
}

// plainRune turns white space into a space, and the digits of Arabic and Persian into those of ASCII.
func plainRune(c rune) rune {
	switch {
	case unicode.IsSpace(c):
		return ' '
	case '٠' <= c && c <= '٩':
		return '0' + c - '٠'
	case '۰' <= c && c <= '۹':
		return '0' + c - '۰'
	default:
		return c
	}
}

// sourceOffset returns where in a line the character stands that follows the folded start of that line.
func (n *normalizer) sourceOffset(line string, foldedStart []byte) int {
	// Only white space depends on the lines around, so everything else is counted.
	left := 0
	for _, b := range foldedStart {
		if b != ' ' && b != '\n' {
			left++
		}
	}
	for at, piece := range n.pieces(line) {
		left -= len(piece) - strings.Count(piece, " ")
		if left < 0 {
			return at
		}
	}
	return 0
}

// A lineCursor tells which line an offset in folded text belongs to. It moves only forward.
type lineCursor struct {
	// lengths holds the folded lengths of the lines that are still ahead.
	lengths []byte
	// number counts from 1. The line's folded text lies between start and end.
	number, start, end int
}

func (c *lineCursor) seek(offset int) {
	for c.end <= offset && len(c.lengths) > 0 {
		length, size := binary.Uvarint(c.lengths)
		c.lengths = c.lengths[size:]
		c.number++
		c.start = c.end
		c.end += int(length)
	}
}

func (c *lineCursor) holds(offset int) bool { return c.start <= offset && offset < c.end }
