// Package docread reads any file that Gander knows as Markdown. It tells the file's format, and hands it to the
// reader for that. Its errors are clauses about "it", to follow a file's name.
package docread

import (
	"context"
	"strings"

	"gander/backend/office/doc"
	"gander/backend/office/epub"
	"gander/backend/office/opendocument"
	"gander/backend/office/pdf"
	"gander/backend/office/photo"
	"gander/backend/office/ppt"
	"gander/backend/office/reading"
	"gander/backend/office/rtf"
	"gander/backend/office/slides"
	"gander/backend/office/spreadsheet"
	"gander/backend/office/webpage"
	"gander/backend/office/word"
	"gander/backend/platform/text"
)

// Read goes by a file's content, and by its name only to tell kinds of text apart.
//
// Plain text comes back decoded and with Unix line endings, but otherwise as it is, with no remarks.
// Every picture comes back in a format that models take.
func Read(ctx context.Context, name string, data []byte, selection reading.Selection) (_ reading.Content, err error) {
	defer reading.RecoverAsDamaged(&err)
	file, err := identify(name, data, selection.Password)
	if err != nil {
		return reading.Content{}, err
	}
	if selection.Raw && file.text.Text != "" {
		file.format = formatText
	}
	content, err := file.read(ctx, selection)
	content = photo.Convert(ctx, content)
	content.Kind = kinds[file.format]
	content.Lossy = strings.Contains(content.Text, "\uFFFD") && file.text.Lossy()
	return content, err
}

// read hands the file to the reader for its format.
func (s source) read(ctx context.Context, selection reading.Selection) (content reading.Content, err error) {
	switch s.format {
	case formatImage:
		return photo.Read(ctx, s.data, selection)
	case formatPDF:
		return pdf.Read(ctx, s.data, selection)
	case formatDOCX:
		return word.Read(ctx, s.office, selection, embeddedReader(ctx, selection))
	case formatPPTX:
		return slides.Read(ctx, s.office, selection, embeddedReader(ctx, selection))
	case formatXLSX:
		return spreadsheet.ReadWorkbook(ctx, s.office, selection)
	case formatXLS:
		return readXLS(ctx, s, selection)
	case formatCSV:
		return spreadsheet.ReadCSV(ctx, s.text, selection)
	case formatCalendar, formatContacts:
		return readOrganizer(s, selection)
	case formatHTML:
		return webpage.Read(ctx, webpage.Decode(s.data, s.text), selection)
	case formatOpenDocument:
		return opendocument.Read(ctx, s.openDocument(), selection)
	case formatEPUB:
		return epub.Read(ctx, s.office.Parts, selection)
	case formatEML, formatMSG:
		return readMail(ctx, s, selection)
	case formatDOC:
		return doc.Read(ctx, s.storage, selection)
	case formatPPT:
		return ppt.Read(ctx, s.storage, selection)
	case formatRTF:
		return rtf.Read(ctx, s.data, selection)
	default:
		content.Text = text.UnixLines(s.text.Text)
	}
	return content, err
}
