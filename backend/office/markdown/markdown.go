package markdown

import (
	"slices"
	"strings"
)

// HiddenRemark is said of a file that holds text which its reader would not see.
const HiddenRemark = "Hidden text is left out."

// JoinBlocks joins the parts that are not empty, with an empty line between them.
func JoinBlocks(parts ...string) string {
	isBlank := func(part string) bool { return strings.TrimSpace(part) == "" }
	return strings.Join(slices.DeleteFunc(slices.Clone(parts), isBlank), "\n\n")
}

// Remarks sets what Gander says apart from what the file says.
func Remarks(sentences ...string) string {
	if len(sentences) == 0 {
		return ""
	}
	return "[" + strings.Join(sentences, " ") + "]"
}

// Table writes rows as a table, with the first as its header. It pads nothing, since the reader pays by the byte.
func Table(rows [][]string) string {
	width := 0
	for _, row := range rows {
		width = max(width, len(row))
	}
	if width == 0 {
		return ""
	}
	header := make([]string, width)
	copy(header, rows[0])
	lines := []string{tableRow(header), strings.Repeat("|-", width) + "|"}
	for _, row := range rows[1:] {
		lines = append(lines, tableRow(row))
	}
	return strings.Join(lines, "\n")
}

var cellEscaper = strings.NewReplacer("|", `\|`, "\r\n", "<br>", "\n\n", "<br>", "\n", "<br>")

func tableRow(cells []string) string {
	escaped := make([]string, len(cells))
	for i, cell := range cells {
		escaped[i] = cellEscaper.Replace(strings.TrimSpace(cell))
	}
	return "|" + strings.Join(escaped, "|") + "|"
}

// A Flow gathers paragraphs, and keeps the items of a list together.
type Flow struct {
	strings.Builder
	// InList is set if the last block was an item of a list.
	InList bool
}

// Add appends a block, unless it is empty.
func (f *Flow) Add(block string, isItem bool) {
	if strings.TrimSpace(block) == "" {
		return
	}
	if f.Len() > 0 && isItem && f.InList {
		f.WriteString("\n")
	} else if f.Len() > 0 {
		f.WriteString("\n\n")
	}
	f.WriteString(block)
	f.InList = isItem
}

// ListLevels is how many levels a list can have.
const ListLevels = 9

// Indent returns the spaces before an item of a list.
func Indent(level int) string { return strings.Repeat("  ", min(max(level, 0), ListLevels-1)) }
