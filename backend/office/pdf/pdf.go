package pdf

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"image"
	"image/draw"
	"image/jpeg"
	"time"

	"github.com/klippa-app/go-pdfium"
	"github.com/klippa-app/go-pdfium/enums"
	pdferrors "github.com/klippa-app/go-pdfium/errors"
	"github.com/klippa-app/go-pdfium/references"
	"github.com/klippa-app/go-pdfium/requests"
	"github.com/klippa-app/go-pdfium/responses"

	"gander/backend/office/markdown"
	"gander/backend/office/reading"
)

const (
	maxPages     = 50 // in one call
	pdfTime      = 2 * time.Minute
	scanPixels   = 1568 // on the longer side; providers shrink what is larger
	maxStampSize = 200  // bytes of text that a scanner may have put on its picture
)

func Read(ctx context.Context, data []byte, selection reading.Selection) (content reading.Content, err error) {
	err = withPDFium(ctx, func(engine pdfium.Pdfium) error {
		opened, err := engine.OpenDocument(&requests.OpenDocument{File: &data})
		if errors.Is(err, pdferrors.ErrPassword) || errors.Is(err, pdferrors.ErrSecurity) {
			return reading.ErrLocked
		} else if err != nil {
			return fmt.Errorf("%w: it starts as a PDF, but is cut short or broken", reading.ErrDamaged)
		}
		count, err := engine.FPDF_GetPageCount(&requests.FPDF_GetPageCount{Document: opened.Document})
		if err != nil {
			return reading.Damaged(err)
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
			text, scan, err := readPage(engine, opened.Document, number-1)
			switch {
			case err != nil && len(numbers) == 1:
				return reading.Damaged(err)
			case err != nil:
				parts = append(parts, fmt.Sprintf("[Page %d of %d is damaged.]", number, count.PageCount))
			case scan != nil && len(content.Pictures) == reading.MaxPictures:
				content.Partial = true
				parts = append(
					parts,
					fmt.Sprintf("[Page %d of %d is a scan, and is left out.]", number, count.PageCount),
				)
			case scan != nil:
				content.Pictures = append(content.Pictures, reading.Picture{MediaType: "image/jpeg", Data: scan})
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

type pdfPage struct {
	engine pdfium.Pdfium
	page   requests.Page
	bounds box
}

func readPage(engine pdfium.Pdfium, document references.FPDF_DOCUMENT, index int) (text string, scan []byte, _ error) {
	load := &requests.FPDF_LoadPage{Document: document, Index: index}
	loaded, err := engine.FPDF_LoadPage(load)
	if err != nil {
		return "", nil, err
	}
	// What is filled into a form becomes text of the page only when that is flattened and loaded again.
	flat, err := engine.FPDFPage_Flatten(&requests.FPDFPage_Flatten{Page: requests.Page{ByReference: &loaded.Page}})
	if err == nil && flat.Result == responses.FPDFPage_FlattenResultSuccess {
		_, _ = engine.FPDF_ClosePage(&requests.FPDF_ClosePage{Page: loaded.Page})
		loaded, err = engine.FPDF_LoadPage(load)
		if err != nil {
			return "", nil, err
		}
	}
	defer func() { _, _ = engine.FPDF_ClosePage(&requests.FPDF_ClosePage{Page: loaded.Page}) }()
	p := pdfPage{engine: engine, page: requests.Page{ByReference: &loaded.Page}}
	bounds, err := engine.FPDF_GetPageBoundingBox(&requests.FPDF_GetPageBoundingBox{Page: p.page})
	if err != nil {
		return "", nil, err
	}
	p.bounds = boxOf(bounds.Rect)
	words, err := p.words()
	if err != nil {
		return "", nil, err
	}
	shown, err := p.visible(words)
	if err != nil {
		return "", nil, err
	}
	text = layOut(shown)
	if len(text) <= maxStampSize && p.isPicture(len(words) == 0) {
		err = p.render(func(picture image.Image) error {
			var encoded bytes.Buffer
			err := jpeg.Encode(&encoded, picture, &jpeg.Options{Quality: 85})
			scan = encoded.Bytes()
			return err
		})
	}
	if len(shown) < len(words) {
		text = markdown.JoinBlocks(text, markdown.Remarks(markdown.HiddenRemark))
	}
	return text, scan, err
}

// isPicture reports whether images cover much of the page, or, if it has no text, whether anything is drawn on it.
func (p pdfPage) isPicture(textless bool) bool {
	objects, err := p.engine.FPDFPage_CountObjects(&requests.FPDFPage_CountObjects{Page: p.page})
	if err != nil || textless {
		return err != nil || objects.Count > 0
	}
	covered := 0.0
	for i := range min(objects.Count, 500) {
		object, err := p.engine.FPDFPage_GetObject(&requests.FPDFPage_GetObject{Page: p.page, Index: i})
		if err != nil {
			continue
		}
		kind, err := p.engine.FPDFPageObj_GetType(&requests.FPDFPageObj_GetType{PageObject: object.PageObject})
		if err != nil || kind.Type != enums.FPDF_PAGEOBJ_IMAGE {
			continue
		}
		if b, err := p.engine.FPDFPageObj_GetBounds(
			&requests.FPDFPageObj_GetBounds{PageObject: object.PageObject},
		); err == nil {
			covered += float64((b.Right - b.Left) * (b.Top - b.Bottom))
		}
	}
	return covered > (p.bounds.right-p.bounds.left)*p.bounds.height()/5
}

// render lends the picture, whose pixels are pdfium's own memory.
func (p pdfPage) render(use func(image.Image) error) error {
	rendered, err := p.engine.RenderPageInPixels(
		&requests.RenderPageInPixels{
			Page:        p.page,
			Width:       scanPixels,
			Height:      scanPixels,
			RenderFlags: enums.FPDF_RENDER_FLAG_ANNOT,
		},
	)
	if err != nil {
		return err
	}
	defer rendered.Cleanup()
	if !rendered.Result.HasTransparency {
		return use(rendered.Result.RenderedImage)
	}
	// Paper shows through where a page is transparent.
	drawn := rendered.Result.RenderedImage.(*image.RGBA)
	paper := image.NewRGBA(drawn.Rect)
	draw.Draw(paper, paper.Rect, image.White, image.Point{}, draw.Src)
	draw.Draw(
		paper,
		paper.Rect,
		&image.NRGBA{Pix: drawn.Pix, Stride: drawn.Stride, Rect: drawn.Rect},
		image.Point{},
		draw.Over,
	)
	return use(paper)
}
