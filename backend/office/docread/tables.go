package docread

import (
	"context"
	"regexp"
	"strconv"
	"strings"

	"gander/backend/office/markdown"
	"gander/backend/office/reading"
	"gander/backend/office/spreadsheet"
)

// documentTable takes a table from a document's text, so that a query counts the same tables that a read shows.
func documentTable(ctx context.Context, file source, selection reading.Selection) (spreadsheet.Sheet, error) {
	whole := reading.Selection{TextOnly: true, UpTo: reading.MaxUnpacked}
	if kinds[file.format] == reading.KindMail {
		// At this depth, a mail's attachments are not read.
		whole.Depth = maxMailDepth
	}
	content, err := file.read(ctx, whole)
	if err != nil {
		return spreadsheet.Sheet{}, err
	}
	tables, err := tablesIn(content.Text)
	if err != nil {
		return spreadsheet.Sheet{}, err
	}
	if number, err := strconv.Atoi(strings.TrimSpace(selection.Sheet)); err == nil {
		selection.Sheet = tableName(number)
	}
	table, err := spreadsheet.ChooseSheet(tables, selection)
	if strings.Contains(content.Text, markdown.HiddenRemark) {
		table.Notes = append(table.Notes, markdown.HiddenRemark)
	}
	if trackedChange.MatchString(content.Text) {
		table.Notes = append(table.Notes, "The document's tracked changes count as accepted.")
	}
	return table, err
}

func tableName(number int) string { return "Table " + strconv.Itoa(number) }

// headerRule is the line under the first row of a table.
var headerRule = regexp.MustCompile(`^(\|-)+\|$`)

// tablesIn finds the tables that [markdown.Table] wrote.
func tablesIn(text string) (tables []spreadsheet.Sheet, _ error) {
	lines := strings.Split(text, "\n")
	for i := range lines {
		// A table may be indented in a list, or quoted.
		lines[i] = strings.TrimLeft(lines[i], " >")
	}
	for at := 1; at < len(lines); at++ {
		if !headerRule.MatchString(lines[at]) {
			continue
		}
		// A mark such as that of a page header may stand before the first row.
		_, header, _ := strings.Cut(lines[at-1], "|")
		rows := []string{"|" + header}
		for at++; at < len(lines) && strings.HasPrefix(lines[at], "|"); at++ {
			rows = append(rows, lines[at])
		}
		table, err := tableOf(rows)
		if err != nil {
			return nil, err
		}
		table.Name = tableName(len(tables) + 1)
		tables = append(tables, table)
	}
	return tables, nil
}

func tableOf(lines []string) (table spreadsheet.Sheet, _ error) {
	// mergeAbove holds, by column, the index of the merged area that reached it last.
	mergeAbove := map[int]int{}
	for i, line := range lines {
		row := spreadsheet.Row{Number: i + 1}
		line = strings.ReplaceAll(strings.TrimSuffix(strings.TrimPrefix(line, "|"), "|"), `\|`, "\x00")
		for column, written := range strings.Split(line, "|") {
			if written == markdown.MergedUp && i > 0 {
				index, isMerged := mergeAbove[column]
				if !isMerged || table.Merged[index].Bottom != i {
					index, mergeAbove[column] = len(table.Merged), len(table.Merged)
					table.Merged = append(table.Merged, spreadsheet.Area{Left: column, Top: i, Right: column})
				}
				table.Merged[index].Bottom = row.Number
			}
			text, isStruck := cellText(written)
			row.Cells = append(row.Cells, spreadsheet.Cell{Text: text})
			row.Struck = row.Struck || isStruck
		}
		if err := table.Add(row); err != nil {
			return spreadsheet.Sheet{}, err
		}
	}
	return table, nil
}

var (
	trackedChange = regexp.MustCompile(`\[(Inserted|Deleted) by `)
	// asideMark matches what stands in a cell without being its value.
	asideMark = regexp.MustCompile(
		`\[(?:Comment|Reply|Deleted|Moved away|Picture|Shaded|Row \w+|` +
			`Nothing chosen|Empty (?:date )?field|Empty list|Shape|Ruby)\b[^\[\]]*\]|\[\^\w*\]|\[<\]`,
	)
	// wrappingMark matches a mark or a link around a cell's value, which is in one of its groups.
	wrappingMark = regexp.MustCompile(
		`\[(?:Inserted|Moved here|Highlighted|Field|Chosen|Date that updates)\b[^:\[\]]*: ([^\[\]]*)\]|\[([^\[\]]*)\]\([^()\s]*\)`,
	)
	struckText  = regexp.MustCompile(`^~~([^~]+)~~$`)
	cellEscapes = strings.NewReplacer("\x00", "|", "<br>", "\n")
)

// cellText returns a cell's value without the marks around it.
func cellText(written string) (_ string, isStruck bool) {
	// Marks may lie within each other, such as a link within an insertion.
	const deepestMark = 4
	for depth := 0; depth < deepestMark && strings.Contains(written, "["); depth++ {
		written = wrappingMark.ReplaceAllString(asideMark.ReplaceAllString(written, ""), "$1$2")
	}
	written = strings.TrimSpace(cellEscapes.Replace(written))
	if found := struckText.FindStringSubmatch(written); found != nil {
		return found[1], true
	}
	return written, false
}
