package docwrite

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
)

const slideNamespaces = `xmlns:a="http://schemas.openxmlformats.org/drawingml/2006/main" ` +
	`xmlns:r="` + relationsURI + `" ` +
	`xmlns:p="http://schemas.openxmlformats.org/presentationml/2006/main"`

func writeSlides(d *Document, pictures map[string]picture) ([]byte, error) {
	slides, err := planSlides(d.blocks, pictures)
	if err != nil {
		return nil, err
	}
	f := newOfficeFile("ppt/presentation.xml", d.title(), pictures)
	namespaces := blanks{"namespaces": slideNamespaces}
	var top, master, layout relations
	top.add("slideMaster", "slideMasters/slideMaster1.xml")
	top.add("theme", "theme/theme1.xml")
	top.add("presProps", "presProps.xml")
	layout.add("slideMaster", "../slideMasters/slideMaster1.xml")
	for i, name := range []string{"cover.xml", "content.xml"} {
		part := fmt.Sprintf("slideLayouts/slideLayout%d.xml", i+1)
		master.add("slideLayout", "../"+part)
		f.add("ppt/"+part, "presentationml.slideLayout", template(name, namespaces), layout)
	}
	master.add("theme", "../theme/theme1.xml")
	var list strings.Builder
	for i, s := range slides {
		w := slideWriter{pictures: pictures}
		w.slide(s, i+1)
		part := fmt.Sprintf("slides/slide%d.xml", i+1)
		content := template("slide.xml", blanks{"namespaces": slideNamespaces, "shapes": w.shapes.String()})
		f.add("ppt/"+part, "presentationml.slide", content, w.links)
		fmt.Fprintf(&list, `<p:sldId id="%d" r:id="%s"/>`, 256+i, top.add("slide", part))
	}
	presentation := template("presentation.xml", blanks{"namespaces": slideNamespaces, "slides": list.String()})
	f.add("ppt/slideMasters/slideMaster1.xml", "presentationml.slideMaster", template("master.xml", namespaces), master)
	f.add("ppt/theme/theme1.xml", "theme", template("theme.xml", nil), nil)
	f.add("ppt/presProps.xml", "presentationml.presProps", "<p:presentationPr "+slideNamespaces+"/>", nil)
	f.add("ppt/presentation.xml", "presentationml.presentation.main", presentation, top)
	return f.bytes()
}

type slideWriter struct {
	shapes   strings.Builder
	links    relations
	pictures map[string]picture
	// count is how many shapes the slide has so far.
	count int
}

// nextID returns the id for a new shape. The id 1 belongs to the group that holds all shapes.
func (w *slideWriter) nextID() int {
	w.count++
	return w.count + 1
}

func frame(left, top, width, height float64) string {
	return fmt.Sprintf(`<a:off x="%d" y="%d"/><a:ext cx="%d" cy="%d"/>`, emu(left), emu(top), emu(width), emu(height))
}

func (w *slideWriter) slide(s slide, number int) {
	layout := 2
	title := `<p:ph type="title"/>`
	body := `<p:ph idx="1"/>`
	if s.cover {
		layout = 1
		title = `<p:ph type="ctrTitle"/>`
		body = `<p:ph type="subTitle" idx="1"/>`
	}
	w.links.add("slideLayout", fmt.Sprintf("../slideLayouts/slideLayout%d.xml", layout))
	if s.title != nil {
		// A size of 0 leaves the choice to the layout.
		size := 0.0
		if lines := len(wrap(s.title, bodyWidth, roughWidth(36))); lines > 2 {
			size = max(14, 72/float64(lines))
		}
		w.shape("Title", title, "", w.paragraph(s.title, size, "", "", leading))
	}
	for rest := s.blocks; len(rest) > 0; {
		n := 1
		switch first := rest[0]; first.kind {
		case table:
			w.table(first)
		case figure:
			w.figure(first)
		default:
			for n < len(rest) && rest[n].kind != table && rest[n].kind != figure {
				n++
			}
			// Text that has the slide to itself takes the layout's place.
			var place string
			if n < len(s.blocks) {
				last := rest[n-1]
				height := last.top + last.height - first.top
				place = "<a:xfrm>" + frame(bodyLeft, bodyTop+first.top, bodyWidth, height) + "</a:xfrm>"
			}
			w.shape("Text", body, place, w.text(rest[:n], s.cover))
			// A slide has only one placeholder for its body, so any further text goes into a text box.
			body = ""
		}
		rest = rest[n:]
	}
	if !s.cover {
		field := `<a:p><a:fld id="{B6F15528-21DE-4FAA-801E-634DDDAF4B2B}" type="slidenum"><a:rPr/>` +
			`<a:t>` + strconv.Itoa(number) + `</a:t></a:fld></a:p>`
		w.shape("Slide number", `<p:ph type="sldNum" sz="quarter" idx="12"/>`, "", field)
	}
}

