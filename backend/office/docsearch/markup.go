package docsearch

import (
	"regexp"
	"strings"

	"gander/backend/platform/text"
)

// markupCharacters are left out of a document's folded text, since a reader may have put them inside a word.
const markupCharacters = "*~^`\\[]|"

var beginsMarkup = func() (table [256]bool) {
	for _, c := range markupCharacters + "<&(" {
		table[c] = true
	}
	return table
}()

// escapes holds the markup that stands for a character.
var escapes = [...]struct{ written, meant string }{
	{"|", " "}, {"<br>", " "}, {"&amp;", "&"}, {"&lt;", "<"}, {"&gt;", ">"}, {"<", "<"}, {"&", "&"},
	// OCR puts this after a word of which it is unsure.
	{"(?)", ""}, {"(", "("},
}

// nextMarkup folds the markup at the start of a text.
func nextMarkup(rest string) (size int, piece string) {
	for _, escape := range escapes {
		if strings.HasPrefix(rest, escape.written) {
			return len(escape.written), escape.meant
		}
	}
	return 1, ""
}

var (
	// pageMark begins a page or a slide.
	pageMark = regexp.MustCompile(`^\[(Page|Slide) (\d+)( of \d+|` + ocrLabel + `)[^\]]*\]?`)
	// tableRule stands under a table's first row.
	tableRule = regexp.MustCompile(`^(\|-)+\|\n?$`)
	// quoteMarks begin each line of a quotation.
	quoteMarks = regexp.MustCompile(`^(> ?)+`)
	// aside is what interrupts a sentence: a remark, the start of a marked passage, or a link's address.
	aside = regexp.MustCompile(`\[(Comment by|Reply by|Link:|Deleted by|Moved away|Ruby:|Picture|\^)[^\]]*\]|` +
		`\[(Inserted by [^:\]]*|Moved here[^:\]]*|Highlighted|Chosen|Date that updates itself): |\]\([^)\s]+\)`)
)

// wordBreak stands among the spans of a line where a space is to be put.
var wordBreak = text.Span{From: -1, To: -1}

// frameLength returns how much at the start of a line only gives the document's structure, and so is not searched.
func frameLength(line string) int {
	switch {
	case strings.HasPrefix(line, "["):
		return len(pageMark.FindString(line))
	case strings.HasPrefix(line, "|-|"):
		return len(tableRule.FindString(line))
	case strings.HasPrefix(line, ">"):
		return len(quoteMarks.FindString(line))
	default:
		return 0
	}
}

// sheetMark begins a sheet, before its name.
const sheetMark = "## Sheet: "

// A gridState says where a line stands in relation to a sheet's grid, which is the first table after the sheet's mark.
type gridState int

const (
	outsideGrid gridState = iota
	beforeGrid
	// atGridLetters is the grid's first row, with the letters of the columns.
	atGridLetters
	// inGrid is any later row. It begins with its number.
	inGrid
)

// next returns the state of the next line.
func (s gridState) next(line string) gridState {
	isRow := strings.HasPrefix(line, "|")
	switch {
	case strings.HasPrefix(line, sheetMark):
		return beforeGrid
	case s == beforeGrid && strings.HasPrefix(line, "||"):
		return atGridLetters
	case s == beforeGrid && !isRow && !strings.HasPrefix(line, "[Chart"):
		return beforeGrid
	case s >= atGridLetters && isRow:
		return inGrid
	default:
		return outsideGrid
	}
}

// readingOrder returns the parts of a line with its asides last, so that the sentence around them is whole.
func readingOrder(line string, grid gridState) []text.Span {
	start := frameLength(line)
	// The letters of the columns and the numbers of the rows are not what a sheet says.
	if grid == atGridLetters {
		return nil
	}
	if grid == inGrid && start == 0 {
		start = 1 + strings.IndexByte(line[1:], '|')
	}
	if !strings.Contains(line[start:], "[") {
		return []text.Span{{From: start, To: len(line)}}
	}
	var sentence, asides []text.Span
	from := start
	for _, at := range aside.FindAllStringIndex(line[start:], -1) {
		sentence = append(sentence, text.Span{From: from, To: start + at[0]})
		from = start + at[1]
		asides = append(asides, wordBreak, text.Span{From: start + at[0], To: from}, wordBreak)
	}
	sentence = append(sentence, text.Span{From: from, To: len(line)})
	return append(sentence, asides...)
}

// withoutEmphasis takes the marks for bold, italic, struck, raised and lowered text out of a line.
var withoutEmphasis = strings.NewReplacer("*", "", "~", "", "^", "", "<br>", " ")
