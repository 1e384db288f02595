package word

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"testing"

	"gander/backend/office/ooxml"
	"gander/backend/office/reading"
	"gander/backend/testkit"
)

func TestTables(t *testing.T) {
	a := cell("", "a")
	b := cell("", "b")
	c := cell("", "c")
	const green, grey = `<shd val="clear" fill="C6EFCE"/>`, `<shd val="pct15" color="auto" fill="auto"/>`
	plain, shaded := row(a, b), row(cell(grey, "a"), cell(grey, "b"))
	checkTwins(t, nil, []twin{
		{
			"merged across", tbl(row("§", c), row(a, b, c)), a + cell("", ""), "|a||c|\n|-|-|-|\n|a|b|c|",
			cell(`<gridSpan val="2"/>`, "a"), "|a|[<]|c|\n|-|-|-|\n|a|b|c|",
		},
		{
			"merged the old way",
			tbl(row(a, "<tc><tcPr>§</tcPr></tc>")),
			"",
			"|a||\n|-|-|",
			"<hMerge/>",
			"|a|[<]|\n|-|-|",
		},
		{
			"merged down",
			tbl(plain, row("<tc><tcPr>§</tcPr></tc>", c)),
			"",
			"|a|b|\n|-|-|\n||c|",
			"<vMerge/>",
			"|a|b|\n|-|-|\n|[^]|c|",
		},
		{
			"a row that starts late",
			tbl(plain, row("<trPr>§</trPr>", c)),
			"",
			"|a|b|\n|-|-|\n|c|",
			`<gridBefore val="1"/>`,
			"|a|b|\n|-|-|\n||c|",
		},
		{
			"a needlessly fine grid",
			tbl(row(cell(`<gridSpan val="9"/>`, "§"), b)),
			"x",
			"|x|b|\n|-|-|",
			"y",
			"|y|b|\n|-|-|",
		},
		{
			"nested", tbl(row("<tc>§</tc>", c)), line("a") + line("b"), "|a<br>b|c|\n|-|-|",
			tbl(plain), `|[Inner table]<br>\|a\|b\|<br>\|-\|-\|<br>[End of inner table]|c|` + "\n|-|-|",
		},
		{
			"a shaded cell",
			tbl(plain, row(a, cell("§", ""))),
			"",
			"|a|b|\n|-|-|\n|a||",
			green,
			"|a|b|\n|-|-|\n|a|[Shaded green]|",
		},
		{
			"stripes and a shaded row",
			tbl(plain, shaded, plain, "§", plain),
			shaded,
			"|a|b|\n|-|-|\n|a|b|\n|a|b|\n|a|b|\n|a|b|",
			plain,
			"|a|b|\n|-|-|\n|[Row shaded grey] a|b|\n|a|b|\n|a|b|\n|a|b|",
		},
		{
			"a shaded column", tbl(plain, row(cell(grey, "a"), b), row(cell("§", "a"), b)),
			grey, "|a|b|\n|-|-|\n|a|b|\n|a|b|", "", "|a|b|\n|-|-|\n|[Shaded grey] a|b|\n|a|b|",
		},
	})
}

