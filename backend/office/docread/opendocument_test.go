package docread

import (
	"fmt"
	"strings"
	"testing"

	"gander/backend/office/markdown"
	"gander/backend/office/reading"
	"gander/backend/testkit"
)

const dotPNG = "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mP8z8BQDwAEhQGAhKmMIQAAAABJRU5ErkJggg=="

const twinStyles = `
<style:style style:name="up" style:family="text"><style:text-properties style:text-position="super 58%"/></style:style>
<style:style style:name="down" style:family="text"><style:text-properties style:text-position="sub 58%"/></style:style>
<style:style style:name="struck" style:family="text"><style:text-properties style:text-line-through-style="solid"/></style:style>
<style:style style:name="hidden" style:family="text"><style:text-properties text:display="none"/></style:style>
<style:style style:name="marked" style:family="text"><style:text-properties fo:background-color="#ffff00"/></style:style>
<style:style style:name="red" style:family="text"><style:text-properties fo:color="#ff0000"/></style:style>
<style:style style:name="bold" style:family="text"><style:text-properties fo:font-weight="bold"/></style:style>
<style:style style:name="symbols" style:family="text"><style:text-properties fo:font-family="Wingdings" style:font-charset="x-symbol"/></style:style>
<style:style style:name="green" style:family="table-cell"><style:table-cell-properties fo:background-color="#00ff00"/></style:style>
<style:style style:name="off" style:family="drawing-page"><style:drawing-page-properties presentation:visibility="hidden"/></style:style>
<style:style style:name="away" style:family="table" style:master-page-name="Standard"><style:table-properties table:display="false"/></style:style>
<number:date-style style:name="N1"><number:day number:style="long"/><number:text>.</number:text><number:month number:style="long"/><number:text>.</number:text><number:year number:style="long"/></number:date-style>
<number:number-style style:name="N2"><number:number number:decimal-places="1" number:min-decimal-places="1" number:min-integer-digits="1"/></number:number-style>
<number:percentage-style style:name="N3"><number:number number:decimal-places="0" number:min-integer-digits="1"/><number:text>%</number:text></number:percentage-style>
<number:time-style style:name="N4"><number:hours number:style="long"/><number:text>:</number:text><number:minutes number:style="long"/></number:time-style>
<style:style style:name="day" style:family="table-cell" style:data-style-name="N1"/>
<style:style style:name="tenths" style:family="table-cell" style:data-style-name="N2"/>
<style:style style:name="percent" style:family="table-cell" style:data-style-name="N3"/>
<style:style style:name="clock" style:family="table-cell" style:data-style-name="N4"/>
<style:page-layout style:name="page"/>
<text:list-style style:name="clauses"><text:list-level-style-number text:level="1" style:num-format="I" style:num-suffix="."/>
<text:list-level-style-number text:level="2" style:num-format="a" text:display-levels="2" style:num-suffix=")"/></text:list-style>`

// openDocument returns a flat file of a kind, with a page header.
func openDocument(kind, body string) string {
	spaces := ` xmlns:dc="http://purl.org/dc/elements/1.1/" xmlns:xlink="http://www.w3.org/1999/xlink"` +
		` xmlns:officeooo="http://openoffice.org/2009/office"` +
		` xmlns:field="urn:openoffice:names:experimental:ooo-ms-interop:xmlns:field:1.0"`
	for prefix, space := range map[string]string{
		"office": "office", "text": "text", "table": "table", "style": "style", "draw": "drawing", "of": "of",
		"presentation": "presentation", "number": "datastyle", "fo": "xsl-fo-compatible", "svg": "svg-compatible",
	} {
		version := map[bool]string{true: "1.2", false: "1.0"}[prefix == "of"]
		spaces += fmt.Sprintf(` xmlns:%s="urn:oasis:names:tc:opendocument:xmlns:%s:%s"`, prefix, space, version)
	}
	return `<?xml version="1.0" encoding="UTF-8"?><office:document` + spaces +
		` office:version="1.3" office:mimetype="application/vnd.oasis.opendocument.` + kind + `"><office:styles/>` +
		`<office:automatic-styles>` + twinStyles + `</office:automatic-styles><office:master-styles>` +
		`<style:master-page style:name="Standard" style:page-layout-name="page">` +
		`<style:header><text:p>Draft</text:p></style:header></style:master-page></office:master-styles>` +
		`<office:body><office:` + kind + `>` + body + `</office:` + kind + `></office:body></office:document>`
}

