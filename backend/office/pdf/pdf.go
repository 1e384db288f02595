package pdf

import (
	"context"
	"fmt"

	"gander/backend/office/markdown"
	"gander/backend/office/reading"
)

const (
	// maxPages is how many pages one call reads.
	maxPages = 50
	// maxLookBack is how many pages before the selection are searched for the header of a table that runs on.
	maxLookBack = 3
)

// Read returns the selected pages of a PDF as Markdown, and its scanned pages as pictures.
// It is safe to call from many goroutines.
func Read(ctx context.Context, data []byte, selection reading.Selection) (reading.Content, error) {
	return sharedEngine().read(ctx, data, selection)
}

func (e *engine) read(ctx context.Context, data []byte, selection reading.Selection) (reading.Content, error) {
	return e.run(ctx, selection.TextOnly, func(instance *pdfium) (reading.Content, error) {
		opened, err := openDocument(instance, data, selection.Password)
		if err != nil {
			return reading.Content{}, err
		}
		opened.dropsEmphasis = selection.TextOnly
		r := reader{document: opened, selection: selection}
		if selection.Look != "" && !selection.TextOnly {
			err = r.look()
		} else {
			err = r.readPages()
		}
		if err != nil {
			return reading.Content{}, err
		}
		r.content.Text = markdown.JoinBlocks(r.blocks...)
		return r.content, nil
	})
}

// A reader gathers the result of one call.
type reader struct {
	document  *document
	selection reading.Selection
	content   reading.Content
	blocks    []string
	// size is how many bytes of the pages' text are in blocks.
	size int
	// tables remembers the columns of the tables up to the page lastRead.
	tables   tableMemory
	lastRead int
	// hasFigures is set once a picture or drawing is marked in the text.
	hasFigures bool
}

func (r *reader) remark(format string, arguments ...any) {
	r.blocks = append(r.blocks, markdown.Remarks(fmt.Sprintf(format, arguments...)))
}

// markPage begins a page. What is said of it follows its number.
func (r *reader) markPage(number int, said string) {
	r.remark("Page %d of %d%s", number, r.document.pageCount, said)
}

func (r *reader) parsePages(list string) ([]int, error) {
	return reading.ParsePages(list, min(r.document.pageCount, reading.MaxRows), "pages")
}

// look returns pages as pictures.
func (r *reader) look() error {
	numbers, err := r.parsePages(r.selection.Look)
	if err != nil {
		return err
	}
	for i, number := range numbers {
		if i == reading.MaxPictures {
			r.content.Partial = true
			r.remark("One call shows %d pages. %slook %s.", i, reading.ReadOn, reading.FormatPages(numbers[i:]))
			break
		}
		if err := r.addPicture(number); err != nil {
			return err
		}
		r.markPage(number, " comes as a picture.")
	}
	return nil
}

func (r *reader) addPicture(number int) error {
	return r.document.withPage(number, func(p *page) error {
		data, err := p.picture()
		if err != nil {
			return err
		}
		picture := reading.Picture{Label: fmt.Sprintf("Page %d", number), MediaType: "image/jpeg", Data: data}
		r.content.Pictures = append(r.content.Pictures, picture)
		return nil
	})
}

func (r *reader) readPages() error {
	numbers, err := r.parsePages(r.selection.Pages)
	if err != nil {
		return err
	}
	for i, number := range numbers {
		if r.stopsAtLimit(i, numbers[i:]) {
			r.content.Partial = true
			break
		}
		if err := r.readPage(number); err != nil {
			if len(numbers) == 1 || r.document.isClosed {
				return err
			}
			r.markPage(number, " is damaged.")
		}
	}
	remarks := r.document.remarks()
	if r.hasFigures && r.selection.UpTo == 0 && !r.selection.TextOnly {
		remarks = append(remarks, "To see a picture or drawing, give its page's number as look.")
	}
	r.blocks = append(r.blocks, markdown.Remarks(remarks...))
	return nil
}

// stopsAtLimit reports whether the reading ends before the rest of the pages, and if so says it in the text.
func (r *reader) stopsAtLimit(pagesRead int, rest []int) bool {
	upTo := r.selection.UpTo
	switch {
	case upTo > 0 && r.size >= upTo:
		r.remark("Pages %s are left out.", reading.FormatPages(rest))
	case upTo == 0 && (pagesRead == maxPages || len(r.content.Pictures) == reading.MaxPictures):
		r.remark("One call reads %d pages, or %d scanned ones. %spages %s.",
			maxPages, reading.MaxPictures, reading.ReadOn, reading.FormatPages(rest))
	default:
		return false
	}
	return true
}

func (r *reader) readPage(number int) error {
	found, laidOut, err := r.document.layOutPage(number)
	if err != nil {
		return err
	}
	if number != r.lastRead+1 && laidOut.hasTableWithoutHeader() {
		r.recallTables(number)
	}
	r.lastRead = number
	text := laidOut.write(&r.tables)
	switch {
	case found.pictureReason != "":
		if err := r.addScan(number, found.pictureReason); err != nil {
			return err
		}
	case found.isRecognised:
		r.markPage(number, " is a scan. This text was stored with it, and may differ from what the page shows.")
	case text == "":
		r.markPage(number, " is empty.")
	case r.document.pageCount > 1:
		r.markPage(number, "")
	}
	r.blocks = append(r.blocks, text)
	r.size += len(text)
	r.hasFigures = r.hasFigures || found.hasFigures
	if found.hasHiddenText {
		r.remark(markdown.HiddenRemark)
	}
	return nil
}

// recallTables learns the columns of the tables on the first page and on those just before a page.
func (r *reader) recallTables(number int) {
	r.tables = nil
	for earlier := 1; earlier < number; earlier = max(earlier+1, number-maxLookBack) {
		// A damaged page only has no columns to give.
		if _, laidOut, err := r.document.layOutPage(earlier); err == nil {
			laidOut.write(&r.tables)
		}
	}
}

// addScan adds a page that can be read only as a picture.
func (r *reader) addScan(number int, reason string) error {
	switch {
	case r.selection.TextOnly:
		r.markPage(number, " "+reason+".")
	case len(r.content.Pictures) == reading.MaxPictures:
		r.content.Partial = true
		r.markPage(number, " "+reason+", and is left out.")
	default:
		if err := r.addPicture(number); err != nil {
			return err
		}
		r.markPage(number, " "+reason+", and comes as a picture.")
	}
	r.content.Scans = append(r.content.Scans, number)
	return nil
}
