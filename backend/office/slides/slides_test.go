package slides

import (
	"fmt"
	"maps"
	"strings"
	"testing"

	"gander/backend/office/markdown"
	"gander/backend/office/ooxml"
	"gander/backend/office/reading"
	"gander/backend/testkit"
)

// build makes a presentation with a slide for each list of shapes. Others replaces or adds parts.
// The reader ignores namespaces, so the XML goes without them.
func build(t testing.TB, others map[string]string, slides ...string) ooxml.File {
	links := []string{"a commentAuthors old.xml", "b authors new.xml"}
	parts := map[string]string{
		"ppt/old.xml":               `<cmAuthorLst><cmAuthor id="0" name="Ann"/><cmAuthor id="1" name="Bob"/></cmAuthorLst>`,
		"ppt/new.xml":               `<authorLst><author id="{C}" name="Cy"/></authorLst>`,
		"ppt/layout.xml":            `<sldLayout/>`,
		"ppt/_rels/layout.xml.rels": testkit.OfficeLinks("m slideMaster master.xml"),
		"ppt/_rels/master.xml.rels": testkit.OfficeLinks("t theme theme.xml"),
		"ppt/master.xml": `<sldMaster><cSld><spTree>` + shapeOf(`<ph type="body" idx="1"/>`, "", "") + `</spTree></cSld>
<txStyles><bodyStyle><lvl1pPr><buChar char="•"/></lvl1pPr></bodyStyle></txStyles></sldMaster>`,
		"ppt/theme.xml": `<theme><themeElements><clrScheme><lt1><sysClr val="window" lastClr="FFFFFF"/></lt1>
<accent1><srgbClr val="00B050"/></accent1></clrScheme></themeElements></theme>`,
		"ppt/p.png":       "first",
		"ppt/q.png":       "second",
		"ppt/chart.xml":   `<chartSpace><chart><plotArea><pieChart><ser/></pieChart></plotArea></chart></chartSpace>`,
		"ppt/diagram.xml": `<dataModel><ptLst><pt><t>` + line("Plan") + `</t></pt></ptLst></dataModel>`,
		"ppt/notes.xml":   `<notes/>`,
		"ppt/remarks.xml": `<cmLst/>`,
	}
	var list string
	for i, shapes := range slides {
		list += fmt.Sprintf(`<sldId id="%d" r:id="s%[1]d"/>`, i)
		links = append(links, fmt.Sprintf("s%d slide s%[1]d.xml", i))
		parts[fmt.Sprintf("ppt/s%d.xml", i)] = "<sld><cSld><spTree>" + shapes + "</spTree></cSld></sld>"
		parts[fmt.Sprintf("ppt/_rels/s%d.xml.rels", i)] = testkit.OfficeLinks(
			"l slideLayout layout.xml",
			"n notesSlide notes.xml",
			"r comments remarks.xml",
			"p image p.png",
			"q image q.png",
			"c chart chart.xml",
			"d diagramData diagram.xml",
			"w hyperlink https://a.example",
			"o oleObject o.bin",
		)
	}
	parts["ppt/main.xml"] = `<presentation><sldIdLst>` + list + `</sldIdLst><sldSz cx="1000" cy="1000"/>` +
		others["extensions"] + "</presentation>"
	parts["ppt/_rels/main.xml.rels"] = testkit.OfficeLinks(links...)
	maps.Copy(parts, others)
	file, err := ooxml.Open(testkit.OfficeFile(t, "ppt/main.xml", parts))
	testkit.OK(t, err)
	return file
}

func read(t *testing.T, file ooxml.File, selection reading.Selection) reading.Content {
	t.Helper()
	content, err := Read(t.Context(), file, selection, nil)
	testkit.OK(t, err)
	return content
}

func styled(attributes, properties, text string) string {
	return "<r><rPr " + attributes + ">" + properties + "</rPr><t>" + text + "</t></r>"
}

func line(text string) string { return "<p>" + styled("", "", text) + "</p>" }
func fill(hex string) string  { return `<solidFill><srgbClr val="` + hex + `"/></solidFill>` }

