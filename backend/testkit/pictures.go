package testkit

import (
	"image"
	"image/draw"
	"runtime"
	"strings"
	"testing"

	"github.com/signintech/gopdf"
	"golang.org/x/image/font"
	"golang.org/x/image/font/gofont/goregular"
	"golang.org/x/image/font/opentype"
	"golang.org/x/image/math/fixed"
)

// Printed returns a white page with lines of black text. What follows a tab stands at the right, as a price does.
func Printed(t testing.TB, lines ...string) *image.NRGBA {
	t.Helper()
	const width, margin, lineHeight = 900, 60, 40
	parsed, err := opentype.Parse(goregular.TTF)
	OK(t, err)
	face, err := opentype.NewFace(parsed, &opentype.FaceOptions{Size: 28, DPI: 72})
	OK(t, err)
	page := image.NewNRGBA(image.Rect(0, 0, width, 2*margin+len(lines)*lineHeight))
	draw.Draw(page, page.Rect, image.White, image.Point{}, draw.Src)
	pen := font.Drawer{Dst: page, Src: image.Black, Face: face}
	for i, line := range lines {
		left, right, _ := strings.Cut(line, "\t")
		pen.Dot = fixed.P(margin, margin+(i+1)*lineHeight)
		pen.DrawString(left)
		pen.Dot.X = fixed.I(width-margin) - pen.MeasureString(right)
		pen.DrawString(right)
	}
	return page
}

// LockedPDF returns a PDF with one line of text, which opens only with the password.
func LockedPDF(t testing.TB, text, password string) string {
	t.Helper()
	var document gopdf.GoPdf
	document.Start(gopdf.Config{
		PageSize: *gopdf.PageSizeA4,
		Protection: gopdf.PDFProtectionConfig{
			UseProtection: true,
			UserPass:      []byte(password),
			OwnerPass:     []byte("owner"),
		},
	})
	document.AddPage()
	OK(t, document.AddTTFFontData("regular", goregular.TTF))
	OK(t, document.SetFont("regular", "", 12))
	OK(t, document.Cell(nil, text))
	data, err := document.GetBytesPdfReturnErr()
	OK(t, err)
	return string(data)
}

// NeedOCR ends the test as [Missing] does if this computer has no OCR. Only Linux can lack it.
func NeedOCR(t testing.TB) {
	t.Helper()
	if runtime.GOOS == "linux" {
		NeedProgram(t, "tesseract")
	}
}
