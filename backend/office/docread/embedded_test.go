package docread

import (
	"testing"

	"gander/backend/office/reading"
	"gander/backend/testkit"
)

func wordFileWith(t *testing.T, body, imported string) []byte {
	return testkit.OfficeFile(t, "word/document.xml", map[string]string{
		"word/document.xml":            "<document><body>" + body + "</body></document>",
		"word/_rels/document.xml.rels": testkit.OfficeLinks("a aFChunk imported"),
		"word/imported":                imported,
	})
}

const importedText = `<altChunk r:id="a"/>`

func TestTextThatAWordFileImportsIsReadAndCanBeQueried(t *testing.T) {
	file := wordFileWith(t, importedText, "<html><table><tr><th>Rent<th>Due<tr><td>900<td>May</table>")
	testkit.Contains(t, read(t, string(file), reading.Selection{}).Text, "|900|May|")
	table, err := ReadSheet(t.Context(), "a.docx", file, reading.Selection{})
	testkit.OK(t, err)
	testkit.Equal(t, table.Rows[1].Cells[0].Text, "900")
}

func TestAFileWithinAnEmbeddedFileIsNamedAsNotRead(t *testing.T) {
	inner := wordFileWith(t, "<p><r><t>Inner</t></r></p>"+importedText, "Innermost")
	text := read(t, string(wordFileWith(t, importedText, string(inner))), reading.Selection{}).Text
	testkit.Equal(t, text, "Inner\n\n[Imported text, is not read: it lies too deep within other files.]")
}

func TestAQueryTakesTheValueOfAListField(t *testing.T) {
	list := func(properties string) string {
		return "<tc><p><sdt><sdtPr><dropDownList/>" + properties + "</sdtPr><sdtContent><r><t>5</t></r></sdtContent></sdt></p></tc>"
	}
	file := wordFileWith(t, "<tbl><tr>"+list("<showingPlcHdr/>")+list("")+"</tr></tbl>", "")
	table, err := ReadSheet(t.Context(), "a.docx", file, reading.Selection{})
	testkit.OK(t, err)
	testkit.Equal(t, []string{table.Rows[0].Cells[0].Text, table.Rows[0].Cells[1].Text}, []string{"", "5"})
}
