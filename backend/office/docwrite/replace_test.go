package docwrite

import (
	"archive/zip"
	"bytes"
	"errors"
	"strings"
	"testing"

	"gander/backend/office/docread"
	"gander/backend/office/reading"
	"gander/backend/testkit"
)

const lease = `<?xml version="1.0"?>
<office:document xmlns:office="urn:oasis:names:tc:opendocument:xmlns:office:1.0" xmlns:text="urn:oasis:names:tc:opendocument:xmlns:text:1.0"
 xmlns:style="urn:oasis:names:tc:opendocument:xmlns:style:1.0" xmlns:table="urn:oasis:names:tc:opendocument:xmlns:table:1.0"
 xmlns:fo="urn:oasis:names:tc:opendocument:xmlns:xsl-fo-compatible:1.0" office:version="1.2" office:mimetype="application/vnd.oasis.opendocument.text">
<office:automatic-styles><style:page-layout style:name="L"/>
<style:style style:name="B" style:family="text"><style:text-properties fo:font-weight="bold"/></style:style></office:automatic-styles>
<office:master-styles><style:master-page style:name="Standard" style:page-layout-name="L">
<style:header><text:p>Draft one</text:p></style:header><style:footer><text:p>Old Street</text:p></style:footer></style:master-page></office:master-styles>
<office:body><office:text><text:p>The rent is <text:span text:style-name="B">900</text:span> a month.</text:p>
<table:table><table:table-column/><table:table-row><table:table-cell><text:p>Deposit due</text:p></table:table-cell></table:table-row></table:table>
<text:p>Signed</text:p></office:text></office:body></office:document>`

func TestTextIsReplacedInAFileOfLibreOffice(t *testing.T) {
	t.Parallel()
	file := testkit.Read(t, testkit.Office(t, "docx", testkit.Write(t, t.TempDir(), "lease.fodt", lease))[0])
	for _, edit := range [][2]string{{"rent is 900 a month", "fee is 950 a week"}, {"Deposit due", "Paid <in full> & more\x01"}, {"Draft one", "Final"}, {"Old Street", "New Street\nBristol"}} {
		change, err := ReplaceText([]byte(file), edit[0], edit[1])
		testkit.OK(t, err)
		before := partsOf(t, file)
		after := partsOf(t, string(change.Data))
		changed := 0
		for name := range before {
			if before[name] != after[name] {
				changed++
			}
		}
		testkit.Equal(t, []int{changed, len(after)}, []int{1, len(before)})
		file = string(change.Data)
	}
	testkit.Contains(t, partsOf(t, file)["word/document.xml"], `<w:b/></w:rPr><w:t xml:space="preserve">950</w:t>`)
	page := pagesOf(t, testkit.Office(t, "pdf", testkit.Write(t, t.TempDir(), "edited.docx", file))[0])[0]
	testkit.Contains(
		t,
		page,
		"The fee is 950 a week.",
		"Paid <in full> & more",
		"Final",
		"New Street\nBristol",
		"Signed",
	)
}

// shorthand makes a body in which | parts runs and ¶ paragraphs.
func shorthand(body string) string {
	body = strings.NewReplacer("|", `</w:t></w:r><w:r><w:t xml:space="preserve">`, "¶", `</w:t></w:r></w:p><w:p><w:r><w:t xml:space="preserve">`,
		"\t", `</w:t><w:tab/><w:t xml:space="preserve">`, "\n", `</w:t><w:br/><w:t xml:space="preserve">`).
		Replace(body)
	return `<w:p><w:r><w:t xml:space="preserve">` + body + `</w:t></w:r></w:p>`
}

func wordFile(t *testing.T, body string) []byte {
	return zipped(t, map[string]string{"word/document.xml": template("document.xml", blanks{"body": body})})
}

