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

var (
	sum     = Query{Totals: []Total{{"sum", "amount"}}}
	byMonth = Query{GroupBy: []string{"DATE"}, Period: "month", Totals: sum.Totals}
)

func run(t *testing.T, content string, query Query) (rows, notes string) {
	t.Helper()
	result, err := Run(t.Context(), "bank.csv", []byte(content), reading.Selection{}, query)
	if err != nil {
		t.Errorf("%.200q: %v", content, err)
	}
	var lines []string
	for _, row := range result.Rows {
		lines = append(lines, strings.Join(row, " "))
	}
	return strings.Join(lines, "; "), strings.Join(result.Notes, "\n")
}

func TestEverySpellingGivesTheSameSums(t *testing.T) {
	for _, content := range []string{
		"Date,Payee,Amount\n2024-01-02,A,1234.50\n2024-01-31,B,-0.10\n2024-02-01,C,0.20\n",
		"\uFEFFDate;Payee;Amount\r\n02.01.2024;A;1.234,50\r\n31.01.2024;B;0,10-\r\n01.02.2024;C;0,20\r\n",
		"Date\tPayee\tAmount\r1/2/24\tA\t$1,234.50\r1/31/24\tB\t($0.10)\r2/1/24\tC\t$.20\r",
		"sep=;\ndate ; payee ; AMOUNT\n2 janv. 2024;Caf\xe9;1\xa0234,50 \x80\n31 janvier 2024;B;-0,10 \x80\n1er f\xe9vr. 2024;C;0,20 \x80\n",
		"My bank\nAccount,123\n\nDate,Payee,Amount\n\"Jan 2, 2024\",A,CHF 1'234.50\n,,\n31-Jan-24,B,−0.10\n2024-02-01T09:30:00Z,C,+0.20\nTotal,,1234.60\n",
		"Date|Payee|Amount\n2024年1月2日|27\" screen|１２３４.５０\n20240131|B|-0.10\n2024/2/1 9:30 PM|C|0.20\n||1234.60\n",
	} {
		rows, _ := run(t, content, byMonth)
		testkit.Equal(t, rows, "2024-01 1234.40; 2024-02 0.20")
	}
}

func TestNumbers(t *testing.T) {
	for cell, want := range map[string]readings{
		"1,234": {"1234", "1.234"}, "0,123": {"", "0.123"}, "1,23,456.7": {"123456.7", ""}, "12,-": {"12", "12"}, "-R$ 5": {"-5", "-5"},
		"€(5)": {"-5", "-5"}, "1.5E+03": {"1.5E+03", ""}, "١٢": {"12", "12"}, "15%": {"15", "15"},
		"1.2.3": {}, "5 kg": {}, "--5": {}, "3-4": {}, "n/a": {}, "1e999": {}, "(5": {}, "12 34": {}, "5k": {},
	} {
		if got, _ := readNumber(cell); got != want {
			t.Errorf("%q is %q, not %q", cell, got, want)
		}
	}
}

func TestAColumnThatReadsTwoWaysIsAskedAbout(t *testing.T) {
	const content = "Date;Amount\n01/02/2024;1,234\n03/02/2024;2,000\n"
	query := byMonth
	for _, want := range []Ambiguity{{"Date", "01/02/2024", KindDates}, {"Amount", "1,234", KindDecimal}} {
		_, err := Run(t.Context(), "a.csv", []byte(content), reading.Selection{}, query)
		got, _ := errors.AsType[*Ambiguity](err)
		testkit.Equal(t, got, &want)
		query.Dates = "dmy"
	}
	for mark, want := range map[string]string{",": "2024-02 3.234", ".": "2024-02 3234"} {
		query.Decimal = mark
		rows, _ := run(t, content, query)
		testkit.Equal(t, rows, want)
	}
	rows, _ := run(t, content+"13/02/2024;0,5\n", byMonth)
	testkit.Equal(t, rows, "2024-02 3.734")
	rows, notes := run(t, content, Query{Limit: 1})
	testkit.Equal(t, rows, "01/02/2024 1,234")
	testkit.Contains(t, notes, "two ways", "first 1 of 2")
}

