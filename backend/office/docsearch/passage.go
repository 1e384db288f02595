package docsearch

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"gander/backend/chat"
	"gander/backend/office/reading"
)

const (
	// snippetBytes is how much is shown before a match. Twice as much is shown from its start on.
	snippetBytes = 120
	// headingBytes is how much of a heading names a place.
	headingBytes = 60
)

// A Passage is a match with what stands around it.
type Passage struct {
	// Line counts from 1, in the text that was searched.
	Line int
	// Place is such as "page 3" or `sheet "Costs", cell B7`. It is empty in a text file, where Line says all.
	Place string
	Text  string

	// rank is the passage's position among those of its file, best first.
	rank int
}

// passages returns the best of a match's passages, in the order in which they stand.
func (q *Query) passages(found match, limit int) (all []Passage) {
	type rankedHit struct {
		hit
		rank int
	}
	slices.SortStableFunc(found.hits, func(a, b hit) int { return cmp.Compare(b.quality, a.quality) })
	var hits []rankedHit
	for rank, h := range found.hits[:min(len(found.hits), limit)] {
		hits = append(hits, rankedHit{hit: h, rank: rank})
	}
	slices.SortFunc(hits, func(a, b rankedHit) int {
		return cmp.Or(cmp.Compare(a.line, b.line), cmp.Compare(a.before.To, b.before.To))
	})

	v := found.view
	n := normalizer{hasMarkup: v.hasMarkup()}
	place := locator{kind: v.kind}
	rest := string(v.source)
	for number := 1; len(hits) > 0 && rest != ""; number++ {
		var line string
		line, rest, _ = strings.Cut(rest, "\n")
		place.pass(line)
		n.grid = place.grid
		for len(hits) > 0 && hits[0].line == number {
			h := hits[0]
			hits = hits[1:]
			shown := line
			var at int
			if h.byExpression {
				shown, at = q.findInLine(shown, v.hasMarkup())
			} else {
				at = n.sourceOffset(shown, v.folded[h.before.From:h.before.To])
			}
			after := chat.Head(shown[at:], 2*snippetBytes) + continuation(rest, h.lastLine-h.line)
			snippet := chat.Tail(shown[:at], snippetBytes) + chat.Head(after, 2*snippetBytes)
			all = append(all, Passage{
				Line:  number,
				Place: place.name(number, shown[:at]),
				Text:  strings.TrimSpace(snippet),
				rank:  h.rank,
			})
		}
	}
	return all
}

// continuation returns the next lines, onto which a match runs, each after a space.
func continuation(rest string, count int) string {
	var joined strings.Builder
	for line := range strings.Lines(rest) {
		if count == 0 {
			break
		}
		count--
		line = strings.TrimSpace(line)
		if line != "" {
			joined.WriteByte(' ')
			joined.WriteString(chat.Head(line, 2*snippetBytes))
		}
	}
	return joined.String()
}

var attachmentMark = regexp.MustCompile(`^\[Attachment ("(?:[^"\\]|\\.)*")`)

// A locator follows a reader's marks through a document, to say where a line stands.
type locator struct {
	kind       reading.Kind
	attachment string
	// page is such as "page 3" or "slide 3".
	page    string
	sheet   string
	heading string
	grid    gridState
	// columns holds the cells of the first row of a sheet's grid.
	columns []string
	// row is the first cell of the current line, if that is in the grid.
	row string
}

// pass takes note of the next line.
func (l *locator) pass(line string) {
	if l.kind == reading.KindText {
		return
	}
	l.row = ""
	l.grid = l.grid.next(line)
	switch {
	case l.grid == inGrid:
		l.row, _, _ = strings.Cut(line[1:], "|")
	case l.grid == atGridLetters:
		l.columns = strings.Split(line, "|")
	case strings.HasPrefix(line, sheetMark):
		l.sheet = line[len(sheetMark):]
	case strings.HasPrefix(line, "#"):
		if title, isHeading := strings.CutPrefix(strings.TrimLeft(line, "#"), " "); isHeading {
			l.heading = chat.Head(title, headingBytes)
		}
	case strings.HasPrefix(line, "["):
		l.passMark(line)
	}
}

func (l *locator) passMark(line string) {
	if mark := pageMark.FindStringSubmatch(line); mark != nil {
		l.page = strings.ToLower(mark[1]) + " " + mark[2]
		if mark[3] == ocrLabel {
			l.page += ocrLabel
		}
	} else if mark := attachmentMark.FindStringSubmatch(line); mark != nil {
		*l = locator{kind: l.kind, attachment: mark[1]}
	}
}

// name says where the current line stands. In a sheet, the start of the line before the match tells the column.
func (l *locator) name(number int, before string) string {
	var parts []string
	if l.attachment != "" {
		parts = append(parts, "attachment "+l.attachment)
	}
	switch {
	case l.kind == reading.KindText:
	case l.page != "":
		parts = append(parts, l.page)
	case l.kind == reading.KindPDF:
		// A PDF of one page has no mark.
		parts = append(parts, "page 1")
	case l.sheet != "":
		parts = append(parts, l.inSheet(before)...)
	case l.heading != "":
		parts = append(parts, fmt.Sprintf("line %d, under %q", number, l.heading))
	default:
		parts = append(parts, fmt.Sprintf("line %d", number))
	}
	return strings.Join(parts, ", ")
}

func (l *locator) inSheet(before string) []string {
	name, isHidden := strings.CutSuffix(l.sheet, " (hidden)")
	parts := []string{fmt.Sprintf("sheet %q", name)}
	if isHidden {
		parts[0] += " (hidden)"
	}
	if l.row == "" {
		return parts
	}
	column := strings.Count(before, "|") - strings.Count(before, `\|`)
	if column >= len(l.columns) || l.columns[column] == "" {
		return append(parts, "row "+l.row)
	}
	// A remark such as "(hidden)" may follow the letters or the number.
	letters, columnRemark, _ := strings.Cut(l.columns[column], " ")
	digits, rowRemark, _ := strings.Cut(l.row, " ")
	return append(parts, strings.TrimSpace("cell "+letters+digits+" "+cmp.Or(rowRemark, columnRemark)))
}
