package word

import (
	"strings"
	"testing"

	"gander/backend/office/markdown"
	"gander/backend/office/reading"
	"gander/backend/testkit"
)

var someStyles = parts{
	"t theme theme.xml": `<theme><themeElements><clrScheme><lt1><sysClr val="window"/></lt1></clrScheme></themeElements></theme>`,
	"s styles styles.xml": `<styles>
<style styleId="Strong"><rPr><b/></rPr></style>
<style styleId="Answer"><basedOn val="Strong"/></style>
<style styleId="Emphasis"><rPr><i/></rPr></style>
<style styleId="Quote"><rPr><i/></rPr></style>
<style styleId="Secret"><rPr><vanish/></rPr></style>
<style styleId="Loop"><basedOn val="Loop"/></style>
<style styleId="H"><name val="heading 2"/><rPr><b/><color val="2F5496"/></rPr></style>
<style styleId="Dark"><tblStylePr type="firstRow"><tcPr><shd fill="000080"/></tcPr></tblStylePr></style>
<style styleId="Pale"><rPr><color val="FFFFFF"/></rPr></style>
</styles>`,
}

func TestTheLookOfAWord(t *testing.T) {
	var twins []twin
	for properties, want := range map[string]string{
		`<b/>`:                             "a **b** c",
		`<i val="true"/>`:                  "a *b* c",
		`<rtl/><bCs/>`:                     "a **b** c",
		`<u val="wave"/>`:                  "a [Underlined: b] c",
		`<em val="dot"/>`:                  "a [Underlined: b] c",
		`<strike/>`:                        "a ~~b~~ c",
		`<dstrike/>`:                       "a ~~b~~ c",
		`<smallCaps/>`:                     "a [Capitals: b] c",
		`<bdr val="single"/>`:              "a [Boxed: b] c",
		`<vertAlign val="superscript"/>`:   "a ^b^ c",
		`<vertAlign val="subscript"/>`:     "a ~b~ c",
		`<position val="6"/>`:              "a ^b^ c",
		`<position val="-3pt"/>`:           "a ~b~ c",
		`<color val="C00000"/>`:            "a [In red: b] c",
		`<highlight val="yellow"/>`:        "a [Highlighted: b] c",
		`<highlight val="green"/>`:         "a [Highlighted green: b] c",
		`<shd val="clear" fill="FFFF99"/>`: "a [Highlighted: b] c",
		`<rStyle val="Answer"/>`:           "a **b** c",
		`<rFonts ascii="Symbol"/>`:         "a β c",
	} {
		body := para(run("a "), styled("§", "b "), run("c"))
		const plain = `<b val="0"/><u val="none"/><color val="222222"/><shd fill="FFFFFF"/><rStyle val="Loop"/>`
		twins = append(twins, twin{properties, body, plain, "a b c", properties, want})
	}
	checkTwins(t, someStyles, twins)
}

