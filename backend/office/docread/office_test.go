package docread

import (
	"bytes"
	"encoding/base64"
	"errors"
	"fmt"
	"image"
	"image/jpeg"
	"image/png"
	"strings"
	"testing"

	"gander/backend/office/markdown"
	"gander/backend/office/reading"
	"gander/backend/office/spreadsheet"
	"gander/backend/testkit"
)

// flat writes a flat OpenDocument file, for LibreOffice to convert.
func flat(t *testing.T, name, kind, styles, body string) string {
	var spaces strings.Builder
	for prefix, space := range map[string]string{
		"office": "office", "text": "text", "table": "table", "style": "style", "draw": "drawing", "presentation": "presentation",
		"number": "datastyle", "fo": "xsl-fo-compatible", "svg": "svg-compatible",
	} {
		fmt.Fprintf(&spaces, ` xmlns:%s="urn:oasis:names:tc:opendocument:xmlns:%s:1.0"`, prefix, space)
	}
	return testkit.Write(t, t.TempDir(), name, fmt.Sprintf(`<?xml version="1.0" encoding="UTF-8"?>
<office:document%s xmlns:dc="http://purl.org/dc/elements/1.1/" office:version="1.3" office:mimetype="application/vnd.oasis.opendocument.%s">
<office:styles/><office:automatic-styles>%s</office:automatic-styles><office:body><office:%[2]s>%[4]s</office:%[2]s></office:body></office:document>`, &spaces, kind, styles, body))
}

func textRow(cells ...string) string {
	return "<table:table-row><table:table-cell><text:p>" + strings.Join(
		cells,
		"</text:p></table:table-cell><table:table-cell><text:p>",
	) + "</text:p></table:table-cell></table:table-row>"
}

func lease(t *testing.T) string {
	return flat(t, "lease.fodt", "text", `
<style:style style:name="big" style:family="paragraph"><style:text-properties fo:font-size="24pt"/></style:style>
<style:style style:name="next" style:family="paragraph"><style:paragraph-properties fo:break-before="page"/></style:style>
<style:style style:name="band" style:family="paragraph"><style:paragraph-properties fo:background-color="#000000"/><style:text-properties fo:color="#ffffff"/></style:style>
<style:style style:name="gone" style:family="text"><style:text-properties text:display="none"/></style:style>
<style:style style:name="white" style:family="text"><style:text-properties fo:color="#ffffff"/></style:style>
<text:list-style style:name="clauses"><text:list-level-style-number text:level="1" style:num-format="1" style:num-suffix="."/>
<text:list-level-style-number text:level="2" style:num-format="a" style:num-prefix="(" style:num-suffix=")"/></text:list-style>`, `
<text:tracked-changes><text:changed-region text:id="c"><text:deletion><office:change-info><dc:creator>A</dc:creator><dc:date>2024-01-01T00:00:00</dc:date></office:change-info><text:p>struck</text:p></text:deletion></text:changed-region></text:tracked-changes>
<text:h text:outline-level="1" text:style-name="big">Lease</text:h>
<text:p>Café Müller, Договор<text:span text:style-name="gone"> vanished</text:span><text:note text:note-class="footnote"><text:note-citation>1</text:note-citation><text:note-body><text:p>Small print</text:p></text:note-body></text:note></text:p>
<text:list text:style-name="clauses"><text:list-item><text:p>Rent</text:p></text:list-item><text:list-item><text:p>Pets</text:p>
<text:list><text:list-item><text:p>Cats</text:p></text:list-item></text:list></text:list-item></text:list>
<text:p>Costs<text:change text:change-id="c"/></text:p>
<table:table><table:table-column table:number-columns-repeated="3"/>`+textRow("Item", "Due", "Amount")+textRow("First month", "", "1.234,50 €")+textRow("Deposit", "31.01.2024", "900,00 €")+`</table:table>
<text:p text:style-name="next">Signed</text:p><text:p><text:span text:style-name="white">whitewashed</text:span></text:p><text:p text:style-name="band">Reversed</text:p>`)
}

const leaseTable = "|Item|Due|Amount|\n|-|-|-|\n|First month||1.234,50 €|\n|Deposit|31.01.2024|900,00 €|"

