package docwrite

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/xuri/excelize/v2"

	"gander/backend/office/docread"
	"gander/backend/office/reading"
	"gander/backend/testkit"
)

func set(t *testing.T, file []byte, cells Cells) []byte {
	t.Helper()
	change, err := SetCells(file, cells)
	testkit.OK(t, err)
	return change.Data
}

func opened(t *testing.T, file []byte) *excelize.File {
	t.Helper()
	book, err := excelize.OpenReader(bytes.NewReader(file))
	testkit.OK(t, err)
	t.Cleanup(func() { book.Close() })
	return book
}

func bytesOf(t *testing.T, book *excelize.File) []byte {
	t.Helper()
	buffer, err := book.WriteToBuffer()
	testkit.OK(t, err)
	return buffer.Bytes()
}

func invoices(t *testing.T) []byte {
	return set(t, nil, Cells{Sheet: "Invoices", Rows: [][]string{
		{"Supplier", "Date", "Code", "Amount", "VAT"},
		{"=1+1", "2026-01-31", "00123", "1200.5", "19%"},
		{"@Müller\x02 & Co", "2026-02-01T09:30", "4111111111111111", "-20.25", "7.5%"},
		{"-dash _x0041_", "2026-02-30", "+4930123", "3", ""},
		{"Total"},
	}, Formulas: map[string]string{"D5": "=SUM(D2:D4)", "C5": `CONCAT("a;",YEAR(B2))`}})
}

func TestAWorkbookIsMadeAndThenChangedWithoutHarm(t *testing.T) {
	t.Parallel()
	made := invoices(t)
	testkit.Contains(
		t,
		partsOf(t, string(made))["xl/worksheets/sheet1.xml"],
		`state="frozen"`,
		`customWidth="true"`,
		"<v>46053</v>",
	)
	book := opened(t, made)
	picture, err := chart("chart.png")
	testkit.OK(t, errors.Join(
		err,
		book.AddPictureFromBytes(
			"Invoices",
			"A8",
			&excelize.Picture{Extension: ".png", File: picture, Format: &excelize.GraphicOptions{}},
		),
		book.AddChart(
			"Invoices",
			"A20",
			&excelize.Chart{Type: excelize.Col, Series: []excelize.ChartSeries{{Values: "Invoices!$D$2:$D$4"}}},
		),
		book.AddComment("Invoices", excelize.Comment{Cell: "A2", Author: "Ann", Text: "Check this"}),
	))
	theirs := testkit.Read(
		t,
		testkit.Office(t, "xlsx:Calc MS Excel 2007 XML", testkit.Write(t, t.TempDir(), "theirs.xlsx", string(bytesOf(t, book))))[0],
	)

	change, err := SetCells([]byte(theirs), Cells{Sheet: "invoices", Start: "D4", Rows: [][]string{{"1003"}}})
	testkit.OK(t, err)
	testkit.Equal(t, []string{change.Before, change.After}, []string{"Invoices!D4: 3.00", "Invoices!D4: 1003"})
	edited := set(
		t,
		change.Data,
		Cells{Sheet: "Notes", Rows: [][]string{{"Twice"}}, Formulas: map[string]string{"B1": "2*Invoices!D5"}},
	)
	before := partsOf(t, theirs)
	after := partsOf(t, string(edited))
	kept := 0
	for name := range before {
		if strings.Contains(name, "chart") || strings.Contains(name, "media") || strings.Contains(name, "comments") {
			kept++
			testkit.Equal(t, after[name], before[name])
		}
	}
	if kept < 3 {
		t.Errorf("only %d parts were compared", kept)
	}

	pdfs := testkit.Office(
		t,
		"pdf",
		testkit.Write(t, t.ArtifactDir(), "made.xlsx", string(made)),
		testkit.Write(t, t.ArtifactDir(), "edited.xlsx", string(edited)),
	)
	testkit.Contains(
		t,
		strings.Join(pagesOf(t, pdfs[0]), ""),
		"=1+1 2026-01-31 00123 1,200.50",
		"19%",
		"@Müller & Co 2026-02-01 09:30 4111111111111111 -20.25",
		"-dash _x0041_ 2026-02-30 +4930123 3.00",
		"Total a;2026 1,183.25",
	)
	testkit.Contains(t, strings.Join(pagesOf(t, pdfs[1]), ""), "1,003.00", "2,183.25", "Twice 4366.5")
}