func TestNumbering(t *testing.T) {
	level := func(index int, format, pattern, more string) string {
		return fmt.Sprintf(
			`<lvl ilvl="%d"><start val="1"/><numFmt val=%q/><lvlText val=%q/>%s</lvl>`,
			index,
			format,
			pattern,
			more,
		)
	}
	define := func(id, levels string) string {
		return fmt.Sprintf(
			`<abstractNum abstractNumId=%q>%s</abstractNum><num numId=%[1]q><abstractNumId val=%[1]q/></num>`,
			id,
			levels,
		)
	}
	others := parts{
		"n numbering numbering.xml": "<numbering>" +
			define(
				"1",
				level(
					0,
					"decimal",
					"%1.",
					"",
				)+level(
					1,
					"decimal",
					"%1.%2",
					`<pStyle val="Sub"/>`,
				)+level(
					2,
					"decimal",
					"%1.%2.%3",
					"",
				),
			) +
			`<num numId="2"><abstractNumId val="1"/><lvlOverride ilvl="0"><startOverride val="1"/></lvlOverride></num>` +
			`<num numId="3"><abstractNumId val="1"/></num>` +
			define(
				"4",
				level(0, "upperRoman", "%1", "")+level(1, "lowerLetter", "%1.%2", `<isLgl/><lvlRestart val="0"/>`),
			) +
			define("5", `<numStyleLink val="List"/>`) +
			define("6", level(0, "chineseCounting", "第%1条", "")) +
			define("7", level(0, "bullet", "ü", `<rPr><rFonts ascii="Wingdings"/></rPr>`)) +
			define("8", level(0, "bullet", "•", "")) + "</numbering>",
		"s styles styles.xml": `<styles><style styleId="List"><pPr><numPr><numId val="4"/></numPr></pPr></style>
<style styleId="Sub"><pPr><numPr><numId val="1"/></numPr></pPr></style></styles>`,
	}
	item := func(list string, level int, more string) string {
		return para(
			fmt.Sprintf(`<pPr><numPr><ilvl val="%d"/><numId val=%q/></numPr>%s</pPr>`, level, list, more),
			run("x"),
		)
	}
	top := item("1", 0, "")
	deleted := `<p><pPr><numPr><numId val="1"/></numPr><rPr><del/></rPr></pPr><del>` + run("y") + "</del></p>"
	checkTwins(t, others, []twin{
		{
			"a skipped level",
			top + "§" + item("1", 1, ""),
			"",
			"1. x\n  1.1 x",
			item("1", 2, ""),
			"1. x\n    1.1.1 x\n  1.2 x",
		},
		{"a restart", top + item("§", 0, "") + item("§", 0, ""), "3", "1. x\n2. x\n3. x", "2", "1. x\n1. x\n2. x"},
		{
			"legal numbers that never restart", strings.Repeat(item("§", 0, "")+item("§", 1, ""), 2),
			"1", "1. x\n  1.1 x\n2. x\n  2.1 x", "4", "I x\n  1.1 x\nII x\n  2.2 x",
		},
		{"a list style", item("§", 0, ""), "0", "x", "5", "I x"},
		{
			"a level that names a style",
			top + para(`<pPr><pStyle val="§"/></pPr>`, run("x")),
			"",
			"1. x\n\nx",
			"Sub",
			"1. x\n  1.1 x",
		},
		{"another script", item("§", 0, ""), "1", "1. x", "6", "第一条 x"},
		{"a tick as a bullet", item("§", 0, ""), "8", "- x", "7", "- ✓ x"},
		{"a deleted item", "§" + top, top, "1. x\n2. x", deleted, "[Deleted: y]\n\n1. x"},
	})
}

func TestHeadersAndFooters(t *testing.T) {
	others := parts{
		"a header a.xml": "<hdr>" + line("Usual") + "</hdr>",
		"b header b.xml": "<hdr>" + line("Other") + "</hdr>",
		"f footer f.xml": "<ftr>" + para(fieldOf("", "PAGE", run("7"))) + "</ftr>",
		"w header w.xml": `<hdr><p><r><pict><shape id="PowerPlusWaterMarkObject1"><textpath string="DRAFT"/></shape></pict></r></p></hdr>`,
	}
	const usual = `<headerReference type="default" r:id="a"/>`
	body := line("x") + "<sectPr>§</sectPr>"
	checkTwins(t, others, []twin{
		{"a footer", body, "", "x", `<footerReference r:id="f"/>`, "x\n\n[Page footer] [Page number]"},
		{"a watermark", body, "", "x", `<headerReference r:id="w"/>`, "x\n\n[Page header] [Watermark: DRAFT]"},
		{
			"the first page",
			line(
				"x",
			) + `<sectPr><headerReference type="first" r:id="b"/><headerReference type="even" r:id="b"/>§</sectPr>`,
			"",
			"x",
			"<titlePg/>",
			"x\n\n[First page's header] Other",
		},
		{
			"sections",
			para("<pPr><sectPr>"+usual+"</sectPr></pPr>", run("w")) + body,
			"",
			"w\n\nx\n\n[Page header] Usual",
			`<headerReference r:id="b"/>`,
			"w\n\n[Section 2]\n\nx\n\n[Page header] Usual\n\n[Page header, from section 2] Other",
		},
	})
}

