package table

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/xuri/excelize/v2"

	"gander/backend/office/reading"
	"gander/backend/testkit"
)

// answer returns a result's rows and notes, or the error, as one text.
func answer(t *testing.T, content string, selection reading.Selection, query Query) string {
	result, err := Run(t.Context(), "a.csv", []byte(content), selection, query)
	if err != nil {
		return "error: " + err.Error()
	}
	return fmt.Sprint(result.Rows) + " " + strings.Join(result.Notes, " ")
}

func sumOf(column string) Query { return Query{Totals: []Total{{"sum", column}}} }

const stacked = "Income\nItem,Amount\nSales,1000\nFees,500\n\nExpenses\nItem,Amount\nRent,300\nPower,200\n"

func TestStackedTablesAreNeverAddedUnasked(t *testing.T) {
	for written, want := range map[string][]string{
		"":         {"error:", `A2:B4 "Income", A7:B9 "Expenses"`, "or to A2:B9"},
		"A:B":      {"error:", "not added together"},
		"A7:B9":    {"[[500]]"},
		"expenses": {"[[500]]", "A7:B9"},
		"B3:B4":    {"[[1500]]", "from row 2"},
		"A2:B9":    {"[[2000]]", "count together", "4 of 4 rows"},
		"Expense":  {"error:", `the nearest is "Expenses"`},
	} {
		testkit.Contains(t, answer(t, stacked, reading.Selection{Range: written}, sum), want...)
	}
}

func TestTheTableWithTheColumnsIsPicked(t *testing.T) {
	const below = "Item,Amount\na,1\nb,2\n\nName,Hours\nAnn,40\nBo,20\nCy,10\n"
	const beside = "Item,Amount,,Name,Hours\na,1,,Ann,40\nb,2,,Bo,20\n,,,Cy,10\n"
	all := reading.Selection{}
	for _, content := range []string{below, beside} {
		testkit.Contains(t, answer(t, content, all, sum), "[[3]]", "only A1:B3 was used")
		testkit.Contains(t, answer(t, content, reading.Selection{Range: "A1:E9"}, sum), "[[3]]")
		testkit.Contains(t, answer(t, content, all, sumOf("hours")), "[[70]]")
		testkit.Contains(t, answer(t, content, all, Query{}), "[[Ann 40] [Bo 20] [Cy 10]]", "is the longest")
		testkit.Contains(t, answer(t, content, all, sumOf("hour")), `the nearest is "Hours"`)
	}
}

func TestCreditsAndDebitsSayTheirSigns(t *testing.T) {
	for cells, want := range map[string][]string{
		"1,000.00 CR;250.00 DR;50.00Dr.": {"[[700.00]]", "CR (1) were taken as positive, and those with DR (2) as negative"},
		"1,200.00;1,000.00 CR":           {"[[200.00]]", "CR were taken as negative"},
		"-5.00;20.00 CR":                 {"[[15.00]]", "taken as positive"},
		"5 IDR;7 IDR":                    {"[[12]]", "2 in IDR"},
		"1;-5 DR":                        {"[[1]]", "not numbers"},
	} {
		content := "Item;Amount\na;" + strings.ReplaceAll(cells, ";", "\na;")
		testkit.Contains(t, answer(t, content, reading.Selection{}, sum), want...)
	}
}

// bills returns a workbook whose second sheet has a declared table, with a struck row and an error in it.
func bills(t *testing.T) string {
	book := excelize.NewFile()
	_, err := book.NewSheet("Data")
	testkit.OK(t, errors.Join(err, book.SetSheetCol("Sheet1", "A1", &[]any{"Read me", "Ask Ann"})))
	for i, row := range [][]any{{"Item", "Amount"}, {"a", 1}, {"b", 20}, {"c", "#N/A"}, {"d", 300}, {}, {"Limit", 4000}} {
		testkit.OK(t, book.SetSheetRow("Data", fmt.Sprintf("B%d", i+1), &row))
	}
	struck, err := book.NewStyle(&excelize.Style{Font: &excelize.Font{Strike: true}})
	testkit.OK(t, errors.Join(
		err,
		book.SetCellStyle("Data", "B3", "C3", struck),
		book.AddTable("Data", &excelize.Table{Range: "B1:C4", Name: "Bills"}),
		book.SetDefinedName(&excelize.DefinedName{Name: "First", RefersTo: "Data!$B$2:$C$2"}),
	))
	data, err := book.WriteToBuffer()
	testkit.OK(t, err)
	return data.String()
}