func TestWhatIsLeftOutIsSaid(t *testing.T) {
	for _, c := range []struct{ content, sum, note string }{
		{"Item,Amount\na,1\nb,n/a\nc,\nd,2\n", "3", `not numbers, and are left out: 1 (row 3 "n/a")`},
		{"Item,Amount\na,$1\nb,€2\n", "3", "mixes currencies, and nothing was converted: 1 in $, 1 in EUR"},
		{"Currency,Amount\nusd,1\nEUR,2\n", "3", "mixes currencies"},
		{"Item,Amount\na,1\nSubtotal,1\nb,2\nGrand Total:,3\n", "3", "counts twice: 2"},
		{"Item,Amount\na,1\nb,2\nTotal for May,3\n", "3", `row 4 "Total for May | 3"`},
		{"Date,Item,Amount\n2024-01-01,a,1\n2024-01-02,b,2\n2024-01-03,Total,40\n", "43", "3 of 3 rows"},
		{"Item,Amount\na,1\nb,2\nc,3\n", "6", "3 of 3 rows"},
		{"Item,Amount\na,1\nItem,Amount\nb,2\n", "3", "Repeats of the header"},
		{"Item,Amount\na,1,50\nb,2\nc,2\n", "5", "more cells than the header"},
		{"Amount\n1,50\n2,25\n", "3.75", "2 of 2 rows"},
		{"Item,Amount\na,none\n", "", "not numbers"},
		{"Item,Amount\nFood,10\nGas,20\nTotal expenses,30\nPay,100\nGift,5\nTotal income,105\nYear total,135\n", "135", "counts twice: 3"},
		{"Month,Item,Amount\nJan,a,10\nJan,b,20\nJan,Subtotal,30\nFeb,c,5\nFeb,Subtotal,5\nMar,d,1\n", "36", "counts twice: 2"},
		{"Date,Item,Amount\n2024-01-01,a,10\n2024-01-02,b,20\n2024-01-31,Total,30\n2024-02-01,c,1\n", "31", "counts twice: 1"},
		{"Date,Item,Amount\n2024-01-01,a,10\n2024-01-02,b,20\n2024-01-03,Total Wine,30\n", "60", `count all the same: 1 (row 4 "2024-01-03 | Total Wine | 30")`},
		{"No,Item,Amount\n1,a,10\n2,b,20\n3,Total Wine,7\n", "37", "count all the same: 1"},
		{"Item,Amount\n27\" screen,1\n\"Big\" shop,2\nc,3\n\"d, e\",4\nf,5\n", "15", "5 of 5 rows"},
	} {
		rows, notes := run(t, c.content, sum)
		testkit.Equal(t, rows, c.sum)
		testkit.Contains(t, notes, c.note)
	}
}

const shopping = "Date,Shop,Code,Amount\n2024-01-05,Aldi,007,9\n2024-02-20,ALDI,008,10.50\n2025-02-01,Lidl,009,100\n"

func TestQueries(t *testing.T) {
	for want, query := range map[string]Query{
		"Aldi 2; Lidl 1":               {GroupBy: []string{"shop"}},
		"Lidl 100; Aldi 19.50":         {GroupBy: []string{"shop"}, Totals: sum.Totals, SortBy: "amount", Descending: true},
		"2024 19.50; 2025 100":         {GroupBy: []string{"date"}, Period: "year", Totals: sum.Totals},
		"39.833333 9 100 2025-02-01 3": {Totals: []Total{{"mean", "amount"}, {"min", "amount"}, {"max", "amount"}, {"max", "date"}, {"count", "shop"}}},
		"110.50":                       {Where: []Filter{{"amount", ">", "9"}}, Totals: sum.Totals},
		"19.50":                        {Where: []Filter{{"date", "<=", "2024-02"}}, Totals: sum.Totals},
		"100":                          {Where: []Filter{{"shop", "!=", "aldi"}}, Totals: sum.Totals},
		"2024-02-20 ALDI 008 10.50":    {Where: []Filter{{"shop", "contains", "ald"}, {"date", "=", "2024"}}, SortBy: "Amount", Descending: true, Limit: 1},
	} {
		rows, _ := run(t, shopping, query)
		testkit.Equal(t, rows, want)
	}
	rows, _ := run(t, "a,1.5\nb,2\n", Query{Totals: []Total{{"sum", "B"}}})
	testkit.Equal(t, rows, "3.5")
}

func TestAWrongQuerySaysWhatWouldWork(t *testing.T) {
	for want, query := range map[string]Query{
		`the columns are ["Date" "Shop"`: {GroupBy: []string{"store"}},
		"sum count mean":                 {Totals: []Total{{"avg", "amount"}}},
		"needs a column of dates":        {GroupBy: []string{"shop"}, Period: "month"},
		"a date as 2024-03-31":           {Where: []Filter{{"date", ">", "01/02/2024"}}},
	} {
		_, err := Run(t.Context(), "a.csv", []byte(shopping), reading.Selection{}, query)
		testkit.Contains(t, fmt.Sprint(err), want)
	}
	_, err := Run(t.Context(), "a.csv", []byte("Item,Amount\n\"a,1\nb,2\n"), reading.Selection{}, sum)
	testkit.Contains(t, fmt.Sprint(err), "quotation mark in line 2")
}

