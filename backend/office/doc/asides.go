package doc

import (
	"maps"
	"slices"
	"strconv"

	"gander/backend/office/markdown"
	"gander/backend/office/officeart"
	"gander/backend/office/richtext"
)

// An aside is a footnote, an endnote or a comment.
type aside struct {
	passage
	isComment bool
	author    string
}

// within returns a passage whose positions count from the start of a part as one of the whole text.
func (r *reader) within(part int, p passage) passage {
	return passage{r.starts[part] + p.start, min(r.starts[part]+p.end, r.starts[part+1])}
}

func (r *reader) findAsides() {
	const authorOffset = 20
	var authors []string
	for rest := r.table(tableCommentAuthors); len(rest) > 0; {
		var author string
		author, rest = cutString(rest)
		authors = append(authors, author)
	}
	r.asides = map[int]aside{}
	for _, kind := range []struct{ part, marks, markSize, texts int }{
		{partFootnotes, tableFootnoteMarks, 2, tableFootnotes},
		{partEndnotes, tableEndnoteMarks, 2, tableEndnotes},
		{partComments, tableCommentMarks, 30, tableComments},
	} {
		texts := entries(r.table(kind.texts), 0)
		for i, mark := range entries(r.table(kind.marks), kind.markSize) {
			r.asides[mark.start] = aside{
				passage:   r.within(kind.part, at(texts, i).passage),
				isComment: kind.part == partComments,
				author:    at(authors, mark.data.Uint16(authorOffset)),
			}
		}
	}
}

func (w *writer) writeAside(position int, c characters) {
	found := w.asides[position]
	delete(w.asides, position)
	if found.isComment {
		comment := markdown.Comment{Author: found.author, Text: w.read(found.passage)}
		w.story.Mark(comment.String(), richtext.Style{})
	} else if !c.Hidden {
		w.story.Mark(w.document.Footnote(w.read(found.passage)), c.Style)
	}
}

// readMargins reads the headers and footers, of which each section has six. The first six texts are rules above notes.
func (r *reader) readMargins() {
	kinds := []string{"header", "header", "footer", "footer", "header", "footer"}
	for i, e := range entries(r.table(tableHeaders), 0) {
		if i >= len(kinds) {
			r.document.Margin(kinds[i%len(kinds)], r.read(r.within(partHeaders, e.passage)))
		}
	}
}

func idOf(shape officeart.Record) int { return shape.Child(officeart.TypeShapeID).Data.Uint32(0) }

func (r *reader) findShapes() {
	const anchorSize, boxSize, boxShapeOffset = 26, 22, 14
	table := r.table(tableDrawings)
	shared := officeart.At(table, 0)
	stored := shared.Child(officeart.TypePictureStore).All(officeart.TypeStoredPicture)
	r.pictures = officeart.Store{Entries: stored, Stream: r.main}
	// A byte stands before each drawing. A group has the ID of its first shape.
	byID := map[int]officeart.Record{}
	for rest := table.From(officeart.HeaderSize + len(shared.Data)); len(rest) > 0; {
		drawing := officeart.At(rest, 1)
		for _, member := range drawing.Child(officeart.TypeGroup).Children() {
			byID[idOf(at(member.Shapes(), 0))] = member
		}
		rest = rest.From(1 + officeart.HeaderSize + len(drawing.Data))
	}
	r.shapes = map[int]officeart.Record{}
	for part, anchors := range map[int]int{partBody: tableShapes, partHeaders: tableHeaderShapes} {
		for _, anchor := range entries(r.table(anchors), anchorSize) {
			r.shapes[r.starts[part]+anchor.start] = byID[anchor.data.Uint32(0)]
			delete(byID, anchor.data.Uint32(0))
		}
	}
	r.textBoxes = map[int]passage{}
	for part, boxes := range map[int]int{partTextBoxes: tableTextBoxes, partHeaderBoxes: tableHeaderBoxes} {
		list := entries(r.table(boxes), boxSize)
		// The last entry is a spare.
		for _, box := range list[:max(len(list)-1, 0)] {
			r.textBoxes[box.data.Uint32(boxShapeOffset)] = r.within(part, box.passage)
		}
	}
}

// writeShape writes the pictures and texts of a floating shape or group.
func (w *writer) writeShape(position int, c characters) {
	shapes := w.shapes[position].Shapes()
	delete(w.shapes, position)
	isShown := false
	for _, shape := range shapes {
		box := w.textBoxes[idOf(shape)]
		delete(w.textBoxes, idOf(shape))
		text := markdown.JoinBlocks(shape.TextProperty(officeart.PropertyWordArt), w.read(box))
		if shape.IsHidden() || c.Hidden {
			w.story.Write(text, richtext.Style{Hidden: true})
			continue
		}
		picture := w.pictures.Mark(w.document, shape)
		w.story.Mark(picture, c.Style)
		w.story.Anchor(richtext.TextBox(text))
		isShown = isShown || text != "" || picture != ""
	}
	if !isShown {
		w.story.Mark(richtext.DrawingMark, c.Style)
	}
}

// readLooseBoxes returns the text boxes whose shapes were not met in the text.
func (r *reader) readLooseBoxes() string {
	var boxes []string
	for _, id := range slices.Sorted(maps.Keys(r.textBoxes)) {
		boxes = append(boxes, richtext.TextBox(r.read(r.textBoxes[id])))
	}
	return markdown.JoinBlocks(boxes...)
}

// inlinePicture returns the mark of the picture at an offset of the stream "Data".
func (r *reader) inlinePicture(offset int) string {
	const hasFileName = 0x66
	data := r.data.Slice(offset, r.data.Uint32(offset))
	start := data.Uint16(4)
	if data.Uint16(6) == hasFileName {
		start += 1 + data.Uint8(start)
	}
	shape := officeart.At(data, start)
	stored := officeart.At(data, start+officeart.HeaderSize+len(shape.Data))
	if shape.Type != officeart.TypeShape || !r.document.Spend(len(shape.Data)) {
		return ""
	}
	if stored.Type != officeart.TypeStoredPicture {
		return markdown.PictureMark(shape.Description())
	}
	load := func() ([]byte, error) { return r.pictures.Load(stored) }
	return r.document.Picture("inline "+strconv.Itoa(offset), shape.Description(), load)
}
