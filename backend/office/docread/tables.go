package docread

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"gander/backend/office/markdown"
	"gander/backend/office/reading"
	"gander/backend/office/spreadsheet"
)

// documentTable takes a table from a document's text, so that a query counts the same tables that a read shows.
func documentTable(ctx context.Context, file source, selection reading.Selection) (spreadsheet.Sheet, error) {
	whole := reading.Selection{TextOnly: true, UpTo: reading.MaxUnpacked, Password: selection.Password}
	if kinds[file.format] == reading.KindMail {
		// At this depth, a mail's attachments are not read.
		whole.Depth = maxMailDepth
	}
	content, err := file.read(ctx, whole)
	if err != nil {
		return spreadsheet.Sheet{}, err
	}
	written := tablesIn(content.Text)
	if file.format == formatPDF {
		written = joinContinued(written)
	}
	tables := make([]spreadsheet.Sheet, len(written))
	for i, rows := range written {
		tables[i], err = tableOf(rows)
		if err != nil {
			return spreadsheet.Sheet{}, err
		}
		tables[i].Name = tableName(i + 1)
	}
	if len(tables) == 0 && len(content.Scans) > 0 {
		return spreadsheet.Sheet{}, errors.New(
			"it is a scan, whose tables cannot be queried; read it, and write its table to a CSV file first",
		)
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
	if file.format == formatPDF {
		table.Notes = append(table.Notes, pdfNotes(content, len(tables))...)
	}
	return table, err
}

// joinContinued makes one table of those that have the same header, since a PDF's table comes in a part for each page.
func joinContinued(parts [][]string) (tables [][]string) {
	byHeader := map[string]int{}
	for _, rows := range parts {
		if at, isKnown := byHeader[rows[0]]; isKnown {
			tables[at] = append(tables[at], rows[1:]...)
			continue
		}
		byHeader[rows[0]] = len(tables)
		tables = append(tables, rows)
	}
	return tables
}

// damagedPage matches the mark of a PDF's page that could not be read.
var damagedPage = regexp.MustCompile(`(?m)^\[Page \d+ of \d+ is damaged`)

// pdfNotes says why a table from a PDF may have more or fewer rows than a person would count.
func pdfNotes(content reading.Content, tables int) []string {
	notes := []string{"A PDF's tables are inferred from its layout, and all parts with the same header count as one."}
	if tables > 1 {
		notes = append(
			notes,
			fmt.Sprintf("This is one of %d tables. Rows under another header are not counted.", tables),
		)
	}
	if len(content.Scans) > 0 {
		notes = append(notes, "Scanned pages are not counted: "+reading.FormatPages(content.Scans)+".")
	}
	if content.Partial || damagedPage.MatchString(content.Text) {
		notes = append(notes, "Some pages could not be read, and are not counted.")
	}
	return notes
}

func tableName(number int) string { return "Table " + strconv.Itoa(number) }

// headerRule is the line under the first row of a table.
var headerRule = regexp.MustCompile(`^(\|-)+\|$`)

// tablesIn returns the rows of each table that [markdown.Table] wrote.
func tablesIn(text string) (tables [][]string) {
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
		tables = append(tables, rows)
	}
	return tables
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
