package doc

import (
	"slices"
	"strings"

	"gander/backend/office/compound"
	"gander/backend/office/richtext"
)

// These characters stand for something other than text.
const (
	charPicture        = 0x01
	charCellEnd        = 0x07
	charShape          = 0x08
	charSectionEnd     = 0x0C
	charParagraphEnd   = 0x0D
	charFieldStart     = 0x13
	charFieldSeparator = 0x14
	charFieldEnd       = 0x15
)

// controlTexts gives the text of the other control characters that have any.
var controlTexts = map[uint16]string{0x09: "\t", 0x0B: "\n", 0x0E: "\n", 0x1E: "-"}

// maxNesting bounds text boxes within text boxes.
const maxNesting = 20

// A writer turns one passage into a story.
type writer struct {
	*reader
	story *richtext.Story
	// fields holds the fields that are open, from the outermost.
	fields []*field
}

// A field is one that is being read.
type field struct {
	richtext.Field
	code strings.Builder
	// isShown is set once the result has begun, unless that is replaced or lies in the code of another field.
	isShown, hasResult bool
	link               string
}

// read returns the text of a passage.
func (r *reader) read(p passage) string {
	p.end = min(p.end, len(r.text))
	r.unread -= max(p.end-p.start, 0)
	if r.nesting == maxNesting {
		r.unread = -1
	}
	r.nesting++
	defer func() { r.nesting-- }()
	w := writer{reader: r, story: r.document.NewStory()}
	for p.start < p.end && r.unread >= 0 && r.ctx.Err() == nil && r.document.Err() == nil {
		mark := p.end - 1
		if length := slices.IndexFunc(r.text[p.start:p.end], endsParagraph); length >= 0 {
			mark = p.start + length
		}
		w.writeParagraph(p.start, mark)
		p.start = mark + 1
	}
	if slices.ContainsFunc(w.fields, func(f *field) bool { return !f.isShown }) {
		r.document.Remark("A field in it has no end, so some text after that is left out.")
	}
	return w.story.String()
}

func endsParagraph(unit uint16) bool {
	return unit == charParagraphEnd || unit == charCellEnd || unit == charSectionEnd
}

func (w *writer) writeParagraph(start, mark int) {
	p := w.paragraphAt(mark)
	var last characters
	for start <= mark {
		var end int
		last, end = w.charactersAt(start, p.style)
		end = min(end, mark+1)
		w.writeRun(passage{start, end}, last)
		start = end
	}
	if p.endsRow {
		w.story.EndRow(p.Depth, p.cells)
		return
	}
	// A paragraph that is deleted or hidden takes no number, and neither does a page break within one.
	if !last.isDeleted && !last.Hidden && w.text[mark] != charSectionEnd {
		p.Label = at(w.lists, p.list-1).nextLabel(p.Level)
	}
	if w.text[mark] == charCellEnd || p.endsNestedCell {
		w.story.EndCell(p.Paragraph)
	} else {
		w.story.EndParagraph(p.Paragraph)
	}
}

// writeRun writes characters that share their formatting.
func (w *writer) writeRun(p passage, c characters) {
	for position := p.start; position < p.end; position++ {
		_, hasAside := w.asides[position]
		unit := w.text[position]
		if unit >= ' ' && !hasAside {
			continue
		}
		w.writeText(w.text[p.start:position], c)
		p.start = position + 1
		if hasAside {
			w.writeAside(position, c)
		} else {
			w.writeControl(position, c)
		}
	}
	w.writeText(w.text[p.start:p.end], c)
}

// innermost returns the field that the text lies in. Outside any, it is one that shows its text.
func (w *writer) innermost() *field {
	if len(w.fields) == 0 {
		return &field{isShown: true, hasResult: true}
	}
	return w.fields[len(w.fields)-1]
}

func (w *writer) writeText(units []uint16, c characters) {
	text := compound.Text(units)
	if c.symbol != "" {
		text, c.Font = strings.Repeat(c.symbol, len(units)), ""
	}
	if f := w.innermost(); f.isShown {
		c.Link = f.link
		w.story.Write(text, c.Style)
	} else if !f.hasResult {
		f.code.WriteString(text)
	}
}

func (w *writer) writeControl(position int, c characters) {
	f := w.innermost()
	switch unit := w.text[position]; {
	case unit == charFieldStart:
		w.fields = append(w.fields, &field{link: f.link})
	case unit == charFieldSeparator && !f.hasResult:
		w.beginResult(c)
	case unit == charFieldEnd && len(w.fields) > 0:
		if !f.hasResult {
			w.beginResult(c)
		}
		w.fields = w.fields[:len(w.fields)-1]
	case unit == charPicture && c.isFieldData:
		f.readForm(w.data.From(c.dataOffset))
	case !f.isShown:
	case unit == charPicture:
		w.story.Mark(w.inlinePicture(c.dataOffset), c.Style)
	case unit == charShape:
		w.writeShape(position, c)
	default:
		c.Font = ""
		w.story.Write(controlTexts[unit], c.Style)
	}
}

// beginResult acts on the code of the innermost field, which has ended.
func (w *writer) beginResult(c characters) {
	f := w.innermost()
	f.Instruction, f.hasResult = f.code.String(), true
	if len(w.fields) > 1 && !w.fields[len(w.fields)-2].isShown {
		return
	}
	if link := f.Link(); link != "" {
		f.link = link
	}
	value := f.Value()
	f.isShown = value == ""
	// Word hides the marks of some fields whose results it shows.
	c.Hidden = false
	w.story.Mark(value, c.Style)
	if kind, _, _ := strings.Cut(strings.TrimSpace(f.Instruction), " "); kind == "EMBED" || kind == "CONTROL" {
		w.story.Mark(richtext.ObjectMark, c.Style)
	}
}

// readForm reads the state of a form's box or list (an FFData). Other fields have other data.
func (f *field) readForm(data compound.Bytes) {
	const version, textsBeforeChoices = 0xFFFFFFFF, 5
	data = data.Slice(0, data.Uint32(0)).From(data.Uint16(4))
	if data.Uint32(0) != version || !strings.HasPrefix(strings.TrimSpace(f.code.String()), "FORM") {
		return
	}
	f.Kind, f.State = richtext.FormKind(data.Uint8(4)&3), data.Uint8(4)>>2&0x1F
	// Each text here ends in a zero.
	skipText := func(data compound.Bytes) compound.Bytes { return data.From(4 + 2*data.Uint16(0)) }
	rest := skipText(data.From(10))
	f.Default = rest.Uint16(0)
	rest = rest.From(2)
	for range textsBeforeChoices {
		rest = skipText(rest)
	}
	if f.Kind == richtext.FormList {
		f.Choices = stringTable(rest)
	}
}
