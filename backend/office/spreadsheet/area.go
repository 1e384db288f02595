package spreadsheet

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/xuri/excelize/v2"

	"gander/backend/office/reading"
)

// An Area is a range of cells, with its edges. Its columns count from 0 and its rows from 1.
type Area struct{ Left, Top, Right, Bottom int }

// wholeSheet is every cell that a sheet can have.
var wholeSheet = Area{Left: 0, Top: 1, Right: excelize.MaxColumns - 1, Bottom: reading.MaxRows}

func cellArea(column, row int) Area { return Area{Left: column, Top: row, Right: column, Bottom: row} }

// ColumnName returns the letters of a column, from 0.
func ColumnName(column int) string {
	// The only error is for a column beyond Excel's last, which no sheet here has.
	name, _ := excelize.ColumnNumberToName(column + 1)
	return name
}

func cellName(column, row int) string { return ColumnName(column) + strconv.Itoa(row) }

// ParseArea takes A1:D50, B7, A:D and 10:50. An empty text stands for the whole sheet.
func ParseArea(written string) (Area, error) {
	area := wholeSheet
	if written == "" {
		return area, nil
	}
	from, to, isRange := strings.Cut(strings.ReplaceAll(strings.ReplaceAll(written, "$", ""), " ", ""), ":")
	if !isRange {
		to = from
	}
	hasCorners := parseCorner(from, &area.Left, &area.Top) && parseCorner(to, &area.Right, &area.Bottom)
	if !hasCorners || area.Left > area.Right || area.Top > area.Bottom {
		return Area{}, fmt.Errorf("%q is not a range such as A1:D50", written)
	}
	return area, nil
}

// parseCorner sets the column and the row, as far as a name such as B7, B or 7 gives them.
func parseCorner(name string, column, row *int) bool {
	letters := strings.TrimRight(name, "0123456789")
	if letters != "" {
		number, err := excelize.ColumnNameToNumber(letters)
		if err != nil {
			return false
		}
		*column = number - 1
	}
	if number, err := strconv.Atoi(name[len(letters):]); err == nil {
		*row = min(number, reading.MaxRows+1)
	}
	return name != ""
}

// parseAreas reads a list such as "A1:A9 C3", and passes over what is no range.
func parseAreas(list string) (areas []Area) {
	for word := range strings.FieldsSeq(list) {
		if area, ok := cellsOf(word); ok {
			areas = append(areas, area)
		}
	}
	return areas
}

// splitSheet parts a range such as 'Q 1'!A1:B2 into its sheet, which may be missing, and the rest.
func splitSheet(written string) (sheet, cells string) {
	at := strings.LastIndex(written, "!")
	if at < 0 {
		return "", written
	}
	return unquoteSheet(written[:at]), written[at+1:]
}

// String is the reverse of [ParseArea].
func (a Area) String() string {
	switch {
	case a.hasAllColumns():
		return fmt.Sprintf("%d:%d", a.Top, a.Bottom)
	case a.HasAllRows():
		return ColumnName(a.Left) + ":" + ColumnName(a.Right)
	case a.Left == a.Right && a.Top == a.Bottom:
		return cellName(a.Left, a.Top)
	}
	return cellName(a.Left, a.Top) + ":" + cellName(a.Right, a.Bottom)
}

// HasAllRows reports whether an area is whole columns.
func (a Area) HasAllRows() bool { return a.Top <= 1 && a.Bottom >= wholeSheet.Bottom }

func (a Area) hasAllColumns() bool { return a.Left == 0 && a.Right == wholeSheet.Right }

// Overlaps reports whether two areas have a cell in common.
func (a Area) Overlaps(other Area) bool {
	return a.Left <= other.Right && other.Left <= a.Right && a.Top <= other.Bottom && other.Top <= a.Bottom
}

// Within returns the part of an area that lies in another, which it overlaps.
func (a Area) Within(other Area) Area {
	return Area{max(a.Left, other.Left), max(a.Top, other.Top), min(a.Right, other.Right), min(a.Bottom, other.Bottom)}
}

// maxListed is how many items a remark lists.
const maxListed = 200

// listOf joins items with commas, and counts those beyond the limit.
func listOf(items []string) string {
	if len(items) > maxListed {
		return fmt.Sprintf("%s and %d more", strings.Join(items[:maxListed], ", "), len(items)-maxListed)
	}
	return strings.Join(items, ", ")
}

// listAreas names areas, such as "A1:B2, D4".
func listAreas(areas []Area) string {
	names := make([]string, len(areas))
	for i, area := range areas {
		names[i] = area.String()
	}
	return listOf(names)
}
