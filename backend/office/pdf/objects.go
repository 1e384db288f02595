package pdf

import (
	"slices"
	"strings"
	"unicode"

	"gander/backend/office/markdown"
)

// These are results of FPDFPageObj_GetType.
const (
	objectText = iota + 1
	objectPath
	objectImage
	objectShading
	objectForm
)

const (
	// maxRuleWidth is how thick a line may be, in points.
	maxRuleWidth = 3
	// maxSegments is how many segments a path may have and still be searched for ruling lines.
	maxSegments = 5000
	// maxTreeDepth bounds the nesting of a page's tags.
	maxTreeDepth = 50
)

// An object is one thing that a page draws: a run of text, a path, a picture or a shading.
type object struct {
	box
	handle int
	kind   int
	// order counts the objects that are drawn before it.
	order int
	// isNested is set if it lies in a form XObject, which may clip it, fade it or be switched off.
	isNested bool
	// isOptional is set for text in a layer, which may be switched off.
	isOptional bool
	// isReplaced is set for text whose letters the file gives apart from its glyphs, so that their places are guessed.
	isReplaced bool

	isFilled  bool
	isStroked bool
	// colour is that of its fill, or of its stroke if it has no fill.
	colour colour
	// parts holds a path's level and upright lines, and its filled rectangles.
	parts []box
	// isFreeform is set if a path has curves or slanted lines, and isCurved if it has curves.
	isFreeform bool
	isCurved   bool
	segments   int

	// description is a picture's alternative text.
	description string
	// run is set for text once one of its glyphs is read.
	run *textRun
}

type colour struct{ red, green, blue, alpha int }

func (c colour) brightness() int { return (30*c.red + 59*c.green + 11*c.blue) / 100 }
func (c colour) saturation() int { return max(c.red, c.green, c.blue) - min(c.red, c.green, c.blue) }

func (c colour) name() string {
	return markdown.Colour{R: uint8(c.red), G: uint8(c.green), B: uint8(c.blue), Known: true}.Name()
}

// isPaper reports whether the colour leaves no mark on white paper.
func (c colour) isPaper() bool {
	return min(c.red, c.green, c.blue) > 255-minContrast || c.alpha < minContrast
}

func isThin(b box) bool { return min(b.width(), b.height()) <= maxRuleWidth }

// leavesInk reports whether an object shows on white paper. Text counts only if PDFium found no glyph in it.
func (o *object) leavesInk() bool {
	switch o.kind {
	case objectText:
		return o.run == nil && o.area() > 0
	case objectPath:
		return o.isStroked || !o.colour.isPaper()
	}
	return true
}

// objects returns what the page draws, in order.
func (p *page) objects() (objects []*object) {
	var add func(handle int, toPage matrix, isNested bool)
	add = func(handle int, toPage matrix, isNested bool) {
		kind := p.call("FPDFPageObj_GetType", handle)
		if kind == objectForm {
			inner := p.matrix("FPDFPageObj_GetMatrix", handle).followedBy(toPage)
			for i := range p.call("FPDFFormObj_CountObjects", handle) {
				add(p.call("FPDFFormObj_GetObject", handle, i), inner, true)
			}
			return
		}
		o := &object{handle: handle, kind: kind, order: len(objects), isNested: isNested}
		if p.is("FPDFPageObj_GetBounds", handle, p.out, p.out+4, p.out+8, p.out+12) {
			o.box = box{p.outFloat(0), p.outFloat(1), p.outFloat(2), p.outFloat(3)}.transformed(toPage)
		}
		switch kind {
		case objectPath:
			p.readPath(o, toPage)
		case objectText:
			p.readTags(o)
		}
		objects = append(objects, o)
		checkLimit(len(objects), maxObjects)
	}
	total := p.call("FPDFPage_CountObjects", p.handle)
	checkLimit(total, maxObjects)
	for i := range total {
		add(p.call("FPDFPage_GetObject", p.handle, i), identity, false)
	}
	return objects
}

// readTags reads the marked content that a text object lies in.
//
// A tag's ActualText replaces the glyphs' own text, and can say anything. It is kept only where glyphs need it: for
// ligatures, and for scripts whose letters change their shapes.
func (p *page) readTags(o *object) {
	const longestLigature = 3
	isShaped := func(r rune) bool { return r >= 0x590 && !unicode.IsPunct(r) && !unicode.IsSpace(r) }
	for i := range p.call("FPDFPageObj_CountMarks", o.handle) {
		tag := p.call("FPDFPageObj_GetMark", o.handle, i)
		o.isOptional = o.isOptional || p.tagText("FPDFPageObjMark_GetName", tag) == "OC"
		actual := p.tagText("FPDFPageObjMark_GetParamStringValue", tag, p.key("ActualText"))
		isLigature := len(actual) <= longestLigature && !strings.ContainsFunc(actual, unicode.IsDigit)
		switch {
		case actual == "":
		case isLigature || strings.ContainsFunc(actual, isShaped):
			o.isReplaced = true
		default:
			p.call("FPDFPageObjMark_RemoveParam", o.handle, tag, p.key("ActualText"))
		}
	}
}

