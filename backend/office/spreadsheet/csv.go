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

// separatorSample is the number of rows from which the separator is told.
const separatorSample = 200

// ParseCSV returns the cells of a CSV file, whichever separator it uses.
func ParseCSV(ctx context.Context, content string) (Sheet, error) {
	if strings.Contains(content, "\r") {
		content = text.UnixLines(content)
	}
	var separator rune
	// Excel lets a first line such as "sep=;" name the separator.
	first, rest, _ := strings.Cut(content, "\n")
	if len(first) == len("sep=;") && strings.EqualFold(first[:4], "sep=") {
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

// quotedLength returns the length of the quoted part at the start of a text, or 0 if there is none.
func quotedLength(text string) (length int) {
	// A doubled mark closes the quotation and opens it again.
	for strings.HasPrefix(text[length:], `"`) {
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
			// Exports write ="007" to keep Excel from making a number of it.
			if len(field) > 2 && strings.HasPrefix(field, `="`) && strings.HasSuffix(field, `"`) {
				field = field[2 : len(field)-1]
			}
			row.Cells[i].Text = strings.TrimSpace(field)
		}
		if err := sheet.Add(row); err != nil {
			return Sheet{}, err
		}
	}
	return sheet, ctx.Err()
}

// findSeparator returns the separator that splits the most rows alike.
// The comma is tried last, since cells often hold one.
func findSeparator(content string) rune {
	best, bestScore := ';', 0
	for _, separator := range "\t;|," {
		reader := newCSVReader(requoted(content[:min(len(content), 1<<20)], separator), separator, true)
		widths := map[int]int{}
		split := 0
		score := 0
		// A single column of numbers with decimal commas splits too, though its header does not.
		onlyNumbers := separator == ','
		for i := range separatorSample {
			record, err := reader.Read()
			if err != nil {
				break
			} else if len(record) == 1 {
				continue
			}
			widths[len(record)]++
			split++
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
		remark := markdown.Remarks(fmt.Sprintf("Shown as plain text, since %v.", err))
		return reading.Content{Text: markdown.JoinBlocks(remark, text.UnixLines(file.Text))}, nil
	} else if err != nil {
		return reading.Content{}, err
	}
	return sheet.content(within, selection)
}
