package docwrite

import (
	"bytes"
	"encoding/xml"
	"fmt"
	"strconv"
	"strings"

	"github.com/xuri/excelize/v2"
)

// numberRows gives a number to each row that has none, before excelize reads the sheets.
// It would drop the height and hiding of such rows, and take quadratic time over them.
func numberRows(book *excelize.File) {
	book.Pkg.Range(func(name, part any) bool {
		if content, _ := part.([]byte); bytes.Contains(content, []byte("sheetData")) {
			book.Pkg.Store(name, withRowNumbers(content))
		}
		return true
	})
}

// withRowNumbers returns a sheet's XML with every row numbered.
// It leaves a sheet that is damaged or out of order as it is, for excelize to deal with.
func withRowNumbers(sheet []byte) []byte {
	var (
		numbered    []byte
		copied, row int
		// gap is the offset at which the open row's number belongs, or 0 if it has one.
		gap int
	)
	tokens := xml.NewDecoder(bytes.NewReader(sheet))
	for {
		token, err := tokens.RawToken()
		if err != nil {
			return sheet
		}
		switch token := token.(type) {
		case xml.StartElement:
			named, found := rowNamedBy(token)
			switch {
			case found && named < max(row, 1):
				return sheet
			case found:
				row = named
			case token.Name.Local == "row":
				row++
				gap = len(bytes.TrimRight(sheet[:tokens.InputOffset()], "/>"))
			}
		case xml.EndElement:
			switch name := token.Name.Local; {
			case name == "row" && gap > 0:
				numbered = fmt.Appendf(append(numbered, sheet[copied:gap]...), ` r="%d"`, row)
				copied = gap
				gap = 0
			case name == "sheetData" && numbered == nil:
				return sheet
			case name == "sheetData":
				return append(numbered, sheet[copied:]...)
			}
		}
	}
}

// rowNamedBy returns the 7 of a row's r="7" or a cell's r="B7".
func rowNamedBy(element xml.StartElement) (row int, found bool) {
	for _, attribute := range element.Attr {
		if attribute.Name == (xml.Name{Local: "r"}) {
			// A value that is no number gives row 0, which counts as out of order.
			row, _ = strconv.Atoi(strings.TrimLeft(attribute.Value, "ABCDEFGHIJKLMNOPQRSTUVWXYZ"))
			return row, true
		}
	}
	return 0, false
}