func odfParagraph(text string) string { return "<text:p>" + text + "</text:p>" }

// styledTwin is a paragraph whose end has a style, and the same without it.
func styledTwin(start, style, end, want string) twin {
	span := `<text:span text:style-name="` + style + `">` + end + `</text:span>`
	return twin{odfParagraph(start + end), odfParagraph(start + span), want}
}

// addedTwin is a paragraph with something after its text, and the same without it.
func addedTwin(text, added, want string) twin {
	return twin{odfParagraph(text), odfParagraph(text + added), want}
}

func odfCell(attributes, text string) string {
	return "<table:table-cell " + attributes + ">" + odfParagraph(text) + "</table:table-cell>"
}

func odfRow(cells ...string) string {
	return "<table:table-row>" + strings.Join(cells, "") + "</table:table-row>"
}

func odfTable(rows ...string) string {
	const start = `<table:table><table:table-column table:number-columns-repeated="2"/>`
	return start + strings.Join(rows, "") + "</table:table><text:p/>"
}

func odfFrame(attributes, content string) string {
	return `<draw:frame svg:width="9cm" svg:height="3cm" ` + attributes + ">" + content + "</draw:frame>"
}

func odfComment(element, text string) string {
	return "<" + element + "><dc:creator>Bob</dc:creator>" + odfParagraph(text) + "</" + element + ">"
}

func formField(kind string, parameters ...string) string {
	field := `<field:fieldmark text:name="` + kind + `" field:type="vnd.oasis.opendocument.field.` + kind + `">`
	for i := 0; i < len(parameters); i += 2 {
		field += fmt.Sprintf(`<field:param field:name="%s" field:value="%s"/>`, parameters[i], parameters[i+1])
	}
	return odfParagraph(field + "</field:fieldmark>Nuts")
}

const (
	odfImage   = "<draw:image><office:binary-data>" + dotPNG + "</office:binary-data></draw:image>"
	odfCovered = "<table:covered-table-cell/>"
)

func textFile(body string) string {
	const who = "<office:change-info><dc:creator>Ann</dc:creator><dc:date>2024-01-01T00:00:00</dc:date></office:change-info>"
	return openDocument("text", `<text:tracked-changes>`+
		`<text:changed-region text:id="out"><text:deletion>`+who+`<text:p>not</text:p></text:deletion></text:changed-region>`+
		`<text:changed-region text:id="in"><text:insertion>`+who+`</text:insertion></text:changed-region>`+
		`</text:tracked-changes>`+body)
}

