// Package rtf reads the Rich Text Format.
//
// It is parsed here because the libraries for it give deleted and hidden text as if it were shown, read 10³ as 103,
// and drop ticks, comments and page headers.
package rtf

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"strings"

	"gander/backend/office/codepage"
	"gander/backend/office/compound"
	"gander/backend/office/ooxml"
	"gander/backend/office/reading"
	"gander/backend/office/richtext"
)

// Signature begins every RTF file.
const Signature = `{\rtf`

const maxNesting = 500

// Read returns a document's text, or the pictures that the selection asks for.
func Read(ctx context.Context, data []byte, selection reading.Selection) (reading.Content, error) {
	r := newReader(ctx, data, selection)
	story := r.document.NewStory()
	if err := r.readAll(state{story: story}); err != nil {
		return reading.Content{}, err
	}
	return r.document.Text(story.String())
}

// WrapsHTML reports whether the RTF is a mail that Outlook made from HTML, and has kept the HTML in.
func WrapsHTML(data []byte) bool {
	return bytes.Contains(data[:min(len(data), 256)], []byte(`\fromhtml1`))
}

// UnwrapHTML returns the HTML in such a mail, as [MS-OXRTFEX] describes.
func UnwrapHTML(ctx context.Context, data []byte) (string, error) {
	r := newReader(ctx, data, reading.Selection{})
	r.isUnwrapping = true
	var page strings.Builder
	err := r.readAll(state{story: r.document.NewStory(), plain: &page})
	return page.String(), err
}

// A reader holds what is known of the whole document.
type reader struct {
	ctx context.Context
	lexer
	err          error
	nesting      int
	isUnwrapping bool
	document     *richtext.Document

	codePage, defaultFont int
	fonts                 map[int]font
	// colours holds the names of the colour table, and authors those who made tracked changes.
	colours, authors []string
	headingStyles    map[int]int

	// bytes and units hold text that is not yet decoded, since one character may take several tokens.
	bytes []byte
	units []uint16
	// label is the number or bullet of the current paragraph.
	label         string
	commentAuthor string
	// cell is the layout that is being defined. The rows' layouts are kept apart for nested tables.
	cell           richtext.CellLayout
	row, nestedRow []richtext.CellLayout
}

// A state is what a group inherits from the one around it, and may change for itself.
type state struct {
	story *richtext.Story
	// plain takes the text in place of the story, where it is a name or a code.
	plain *strings.Builder

	style     richtext.Style
	paragraph richtext.Paragraph
	font      int
	// standIns is how many characters follow a Unicode character for readers that know none.
	standIns               int
	isInserted, isDeleted  bool
	insertedBy, deletedBy  int
	isRTFOnly, isNestedRow bool

	field *richtext.Field
	shape *shape
}

func newReader(ctx context.Context, data []byte, selection reading.Selection) *reader {
	return &reader{
		ctx:           ctx,
		lexer:         lexer{rest: data},
		document:      richtext.NewDocument(selection),
		codePage:      codepage.Western,
		fonts:         map[int]font{},
		headingStyles: map[int]int{},
	}
}

func (r *reader) readAll(s state) error {
	s.standIns, s.font = 1, unsetFont
	r.takeWhile(func(c byte) bool { return c != '{' })
	r.next()
	r.readGroup(s)
	// Some programs close one group too many, and Word reads on.
	r.rest = r.rest[:bytes.LastIndexByte(r.rest, '}')+1]
	for r.err == nil && len(r.rest) > 0 {
		r.readGroup(s)
	}
	return r.err
}

// readGroup reads up to the brace that closes the current group.
func (r *reader) readGroup(s state) {
	r.nesting++
	defer func() { r.nesting-- }()
	if r.nesting > maxNesting {
		r.err = fmt.Errorf("%w: its groups are nested more than %d deep", reading.ErrTooLarge, maxNesting)
	}
	r.err = cmp.Or(r.err, r.ctx.Err(), r.document.Err())
	for isOptional := false; r.err == nil; {
		t := r.next()
		if r.buffer(t, s) {
			continue
		}
		r.flush(s)
		switch {
		case t.kind == tokenEnd:
			r.err = compound.CutShort("text")
		case t.kind == tokenClose:
			return
		case t.kind == tokenOpen:
			r.readGroup(s)
		case t.word == "*":
			isOptional = true
		case r.readDestination(t.word, s):
			return
		case isOptional && !transparent[t.word]:
			r.skipGroup(nil)
			return
		default:
			isOptional = false
			r.apply(t, &s)
		}
	}
}

// skipGroup passes over the rest of the current group. It shows each token to visit, unless that is nil.
func (r *reader) skipGroup(visit func(token)) {
	for depth := 1; depth > 0 && r.err == nil; {
		t := r.next()
		switch t.kind {
		case tokenEnd:
			r.err = compound.CutShort("text")
		case tokenOpen:
			depth++
		case tokenClose:
			depth--
		}
		if visit != nil {
			visit(t)
		}
	}
}

// buffer keeps a token that is text, and reports whether it was.
func (r *reader) buffer(t token, s state) bool {
	switch {
	case t.kind == tokenText:
		if len(r.units) > 0 {
			r.flush(s)
		}
		r.bytes = append(r.bytes, t.data...)
	case t.word == "u":
		if len(r.bytes) > 0 {
			r.flush(s)
		}
		r.units = append(r.units, uint16(t.number))
		r.toSkip = s.standIns
	default:
		return false
	}
	return true
}

func (r *reader) flush(s state) {
	if len(r.bytes)+len(r.units) == 0 {
		return
	}
	current := r.fontOf(s)
	if current.isSymbols {
		r.units = append(r.units, compound.Bytes(r.bytes).Units(false)...)
		r.bytes = nil
	}
	s.style.Font = current.name
	r.write(compound.Text(r.units)+codepage.Decode(r.bytes, cmp.Or(current.codePage, r.codePage)), s)
	r.bytes, r.units = r.bytes[:0], r.units[:0]
}

func (r *reader) write(text string, s state) {
	switch {
	case s.isRTFOnly:
	case s.plain != nil:
		s.plain.WriteString(ooxml.DecodeSymbols(s.style.Font, text))
	default:
		s.story.Write(text, r.styleOf(s))
	}
}

// readPlain returns the rest of the current group as text with no marks.
func (r *reader) readPlain(s state) string {
	s.plain = &strings.Builder{}
	r.readGroup(s)
	return s.plain.String()
}

// readStory returns the rest of the current group as a text of its own.
func (r *reader) readStory(s state) string {
	label, row := r.label, r.row
	r.label, r.row = "", nil
	story := r.document.NewStory()
	r.readGroup(state{story: story, standIns: s.standIns, font: unsetFont})
	r.label, r.row = label, row
	return story.String()
}
