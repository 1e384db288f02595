package pdf

import (
	"cmp"
	"math"
	"slices"
	"strings"
	"unicode/utf8"

	"gander/backend/office/markdown"
)

// A PDF has no lines, headings or tables, only words in places. Distances here are in heights of a line.
const (
	cellGap      = 0.6
	paragraphGap = 0.6
	maxRowGap    = 2
	sameRow      = -0.4 // a cell that is centred beside one that wraps overlaps its lines
	headingSize  = 1.25
	titleSize    = 1.7
	proseLength  = 25 // bytes in a line of a column of text
	proseLines   = 8
)

// A phrase is words that follow each other closely: a line of text, or a cell.
type phrase struct {
	box
	text  string
	order int
}

// A line is the phrases at one height.
type line []phrase

func layOut(words []word) string {
	var parts []string
	for turns := range 4 {
		var phrases []phrase
		for _, w := range words {
			if w.turns != turns {
				continue
			}
			b := w.upright()
			if last := len(phrases) - 1; last >= 0 && level(phrases[last].box, b) &&
				(b.gap(phrases[last].box) < widestSpace(b, w.text) || isBullet(phrases[last].text)) {
				phrases[last].box, phrases[last].text = b.with(phrases[last].box), phrases[last].text+" "+w.text
			} else {
				phrases = append(phrases, phrase{b, w.text, len(phrases)})
			}
		}
		if len(phrases) > 0 {
			parts = append(parts, writeLines(arrange(phrases), usualHeight(phrases)))
		}
	}
	return markdown.JoinBlocks(parts...)
}

// widestSpace allows for a typewriter's, which is as wide as a letter.
func widestSpace(b box, word string) float64 {
	letter := (b.right - b.left) / float64(utf8.RuneCountInString(word))
	return min(max(cellGap*b.height(), 1.2*letter), 0.85*b.height())
}

func level(a, b box) bool { return math.Abs(a.middle()-b.middle()) <= max(a.height(), b.height())*0.4 }

func isBullet(text string) bool {
	return slices.Contains([]string{"•", "◦", "▪", "●", "\uF0B7", "\uF0A7"}, text)
}

// usualHeight is that of most of the text.
func usualHeight(phrases []phrase) (usual float64) {
	bytes := map[float64]int{}
	for _, p := range phrases {
		height := math.Round(p.height())
		bytes[height] += len(p.text)
		if bytes[height] > bytes[usual] {
			usual = height
		}
	}
	return usual
}

// arrange goes from top to bottom, so that a label meets its amount, unless that would interleave columns of prose.
func arrange(drawn []phrase) []line {
	sorted := slices.Clone(drawn)
	slices.SortStableFunc(sorted, func(a, b phrase) int { return cmp.Compare(b.middle(), a.middle()) })
	lines := intoLines(sorted)
	interleaved := 0
	for _, l := range lines {
		for i, p := range l[1:] {
			if before := l[i]; min(len(p.text), len(before.text)) >= proseLength &&
				max(p.order-before.order, before.order-p.order) >= proseLines {
				interleaved++
			}
		}
	}
	if interleaved >= proseLines {
		return intoLines(drawn)
	}
	return lines
}

func intoLines(phrases []phrase) (lines []line) {
	for _, p := range phrases {
		if last := len(lines) - 1; last >= 0 && level(lines[last][0].box, p.box) {
			lines[last] = append(lines[last], p)
		} else {
			lines = append(lines, line{p})
		}
	}
	for _, l := range lines {
		slices.SortStableFunc(l, func(a, b phrase) int { return cmp.Compare(a.left, b.left) })
	}
	return lines
}

func writeLines(lines []line, usual float64) string {
	var out markdown.Flow
	for i := 0; i < len(lines); i++ {
		if rows, taken := tableAt(lines[i:]); len(rows) > 1 {
			out.Add(markdown.Table(rows), false)
			i += taken - 1
			continue
		}
		var texts []string
		for _, p := range lines[i] {
			texts = append(texts, p.text)
		}
		text := strings.Join(texts, "  ")
		first := lines[i][0]
		if mark, rest, _ := strings.Cut(text, " "); isBullet(mark) {
			text = "- " + rest
		} else if size := first.height() / usual; size >= titleSize && len(text) < 120 {
			text = "# " + text
		} else if size >= headingSize && len(text) < 120 {
			text = "## " + text
		}
		if i > 0 && lines[i-1][0].bottom-first.top > paragraphGap*usual {
			out.InList = false
		}
		out.Add(text, true)
	}
	return out.String()
}

// tableAt returns the rows that the first lines make, for as long as their phrases keep to columns.
func tableAt(lines []line) (rows [][]string, taken int) {
	// below is how far a line is from the one above, and negative if they overlap.
	below := func(i int) float64 { return (lines[i-1][0].bottom - lines[i][0].top) / lines[i][0].height() }
	var columns, trial []box
	full := 0
	for i, l := range lines {
		if len(l) == 1 && (i == 0 || below(i) > maxRowGap) {
			break
		}
		var fits bool
		trial, fits = fit(trial, l)
		if !fits {
			break
		} else if len(l) > 1 || below(i) <= sameRow {
			full++
		}
		// A line of one phrase belongs if it is the rest of a cell, or if more rows follow.
		if len(l) > 1 || below(i) <= sameRow || taken == i && below(i) < paragraphGap/2 {
			columns = trial
			taken = i + 1
		}
	}
	if full < 2 {
		return nil, 0
	}
	for i, l := range lines[:taken] {
		if i == 0 || below(i) > sameRow {
			rows = append(rows, make([]string, len(columns)))
		}
		row := rows[len(rows)-1]
		for _, p := range l {
			at := slices.IndexFunc(columns, func(column box) bool { return column.gap(p.box) <= 0 })
			row[at] = strings.TrimSpace(row[at] + " " + p.text)
		}
	}
	return rows, taken
}

// fit adds a line to columns, unless it would join two of them or put two phrases into one.
func fit(columns []box, l line) ([]box, bool) {
	widened := slices.Clone(columns)
	used := map[int]bool{}
	for _, p := range l {
		found := false
		for at, column := range columns {
			if column.gap(p.box) <= 0 {
				if found || used[at] {
					return nil, false
				}
				found = true
				used[at] = true
				widened[at] = column.with(p.box)
			}
		}
		if !found {
			widened = append(widened, p.box)
		}
	}
	slices.SortFunc(widened, func(a, b box) int { return cmp.Compare(a.left, b.left) })
	return widened, true
}
