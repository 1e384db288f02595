package docread

import (
	"slices"
	"strings"
)

const hiddenRemark = "Hidden text is left out."

// blocks joins those that are not empty, with an empty line between them.
func blocks(parts ...string) string {
	return strings.Join(
		slices.DeleteFunc(slices.Clone(parts), func(part string) bool { return strings.TrimSpace(part) == "" }),
		"\n\n",
	)
}

// remarks sets what Gander says apart from what the file says.
func remarks(sentences ...string) string {
	if len(sentences) == 0 {
		return ""
	}
	return "[" + strings.Join(sentences, " ") + "]"
}

// markdownTable takes the first row as the header. It pads nothing, since the reader pays by the byte.
func markdownTable(rows [][]string) string {
	width := 0
	for _, row := range rows {
		width = max(width, len(row))
	}
	if width == 0 {
		return ""
	}
	escape := strings.NewReplacer("|", `\|`, "\r\n", "<br>", "\n\n", "<br>", "\n", "<br>")
	var lines []string
	for i, row := range rows {
		cells := make([]string, len(row))
		for column, cell := range row {
			cells[column] = escape.Replace(strings.TrimSpace(cell))
		}
		if i > 0 {
			lines = append(lines, "|"+strings.Join(cells, "|")+"|")
		} else {
			lines = append(
				lines,
				"|"+strings.Join(cells, "|")+strings.Repeat("|", width-max(len(row), 1)+1),
				strings.Repeat("|-", width)+"|",
			)
		}
	}
	return strings.Join(lines, "\n")
}

// A flow gathers paragraphs, and keeps the items of a list together.
type flow struct {
	strings.Builder
	inList bool
}

func (f *flow) add(block string, isItem bool) {
	if strings.TrimSpace(block) == "" {
		return
	}
	if f.Len() > 0 && isItem && f.inList {
		f.WriteString("\n")
	} else if f.Len() > 0 {
		f.WriteString("\n\n")
	}
	f.WriteString(block)
	f.inList = isItem
}

func indent(level int) string { return strings.Repeat("  ", min(max(level, 0), 8)) }

func picture(description string) string {
	description = strings.Join(strings.Fields(description), " ")
	if description == "" {
		return "[Picture]"
	}
	return "[Picture: " + description + "]"
}
