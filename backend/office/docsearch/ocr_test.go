package docsearch

import (
	"bytes"
	"context"
	"errors"
	"image"
	"image/png"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"

	"gander/backend/platform/ocr"
	"gander/backend/testkit"
)

// fakeOCR stands in for the system's engine. It counts the pages, without the blank one that only tries the engine.
func fakeOCR(t *testing.T, read func(page int64) (string, error)) *atomic.Int64 {
	var pages atomic.Int64
	t.Cleanup(func() { readPicture = ocr.Read })
	readPicture = func(_ context.Context, picture image.Image) (string, error) {
		if picture.Bounds().Dx() <= 32 {
			return "", nil
		}
		return read(pages.Add(1))
	}
	return &pages
}

// scanOf returns a PDF whose pages are each one small picture.
func scanOf(pages int) string {
	return "%PDF-1.4\n1 0 obj<</Type/Catalog/Pages 2 0 R>>endobj\n" +
		"2 0 obj<</Type/Pages/Count " + strconv.Itoa(pages) + "/Kids[" + strings.Repeat("3 0 R ", pages) + "]>>endobj\n" +
		"3 0 obj<</Type/Page/Parent 2 0 R/MediaBox[0 0 400 20]/Contents 4 0 R" +
		"/Resources<</XObject<</I 5 0 R>>>>>>endobj\n" +
		"4 0 obj<</Length 23>>stream\n400 0 0 20 0 0 cm /I Do\nendstream endobj\n" +
		"5 0 obj<</Subtype/Image/Width 2/Height 2/ColorSpace/DeviceGray/BitsPerComponent 8/Length 4>>stream\n" +
		"0zz0\nendstream endobj\ntrailer<</Root 1 0 R>>"
}

func (f *fixture) result(request Request) Result {
	result, err := f.index.Search(f.t.Context(), request)
	testkit.OK(f.t, err)
	return result
}

func TestAFewScansAreReadUnaskedOnceAndLabelled(t *testing.T) {
	f := newFixture(t)
	pages := fakeOCR(t, func(page int64) (string, error) { return []string{"", "x", "A medlar(?) tree"}[page], nil })
	f.put("scan.pdf", scanOf(2))
	for range 2 {
		result := f.result(f.request("", "medlar tree"))
		testkit.Equal(t, result.Fit, FitExact)
		testkit.Equal(t, result.Shown[0].Passages[0].Place, "page 2, read by OCR")
		testkit.Equal(t, result.Gaps[0].Gap, Gap{Cause: CauseOCR})
	}
	testkit.Equal(t, pages.Load(), 2)
}

func TestManyScansAreReadOnRequestAndAStopKeepsThePagesRead(t *testing.T) {
	f := newFixture(t)
	ctx, stop := context.WithCancel(t.Context())
	defer stop()
	pages := fakeOCR(t, func(page int64) (string, error) {
		if page == 2 {
			stop()
		}
		return "medlar", nil
	})
	f.put("scan.pdf", scanOf(maxUnaskedPages+2))
	request := f.request("", "medlar")
	result := f.result(request)
	testkit.Equal(t, result.Gaps[0].Gap, Gap{Cause: CauseScan, Part: "pages 1-12"})
	testkit.Equal(t, result.Searched+int(pages.Load()), 0)

	request.WithOCR = true
	_, err := f.index.Search(ctx, request)
	testkit.Equal(t, errors.Is(err, context.Canceled), true)
	result = f.result(f.request("", "medlar"))
	testkit.Equal(t, result.Gaps[0].Gap, Gap{Cause: CauseScan, Part: "pages 2-12"})
	testkit.Equal(t, result.Passages, 1)
}

func TestAPictureIsReadOnlyOnRequest(t *testing.T) {
	f := newFixture(t)
	fakeOCR(t, func(int64) (string, error) { return "medlar", nil })
	var encoded bytes.Buffer
	testkit.OK(t, png.Encode(&encoded, image.NewGray(image.Rect(0, 0, 64, 64))))
	f.put("receipt.png", encoded.String())
	request := f.request("", "medlar")
	testkit.Equal(t, f.result(request).Gaps[0].Gap, Gap{Cause: CausePicture})
	testkit.Equal(t, f.reads.Load(), 0)

	request.WithOCR = true
	testkit.Equal(t, len(f.run(request)), 1)
	testkit.Equal(t, len(f.search("medlar")), 1)
	f.index = Index{}
	testkit.Equal(t, len(f.run(request)), 1)
}

func TestWithoutOCRAScanIsNamed(t *testing.T) {
	f := newFixture(t)
	t.Cleanup(func() { readPicture = ocr.Read })
	readPicture = func(context.Context, image.Image) (string, error) { return "", ocr.ErrUnavailable }
	f.put("scan.pdf", scanOf(1))
	result := f.result(f.request("", "medlar"))
	testkit.Equal(t, errors.Is(result.OCRErr, ocr.ErrUnavailable), true)
	testkit.Equal(t, result.Gaps[0].Gap, Gap{Cause: CauseScan, Part: "page 1"})
}
