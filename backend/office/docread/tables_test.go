package docread

import (
	"fmt"
	"strings"
	"testing"

	"gander/backend/office/reading"
	"gander/backend/testkit"
)

// pdfOfRows returns a PDF that has on each page some rows such as "a|b|c", in columns.
func pdfOfRows(pages ...[]string) []byte {
	var objects, kids string
	for i, rows := range pages {
		var content string
		for y, row := range rows {
			for x, text := range strings.Split(row, "|") {
				content += fmt.Sprintf("BT /F 10 Tf %d %d Td (%s) Tj ET\n", 50+100*x, 700-16*y, text)
			}
		}
		number := 3 + 2*i
		kids += fmt.Sprintf("%d 0 R ", number)
		objects += fmt.Sprintf("%d 0 obj <</Type/Page /Parent 2 0 R /Contents %d 0 R>> endobj\n", number, number+1)
		objects += fmt.Sprintf(
			"%d 0 obj <</Length %d>> stream\n%s\nendstream endobj\n",
			number+1,
			len(content),
			content,
		)
	}
	const file = "%%PDF-1.7\n1 0 obj <</Type/Catalog /Pages 2 0 R>> endobj\n" +
		"2 0 obj <</Type/Pages /Count %d /Kids[%s] /MediaBox[0 0 600 800] " +
		"/Resources<</Font<</F<</Type/Font /Subtype/Type1 /BaseFont/Helvetica>>>>>>>> endobj\n" +
		"%strailer <</Root 1 0 R>>\n%%%%EOF\n"
	return fmt.Appendf(nil, file, len(pages), kids, objects)
}

func TestAPDFsTableIsQueriedAcrossItsPages(t *testing.T) {
	file := pdfOfRows(
		[]string{"Name|Town|Sum", "Ann|Rome|10", "Bob|Oslo|20"},
		[]string{"Cy|Bern|30", "Di|Riga|40"},
		[]string{"Name|Town|Sum", "Ed|Kyiv|50"},
		[]string{"Item|Kind|Stock", "Tea|Green|7"},
	)
	table, err := ReadSheet(t.Context(), "a.pdf", file, reading.Selection{})
	testkit.OK(t, err)
	var sums []string
	for _, row := range table.Rows {
		sums = append(sums, row.Cells[2].Text)
	}
	testkit.Equal(t, strings.Join(sums, " "), "Sum 10 20 30 40 50")
	testkit.Contains(t, strings.Join(table.Notes, " "), "inferred", "one of 2 tables")

	table, err = ReadSheet(t.Context(), "a.pdf", file, reading.Selection{Sheet: "2"})
	testkit.OK(t, err)
	testkit.Equal(t, table.Rows[1].Cells[0].Text, "Tea")
}
