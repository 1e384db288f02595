package slides

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"gander/backend/office/markdown"
	"gander/backend/office/ooxml"
	"gander/backend/office/reading"
)

// Read returns the text of the selected slides, or the pictures that the selection asks for. It hands the files that
// are embedded in the presentation to readFile.
func Read(
	ctx context.Context,
	file ooxml.File,
	selection reading.Selection,
	readFile ooxml.FileReader,
) (reading.Content, error) {
	d, err := openDeck(file, readFile)
	if err != nil {
		return reading.Content{}, err
	}
	if len(d.slides) == 0 {
		return reading.Content{Text: "(The presentation has no slides.)"}, nil
	}
	d.textOnly = selection.TextOnly
	if selection.Look != "" {
		selection.Pages = ""
	}
	numbers, err := reading.ParsePages(selection.Pages, len(d.slides), "slides")
	if err != nil {
		return reading.Content{}, err
	}
	texts, err := d.readSlides(ctx, numbers)
	if err != nil {
		return reading.Content{}, err
	}
	if selection.Look != "" {
		return d.graphics.Look(file.Parts, selection.Look)
	}
	return reading.Content{Text: markdown.JoinBlocks(texts...)}, nil
}

// A deck is an open presentation.
type deck struct {
	archive  *ooxml.Archive
	main     ooxml.Part
	slides   []*ooxml.Element
	graphics ooxml.Graphics
	textOnly bool
	// shared caches the parts that many slides use: layouts, masters and themes.
	shared map[string]ooxml.Part
	// authors holds the names of those who have commented, by their IDs.
	authors map[string]string
	// sections holds the name of each section by the ID of its first slide.
	sections map[string]string
	// size counts the bytes of text.
	size int
}

func openDeck(file ooxml.File, readFile ooxml.FileReader) (*deck, error) {
	main, err := file.Parts.Part(file.Main)
	if err != nil {
		return nil, err
	}
	d := &deck{
		archive:  file.Parts,
		main:     main,
		slides:   main.Root.Child("sldIdLst").All("sldId"),
		graphics: ooxml.Graphics{Archive: file.Parts, ReadFile: readFile},
		shared:   map[string]ooxml.Part{},
		authors:  map[string]string{},
		sections: map[string]string{},
	}
	for _, section := range main.Root.Find("sectionLst").All("section") {
		d.sections[section.Child("sldIdLst", "sldId").Attr("id")] = section.Attr("name")
	}
	for _, kind := range []string{"commentAuthors", "authors"} {
		for _, author := range d.sharedPart(main.Target(kind)).Root.All() {
			d.authors[author.Attr("id")] = author.Attr("name")
		}
	}
	return d, nil
}

// sharedPart returns a part that many slides use. Its Root is nil if there is none.
func (d *deck) sharedPart(name string) ooxml.Part {
	part, ok := d.shared[name]
	if !ok {
		// Without such a part, a slide lacks only its design or the names of authors, and can still be read.
		part, _ = d.archive.Part(name)
		d.shared[name] = part
	}
	return part
}

// readSlides returns the texts of some slides. It also reads those before them, so that a picture has the same number
// whichever slides are asked for.
func (d *deck) readSlides(ctx context.Context, numbers []int) (texts []string, _ error) {
	read := map[int]slideText{}
	for number := 1; number <= slices.Max(numbers); number++ {
		read[number] = d.readSlide(number)
		if d.size > ooxml.MaxText {
			return nil, ooxml.ErrTooMuchText
		}
		if err := ctx.Err(); err != nil {
			return nil, err
		}
	}
	template := ""
	for _, number := range numbers {
		s := read[number]
		if s.err != nil {
			return nil, s.err
		}
		texts = append(texts, s.text)
		// The text of a layout is said again only when it changes.
		if s.template != template {
			template = s.template
			texts = append(texts, markdown.Mark("On the background, from this slide on", cmp.Or(template, "no text")))
		}
	}
	return texts, nil
}

// A slideText is what has been read of a slide.
type slideText struct {
	text string
	// template is the text that the slide's layout and master show on it.
	template string
	err      error
}

func (d *deck) readSlide(number int) slideText {
	entry := d.slides[number-1]
	part, err := d.archive.Part(d.main.Link(entry, "id").Target)
	if err != nil {
		return slideText{err: err}
	}
	mark := fmt.Sprintf("[Slide %d of %d]", number, len(d.slides))
	if !ooxml.IsTrue(cmp.Or(part.Root.Attr("show"), "1")) {
		mark = fmt.Sprintf("[Slide %d of %d, hidden in the show]", number, len(d.slides))
	}
	if name, ok := d.sections[ownID(entry)]; ok {
		mark += "\n" + markdown.Mark("Section", name)
	}
	s := newSlide(d, part)
	body := s.body()
	notes, notesErr := s.notes()
	comments, commentsErr := s.comments()
	template := s.templateText()
	d.size += len(notes) + len(comments) + len(template)
	text := markdown.JoinBlocks(mark, body, s.remarks(), notes, comments)
	return slideText{text: text, template: template, err: cmp.Or(notesErr, commentsErr)}
}

// ownID returns the attribute id of an element that also has r:id.
func ownID(e *ooxml.Element) string {
	for _, attribute := range e.Attributes {
		if attribute.Name.Local == "id" && attribute.Name.Space == "" {
			return attribute.Value
		}
	}
	return ""
}
