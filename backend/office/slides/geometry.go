package slides

import (
	"cmp"
	"math"
	"slices"

	"gander/backend/office/ooxml"
)

// A box is the place of a shape on its slide. It is empty if that is not known.
type box struct{ left, top, right, bottom float64 }

func boxOf(xfrm *ooxml.Element) box { return boxAt(xfrm.Child("off"), xfrm.Child("ext")) }

func boxAt(offset, extent *ooxml.Element) box {
	left := float64(offset.IntAttr("x", 0))
	top := float64(offset.IntAttr("y", 0))
	return box{
		left:   left,
		top:    top,
		right:  left + float64(extent.IntAttr("cx", 0)),
		bottom: top + float64(extent.IntAttr("cy", 0)),
	}
}

func (b box) isEmpty() bool { return b.right <= b.left || b.bottom <= b.top }

func (b box) overlaps(other box) bool {
	return b.left < other.right && other.left < b.right && b.top < other.bottom && other.top < b.bottom
}

func (b box) holds(other box) bool {
	return b.left <= other.left && other.right <= b.right && b.top <= other.top && other.bottom <= b.bottom
}

func (b box) holdsCentreOf(other box) bool {
	x := (other.left + other.right) / 2
	y := (other.top + other.bottom) / 2
	return b.left <= x && x <= b.right && b.top <= y && y <= b.bottom
}

// A transform takes the coordinates within a group to those of the slide.
type transform struct{ scaleX, scaleY, shiftX, shiftY float64 }

var unmoved = transform{scaleX: 1, scaleY: 1}

func (t transform) apply(b box) box {
	return box{
		left:   b.left*t.scaleX + t.shiftX,
		top:    b.top*t.scaleY + t.shiftY,
		right:  b.right*t.scaleX + t.shiftX,
		bottom: b.bottom*t.scaleY + t.shiftY,
	}
}

// within returns the transform for the shapes of an inner group.
func (t transform) within(xfrm *ooxml.Element) transform {
	outer := t.apply(boxOf(xfrm))
	inner := boxAt(xfrm.Child("chOff"), xfrm.Child("chExt"))
	if inner.isEmpty() {
		return t
	}
	scaleX := (outer.right - outer.left) / (inner.right - inner.left)
	scaleY := (outer.bottom - outer.top) / (inner.bottom - inner.top)
	return transform{
		scaleX: scaleX,
		scaleY: scaleY,
		shiftX: outer.left - inner.left*scaleX,
		shiftY: outer.top - inner.top*scaleY,
	}
}

// A block is the text of a shape, with its place.
type block struct {
	text string
	box  box
}

// inReadingOrder returns the texts of blocks from the top, and from the left. The order in which they are saved is that
// in which they were added, which a person cannot see.
func inReadingOrder(blocks []block) (texts []string) {
	hasNoPlace := func(b block) bool { return b.box == (box{}) }
	if len(blocks) <= maxCompared && !slices.ContainsFunc(blocks, hasNoPlace) {
		sortByPlace(blocks)
	}
	for _, b := range blocks {
		texts = append(texts, b.text)
	}
	return texts
}

// sortByPlace cuts blocks in two at the widest gap between them, and sorts each side. So a heading stays with the text
// below it in its column. Many rows are read as rows, as those of a table are.
func sortByPlace(blocks []block) {
	const mostRowsInColumn = 3
	if len(blocks) < 2 {
		return
	}
	byColumn := slices.Clone(blocks)
	column := widestGap(byColumn, func(b box) (float64, float64) { return b.left, b.right })
	cut := widestGap(blocks, func(b box) (float64, float64) { return b.top, b.bottom })
	if column.width > cut.width && cut.count < mostRowsInColumn {
		copy(blocks, byColumn)
		cut = column
	}
	if cut.count > 0 {
		sortByPlace(blocks[:cut.index])
		sortByPlace(blocks[cut.index:])
	}
}

// A gap is the widest of count empty strips between blocks. It comes before the block at index.
type gap struct {
	index, count int
	width        float64
}

// widestGap sorts blocks along an axis, and finds the gaps that none of them crosses.
func widestGap(blocks []block, extent func(box) (start, end float64)) (widest gap) {
	// Text boxes are larger than their text, and often overlap a little.
	inner := func(b block) (start, end float64) {
		start, end = extent(b.box)
		margin := min((end-start)/10, 100_000)
		return start + margin, end - margin
	}
	slices.SortStableFunc(blocks, func(a, b block) int {
		startA, _ := extent(a.box)
		startB, _ := extent(b.box)
		return cmp.Compare(startA, startB)
	})
	reach := math.Inf(-1)
	for i, b := range blocks {
		start, end := inner(b)
		if width := start - reach; i > 0 && width > 0 {
			widest.count++
			if width > widest.width {
				widest.index = i
				widest.width = width
			}
		}
		reach = max(reach, end)
	}
	return widest
}
