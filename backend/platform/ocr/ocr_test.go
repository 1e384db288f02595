package ocr

import (
	"context"
	"errors"
	"image"
	"image/color"
	"image/draw"
	"strings"
	"testing"

	"github.com/disintegration/imaging"

	"gander/backend/testkit"
)

var receipt = []string{
	"Corner Market",
	"Whole milk\t2.49",
	"Rye bread\t3.15",
	"Apples\t4.80",
	"Coffee beans\t12.99",
	"Butter\t2.75",
	"Total\t26.18",
}

// shaded lays a shadow over a picture, which deepens towards the right until the paper is darker than mid-grey.
func shaded(page *image.NRGBA) *image.NRGBA {
	for i := range page.Pix {
		if isAlpha := i%4 == 3; !isAlpha {
			light := 0.95 - 0.7*float64(i%page.Stride)/float64(page.Stride)
			page.Pix[i] = uint8(light * (50 + 0.8*float64(page.Pix[i])))
		}
	}
	return page
}

func ruled(page *image.NRGBA) *image.NRGBA {
	for row := range len(receipt) + 1 {
		draw.Draw(page, image.Rect(50, 70+40*row, 850, 72+40*row), image.Black, image.Point{}, draw.Src)
	}
	for _, x := range []int{50, 740, 850} {
		draw.Draw(page, image.Rect(x, 70, x+2, 352), image.Black, image.Point{}, draw.Src)
	}
	return page
}

func TestPricesStayOnTheirLines(t *testing.T) {
	testkit.NeedOCR(t)
	page := func() *image.NRGBA { return testkit.Printed(t, receipt...) }
	onTable := imaging.PasteCenter(imaging.New(1200, 800, color.Gray{Y: 40}), page())
	for name, picture := range map[string]image.Image{
		"clean":                          page(),
		"shaded and tilted by 4 degrees": shaded(imaging.Rotate(page(), 4, color.White)),
		"tilted on a dark table":         imaging.Rotate(onTable, -7, color.Gray{Y: 40}),
		"light on dark":                  imaging.Invert(page()),
		"on its side":                    imaging.Rotate90(page()),
		"in a ruled table":               ruled(page()),
	} {
		t.Run(name, func(t *testing.T) {
			text, err := Read(t.Context(), picture)
			testkit.OK(t, err)
			testkit.Contains(t, text, strings.ReplaceAll(strings.Join(receipt, "\n"), "\t", " | "))
		})
	}
}

func TestAPictureWithoutTextGivesNone(t *testing.T) {
	testkit.NeedOCR(t)
	for _, picture := range []image.Image{shaded(testkit.Printed(t)), imaging.New(1, 1, color.Black)} {
		text, err := Read(t.Context(), picture)
		testkit.OK(t, err)
		testkit.Equal(t, text, "")
	}
}

func TestStoppingEndsTheEngine(t *testing.T) {
	testkit.NeedOCR(t)
	ctx, stop := context.WithCancel(t.Context())
	stop()
	_, err := Read(ctx, testkit.Printed(t, receipt...))
	testkit.Equal(t, errors.Is(err, context.Canceled), true)
}

func TestRowsFollowTheirScriptAndMarkDoubt(t *testing.T) {
	at := func(text string, left, top, confidence float64) word {
		return word{Text: text, Left: left, Top: top, Width: 40, Height: 20, Confidence: confidence}
	}
	testkit.Equal(t, layOut([]word{
		at("合", 0, 0, 1), at("計", 45, 0, 1),
		at("الكلي", 0, 40, 1), at("المبلغ", 45, 40, 1),
		at("Tea", 0, 80, 1), at("'", 100, 80, 0.1),
		at("980", 300, 2, 1), at("1.7O", 300, 83, 0.3),
	}), "合計 | 980\nالمبلغ الكلي\nTea | 1.7O(?)")
}
