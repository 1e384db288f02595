package docread

import (
	"fmt"
	"testing"

	"gander/backend/office/reading"
	"gander/backend/testkit"
)

func FuzzNoTextTripsItsReader(f *testing.F) {
	names := []string{"a.txt", "a.csv", "a.html", "a.eml"}
	for i, seed := range []string{
		"\xff\xfea\x00\r\x00", "Title\n\nA;B\r\n1;\"x\"\"\"\n", `<meta charset=latin1><h1>A</h1><table><tr><td colspan=2 rowspan=2>b</table>`,
		"From: a@example.com\nSubject: =?utf-8?q?a?=\nContent-Type: multipart/mixed; boundary=b\n\n--b\nContent-Type: text/html\n\n<p>Hi\n--b--\n",
	} {
		f.Add(uint8(i), []byte(seed), "A1:B2")
	}
	f.Fuzz(func(t *testing.T, kind uint8, data []byte, cells string) {
		_, err := Read(t.Context(), names[int(kind)%len(names)], data, reading.Selection{Range: cells})
		testkit.Lacks(t, fmt.Sprint(err), "runtime error")
	})
}