func TestOverwritingOneFormulaKeepsThoseFilledFromIt(t *testing.T) {
	book := opened(t, set(t, nil, Cells{Rows: [][]string{{"n"}, {"1"}, {"2"}, {"3"}}}))
	testkit.OK(
		t,
		book.SetCellFormula(
			"Sheet1",
			"B2",
			"A2*2",
			excelize.FormulaOpts{Type: new(excelize.STCellFormulaTypeShared), Ref: new("B2:B4")},
		),
	)
	book = opened(t, set(t, bytesOf(t, book), Cells{Start: "B2", Rows: [][]string{{"7"}}}))
	for cell, want := range map[string]string{"B2": "", "B3": "A3*2", "B4": "A4*2"} {
		formula, err := book.GetCellFormula("Sheet1", cell)
		testkit.OK(t, err)
		testkit.Equal(t, formula, want)
	}
}

func TestCellsThatCannotBeSetAreRefused(t *testing.T) {
	book := opened(t, invoices(t))
	testkit.OK(
		t,
		errors.Join(
			book.MergeCell("Invoices", "A7", "B7"),
			book.AddTable("Invoices", &excelize.Table{Range: "A1:E4", Name: "Bills"}),
		),
	)
	file := bytesOf(t, book)
	one := [][]string{{"x"}}
	formula := func(text string) Cells { return Cells{Formulas: map[string]string{"F1": text}} }
	for _, c := range []struct {
		Cells
		want string
	}{
		{Cells{}, "from 1 to"}, {Cells{Start: "top", Rows: one}, "not a cell"}, {Cells{Sheet: "a/b", Rows: one}, "cannot name a sheet"},
		{Cells{Start: "B7", Rows: one}, "merged cells A7:B7"}, {Cells{Rows: one}, "heading of the table Bills"},
		{Cells{Start: "XFD9", Rows: [][]string{{"a", "b"}}}, "beyond the edge"}, {Cells{Rows: [][]string{{strings.Repeat("a", 40000)}}}, "a cell can hold"},
		{formula("SUM(A1"), "do not match"}, {formula("WENN(A1;1;2)"), "commas"}, {formula("1& webservice (A1)"), "outside"}, {formula("[other.xlsx]Sheet1!A1"), "outside"},
	} {
		_, err := SetCells(file, c.Cells)
		refused(t, err, c.want)
	}
	text, err := opened(
		t,
		set(
			t,
			file,
			Cells{
				Start:    "A7",
				Rows:     [][]string{{"Title", ""}},
				Formulas: map[string]string{"F1": "SUM(Bills[Amount])"},
			},
		),
	).GetCellValue("Invoices", "A7")
	testkit.OK(t, err)
	testkit.Equal(t, text, "Title")
}

func TestAWorkbookThatWouldLoseSomethingIsRefused(t *testing.T) {
	parts := partsOf(t, string(invoices(t)))
	parts["xl/worksheets/sheet1.xml"] = strings.Replace(
		parts["xl/worksheets/sheet1.xml"],
		"</sheetData>",
		`</sheetData><novelty ref="A1"/>`,
		1,
	)
	_, err := SetCells(zipped(t, parts), Cells{Start: "A9", Rows: [][]string{{"x"}}})
	refused(t, err, "would lose", "novelty")
}

