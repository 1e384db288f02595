package word

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"gander/backend/office/markdown"
	"gander/backend/office/ooxml"
)

// blocks returns the paragraphs and tables in an element.
func (r *reader) blocks(parent *ooxml.Element) string {
	var out markdown.Flow
	r.walk(parent, []string{"p", "tbl", "altChunk", "oMathPara", "oMath"}, func(e *ooxml.Element) {
		r.err = cmp.Or(r.err, r.ctx.Err())
		switch e.Name {
		case "p":
			r.addParagraph(&out, e)
		case "tbl":
			out.Add(r.table(e), false)
		case "altChunk":
			text := r.graphics.Import(r.part.Link(e, "id"))
			r.spend(len(text))
			out.Add(text, false)
		default:
			out.Add(ooxml.Equation(e), false)
		}
	})
	out.Add(markdown.Inline(r.dropCap...), false)
	r.dropCap = nil
	return out.String()
}

// walk visits the elements of some names below parent. It goes through all that only wraps them, such as content
// controls and tracked changes, and keeps the scope up to date.
func (r *reader) walk(parent *ooxml.Element, names []string, visit func(*ooxml.Element)) {
	for _, child := range parent.All() {
		if r.err != nil {
			return
		}
		outer := r.scope
		switch {
		case slices.Contains(names, child.Name):
			visit(child)
		case child.Name == "AlternateContent":
			r.walk(child.Alternative(), names, visit)
		case child.Name == "commentRangeStart" || child.Name == "commentRangeEnd":
			r.comments.markRange(child)
		case strings.HasSuffix(child.Name, "Pr"):
		default:
			r.enter(child)
			r.walk(child, names, visit)
		}
		r.scope = outer
	}
}

var changeLabels = map[string]string{
	"ins": "Inserted", "cellIns": "Inserted", "moveTo": "Moved here",
	"del": "Deleted", "cellDel": "Deleted", "moveFrom": "Moved away",
}

// enter adds to the scope what an element says of the text inside it.
func (r *reader) enter(e *ooxml.Element) {
	switch e.Name {
	case "ins", "cellIns", "moveTo":
		r.hasChanges = true
		r.scope.added = markdown.By(changeLabels[e.Name], e.Attr("author"))
	case "del", "cellDel", "moveFrom":
		r.hasChanges = true
		r.scope.removed = markdown.By(changeLabels[e.Name], e.Attr("author"))
	case "sdt":
		r.enterControl(e)
	case "hyperlink":
		r.scope.link = linkAddress(r.part.Link(e, "id").Target, e.Attr("anchor"))
	case "rPrChange", "pPrChange", "tblPrChange", "trPrChange", "tcPrChange", "sectPrChange":
		r.reformatters[e.Attr("author")] = true
	}
}

// enterProperties enters the tracked changes that the properties of a row, a cell or a run hold.
func (r *reader) enterProperties(properties *ooxml.Element) {
	for _, property := range properties.All() {
		r.enter(property)
	}
}

// linkAddress joins an address and a place in it. A link within the document has no address, and gives "#".
func linkAddress(address, place string) string {
	if address == "" {
		return innerLink
	}
	return strings.TrimSuffix(address+"#"+place, "#")
}

// innerLink is the address of any link within the document. It is not written, but explains why its text is blue.
const innerLink = "#"

// A paragraph gathers what the runs of one paragraph show.
type paragraph struct {
	styles []*ooxml.Element
	// shade is the colour that the whole paragraph is filled with.
	shade     markdown.Colour
	isHeading bool
	spans     []markdown.Span
	// floating holds the blocks that are anchored in the paragraph, such as text boxes and charts. They follow it.
	floating []string
}

