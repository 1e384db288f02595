package docread

import (
	"encoding/base64"
	"fmt"
	"strings"
	"testing"

	"gander/backend/office/reading"
	"gander/backend/testkit"
)

func TestTwinsOfRTF(t *testing.T) {
	file := func(body string) string {
		return `{\rtf1\ansi\ansicpg1252{\fonttbl{\f0 Arial;}{\f1\fcharset204{\*\panose 02}Arial Cyr;}` +
			`{\f2\fcharset128 MS Mincho;}{\f3\fcharset2 Wingdings;}}` + body + `\par}`
	}
	box := func(state string) string {
		return `{\field{\*\fldinst FORMCHECKBOX {\*\formfield{\fftype1` + state + `}}}{\fldrslt}}`
	}
	checkTwins(t, "a.doc", file, map[string]twin{
		"box":             {box(`\ffres0`), box(`\ffres1`), "☒"},
		"box by default":  {box(`\ffres25\ffdefres0`), box(`\ffres25\ffdefres1`), "☒"},
		"charset":         {`\'c4\'e0`, `\f1 \'c4\'e0`, "Да"},
		"two bytes":       {`\'93\'fa`, `\f2 \'93\'fa`, "日"},
		"Unicode":         {`a??b`, `a\u-10179?\u-8704?b`, "a😀b"},
		"longer stand-in": {`\uc1\u8364 EUR.`, `\uc3\u8364 EUR.`, "€."},
		"symbol":          {`\'fe`, `\f3 \'fe`, "☑"},
		"shifted":         {`m2`, `m{\up6 2}`, "m^2^"},
		"binary data":     {`a`, `a{\pict\bin3 }` + "\x00" + `{}b`, "a[Picture 1]b"},
		"unknown group":   {`a{\new b}c`, `a{\*\new b}c`, "ac"},
		"object":          {`a`, `a{\object{\*\objdata 01}{\result}}`, "a[Embedded object"},
		"nested table": {
			`\intbl a b\cell\row`,
			`\intbl\itap2 a\nestcell b\nestcell{\*\nesttableprops\trowd\cellx1\cellx2\nestrow}\itap1\cell\row`,
			`\|a\|b\|`,
		},
	})
	refused(t, "a.rtf", `{\rtf1 Pay`, reading.ErrDamaged)
	refused(t, "a.rtf", `{\rtf1`+strings.Repeat("{", 1000), reading.ErrTooLarge)
}

func TestTwinsOfHTML(t *testing.T) {
	list := func(selected string) string { return "<select><option>Red<option " + selected + ">Blue</select>" }
	table := func(cells string) string { return "<table><tr><td>A<td>B<tr>" + cells + "</table>" }
	checkTwins(
		t,
		"a.html",
		func(body string) string { return "<style>.old{text-decoration:line-through}</style>" + body },
		map[string]twin{
			"box":             {"<input type=checkbox> Nuts", "<input type=checkbox checked> Nuts", "☒ Nuts"},
			"radio":           {"<input type=radio> Yes", "<input type=radio checked> Yes", "◉ Yes"},
			"option":          {list(""), list("selected"), "[Chosen: Blue]"},
			"field":           {"<input>", "<input value=Ann>", "[Field: Ann]"},
			"text area":       {"<textarea></textarea>", "<textarea>Hi</textarea>", "[Field: Hi]"},
			"raised":          {"103", "10<sup>3</sup>", "10^3^"},
			"raised by style": {"103", `10<span style="vertical-align: super">3</span>`, "10^3^"},
			"lowered":         {"H2O", "H<sub>2</sub>O", "H~2~O"},
			"struck":          {"9", "<s>9</s>", "~~9~~"},
			"struck by rule":  {"<p>9", "<p class=old>9", "~~9~~"},
			"inserted":        {"a", "<ins>a</ins>", "[Inserted: a]"},
			"highlighted":     {"a", "<mark>a</mark>", "[Highlighted: a]"},
			"picture":         {`<img src=a width=1>`, `<img src=a>`, "[Picture]"},
			"frame":           {"", "<iframe src=a></iframe>", "[Embedded content, not shown]"},
			"fraction": {
				"<math><mn>1</mn><mn>2</mn></math>",
				"<math><mfrac><mn>1</mn><mn>2</mn></mfrac></math>",
				"[Equation: 1/2]",
			},
			"less than":      {"5", "&lt;5", "<5"},
			"span":           {table("<td>3<td>"), table("<td colspan=2>3"), "|3|[<]|"},
			"list in a cell": {table("<td>3 0"), table("<td><ul><li>3</ul><td>0"), "|- 3|0|"},
		},
	)
	testkit.Lacks(
		t,
		readAs(t, "a.html", "<input type=password value=one><input type=hidden value=two>", reading.Selection{}),
		"one",
		"two",
	)
}

