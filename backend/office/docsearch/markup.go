package docsearch

import (
	"regexp"
	"strings"

	"gander/backend/platform/text"
)

// markupCharacters are left out of a document's folded text, since a reader may have put them into the middle of a word.
const markupCharacters = "*~^`\\[]|"

var beginsMarkup = func() (table [256]bool) {
	for _, c := range markupCharacters + "<&" {
		table[c] = true
	}
	return table
}()

// escapes holds the markup that stands for a character.
var escapes = [...]struct{ written, meant string }{
	{"|", " "}, {"<br>", " "}, {"&amp;", "&"}, {"&lt;", "<"}, {"&gt;", ">"}, {"<", "<"}, {"&", "&"},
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
	pageMark = regexp.MustCompile(`^\[(Page|Slide) (\d+) of \d+[^\]]*\]?`)
	// tableFrame is a sheet's row of letters, or the rule under any table's first row.
	tableFrame = regexp.MustCompile(`^(\|(\|[A-Z]{1,3}( \([^|]*\))?)+|(\|-)+)\|\n?$`)
	// quoteMarks begin each line of a quotation.
	quoteMarks = regexp.MustCompile(`^(> ?)+`)
	// aside is what interrupts a sentence: a remark, the start of a marked passage, or a link's address.
	aside = regexp.MustCompile(`\[(Comment by|Deleted by|Picture|\^)[^\]]*\]|` +
		`\[(Inserted by [^:\]]*|Highlighted): |\]\([^)\s]+\)`)
)

// wordBreak stands among the spans of a line where a space is to be put.
var wordBreak = text.Span{From: -1, To: -1}

// frameLength returns how much at the start of a line only gives the document's structure, and so is not searched.
func frameLength(line string) int {
	switch {
	case strings.HasPrefix(line, "["):
		return len(pageMark.FindString(line))
	case strings.HasPrefix(line, "||"), strings.HasPrefix(line, "|-|"):
		return len(tableFrame.FindString(line))
	case strings.HasPrefix(line, ">"):
		return len(quoteMarks.FindString(line))
	default:
		return 0
	}
}

// isColumnLetters reports whether a line is the first of a sheet's table.
func isColumnLetters(line string) bool {
	return strings.HasPrefix(line, "||") && tableFrame.MatchString(line)
}

// readingOrder returns the parts of a line with its asides last, so that the sentence around them is whole.
func readingOrder(line string, inSheet bool) []text.Span {
	start := frameLength(line)
	if inSheet && start == 0 {
		// The row's number is not what the sheet says.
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