func shapeOf(placeholder, properties, paragraphs string) string {
	return "<sp><nvSpPr><cNvPr/><nvPr>" + placeholder + "</nvPr></nvSpPr><spPr>" + properties + "</spPr><txBody>" +
		paragraphs + "</txBody></sp>"
}

func textBox(paragraphs string) string { return shapeOf("", "", paragraphs) }

func named(id, text string) string {
	return strings.Replace(textBox(line(text)), "<cNvPr/>", `<cNvPr id="`+id+`"/>`, 1)
}

func place(x, y, width, height int) string {
	return fmt.Sprintf(`<xfrm><off x="%d" y="%d"/><ext cx="%d" cy="%d"/></xfrm>`, x, y, width, height)
}

func at(x, y int, text string) string { return shapeOf("", place(x, y, 100, 100), line(text)) }

func frame(content string) string {
	return "<graphicFrame><graphic><graphicData>" + content + "</graphicData></graphic></graphicFrame>"
}

func picture(id, media string) string {
	return `<pic><nvPicPr><cNvPr name="Intro"/><nvPr>` + media + `</nvPr></nvPicPr><blipFill><blip r:embed="` + id +
		`"/></blipFill></pic>`
}

// Each twin is two slides that differ in one thing: the shapes have a or b in place of their §.
func TestTwins(t *testing.T) {
	hidden := markdown.Remarks(markdown.HiddenRemark)
	white := "<p>" + styled("", `<solidFill><schemeClr val="bg1"/></solidFill>`, "a") + "</p>"
	word := func(attributes, properties string) string {
		return textBox("<p>" + styled("", "", "a ") + styled(attributes, properties, "b") + "</p>")
	}
	item := `<p><pPr><buAutoNum type="§" startAt="2"/></pPr>` + styled("", "", "x") + "</p>"
	cell := func(attributes, properties string) string {
		return "<tc " + attributes + "><txBody>" + line("x") + "</txBody><tcPr>" + properties + "</tcPr></tc>"
	}
	for _, c := range []struct{ name, shapes, a, wantA, b, wantB string }{
		{"bold and struck", word("§", ""), `b="1"`, "a **b**", `strike="sngStrike"`, "a ~~b~~"},
		{"raised and lowered", word(`baseline="§"`, ""), "30000", "a ^b^", "-25%", "a ~b~"},
		{"underlined", word(`u="§"`, ""), "none", "a b", "sng", "a [Underlined: b]"},
		{"colour", word("", "§"), fill("595959"), "a b", `<solidFill><schemeClr val="accent1"/></solidFill>`, "a [In green: b]"},
		{"highlighted", word("", "§"), "", "a b", `<highlight><srgbClr val="FFFF00"/></highlight>`, "a [Highlighted: b]"},
		{"a link", word("", "§"), "", "a b", `<hlinkClick r:id="w"/>`, "a [b](https://a.example)"},
		{"a symbol", textBox("<p>" + styled("", `<sym typeface="Wingdings"/>`, "a §") + "</p>"), "\uF0FC", "a ✓", "\uF0FB", "a ✗"},
		{"a title", shapeOf("§", "", "<p>"+styled(`b="1"`, "", "a")+"</p>"), "", "**a**", `<ph type="title"/>`, "## a"},
		{"inherited bullets", shapeOf(`<ph idx="1"/>`, "", "<p><pPr>§</pPr>"+styled("", "", "a")+"</p>"), "", "- a", "<buNone/>", "a"},
		{"numbers", textBox(item + item + line("y") + item), "alphaLcParenR", "b) x\nc) x\n\ny\n\nb) x", "romanUcPeriod", "II. x\nIII. x\n\ny\n\nII. x"},
		{
			"an equation", textBox("<p><AlternateContent><Choice><m><oMath><r><t>§</t></r></oMath></m></Choice></AlternateContent></p>"),
			"x", "[Equation: x]", "y", "[Equation: y]",
		},
		{"tiny", word(`sz="§"`, ""), "800", "a b", "100", "a\n\n" + hidden},
		{"without a fill", word("", "§"), "", "a b", "<noFill/>", "a\n\n" + hidden},
		{"white on its shape", shapeOf("", "§", white), fill("000080"), "a", "<noFill/>", hidden},
		{
			"white on another shape", shapeOf("", "§"+fill("000080"), "") + shapeOf("", place(0, 0, 100, 100), white),
			place(0, 0, 500, 500), "a", place(90, 90, 500, 500), "[Perhaps unseen: a]",
		},
		{"a hidden group", `<grpSp><nvGrpSpPr><cNvPr hidden="§"/></nvGrpSpPr>` + textBox(line("a")) + "</grpSp>", "0", "a", "1", hidden},
		{"beside the slide", "§", at(0, 0, "a"), "a", at(-200, 0, "a"), "[Beside the slide, and not seen in the show: a]"},
		{"covered", at(0, 0, "a") + shapeOf("", place(0, 0, 200, 200)+"§", ""), "<noFill/>", "a", fill("FFFFFF"), "[Covered by a shape: a]"},
		{"places", at(0, 300, "a") + "§", at(0, 600, "b"), "a\n\nb", at(0, 0, "b"), "b\n\na"},
		{
			"columns and rows", at(0, 0, "a") + at(600, 0, "b") + "§", at(0, 110, "c") + at(600, 110, "d"), "a\n\nc\n\nb\n\nd",
			at(0, 800, "c") + at(600, 800, "d"), "a\n\nb\n\nc\n\nd",
		},
		{
			"a group's place", at(0, 300, "a") + `<grpSp><grpSpPr><xfrm><off x="0" y="§"/><ext cx="100" cy="100"/>` +
				`<chOff x="5000" y="5000"/><chExt cx="100" cy="100"/></xfrm></grpSpPr>` + at(5000, 5000, "b") + "</grpSp>",
			"600", "a\n\nb", "0", "b\n\na",
		},
		{
			"an arrow", named("1", "a") + named("2", "b") + `<cxnSp><nvCxnSpPr><cNvCxnSpPr><stCxn id="1"/><endCxn id="2"/></cNvCxnSpPr>` +
				`</nvCxnSpPr><spPr><ln><§ type="triangle"/></ln></spPr></cxnSp>`,
			"tailEnd", "a\n\nb\n\n[Arrow: a → b]", "headEnd", "a\n\nb\n\n[Arrow: b → a]",
		},
		{"a shape without text", shapeOf("", `<prstGeom prst="§"/>`, ""), "upArrow", "[Shapes: upArrow]", "downArrow", "[Shapes: downArrow]"},
		{
			"a table", frame("<tbl><tr>" + cell("", "") + "§</tr></tbl>"), cell("", fill("FF0000")), "|x|[Shaded red] x|\n|-|-|",
			cell(`hMerge="1"`, ""), "|x|[<]|\n|-|-|\n\n[" + markdown.MergedRemark + "]",
		},
		{"a chart and SmartArt", frame("§"), `<chart r:id="c"/>`, "[Chart]\n[Kind: pie.]", `<relIds r:dm="d"/>`, "[Diagram]\n- Plan"},
		{"media", picture("p", "<§/>"), "videoFile", "[Video: Intro] [Picture 1]", "audioFile", "[Sound: Intro] [Picture 1]"},
		{
			"an object", frame(`<oleObj progId="§" r:id="o"/>`), "A", "[Embedded object, A, whose content is not read]",
			"B", "[Embedded object, B, whose content is not read]",
		},
	} {
		t.Run(c.name, func(t *testing.T) {
			var got []string
			for _, filling := range []string{c.a, c.b} {
				text := read(t, build(t, nil, strings.ReplaceAll(c.shapes, "§", filling)), reading.Selection{}).Text
				got = append(got, strings.TrimPrefix(text, "[Slide 1 of 1]\n\n"))
			}
			testkit.Equal(t, got, []string{c.wantA, c.wantB})
		})
	}
}