func TestACellKeepsItsLookAndTheWorkbookItsSettings(t *testing.T) {
	book := opened(t, set(t, nil, Cells{Rows: [][]string{{"a"}}}))
	var styles []int
	for i, style := range []excelize.Style{{NumFmt: 49}, {CustomNumFmt: new("dd.mm.yyyy")}, {Font: &excelize.Font{Italic: true}}} {
		id, err := book.NewStyle(&style)
		cell := string(rune('A'+i)) + "1"
		testkit.OK(t, errors.Join(err, book.SetCellStyle("Sheet1", cell, cell, id)))
		styles = append(styles, id)
	}
	testkit.OK(t, book.SetCalcProps(&excelize.CalcPropsOptions{Iterate: new(true)}))
	file := set(t, bytesOf(t, book), Cells{Rows: [][]string{{"1.50", "2026-03-04", "2026-03-05"}}})
	testkit.Contains(t, partsOf(t, string(file))["xl/workbook.xml"], `iterate="true"`, `fullCalcOnLoad="true"`)
	testkit.Lacks(
		t,
		partsOf(t, string(file))["xl/workbook.xml"],
		`iterateDelta="0"`,
		`calcOnSave="false"`,
		`fullPrecision="false"`,
	)
	book = opened(t, file)
	rows, err := book.GetRows("Sheet1")
	testkit.OK(t, err)
	testkit.Equal(t, rows, [][]string{{"1.50", "04.03.2026", "2026-03-05"}})
	id, _ := book.GetCellStyle("Sheet1", "B1")
	testkit.Equal(t, id, styles[1])
	id, _ = book.GetCellStyle("Sheet1", "C1")
	style, err := book.GetStyle(id)
	testkit.OK(t, err)
	testkit.Equal(t, style.Font.Italic, true)
}

// withSavedResults has 1, 2 and 3 in column A.
// Each formula, given as its element, stands in column B with the result 77.
func withSavedResults(t *testing.T, formulas ...string) []byte {
	book := excelize.NewFile()
	_, err := book.NewSheet("Ann's")
	testkit.OK(t, errors.Join(err, book.SetDefinedName(&excelize.DefinedName{Name: "Rate", RefersTo: "Sheet1!$D$1"})))
	var rows strings.Builder
	for i, formula := range formulas {
		fmt.Fprintf(
			&rows,
			`<row r="%d"><c r="A%[1]d"><v>%[1]d</v></c><c r="B%[1]d">%s<v>77</v></c></row>`,
			i+1,
			formula,
		)
	}
	parts := partsOf(t, string(bytesOf(t, book)))
	parts["xl/worksheets/sheet1.xml"] = `<worksheet xmlns="http://schemas.openxmlformats.org/spreadsheetml/2006/main"><sheetData>` + rows.String() + `</sheetData></worksheet>`
	return zipped(t, parts)
}

func columnB(t *testing.T, file []byte) (values []string, notes string) {
	t.Helper()
	sheet, err := docread.ReadSheet(t.Context(), "a.xlsx", file, reading.Selection{})
	testkit.OK(t, err)
	for _, row := range sheet.Rows {
		values = append(values, row.At(1).Value)
	}
	return values, strings.Join(sheet.Notes, "\n")
}

