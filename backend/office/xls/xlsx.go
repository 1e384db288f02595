package xls

import (
	"archive/zip"
	"bytes"
	"cmp"
	"encoding/xml"
	"fmt"
	"io"
	"maps"
	"slices"
	"strconv"
	"strings"

	"gander/backend/office/compound"
	"gander/backend/office/spreadsheet"
)

const (
	relationships = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
	namespaces    = ` xmlns="http://schemas.openxmlformats.org/spreadsheetml/2006/main" xmlns:r="` + relationships + `"`
)

// A part is XML that is being written.
type part struct{ strings.Builder }

func (p *part) add(format string, values ...any) { fmt.Fprintf(&p.Builder, format, values...) }

// within returns the XML inside an element, or nothing if there is none.
func (p *part) within(name string) string {
	if p.Len() == 0 {
		return ""
	}
	return "<" + name + ">" + p.String() + "</" + name + ">"
}

func topElement(name, content string) string {
	return "<" + name + namespaces + ">" + content + "</" + name + ">"
}

func escape(text string) string {
	var escaped strings.Builder
	// A strings.Builder takes every write.
	_ = xml.EscapeText(&escaped, []byte(text))
	return escaped.String()
}

func relationship(id, kind, target string) string {
	return fmt.Sprintf(`<Relationship Id="%s" Type="%s/%s" Target="%s"/>`, id, relationships, kind, escape(target))
}

func relationshipsPart(content string) string {
	const start = `<Relationships xmlns="http://schemas.openxmlformats.org/package/2006/relationships">`
	return start + content + "</Relationships>"
}

// xlsx returns the workbook as an archive that has what a reader needs, and no more.
func (g *globals) xlsx() ([]byte, error) {
	parts := map[string]string{
		"[Content_Types].xml":  `<Types xmlns="http://schemas.openxmlformats.org/package/2006/content-types"/>`,
		"_rels/.rels":          relationshipsPart(relationship("book", "officeDocument", "xl/workbook.xml")),
		"xl/styles.xml":        g.stylesPart(),
		"xl/sharedStrings.xml": g.stringsPart(),
	}
	var sheets, links part
	links.WriteString(relationship("styles", "styles", "styles.xml"))
	links.WriteString(relationship("strings", "sharedStrings", "sharedStrings.xml"))
	for i, s := range g.sheets {
		id := "sheet" + strconv.Itoa(i+1)
		state := map[bool]string{true: "hidden", false: "visible"}[s.isHidden]
		sheets.add(`<sheet name="%s" sheetId="%d" state="%s" r:id="%s"/>`, escape(s.name), i+1, state, id)
		links.WriteString(relationship(id, "worksheet", "worksheets/"+id+".xml"))
		s.addParts(parts, id)
	}
	properties := fmt.Sprintf(`<workbookPr date1904="%t"/>`, g.from1904)
	parts["xl/workbook.xml"] = topElement("workbook", properties+sheets.within("sheets"))
	parts["xl/_rels/workbook.xml.rels"] = relationshipsPart(links.String())
	return archiveOf(parts)
}

func archiveOf(parts map[string]string) ([]byte, error) {
	var data bytes.Buffer
	archive := zip.NewWriter(&data)
	for name, content := range parts {
		file, err := archive.CreateHeader(&zip.FileHeader{Name: name, Method: zip.Store})
		if err != nil {
			return nil, err
		}
		if _, err := io.WriteString(file, content); err != nil {
			return nil, err
		}
	}
	err := archive.Close()
	return data.Bytes(), err
}

func (g *globals) stylesPart() string {
	var formats, fonts, fills, styles part
	for _, format := range g.formats {
		code := escape(format.cursorAt(2).text(2).String())
		formats.add(`<numFmt numFmtId="%d" formatCode="%s"/>`, format.data.Uint16(0), code)
	}
	for _, font := range g.fonts {
		fonts.add("<font>%s</font>", g.fontProperties(font))
	}
	for i, style := range g.styles {
		if pattern := style.Uint32(14) >> 26; pattern == 0 {
			fills.add(`<fill><patternFill patternType="none"/></fill>`)
		} else {
			const solid = `<fill><patternFill patternType="solid">%s</patternFill></fill>`
			fills.add(solid, g.colour("fgColor", style.Uint16(18)&0x7F))
		}
		const xf = `<xf fontId="%d" numFmtId="%d" fillId="%d" applyFont="1" applyNumberFormat="1" applyFill="1"/>`
		styles.add(xf, style.Uint16(0), style.Uint16(2), i)
	}
	content := formats.within("numFmts") + fonts.within("fonts") + fills.within("fills") + styles.within("cellXfs")
	return topElement("styleSheet", content)
}

// colour returns an element for one of the palette's colours, and nothing for the automatic one.
func (g *globals) colour(element string, index int) string {
	const firstInPalette, automatic = 8, 64
	if index >= automatic {
		return ""
	}
	if rgb := g.palette.Slice(4*(index-firstInPalette), 3); len(rgb) == 3 {
		return fmt.Sprintf(`<%s rgb="FF%X"/>`, element, []byte(rgb))
	}
	return fmt.Sprintf(`<%s indexed="%d"/>`, element, index)
}

