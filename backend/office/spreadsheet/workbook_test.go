package spreadsheet

import (
	"bytes"
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/xuri/excelize/v2"

	"gander/backend/office/reading"
	"gander/backend/testkit"
)

func TestFormulasAreShownOnRequest(t *testing.T) {
	book := fixture{
		cells: `<c><f t="shared" ref="A3:B4" si="0">SUM(A$1:A2,'Q 1'!$A2,A:A)&amp;"A1"&amp;LOG10(2)</f><v>1</v></c>` +
			`<c><f t="array" ref="B3:C3">_xlfn._xlws.SORT(A1:B1)</f><v>2</v></c>`,
		rows: `<row><c r="B4"><f t="shared" si="0"/><v>3</v></c></row>`,
	}
	const moved = `3 [=SUM(B$1:B3,'Q 1'!$A3,B:B)&"A1"&LOG10(2)]`
	testkit.Contains(t, book.read(t, reading.Selection{Formulas: true}), "2 [{=SORT(A1:B1)} in B3:C3]", moved)
	testkit.Contains(t, book.read(t, reading.Selection{Formulas: true, Range: "B4"}), moved)
	testkit.Lacks(t, book.read(t, reading.Selection{}), "SUM")
}

func TestARangeShowsOnlyWhatLiesInIt(t *testing.T) {
	book := withDrawing(logo, "")
	book.workbook = `<definedNames><definedName name="Tax">Costs!$B$2</definedName></definedNames>`
	book.cells, book.font = styled(power), "<i/>"
	text := book.read(t, reading.Selection{Range: "tax"})
	testkit.Contains(t, text, "||B|\n|-|-|\n|2|900|")
	testkit.Lacks(t, text, "Picture", "Italic")
	for want, selection := range map[string]reading.Selection{
		`the nearest is "Tax"`:   {Range: "Taxes"},
		`the nearest is "Costs"`: {Sheet: "Cost"},
	} {
		_, err := ReadWorkbook(t.Context(), opened(t, book.bytes(t)), selection)
		testkit.Contains(t, fmt.Sprint(err), want)
	}
}

func TestAPictureCanBeLookedAt(t *testing.T) {
	content, err := ReadWorkbook(t.Context(), opened(t, withDrawing(logo, "").bytes(t)), reading.Selection{Look: "1"})
	testkit.OK(t, err)
	want := reading.Picture{Label: "Picture 1", MediaType: "image/png", Data: []byte("\x89PNG\r\n\x1a\nlogo")}
	testkit.Equal(t, content.Pictures, []reading.Picture{want})
}

func TestTheSearchGetsWhatIsHiddenAndNoLooks(t *testing.T) {
	book := fixture{
		before: `<cols><col min="2" max="2" hidden="1"/></cols>`,
		rows:   `<row hidden="1">` + styled(label("Secret")) + "</row>",
		font:   "<i/>",
	}
	text := book.read(t, reading.Selection{TextOnly: true})
	testkit.Contains(t, text, "||A|B (hidden)|", "|4 (hidden)|Secret|")
	testkit.Lacks(t, text, "Italic", "left out")
}

func TestWhatFollowsTheRowsIsReadThoughTheyAreCutShort(t *testing.T) {
	book := fixture{
		rows:  strings.Repeat("<row>"+figure(1)+"</row>", reading.MaxShownRows),
		after: `<mergeCells><mergeCell ref="A1:B1"/><mergeCell ref="A5002:B5002"/></mergeCells>`,
	}
	testkit.Contains(t, book.read(t, reading.Selection{}), "[Merged: A1:B1]", "Read on with range 5001:10000.")
}

func TestALockedWorkbookOpensOnlyWithItsPassword(t *testing.T) {
	// Excelize cannot encrypt a very small file.
	book := fixture{parts: map[string]string{}}
	for i := range 30 {
		book.parts[fmt.Sprint("filler", i)] = ""
	}
	locked, err := excelize.Encrypt(book.bytes(t), &excelize.Options{Password: "right"})
	testkit.OK(t, err)
	for _, wrong := range []string{"", "wrong"} {
		_, err := Unlock(locked, wrong)
		testkit.Equal(t, errors.Is(err, reading.ErrLocked), true)
	}
	data, err := Unlock(locked, "right")
	testkit.OK(t, err)
	content, err := ReadWorkbook(t.Context(), opened(t, data), reading.Selection{})
	testkit.OK(t, err)
	testkit.Equal(t, content.Text, plainReading)
}

func TestTablesAreToldApart(t *testing.T) {
	const first = "Item,Amount\na,1\nb,2\n"
	for content, want := range map[string]string{
		"Name,Flat\nAnn,top\n\nBo,left\nCy,12\nDi,rear\n":     "A1:B6",
		"Name,Phone\nAnn,ask\n\nBo,secret\nCy,-\n":            "A1:B5",
		"Item,Amount\n\na,1\n\nb,open\n\nc,3\n":               "A1:B7",
		"Item,Sales\nKind,North\nItem,Euro\na,1\n":            "A1:B4",
		"Name,Town\nAnn,Rome\n\n" + first:                     "A1:B2, A4:B6",
		first + "\nItem,Amount\nc,3\n":                        "A1:B3, A5:B6",
		first + "Costs,\nWhat,Price\nc,3\n":                   `A1:B3, A5:B6 "Costs"`,
		first + "Item,Price\nc,3\n":                           "A1:B3, A4:B5",
		"Item,2023,2024\na,1,2\n\nArea,2023,2024\nb,3,4\n":    "A1:C2, A4:C5",
		"Item,Amount,,Item,Amount\na,1,,c,3\nb,2,,d,4\n":      "A1:B3, D1:E3",
		"Item,Amount,,Code,Rate\na,1,,c,3\nb,2,,,\n":          "A1:B3, D1:E2",
		first + "Item,Amount\nc,3\n":                          "A1:B5",
		first + "\nFood,\nc,3\nd,4\n":                         "A1:B7",
		first + "\nc,n/a\nd,4\n":                              "A1:B6",
		first + "c,open\n\nd,open\ne,4\n":                     "A1:B7",
		"Item,Note,,Q1,Q2\na,x,,1,2\nTotal,,,,\n":             "A1:E3",
		"Name,Town\nAnn,Rome\n\nBo,Oslo\nCy,Bern\n":           "A1:B5",
		"Name,Town\nAnn,Rome\n\nName,Firm\nCy,Acme\n":         "A1:B2, A4:B5",
		"Report,ACME\n\nItem,Amount\na,1\n":                   "A3:B4",
		"Date,Amount\n2 March 2024,1\n\n3 March 2024,\nx,2\n": "A1:B5",
	} {
		sheet, err := ParseCSV(t.Context(), content)
		testkit.OK(t, err)
		if got := ListTables(sheet.Tables()); got != want {
			t.Errorf("%q has the tables %s, not %s", content, got, want)
		}
	}
}

func BenchmarkReadAPlainSheet(b *testing.B) {
	book := excelize.NewFile()
	for i := range 50_000 {
		row := []any{fmt.Sprintf("Shop %d", i%5000), "Food", i, float64(i%900) / 4}
		testkit.OK(b, book.SetSheetRow("Sheet1", fmt.Sprintf("A%d", i+1), &row))
	}
	var data bytes.Buffer
	testkit.OK(b, book.Write(&data))
	for name, selection := range map[string]reading.Selection{"top": {}, "all": {UpTo: 1 << 20}} {
		b.Run(name, func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				_, err := ReadWorkbook(b.Context(), opened(b, data.Bytes()), selection)
				testkit.OK(b, err)
			}
		})
	}
}