func picture(id string) string { return `<pic><blipFill><blip r:embed="` + id + `"/></blipFill></pic>` }

var someGraphics = parts{
	"p image media/p.png":             "first",
	"q image media/q.png":             "second",
	"x image https://a.example/x.png": "",
	"c chart c.xml":                   `<chartSpace><chart><plotArea><pieChart><ser><val><numLit><pt><v>5</v></pt></numLit></val></ser></pieChart></plotArea></chart></chartSpace>`,
	"d diagramData d.xml":             `<dataModel><ptLst><pt modelId="1"><t><p><r><t>Plan</t></r></p></t></pt></ptLst></dataModel>`,
	"o oleObject o.bin":               "",
	"e package e.xlsx":                "Cells [Picture 1]",
	"h aFChunk h.html":                "Imported",
	"on control on.xml":               `<ocx classid="{8BD21D50-EC42}"><ocxPr name="Value" value="1"/><ocxPr name="Caption" value="Yes"/></ocx>`,
	"off control off.xml":             `<ocx classid="{8BD21D50-EC42}"><ocxPr name="Value" value="0"/><ocxPr name="Caption" value="Yes"/></ocx>`,
}

func TestDrawingsAndObjects(t *testing.T) {
	box := "<txbxContent>" + line("§") + "</txbxContent>"
	checkTwins(t, someGraphics, []twin{
		{
			"pictures", para(drawn(`descr="A cat"`, picture("p")), drawn("", picture("§"))),
			"p", "[Picture 1: A cat][Picture 1]", "q", "[Picture 1: A cat][Picture 2]",
		},
		{
			"a linked picture",
			para(drawn("", picture("§"))),
			"p",
			"[Picture 1]",
			"x",
			"[Picture that is kept outside the file: https://a.example/x.png]",
		},
		{
			"an old picture",
			para(`<r><pict><shape alt="§"><imagedata r:id="p"/></shape></pict></r>`),
			"",
			"[Picture 1]",
			"Cat",
			"[Picture 1: Cat]",
		},
		{
			"a chart", para(drawn("", `<chart r:id="§"/>`)), "c", "[Chart]\n[Kind: pie.]\n\n|||\n|-|-|\n||5|",
			"none", `[A chart, is not read: it is damaged: its part "" is missing.]`,
		},
		{"SmartArt", para(run("a"), "§"), "", "a", drawn("", `<relIds r:dm="d"/>`), "a\n\n[Diagram]\n- Plan"},
		{
			"a text box and its copy",
			para(
				run("a"),
				"<AlternateContent><Choice>",
				drawn("", "<wgp><wsp><txbx>"+box+"</txbx></wsp></wgp>"),
				"</Choice><Fallback><r><pict><rect>",
				box,
				"</rect></pict></r></Fallback></AlternateContent>",
				run("b"),
			),
			"Sale",
			"ab\n\n[Text box: Sale]",
			"Sold",
			"ab\n\n[Text box: Sold]",
		},
		{
			"a shape",
			para(drawn("", `<wsp><spPr><prstGeom prst="§"/></spPr></wsp>`)),
			"ellipse",
			"[Shape: ellipse]",
			"upArrow",
			"[Shape: upArrow]",
		},
		{
			"an equation",
			para("<oMathPara><oMath><r><t>§</t></r></oMath></oMathPara>"),
			"x",
			"[Equation: x]",
			"y",
			"[Equation: y]",
		},
		{
			"an object", para(`<r><object><OLEObject ProgID="App" r:id="§"/></object></r>`),
			"o", "[Embedded object, App, whose content is not read]", "e", "[Embedded object, App: Cells [Picture]]",
		},
		{"a radio button", para(`<r><object><control r:id="§"/></object></r>`), "on", "◉ Yes", "off", "○ Yes"},
		{"imported text", line("a") + "§", "", "a", `<altChunk r:id="h"/>`, "a\n\nImported"},
	})
}