func TestEmphasisAmongParagraphs(t *testing.T) {
	heading := `<pPr><pStyle val="H"/></pPr>`
	checkTwins(t, someStyles, []twin{
		{
			"an answer key",
			line("Rome") + para("<pPr>§</pPr>", run("Paris")),
			"",
			"Rome\n\nParis",
			`<pStyle val="Answer"/>`,
			"Rome\n\n**Paris**",
		},
		{
			"a heading's own look",
			para(heading, run("Due "), styled("§", "today")),
			"",
			"## Due today",
			`<color val="FF0000"/>`,
			"## Due [In red: today]",
		},
		{
			"emphasis in italics", para(`<pPr><pStyle val="Quote"/></pPr>`, run("so "), styled("§", "very")),
			"", "*so very*", `<rStyle val="Emphasis"/>`, "*so* very",
		},
		{
			"runs that are split",
			para(styled("<b/>", "on"), styled("<b/>", "e"), run(" "), styled("§", "two")),
			"",
			"**one** two",
			"<b/>",
			"**one two**",
		},
		{"an ordinal", para(run("2"), styled(`<vertAlign val="superscript"/>`, "§")), "nd", "2nd", "n", "2^n^"},
		{
			"a shaded paragraph",
			para(`<pPr><shd fill="§"/></pPr>`, run("a")),
			"F2F2F2",
			"a",
			"FFFF00",
			"[Highlighted: a]",
		},
		{
			"a drop cap",
			para(`<pPr><framePr dropCap="§"/></pPr>`, run("T")) + line("he"),
			"none",
			"T\n\nhe",
			"drop",
			"The",
		},
		{
			"a page break",
			para(run("a"), `<r><br type="§"/></r>`, run("b")),
			"textWrapping",
			"a\nb",
			"page",
			"a\n[Page break]\nb",
		},
		{
			"ruby",
			para("<r><ruby><rt>" + run("§") + "</rt><rubyBase>" + run("生") + "</rubyBase></ruby></r>"),
			"せい",
			"生[Ruby: せい]",
			"なま",
			"生[Ruby: なま]",
		},
	})
}

func TestAPageBreakStandsBeforeItsHeading(t *testing.T) {
	body := para(`<pPr><pStyle val="H"/></pPr><r><br type="page"/></r>`, run("Answers"))
	testkit.Equal(t, read(t, body, someStyles), "[Page break]\n\n## Answers")
}

func TestACheckBoxKeepsTheLabelInsideIt(t *testing.T) {
	body := para(control(`<checkbox><checked val="1"/></checkbox>`, run("x")+run(" Nuts")))
	testkit.Equal(t, read(t, body, nil), "☒ Nuts")
}

func TestTheUsualColourIsSaidOnce(t *testing.T) {
	blue := para(styled(`<color val="0000FF"/>`, strings.Repeat("blue ", 30)))
	text := read(t, blue+line("other"), nil)
	testkit.Contains(t, text, "[Most of the text is blue.]", "[In black: other]")
	testkit.Lacks(t, text, "In blue")
}

func TestTheIndexGetsNoEmphasis(t *testing.T) {
	body := para(run("rent is "), styled(`<b/><color val="FF0000"/>`, "900"), styled("<strike/>", " net"))
	content, err := readBytes(t, build(t, body, nil), reading.Selection{TextOnly: true})
	testkit.OK(t, err)
	testkit.Equal(t, content.Text, "rent is 900 ~~net~~")
}

func TestUnseenTextIsLeftOut(t *testing.T) {
	white := styled(`<color val="FFFFFF"/>`, "secret")
	for name, body := range map[string]string{
		"hidden":            para(styled("<vanish/>", "secret")),
		"hidden by a style": para(styled(`<rStyle val="Secret"/>`, "secret")),
		"tiny":              para(styled(`<sz val="2"/>`, "secret")),
		"tiny, in Strict":   para(styled(`<sz val="0.5pt"/>`, "secret")),
		"narrow":            para(styled(`<w val="1"/>`, "secret")),
		"white":             para(white),
		"white by theme":    para(styled(`<color val="000000" themeColor="background1"/>`, "secret")),
		"nearly white":      para(styled(`<color val="FDFDFD"/>`, "secret")),
		"without a fill":    para(styled(`<textFill><noFill/></textFill>`, "secret")),
		"blue on blue":      para(`<pPr><shd fill="0000FF"/></pPr>`, styled(`<color val="0000FF"/>`, "secret")),
		"blacked out":       para(styled(`<highlight val="black"/>`, "secret")),
		"below a dark row":  tbl(`<tblPr><tblStyle val="Dark"/></tblPr>`, row(cell("", "a")), row("<tc>"+para(white)+"</tc>")),
		"by a table style":  tbl(`<tblPr><tblStyle val="Pale"/></tblPr>`, row(cell("", "secret"))),
		"in a covered cell": tbl(row(cell(`<vMerge val="restart"/>`, "a")), row(cell("<vMerge/>", "secret"))),
		"in a hidden shape": para(drawn(`hidden="1"`, "<wsp><txbx><txbxContent>"+line("secret")+"</txbxContent></txbx></wsp>")),
		"in a white box":    para("<r><pict><rect><textbox><txbxContent>" + para(white) + "</txbxContent></textbox></rect></pict></r>"),
		"in an instruction": para(`<r><fldChar fldCharType="begin"/></r>`, run("secret"), `<r><fldChar fldCharType="end"/></r>`),
	} {
		t.Run(name, func(t *testing.T) {
			text := read(t, body, someStyles)
			testkit.Contains(t, text, markdown.HiddenRemark)
			testkit.Lacks(t, text, "secret")
		})
	}
}