func textTwins() map[string]twin {
	item := func(content string) string { return "<text:list-item>" + content + "</text:list-item>" }
	choices := []string{"Dropdown_ListEntry", "Red", "Dropdown_ListEntry", "Blue", "Dropdown_Selected"}
	top := odfRow(odfCell("", "Tea"), odfCell("", "Milk"))
	return map[string]twin{
		"raised":      styledTwin("10", "up", "3", "10^3^"),
		"lowered":     styledTwin("CO", "down", "2", "CO~2~"),
		"struck":      styledTwin("Pay ", "struck", "900", "Pay ~~900~~"),
		"hidden":      styledTwin("Seen", "hidden", "unseen", markdown.HiddenRemark),
		"highlighted": styledTwin("Due ", "marked", "May", "Due [Highlighted: May]"),
		"coloured":    styledTwin("Owed ", "red", "5", "Owed [In red: 5]"),
		"bold":        styledTwin("Do ", "bold", "не", "Do **не**"),
		"symbol":      styledTwin("Done ", "symbols", "\uF0FE", "Done ☑"),
		"deleted":     addedTwin("Is ", `<text:change text:change-id="out"/>`, "Is [Deleted by Ann: not]"),
		"inserted": {
			odfParagraph("Rent rises"),
			odfParagraph(`Rent <text:change-start text:change-id="in"/>rises<text:change-end text:change-id="in"/>`),
			"Rent [Inserted by Ann: rises]",
		},
		"comment": addedTwin("Fee", odfComment("office:annotation", "Why?"), "Fee[Comment by Bob: Why?]"),
		"footnote": addedTwin(
			"Free",
			`<text:note text:note-class="footnote"><text:note-citation>1</text:note-citation>`+
				`<text:note-body><text:p>For a day</text:p></text:note-body></text:note>`,
			"[^1]: For a day",
		),
		"link": addedTwin(
			"See ",
			`<text:a xlink:href="https://example.com/a">it</text:a>`,
			"[it](https://example.com/a)",
		),
		"picture": addedTwin("Logo", odfFrame(`text:anchor-type="as-char"`, odfImage), "Logo[Picture 1"),
		"text box": addedTwin("Beside", odfFrame(`text:anchor-type="paragraph"`,
			"<draw:text-box><text:p>Boxed</text:p></draw:text-box>"), "[Text box: Boxed]"),
		"heading": {odfParagraph("Terms"), `<text:h text:outline-level="2">Terms</text:h>`, "## Terms"},
		"numbers": {
			odfParagraph("Rent") + odfParagraph("Pets") + odfParagraph("Cats"),
			`<text:list text:style-name="clauses">` + item(odfParagraph("Rent")) +
				item(odfParagraph("Pets")+"<text:list>"+item(odfParagraph("Cats"))+"</text:list>") + "</text:list>",
			"I. Rent\nII. Pets\n  II.a) Cats",
		},
		"box": {
			formField("FORMCHECKBOX", "Checkbox_Checked", "false"),
			formField("FORMCHECKBOX", "Checkbox_Checked", "true"),
			"☒Nuts",
		},
		"list field": {
			formField("FORMDROPDOWN", append(choices, "0")...),
			formField("FORMDROPDOWN", append(choices, "1")...),
			"[Chosen: Blue]",
		},
		"cells": {
			odfTable(top, odfRow(odfCell("", "30"), odfCell("", ""))),
			odfTable(top, odfRow(odfCell("", "3"), odfCell("", "0"))),
			"|Tea|Milk|\n|-|-|\n|3|0|",
		},
		"merged across": {
			odfTable(top, odfRow(odfCell("", "Both"), odfCell("", ""))),
			odfTable(top, odfRow(odfCell(`table:number-columns-spanned="2"`, "Both"), odfCovered)),
			"|Both|[<]|",
		},
		"merged down": {
			odfTable(top, odfRow(odfCell("", ""), odfCell("", "Oat"))),
			odfTable(
				odfRow(odfCell(`table:number-rows-spanned="2"`, "Tea"), odfCell("", "Milk")),
				odfRow(odfCovered, odfCell("", "Oat")),
			),
			"|[^]|Oat|",
		},
		"shaded": {
			odfTable(odfRow(odfCell("", "Roof"), odfCell("", "ok"))),
			odfTable(odfRow(odfCell("", "Roof"), odfCell(`table:style-name="green"`, "ok"))),
			"|Roof|[Shaded green] ok|",
		},
	}
}

func TestTwinsOfTexts(t *testing.T) {
	checkTwins(t, "a.fodt", textFile, textTwins())
	// LibreOffice leaves the state of a box out of RTF, so the test of raw RTF has that.
	for format, lost := range map[string][]string{"odt": nil, "doc": nil, "rtf": {"box"}} {
		t.Run(format, func(t *testing.T) {
			file := checkConvertedTwins(t, "fodt", format, textFile, textTwins(), lost...)
			text := readAs(t, "a", file, reading.Selection{})
			testkit.Contains(t, text, "[Page header] Draft")
			testkit.Lacks(t, text, "unseen")
			testkit.Equal(t, cellsOf(t, "a", file, "1"), "Tea|Milk\n3|0")
			testkit.Equal(t, len(read(t, file, reading.Selection{Look: "1"}).Pictures), 1)
		})
	}
}

func TestTwinsThatOnlyOpenDocumentHas(t *testing.T) {
	control := func(element string) string {
		return "<office:forms><form>" + element + "</form></office:forms>" + odfParagraph(
			`<draw:control draw:control="c"/>`,
		)
	}
	object := func(content string) string {
		return odfParagraph(odfFrame("", "<draw:object>"+content+"</draw:object>"))
	}
	chart := func(value string) string {
		table := odfTable(odfRow(odfCell("", "May"), odfCell("", value)))
		return object(
			"<document><body><chart><chart><title><p>Sales</p></title>" + table + "</chart></chart></body></document>",
		)
	}
	equation := func(source string) string {
		return object("<math><semantics><annotation>" + source + "</annotation></semantics></math>")
	}
	list := func(attributes string) string {
		return `<text:list text:style-name="clauses" ` + attributes + "><text:list-item><text:p>A</text:p></text:list-item></text:list>"
	}
	checkTwins(t, "a.fodt", textFile, map[string]twin{
		"box": {
			control(`<checkbox id="c" label="Nuts"/>`),
			control(`<checkbox id="c" label="Nuts" current-state="checked"/>`),
			"☒ Nuts",
		},
		"radio": {
			control(`<radio id="c" label="Yes"/>`),
			control(`<radio id="c" label="Yes" current-selected="true"/>`),
			"◉ Yes",
		},
		"field":     {control(`<text id="c"/>`), control(`<text id="c" current-value="Ann"/>`), "[Field: Ann]"},
		"chart":     {chart("1"), chart("2"), "[Chart: Sales]\n\n|May|2|"},
		"equation":  {equation("a b"), equation("a over b"), "[Equation: a over b]"},
		"continued": {list("") + list(""), list("") + list(`text:continue-numbering="true"`), "II. A"},
		"section": {
			"<text:section><text:p>A</text:p></text:section>",
			`<text:section text:display="none"><text:p>A</text:p></text:section>`,
			markdown.HiddenRemark,
		},
	})
}