func TestLookGivesThePictureOfANumber(t *testing.T) {
	file := build(t, para(drawn("", picture("q")), drawn("", picture("p"))), someGraphics)
	content, err := readBytes(t, file, reading.Selection{Look: "2"})
	testkit.OK(t, err)
	testkit.Equal(t, content.Text, "[Picture 2 of 2]")
	testkit.Equal(
		t,
		[]string{content.Pictures[0].Label, string(content.Pictures[0].Data)},
		[]string{"Picture 2", "first"},
	)
	_, err = readBytes(t, file, reading.Selection{Look: "3"})
	testkit.Contains(t, fmt.Sprint(err), "only 2 pictures")
	_, err = readBytes(t, build(t, line("a"), nil), reading.Selection{Look: "1"})
	testkit.Contains(t, fmt.Sprint(err), "no pictures")
}

func TestAStrictFileInUTF16(t *testing.T) {
	const strict = `<?xml version="1.0" encoding="UTF-16"?>
<w:document xmlns:w="http://purl.oclc.org/ooxml/wordprocessingml/main" w:conformance="strict"><w:body><w:p><w:r>
<w:rPr><w:b w:val="true"/><w:sz w:val="11pt"/><w:w w:val="100%"/></w:rPr><w:t>Strict</w:t></w:r></w:p></w:body></w:document>`
	encoded := "\xff\xfe" + strings.Join(strings.Split(strict, ""), "\x00") + "\x00"
	testkit.Equal(t, read(t, "", parts{"word/document.xml": encoded}), "**Strict**")
}

func TestASmallFileCannotGiveEndlessText(t *testing.T) {
	others := parts{"l hyperlink https://a.example/" + strings.Repeat("a", 60_000): ""}
	body := strings.Repeat(`<hyperlink r:id="l">`+run("a")+"</hyperlink>", 2000)
	_, err := readBytes(t, build(t, para(body), others), reading.Selection{})
	testkit.Equal(t, errors.Is(err, reading.ErrTooLarge), true)
}

func TestAStoppedCallReadsNoFurther(t *testing.T) {
	file, err := ooxml.Open(build(t, line("a"), nil))
	testkit.OK(t, err)
	ctx, stop := context.WithCancel(t.Context())
	stop()
	_, err = Read(ctx, file, reading.Selection{}, nil)
	testkit.Equal(t, errors.Is(err, context.Canceled), true)
}

func FuzzNoBodyTripsTheReader(f *testing.F) {
	f.Add(
		para(
			fieldOf(`<ddList><result val="1"/></ddList>`, `SYMBOL 1 \f a`, run("a")),
			control("<checkbox/>", run("b")),
		),
	)
	f.Add(
		tbl(
			row(`<trPr><gridBefore val="2"/></trPr>`, cell(`<gridSpan val="2"/><shd val="pct5"/>`, "a")),
			row(cell("<vMerge/>", "")),
		),
	)
	f.Add(
		para(
			`<pPr><numPr><ilvl val="1"/></numPr><rPr><del/></rPr><sectPr/></pPr>`,
			drawn("", picture("p")+`<chart r:id="c"/>`),
		),
	)
	f.Add(para(`<r><object><shape fillcolor="#fc0"/><control r:id="on"/></object></r><oMath><f><num/></f></oMath>`))
	f.Fuzz(func(t *testing.T, body string) {
		content, err := readBytes(t, build(t, body, someGraphics), reading.Selection{})
		testkit.Equal(t, content.Text == "", err != nil)
	})
}

func BenchmarkALongDocument(b *testing.B) {
	paragraph := para(run("The tenant pays "), styled("<b/>", "900 euros"), run(" on the first day of each month."))
	file := build(b, strings.Repeat(paragraph+tbl(row(cell("", "a"), cell("", "b"))), 10_000), someStyles)
	for b.Loop() {
		_, err := readBytes(b, file, reading.Selection{})
		testkit.OK(b, err)
	}
}
