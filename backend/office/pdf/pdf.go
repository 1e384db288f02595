package pdf

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/klippa-app/go-pdfium/references"

	"github.com/klippa-app/go-pdfium"
	pdferrors "github.com/klippa-app/go-pdfium/errors"
	"github.com/klippa-app/go-pdfium/requests"

	"gander/backend/office/markdown"
	"gander/backend/office/reading"
)

const (
	// maxPages is how many pages one call reads.
	maxPages = 50
	pdfTime  = 2 * time.Minute
)

// Read returns the selected pages of a PDF as Markdown, and its scanned pages as pictures.
func Read(ctx context.Context, data []byte, selection reading.Selection) (content reading.Content, err error) {
	err = withPDFium(ctx, func(engine pdfium.Pdfium) error {
		opened, err := engine.OpenDocument(&requests.OpenDocument{File: &data, Password: &selection.Password})
		if errors.Is(err, pdferrors.ErrPassword) || errors.Is(err, pdferrors.ErrSecurity) {
			return reading.ErrLocked
		} else if err != nil {
			return fmt.Errorf("%w: it starts as a PDF, but is cut short or broken", reading.ErrDamaged)
		}
		count, err := engine.FPDF_GetPageCount(&requests.FPDF_GetPageCount{Document: opened.Document})
		if err != nil {
			return reading.Damaged(err)
		}
		if selection.Look != "" && !selection.TextOnly {
			content, err = look(engine, opened.Document, selection.Look, count.PageCount)
			return err
		}
		numbers, err := reading.ParsePages(selection.Pages, min(count.PageCount, reading.MaxRows), "pages")
		if err != nil {
			return err
		}
		var parts []string
		size := 0
		for i, number := range numbers {
			if remark := pageLimit(selection, i, size, len(content.Pictures), numbers[i:]); remark != "" {
				content.Partial = true
				parts = append(parts, markdown.Remarks(remark))
				break
			}
			text, isScan, err := readPage(engine, opened.Document, number-1)
			if isScan {
				content.Scans = append(content.Scans, number)
			}
			switch {
			case err != nil && len(numbers) == 1:
				return reading.Damaged(err)
			case err != nil:
				parts = append(parts, fmt.Sprintf("[Page %d of %d is damaged.]", number, count.PageCount))
			case isScan && selection.TextOnly:
				parts = append(parts, fmt.Sprintf("[Page %d of %d is a scan.]", number, count.PageCount))
			case isScan && len(content.Pictures) == reading.MaxPictures:
				content.Partial = true
				parts = append(
					parts,
					fmt.Sprintf("[Page %d of %d is a scan, and is left out.]", number, count.PageCount),
				)
			case isScan:
				picture, err := pagePicture(engine, opened.Document, number)
				if err != nil {
					return reading.Damaged(err)
				}
				content.Pictures = append(content.Pictures, picture)
				parts = append(
					parts,
					fmt.Sprintf("[Page %d of %d is a scan, and comes as a picture.]", number, count.PageCount),
				)
			case text == "":
				parts = append(parts, fmt.Sprintf("[Page %d of %d is empty.]", number, count.PageCount))
			case count.PageCount > 1:
				parts = append(parts, fmt.Sprintf("[Page %d of %d]", number, count.PageCount))
			}
			parts = append(parts, text)
			size += len(text)
		}
		content.Text = markdown.JoinBlocks(parts...)
		return nil
	})
	return content, err
}

// pageLimit returns the remark with which a reading ends before the rest of the pages, or "" if it goes on.
func pageLimit(s reading.Selection, pages, bytes, scans int, rest []int) string {
	switch {
	case s.UpTo > 0 && bytes >= s.UpTo:
		return fmt.Sprintf("Pages %s are left out.", reading.FormatPages(rest))
	case s.UpTo == 0 && (pages == maxPages || scans == reading.MaxPictures):
		return fmt.Sprintf(
			"One call reads %d pages, or %d scanned ones. "+reading.ReadOn+"pages %s.",
			maxPages,
			reading.MaxPictures,
			reading.FormatPages(rest),
		)
	default:
		return ""
	}
}

// look returns pages as pictures.
func look(
	engine pdfium.Pdfium,
	document references.FPDF_DOCUMENT,
	list string,
	count int,
) (content reading.Content, _ error) {
	numbers, err := reading.ParsePages(list, min(count, reading.MaxRows), "pages")
	if err != nil {
		return content, err
	}
	var parts []string
	for i, number := range numbers {
		if i == reading.MaxPictures {
			content.Partial = true
			parts = append(
				parts,
				fmt.Sprintf(
					"[One call shows %d pages. %slook %s.]",
					i,
					reading.ReadOn,
					reading.FormatPages(numbers[i:]),
				),
			)
			break
		}
		picture, err := pagePicture(engine, document, number)
		if err != nil {
			return content, reading.Damaged(err)
		}
		content.Pictures = append(content.Pictures, picture)
		parts = append(parts, fmt.Sprintf("[Page %d of %d comes as a picture.]", number, count))
	}
	content.Text = markdown.JoinBlocks(parts...)
	return content, nil
}
