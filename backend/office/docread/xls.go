package docread

import (
	"context"
	"fmt"
	"strings"

	"gander/backend/office/markdown"
	"gander/backend/office/ooxml"
	"gander/backend/office/reading"
	"gander/backend/office/spreadsheet"
	"gander/backend/office/xls"
)

func convertXLS(file source) (xls.Workbook, ooxml.File, error) {
	book, err := xls.Convert(file.storage.Stream("Workbook"))
	if err != nil {
		return xls.Workbook{}, ooxml.File{}, err
	}
	converted, err := ooxml.Open(book.XLSX)
	return book, converted, err
}

// readXLS reads the converted workbook, and adds what the conversion leaves out.
func readXLS(ctx context.Context, file source, selection reading.Selection) (reading.Content, error) {
	book, converted, err := convertXLS(file)
	if err != nil {
		return reading.Content{}, err
	}
	content, err := spreadsheet.ReadWorkbook(ctx, converted, selection)
	if err != nil {
		return reading.Content{}, err
	}
	var remarks []string
	for _, extra := range book.Extras {
		if strings.EqualFold(extra.Sheet, selection.Sheet) || selection.Sheet == "" && !extra.IsHidden {
			remarks = append(remarks, markdown.Remarks(fmt.Sprintf("On the sheet %q: %s", extra.Sheet, extra.Text)))
		}
	}
	if selection.Formulas && book.HasFormulas {
		const advice = "It has formulas, but an .xls file shows only their results. A copy saved as .xlsx shows them."
		remarks = append(remarks, markdown.Remarks(advice))
	}
	content.Text = markdown.JoinBlocks(content.Text, strings.Join(remarks, "\n"))
	return content, nil
}
