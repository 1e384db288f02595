package docsearch

import (
	"context"
	"errors"
	"fmt"
	"image"
	"slices"
	"sync/atomic"
	"time"

	"gander/backend/office/docread"
	"gander/backend/office/reading"
	"gander/backend/platform/ocr"
	"gander/backend/platform/picture"
)

const (
	// maxUnaskedPages is how many scanned pages a search reads by OCR without being asked. Each takes seconds.
	maxUnaskedPages = 10
	// ocrMemoryBytes is what one page takes while it is drawn, evened out and read.
	ocrMemoryBytes = 128 << 20
	// ocrLabel is in the mark of each page that OCR has read.
	ocrLabel = ", read by OCR"
)

// readPicture is a variable for the tests, whose results must not depend on the system's engine.
var readPicture = ocr.Read

// recognizeScans has OCR read the scans, if they are few or the request asks for it, and the pictures only in the
// second case. It returns the files that it has worked on, or why OCR cannot run.
func (s *scanner) recognizeScans(ctx context.Context, outcomes []outcome) (chosen []int, _ error) {
	total := 0
	for i, o := range outcomes {
		if o.scans > 0 && (s.request.WithOCR || !o.isPicture) {
			chosen = append(chosen, i)
			total += o.scans
		}
	}
	if total == 0 || total > maxUnaskedPages && !s.request.WithOCR {
		return nil, nil
	}
	// A blank picture tells whether there is an engine, before any page is drawn for it.
	if _, err := readPicture(ctx, image.NewGray(image.Rect(0, 0, 32, 32))); err != nil {
		return nil, err
	}
	s.request.OCRProgress(0, total)
	var done atomic.Int64
	pageDone := func() { s.showProgress(s.request.OCRProgress, int(done.Add(1)), total) }
	s.scan(ctx, chosen, scanOptions{withSource: true, leastMemory: ocrMemoryBytes}, func(i int, doc *document) {
		file := s.request.Files[i]
		isSettled := hasSettled(file.Stat, time.Now())
		data, err := s.request.Read(file.Path)
		if err != nil {
			// The file's scans stay unread, and the result names them.
			return
		}
		doc = withRecognizedText(ctx, doc, file.Path, data, pageDone)
		s.recognized[i] = doc
		if isSettled {
			s.keep(i, doc)
		}
	})
	return chosen, nil
}

// withRecognizedText returns a document with the text of its scans added at its end. If it is stopped, the document
// has the pages that were read by then.
func withRecognizedText(ctx context.Context, doc *document, path string, data []byte, pageDone func()) *document {
	kind := reading.KindImage
	var source []byte
	if len(doc.views) > 0 {
		kind = doc.views[0].kind
		source = slices.Clone(doc.views[0].source)
	}
	result := &document{gaps: doc.gaps, scans: doc.scans, digest: digestOf(data)}
	if len(doc.views) == 0 {
		result.scans = pagesOfPicture(ctx, path, data)
	}
	for len(result.scans) > 0 {
		page := result.scans[0]
		text, err := recognizePage(ctx, path, data, page)
		if ctx.Err() != nil {
			break
		}
		gap := Gap{Cause: CauseOCR}
		if err == nil {
			source = fmt.Appendf(source, "\n\n[Page %d%s]\n%s", page, ocrLabel, text)
		} else {
			gap = Gap{Cause: CauseUnreadable, Part: "OCR failed"}
		}
		if !slices.Contains(result.gaps, gap) {
			result.gaps = append(slices.Clone(result.gaps), gap)
		}
		result.scans = result.scans[1:]
		pageDone()
	}
	if source != nil {
		result.views = []view{newView(kind, string(source))}
	}
	return result
}

// pagesOfPicture returns the numbers of an image's pages. Only a TIFF has more than one.
func pagesOfPicture(ctx context.Context, path string, data []byte) []int {
	content, err := docread.Read(ctx, path, data, reading.Selection{TextOnly: true})
	if err != nil || len(content.Scans) == 0 {
		return []int{1}
	}
	return content.Scans
}

func recognizePage(ctx context.Context, path string, data []byte, page int) (string, error) {
	content, err := docread.Read(ctx, path, data, reading.Selection{Look: fmt.Sprint(page)})
	if err != nil {
		return "", err
	}
	if len(content.Pictures) == 0 {
		return "", errors.New("the page cannot be drawn")
	}
	decoded, err := picture.Decode(content.Pictures[0].Data)
	if err != nil {
		return "", err
	}
	return readPicture(ctx, decoded)
}
