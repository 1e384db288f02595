// Package richtext turns styled text into the common notation, for the readers of .doc, .ppt, RTF, OpenDocument and
// HTML. A reader writes runs of text to a [Story], and says where paragraphs, cells and rows end.
package richtext

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"gander/backend/office/markdown"
	"gander/backend/office/ooxml"
	"gander/backend/office/reading"
)

// maxTextBytes bounds the text of one document, since a small file can repeat a long link or label without end.
const maxTextBytes = 256 << 20

// A Document gathers what the stories of one file share: its pictures, its notes and the remarks on it.
type Document struct {
	selection reading.Selection
	gallery   ooxml.Gallery
	pictures  pictureSources
	remarks   []string
	footnotes []string
	margins   []string
	spent     int
}

// NewDocument returns an empty document.
func NewDocument(selection reading.Selection) *Document {
	return &Document{selection: selection, pictures: pictureSources{}}
}

// pictureSources holds a function for each picture that returns its bytes.
type pictureSources map[string]func() ([]byte, error)

func (p pictureSources) ReadAll(key string) ([]byte, error) { return p[key]() }

// Picture returns the mark for a picture, which is loaded only if it is asked for.
// Pictures with the same key have the same number. An empty key is like no other.
func (d *Document) Picture(key, description string, load func() ([]byte, error)) string {
	if key == "" {
		key = "\x00" + strconv.Itoa(len(d.pictures))
	}
	d.pictures[key] = load
	return d.gallery.Mark(ooxml.Link{Target: key}, description)
}

// Remark adds a sentence to those above the text, unless it is there.
func (d *Document) Remark(sentence string) {
	if !slices.Contains(d.remarks, sentence) {
		d.remarks = append(d.remarks, sentence)
	}
}

// Footnote puts a note below the text, and returns the mark that refers to it.
func (d *Document) Footnote(text string) string {
	mark := "[^" + strconv.Itoa(len(d.footnotes)+1) + "]"
	d.footnotes = append(d.footnotes, mark+": "+strings.TrimSpace(text))
	return mark
}

// Margin puts a page's "header" or "footer" below the text.
func (d *Document) Margin(kind, text string) {
	if text != "" {
		d.margins = append(d.margins, "[Page "+kind+"] "+text)
	}
}

// Spend counts bytes of text towards the limit, and reports whether they are within it.
func (d *Document) Spend(size int) bool {
	d.spent += min(size, maxTextBytes+1)
	return d.spent <= maxTextBytes
}

// Err reports that the text is over the limit.
func (d *Document) Err() error {
	if d.spent > maxTextBytes {
		return fmt.Errorf("%w: its text is longer than %d MB", reading.ErrTooLarge, maxTextBytes>>20)
	}
	return nil
}

// Table writes a table, and has the marks of merged cells explained.
func (d *Document) Table(rows [][]markdown.Cell) string {
	hasText := false
	for _, row := range rows {
		for i, cell := range row {
			hasText = hasText || cell.Text != "" && !cell.IsMerged()
			if d.selection.TextOnly {
				row[i].Shade = ""
			}
		}
	}
	if !hasText {
		return ""
	}
	isMerged := func(row []markdown.Cell) bool { return slices.ContainsFunc(row, markdown.Cell.IsMerged) }
	if slices.ContainsFunc(rows, isMerged) {
		d.Remark(markdown.MergedRemark)
	}
	return markdown.ShadedTable(rows)
}

// Content returns the text with its remarks and notes, or else the pictures that the selection asks for.
func (d *Document) Content(body string) (reading.Content, error) {
	if err := d.Err(); err != nil {
		return reading.Content{}, err
	}
	if d.selection.Look != "" {
		return d.gallery.Look(d.pictures, d.selection.Look)
	}
	blocks := []string{markdown.Remarks(d.remarks...), body, strings.Join(d.footnotes, "\n")}
	isShown := map[string]bool{}
	for _, margin := range d.margins {
		if !isShown[margin] {
			isShown[margin] = true
			blocks = append(blocks, margin)
		}
	}
	return reading.Content{Text: markdown.JoinBlocks(blocks...)}, nil
}

// Text is [Document.Content] for a text whose pages are only fixed when it is printed.
func (d *Document) Text(body string) (reading.Content, error) {
	if d.selection.Pages != "" {
		d.Remark("It has no fixed pages, so this is all of it.")
	}
	return d.Content(body)
}

// A Slide is one of a presentation.
type Slide struct {
	Text, Notes string
	IsHidden    bool
}

// Slides is [Document.Content] for a presentation. It takes all slides, so that a picture's number does not depend
// on which are selected.
func (d *Document) Slides(slides []Slide) (reading.Content, error) {
	if len(slides) == 0 {
		return d.Content("[It has no slides.]")
	}
	numbers, err := reading.ParsePages(d.selection.Pages, len(slides), "slides")
	if err != nil {
		return reading.Content{}, err
	}
	var blocks []string
	for _, number := range numbers {
		slide := slides[number-1]
		mark := fmt.Sprintf("Slide %d of %d", number, len(slides))
		if slide.IsHidden {
			mark += ", hidden in the show"
		}
		blocks = append(blocks, markdown.Remarks(mark), slide.Text)
		if slide.Notes != "" {
			blocks = append(blocks, "[Speaker's notes] "+slide.Notes)
		}
	}
	return d.Content(markdown.JoinBlocks(blocks...))
}
