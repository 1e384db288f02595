package spreadsheet

import (
	"context"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"strings"

	"gander/backend/office/markdown"
	"gander/backend/office/reading"
	"gander/backend/platform/text"
)

// The separator is told from this many rows.
const separatorSample = 200

func ParseCSV(ctx context.Context, content string) (Sheet, error) {
	if strings.Contains(content, "\r") {
		content = text.UnixLines(content)
	}
	var separator rune
	if first, rest, _ := strings.Cut(
		content,
		"\n",
	); len(first) == len("sep=;") &&
		strings.EqualFold(first[:4], "sep=") { // Excel's own hint
		separator = rune(first[4])
		content = rest
	} else {
		separator = findSeparator(content)
	}
	sheet, err := readRecords(ctx, newCSVReader(content, separator, false))
	if errors.Is(err, csv.ErrBareQuote) || errors.Is(err, csv.ErrQuote) {
		sheet, err = readRecords(ctx, newCSVReader(requoted(content, separator), separator, false))
	}
	if failure, ok := errors.AsType[*csv.ParseError](err); ok {
		return Sheet{}, fmt.Errorf(
			"%w: a quotation mark in line %d is not closed where its cell ends",
			reading.ErrDamaged,
			failure.StartLine,
		)
	}
	return sheet, err
}

// requoted puts quotation marks around cells such as 27" screen and "Big" shop, and stops at one that stays unclear.
// A lenient reader would run on from there into the next rows.
func requoted(content string, separator rune) string {
	var mended strings.Builder
	for ends := string(separator) + "\n"; strings.Contains(content, `"`); {
		start := len(content) - len(strings.TrimLeft(content, " "))
		closed := start + quotedLength(content[start:])
		end := len(content)
		if at := strings.IndexAny(content[closed:], ends); at >= 0 {
			end = closed + at
		}
		cell := strings.TrimRight(content[start:end], " ")
		if start+len(cell) > closed && strings.Contains(cell, `"`) {
			if cell[0] == '"' && (closed == start || strings.Contains(cell, "\n") || strings.Count(cell, `"`)%2 == 1) {
				break
			}
			cell = `"` + strings.ReplaceAll(cell, `"`, `""`) + `"`
		}
		next := min(end+1, len(content))
		mended.WriteString(cell + content[end:next])
		content = content[next:]
	}
	return mended.String() + content
}

// quotedLength is that of the quoted text at the start, or 0.
func quotedLength(text string) (length int) {
	for strings.HasPrefix(text[length:], `"`) { // a doubled mark closes and opens again
		at := strings.IndexByte(text[length+1:], '"')
		if at < 0 {
			return 0
		}
		length += at + 2
	}
	return length
}

func newCSVReader(content string, separator rune, lenient bool) *csv.Reader {
	reader := csv.NewReader(strings.NewReader(content))
	reader.Comma = separator
	reader.FieldsPerRecord = -1
	reader.LazyQuotes = lenient
	reader.ReuseRecord = true
	reader.TrimLeadingSpace = separator != '\t'
	return reader
}

func readRecords(ctx context.Context, reader *csv.Reader) (sheet Sheet, _ error) {
	breaksInCells := 0
	for ctx.Err() == nil {
		record, err := reader.Read()
		if errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return Sheet{}, err
		}
		line, _ := reader.FieldPos(0)
		row := Row{Number: line - breaksInCells, Cells: make([]Cell, len(record))}
		for i, field := range record {
			breaksInCells += strings.Count(field, "\n")
			if len(field) > 2 && strings.HasPrefix(field, `="`) &&
				strings.HasSuffix(field, `"`) { // how exports keep Excel from converting
				field = field[2 : len(field)-1]
			}
			row.Cells[i].Text = strings.TrimSpace(field)
		}
		if err := sheet.add(row); err != nil {
			return Sheet{}, err
		}
	}
	return sheet, ctx.Err()
}

// findSeparator takes the one that splits the most rows alike. The comma comes last, since cells often hold one.
func findSeparator(content string) rune {
	best, bestScore := ';', 0
	for _, separator := range "\t;|," {
		reader := newCSVReader(requoted(content[:min(len(content), 1<<20)], separator), separator, true)
		widths := map[int]int{}
		split := 0
		score := 0
		// One column of numbers with commas in them, under a header without one.
		onlyNumbers := separator == ','
		for i := range separatorSample {
			record, err := reader.Read()
			if err != nil {
				break
			} else if len(record) == 1 {
				continue
			}
			widths[len(record)]++
			split = split + 1
			score = max(score, widths[len(record)])
			onlyNumbers = onlyNumbers && i > 0 && strings.Trim(strings.Join(record, ""), "0123456789.+-()€$£ ") == ""
		}
		score += split
		if score > bestScore && !onlyNumbers {
			best, bestScore = separator, score
		}
	}
	if bestScore == 0 && strings.Contains(content, `",`) {
		return ','
	}
	return best
}

// ReadCSV returns a CSV file as a table, or as plain text if it is too broken for that.
func ReadCSV(ctx context.Context, file text.File, selection reading.Selection) (reading.Content, error) {
	within, err := ParseArea(selection.Range)
	if err != nil {
		return reading.Content{}, err
	}
	sheet, err := ParseCSV(ctx, file.Text)
	if errors.Is(err, reading.ErrDamaged) {
		return reading.Content{
			Text: markdown.JoinBlocks(
				markdown.Remarks(fmt.Sprintf("Shown as plain text, since %v.", err)),
				text.UnixLines(file.Text),
			),
		}, nil
	} else if err != nil {
		return reading.Content{}, err
	}
	return sheet.content(within, selection), nil
}