func TestWhatASlideHasInOtherParts(t *testing.T) {
	for want, others := range map[string]map[string]string{
		"]\n\na": nil,
		"]\n[Section: Costs]\n\na": {
			"extensions": `<extLst><ext><sectionLst><section name="Costs"><sldIdLst><sldId id="0"/></sldIdLst></section></sectionLst></ext></extLst>`,
		},
		"]\n\n☒ Yes": {
			"ppt/s0.xml": `<sld><cSld><controls><control r:id="o"/></controls></cSld></sld>`,
			"ppt/o.bin":  `<ocx classid="{8BD21D40-EC42}"><ocxPr name="Value" value="1"/><ocxPr name="Caption" value="Yes"/></ocx>`,
		},
		", hidden in the show]": {"ppt/s0.xml": `<sld show="0"/>`},
		"]\n\na\n\n[Speaker's notes] Smile": {
			"ppt/notes.xml": "<notes>" + shapeOf(`<ph type="body"/>`, "", line("Smile")) + shapeOf(`<ph type="sldNum"/>`, "", line("1")) + "</notes>",
		},
		"]\n\na\n\n[On the background, from this slide on: Confidential]": {
			"ppt/layout.xml": "<sldLayout><cSld><spTree>" + textBox(line("Confidential")) + shapeOf("<ph/>", "", line("Click")) + "</spTree></cSld></sldLayout>",
		},
		"]\n\na\n\n[Comment by Ann: One]\n[Reply by Bob: Yes]\n[Comment by Ann: Two]": {
			"ppt/remarks.xml": `<cmLst><cm authorId="0" idx="1"><text>One</text></cm><cm authorId="0" idx="2"><text>Two</text></cm>
<cm authorId="1" idx="1"><text>Yes</text><extLst><parentCm authorId="0" idx="1"/></extLst></cm></cmLst>`,
		},
		"]\n\na\n\n[Comment by Cy on \"a\", resolved: One]\n[Reply by Cy: Yes]": {
			"ppt/remarks.xml": `<cmLst><cm authorId="{C}" status="resolved"><deMkLst><spMk id="1"/></deMkLst><replyLst>
<reply authorId="{C}"><txBody>` + line("Yes") + `</txBody></reply></replyLst><txBody>` + line("One") + `</txBody></cm></cmLst>`,
		},
	} {
		testkit.Equal(t, read(t, build(t, others, named("1", "a")), reading.Selection{}).Text, "[Slide 1 of 1"+want)
	}
}

