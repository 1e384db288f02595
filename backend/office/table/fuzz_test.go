package table

import (
	"encoding/json"
	"testing"

	"gander/backend/office/reading"
)

func FuzzAnyTableGivesSumsOrAReason(f *testing.F) {
	f.Add([]byte("Date,Amount\n2024-03-01,\"1,234.50\"\n2024-04-02,(3)\n"))
	f.Add([]byte("Bank\r\n\r\nDate;Amount\r\n31.03.2024;-1.234,50 €\r\n1 Mar 24;5%\r\n"))
	query := Query{GroupBy: []string{"Date"}, Period: "month", Totals: []Total{{"sum", "Amount"}}}
	f.Fuzz(func(t *testing.T, data []byte) {
		result, err := Run(t.Context(), "bank.csv", data, reading.Selection{}, query)
		if _, jsonErr := json.Marshal(result); err == nil && jsonErr != nil || err != nil && err.Error() == "" {
			t.Errorf("got %v, %v", err, jsonErr)
		}
	})
}
