package pdf

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode/utf16"

	"github.com/tetratelabs/wazero/api"

	"gander/backend/office/markdown"
)

// These are results of FPDFAnnot_GetSubtype.
const (
	annotationText       = 1
	annotationLink       = 2
	annotationFreeText   = 3
	annotationLine       = 4
	annotationSquare     = 5
	annotationCircle     = 6
	annotationPolygon    = 7
	annotationPolyline   = 8
	annotationHighlight  = 9
	annotationUnderline  = 10
	annotationSquiggly   = 11
	annotationStrikeOut  = 12
	annotationStamp      = 13
	annotationCaret      = 14
	annotationInk        = 15
	annotationPopup      = 16
	annotationAttachment = 17
	annotationWidget     = 20
	annotationWatermark  = 24
	annotationRedact     = 28
)

const (
	// hiddenFlags are the flags Hidden and NoView of an annotation.
	hiddenFlags = 1<<1 | 1<<5
	// maxAnnotations is how many annotations of a page are read.
	maxAnnotations = 5000
)

// drawnAnnotations names the annotations that are shapes which someone drew on the page.
var drawnAnnotations = map[int]string{
	annotationLine:     "Line drawn",
	annotationSquare:   "Box drawn",
	annotationCircle:   "Circle drawn",
	annotationPolygon:  "Shape drawn",
	annotationPolyline: "Line drawn",
	annotationInk:      "Handwriting",
}

// textMarkups holds the annotations that mark text, with the label of one that has no text under it.
var textMarkups = map[int]struct {
	label string
	style markdown.Style
}{
	annotationHighlight: {label: "Highlight"},
	annotationUnderline: {"Underline", markdown.Style{Emphasis: markdown.Emphasis{Underlined: true}}},
	annotationSquiggly:  {"Underline", markdown.Style{Emphasis: markdown.Emphasis{Underlined: true}}},
	annotationRedact:    {"Marked for redaction", markdown.Style{Field: "Marked for redaction"}},
	annotationStrikeOut: {"Struck out", markdown.Style{Struck: true}},
}

// pageAnnotations is what lies on a page beside its content.
type pageAnnotations struct {
	marks []mark
	spans []span
	// covers holds the places where an annotation may hide the page's text.
	covers        []box
	hasHiddenText bool
}

// A span is an annotation that concerns the text under it.
type span struct {
	places []box
	style  markdown.Style
	// note follows the last glyph.
	note string
	// alone is its mark if no text is under it.
	alone string
}

// An annotation is an open annotation of a page.
type annotation struct {
	*page
	box
	handle int
}

func (a annotation) value(key string) string {
	return a.text("FPDFAnnot_GetStringValue", a.handle, a.key(key))
}

func (p *page) annotations() (found pageAnnotations) {
	total := p.call("FPDFPage_GetAnnotCount", p.handle)
	for i := range min(total, maxAnnotations) {
		handle := p.call("FPDFPage_GetAnnot", p.handle, i)
		if handle != 0 {
			found.add(annotation{page: p, box: p.rect("FPDFAnnot_GetRect", handle), handle: handle})
			p.call("FPDFPage_CloseAnnot", handle)
		}
	}
	if total > maxAnnotations {
		remark := fmt.Sprintf("[%d more fields and notes of this page are left out.]", total-maxAnnotations)
		found.marks = append(found.marks, mark{box: p.bounds, text: remark, kind: markFigure})
	}
	return found
}

func (n *pageAnnotations) add(a annotation) {
	kind := a.call("FPDFAnnot_GetSubtype", a.handle)
	switch {
	case kind == annotationPopup:
		// A pop-up only shows the text of another annotation.
	case a.call("FPDFAnnot_GetFlags", a.handle)&hiddenFlags != 0 || !slices.ContainsFunc(a.places(), a.bounds.touches):
		n.hasHiddenText = n.hasHiddenText || a.value("Contents") != "" || a.value("V") != ""
	case kind == annotationWidget:
		// A signature that is not shown has no size.
		if field := a.field(); field.text != "" && a.area() > 0 {
			n.marks = append(n.marks, field)
			n.covers = append(n.covers, a.grown(-2))
		}
	case kind == annotationLink:
		if address := a.linkAddress(); address != "" {
			link := span{
				places: a.places(),
				style:  markdown.Style{Link: address},
				alone:  markdown.Mark("Link", address),
			}
			n.spans = append(n.spans, link)
		}
	default:
		n.addMarkup(a, kind)
	}
}