// readColour reads the colour of an object's fill or stroke. One that PDFium cannot give counts as grey.
func (p *page) readColour(handle int, isFilled bool) colour {
	getter := "FPDFPageObj_GetStrokeColor"
	if isFilled {
		getter = "FPDFPageObj_GetFillColor"
	}
	if !p.is(getter, handle, p.out, p.out+4, p.out+8, p.out+12) {
		return colour{128, 128, 128, 255}
	}
	return colour{p.outInt(0), p.outInt(1), p.outInt(2), p.outInt(3)}
}

func (p *page) readPath(o *object, toPage matrix) {
	// These are results of FPDFPathSegment_GetType.
	const curveTo, moveTo = 1, 2
	p.call("FPDFPath_GetDrawMode", o.handle, p.out, p.out+4)
	o.isFilled = p.outInt(0) != 0
	o.isStroked = p.outInt(1) != 0
	o.colour = p.readColour(o.handle, o.isFilled)
	if isThin(o.box) {
		o.parts = []box{o.box}
		return
	}
	o.segments = p.call("FPDFPath_CountSegments", o.handle)
	if o.segments > maxSegments {
		o.isFreeform = true
		return
	}
	toPage = p.matrix("FPDFPageObj_GetMatrix", o.handle).followedBy(toPage)
	var corners []point
	for i := range o.segments {
		segment := p.call("FPDFPath_GetPathSegment", o.handle, i)
		switch p.call("FPDFPathSegment_GetType", segment) {
		case curveTo:
			o.isFreeform = true
			o.isCurved = true
			o.parts = nil
			return
		case moveTo:
			o.addSubpath(corners)
			corners = corners[:0]
		}
		p.call("FPDFPathSegment_GetPoint", segment, p.out, p.out+4)
		corners = append(corners, toPage.apply(point{p.outFloat(0), p.outFloat(1)}))
	}
	o.addSubpath(corners)
}

// addSubpath adds the lines of a stroked subpath, and the rectangle of a filled one.
func (o *object) addSubpath(corners []point) {
	if len(corners) < 2 {
		return
	}
	whole := boxAround(corners[0], corners[0])
	var sides []box
	for i, corner := range corners[1:] {
		side := boxAround(corners[i], corner)
		whole = whole.union(side)
		sides = append(sides, side)
	}
	isSlanted := slices.ContainsFunc(sides, func(side box) bool { return min(side.width(), side.height()) > 0.7 })
	switch {
	case isThin(whole):
		o.parts = append(o.parts, whole)
		return
	case isSlanted:
		o.isFreeform = true
		return
	}
	if o.isStroked {
		o.parts = append(o.parts, sides...)
	}
	if o.isFilled {
		o.parts = append(o.parts, whole)
	}
}

// describePictures gives pictures the alternative text that the page's tags have for them.
func (p *page) describePictures(objects []*object) {
	tagged := map[int]*object{}
	for _, o := range objects {
		if o.kind == objectImage {
			if id := p.call("FPDFPageObj_GetMarkedContentID", o.handle); id >= 0 {
				tagged[id] = o
			}
		}
	}
	if len(tagged) == 0 {
		return
	}
	tree := p.call("FPDF_StructTree_GetForPage", p.handle)
	defer p.call("FPDF_StructTree_Close", tree)
	var visit func(element, depth int)
	visit = func(element, depth int) {
		if element == 0 || depth > maxTreeDepth {
			return
		}
		description := p.text("FPDF_StructElement_GetAltText", element)
		for i := range p.call("FPDF_StructElement_CountChildren", element) {
			picture := tagged[p.call("FPDF_StructElement_GetChildMarkedContentID", element, i)]
			if picture != nil {
				picture.description = description
			}
			visit(p.call("FPDF_StructElement_GetChildAtIndex", element, i), depth+1)
		}
	}
	for i := range p.call("FPDF_StructTree_CountChildren", tree) {
		visit(p.call("FPDF_StructTree_GetChildAtIndex", tree, i), 0)
	}
}
