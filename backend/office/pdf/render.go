package pdf

import (
	"bytes"
	"image"
	"image/jpeg"
)

// picturePixels is the longer side of a picture of a page. Providers shrink what is larger.
const picturePixels = 1568

// These are flags of FPDF_RenderPageBitmap.
const (
	renderAnnotations = 0x01
	renderRGBOrder    = 0x10
)

// A view is a way to draw a page.
type view struct {
	// size is that of the whole page, in pixels, and part is what is wanted of it.
	size image.Point
	part image.Rectangle
	// turns is by how many quarters the page is turned clockwise, beyond its own rotation.
	turns int
	// withFields has the form filler draw the fields, which shows those too that have no stored appearance.
	withFields bool
}

// render draws a page on white paper.
func (p *page) render(v view) *image.RGBA {
	const white = -1
	drawn := image.NewRGBA(v.part)
	bitmap := p.call("FPDFBitmap_Create", v.part.Dx(), v.part.Dy(), 0)
	if bitmap == 0 {
		panic("a page cannot be drawn")
	}
	defer p.call("FPDFBitmap_Destroy", bitmap)
	p.call("FPDFBitmap_FillRect", bitmap, 0, 0, v.part.Dx(), v.part.Dy(), white)
	arguments := []int{
		bitmap, p.handle, -v.part.Min.X, -v.part.Min.Y, v.size.X, v.size.Y, v.turns, renderAnnotations | renderRGBOrder,
	}
	p.call("FPDF_RenderPageBitmap", arguments...)
	if v.withFields {
		p.call("FPDF_FFLDraw", append([]int{p.form}, arguments...)...)
	}
	copy(drawn.Pix, p.bytes(p.call("FPDFBitmap_GetBuffer", bitmap), len(drawn.Pix)))
	return drawn
}

// pixels returns the size of a picture of the page before its rotation.
func (p *page) pixels(scale float64) image.Point {
	return image.Pt(max(int(p.bounds.width()*scale+0.5), 1), max(int(p.bounds.height()*scale+0.5), 1))
}

func (p *page) longerSide() float64 { return max(p.bounds.width(), p.bounds.height(), 1) }

// picture returns the page as a viewer shows it, in JPEG.
func (p *page) picture() ([]byte, error) {
	size := p.pixels(picturePixels / p.longerSide())
	if p.rotation%2 == 1 {
		size.X, size.Y = size.Y, size.X
	}
	withFields := p.call("FPDF_GetFormType", p.document.handle) != 0 && p.formEnvironment() != 0
	if withFields {
		p.call("FORM_OnAfterLoadPage", p.handle, p.form)
		defer p.call("FORM_OnBeforeClosePage", p.handle, p.form)
	}
	drawn := p.render(view{size: size, part: image.Rectangle{Max: size}, withFields: withFields})
	var encoded bytes.Buffer
	err := jpeg.Encode(&encoded, drawn, &jpeg.Options{Quality: 85})
	return encoded.Bytes(), err
}
