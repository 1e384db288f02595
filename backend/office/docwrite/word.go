package docwrite

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// These are the measures of an A4 page, in points.
const (
	pageWidth, pageHeight = 595.3, 841.9
	margin                = 72.0
	textWidth             = pageWidth - 2*margin
	listIndent            = 22.0
)

type wordWriter struct {
	body strings.Builder
	// The two halves of numbering.xml are built apart, since all abstract numberings must come first.
	abstracts, numbers strings.Builder
	links              relations
	pictures           map[string]picture
	// lists holds the lists whose numbering has been defined.
	lists map[int]bool
}

func writeWord(d *Document, pictures map[string]picture) ([]byte, error) {
	w := wordWriter{pictures: pictures, lists: map[int]bool{}}
	for _, part := range []string{"styles", "numbering", "settings"} {
		w.links.add(part, part+".xml")
	}
	footer := w.links.add("footer", "footer1.xml")
	w.blocks(d.blocks)

	document := template("document.xml", blanks{"body": w.body.String(), "footer": footer})
	styles := template("styles.xml", blanks{"headings": headingStyles()})
	numbering := template("numbering.xml", blanks{"lists": w.abstracts.String() + w.numbers.String()})
	f := newOfficeFile("word/document.xml", d.title(), pictures)
	f.add("word/document.xml", "wordprocessingml.document.main", document, w.links)
	f.add("word/styles.xml", "wordprocessingml.styles", styles, nil)
	f.add("word/numbering.xml", "wordprocessingml.numbering", numbering, nil)
	f.add("word/settings.xml", "wordprocessingml.settings", template("settings.xml", nil), nil)
	f.add("word/footer1.xml", "wordprocessingml.footer", template("footer.xml", nil), nil)
	return f.bytes()
}

func (w *wordWriter) blocks(blocks []block) {
	for i, b := range blocks {
		if b.kind != table {
			w.paragraph(b, i > 0 && blocks[i-1].kind == table)
			continue
		}
		w.table(b)
		// Word joins tables that touch, and a body must end in a paragraph.
		if i+1 == len(blocks) || blocks[i+1].kind == table {
			w.body.WriteString("<w:p/>")
		}
	}
}

func headingStyles() string {
	var styles strings.Builder
	for i, size := range headingSizes {
		styles.WriteString(template("heading.xml", blanks{
			"level":   strconv.Itoa(i + 1),
			"outline": strconv.Itoa(i),
			"size":    strconv.Itoa(int(size * 2)),
		}))
	}
	return styles.String()
}

var headingSizes = [...]float64{20, 15, 13, 11, 11, 11}

// twips converts points to the unit of Word, which is a twentieth of a point.
func twips(points float64) int { return int(points * 20) }

func bullet(depth int) string { return [...]string{"–", "•"}[depth%2] }

func (w *wordWriter) paragraph(b block, afterTable bool) {
	var style string
	switch {
	case b.kind == heading:
		style = "Heading" + strconv.Itoa(b.level)
	case b.kind == code:
		style = "SourceCode"
	case b.kind == rule:
		style = "Rule"
	case b.quoted:
		style = "Quote"
	case b.depth > 0:
		style = "ListParagraph"
	}
	rtl := b.kind != code && rightToLeft(b.spans)
	// The schema fixes the order of a paragraph's properties.
	w.body.WriteString("<w:p><w:pPr>" + when(style != "", `<w:pStyle w:val="`+style+`"/>`))
	if b.item != nil {
		w.defineNumbering(*b.item)
		fmt.Fprintf(&w.body, `<w:numPr><w:ilvl w:val="%d"/><w:numId w:val="%d"/></w:numPr>`, b.depth-1, b.item.list)
	}
	w.body.WriteString(when(rtl, "<w:bidi/>") + when(afterTable && b.kind != heading, `<w:spacing w:before="240"/>`))
	if b.item == nil && b.depth > 0 {
		fmt.Fprintf(&w.body, `<w:ind w:left="%d"/>`, twips(listIndent)*b.depth)
	}
	w.body.WriteString("</w:pPr>")
	if b.kind == figure {
		p := w.pictures[b.source]
		width, height := p.within(textWidth-listIndent*float64(b.depth), pageHeight-2*margin-72)
		id := w.links.add("image", "media/"+p.name)
		w.body.WriteString(template("drawing.xml", blanks{
			"link":        id,
			"id":          strconv.Itoa(len(w.links)),
			"description": escape(plain(b.spans)),
			"width":       strconv.Itoa(emu(width)),
			"height":      strconv.Itoa(emu(height)),
		}))
	} else {
		w.runs(b.spans, rtl)
	}
	w.body.WriteString("</w:p>")
}