func presentation(t *testing.T) string {
	const place = ` svg:x="1cm" svg:y="1cm" svg:width="20cm" svg:height="5cm">`
	return flat(
		t,
		"talk.fodp",
		"presentation",
		`<style:style style:name="skipped" style:family="drawing-page"><style:drawing-page-properties presentation:visibility="hidden"/></style:style>
<text:list-style style:name="dots"><text:list-level-style-bullet text:level="1" text:bullet-char="•"/></text:list-style>`,
		`
<draw:page><draw:frame presentation:class="title" presentation:style-name="t" svg:x="1cm" svg:y="7cm" svg:width="20cm" svg:height="2cm"><draw:text-box><text:p>Plans</text:p></draw:text-box></draw:frame>
<draw:frame`+place+`<draw:text-box><text:list text:style-name="dots"><text:list-item><text:p>Grow</text:p></text:list-item></text:list></draw:text-box></draw:frame>
<presentation:notes><draw:frame presentation:class="notes" presentation:style-name="n"`+place+`<draw:text-box><text:p>Smile</text:p></draw:text-box></draw:frame></presentation:notes></draw:page>
<draw:page draw:style-name="skipped"><draw:frame`+place+`<table:table><table:table-column/><table:table-column/>`+textRow("Year", "Sales")+textRow("2024", "12")+`</table:table></draw:frame></draw:page>`,
	)
}

func budget(t *testing.T) string {
	return flat(t, "budget.fods", "spreadsheet", `
<number:date-style style:name="d"><number:day number:style="long"/><number:text>.</number:text><number:month number:style="long"/><number:text>.</number:text><number:year number:style="long"/></number:date-style>
<number:number-style style:name="n"><number:number number:decimal-places="2" number:min-decimal-places="2" number:min-integer-digits="1" number:grouping="true"/></number:number-style>
<style:style style:name="day" style:family="table-cell" style:data-style-name="d"/><style:style style:name="money" style:family="table-cell" style:data-style-name="n"/>
<style:style style:name="away" style:family="table"><style:table-properties table:display="false"/></style:style>`, `
<table:table table:name="Costs"><table:table-column table:number-columns-repeated="2"/><table:table-column table:visibility="collapse"/>`+textRow("Date", "Amount", "tucked")+`
<table:table-row><table:table-cell/></table:table-row>
<table:table-row><table:table-cell table:style-name="day" office:value-type="date" office:date-value="2024-02-01"/><table:table-cell table:style-name="money" office:value-type="float" office:value="1234.567"/></table:table-row>
`+strings.Replace(textRow("folded"), "<table:table-row>", `<table:table-row table:visibility="collapse">`, 1)+`</table:table>
<table:table table:name="Private" table:style-name="away">`+textRow("secret")+`</table:table>`)
}

func scans(t *testing.T) string {
	var picture bytes.Buffer
	testkit.OK(t, png.Encode(&picture, image.NewGray(image.Rect(0, 0, 8, 8))))
	return flat(
		t,
		"scans.fodt",
		"text",
		`<style:style style:name="next" style:family="paragraph"><style:paragraph-properties fo:break-before="page"/></style:style>`,
		strings.Repeat(
			`<text:p text:style-name="next">Stamp<draw:frame text:anchor-type="as-char" svg:width="15cm" svg:height="20cm"><draw:image><office:binary-data>`+
				base64.StdEncoding.EncodeToString(
					picture.Bytes(),
				)+`</office:binary-data></draw:image></draw:frame></text:p>`,
			reading.MaxPictures+1,
		),
	)
}

// read gives no name, so that only the content can tell the kind.
func read(t *testing.T, data string, selection reading.Selection) reading.Content {
	t.Helper()
	content, err := Read(t.Context(), "", []byte(data), selection)
	testkit.OK(t, err)
	return content
}

func refused(t *testing.T, name, data string, want error, parts ...string) {
	t.Helper()
	_, err := Read(t.Context(), name, []byte(data), reading.Selection{})
	if !errors.Is(err, want) {
		t.Errorf("%s: got %v, want %v", name, err, want)
	}
	testkit.Contains(t, fmt.Sprint(err), parts...)
}

func converted(t *testing.T, format string, files ...string) (contents []string) {
	t.Parallel()
	for _, path := range testkit.Office(t, format, files...) {
		contents = append(contents, testkit.Read(t, path))
	}
	return contents
}

