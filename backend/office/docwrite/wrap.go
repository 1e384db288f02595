package docwrite

import (
	"strings"

	"github.com/rivo/uniseg"
)

// words cuts spans wherever Unicode allows a line to end, which in Chinese is between most characters.
func words(spans []span) (found [][]span) {
	index, offset := 0, 0
	for rest, state := plain(spans), -1; rest != ""; {
		var segment string
		segment, rest, _, state = uniseg.FirstLineSegmentInString(rest, state)
		var word []span
		for remaining := len(segment); remaining > 0; {
			s := spans[index]
			n := min(remaining, len(s.text)-offset)
			word = append(word, span{text: s.text[offset : offset+n], look: s.look})
			remaining -= n
			offset += n
			if offset == len(s.text) {
				index++
				offset = 0
			}
		}
		found = append(found, word)
	}
	return found
}

// extent returns how wide spans are, and how wide without the space at their end.
func extent(spans []span, measure func(span) float64) (whole, visible float64) {
	for _, s := range spans {
		if trimmed := strings.TrimRight(s.text, " \n"); trimmed != "" {
			visible = whole + measure(span{text: trimmed, look: s.look})
		}
		whole += measure(s)
	}
	return whole, visible
}

// wrap breaks spans into lines, and returns at least one.
// Lines keep their spaces and line feeds, so that they can be joined again.
func wrap(spans []span, width float64, measure func(span) float64) [][]span {
	lines := [][]span{nil}
	used := 0.0
	ended := false
	place := func(word []span) {
		whole, visible := extent(word, measure)
		if ended || used > 0 && used+visible > width+0.01 {
			lines = append(lines, nil)
			used = 0
		}
		last := &lines[len(lines)-1]
		for _, s := range word {
			if n := len(*last); n > 0 && (*last)[n-1].look == s.look {
				(*last)[n-1].text += s.text
			} else {
				*last = append(*last, s)
			}
		}
		used += whole
		ended = strings.HasSuffix(word[len(word)-1].text, "\n")
	}
	for _, word := range words(spans) {
		if _, visible := extent(word, measure); visible <= width+0.01 {
			place(word)
			continue
		}
		// A word that is wider than the line is broken between its characters.
		for _, s := range word {
			for letters := uniseg.NewGraphemes(s.text); letters.Next(); {
				place([]span{{text: letters.Str(), look: s.look}})
			}
		}
	}
	return lines
}

// columnWidths shares out a width as a browser does: each column gets its longest word, and the rest goes by remaining.
func columnWidths(rows [][][]span, width, padding float64, measure func(span) float64) []float64 {
	count := len(rows[0])
	least := make([]float64, count)
	most := make([]float64, count)
	var sumLeast, sumMost float64
	for column := range count {
		for i, row := range rows {
			cell := row[column]
			if i == 0 {
				cell = emboldened(cell)
			}
			whole, _ := extent(cell, measure)
			most[column] = max(most[column], min(whole, width))
			for _, word := range words(cell) {
				_, visible := extent(word, measure)
				least[column] = max(least[column], min(visible, width/4))
			}
		}
		if most[column] < width/float64(count)/1.5 {
			// A narrow column, such as one of dates or sums, is not worth wrapping.
			least[column] = most[column]
		}
		least[column] += 2 * padding
		most[column] += 2 * padding
		sumLeast += least[column]
		sumMost += most[column]
	}
	widths := make([]float64, count)
	for i := range widths {
		switch {
		case sumMost <= width:
			widths[i] = most[i] * width / sumMost
		case sumLeast >= width:
			widths[i] = least[i] * width / sumLeast
		default:
			widths[i] = least[i] + (most[i]-least[i])*(width-sumLeast)/(sumMost-sumLeast)
		}
	}
	return widths
}
