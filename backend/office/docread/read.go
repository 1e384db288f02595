// Package docread reads any file that Gander knows as Markdown. It tells the file's format, and hands it to the
// reader for that. Its errors are clauses about "it", to follow a file's name.
package docread

import (
	"context"
	"fmt"
	"strings"

	"gander/backend/office/pdf"
	"gander/backend/office/photo"
	"gander/backend/office/reading"
	"gander/backend/office/slides"
	"gander/backend/office/spreadsheet"
	"gander/backend/office/word"
	"gander/backend/platform/text"
)

// Read goes by a file's content, and by its name only to tell kinds of text apart.
//
// Plain text comes back decoded and with Unix line endings, but otherwise as it is, with no remarks.
// Every picture comes back in a format that models take.
func Read(
	ctx context.Context,
	name string,
	data []byte,
	selection reading.Selection,
) (content reading.Content, err error) {
	defer reading.RecoverAsDamaged(&err)
	file, err := identify(name, data)
	if err != nil {
		return reading.Content{}, err
	}
	if selection.Raw && file.text.Text != "" {
		file.kind = reading.KindText
	}
	switch file.kind {
	case reading.KindImage:
		content, err = photo.Read(ctx, data, selection)
	case reading.KindPDF:
		content, err = pdf.Read(ctx, data, selection)
	case reading.KindWord:
		content.Text, err = word.Read(file.office, selection)
	case reading.KindPowerPoint:
		content.Text, err = slides.Read(file.office, selection.Pages)
	case reading.KindExcel:
		content, err = spreadsheet.ReadWorkbook(ctx, file.office, selection)
	case reading.KindCSV:
		content, err = spreadsheet.ReadCSV(ctx, file.text, selection)
	case reading.KindHTML:
		content.Text, err = readHTML(ctx, declaredText(file))
	case reading.KindMail:
		content, err = readMail(ctx, data, selection)
	default:
		content.Text = text.UnixLines(file.text.Text)
	}
	content = photo.Convert(ctx, content)
	content.Kind = file.kind
	content.Lossy = strings.Contains(content.Text, "\uFFFD") && file.text.Lossy()
	return content, err
}

// ReadSheet returns any text as CSV, or a sheet of a workbook: the first that is shown, if none is named.
func ReadSheet(ctx context.Context, name string, data []byte, sheet string) (_ spreadsheet.Sheet, err error) {
	defer reading.RecoverAsDamaged(&err)
	file, err := identify(name, data)
	switch {
	case err != nil:
		return spreadsheet.Sheet{}, err
	case file.kind == reading.KindText || file.kind == reading.KindCSV:
		return spreadsheet.ParseCSV(ctx, file.text.Text)
	case file.kind != reading.KindExcel:
		return spreadsheet.Sheet{}, fmt.Errorf(
			"it is not a CSV file or an Excel workbook, but of the kind %s; read it, and write its table to a CSV file first",
			file.kind,
		)
	}
	return spreadsheet.LoadSheet(ctx, file.office, sheet)
}
