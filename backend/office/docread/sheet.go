package docread

import (
	"context"
	"fmt"
	"strings"

	"gander/backend/office/opendocument"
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
		if strings.HasPrefix(file.text.Text, "<?xml") {
			return spreadsheet.Sheet{}, fmt.Errorf(
				"%w: XML; the user has to save a copy as .xlsx",
				reading.ErrUnsupported,
			)
		}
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
		sheets, err := organizerSheets(file)
		if err != nil {
			return spreadsheet.Sheet{}, err
		}
		return spreadsheet.ChooseSheet(sheets, selection)
	case formatOpenDocument:
		sheets, err := opendocument.Sheets(ctx, file.openDocument())
		if err != nil {
			return spreadsheet.Sheet{}, err
		}
		if len(sheets) > 0 {
			return spreadsheet.ChooseSheet(sheets, selection)
		}
	case formatImage:
		const advice = "its kind is %s, whose tables cannot be queried; read it, and write its table to a CSV file first"
		return spreadsheet.Sheet{}, fmt.Errorf(advice, kinds[file.format])
	}
	return documentTable(ctx, file, selection)
}

// organizerSheets returns the one table of a calendar or an address book.
func organizerSheets(file source) ([]spreadsheet.Sheet, error) {
	read := organizer.Contacts
	if file.format == formatCalendar {
		read = organizer.Calendar
	}
	sheet, err := read(file.data)
	return []spreadsheet.Sheet{sheet}, err
}

func readOrganizer(file source, selection reading.Selection) (reading.Content, error) {
	sheets, err := organizerSheets(file)
	if err != nil {
		return reading.Content{}, err
	}
	if selection.Depth == 0 && !selection.TextOnly {
		sheets[0].Remark("[To edit the file, read it with raw.]")
	}
	return spreadsheet.ReadSheets(sheets, selection)
}