// addMarkup adds an annotation that someone put on the finished page.
func (n *pageAnnotations) addMarkup(a annotation, kind int) {
	author := a.value("T")
	contents := a.value("Contents")
	comment := ""
	if contents != "" {
		comment = markdown.Mark(markdown.By("Comment", author), contents)
	}
	if marked, isTextMarkup := textMarkups[kind]; isTextMarkup {
		if kind == annotationHighlight {
			marked.style.Highlight = a.highlightColour()
		}
		alone := markdown.Mark(markdown.By(marked.label, author), contents)
		n.spans = append(n.spans, span{places: a.places(), style: marked.style, note: comment, alone: alone})
		return
	}
	if kind != annotationText {
		n.covers = append(n.covers, a.box)
	}
	if name := drawnAnnotations[kind]; name != "" {
		drawn := span{places: []box{a.box}, note: comment, alone: markdown.Mark(markdown.By(name, author), contents)}
		if kind == annotationCircle || kind == annotationSquare {
			drawn.style.Field = name + " around"
		} else {
			drawn.note = drawn.alone
		}
		n.spans = append(n.spans, drawn)
		return
	}
	m := mark{box: a.box, kind: markNote}
	switch kind {
	case annotationText:
		m.text = markdown.Mark(markdown.By("Comment", author), contents)
	case annotationFreeText:
		m.text = markdown.Mark(markdown.By("Comment", author), cmp.Or(a.appearanceText(), contents))
		m.kind = markFigure
	case annotationCaret:
		m.text = markdown.Mark(markdown.By("Inserted", author), contents)
	case annotationStamp:
		m.text = markdown.Mark("Stamp", cmp.Or(a.appearanceText(), a.value("Name"))) + comment
	case annotationWatermark:
		m.text = markdown.Mark("Watermark", cmp.Or(a.appearanceText(), contents))
	case annotationAttachment:
		name := a.text("FPDFAttachment_GetName", a.call("FPDFAnnot_GetFileAttachment", a.handle))
		m.text = markdown.Mark("Attached file", name) + comment
	default:
		m.text = markdown.Mark("Embedded "+cmp.Or(a.value("Subtype"), "object"), contents)
	}
	n.marks = append(n.marks, m)
}

// highlightColour names the colour of a highlight. PDFium gives an annotation's own only if it has no appearance.
func (a annotation) highlightColour() string {
	const usual = "yellow"
	if a.is("FPDFAnnot_HasKey", a.handle, a.key("AP")) {
		path := a.call("FPDFAnnot_GetObject", a.handle, 0)
		for a.call("FPDFPageObj_GetType", path) == objectForm {
			path = a.call("FPDFFormObj_GetObject", path, 0)
		}
		if fill := a.readColour(path, true); fill.saturation() > 0 {
			return fill.name()
		}
		return usual
	}
	if !a.is("FPDFAnnot_GetColor", a.handle, 0, a.out, a.out+4, a.out+8, a.out+12) {
		return usual
	}
	return colour{red: a.outInt(0), green: a.outInt(1), blue: a.outInt(2)}.name()
}

// places returns the pieces of lines that an annotation marks, or else its whole box.
func (a annotation) places() (places []box) {
	for i := range min(a.call("FPDFAnnot_CountAttachmentPoints", a.handle), maxAnnotations) {
		if a.is("FPDFAnnot_GetAttachmentPoints", a.handle, i, a.out) {
			corner := func(n int) point { return point{a.outFloat(2 * n), a.outFloat(2*n + 1)} }
			places = append(places, boxAround(corner(0), corner(1)).union(boxAround(corner(2), corner(3))))
		}
	}
	if len(places) == 0 {
		return []box{a.box}
	}
	return places
}

// linkAddress returns the address or file that a link opens. It is empty for a link within the document.
func (a annotation) linkAddress() string {
	action := a.call("FPDFLink_GetAction", a.call("FPDFAnnot_GetLink", a.handle))
	if action == 0 {
		return ""
	}
	return cmp.Or(
		a.narrowText("FPDFAction_GetURIPath", a.document.handle, action),
		a.narrowText("FPDFAction_GetFilePath", action),
	)
}

// appearanceText returns the text that an annotation draws. PDFium finds text only on a page, so the annotation's
// objects are lent to an empty one.
func (a annotation) appearanceText() string {
	total := min(a.call("FPDFAnnot_GetObjectCount", a.handle), maxAnnotations)
	if total <= 0 {
		return ""
	}
	scratch := a.emptyPage()
	for i := range total {
		lent := a.call("FPDFAnnot_GetObject", a.handle, i)
		a.call("FPDFPage_InsertObject", scratch, lent)
		defer a.call("FPDFPage_RemoveObject", scratch, lent)
	}
	textPage := a.call("FPDFText_LoadPage", scratch)
	defer a.call("FPDFText_ClosePage", textPage)
	var units []uint16
	for i := range min(a.call("FPDFText_CountChars", textPage), maxGlyphs) {
		if a.is("FPDFText_HasUnicodeMapError", textPage, i) {
			return ""
		}
		units = append(units, uint16(a.call("FPDFText_GetUnicode", textPage, i)))
	}
	return oneLine(string(utf16.Decode(units)))
}

func (d *document) emptyPage() int {
	if d.scratchPage == 0 {
		const side = 1000
		other := d.call("FPDF_CreateNewDocument")
		copy(d.stack[:], []uint64{uint64(other), 0, api.EncodeF64(side), api.EncodeF64(side)})
		d.invoke("FPDFPage_New")
		d.scratchPage = int(api.DecodeI32(d.stack[0]))
	}
	return d.scratchPage
}

// applySpans styles the glyphs that lie under annotations.
func (c *pageContent) applySpans(spans []span) {
	if len(spans) == 0 {
		return
	}
	glyphs := c.glyphIndex()
	// A link over no text is marked only if its address is new.
	isLinked := map[string]bool{}
	for _, s := range spans {
		var last *glyph
		for _, place := range s.places {
			for g := range glyphs.touching(place) {
				g.style = withMarkup(g.style, s.style)
				if last == nil || g.index > last.index {
					last = g
				}
			}
		}
		switch {
		case last != nil:
			last.note = strings.TrimSpace(last.note + " " + s.note)
		case !isLinked[s.style.Link]:
			c.marks = append(c.marks, mark{box: s.places[0], text: s.alone, kind: markNote})
		}
		isLinked[s.style.Link] = s.style.Link != ""
	}
}