func TestAnEditKeepsTheResultsThatItCannotChange(t *testing.T) {
	cases := [][2]string{
		{`<f t="array" ref="B1">SUM(IF(A1:A3&gt;1,A1:A3,0))</f>`, "77"},
		{`<f>[1]Sheet1!D1&amp;"D1"</f>`, "77"},
		{`<f>SUM('Ann''s'!D:D)</f>`, "77"},
		{`<f>B5+B1</f>`, "87"},
		{`<f>Rate*2</f>`, "10"},
		{`<f>SUM(Sheet1!$C:$E)</f>`, "5"},
		{`<f t="array" ref="B7">SUM(D1:D2*2)</f>`, ""},
		{`<f>SUMPRODUCT((A1:A3&gt;0)*D1:D3)</f>`, ""},
		{`<f>SUM(B7:B8)</f>`, ""},
		{`<f>NOVELTY(D1)</f>`, ""},
		{`<f>SUM(B10,1)</f>`, ""},
		{`<f t="shared" ref="B12:B13" si="0">D1+1</f>`, "6"},
		{`<f t="shared" si="0"/>`, "77"},
	}
	var formulas, want []string
	for _, c := range cases {
		formulas = append(formulas, c[0])
		want = append(want, c[1])
	}
	file := withSavedResults(t, formulas...)
	values, notes := columnB(t, set(t, file, Cells{Start: "D1", Rows: [][]string{{"5"}}}))
	testkit.Equal(t, values, want)
	testkit.Contains(t, notes, "worked out by Gander", "4 (B4, B5, B6, B12)", "5 (B7, B8, B9, B10, B11)")

	values, _ = columnB(t, set(t, file, Cells{Start: "B12", Rows: [][]string{{"1"}}}))
	testkit.Equal(t, values[11:], []string{"1", "77"})
	values, _ = columnB(
		t,
		set(t, withSavedResults(t, `<f>INDIRECT("D"&amp;1)</f>`), Cells{Start: "D1", Rows: [][]string{{"5"}}}),
	)
	testkit.Lacks(t, values[0], "77")
}

func TestAResultThatReadsATableGoesOnlyWhenTheTableChanges(t *testing.T) {
	book := opened(t, withSavedResults(t, `<f>SUM(Bills[Amount])</f>`))
	testkit.OK(
		t,
		errors.Join(
			book.SetSheetCol("Sheet1", "F1", &[]any{"Amount", 1, 2}),
			book.AddTable("Sheet1", &excelize.Table{Range: "F1:F3", Name: "Bills"}),
		),
	)
	for cell, kept := range map[string]bool{"F2": false, "H2": true} {
		values, _ := columnB(t, set(t, bytesOf(t, book), Cells{Start: cell, Rows: [][]string{{"5"}}}))
		testkit.Equal(t, values[0] == "77", kept)
	}
}

func TestThousandsOfFormulasAreWorkedOut(t *testing.T) {
	values, _ := columnB(
		t,
		set(
			t,
			withSavedResults(t, slices.Repeat([]string{"<f>D1</f>"}, 2500)...),
			Cells{Start: "D1", Rows: [][]string{{"5"}}},
		),
	)
	testkit.Equal(t, slices.Compact(values), []string{"5"})
}

func TestRowsWithoutNumbersKeepTheirPlacesAndLooks(t *testing.T) {
	parts := partsOf(t, string(set(t, nil, Cells{Rows: [][]string{{"1"}}})))
	parts["xl/worksheets/sheet1.xml"] = `<worksheet xmlns="http://schemas.openxmlformats.org/spreadsheetml/2006/main"` +
		` xmlns:r="http://schemas.openxmlformats.org/officeDocument/2006/relationships"><sheetData>` +
		`<row ht="40" customHeight="1"><c><v>1</v></c></row><row/><row hidden="1"><c><v>3</v></c></row>` +
		`<row r="5"><c><v>5</v></c></row><row><c r="B7"><v>7</v></c></row><row><c><v>8</v></c></row></sheetData></worksheet>`
	book := opened(t, set(t, zipped(t, parts), Cells{Start: "B3", Rows: [][]string{{"new"}}}))
	rows, err := book.GetRows("Sheet1")
	testkit.OK(t, err)
	testkit.Equal(t, fmt.Sprint(rows), "[[1] [] [3 new] [] [5] [] [ 7] [8]]")
	height, _ := book.GetRowHeight("Sheet1", 1)
	visible, _ := book.GetRowVisible("Sheet1", 3)
	testkit.Equal(t, []any{height, visible}, []any{40.0, false})
}

func TestAWorkbookWithoutStylesSaysWhatToDo(t *testing.T) {
	parts := partsOf(t, string(invoices(t)))
	delete(parts, "xl/styles.xml")
	_, err := SetCells(zipped(t, parts), Cells{Rows: [][]string{{"1"}}})
	refused(t, err, "no cell styles", "save it once")
}
