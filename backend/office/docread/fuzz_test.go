package docread

import (
	"fmt"
	"testing"

	"gander/backend/office/reading"
	"gander/backend/testkit"
)

func FuzzNoTextTripsItsReader(f *testing.F) {
	seeds := [][2]string{
		{"a.txt", "\xff\xfea\x00\r\x00"},
		{"a.csv", "Title\n\nA;B\r\n1;\"x\"\"\"\n"},
		{"a.html", `<meta charset=latin1><h1>A</h1><table><tr><td colspan=2 rowspan=2>b<td><select><option>c</table>`},
		{"a.eml", "From: a\nSubject: =?utf-8?q?a?=\nContent-Type: multipart/mixed; boundary=b\n\n--b\n\nHi\n--b--\n"},
		{
			"a.rtf",
			`{\rtf1{\fonttbl{\f0 A;}}\intbl\u8364?\'e9\cell\cellx9\row{\field{\*\fldinst A}}{\shp{\sp{\sn a}{\sv{\pict 00}}}}}`,
		},
		{"a.ics", calendarOf("DTSTART;TZID=\"UTC\":20240301T100000\nDURATION:PT1H\nATTENDEE;CN=A:mailto:a")},
		{"a.vcf", "BEGIN:VCARD\nN:A;B\nTEL;CELL;QUOTED-PRINTABLE:=31=\n2\nEND:VCARD\n"},
		{"a.fodt", textFile(textTwins()["numbers"].second + textTwins()["merged down"].second)},
		{"a.fods", sheetsFile(odfTable(odfRow(odfCell(`office:value-type="float" office:value="1"`, "1"))))},
	}
	for i, seed := range seeds {
		f.Add(uint8(i), []byte(seed[1]), "A1:B2")
	}
	f.Fuzz(func(t *testing.T, kind uint8, data []byte, cells string) {
		name, selection := seeds[int(kind)%len(seeds)][0], reading.Selection{Range: cells}
		_, readErr := Read(t.Context(), name, data, selection)
		_, sheetErr := ReadSheet(t.Context(), name, data, selection)
		testkit.Lacks(t, fmt.Sprint(readErr, sheetErr), "runtime error")
	})
}

// FuzzNoStreamTripsItsReader changes the streams within a whole container, so that the changes reach the readers.
func FuzzNoStreamTripsItsReader(f *testing.F) {
	names := [][2]string{
		{"WordDocument", "1Table"},
		{"Workbook", "Unused"},
		{"PowerPoint Document", "Current User"},
		{"__substg1.0_10090102", msgProperties},
	}
	for i := range names {
		f.Add(uint8(i), "\x09\x08\x02\x00\x00\x06\x0A\x00\x00\x00", "\x02")
	}
	f.Fuzz(func(t *testing.T, kind uint8, first, second string) {
		pair := names[int(kind)%len(names)]
		file := compoundFile(map[string]string{pair[0]: first, pair[1]: second})
		_, err := Read(t.Context(), "a", []byte(file), reading.Selection{})
		testkit.Lacks(t, fmt.Sprint(err), "runtime error")
	})
}