func (g *globals) fontProperties(font compound.Bytes) string {
	const isStruck, boldWeight = 0x08, 700
	properties := g.colour("color", font.Uint16(4))
	if font.Uint16(6) >= boldWeight {
		properties += "<b/>"
	}
	if font.Uint16(2)&isStruck != 0 {
		properties += "<strike/>"
	}
	if place := map[int]string{1: "superscript", 2: "subscript"}[font.Uint16(8)]; place != "" {
		properties += `<vertAlign val="` + place + `"/>`
	}
	return properties
}

func (g *globals) stringsPart() string {
	const textElement = `<t xml:space="preserve">%s</t>`
	var table part
	for _, text := range g.strings {
		if len(text.runs) == 0 {
			table.add("<si>"+textElement+"</si>", escape(text.String()))
			continue
		}
		table.add("<si>")
		start, properties := 0, ""
		for at := 0; at <= len(text.runs) && start < len(text.units); at += 4 {
			end := len(text.units)
			if at < len(text.runs) {
				end = min(end, max(start, text.runs.Uint16(at)))
			}
			if end > start {
				table.add("<r>%s"+textElement+"</r>", properties, escape(compound.Text(text.units[start:end])))
			}
			start = end
			if font := text.runs.Uint16(at + 2); font < len(g.fonts) {
				properties = "<rPr>" + g.fontProperties(g.fonts[font]) + "</rPr>"
			}
		}
		table.add("</si>")
	}
	return topElement("sst", table.String())
}

func (p position) String() string { return spreadsheet.ColumnName(p.column) + strconv.Itoa(p.row+1) }

// areaName names an area of 8 bytes.
func areaName(area compound.Bytes) string {
	first := position{row: area.Uint16(0), column: min(area.Uint16(4), maxColumns-1)}
	last := position{row: area.Uint16(2), column: min(area.Uint16(6), maxColumns-1)}
	return first.String() + ":" + last.String()
}

// addParts adds the sheet, its notes and its links.
func (s *sheet) addParts(parts map[string]string, id string) {
	var columns, merged, hyperlinks, links part
	for column, isHidden := range s.hiddenColumns {
		if isHidden {
			columns.add(`<col min="%d" max="%[1]d" hidden="1"/>`, column+1)
		}
	}
	for area := range slices.Chunk(s.merged, 8) {
		merged.add(`<mergeCell ref="%s"/>`, areaName(area))
	}
	for i, link := range s.links {
		hyperlinks.add(`<hyperlink ref="%s" r:id="link%d"/>`, areaName(link.area), i)
		const external = `<Relationship Id="link%d" Type="%s/hyperlink" Target="%s" TargetMode="External"/>`
		links.add(external, i, relationships, escape(link.address))
	}
	if len(s.notes) > 0 {
		parts["xl/comments"+id+".xml"] = s.notesPart()
		links.WriteString(relationship("notes", "comments", "../comments"+id+".xml"))
	}
	content := columns.within("cols") + s.cellsElement() + merged.within("mergeCells") + hyperlinks.within("hyperlinks")
	const margins = "<headerFooter><oddHeader>%s</oddHeader><oddFooter>%s</oddFooter></headerFooter>"
	content += fmt.Sprintf(margins, escape(s.header), escape(s.footer))
	parts["xl/worksheets/"+id+".xml"] = topElement("worksheet", content)
	parts["xl/worksheets/_rels/"+id+".xml.rels"] = relationshipsPart(links.String())
}

func (s *sheet) cellsElement() string {
	order := slices.SortedFunc(maps.Keys(s.cells), func(a, b position) int {
		return cmp.Or(a.row-b.row, a.column-b.column)
	})
	var rows part
	for i, at := range order {
		if i == 0 || order[i-1].row != at.row {
			rows.add(`<row r="%d" hidden="%t">`, at.row+1, s.hiddenRows[at.row])
		}
		c := s.cells[at]
		rows.add(`<c r="%s" s="%d" t="%s"><v>%s</v></c>`, at, c.style, c.kind, escape(c.value))
		if i == len(order)-1 || order[i+1].row != at.row {
			rows.add("</row>")
		}
	}
	return "<sheetData>" + rows.String() + "</sheetData>"
}

func (s *sheet) notesPart() string {
	texts := map[int]string{}
	for _, o := range s.objects {
		texts[o.id] = o.text
	}
	var authors, notes part
	for i, note := range s.notes {
		at, id := positionOf(note.data), note.data.Uint16(6)
		at.column = min(at.column, maxColumns-1)
		authors.add("<author>%s</author>", escape(note.cursorAt(8).text(2).String()))
		notes.add(`<comment ref="%s" authorId="%d"><text><t>%s</t></text></comment>`, at, i, escape(texts[id]))
		// A text belongs to one note, so a damaged file cannot multiply it.
		delete(texts, id)
	}
	return topElement("comments", authors.within("authors")+notes.within("commentList"))
}