func TestASheetIsSummedByItsValuesAndNotByWhatItShows(t *testing.T) {
	book := excelize.NewFile()
	for i, row := range [][]any{{"Spending"}, {"Date", "Amount"}, {45293, 1.234}, {45294, 0.1 + 0.2}, {45323, 2.5}} {
		testkit.OK(t, book.SetSheetRow("Sheet1", fmt.Sprintf("A%d", i+1), &row))
	}
	for column, format := range map[string]int{"A": 14, "B": 1} {
		style, err := book.NewStyle(&excelize.Style{NumFmt: format})
		testkit.OK(t, errors.Join(err, book.SetCellStyle("Sheet1", column+"3", column+"5", style)))
	}
	testkit.OK(
		t,
		errors.Join(book.SetCellStr("Sheet1", "A6", "Total"), book.SetCellFormula("Sheet1", "B6", "SUM(B3:B5)")),
	)
	data, err := book.WriteToBuffer()
	testkit.OK(t, err)
	rows, notes := run(t, data.String(), byMonth)
	testkit.Equal(t, rows, "2024-01 1.534; 2024-02 2.5")
	testkit.Contains(t, notes, `row 6 "Total | 4.034"`)
}

func TestAWorkbookFromLibreOffice(t *testing.T) {
	source := testkit.Write(
		t,
		t.TempDir(),
		"bank.csv",
		"Date,Amount\n2024-01-02,1.234\n2024-01-03,2.001\n2024-02-01,-3\nTotal,=SUM(B2:B4)\n",
	)
	rows, notes := run(t, testkit.Read(t, testkit.Office(t, "xlsx", source)[0]), byMonth)
	testkit.Equal(t, rows, "2024-01 3.235; 2024-02 -3")
	testkit.Contains(t, notes, "counts twice: 1")
}

func BenchmarkSumByMonth(b *testing.B) {
	for _, rows := range []int{100_000, 1_000_000} {
		data := []byte("Date;Payee;Category;Amount\n")
		for i := range rows {
			data = fmt.Appendf(
				data,
				"%02d.%02d.2024;Shop %d;Kind %d;-%d,%02d €\n",
				i%28+1,
				i%12+1,
				i%5000,
				i%20,
				i%900,
				i%100,
			)
		}
		b.Run(fmt.Sprint(rows), func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				result, err := Run(b.Context(), "bank.csv", data, reading.Selection{}, byMonth)
				testkit.OK(b, err)
				testkit.Equal(b, len(result.Rows), 12)
			}
		})
	}
}

func TestMergedLabelsHoldForEachRowAndTimesAreHours(t *testing.T) {
	book := excelize.NewFile()
	for i, row := range [][]any{{"Name", "Amount", "Fee"}, {"Ann", 8.5 / 24, 7}, {nil, 7.5 / 24}, {"Bo", 1.0 / 24, 1}} {
		testkit.OK(t, book.SetSheetRow("Sheet1", fmt.Sprintf("A%d", i+1), &row))
	}
	style, err := book.NewStyle(&excelize.Style{NumFmt: 20})
	testkit.OK(
		t,
		errors.Join(
			err,
			book.SetCellStyle("Sheet1", "B2", "B4", style),
			book.MergeCell("Sheet1", "A2", "A3"),
			book.MergeCell("Sheet1", "C2", "C3"),
		),
	)
	data, err := book.WriteToBuffer()
	testkit.OK(t, err)
	rows, notes := run(
		t,
		data.String(),
		Query{GroupBy: []string{"name"}, Totals: []Total{{"sum", "amount"}, {"sum", "fee"}}},
	)
	testkit.Equal(t, rows, "Ann 16.0 7; Bo 1 1")
	testkit.Contains(t, notes, "in hours")
}

func TestGroupsThatDifferOnlyInSpellingStayApartAndAreNamed(t *testing.T) {
	rows, notes := run(
		t,
		"Section,Amount\n1.1,1\n1.10,2\n2,4\n2.0,8\n1.1,16\n",
		Query{GroupBy: []string{"section"}, Totals: []Total{{"sum", "amount"}}},
	)
	testkit.Equal(t, rows, "1.10 2; 1.1 17; 2 12")
	testkit.Contains(t, notes, `"1.1" and "1.10"`)
}