// defineNumbering gives each list a numbering of its own, so that each counts from its own start.
func (w *wordWriter) defineNumbering(first item) {
	if w.lists[first.list] {
		return
	}
	w.lists[first.list] = true
	fmt.Fprintf(&w.abstracts, `<w:abstractNum w:abstractNumId="%d">`, first.list)
	w.abstracts.WriteString(`<w:multiLevelType w:val="hybridMultilevel"/>`)
	for level := range maxDepth {
		format := "bullet"
		label := bullet(level + 1)
		if first.ordered {
			format = "decimal"
			label = fmt.Sprintf("%%%d.", level+1)
		}
		fmt.Fprintf(&w.abstracts, `<w:lvl w:ilvl="%d"><w:start w:val="%d"/>`, level, first.start)
		fmt.Fprintf(&w.abstracts, `<w:numFmt w:val="%s"/><w:lvlText w:val="%s"/><w:lvlJc w:val="left"/>`, format, label)
		indent := twips(listIndent) * (level + 1)
		fmt.Fprintf(&w.abstracts, `<w:pPr><w:ind w:left="%d" w:hanging="360"/></w:pPr></w:lvl>`, indent)
	}
	w.abstracts.WriteString("</w:abstractNum>")
	fmt.Fprintf(&w.numbers, `<w:num w:numId="%d"><w:abstractNumId w:val="%[1]d"/></w:num>`, first.list)
}

func (w *wordWriter) runs(spans []span, rtl bool) {
	byDirection(spans, rtl, func(s span, rtl bool) {
		style := when(s.code, `<w:rStyle w:val="Code"/>`)
		if s.link != "" {
			style = `<w:rStyle w:val="Hyperlink"/>`
			fmt.Fprintf(&w.body, `<w:hyperlink r:id="%s">`, w.links.add("hyperlink", s.link))
		}
		properties := style +
			when(s.bold, "<w:b/><w:bCs/>") +
			when(s.italic, "<w:i/><w:iCs/>") +
			when(s.struck, "<w:strike/>") +
			when(rtl, "<w:rtl/>")
		w.body.WriteString("<w:r><w:rPr>" + properties + "</w:rPr>" + runText("w:", s.text) + "</w:r>")
		w.body.WriteString(when(s.link != "", "</w:hyperlink>"))
	})
}

// runText returns the content of a run, in which breaks and tabs are elements.
func runText(prefix, text string) string {
	open := "<" + prefix + `t xml:space="preserve">`
	end := "</" + prefix + "t>"
	text = strings.ReplaceAll(escape(text), "&#xA;", end+"<"+prefix+"br/>"+open)
	return open + strings.ReplaceAll(text, "&#x9;", end+"<"+prefix+"tab/>"+open) + end
}

func (w *wordWriter) table(b block) {
	widths := columnWidths(b.rows, textWidth, 6, roughWidth(10))
	mirrored := tableRightToLeft(b)
	w.body.WriteString(`<w:tbl><w:tblPr><w:tblStyle w:val="Table"/>` + when(mirrored, "<w:bidiVisual/>") +
		`<w:tblW w:w="5000" w:type="pct"/>` +
		`<w:tblLook w:val="0620" w:firstRow="1" w:noHBand="1" w:noVBand="1"/></w:tblPr><w:tblGrid>`)
	for _, width := range widths {
		fmt.Fprintf(&w.body, `<w:gridCol w:w="%d"/>`, twips(width))
	}
	w.body.WriteString("</w:tblGrid>")
	for i, row := range b.rows {
		// Word cuts off a row that may not split and is taller than a page.
		short := len(plain(slices.Concat(row...))) < 500
		isHeader := i == 0
		properties := when(short, "<w:cantSplit/>") + when(isHeader, "<w:tblHeader/>")
		w.body.WriteString("<w:tr><w:trPr>" + properties + "</w:trPr>")
		for column, cell := range row {
			flow := when(isHeader, "<w:keepNext/>") + when(mirrored || rightToLeft(cell), "<w:bidi/>")
			side := [...]string{"left", "center", "right"}[b.aligns[column]]
			fmt.Fprintf(&w.body, `<w:tc><w:tcPr><w:tcW w:w="%d" w:type="dxa"/></w:tcPr>`, twips(widths[column]))
			fmt.Fprintf(&w.body, `<w:p><w:pPr><w:pStyle w:val="TableText"/>%s<w:jc w:val="%s"/></w:pPr>`, flow, side)
			w.runs(cell, rightToLeft(cell))
			w.body.WriteString("</w:p></w:tc>")
		}
		w.body.WriteString("</w:tr>")
	}
	w.body.WriteString("</w:tbl>")
}

func tableRightToLeft(b block) bool { return rightToLeft(slices.Concat(b.rows[0]...)) }
