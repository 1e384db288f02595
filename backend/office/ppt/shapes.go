package ppt

import (
	"cmp"
	"slices"

	"gander/backend/office/markdown"
	"gander/backend/office/officeart"
	"gander/backend/office/richtext"
)

// drawing returns the text of all shapes on a page, and counts those that have none.
func (r *reader) drawing(object officeart.Record, p page) string {
	r.plainShapes = nil
	text := r.group(object.Child(typeDrawing, officeart.TypeDrawing, officeart.TypeGroup), p, 0)
	return markdown.JoinBlocks(text, markdown.Shapes(r.plainShapes))
}

// group returns the text of a group, whose first shape describes the group itself.
func (r *reader) group(group officeart.Record, p page, nesting int) string {
	if flags, _ := group.Child(officeart.TypeShape).Property(officeart.PropertyIsTable); flags&1 != 0 {
		return r.table(group, p)
	}
	var blocks []string
	for _, member := range group.Children() {
		if member.Type == officeart.TypeShape {
			blocks = append(blocks, r.shape(member, p))
		} else if member.Type == officeart.TypeGroup && nesting < officeart.MaxNesting {
			blocks = append(blocks, r.group(member, p, nesting+1))
		}
	}
	return markdown.JoinBlocks(blocks...)
}

func (r *reader) shape(shape officeart.Record, p page) string {
	box := shape.Child(officeart.TypeClientText)
	records := box.Children()
	if reference := box.Child(typeOutlineRef); reference.Type != 0 && reference.Data.Uint32(0) < len(p.outline) {
		// A text belongs to one shape, so a damaged file cannot multiply it.
		records, p.outline[reference.Data.Uint32(0)] = p.outline[reference.Data.Uint32(0)], nil
	}
	text := markdown.JoinBlocks(shape.TextProperty(officeart.PropertyWordArt), r.text(records, numberingsOf(shape)))
	if shape.IsHidden() {
		if text != "" {
			r.document.Remark(markdown.HiddenRemark)
		}
		return ""
	}
	object := ""
	if shape.Child(officeart.TypeClientData, typeObjectRef).Type != 0 {
		object = richtext.ObjectMark
	}
	shown := markdown.JoinBlocks(object, r.pictures.Mark(r.document, shape), text)
	isPlaceholder := shape.Child(officeart.TypeClientData, typePlaceholder).Type != 0
	if shown == "" && !isPlaceholder && shape.Kind() != "" {
		r.plainShapes = append(r.plainShapes, cmp.Or(markdown.OneLine(shape.Description()), shape.Kind()))
	}
	return shown
}

// A cell is a shape of a table.
type cell struct {
	left, top, right, bottom int
	text                     string
}

// table finds the rows and columns by where the cells begin. The table's rules are shapes with no width or height.
func (r *reader) table(group officeart.Record, p page) string {
	var cells []cell
	var lefts, tops []int
	for _, shape := range group.Shapes() {
		anchor := shape.Child(officeart.TypeChildAnchor).Data
		c := cell{left: anchor.Int32(0), top: anchor.Int32(4), right: anchor.Int32(8), bottom: anchor.Int32(12)}
		isCell := c.right > c.left && c.bottom > c.top && shape.Child(officeart.TypeClientText).Type != 0
		if isCell {
			c.text = r.shape(shape, p)
			cells = append(cells, c)
			lefts = append(lefts, c.left)
			tops = append(tops, c.top)
		}
	}
	slices.Sort(lefts)
	slices.Sort(tops)
	lefts, tops = slices.Compact(lefts), slices.Compact(tops)
	slices.SortStableFunc(cells, func(a, b cell) int { return cmp.Or(a.top-b.top, a.left-b.left) })
	grid := r.document.NewGrid()
	for i, c := range cells {
		if i == 0 || c.top != cells[i-1].top {
			grid.AddRow()
		}
		grid.AddCell(markdown.Cell{Text: c.text}, span(lefts, c.left, c.right), span(tops, c.top, c.bottom))
	}
	return grid.String()
}

// span counts the columns or rows that begin within a cell. Edges may be off by one through rounding.
func span(starts []int, from, to int) int {
	first, _ := slices.BinarySearch(starts, from)
	end, _ := slices.BinarySearch(starts, to-1)
	return end - first
}