func TestPDF(t *testing.T) {
	files := converted(t, "pdf", lease(t), scans(t))
	testkit.Contains(
		t,
		read(t, files[0], reading.Selection{}).Text,
		"[Page 1 of 2]\n\n# Lease",
		"Café Müller, Договор",
		leaseTable,
		"[Page 2 of 2]",
	)
	second := read(t, files[0], reading.Selection{Pages: "2-9"}).Text
	testkit.Contains(t, second, "Signed", "Reversed", markdown.HiddenRemark)
	testkit.Lacks(t, second, "Lease", "whitewashed")
	_, err := Read(t.Context(), "", []byte(files[0]), reading.Selection{Pages: "3"})
	testkit.Contains(t, fmt.Sprint(err), "only 2 pages")
	refused(t, "cut.pdf", files[0][:500], reading.ErrDamaged)

	scanned := read(t, files[1], reading.Selection{})
	testkit.Equal(t, len(scanned.Pictures), reading.MaxPictures)
	testkit.Equal(t, scanned.Partial, true)
	testkit.Contains(t, scanned.Text, "[Page 1 of 6 is a scan", "Read on with pages 6.")
	picture, err := jpeg.Decode(bytes.NewReader(scanned.Pictures[0].Data))
	testkit.OK(t, err)
	ink, _, _, _ := picture.At(600, 700).RGBA()
	paper, _, _, _ := picture.At(5, 5).RGBA()
	testkit.Equal(t, [2]bool{ink < 0x1000, paper > 0xF000}, [2]bool{true, true})
}

func TestALockedPDF(t *testing.T) {
	const locked = `pdf:writer_pdf_Export:{"EncryptFile":{"type":"boolean","value":"true"},"DocumentOpenPassword":{"type":"string","value":"x"}}`
	refused(t, "locked.pdf", converted(t, locked, lease(t))[0], reading.ErrLocked)
}

func TestWord(t *testing.T) {
	file := converted(t, "docx", lease(t))[0]
	text := read(t, file, reading.Selection{}).Text
	testkit.Contains(
		t,
		text,
		"# Lease",
		"Café Müller, Договор[^footnote",
		"]: Small print",
		"1. Rent\n2. Pets\n  (a) Cats",
		leaseTable,
		markdown.HiddenRemark,
		"tracked changes",
	)
	testkit.Contains(t, text, "Costs[Deleted by A: struck]")
	testkit.Lacks(t, text, "vanished")
	refused(t, "cut.docx", file[:len(file)/2], reading.ErrDamaged)
}

func TestPowerPoint(t *testing.T) {
	file := converted(t, "pptx", presentation(t))[0]
	testkit.Equal(
		t,
		read(t, file, reading.Selection{Pages: "1"}).Text,
		"[Slide 1 of 2]\n\n## Plans\n\n- Grow\n\n[Speaker's notes] Smile",
	)
	testkit.Contains(
		t,
		read(t, file, reading.Selection{}).Text,
		"[Slide 2 of 2, hidden in the show]\n\n|Year|Sales|\n|-|-|\n|2024|12|",
	)
}

func TestExcel(t *testing.T) {
	file := converted(t, "xlsx", budget(t))[0]
	text := read(t, file, reading.Selection{}).Text
	testkit.Contains(
		t,
		text,
		`"Private" (hidden)`,
		"||A|B|\n|-|-|-|\n|1|Date|Amount|\n|3|01.02.2024|1,234.57|",
		"Hidden rows left out: 1",
		"Hidden columns left out: C",
	)
	testkit.Lacks(t, text, "secret", "tucked", "folded")
	testkit.Contains(t, read(t, file, reading.Selection{Sheet: "private"}).Text, "hidden from the user", "secret")
	testkit.Contains(t, read(t, file, reading.Selection{Range: "B3"}).Text, "||B|\n|-|-|\n|3|1,234.57|")
	sheet, err := ReadSheet(t.Context(), "", []byte(file), reading.Selection{})
	testkit.OK(t, err)
	testkit.Equal(
		t,
		sheet.Rows[1],
		spreadsheet.Row{
			Number: 3,
			Cells: []spreadsheet.Cell{
				{Text: "01.02.2024", Value: "2024-02-01"},
				{Text: "1,234.57", Value: "1234.567"},
			},
		},
	)
}