func TestAPictureKeepsItsNumberWhicheverSlidesAreRead(t *testing.T) {
	file := build(t, nil, picture("p", ""), picture("q", ""))
	testkit.Equal(t, read(t, file, reading.Selection{Pages: "2"}).Text, "[Slide 2 of 2]\n\n[Picture 2]")
	testkit.Equal(t, string(read(t, file, reading.Selection{Pages: "1", Look: "2"}).Pictures[0].Data), "second")
}

func TestADamagedSlideSpoilsOnlyTheReadsThatAskForIt(t *testing.T) {
	file := build(t, map[string]string{"ppt/s0.xml": "<sld"}, "", textBox(line("a")))
	testkit.Equal(t, read(t, file, reading.Selection{Pages: "2"}).Text, "[Slide 2 of 2]\n\na")
	_, err := Read(t.Context(), file, reading.Selection{}, nil)
	testkit.Contains(t, fmt.Sprint(err), "damaged")
}

func FuzzNoSlideTripsTheReader(f *testing.F) {
	f.Add(
		at(
			0,
			0,
			"a",
		) + at(
			5,
			500,
			"b",
		) + picture(
			"p",
			"<videoFile/>",
		) + `<grpSp><grpSpPr>` + place(
			1,
			1,
			1,
			1,
		) + "</grpSpPr></grpSp>",
	)
	f.Add(
		shapeOf(
			`<ph idx="1"/>`,
			fill("000000"),
			`<p><pPr lvl="2"><buAutoNum type="ea1ChsPlain" startAt="9"/></pPr><r><t>a</t></r></p>`,
		),
	)
	f.Add(frame(`<tbl><tr><tc vMerge="1"/><tc/></tr><tr/><tr/></tbl>`) + "<cxnSp/>")
	f.Fuzz(func(t *testing.T, shapes string) {
		content, err := Read(t.Context(), build(t, nil, shapes), reading.Selection{}, nil)
		testkit.Equal(t, content.Text == "", err != nil)
	})
}