func slidesFile(pages string) string { return openDocument("presentation", pages) }

func TestTwinsOfSlides(t *testing.T) {
	box := func(class, text string) string {
		return odfFrame(`presentation:class="`+class+`"`, "<draw:text-box>"+text+"</draw:text-box>")
	}
	page := func(content string) string { return "<draw:page>" + content + "</draw:page>" }
	onPage := func(pair twin) twin { return twin{page(box("", pair.first)), page(box("", pair.second)), pair.want} }
	added := func(content, want string) twin { return twin{page(""), page(content), want} }
	texts := textTwins()
	twins := map[string]twin{
		"raised": onPage(texts["raised"]),
		"bold":   onPage(texts["bold"]),
		"link":   onPage(texts["link"]),
		"cells": {
			page(odfFrame("", texts["cells"].first)),
			page(odfFrame("", texts["cells"].second)),
			texts["cells"].want,
		},
		"picture": added(odfFrame("", odfImage), "[Picture 1]"),
		"comment": added(odfComment("officeooo:annotation", "Why?"), "[Comment by Bob: Why?]"),
		"notes": added(
			"<presentation:notes>"+box("notes", odfParagraph("Smile"))+"</presentation:notes>",
			"[Speaker's notes] Smile",
		),
		"hidden": {page(""), `<draw:page draw:style-name="off"/>`, "hidden in the show]"},
	}
	checkTwins(t, "a.fodp", slidesFile, twins)
	t.Run("ppt", func(t *testing.T) {
		file := checkConvertedTwins(t, "fodp", "ppt", slidesFile, twins)
		testkit.Equal(t, readAs(t, "a.ppt", file, reading.Selection{Pages: "8"}), "[Slide 8 of 8]\n\n10^3^")
		testkit.Equal(t, len(read(t, file, reading.Selection{Look: "1"}).Pictures), 1)
	})
}

func sheetsFile(sheets string) string { return openDocument("spreadsheet", sheets) }

// tickBox returns a sheet's form with a check box in a state.
func tickBox(state string) string {
	return `<office:forms xmlns:form="urn:oasis:names:tc:opendocument:xmlns:form:1.0"><form:form form:name="f">` +
		`<form:checkbox form:id="c" form:label="Nuts" form:current-state="` + state + `"/></form:form></office:forms>` +
		`<table:shapes><draw:control draw:control="c" svg:width="3cm" svg:height="1cm"/></table:shapes>`
}