func TestWhiteTextThatCanBeSeen(t *testing.T) {
	white := styled(`<color val="FFFFFF"/>`, "a")
	const none = "(The document has no text.)"
	checkTwins(t, someStyles, []twin{
		{"an outline", para(styled(`<color val="FFFFFF"/>§`, "a")), "", none, "<outline/>", "a"},
		{"a paragraph", para(`<pPr><shd fill="§"/></pPr>`, white), "auto", none, "000000", "[Highlighted black: a]"},
		{
			"a table's style",
			tbl(`<tblPr><tblStyle val="§"/></tblPr>`, row("<tc>"+para(white)+"</tc>")),
			"",
			"||\n|-|",
			"Dark",
			"|a|\n|-|",
		},
		{
			"a floating shape",
			para(`<r><drawing><anchor behindDoc="§"/></drawing></r>`, white),
			"0",
			none,
			"1",
			"[Perhaps unseen: a]",
		},
		{
			"a black bar",
			para(run("to "), styled("§", "A"), styled("§", "nn")),
			"",
			"to Ann",
			`<highlight val="black"/>`,
			"to [Blacked out]",
		},
	})
}

func TestBoxesListsAndFields(t *testing.T) {
	const colours = `<dropDownList><listItem value="Choose."/><listItem displayText="Red"/><listItem displayText="Blue"/></dropDownList>`
	const entries = `<listEntry val=" "/><listEntry val="Red"/>`
	checkTwins(t, parts{"l hyperlink https://a.example": "", "m hyperlink https://b.example": ""}, []twin{
		{"a check box", para(control(`<checkbox><checked val="§"/></checkbox>`, run("x"))), "0", "☐", "1", "☒"},
		{
			"a box whose sign was edited",
			para(control(`<checkbox><checked val="0"/></checkbox>`, run("§"))),
			"☐",
			"☐",
			"☒",
			"☒",
		},
		{
			"a box around a cell",
			tbl(row(control(`<checkbox><checked val="§"/></checkbox>`, cell("", "x")))),
			"0",
			"|☐|\n|-|",
			"1",
			"|☒|\n|-|",
		},
		{
			"an old check box",
			para(fieldOf(`<checkBox><default val="1"/>§</checkBox>`, "FORMCHECKBOX", "")),
			"",
			"☒",
			`<checked val="0"/>`,
			"☐",
		},
		{
			"an old list",
			para(fieldOf("<ddList>§"+entries+"</ddList>", "FORMDROPDOWN", "")),
			"",
			"[Empty list (Red)]",
			`<result val="1"/>`,
			"[Chosen: Red]",
		},
		{
			"an old text field",
			para(fieldOf("<textInput/>", "FORMTEXT", run("§")), run(".")),
			"\u2002\u2002",
			"[Empty field].",
			"Ann",
			"Ann.",
		},
		{
			"a list",
			para(control(colours+"§", run("Red"))),
			"",
			"[Chosen: Red]",
			"<showingPlcHdr/>",
			"[Empty list (Red / Blue): Red]",
		},
		{
			"a prompt",
			control(`<alias val="Name"/>§`, line("Ann")),
			"",
			"Ann",
			"<showingPlcHdr/>",
			`[Empty field "Name": Ann]`,
		},
		{"a date", para(control("<date/>", "§")), run("1 May"), "1 May", "", "[Empty date field]"},
		{"Wingdings", para(`<r><sym font="Wingdings" char="§"/></r>`), "F0A8", "☐", "F0FE", "☑"},
		{"Wingdings as text", para(styled(`<rFonts ascii="Wingdings"/>`, "§")), "ü", "✓", "\uF0FB", "✗"},
		{"Wingdings 2", para(`<r><sym font="Wingdings 2" char="§"/></r>`), "F0A3", "☐", "0052", "☑"},
		{"Symbol", para(`<r><sym font="Symbol" char="§"/></r>`), "F0A3", "≤", "F0D6", "√"},
		{
			"an unknown symbol",
			para(`<r><sym font="Pets" char="§"/></r>`),
			"F041",
			"[Symbol 65 of Pets]",
			"F042",
			"[Symbol 66 of Pets]",
		},
		{"a symbol field", para(fieldOf("", `SYMBOL § \f "Wingdings"`, "")), "168", "☐", "0xFD", "☒"},
		{
			"a link",
			para(`<hyperlink r:id="§">`, styled(`<u val="single"/><color val="0000FF"/>`, "a"), "</hyperlink>"),
			"l",
			"[a](https://a.example)",
			"",
			"a",
		},
		{
			"a link field",
			para(fieldOf("", `HYPERLINK §`, run("a"))),
			`\l "top"`,
			"a",
			`"https://a.example" \l "b"`,
			"[a](https://a.example#b)",
		},
		{
			"a page number",
			para(`<fldSimple instr="§">`, run("2"), "</fldSimple>"),
			"SEQ Table",
			"2",
			" page ",
			"[Page number]",
		},
		{
			"today's date",
			para(fieldOf("", "§", run("1 May"))),
			"CREATEDATE",
			"1 May",
			"DATE",
			"[Date that updates itself: 1 May]",
		},
		{
			"no result",
			para(run("a"), fieldOf("", "§", "")),
			`XE "a"`,
			"a",
			"REF b",
			"a[Field with no saved result: REF b]",
		},
		{"a button", para(fieldOf("", "MACROBUTTON None §", "")), "Your name", "Your name", "Town", "Town"},
		{
			"a field in a field", para(`<r><fldChar fldCharType="begin"/></r>`, fieldOf("", "MERGEFIELD sex", run("f")),
				`<r><fldChar fldCharType="separate"/></r>`, run("§"), `<r><fldChar fldCharType="end"/></r>`),
			"Madam", "Madam", "Sir", "Sir",
		},
		{"a field with no end", para(`<r><fldChar fldCharType="begin"/></r>`) + line("§"), "a", "a", "b", "b"},
	})
}

