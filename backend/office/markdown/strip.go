package markdown

import (
	"regexp"
	"strings"
)

// markPatterns match the marks that hold no other mark. The first group of each, if it has one, is the file's own text.
var markPatterns = []*regexp.Regexp{
	regexp.MustCompile(`\[(?:Deleted|Moved away|Comment|Reply|Picture|Ruby|Shape|Page break|\^)[^\[\]]*\]`),
	regexp.MustCompile(`\[(?:Shaded|Row shaded|Page header|Page footer)[^\[\]]*\] ?`),
	regexp.MustCompile(
		`\[(?:Inserted|Moved here|Highlighted|In [a-z]+|Underlined|Capitals|Boxed|Chosen|Empty|Date that|` +
			PerhapsUnseen + `|Text box)[^:\[\]]*: ([^\[\]]*)\]`,
	),
	regexp.MustCompile(`\[([^\[\]]+)\]\([^()\s]+\)`),
	regexp.MustCompile(`\*\*|~~|¶`),
	regexp.MustCompile(`\*([^*\s][^*]*)\*`),
	regexp.MustCompile(`\^([^^\s]+)\^`),
	regexp.MustCompile(`~([^~\s]+)~`),
}

// StripMarks returns a passage that was quoted from a reader, without the marks that the reader may have added.
// It is a guess, since a file's own text can look like a mark.
func StripMarks(passage string) string {
	for range layers {
		for _, pattern := range markPatterns {
			passage = pattern.ReplaceAllString(passage, "$1")
		}
	}
	return strings.TrimSpace(passage)
}
