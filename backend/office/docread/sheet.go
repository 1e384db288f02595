package docread

import (
	"context"
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"gander/backend/office/organizer"
	"gander/backend/office/reading"
	"gander/backend/office/spreadsheet"
)

// ReadSheet returns the cells that a query works on: any plain text as CSV, a sheet of a workbook, the entries of a
// calendar or address book, or a table of a document. A document's tables are named "Table 1" and so on.
// If none is selected, it is the first that is shown.
func ReadSheet(
	ctx context.Context,
	name string,
	data []byte,
	selection reading.Selection,
) (_ spreadsheet.Sheet, err error) {
	defer reading.RecoverAsDamaged(&err)
	file, err := identify(name, data, selection.Password)
	if err != nil {
		return spreadsheet.Sheet{}, err
	}
	switch file.format {
	case formatText, formatCSV:
		return spreadsheet.ParseCSV(ctx, file.text.Text)
	case formatXLSX:
		return spreadsheet.LoadSheet(ctx, file.office, selection)
	case formatXLS:
		_, converted, err := convertXLS(file)
		if err != nil {
			return spreadsheet.Sheet{}, err
		}
		return spreadsheet.LoadSheet(ctx, converted, selection)
	case formatCalendar, formatContacts:
		sheets, err := file.sheets(ctx)
		if err != nil {
			return spreadsheet.Sheet{}, err
		}
		return spreadsheet.ChooseSheet(sheets, selection)
	case formatDOCX, formatPPTX, formatHTML:
		return documentTable(ctx, file, selection)
	}
	const advice = "its kind is %s, whose tables cannot be queried; read it, and write its table to a CSV file first"
	return spreadsheet.Sheet{}, fmt.Errorf(advice, kinds[file.format])
}

// sheets reads a file that is nothing but tables.
func (s source) sheets(_ context.Context) ([]spreadsheet.Sheet, error) {
	read := organizer.Contacts
	if s.format == formatCalendar {
		read = organizer.Calendar
	}
	sheet, err := read(s.data)
	return []spreadsheet.Sheet{sheet}, err
}

func readSheets(ctx context.Context, file source, selection reading.Selection) (reading.Content, error) {
	sheets, err := file.sheets(ctx)
	if err != nil {
		return reading.Content{}, err
	}
	return spreadsheet.ReadSheets(sheets, selection)
}

// documentTable takes a table from a document's text, so that a query counts the same tables that a read shows.
func documentTable(ctx context.Context, file source, selection reading.Selection) (spreadsheet.Sheet, error) {
	whole := reading.Selection{TextOnly: true, UpTo: reading.MaxUnpacked, Password: selection.Password}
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
	return spreadsheet.ChooseSheet(tables, selection)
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
		rows := []string{lines[at-1]}
		for at++; at < len(lines) && strings.HasPrefix(lines[at], "|"); at++ {
			rows = append(rows, lines[at])
		}
		table := spreadsheet.Sheet{Name: tableName(len(tables) + 1)}
		for i, row := range rows {
			if err := table.Add(rowOf(i+1, row)); err != nil {
				return nil, err
			}
		}
		tables = append(tables, table)
	}
	return tables, nil
}

var (
	// asideMark matches what stands in a cell without being its value.
	asideMark = regexp.MustCompile(`\[(?:Comment|Deleted)(?: by [^:\]]*)?: [^\]]*\]|\[\^\w+\]|\[Picture(?: \d+)?\]`)
	// wrappingMark matches a mark or a link around a cell's value, which is in one of its groups.
	wrappingMark = regexp.MustCompile(
		`\[(?:Inserted|Highlighted)(?: by [^:\]]*)?: ([^\[\]]*)\]|\[([^\[\]]*)\]\([^()\s]*\)|\*\*([^*]+)\*\*`,
	)
	cellEscapes = strings.NewReplacer("\x00", "|", "<br>", "\n")
)

func rowOf(number int, line string) spreadsheet.Row {
	line = strings.ReplaceAll(strings.TrimSuffix(strings.TrimPrefix(line, "|"), "|"), `\|`, "\x00")
	row := spreadsheet.Row{Number: number}
	for cell := range strings.SplitSeq(line, "|") {
		// A link may lie within a mark.
		for before := ""; cell != before && strings.ContainsAny(cell, "[*"); {
			before = cell
			cell = wrappingMark.ReplaceAllString(asideMark.ReplaceAllString(cell, ""), "$1$2$3")
		}
		cell = strings.TrimSpace(cellEscapes.Replace(cell))
		if len(cell) > 4 && strings.HasPrefix(cell, "~~") && strings.Index(cell[2:], "~~") == len(cell)-4 {
			cell, row.Struck = cell[2:len(cell)-2], true
		}
		row.Cells = append(row.Cells, spreadsheet.Cell{Text: cell})
	}
	return row
}
