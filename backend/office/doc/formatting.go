package doc

import (
	"cmp"
	"iter"
	"strings"

	"gander/backend/office/compound"
	"gander/backend/office/markdown"
	"gander/backend/office/ooxml"
	"gander/backend/office/richtext"
)

// These are the codes of the changes to formatting (sprms) that are read.
const (
	sprmDeleted        = 0x0800
	sprmInserted       = 0x0801
	sprmIsFieldData    = 0x0806
	sprmBold           = 0x0835
	sprmItalic         = 0x0836
	sprmStruck         = 0x0837
	sprmHidden         = 0x083C
	sprmHighlight      = 0x2A0C
	sprmUnderline      = 0x2A3E
	sprmColourIndex    = 0x2A42
	sprmScript         = 0x2A48
	sprmDoubleStruck   = 0x2A53
	sprmInsertedBy     = 0x4804
	sprmShift          = 0x4845
	sprmDeletedBy      = 0x4863
	sprmCharacterStyle = 0x4A30
	sprmFont           = 0x4A4F
	sprmColour         = 0x6870
	sprmDataOffset     = 0x6A03
	sprmSymbol         = 0x6A09
	sprmShading        = 0xCA71

	sprmInTable        = 0x2416
	sprmEndsRow        = 0x2417
	sprmEndsNestedCell = 0x244B
	sprmEndsNestedRow  = 0x244C
	sprmListLevel      = 0x260A
	sprmOutlineLevel   = 0x2640
	sprmList           = 0x460B
	sprmTableInData    = 0x646B
	sprmMoreInData     = 0x6646
	sprmTableDepth     = 0x6649
	sprmCells          = 0xD608
	sprmCellShades     = 0xD612
)

// eachChange yields the code and the operand of each change. The code's top bits give the operand's size.
func eachChange(changes compound.Bytes) iter.Seq2[int, compound.Bytes] {
	return func(yield func(int, compound.Bytes) bool) {
		for rest := changes; len(rest) > 2; {
			code := rest.Uint16(0)
			start, size := 2, [...]int{1, 1, 2, 4, 2, 2, 0, 3}[code>>13]
			if code == sprmCells {
				start, size = 4, max(rest.Uint16(2)-1, 0)
			} else if size == 0 {
				start, size = 3, rest.Uint8(2)
			}
			if !yield(code, rest.Slice(start, size)) {
				return
			}
			rest = rest.From(start + size)
		}
	}
}

// A style holds what it changes, after what the styles that it is based on do.
type style struct {
	paragraph  paragraph
	characters characters
	// characterChanges are kept for a style of characters, which applies on top of its paragraph's.
	characterChanges []compound.Bytes
}

// A savedStyle is a style as the file has it.
type savedStyle struct {
	base, heading         int
	paragraph, characters compound.Bytes
}

func (r *reader) readStyles() {
	const maxBases, maxStyles = 12, 4095
	table := r.table(tableStyles)
	var saved []savedStyle
	rest := table.From(2 + table.Uint16(0))
	for ; len(rest) > 0 && len(saved) < min(table.Uint16(2), maxStyles); rest = rest.From(2 + rest.Uint16(0)) {
		saved = append(saved, parseStyle(rest.Slice(2, rest.Uint16(0)), table.Uint16(4)))
	}
	styles := make([]style, len(saved))
	for i := range styles {
		var chain []savedStyle
		for index := i; index < len(saved) && len(chain) < maxBases; index = saved[index].base {
			chain = append([]savedStyle{saved[index]}, chain...)
		}
		for _, s := range chain {
			styles[i].paragraph.apply(s.paragraph, nil)
			r.applyToCharacters(&styles[i].characters, s.characters)
			styles[i].characterChanges = append(styles[i].characterChanges, s.characters)
		}
		if saved[i].heading > 0 {
			styles[i].paragraph.Heading = saved[i].heading
		}
	}
	r.styles = styles
}

func parseStyle(data compound.Bytes, fixedSize int) savedStyle {
	const ofParagraphs, ofCharacters, lastHeading, title, noBase = 1, 2, 9, 62, 0xFFF
	if len(data) == 0 {
		return savedStyle{base: noBase}
	}
	s := savedStyle{base: data.Uint16(2) >> 4}
	if builtIn := data.Uint16(0) & 0xFFF; builtIn <= lastHeading {
		s.heading = builtIn
	} else if builtIn == title {
		s.heading = 1
	}
	_, rest := cutString(data.From(fixedSize))
	rest = rest.From(2)
	switch size := rest.Uint16(0); data.Uint16(2) & 0xF {
	case ofParagraphs:
		s.paragraph = rest.Slice(4, size-2)
		rest = rest.From(2 + size + size%2)
		s.characters = rest.Slice(2, rest.Uint16(0))
	case ofCharacters:
		s.characters = rest.Slice(2, size)
	}
	return s
}

func (r *reader) readFonts() {
	const nameOffset = 39
	for rest := r.table(tableFonts).From(4); len(rest) > 0; rest = rest.From(1 + rest.Uint8(0)) {
		name, _, _ := strings.Cut(rest.Slice(1, rest.Uint8(0)).From(nameOffset).UTF16(), "\x00")
		r.fonts = append(r.fonts, name)
	}
}

// characters is the formatting of a run of text.
type characters struct {
	richtext.Style
	isInserted, isDeleted, isFieldData bool
	insertedBy, deletedBy, font        int
	// dataOffset is where a picture or a field's data lies in the stream "Data".
	dataOffset int
	// symbol is what is shown in place of each character, if it is not empty.
	symbol string
}