func TestTrackedChanges(t *testing.T) {
	const byAnn = ` author="Ann"`
	checkTwins(t, nil, []twin{
		{
			"the author",
			para(`<ins author="§">`, run("a"), run("b"), "</ins>"),
			"Ann",
			"[Inserted by Ann: ab]",
			"",
			"[Inserted: ab]",
		},
		{
			"in or out",
			para("<§"+byAnn+">", run("not "), "</§>", run("due")),
			"ins",
			"[Inserted by Ann: not ]due",
			"del",
			"[Deleted by Ann: not ]due",
		},
		{
			"a move",
			para("<§"+byAnn+">", run("a"), "</§>"),
			"moveTo",
			"[Moved here by Ann: a]",
			"moveFrom",
			"[Moved away by Ann: a]",
		},
		{
			"an insertion that was deleted", para("<ins" + byAnn + ">§</ins>"), run("a"), "[Inserted by Ann: a]",
			`<del author="Bob"><r><delText>a</delText></r></del>`, "[Inserted by Ann: [Deleted by Bob: a]]",
		},
		{
			"a paragraph's end",
			para("<pPr><rPr><§"+byAnn+"/></rPr></pPr>", run("a")),
			"ins",
			"a[Inserted by Ann: ¶]",
			"del",
			"a[Deleted by Ann: ¶]",
		},
		{
			"a whole paragraph",
			para("<pPr><rPr><§"+byAnn+"/></rPr></pPr><§"+byAnn+">", run("a"), "</§>"),
			"ins",
			"[Inserted by Ann: a]",
			"del",
			"[Deleted by Ann: a]",
		},
		{
			"a row", tbl(row(cell("", "a")), row("<trPr><§"+byAnn+"/></trPr>", cell("", "b")), row(cell("", "c"))),
			"ins", "|a|\n|-|\n|[Inserted by Ann: b]|\n|c|", "del", "|a|\n|-|\n|[Deleted by Ann: b]|\n|c|",
		},
		{
			"a cell",
			tbl(row(cell("§", "a"), cell("", "b"))),
			"",
			"|a|b|\n|-|-|",
			"<cellDel" + byAnn + "/>",
			"|[Deleted by Ann: a]|b|\n|-|-|",
		},
	})
	reformatted := para(styled("<rPrChange"+byAnn+"><rPr><b/></rPr></rPrChange>", "a"))
	testkit.Equal(t, read(t, reformatted, nil), "[It has tracked changes of formatting by Ann.]\n\na")
}