func TestTwinsOfSheets(t *testing.T) {
	sheet := func(name, content string) string {
		return `<table:table table:name="` + name + `">` + content + "</table:table>"
	}
	pair := func(name, first, second, want string) twin {
		return twin{sheet(name, first), sheet(name, second), want}
	}
	cell := func(name, first, second, want string) twin { return pair(name, odfRow(first), odfRow(second), want) }
	number := func(style, kind, value, text string) string {
		attribute := map[string]string{"date": "date-", "time": "time-"}[kind] + "value"
		return odfCell(
			fmt.Sprintf(`table:style-name="%s" office:value-type="%s" office:%s="%s"`, style, kind, attribute, value),
			text,
		)
	}
	values := odfRow(
		number("day", "date", "2024-02-01", "01.02.2024"), number("tenths", "float", "1234.567", "1234.6"),
		number("percent", "percentage", "0.15", "15%"), number("clock", "time", "PT08H30M00S", "08:30"),
		number("tenths", "float", "-7", "-7.0"), number("tenths", "float", "0.07", "0.1"),
		odfCell(`table:formula="of:=[.E1]*2" office:value-type="float" office:value="-14"`, "-14"),
	)
	row, texts := odfRow(odfCell("", "A"), odfCell("", "B")), textTwins()
	// This text does not fit into one record of an .xls file, and changes its encoding on the way.
	long := strings.Repeat("a", 9000) + "я"
	twins := map[string]twin{
		"values": pair("values", row, values, "|01.02.2024|1234.6|15%|08:30|-7.0|0.1|-14"),
		"raised": cell(
			"raised",
			odfCell("", "103"),
			"<table:table-cell>"+texts["raised"].second+"</table:table-cell>",
			"10^3^",
		),
		"error": cell("error", odfCell("", "A"), odfCell(`table:formula="of:=1/0"`, "#DIV/0!"), "#DIV/0!"),
		"long":  cell("long", odfCell("", "A"), odfCell("", long)+odfCell("", "next"), long+"|next|"),
		"comment": cell(
			"comment",
			odfCell("", "Fee"),
			"<table:table-cell>"+odfComment("office:annotation", "Why?")+odfParagraph("Fee")+"</table:table-cell>",
			"Why?]",
		),
		"row": pair(
			"row",
			row+row,
			row+strings.Replace(row, "row>", `row table:visibility="collapse">`, 1),
			"Hidden rows left out: 1",
		),
		"column": pair(
			"column",
			row,
			`<table:table-column table:visibility="collapse"/><table:table-column/>`+row,
			"Hidden columns left out: A",
		),
		"repeated": cell("repeated", odfCell("", "x"), odfCell(`table:number-columns-repeated="3"`, "x"), "|x|x|x|"),
		"link": cell(
			"link",
			odfCell("", "it"),
			"<table:table-cell>"+texts["link"].second+"</table:table-cell>",
			"https://example.com/a",
		),
		"struck": cell(
			"struck",
			odfCell("", "Pay 900"),
			"<table:table-cell>"+texts["struck"].second+"</table:table-cell>",
			"Pay ~~900~~",
		),
		"shaded": pair(
			"shaded",
			row+row+row,
			row+odfRow(odfCell("", "A"), odfCell(`table:style-name="green"`, "B"))+row,
			"reen",
		),
		"text box": pair(
			"box",
			row,
			"<table:shapes>"+odfFrame(
				"",
				"<draw:text-box><text:p>Boxed</text:p></draw:text-box>",
			)+"</table:shapes>"+row,
			"Text box: Boxed",
		),
		"picture":   pair("picture", row, "<table:shapes>"+odfFrame("", odfImage)+"</table:shapes>"+row, "Picture"),
		"check box": pair("tick", tickBox("unchecked")+row, tickBox("checked")+row, "☒ Nuts"),
		"sheet": {
			sheet("shown", row) + sheet("sheet", row),
			sheet("shown", row) + sheet(`sheet" table:style-name="away`, row),
			`"sheet" (hidden)`,
		},
	}
	checkTwins(t, "a.fods", sheetsFile, twins)
	const cells = "01.02.2024=2024-02-01|1234.6=1234.567|15%=15|08:30=8.5|-7.0=-7|0.1=0.07|-14"
	for format, formula := range map[string]string{"ods": "[=E1*2]", "xls": "shows only their results"} {
		t.Run(format, func(t *testing.T) {
			file := checkConvertedTwins(t, "fods", format, sheetsFile, twins)
			testkit.Contains(t, cellsOf(t, "a", file, "values"), cells, "=-14")
			testkit.Contains(t, readAs(t, "a", file, reading.Selection{Formulas: true}), formula)
		})
	}
}

func TestOpenDocumentThatIsLockedOrEndlessIsRefused(t *testing.T) {
	locked := zipped(t, "content.xml", "\x01", "META-INF/manifest.xml", "<manifest><encryption-data/></manifest>")
	refused(t, "a.odt", locked, reading.ErrLockedForGood)
	cell := odfCell(`table:number-columns-repeated="2000000000"`, "x")
	refused(t, "a.fods", sheetsFile(odfTable(odfRow(cell))), reading.ErrTooLarge)
	refused(t, "a.fodt", textFile(odfTable(odfRow(cell))), reading.ErrTooLarge)
	refused(t, "a.fodt", textFile(strings.Repeat("<text:section>", 300)), reading.ErrTooLarge)
}