func TestAWorkbookIsQueriedByItsNames(t *testing.T) {
	book := bills(t)
	for selection, want := range map[reading.Selection][]string{
		{}:                    {`in the sheet "Sheet1", there is no column "amount"`, `the columns are in ["Data"]`},
		{Sheet: "Date"}:       {`the nearest is "Data"`},
		{Sheet: "Data"}:       {"[[321]]", `left out: 1 (row 7 "Limit | 4000")`},
		{Range: "First"}:      {"[[1]]"},
		{Range: "Data!C5:C7"}: {"[[4300]]"},
		{Range: "bills"}: {
			"[[21]]",
			`struck-through cells, which count all the same: 1 (row 3 "b | 20"). Without them, the result would be: 1.`,
			`show an error in place of their value, and are left out: 1 (row 4 "#N/A")`,
		},
	} {
		testkit.Contains(t, answer(t, book, selection, sum), want...)
	}
}

func TestSectionsWithNoHeaderOfTheirOwnAreNamed(t *testing.T) {
	const content = "Item,Amount\nSales,1000\n\nExpenses\nRent,300\n"
	testkit.Contains(t, answer(t, content, reading.Selection{}, sum), "[[1300]]", `sections`, `row 4 "Expenses"`)
}

func TestADeclaredTotalsRowIsLeftOutOfItsOwnTableOnly(t *testing.T) {
	book := excelize.NewFile()
	rows := [][]any{{"Item", "Amount", nil, "Name", "Hours"}, {"a", 1, nil, "Ann", 10}, {"Mean", 1, nil, "Bo", 20}}
	for i, row := range rows {
		testkit.OK(t, book.SetSheetRow("Sheet1", fmt.Sprintf("A%d", i+1), &row))
	}
	testkit.OK(t, book.AddTable("Sheet1", &excelize.Table{Range: "A1:B3", Name: "Bills"}))
	testkit.OK(t, book.AddTable("Sheet1", &excelize.Table{Range: "D1:E3", Name: "Times"}))
	book.Pkg.Store("xl/tables/table1.xml", []byte(`<table name="Bills" ref="A1:B3" totalsRowCount="1"/>`))
	data, err := book.WriteToBuffer()
	testkit.OK(t, err)
	testkit.Contains(t, answer(t, data.String(), reading.Selection{}, sum), "[[1]]", `row 3 "Mean | 1"`)
	testkit.Contains(t, answer(t, data.String(), reading.Selection{}, sumOf("Hours")), "[[30]]")
}

func TestAHeaderMayLackItsFirstCell(t *testing.T) {
	const content = ",Food,Calories per portion\nLeaves,Ash,50\nGrain,Corn,200\n"
	all := reading.Selection{}
	testkit.Contains(t, answer(t, content, all, sumOf("Calories")), `the nearest is "Calories per portion"`)
	testkit.Equal(t, answer(t, content, all, Query{}), "[[Leaves Ash 50] [Grain Corn 200]] 2 of 2 rows were used.")
	testkit.Contains(t, answer(t, ",Title\nItem,Amount\na,1\nb,2\n", all, Query{}), "[[a 1] [b 2]]", `row 1 "Title"`)
}

func TestHiddenRowsAndNotesAreNamedIfTheyCount(t *testing.T) {
	book := excelize.NewFile()
	testkit.OK(t, errors.Join(
		book.SetSheetCol("Sheet1", "A1", &[]any{"Item", "a", "b", "c"}),
		book.SetSheetCol("Sheet1", "B1", &[]any{"Amount", 1, 20, 300}),
		book.SetRowVisible("Sheet1", 4, false),
		book.AddComment("Sheet1", excelize.Comment{Cell: "B3", Author: "Ann", Text: "Disputed"}),
	))
	data, err := book.WriteToBuffer()
	testkit.OK(t, err)
	testkit.Contains(
		t,
		answer(t, data.String(), reading.Selection{}, sum),
		"[[321]]",
		`hidden in the sheet, which count all the same: 1 (row 4 "c | 300"). Without them, the result would be: 21.`,
		`have a note: 1 (row 3 "[Comment by Ann: Disputed]")`,
	)
	onlyFirst := Query{Where: []Filter{{Column: "Item", Op: "=", Value: "a"}}}
	testkit.Lacks(t, answer(t, data.String(), reading.Selection{}, onlyFirst), "hidden", "Disputed")
}
