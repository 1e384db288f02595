package word

import (
	"cmp"
	"strconv"
	"strings"
	"unicode/utf8"

	"gander/backend/office/markdown"
	"gander/backend/office/ooxml"
)

const pageBreak = "[Page break]"

var inlineNames = []string{"r", "sdt", "fldSimple", "oMath", "subDoc", "commentReference"}

// addInline adds the runs, fields and equations in an element to a paragraph.
func (r *reader) addInline(p *paragraph, parent *ooxml.Element) {
	r.walk(parent, inlineNames, func(e *ooxml.Element) {
		switch e.Name {
		case "r":
			r.addRun(p, e)
		case "sdt":
			r.addControl(p, e)
		case "fldSimple":
			r.addSimpleField(p, e)
		case "oMath":
			r.addMark(p, ooxml.Equation(e))
		case "subDoc":
			r.addMark(p, markdown.Mark("Linked document", r.part.Link(e, "id").Target))
		case "commentReference":
			r.addComment(p, e.Attr("id"))
		}
	})
}

var runNames = []string{
	"t", "delText", "sym", "symEx", "tab", "ptab", "br", "cr", "noBreakHyphen", "pgNum", "ruby",
	"fldChar", "instrText", "delInstrText", "footnoteReference", "endnoteReference", "commentReference",
	"inline", "anchor", "pict", "object", "contentPart",
}

func (r *reader) addRun(p *paragraph, run *ooxml.Element) {
	r.enterProperties(run.Child("rPr"))
	properties := r.runProperties(p, run.Child("rPr"))
	r.walk(run, runNames, func(e *ooxml.Element) {
		switch e.Name {
		case "fldChar":
			r.addFieldCharacter(p, e, properties.toggle("vanish"))
		case "instrText", "delInstrText":
			r.addInstruction(e.Content())
		case "commentReference":
			r.addComment(p, e.Attr("id"))
		case "t", "delText":
			r.addText(p, properties, ooxml.DecodeSymbols(properties.font(), e.Content()))
		case "sym", "symEx":
			r.addText(p, properties, symbol(e.Attr("font"), e.Attr("char"), 16))
		default:
			r.addRunObject(p, properties, e)
		}
	})
}

// addRunObject adds what is in a run and has no colour or size of its own.
func (r *reader) addRunObject(p *paragraph, properties runProperties, e *ooxml.Element) {
	if properties.toggle("vanish") || r.openField().isInstruction {
		r.hasHidden = r.hasHidden || len(e.Children) > 0
		return
	}
	switch e.Name {
	case "tab", "ptab":
		r.addMark(p, "\t")
	case "br", "cr":
		if e.Attr("type") == "page" {
			r.addMark(p, "\n")
			r.addMark(p, pageBreak)
		}
		r.addMark(p, "\n")
	case "noBreakHyphen":
		r.addText(p, properties, "-")
	case "pgNum":
		r.addMark(p, pageNumber)
	case "ruby":
		r.addInline(p, e.Child("rubyBase"))
		guide := paragraph{styles: p.styles}
		r.addInline(&guide, e.Child("rt"))
		r.addMark(p, markdown.Mark("Ruby", markdown.Unmarked(guide.spans)))
	case "footnoteReference", "endnoteReference":
		r.addMark(p, r.notes.cite(e))
	case "inline", "anchor":
		r.addDrawing(p, e)
	case "pict", "object":
		r.addLegacyDrawing(p, e)
	case "contentPart":
		r.addMark(p, handwriting)
	}
}

// symbol returns the character that a code, written in a base, shows in a font.
func symbol(font, code string, base int) string {
	number, err := strconv.ParseInt(code, base, 32)
	if err != nil {
		return "[Symbol]"
	}
	return ooxml.DecodePrivateSymbols(cmp.Or(font, "an unnamed font"), ooxml.DecodeSymbols(font, string(rune(number))))
}

func (r *reader) runProperties(p *paragraph, direct *ooxml.Element) runProperties {
	return runProperties{
		direct:    direct,
		character: r.styles.chain(direct.Child("rStyle").Val()),
		paragraph: p.styles,
		table:     r.scope.tableRuns,
		defaults:  r.styles.defaultRun,
	}
}

// addMark adds text that has no look of its own.
func (r *reader) addMark(p *paragraph, text string) {
	style := markdown.Style{Added: r.scope.added, Removed: r.scope.removed}
	r.addSpan(p, markdown.Span{Text: text, Style: style})
}

func (r *reader) addSpan(p *paragraph, span markdown.Span) {
	if span.Text != "" && r.spend(len(span.Text)+len(span.Link)+len(span.Field)) {
		p.spans = append(p.spans, span)
	}
}

// addText adds the text of a run, if a person can see it.
func (r *reader) addText(p *paragraph, properties runProperties, text string) {
	isBlank := strings.TrimSpace(text) == ""
	field := r.openField()
	if isHidden(properties) || field.isInstruction {
		// The result of a field within another's instruction is only a step on the way.
		isStep := field.isInstruction && field.hasResult
		r.hasHidden = r.hasHidden || !isBlank && !isStep
		return
	}
	if field.isReplaced {
		return
	}
	field.hasText = field.hasText || !isBlank
	// A check box can be drawn with any one sign. Longer text in it is its label.
	if r.scope.box != "" &&
		(utf8.RuneCountInString(strings.TrimSpace(text)) == 1 || strings.HasPrefix(text, "[Symbol")) {
		text = r.scope.box
	}
	span := markdown.Span{Text: text, Style: r.styleOf(properties)}
	if colours := r.coloursOf(p, properties); !isBlank && !r.applyColours(p, &span, colours) {
		return
	}
	if span.Link == innerLink {
		span.Link = ""
	}
	// A mark in the middle of a phrase would keep a search from finding it.
	if r.selection.TextOnly || span.Field != "" {
		span.Emphasis = markdown.Emphasis{}
	}
	r.comments.record(text)
	r.addSpan(p, span)
}