func TestComments(t *testing.T) {
	others := parts{
		"c comments comments.xml": `<comments><comment id="1" author="Ann"><p paraId="A">` + run(
			"Too much",
		) + `</p></comment>
<comment id="2" author="Bob"><p paraId="B">` + run(
			"Agreed",
		) + `</p></comment>
<comment id="3" author="Cy">` + line(
			"Why?",
		) + line(
			"Say.",
		) + `</comment></comments>`,
		"e commentsExtended threads.xml": `<commentsEx><commentEx paraId="A" done="1"/><commentEx paraId="B" paraIdParent="A"/></commentsEx>`,
	}
	const start, end = `<commentRangeStart id="3"/>`, `<commentRangeEnd id="3"/><r><commentReference id="3"/></r>`
	checkTwins(t, others, []twin{
		{
			"what it is on", "§", para(start, run("a "), run("b"), end), `a b[Comment by Cy on "a b": Why? Say.]`,
			para(run("a "), start, run("b"), end), `a b[Comment by Cy on "b": Why? Say.]`,
		},
		{
			"a thread",
			para(run("a"), "§"),
			"",
			"a",
			`<r><commentReference id="1"/></r><r><commentReference id="2"/></r>`,
			"a[Comment by Ann, resolved: Too much][Reply by Bob: Agreed]",
		},
	})
	long := read(t, start+line("First "+strings.Repeat("é ", 500))+para(run("last"), end), others)
	testkit.Contains(t, long, `on "First é`, "…", `é last": Why?`)
}

func TestNotesAreNumberedAsTheyAreCited(t *testing.T) {
	others := parts{
		"f footnotes footnotes.xml": `<footnotes><footnote id="7">` + line("Seven") + `</footnote><footnote id="9">` +
			para(
				run("Nine"),
				`<r><footnoteReference id="9"/></r>`,
			) + `</footnote><footnote id="8">` + line("Unused") + `</footnote></footnotes>`,
		"e endnotes endnotes.xml": `<endnotes><endnote id="7">` + line("End") + `</endnote></endnotes>`,
	}
	body := para(run("a"), `<r><footnoteReference id="9"/><footnoteReference id="7"/><endnoteReference id="7"/></r>`)
	const want = "a[^footnote1][^footnote2][^endnote1]\n\n[^footnote1]: Nine[^footnote1]\n[^footnote2]: Seven\n[^endnote1]: End"
	testkit.Equal(t, read(t, body, others), want)
}
