package docwrite

import (
	"context"
	"errors"
	"strconv"
	"strings"

	"github.com/signintech/gopdf"
)

// A drawOp draws one thing on a page. All are kept until the layout is done, since only then are the fonts complete.
type drawOp func(*gopdf.GoPdf) error

func writePDF(
	ctx context.Context,
	d *Document,
	pictures map[string]picture,
	fontFiles func() []string,
) (_ []byte, err error) {
	defer recoverAsError(&err)
	fonts, err := newFontSet(fontFiles)
	if err != nil {
		return nil, err
	}
	defer fonts.close()
	p := pager{fonts: fonts, pictures: pictures}
	if err := errors.Join(p.layOut(ctx, d.blocks), fonts.err()); err != nil {
		return nil, err
	}
	p.numberPages()

	var pdf gopdf.GoPdf
	pdf.Start(gopdf.Config{PageSize: gopdf.Rect{W: pageWidth, H: pageHeight}})
	pdf.SetInfo(gopdf.PdfInfo{Title: d.title(), Producer: "Gander"})
	for _, s := range fonts.subsets {
		if err := pdf.AddTTFFontData(s.name, s.encode()); err != nil {
			return nil, err
		}
	}
	for _, page := range p.pages {
		pdf.AddPage()
		for _, draw := range page {
			if err := errors.Join(ctx.Err(), draw(&pdf)); err != nil {
				return nil, err
			}
		}
	}
	return pdf.GetBytesPdfReturnErr()
}

// numberPages writes "1 / 3" at the foot of each page, unless there is only one.
func (p *pager) numberPages() {
	if len(p.pages) == 1 {
		return
	}
	for i := range p.pages {
		p.page = i
		number := []span{{text: strconv.Itoa(i+1) + " / " + strconv.Itoa(len(p.pages))}}
		p.line(number, margin, pageHeight-margin+24, textWidth, textStyle{size: 8.5, colour: mutedColour}, centred)
	}
}

type textStyle struct {
	size   float64
	colour int
}

func (s textStyle) lineHeight() float64 { return s.size * 1.42 }

func rgb(colour int) (r, g, b uint8) { return uint8(colour >> 16), uint8(colour >> 8), uint8(colour) }

func (p *pager) draw(op drawOp) { p.pages[p.page] = append(p.pages[p.page], op) }

func (p *pager) box(x, y, width, height float64, colour int) {
	p.draw(func(pdf *gopdf.GoPdf) error {
		// gopdf skips setting the colour of text that it takes to be set, so a fill must not outlast its box.
		pdf.SaveGraphicsState()
		pdf.SetFillColor(rgb(colour))
		pdf.RectFromUpperLeftWithStyle(x, y, width, height, "F")
		pdf.RestoreGraphicsState()
		return nil
	})
}

func (p *pager) picture(data []byte, x, y, width, height float64) {
	p.draw(func(pdf *gopdf.GoPdf) error {
		holder, err := gopdf.ImageHolderByBytes(data)
		if err != nil {
			return err
		}
		return pdf.ImageByHolder(holder, x, y, &gopdf.Rect{W: width, H: height})
	})
}

// line sets one line of text, whose top is at y.
func (p *pager) line(spans []span, x, y, width float64, style textStyle, alignment align) {
	measure := p.fonts.measure(style.size)
	baseline := y + style.size*1.06
	_, visible := extent(spans, measure)
	x += (width - visible) * float64(alignment) / 2
	for i, s := range spans {
		if i == len(spans)-1 {
			s.text = strings.TrimRight(s.text, " \n")
		}
		left := x
		width := measure(s)
		colour := style.colour
		if s.link != "" {
			colour = linkColour
			p.box(left, baseline+1.4, width, 0.5, colour)
			p.draw(func(pdf *gopdf.GoPdf) error {
				pdf.AddExternalLink(s.link, left, y, width, style.lineHeight())
				return nil
			})
		}
		if s.struck {
			p.box(left, baseline-style.size*0.3, width, 0.6, colour)
		}
		// Each stretch of characters that share a font is drawn at once.
		for rest := []rune(strings.TrimSuffix(s.text, "\n")); len(rest) > 0; {
			font := p.fonts.glyph(letterOf(rest[0], s.look)).subset
			n := 1
			for n < len(rest) && p.fonts.glyph(letterOf(rest[n], s.look)).subset == font {
				n++
			}
			text := string(rest[:n])
			at := x
			p.draw(func(pdf *gopdf.GoPdf) error {
				if err := pdf.SetFont(font.name, "", style.size); err != nil {
					return err
				}
				pdf.SetTextColor(rgb(colour))
				pdf.SetXY(at, baseline)
				return pdf.Text(text)
			})
			x += measure(span{text: text, look: s.look})
			rest = rest[n:]
		}
	}
}