// shape adds text to the slide, in a placeholder of the layout or, without one, in a text box.
func (w *slideWriter) shape(name, placeholder, place, paragraphs string) {
	properties, body := "<p:cNvSpPr/>", "<a:bodyPr/>"
	if placeholder == "" {
		properties = `<p:cNvSpPr txBox="1"/>`
		body = `<a:bodyPr wrap="square" lIns="0" tIns="0" rIns="0" bIns="0"/>`
		place += `<a:prstGeom prst="rect"><a:avLst/></a:prstGeom>`
	}
	fmt.Fprintf(&w.shapes, `<p:sp><p:nvSpPr><p:cNvPr id="%d" name="%s"/>`, w.nextID(), name)
	fmt.Fprintf(&w.shapes, `%s<p:nvPr>%s</p:nvPr></p:nvSpPr>`, properties, placeholder)
	fmt.Fprintf(&w.shapes, `<p:spPr>%s</p:spPr><p:txBody>%s%s</p:txBody></p:sp>`, place, body, paragraphs)
}

func (w *slideWriter) text(blocks []placed, cover bool) string {
	var paragraphs strings.Builder
	// A list that goes on from another slide, or after a paragraph, has to say at which number it starts.
	starts := map[int]int{}
	for _, b := range blocks {
		hang := -emu(slideIndent)
		var marker string
		switch {
		case b.item == nil:
			clear(starts)
			hang = 0
			marker = "<a:buNone/>"
		case b.item.ordered:
			if starts[b.item.list] == 0 {
				starts[b.item.list] = min(max(b.item.number, 1), 32767)
			}
			marker = fmt.Sprintf(`<a:buAutoNum type="arabicPeriod" startAt="%d"/>`, starts[b.item.list])
		default:
			marker = `<a:buChar char="` + bullet(b.depth) + `"/>`
		}
		spans := slices.Clone(b.spans)
		for i := range spans {
			spans[i].bold = spans[i].bold || b.kind == heading
			spans[i].italic = spans[i].italic || b.quoted
		}
		size := slideTextSize(b.block)
		if cover {
			size = 0
		}
		left := emu(slideIndent) * slideLevel(b.block)
		attributes := fmt.Sprintf(` marL="%d" lvl="%d" indent="%d"`, left, max(b.depth-1, 0), hang)
		properties := `<a:spcAft><a:spcPts val="900"/></a:spcAft>` + marker
		paragraphs.WriteString(w.paragraph(spans, size, attributes, properties, leading))
	}
	return paragraphs.String()
}

