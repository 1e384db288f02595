package docread

import (
	"strings"
	"testing"

	"gander/backend/office/reading"
	"gander/backend/testkit"
)

func TestTwinsOfCellsInOpenDocument(t *testing.T) {
	amount := func(value string) string {
		return odfCell(`office:value-type="float" office:value="`+value+`"`, "99.00")
	}
	partly := func(style, want string) twin {
		pair := styledTwin("Mon ", style, "Tue", want)
		cell := func(text string) string { return "<table:table-cell>" + text + "</table:table-cell>" }
		return twin{cell(pair.first), cell(pair.second), want}
	}
	file := func(cell string) string { return sheetsFile(odfTable(odfRow(cell))) }
	checkTwins(t, "a.fods", file, map[string]twin{
		"sign in colour": {amount("99"), amount("-99"), "99.00 [Negative]"},
		"partly red":     partly("red", "Mon [In red: Tue]"),
		"partly raised":  partly("up", "Mon ^Tue^"),
	})
}

func TestTwinsOfASheetsPageHeaders(t *testing.T) {
	ods := func(header string) string {
		file := strings.Replace(sheetsFile(odfTable(odfRow(odfCell("", "A")))), "Draft", header, 1)
		return strings.ReplaceAll(file, `"Standard"`, `"Default"`)
	}
	checkTwins(t, "a.fods", ods, map[string]twin{
		"words": {"", "P&amp;L in thousands", "[Header: P&L in thousands]"},
		"usual": {"<text:sheet-name>???</text:sheet-name>", "Draft", "[Header"},
	})

	record := func(kind uint16, data string) string { return little(kind, uint16(len(data))) + data }
	xls := func(records string) string {
		start, end := record(0x809, "\x00\x06"), record(0x0A, "")
		globals := func(sheetAt int) string {
			return start + record(0x85, little(uint32(sheetAt))+"\x00\x00\x01\x00S") + end
		}
		cell := record(0x203, little([3]uint16{}, 5.0))
		return compoundFile(map[string]string{"Workbook": globals(len(globals(0))) + start + records + cell + end})
	}
	checkTwins(t, "a.xls", xls, map[string]twin{
		"header": {record(0x14, ""), record(0x14, "\x07\x00\x00&CDraft"), "[Header: Draft]"},
		"footer": {record(0x15, ""), record(0x15, "\x07\x00\x00&CDraft"), "[Footer: Draft]"},
	})
}

func TestTheStandInForASlidesNumberIsLeftOut(t *testing.T) {
	number := odfParagraph("<text:page-number>&lt;number&gt;</text:page-number>")
	frame := odfFrame(`presentation:class="page-number"`, "<draw:text-box>"+number+"</draw:text-box>")
	file := slidesFile("<draw:page><presentation:notes>" + frame + "</presentation:notes></draw:page>")
	testkit.Equal(t, readAs(t, "a.fodp", file, reading.Selection{}), "[Slide 1 of 1]")
}