func (r *reader) addParagraph(out *markdown.Flow, e *ooxml.Element) {
	styleID := cmp.Or(e.Child("pPr", "pStyle").Val(), r.styles.defaultParagraph)
	p := &paragraph{styles: r.styles.chain(styleID), spans: r.dropCap}
	r.dropCap = nil
	sources := append([]*ooxml.Element{e}, p.styles...)
	styleName := strings.ToLower(r.styles.byID[styleID].Child("name").Val())
	level := headingLevel(styleName, firstOf(sources, "pPr", "outlineLvl"))
	p.isHeading = r.scope.isHeading || level > 0 || isHeadingLike(styleName)
	p.shade = shading(firstOf(sources, "pPr", "shd"))
	r.enterProperties(e.Child("pPr"))

	r.addInline(p, e)
	if cmp.Or(e.Child("pPr", "framePr").Attr("dropCap"), "none") != "none" && len(p.floating) == 0 {
		r.dropCap = p.spans
		return
	}
	r.comments.record(" ")
	isEmpty := strings.TrimSpace(markdown.Unmarked(p.spans)) == ""
	isCounted := r.endParagraph(p, e.Child("pPr", "rPr"), isEmpty)
	label, depth := "", 0
	endsSection := e.Child("pPr", "sectPr") != nil
	if isCounted && (!isEmpty || !endsSection) {
		label, depth = r.lists.next(sources)
	}
	if p.isHeading {
		markdown.DropSharedEmphasis(p.spans)
	}
	text, beginsPage := strings.CutPrefix(strings.TrimSpace(markdown.Inline(p.spans...)), pageBreak)
	if beginsPage || e.Child("pPr", "pageBreakBefore").IsOn() && out.Len() > 0 {
		out.Add(pageBreak, false)
	}
	out.Add(withLabel(strings.TrimSpace(text), label, depth, level))
	for _, block := range p.floating {
		out.Add(block, false)
	}
	if endsSection {
		r.sections = append(r.sections, e.Child("pPr", "sectPr"))
		out.Add(r.sectionMark(), false)
	}
}

// withLabel writes a paragraph as a heading of some level, as an item at some depth in a list, or as it is.
func withLabel(text, label string, depth, level int) (_ string, isItem bool) {
	switch {
	case text == "" && (label == "" || label == "-"):
		return "", false
	case level > 0:
		title := strings.TrimSpace(strings.TrimPrefix(label, "-") + " " + text)
		return strings.Repeat("#", min(level, 6)) + " " + title, false
	case label != "":
		return markdown.Indent(depth) + strings.TrimSpace(label+" "+text), true
	}
	return text, false
}

// endParagraph reads the properties of the sign ¶ that ends a paragraph, and reports whether the paragraph has a
// number of its own. A tracked change of the sign splits or joins paragraphs, which is shown unless the whole
// paragraph came or went with it.
func (r *reader) endParagraph(p *paragraph, properties *ooxml.Element, isEmpty bool) (isCounted bool) {
	outer := r.scope
	defer func() { r.scope = outer }()
	r.enterProperties(properties)
	if isEmpty {
		return r.scope.removed == "" && !r.runProperties(p, properties).toggle("vanish")
	}
	hasOther := func(isSame func(markdown.Span) bool) bool {
		return slices.ContainsFunc(p.spans, func(s markdown.Span) bool { return !isSame(s) && !isComment(s) })
	}
	hasOld := hasOther(func(s markdown.Span) bool { return s.Added != "" })
	hasKept := hasOther(func(s markdown.Span) bool { return s.Removed != "" })
	if r.scope.added != "" && hasOld || r.scope.removed != "" && hasKept {
		r.addMark(p, "¶")
	}
	return r.scope.removed == "" || hasKept
}

// headingLevel returns 1 to 9 for a heading, and 0 for other paragraphs.
func headingLevel(styleName string, outline *ooxml.Element) int {
	const bodyText = 9
	level := outline.IntAttr("val", bodyText) + 1
	if styleName == "title" {
		return 1
	}
	if digits, ok := strings.CutPrefix(styleName, "heading "); ok {
		if number, err := strconv.Atoi(digits); err == nil {
			level = number
		}
	}
	if level < 1 || level > bodyText {
		return 0
	}
	return level
}

// isHeadingLike reports whether a built-in style has a look of its own that says nothing about the words.
func isHeadingLike(styleName string) bool {
	return styleName == "subtitle" || styleName == "caption" || strings.HasPrefix(styleName, "toc ")
}
