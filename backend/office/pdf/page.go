package pdf

import (
	"bytes"
	"fmt"
	"image"
	"image/draw"
	"image/jpeg"

	"gander/backend/office/reading"

	"github.com/klippa-app/go-pdfium"
	"github.com/klippa-app/go-pdfium/enums"
	"github.com/klippa-app/go-pdfium/references"
	"github.com/klippa-app/go-pdfium/requests"
	"github.com/klippa-app/go-pdfium/responses"

	"gander/backend/office/markdown"
)

const (
	// scanPixels is the longer side of a picture of a page. Providers shrink what is larger.
	scanPixels = 1568
	// maxStampSize is how many bytes of text a scanner may have put on its picture.
	maxStampSize = 200
)

type pdfPage struct {
	engine pdfium.Pdfium
	page   requests.Page
	bounds box
}

func readPage(engine pdfium.Pdfium, document references.FPDF_DOCUMENT, index int) (text string, isScan bool, _ error) {
	load := &requests.FPDF_LoadPage{Document: document, Index: index}
	loaded, err := engine.FPDF_LoadPage(load)
	if err != nil {
		return "", false, err
	}
	// What is filled into a form becomes text of the page only when that is flattened and loaded again.
	flat, err := engine.FPDFPage_Flatten(&requests.FPDFPage_Flatten{Page: requests.Page{ByReference: &loaded.Page}})
	if err == nil && flat.Result == responses.FPDFPage_FlattenResultSuccess {
		_, _ = engine.FPDF_ClosePage(&requests.FPDF_ClosePage{Page: loaded.Page})
		loaded, err = engine.FPDF_LoadPage(load)
		if err != nil {
			return "", false, err
		}
	}
	defer func() { _, _ = engine.FPDF_ClosePage(&requests.FPDF_ClosePage{Page: loaded.Page}) }()
	p := pdfPage{engine: engine, page: requests.Page{ByReference: &loaded.Page}}
	bounds, err := engine.FPDF_GetPageBoundingBox(&requests.FPDF_GetPageBoundingBox{Page: p.page})
	if err != nil {
		return "", false, err
	}
	p.bounds = boxOf(bounds.Rect)
	words, err := p.words()
	if err != nil {
		return "", false, err
	}
	shown, err := p.visible(words)
	if err != nil {
		return "", false, err
	}
	text = layOut(shown)
	isScan = len(text) <= maxStampSize && p.isPicture(len(words) == 0)
	if len(shown) < len(words) {
		text = markdown.JoinBlocks(text, markdown.Remarks(markdown.HiddenRemark))
	}
	return text, isScan, nil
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

// pagePicture draws the page that has a number, counted from 1.
func pagePicture(engine pdfium.Pdfium, document references.FPDF_DOCUMENT, number int) (reading.Picture, error) {
	p := pdfPage{
		engine: engine,
		page:   requests.Page{ByIndex: &requests.PageByIndex{Document: document, Index: number - 1}},
	}
	var encoded bytes.Buffer
	err := p.render(func(picture image.Image) error {
		return jpeg.Encode(&encoded, picture, &jpeg.Options{Quality: 85})
	})
	return reading.Picture{Label: fmt.Sprintf("Page %d", number), MediaType: "image/jpeg", Data: encoded.Bytes()}, err
}