func TestAReplacementTouchesOnlyTheWordsThatChange(t *testing.T) {
	for _, c := range []struct{ body, passage, replacement, want string }{
		{"Dear Mr Sm|it|h,", "Smith", "Jones", "Dear Mr Jones||,"},
		{"a |bold| word", "a bold word", "one bold thing", "one |bold| thing"},
		{"Name: |Ann", "Ann", "Dr Ann", "Name: |Dr Ann"},
		{"Ann| signs", "Ann", "Ann Lee", "Ann Lee| signs"},
		{"one¶¶two", "one\n\ntwo", "first\n\nsecond", "first¶¶second"},
		{"a\tb", "a\tb", "a\tc\nd", "a\tc\nd"},
		{"租金是|九百|元", "是九百元", "是一千元", "租金是|一千|元"},
		{"keep |this| too", "this", "", "keep || too"},
	} {
		change, err := ReplaceText(wordFile(t, shorthand(c.body)), c.passage, c.replacement)
		testkit.OK(t, err)
		testkit.Contains(t, partsOf(t, string(change.Data))["word/document.xml"], shorthand(c.want))
	}
}

func TestATextBoxAndItsCopyAreOneOccurrence(t *testing.T) {
	box := `<mc:AlternateContent xmlns:mc="mc"><mc:Choice>` + shorthand(
		"Sale",
	) + `</mc:Choice><mc:Fallback>` + shorthand(
		"Sale",
	) + `</mc:Fallback></mc:AlternateContent>`
	change, err := ReplaceText(wordFile(t, box+shorthand("after")), "Sale", "Sold")
	testkit.OK(t, err)
	testkit.Equal(t, strings.Count(partsOf(t, string(change.Data))["word/document.xml"], "Sold"), 2)
}

func TestAnUnclearReplacementIsRefused(t *testing.T) {
	file := wordFile(t, shorthand("one t|wo¶two aaa"))
	for passage, want := range map[string]string{"two": "occurs 2 times", "aa": "occurs 2 times", "three": "does not occur", "": "is empty", "two\ntwo": "join or remove paragraphs"} {
		_, err := ReplaceText(file, passage, "x")
		refused(t, err, want)
	}
}

func TestAFileThatCannotBeChangedSaysWhy(t *testing.T) {
	var huge bytes.Buffer
	archive := zip.NewWriter(&huge)
	_, err := archive.CreateRaw(&zip.FileHeader{Name: "word/document.xml", UncompressedSize64: 1 << 30})
	testkit.OK(t, errors.Join(err, archive.Close()))
	for want, file := range map[string][]byte{
		"unpacks to more": huge.Bytes(), "password": []byte("\xD0\xCF\x11\xE0"), "damaged": {},
		"signed": zipped(t, map[string]string{"_xmlsignatures/sig1.xml": ""}), "it is ": zipped(t, map[string]string{"other.xml": ""}),
	} {
		_, err := ReplaceText(file, "a", "b")
		refused(t, err, want)
		_, err = SetCells(file, Cells{Rows: [][]string{{"a"}}})
		refused(t, err, want)
	}
}

func TestAnEditThatQuotesAMarkIsToldWhatToQuote(t *testing.T) {
	run := func(properties, text string) string {
		return "<w:r><w:rPr>" + properties + `</w:rPr><w:t xml:space="preserve">` + text + "</w:t></w:r>"
	}
	file := wordFile(t, "<w:p>"+run("", "Pay ")+run(`<w:b/><w:i/><w:color w:val="FF0000"/>`, "now")+run("", " for ")+
		`<w:del w:author="Ann"><w:r><w:delText>8</w:delText></w:r></w:del><w:ins w:author="Ann">`+run("<w:caps/>", "ten")+"</w:ins>"+
		run("", " m")+run(`<w:vertAlign w:val="superscript"/>`, "2")+"</w:p>")
	linked := testkit.OfficeFile(t, "word/document.xml", partsOf(t, string(file)))
	content, err := docread.Read(t.Context(), "a.docx", linked, reading.Selection{})
	testkit.OK(t, err)
	const quoted = "Pay [In red: ***now***] for [Deleted by Ann: 8][Inserted by Ann: [Capitals: ten]] m^2^"
	testkit.Contains(t, content.Text, quoted)

	_, err = ReplaceText(file, quoted, "x")
	refused(t, err, `without them it is "Pay now for ten m2"`)
	_, err = ReplaceText(file, "[Deleted by Ann: 8]", "x")
	refused(t, err, "Deleted text, comments")
	_, err = ReplaceText(file, "Pay now for ten m2", "Pay later for ten m2")
	testkit.OK(t, err)
}