func TestADocumentsTablesAreChosenByNumber(t *testing.T) {
	const page = `<meta charset=utf-8><table><tr><td><table><tr><td>Account<td>17</table>
<table><tr><th>Shop<th>Sum<tr><td rowspan=2><a href="https://example.com">A|B</a><td><b>1,50</b>
<tr><td><mark>2,00</mark><tr><td><s>C</s><td><input value=3></table></table>`
	testkit.Equal(t, cellsOf(t, "bank.xls", page, ""), "Account|17")
	testkit.Equal(t, cellsOf(t, "bank.xls", page, "2"), "Shop|Sum\nA|B|1,50\n|2,00\nC|3")
	sheet, err := ReadSheet(t.Context(), "bank.xls", []byte(page), reading.Selection{Sheet: "table 2"})
	testkit.OK(t, err)
	testkit.Equal(t, fmt.Sprint(sheet.Merged, sheet.Others, sheet.Rows[3].Struck), "[A2:A3] [Table 1] true")
	_, err = ReadSheet(t.Context(), "bank.xls", []byte(page), reading.Selection{Sheet: "3"})
	testkit.Contains(t, fmt.Sprint(err), `"Table 1", "Table 2"`)
	_, err = ReadSheet(t.Context(), "a.html", []byte("<p>A"), reading.Selection{})
	testkit.Contains(t, fmt.Sprint(err), "no table")
}

func TestABookIsReadInTheOrderOfItsSpine(t *testing.T) {
	dot, err := base64.StdEncoding.DecodeString(dotPNG)
	testkit.OK(t, err)
	parts := []string{
		"META-INF/container.xml",
		`<container><rootfiles><rootfile full-path="b/book.opf"/></rootfiles></container>`,
		"b/book.opf",
		`<package><metadata><title>Tea</title><creator>Ann</creator></metadata><manifest>
<item id="a" href="a%201.xhtml"/><item id="z" href="z.xhtml"/><item id="m" href="m.xhtml"/></manifest>
<spine><itemref idref="z"/><itemref idref="a"/><itemref idref="m"/></spine></package>`,
		"b/a 1.xhtml",
		`<html><body><p>10<span class="up">3</span></p><link rel="stylesheet" href="s.css"/></body></html>`,
		"b/z.xhtml",
		`<html><head><title/></head><body><h1>One</h1><img src="../dot.png" alt="Dot"/></body></html>`,
		"b/s.css",
		"/* Notes */ .up { vertical-align: super }",
		"dot.png",
		string(dot),
	}
	book := zipped(t, parts...)
	const want = "Title: Tea\nAuthor: Ann\n\n# One\n\n[Picture 1: Dot]\n\n10^3^\n\n[The chapter \"b/m.xhtml\" is missing.]"
	testkit.Equal(t, readAs(t, "a.epub", book, reading.Selection{}), want)
	testkit.Equal(t, len(read(t, book, reading.Selection{Look: "1"}).Pictures), 1)
	parts = append(parts, "META-INF/encryption.xml", `<encryption><CipherReference URI="b/z.xhtml"/></encryption>`)
	refused(t, "a.epub", zipped(t, parts...), reading.ErrUnsupported, "copy protection")
}