// indexedColours are the colours of Word's first palette.
var indexedColours = []string{
	"", "black", "blue", "turquoise", "green", "pink", "red", "yellow", "white", "blue", "turquoise", "green",
	"purple", "red", "yellow", "grey", "grey",
}

// colourName reads a COLORREF, whose fourth byte is set for the automatic colour.
func colourName(data compound.Bytes) string {
	if len(data) < 4 || data[3] != 0 {
		return ""
	}
	return markdown.Colour{R: data[0], G: data[1], B: data[2], Known: true}.Name()
}

func (r *reader) applyToCharacters(c *characters, changes compound.Bytes) {
	// leastShift is how many half points text must be moved to count as raised or lowered.
	const leastShift = 4
	for code, operand := range eachChange(changes) {
		if flag := c.flag(code); flag != nil {
			toggle(flag, operand.Uint8(0))
			continue
		}
		switch number := operand.Uint32(0); code {
		case sprmUnderline:
			c.Underlined = number != 0
		case sprmDoubleStruck:
			c.Struck = c.Struck || number == 1
		case sprmScript:
			c.Raised, c.Lowered = number == 1, number == 2
		case sprmShift:
			c.Raised = c.Raised || operand.Int16(0) >= leastShift
			c.Lowered = c.Lowered || operand.Int16(0) <= -leastShift
		case sprmHighlight:
			c.Highlight = at(indexedColours, number)
		case sprmShading:
			c.Highlight = cmp.Or(c.Highlight, colourName(operand.Slice(4, 4)))
		case sprmColourIndex:
			c.Colour = at(indexedColours, number)
		case sprmColour:
			c.Colour = colourName(operand)
		case sprmInsertedBy:
			c.insertedBy = number
		case sprmDeletedBy:
			c.deletedBy = number
		case sprmFont:
			c.font = number + 1
		case sprmDataOffset:
			c.dataOffset = number
		case sprmSymbol:
			c.symbol = ooxml.DecodeSymbols(at(r.fonts, operand.Uint16(0)), operand.From(2).UTF16())
		}
	}
}

// flag returns the property that a code switches on or off, or nil.
func (c *characters) flag(code int) *bool {
	switch code {
	case sprmBold:
		return &c.Bold
	case sprmItalic:
		return &c.Italic
	case sprmStruck:
		return &c.Struck
	case sprmHidden:
		return &c.Hidden
	case sprmInserted:
		return &c.isInserted
	case sprmDeleted:
		return &c.isDeleted
	case sprmIsFieldData:
		return &c.isFieldData
	}
	return nil
}

func toggle(flag *bool, operand int) {
	const asInStyle, unlikeStyle = 0x80, 0x81
	if operand == unlikeStyle {
		*flag = !*flag
	} else if operand != asInStyle {
		*flag = operand != 0
	}
}

// charactersAt returns the formatting at a position in a paragraph of a style, and up to where it holds.
func (r *reader) charactersAt(position, paragraphStyle int) (_ characters, end int) {
	found, end := r.runAt(r.characterRuns, position)
	c := at(r.styles, paragraphStyle).characters
	for code, operand := range eachChange(found.changes) {
		if code == sprmCharacterStyle {
			for _, changes := range at(r.styles, operand.Uint16(0)).characterChanges {
				r.applyToCharacters(&c, changes)
			}
			break
		}
	}
	r.applyToCharacters(&c, found.changes)
	c.Font = at(r.fonts, c.font-1)
	if c.isInserted {
		c.Added = markdown.By("Inserted", at(r.changeAuthors, c.insertedBy))
	}
	if c.isDeleted {
		c.Removed = markdown.By("Deleted", at(r.changeAuthors, c.deletedBy))
	}
	return c, end
}

// paragraph is the formatting of a paragraph. The mark that ends a row of a table is a paragraph too.
type paragraph struct {
	richtext.Paragraph
	style, list             int
	endsRow, endsNestedCell bool
	cells                   []richtext.CellLayout
}

// paragraphAt returns the formatting of the paragraph whose mark is at a position.
func (r *reader) paragraphAt(position int) paragraph {
	found, _ := r.runAt(r.paragraphRuns, position)
	p := at(r.styles, found.style).paragraph
	p.style, p.cells = found.style, nil
	p.apply(found.changes, r.data)
	return p
}

// apply makes changes, of which long ones lie in the stream "Data".
func (p *paragraph) apply(changes, data compound.Bytes) {
	for code, operand := range eachChange(changes) {
		switch number := operand.Uint32(0); code {
		case sprmMoreInData, sprmTableInData:
			p.apply(data.Slice(number+2, data.Uint16(number)), nil)
		case sprmInTable:
			p.Depth = max(p.Depth, number&1)
		case sprmTableDepth:
			p.Depth = number
		case sprmEndsRow, sprmEndsNestedRow:
			p.endsRow = number != 0
		case sprmEndsNestedCell:
			p.endsNestedCell = number != 0
		case sprmList:
			p.list = number
		case sprmListLevel:
			p.Level = number
		case sprmOutlineLevel:
			// The level 9 is that of body text.
			p.Heading = (number + 1) % 10
		case sprmCells:
			p.cells = cellLayouts(operand)
		case sprmCellShades:
			for i := range p.cells {
				p.cells[i].Shade = colourName(operand.Slice(10*i+4, 4))
			}
		}
	}
}

func cellLayouts(operand compound.Bytes) []richtext.CellLayout {
	const cellSize, continuesAbove = 20, 1
	cells := make([]richtext.CellLayout, operand.Uint8(0))
	for i := range cells {
		cells[i].Right = operand.Int16(3 + 2*i)
		cells[i].IsMergedUp = operand.Uint16(3+2*len(cells)+i*cellSize)>>5&3 == continuesAbove
	}
	return cells
}
