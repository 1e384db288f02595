package spreadsheet

import (
	"archive/zip"
	"bytes"
	"cmp"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"
	"testing"

	"gander/backend/office/ooxml"
	"gander/backend/office/reading"
	"gander/backend/testkit"
)

const (
	relationships = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
	namespaces    = ` xmlns="http://schemas.openxmlformats.org/spreadsheetml/2006/main" xmlns:r="` + relationships + `"`
)

// A fixture is a workbook with the sheet Costs: Item and Amount, Rent and 900, and a third row.
type fixture struct {
	// cells is the third row's content. It has Power and 80 by default.
	cells string
	// rows follow the third row. The fields before and after hold what lies around the rows.
	rows, before, after string
	// workbook follows the list of sheets, and sheets the first sheet in it.
	workbook, sheets string
	// font, fill, border and format make up the style with the number 1, whose other content is in style.
	font, fill, border, format, style string
	// parts holds more parts by their paths from the workbook. The first sheet links to those in sheetLinks,
	// the workbook to those in bookLinks. A link is its kind and its target, and its id is its kind.
	parts                 map[string]string
	sheetLinks, bookLinks []string
}

func linkList(links ...string) string {
	list := `<Relationships xmlns="http://schemas.openxmlformats.org/package/2006/relationships">`
	for _, link := range links {
		id, target, _ := strings.Cut(link, " ")
		mode := ""
		if strings.Contains(target, ":") {
			mode = ` TargetMode="External"`
		} else {
			target = "/xl/" + target
		}
		const entry = `<Relationship Id="%s" Type="%s/%s" Target="%s"%s/>`
		list += fmt.Sprintf(entry, id, relationships, strings.TrimRight(id, "0123456789"), target, mode)
	}
	return list + "</Relationships>"
}

// label returns a cell with a text, and figure one with a number.
func label(text string) string { return `<c t="inlineStr"><is><t>` + text + `</t></is></c>` }
func figure(number any) string { return fmt.Sprintf("<c><v>%v</v></c>", number) }

// styled gives cells the fixture's style.
func styled(cells string) string { return strings.ReplaceAll(cells, "<c", `<c s="1"`) }

var power = label("Power") + figure(80)

func (f fixture) bytes(t testing.TB) []byte {
	rows := "<row>" + label("Item") + label("Amount") + "</row><row>" + label("Rent") + figure(900) + "</row>" +
		"<row>" + cmp.Or(f.cells, power) + "</row>" + f.rows
	parts := map[string]string{
		"workbook.xml": `<workbook` + namespaces + `><sheets><sheet name="Costs" sheetId="1" r:id="worksheet"/>` +
			f.sheets + `</sheets>` + f.workbook + `</workbook>`,
		"_rels/workbook.xml.rels": linkList(
			append([]string{"worksheet worksheets/sheet1.xml", "styles styles.xml"}, f.bookLinks...)...),
		"worksheets/sheet1.xml": `<worksheet` + namespaces + `>` + f.before +
			`<sheetData>` + rows + `</sheetData>` + f.after + `</worksheet>`,
		"worksheets/_rels/sheet1.xml.rels": linkList(f.sheetLinks...),
		"styles.xml": `<styleSheet` + namespaces + `><numFmts><numFmt numFmtId="164" formatCode="` +
			cmp.Or(f.format, "General") + `"/></numFmts><fonts><font/><font>` + f.font + `</font></fonts>` +
			`<fills><fill/><fill>` + f.fill + `</fill></fills><borders><border/><border>` + f.border + `</border></borders>` +
			`<cellXfs><xf/><xf numFmtId="164" fontId="1" fillId="1" borderId="1">` + f.style + `</xf></cellXfs>` +
			`<dxfs><dxf><fill><patternFill><bgColor rgb="FFFFC7CE"/></patternFill></fill></dxf></dxfs></styleSheet>`,
	}
	maps.Copy(parts, f.parts)
	var data bytes.Buffer
	archive := zip.NewWriter(&data)
	add := func(name, content string) {
		part, err := archive.Create(name)
		testkit.OK(t, err)
		_, err = io.WriteString(part, content)
		testkit.OK(t, err)
	}
	add("_rels/.rels", linkList("officeDocument workbook.xml"))
	for _, name := range slices.Sorted(maps.Keys(parts)) {
		add("xl/"+name, parts[name])
	}
	testkit.OK(t, archive.Close())
	return data.Bytes()
}

func opened(t testing.TB, data []byte) ooxml.File {
	file, err := ooxml.Open(data)
	testkit.OK(t, err)
	return file
}

func (f fixture) read(t testing.TB, selection reading.Selection) string {
	t.Helper()
	content, err := ReadWorkbook(t.Context(), opened(t, f.bytes(t)), selection)
	testkit.OK(t, err)
	return content.Text
}

// withPart returns a fixture whose sheet links to one more part.
func withPart(kind, content string) fixture {
	return fixture{parts: map[string]string{kind + ".xml": content}, sheetLinks: []string{kind + " " + kind + ".xml"}}
}

// withDrawing returns a fixture with something at D2. The drawing links to a picture, and to a chart or other part.
func withDrawing(item, linked string) fixture {
	f := withPart("drawing", `<wsDr`+namespaces+`><twoCellAnchor><from><col>3</col><row>1</row></from>`+
		`<to><col>5</col><row>4</row></to>`+item+`</twoCellAnchor></wsDr>`)
	f.parts["_rels/drawing.xml.rels"] = linkList("image logo.png", "chart chart.xml")
	f.parts["logo.png"] = "\x89PNG\r\n\x1a\nlogo"
	f.parts["chart.xml"] = linked
	return f
}

// withControl returns a fixture with a control over C3.
func withControl(kind, settings string) fixture {
	f := withPart("vmlDrawing", `<xml><shape><textbox><div><font>Paid<br>in full</font></div></textbox>`+
		`<ClientData ObjectType="`+kind+`"><Anchor>2, 4, 1, 18, 3, 0, 3, 1</Anchor>`+settings+`</ClientData></shape></xml>`)
	f.after = `<legacyDrawing r:id="vmlDrawing"/>`
	return f
}

func solid(colour string) string {
	return `<patternFill patternType="solid"><fgColor ` + colour + `/></patternFill>`
}
