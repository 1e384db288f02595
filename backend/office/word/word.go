package word

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"

	"gander/backend/office/markdown"
	"gander/backend/office/ooxml"
	"gander/backend/office/reading"
)

// Read returns a document's text, or the pictures that the selection asks for. It hands the files that are embedded
// in the document to readFile.
func Read(
	ctx context.Context,
	file ooxml.File,
	selection reading.Selection,
	readFile ooxml.FileReader,
) (reading.Content, error) {
	doc, err := openDocument(file)
	if err != nil {
		return reading.Content{}, err
	}
	r := newReader(ctx, doc, selection, readFile, "black")
	text := r.readAll()
	// Which colour is the usual one is known only at the end. It is seldom another than black.
	if usual := markdown.MainColour(r.colourLengths); usual != r.mainColour && r.err == nil {
		r = newReader(ctx, doc, selection, readFile, usual)
		text = r.readAll()
	}
	if r.err != nil {
		return reading.Content{}, r.err
	}
	if selection.Look != "" {
		return r.graphics.Look(file.Parts, selection.Look)
	}
	return reading.Content{Text: markdown.JoinBlocks(r.remarks(), text)}, nil
}

// A reader holds the state of one walk through a document.
type reader struct {
	*document
	ctx       context.Context
	selection reading.Selection
	graphics  ooxml.Graphics
	lists     *numbering
	comments  comments
	notes     notes
	// sections holds the properties of the sections that have ended.
	sections []*ooxml.Element

	position
	// dropCap is the large first letter of the next paragraph, which Word saves as a paragraph of its own.
	dropCap []markdown.Span

	// mainColour is the colour of text that is not marked, and colourLengths counts the bytes of each colour.
	mainColour    string
	colourLengths map[string]int

	// These say what was met, for the remarks.
	hasHidden, hasChanges, hasMergedCells bool
	reformatters                          map[string]bool

	// size counts the bytes of text. The walk ends early once err is set.
	size int
	err  error
}

// A position is where a reader is in the document.
type position struct {
	part  ooxml.Part
	scope scope
	// fields holds the open fields, from the outermost.
	fields []*field
}

// A scope is what the enclosing elements say of the text inside them.
type scope struct {
	// These are as in [markdown.Style].
	added, removed, field, link string
	// box is the state of the check box that the text draws, or empty.
	box string
	// paper is the colour behind the text, and mayBeCovered is set if a floating shape may lie between the two.
	paper        markdown.Colour
	mayBeCovered bool
	// tableRuns holds the run properties from a table's style, from the strongest.
	tableRuns []*ooxml.Element
	// isHeading is set where a whole paragraph's look is only its design, as in a page's header.
	isHeading bool
	isInTable bool
}

func newReader(
	ctx context.Context,
	doc *document,
	selection reading.Selection,
	readFile ooxml.FileReader,
	mainColour string,
) *reader {
	return &reader{
		document:      doc,
		ctx:           ctx,
		selection:     selection,
		graphics:      ooxml.Graphics{Archive: doc.archive, ReadFile: readFile},
		lists:         newNumbering(doc.linked("numbering").Root, doc.styles),
		comments:      newComments(doc),
		notes:         newNotes(doc),
		mainColour:    mainColour,
		colourLengths: map[string]int{},
		reformatters:  map[string]bool{},
	}
}

func (r *reader) readAll() string {
	body := r.main.Root.Child("body")
	text := cmp.Or(r.story(r.main, body, r.pageScope()), "(The document has no text.)")
	r.sections = append(r.sections, body.Child("sectPr"))
	margins := r.headersAndFooters()
	return markdown.JoinBlocks(text, r.noteTexts(), margins)
}

// pageScope is the scope of text that stands directly on the page.
func (r *reader) pageScope() scope { return scope{paper: r.pageColour, mayBeCovered: r.hasBackdrop} }

// story reads text that flows apart from all other: the body, a header, a note, a comment or a text box.
func (r *reader) story(part ooxml.Part, parent *ooxml.Element, within scope) string {
	outer := r.position
	r.position = position{part: part, scope: within}
	text := r.blocks(parent)
	r.position = outer
	return text
}

// spend counts bytes of text against the limit, and reports whether the walk may go on.
func (r *reader) spend(bytes int) bool {
	r.size += bytes
	if r.size > ooxml.MaxText {
		r.err = ooxml.ErrTooMuchText
	}
	return r.err == nil
}

func (r *reader) remarks() string {
	var sentences []string
	if r.hasHidden {
		sentences = append(sentences, markdown.HiddenRemark)
	}
	if r.hasChanges {
		sentences = append(sentences, "It has tracked changes, which are marked.")
	}
	if len(r.reformatters) > 0 {
		authors := strings.Join(slices.Sorted(maps.Keys(r.reformatters)), ", ")
		sentences = append(sentences, markdown.By("It has tracked changes of formatting", authors)+".")
	}
	if r.hasMergedCells {
		sentences = append(sentences, markdown.MergedRemark)
	}
	if r.mainColour != "black" {
		sentences = append(sentences, "Most of the text is "+r.mainColour+".")
	}
	if r.selection.Pages != "" {
		sentences = append(sentences, "A Word file has no fixed pages, so this is all of it.")
	}
	return markdown.Remarks(sentences...)
}
