package ocr

import (
	"cmp"
	"math"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// doubtful is the confidence below which a word is marked.
const doubtful = 0.5

// A row is the words that stand side by side. Engines read a receipt's names first and its prices after them, so their
// own lines are not used.
type row struct {
	words []word
	// middle and height are means over the words.
	middle, height float64
}

func (w word) middle() float64 { return w.Top + w.Height/2 }

func layOut(words []word) string {
	var lines []string
	for _, r := range rowsOf(words) {
		lines = append(lines, r.text())
	}
	return strings.Join(lines, "\n")
}

func rowsOf(words []word) []*row {
	words = slices.DeleteFunc(slices.Clone(words), isSpeck)
	// Words go before punctuation, whose boxes lie above or below the middle of their row.
	slices.SortStableFunc(words, func(a, b word) int {
		return cmp.Compare(min(len(b.Text), 3), min(len(a.Text), 3))
	})
	var rows []*row
	for _, w := range words {
		distance := func(r *row) float64 { return math.Abs(r.middle - w.middle()) }
		var nearest *row
		for _, r := range rows {
			isLevel := distance(r) < 0.6*max(r.height, w.Height)
			if isLevel && (nearest == nil || distance(r) < distance(nearest)) {
				nearest = r
			}
		}
		if nearest == nil {
			nearest = &row{}
			rows = append(rows, nearest)
		}
		nearest.words = append(nearest.words, w)
		nearest.middle += (w.middle() - nearest.middle) / float64(len(nearest.words))
		nearest.height += (w.Height - nearest.height) / float64(len(nearest.words))
	}
	slices.SortFunc(rows, func(a, b *row) int { return cmp.Compare(a.middle, b.middle) })
	return rows
}

// isSpeck reports whether a word is likely to be dirt, or what is left of a table's line.
func isSpeck(w word) bool {
	if w.Confidence < doubtful {
		return strings.Trim(w.Text, " |_.,:;'`‘’“”~") == ""
	}
	return strings.Trim(w.Text, " |") == ""
}

func (r *row) text() string {
	const wideGap = 1.6
	var text strings.Builder
	words := r.inReadingOrder()
	for i, w := range words {
		if i > 0 {
			before := words[i-1]
			gap := max(w.Left-before.Left-before.Width, before.Left-w.Left-w.Width)
			last, _ := utf8.DecodeLastRuneInString(before.Text)
			first, _ := utf8.DecodeRuneInString(w.Text)
			if gap > wideGap*r.height {
				text.WriteString(" | ")
			} else if !isUnspaced(last) || !isUnspaced(first) {
				text.WriteString(" ")
			}
		}
		text.WriteString(w.Text)
		if w.Confidence < doubtful {
			text.WriteString("(?)")
		}
	}
	return text.String()
}

// inReadingOrder goes from the right if most of the row's letters are Arabic or Hebrew.
func (r *row) inReadingOrder() []word {
	words := slices.SortedFunc(slices.Values(r.words), func(a, b word) int { return cmp.Compare(a.Left, b.Left) })
	balance := 0
	for _, w := range words {
		for _, letter := range w.Text {
			if unicode.In(letter, unicode.Arabic, unicode.Hebrew) {
				balance++
			} else if unicode.IsLetter(letter) {
				balance--
			}
		}
	}
	if balance > 0 {
		slices.Reverse(words)
	}
	return words
}

// isUnspaced reports whether a letter's script is written without spaces.
func isUnspaced(letter rune) bool {
	return unicode.In(letter, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Thai) || letter == 'ー'
}