func (w *slideWriter) paragraph(spans []span, size float64, attributes, properties string, alignment align) string {
	rtl := rightToLeft(spans)
	sides := [...]string{"l", "ctr", "r"}
	if rtl {
		sides = [...]string{"r", "ctr", "l"}
		attributes += ` rtl="1"`
	}
	var text strings.Builder
	sized := when(size > 0, fmt.Sprintf(` sz="%d"`, int(size)*100))
	fmt.Fprintf(&text, `<a:p><a:pPr%s algn="%s">%s</a:pPr>`, attributes, sides[alignment], properties)
	for _, s := range spans {
		emphasis := when(s.bold, ` b="1"`) + when(s.italic, ` i="1"`) + when(s.struck, ` strike="sngStrike"`)
		run := "<a:rPr" + sized + emphasis + ">" + when(s.code, `<a:latin typeface="Courier New" pitchFamily="49"/>`)
		if s.link != "" {
			run += `<a:hlinkClick r:id="` + w.links.add("hyperlink", s.link) + `"/>`
		}
		for i, line := range strings.Split(s.text, "\n") {
			if i > 0 {
				text.WriteString("<a:br><a:rPr" + sized + "/></a:br>")
			}
			if line != "" {
				text.WriteString("<a:r>" + run + "</a:rPr><a:t>" + escape(line) + "</a:t></a:r>")
			}
		}
	}
	return text.String() + "<a:endParaRPr" + sized + "/></a:p>"
}

func (w *slideWriter) figure(b placed) {
	p := w.pictures[b.source]
	width, height := p.onSlide().within(bodyWidth, b.height)
	const element = `<p:pic><p:nvPicPr><p:cNvPr id="%d" name="Picture" descr="%s"/>` +
		`<p:cNvPicPr><a:picLocks noChangeAspect="1"/></p:cNvPicPr><p:nvPr/></p:nvPicPr>` +
		`<p:blipFill><a:blip r:embed="%s"/><a:stretch><a:fillRect/></a:stretch></p:blipFill>` +
		`<p:spPr><a:xfrm>%s</a:xfrm><a:prstGeom prst="rect"><a:avLst/></a:prstGeom></p:spPr></p:pic>`
	link := w.links.add("image", "../media/"+p.name)
	place := frame(bodyLeft+(bodyWidth-width)/2, bodyTop+b.top, width, height)
	fmt.Fprintf(&w.shapes, element, w.nextID(), escape(plain(b.spans)), link, place)
}

func (w *slideWriter) table(b placed) {
	const start = `<p:graphicFrame><p:nvGraphicFramePr><p:cNvPr id="%d" name="Table"/>` +
		`<p:cNvGraphicFramePr/><p:nvPr/></p:nvGraphicFramePr><p:xfrm>%s</p:xfrm>` +
		`<a:graphic><a:graphicData uri="http://schemas.openxmlformats.org/drawingml/2006/table">` +
		`<a:tbl><a:tblPr firstRow="1"%s/><a:tblGrid>`
	place := frame(bodyLeft, bodyTop+b.top, bodyWidth, b.height)
	fmt.Fprintf(&w.shapes, start, w.nextID(), place, when(tableRightToLeft(b.block), ` rtl="1"`))
	for _, width := range b.widths {
		fmt.Fprintf(&w.shapes, `<a:gridCol w="%d"/>`, emu(width))
	}
	w.shapes.WriteString("</a:tblGrid>")
	var borders strings.Builder
	for _, side := range "LRTB" {
		const border = `<a:ln%c w="9525"><a:solidFill><a:srgbClr val="%06X"/></a:solidFill></a:ln%[1]c>`
		fmt.Fprintf(&borders, border, side, ruleColour)
	}
	for i, row := range b.rows {
		fmt.Fprintf(&w.shapes, `<a:tr h="%d">`, emu(b.heights[i]))
		for column, cell := range row {
			fill := "<a:noFill/>"
			alignment := b.aligns[column]
			if rightToLeft(cell) != tableRightToLeft(b.block) {
				// Mirroring the alignment keeps a column lined up, whichever way each cell runs.
				alignment = trailing - alignment
			}
			if i == 0 {
				cell = emboldened(cell)
				fill = `<a:solidFill><a:schemeClr val="bg2"/></a:solidFill>`
			}
			fmt.Fprintf(&w.shapes, `<a:tc><a:txBody><a:bodyPr/>%s</a:txBody><a:tcPr anchor="ctr">%s%s</a:tcPr></a:tc>`,
				w.paragraph(cell, slideCellSize, "", "", alignment), borders.String(), fill)
		}
		w.shapes.WriteString("</a:tr>")
	}
	w.shapes.WriteString("</a:tbl></a:graphicData></a:graphic></p:graphicFrame>")
}
