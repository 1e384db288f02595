package docwrite

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// An A4 page, in points.
const (
	pageWidth, pageHeight = 595.3, 841.9
	margin                = 72.0
	textWidth             = pageWidth - 2*margin
	listIndent            = 22.0
)

type wordWriter struct {
	body, abstracts, numbers strings.Builder
	links                    relations
	pictures                 map[string]picture
	lists                    map[int]bool
}

func writeWord(d *Document, pictures map[string]picture) ([]byte, error) {
	w := wordWriter{pictures: pictures, lists: map[int]bool{}}
	for _, part := range []string{"styles", "numbering", "settings"} {
		w.links.add(part, part+".xml")
	}
	footer := w.links.add("footer", "footer1.xml")
	for i, b := range d.blocks {
		var next block
		if i+1 < len(d.blocks) {
			next = d.blocks[i+1]
		}
		if b.kind != table {
			w.paragraph(b, i > 0 && d.blocks[i-1].kind == table)
		} else if w.table(b); next.kind == table || i+1 == len(d.blocks) {
			w.body.WriteString("<w:p/>") // Word joins tables that touch, and a body must end in a paragraph
		}
	}
	var headings strings.Builder
	for i, size := range headingSizes {
		headings.WriteString(
			template(
				"heading.xml",
				"level",
				strconv.Itoa(i+1),
				"outline",
				strconv.Itoa(i),
				"size",
				strconv.Itoa(int(size*2)),
			),
		)
	}
	f := newOfficeFile("word/document.xml", d.title(), pictures)
	f.add(
		"word/document.xml",
		"wordprocessingml.document.main",
		template("document.xml", "body", w.body.String(), "footer", footer),
		w.links,
	)
	f.add("word/styles.xml", "wordprocessingml.styles", template("styles.xml", "headings", headings.String()), nil)
	f.add(
		"word/numbering.xml",
		"wordprocessingml.numbering",
		template("numbering.xml", "lists", w.abstracts.String()+w.numbers.String()),
		nil,
	)
	f.add("word/settings.xml", "wordprocessingml.settings", template("settings.xml"), nil)
	f.add("word/footer1.xml", "wordprocessingml.footer", template("footer.xml"), nil)
	return f.bytes()
}

var headingSizes = [...]float64{20, 15, 13, 11, 11, 11}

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
	// The schema fixes the order of these.
	w.body.WriteString("<w:p><w:pPr>" + when(style != "", `<w:pStyle w:val="`+style+`"/>`))
	if b.item != nil {
		w.define(*b.item)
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
		w.body.WriteString(
			template("drawing.xml", "link", id, "id", strconv.Itoa(len(w.links)), "description", escape(plain(b.spans)),
				"width", strconv.Itoa(emu(width)), "height", strconv.Itoa(emu(height))),
		)
	} else {
		w.runs(b.spans, rtl)
	}
	w.body.WriteString("</w:p>")
}

// define gives each list a numbering of its own, so that each counts from its own start.
func (w *wordWriter) define(first item) {
	if w.lists[first.list] {
		return
	}
	w.lists[first.list] = true
	fmt.Fprintf(
		&w.abstracts,
		`<w:abstractNum w:abstractNumId="%d"><w:multiLevelType w:val="hybridMultilevel"/>`,
		first.list,
	)
	for level := range maxDepth {
		format := "bullet"
		label := bullet(level + 1)
		if first.ordered {
			format = "decimal"
			label = fmt.Sprintf("%%%d.", level+1)
		}
		fmt.Fprintf(
			&w.abstracts,
			`<w:lvl w:ilvl="%d"><w:start w:val="%d"/><w:numFmt w:val="%s"/><w:lvlText w:val="%s"/><w:lvlJc w:val="left"/>`+
				`<w:pPr><w:ind w:left="%d" w:hanging="360"/></w:pPr></w:lvl>`,
			level,
			first.start,
			format,
			label,
			twips(listIndent)*(level+1),
		)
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
		w.body.WriteString("<w:r><w:rPr>" + style + when(s.bold, "<w:b/><w:bCs/>") + when(s.italic, "<w:i/><w:iCs/>") +
			when(
				s.struck,
				"<w:strike/>",
			) + when(rtl, "<w:rtl/>") + "</w:rPr>" + runText("w:", s.text) + "</w:r>" + when(s.link != "", "</w:hyperlink>"))
	})
}

// runText is the content of a run, in which breaks and tabs are elements.
func runText(prefix, text string) string {
	open := "<" + prefix + `t xml:space="preserve">`
	shut := "</" + prefix + "t>"
	text = strings.ReplaceAll(escape(text), "&#xA;", shut+"<"+prefix+"br/>"+open)
	return open + strings.ReplaceAll(text, "&#x9;", shut+"<"+prefix+"tab/>"+open) + shut
}

func (w *wordWriter) table(b block) {
	widths := columnWidths(b.rows, textWidth, 6, roughWidth(10))
	mirrored := tableRightToLeft(b)
	w.body.WriteString(`<w:tbl><w:tblPr><w:tblStyle w:val="Table"/>` + when(mirrored, "<w:bidiVisual/>") +
		`<w:tblW w:w="5000" w:type="pct"/><w:tblLook w:val="0620" w:firstRow="1" w:noHBand="1" w:noVBand="1"/></w:tblPr><w:tblGrid>`)
	for _, width := range widths {
		fmt.Fprintf(&w.body, `<w:gridCol w:w="%d"/>`, twips(width))
	}
	w.body.WriteString("</w:tblGrid>")
	for i, row := range b.rows {
		// Word cuts off a row that may not split and is taller than a page.
		short := len(plain(slices.Concat(row...))) < 500
		w.body.WriteString(
			"<w:tr><w:trPr>" + when(short, "<w:cantSplit/>") + when(i == 0, "<w:tblHeader/>") + "</w:trPr>",
		)
		for column, cell := range row {
			rtl := mirrored || rightToLeft(cell)
			fmt.Fprintf(
				&w.body,
				`<w:tc><w:tcPr><w:tcW w:w="%d" w:type="dxa"/></w:tcPr><w:p><w:pPr><w:pStyle w:val="TableText"/>%s<w:jc w:val="%s"/></w:pPr>`,
				twips(
					widths[column],
				),
				when(i == 0, "<w:keepNext/>")+when(rtl, "<w:bidi/>"),
				[...]string{"left", "center", "right"}[b.aligns[column]],
			)
			w.runs(cell, rightToLeft(cell))
			w.body.WriteString("</w:p></w:tc>")
		}
		w.body.WriteString("</w:tr>")
	}
	w.body.WriteString("</w:tbl>")
}

func tableRightToLeft(b block) bool { return rightToLeft(slices.Concat(b.rows[0]...)) }
