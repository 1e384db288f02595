package pdf

import (
	"cmp"
	"image"
	"image/color"
	"math"
	"slices"
	"unicode"
	"unicode/utf16"

	"github.com/klippa-app/go-pdfium/enums"
	"github.com/klippa-app/go-pdfium/references"
	"github.com/klippa-app/go-pdfium/requests"
	"github.com/klippa-app/go-pdfium/structs"
)

const (
	minLetterHeight = 2  // points
	minContrast     = 16 // of 255
)

// A box is in points, with y upwards.
type box struct{ left, bottom, right, top float64 }

func boxOf(r structs.FPDF_FS_RECTF) box {
	return box{float64(r.Left), float64(min(r.Bottom, r.Top)), float64(r.Right), float64(max(r.Bottom, r.Top))}
}

func (b box) height() float64 { return b.top - b.bottom }
func (b box) middle() float64 { return (b.top + b.bottom) / 2 }

func (b box) with(other box) box {
	return box{min(b.left, other.left), min(b.bottom, other.bottom), max(b.right, other.right), max(b.top, other.top)}
}

// gap is the room between two boxes from side to side, and negative if they overlap.
func (b box) gap(other box) float64 { return max(b.left, other.left) - min(b.right, other.right) }

type word struct {
	box
	text string
	// turns is how many quarters it is turned clockwise.
	turns int
	// faint is set if it is white or not drawn, so that it shows only on something else.
	faint bool
}

// words returns them in the order in which the page draws them.
func (p pdfPage) words() (words []word, _ error) {
	loaded, err := p.engine.FPDFText_LoadPage(&requests.FPDFText_LoadPage{Page: p.page})
	if err != nil {
		return nil, err
	}
	page := loaded.TextPage
	defer func() { _, _ = p.engine.FPDFText_ClosePage(&requests.FPDFText_ClosePage{TextPage: page}) }()
	count, err := p.engine.FPDFText_CountChars(&requests.FPDFText_CountChars{TextPage: page})
	if err != nil {
		return nil, err
	}
	var units []uint16
	first := 0
	for i := range count.Count + 1 {
		letter := ' '
		if i < count.Count {
			got, err := p.engine.FPDFText_GetUnicode(&requests.FPDFText_GetUnicode{TextPage: page, Index: i})
			if err != nil {
				return nil, err
			}
			letter = rune(got.Unicode)
		}
		last := i - 1
		switch {
		case letter == 2 || letter == 0xFFFE: // pdfium's mark for a hyphen that ends a line
			units = append(units, '-')
			last = i
		case utf16.IsSurrogate(letter):
			units = append(units, uint16(letter))
			continue
		case !unicode.IsSpace(letter) && !unicode.IsControl(letter):
			units = utf16.AppendRune(units, letter)
			continue
		}
		if len(units) > 0 {
			found, err := p.word(page, first, last)
			if err != nil {
				return nil, err
			}
			found.text = string(utf16.Decode(units))
			words = append(words, found)
		}
		units = units[:0]
		first = i + 1
	}
	return words, nil
}

func (p pdfPage) word(page references.FPDF_TEXTPAGE, first, last int) (word, error) {
	start, err := p.engine.FPDFText_GetLooseCharBox(&requests.FPDFText_GetLooseCharBox{TextPage: page, Index: first})
	end, endErr := p.engine.FPDFText_GetLooseCharBox(&requests.FPDFText_GetLooseCharBox{TextPage: page, Index: last})
	if err = cmp.Or(err, endErr); err != nil {
		return word{}, err
	}
	w := word{box: boxOf(start.Rect).with(boxOf(end.Rect))}
	if angle, err := p.engine.FPDFText_GetCharAngle(
		&requests.FPDFText_GetCharAngle{TextPage: page, Index: first},
	); err == nil {
		w.turns = int(math.Round(float64(angle.CharAngle)/(math.Pi/2))) & 3
	}
	if fill, err := p.engine.FPDFText_GetFillColor(
		&requests.FPDFText_GetFillColor{TextPage: page, Index: first},
	); err == nil {
		w.faint = min(fill.R, fill.G, fill.B) > 255-minContrast || fill.A < minContrast
	}
	if object, err := p.engine.FPDFText_GetTextObject(
		&requests.FPDFText_GetTextObject{TextPage: page, Index: first},
	); err == nil {
		mode, err := p.engine.FPDFTextObj_GetTextRenderMode(
			&requests.FPDFTextObj_GetTextRenderMode{PageObject: object.TextObject},
		)
		w.faint = w.faint || err == nil && mode.TextRenderMode == enums.FPDF_TEXTRENDERMODE_INVISIBLE
	}
	return w, nil
}

// visible leaves out what is tiny, off the page, or faint with nothing to see in its place.
// So white on a dark band stays, and so does the recognised text that lies on a scan.
func (p pdfPage) visible(words []word) ([]word, error) {
	shown := slices.DeleteFunc(slices.Clone(words), func(w word) bool {
		size := w.upright().height()
		return 0 < size && size < minLetterHeight || w.gap(p.bounds) > 0 || w.top < p.bounds.bottom ||
			w.bottom > p.bounds.top
	})
	if !slices.ContainsFunc(shown, func(w word) bool { return w.faint }) {
		return shown, nil
	}
	err := p.render(func(picture image.Image) error {
		shown = slices.DeleteFunc(shown, func(w word) bool { return w.faint && p.isBlank(picture, w.box) })
		return nil
	})
	return shown, err
}

func (p pdfPage) isBlank(picture image.Image, b box) bool {
	size := picture.Bounds().Size()
	from, err := p.engine.FPDF_PageToDevice(
		&requests.FPDF_PageToDevice{Page: p.page, SizeX: size.X, SizeY: size.Y, PageX: b.left, PageY: b.top},
	)
	to, toErr := p.engine.FPDF_PageToDevice(
		&requests.FPDF_PageToDevice{Page: p.page, SizeX: size.X, SizeY: size.Y, PageX: b.right, PageY: b.bottom},
	)
	if err != nil || toErr != nil {
		return false
	}
	// Its edges may touch a neighbour.
	place := image.Rect(from.DeviceX, from.DeviceY, to.DeviceX, to.DeviceY).Inset(1).Intersect(picture.Bounds())
	darkest := uint8(255)
	lightest := uint8(0)
	for y := place.Min.Y; y < place.Max.Y; y++ {
		for x := place.Min.X; x < place.Max.X; x++ {
			shade := color.GrayModel.Convert(picture.At(x, y)).(color.Gray).Y
			darkest = min(darkest, shade)
			lightest = max(lightest, shade)
			if lightest-darkest >= minContrast {
				return false
			}
		}
	}
	return true
}

// upright returns its box on a page that is turned so that it reads from left to right.
func (w word) upright() box {
	b := w.box
	for range w.turns {
		b = box{-b.top, b.left, -b.bottom, b.right}
	}
	return b
}
