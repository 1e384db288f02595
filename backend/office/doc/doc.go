// Package doc reads the documents of Word 97-2003, as [MS-DOC] describes them.
//
// They are parsed here because the libraries for this format give deleted and hidden text as if it were shown, read
// 10³ as 103, and drop ticks, comments, text boxes and page headers.
//
// A file has one long text: the body, and after it the notes, headers, comments and text boxes. All else refers to it
// by the position of a character, or by the offset of that character in the file.
package doc

import (
	"context"
	"fmt"

	"gander/backend/office/compound"
	"gander/backend/office/markdown"
	"gander/backend/office/officeart"
	"gander/backend/office/reading"
	"gander/backend/office/richtext"
)

// These are the indexes, in the file's header, of the tables that are read.
const (
	tableStyles         = 1
	tableFootnoteMarks  = 2
	tableFootnotes      = 3
	tableCommentMarks   = 4
	tableComments       = 5
	tableHeaders        = 11
	tableCharacterPages = 12
	tableParagraphPages = 13
	tableFonts          = 15
	tablePieces         = 33
	tableCommentAuthors = 36
	tableShapes         = 40
	tableHeaderShapes   = 41
	tableEndnoteMarks   = 46
	tableEndnotes       = 47
	tableDrawings       = 50
	tableChangeAuthors  = 51
	tableTextBoxes      = 56
	tableHeaderBoxes    = 58
	tableLists          = 73
	tableListUses       = 74
)

// These are the parts of the text, in their order.
const (
	partBody = iota
	partFootnotes
	partHeaders
	_
	partComments
	partEndnotes
	partTextBoxes
	partHeaderBoxes
	partEnd
)

// A reader holds what is known of the whole document.
type reader struct {
	ctx                context.Context
	main, tables, data compound.Bytes
	document           *richtext.Document

	text   []uint16
	pieces []piece
	// starts holds the position at which each part of the text begins.
	starts                       [partEnd + 1]int
	characterRuns, paragraphRuns []run
	styles                       []style
	fonts, changeAuthors         []string
	lists                        []*listUse

	// asides holds the notes and comments by the positions of their marks, shapes the drawings by theirs, and
	// textBoxes the texts by the IDs of their shapes. Each is deleted when it is read, so that none is read twice.
	asides    map[int]aside
	shapes    map[int]officeart.Record
	textBoxes map[int]passage
	pictures  officeart.Store
	// unread is how many characters may still be read, which ends passages that overlap or lie within themselves.
	unread  int
	nesting int
}

// A passage is a part of the text, from a position up to another.
type passage struct{ start, end int }

// Read returns a document's text, or the pictures that the selection asks for.
func Read(ctx context.Context, file *compound.Storage, selection reading.Selection) (reading.Content, error) {
	r, err := open(file)
	if err != nil {
		return reading.Content{}, err
	}
	r.ctx = ctx
	r.document = richtext.NewDocument(selection)
	body := r.read(passage{0, r.starts[partFootnotes]})
	r.readMargins()
	body = markdown.JoinBlocks(body, r.readLooseBoxes())
	if r.unread < 0 {
		return reading.Content{}, fmt.Errorf("%w: the parts of its text overlap", reading.ErrDamaged)
	}
	if err := ctx.Err(); err != nil {
		return reading.Content{}, err
	}
	return r.document.Text(body)
}

func open(file *compound.Storage) (*reader, error) {
	const firstOfWord97, isEncrypted, usesSecondTable = 0xC0, 0x100, 0x200
	r := &reader{main: file.Stream("WordDocument"), tables: file.Stream("0Table"), data: file.Stream("Data")}
	version, flags := r.main.Uint16(2), r.main.Uint16(10)
	switch {
	case version > 0 && version < firstOfWord97:
		return nil, fmt.Errorf("%w, that of Word 95; the user has to save a copy as .docx", reading.ErrOldFormat)
	case flags&isEncrypted != 0:
		return nil, reading.ErrLockedForGood
	case flags&usesSecondTable != 0:
		r.tables = file.Stream("1Table")
	}
	const firstLength = 0x4C
	for part := range partEnd {
		r.starts[part+1] = r.starts[part] + r.main.Uint32(firstLength+4*part)
	}
	if err := r.readPieces(); err != nil {
		return nil, err
	}
	r.unread = len(r.text)
	r.characterRuns = r.readRuns(tableCharacterPages)
	r.paragraphRuns = r.readRuns(tableParagraphPages)
	if len(r.characterRuns) == 0 || len(r.paragraphRuns) == 0 {
		return nil, fmt.Errorf("%w: its formatting is missing", reading.ErrDamaged)
	}
	r.readFonts()
	r.readStyles()
	r.readLists()
	r.changeAuthors = stringTable(r.table(tableChangeAuthors))
	r.findAsides()
	r.findShapes()
	return r, nil
}

// tableOffset returns where the header says that a table lies, and its size.
func (r *reader) tableOffset(index int) (offset, size int) {
	const first = 0x9A
	return r.main.Uint32(first + 8*index), r.main.Uint32(first + 8*index + 4)
}

func (r *reader) table(index int) compound.Bytes { return r.tables.Slice(r.tableOffset(index)) }

// An entry is some data about a passage.
type entry struct {
	passage
	data compound.Bytes
}

// entries reads a PLC, which is a list of positions and then a list of data of one size.
func entries(table compound.Bytes, dataSize int) []entry {
	list := make([]entry, max(len(table)-4, 0)/(4+dataSize))
	for i := range list {
		list[i].passage = passage{table.Uint32(4 * i), table.Uint32(4*i + 4)}
		list[i].data = table.Slice(4*(len(list)+1)+i*dataSize, dataSize)
	}
	return list
}

// cutString reads a string that begins with its length, and returns what follows it.
func cutString(data compound.Bytes) (string, compound.Bytes) {
	size := 2 * data.Uint16(0)
	return data.Slice(2, size).UTF16(), data.From(2 + size)
}

// stringTable reads an STTB of wide strings.
func stringTable(table compound.Bytes) (texts []string) {
	for rest := table.From(6); len(rest) > 0 && len(texts) < table.Uint16(2); rest = rest.From(table.Uint16(4)) {
		var text string
		text, rest = cutString(rest)
		texts = append(texts, text)
	}
	return texts
}

// at returns the zero value for an index that a list does not have.
func at[T any](list []T, index int) (found T) {
	if index >= 0 && index < len(list) {
		return list[index]
	}
	return found
}
