package docwrite

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/rivo/uniseg"
	"github.com/xuri/excelize/v2"
)

// A sheet is one sheet of a workbook, while its cells are being set.
type sheet struct {
	book *excelize.File
	name string
	// isNew is set if this call has added the sheet.
	isNew bool
	// styles holds the id of each style that has been made.
	styles map[styleChange]int
	// asText holds the cells that look like numbers and hold text.
	asText map[string]bool
}

// A styleChange is an existing style, and what is to be added to it.
type styleChange struct {
	base int
	// format is a number format, and side a horizontal alignment. Either may be empty.
	format, side    string
	header, wrapped bool
}

// findSheet returns the sheet of this name, and adds it if there is none. In a new workbook it renames the only one.
func findSheet(book *excelize.File, name string, isNewBook bool) (sheet, error) {
	s := sheet{
		book:   book,
		name:   cmp.Or(name, book.GetSheetName(0)),
		isNew:  isNewBook,
		styles: map[styleChange]int{},
		asText: map[string]bool{},
	}
	index, err := book.GetSheetIndex(s.name)
	switch {
	case err != nil || validXML(s.name) != s.name:
		return s, fmt.Errorf(`%q cannot name a sheet: it may have 31 characters, and none of : \ / ? * [ ]`, name)
	case isNewBook:
		err = book.SetSheetName(book.GetSheetName(0), s.name)
	case index < 0:
		s.isNew = true
		_, err = book.NewSheet(s.name)
	default:
		s.name = book.GetSheetName(index)
	}
	return s, err
}

// contentOf returns what a cell holds now. It returns "" if the sheet cannot be read, which fill reports.
func (s sheet) contentOf(e entry) string {
	if s.isNew {
		return ""
	}
	if formula, _ := s.book.GetCellFormula(s.name, e.name); formula != "" {
		return "=" + formula
	}
	text, _ := s.book.GetCellValue(s.name, e.name)
	return quotedIfLikeFormula(text)
}

// A column is what the cells to be set in it have in common.
type column struct {
	width, decimals int
	numbers, dates  bool
}

const widestColumn = 50

func columnsOf(entries []entry) map[int]column {
	columns := map[int]column{}
	for _, e := range entries {
		c := columns[e.column]
		v := valueOf(e.text)
		width := uniseg.StringWidth(e.text)
		switch v.content.(type) {
		case float64:
			c.numbers = true
			// A number is shown with separators between its thousands.
			width = width * 4 / 3
		case time.Time:
			c.dates = true
		}
		if e.formula {
			width = 12
		}
		c.width = max(c.width, width)
		c.decimals = max(c.decimals, v.decimals)
		columns[e.column] = c
	}
	return columns
}

// fill sets the cells, which are in reading order.
func (s sheet) fill(entries []entry) error {
	entries, err := s.settable(entries)
	if err != nil || len(entries) == 0 {
		return err
	}
	others, err := s.formulasAtRisk(entries)
	if err != nil {
		return err
	}
	columns := columnsOf(entries)
	header := s.headerRow(entries)
	for _, e := range entries {
		v, wanted := s.prepare(e, columns[e.column], e.row == header)
		if err := s.set(e, v, wanted); err != nil {
			return fmt.Errorf("%s could not be set: %w", e.name, err)
		}
	}
	for name, formula := range others {
		// A formula that cannot be read counts as lost, and is set again.
		if now, _ := s.book.GetCellFormula(s.name, name); now != formula {
			err = errors.Join(err, s.setFormula(name, formula))
		}
	}
	return errors.Join(err, s.arrange(columns, header))
}

// headerRow returns the first row of a new sheet if it holds no data and has rows below it. Otherwise it returns 0.
func (s sheet) headerRow(entries []entry) int {
	first := entries[0]
	if !s.isNew || first.formula || entries[len(entries)-1].row == first.row {
		return 0
	}
	if slices.ContainsFunc(entries, func(e entry) bool { return e.row == first.row && !e.formula && isData(e.text) }) {
		return 0
	}
	return first.row
}

// prepare returns what goes in a cell, and how it is to look.
func (s sheet) prepare(e entry, c column, header bool) (value, styleChange) {
	v := valueOf(e.text)
	wanted := styleChange{header: header}
	if e.formula {
		v = value{}
	} else if header {
		// A year in the header stays a number, since it may be an amount after all, but it gets no decimals.
		c.decimals = 0
	}
	_, number := v.content.(float64)
	_, date := v.content.(time.Time)
	wanted.format = v.format
	if (number || e.formula) && v.format == "" && c.decimals > 0 {
		// All numbers of a column get the same decimals, so that they line up at the point.
		wanted.format = decimalFormat("#,##0", c.decimals)
	}
	if s.isNew {
		wanted.wrapped = !e.formula && (uniseg.StringWidth(e.text) > widestColumn || strings.Contains(e.text, "\n"))
		wanted.side = cmp.Or(when(header && c.numbers, "right"), when(date, "left"))
	}
	return v, wanted
}

// arrange fits a new sheet to its content. In any other it only widens a column that would show a date as ####.
func (s sheet) arrange(columns map[int]column, header int) (err error) {
	for _, index := range slices.Sorted(maps.Keys(columns)) {
		// Cells.entries has checked that the column is within a sheet.
		name, _ := excelize.ColumnNumberToName(index)
		fitted := float64(min(max(columns[index].width, 6), widestColumn) + 3)
		// The width can fail to be read only for a sheet or a column that does not exist.
		now, _ := s.book.GetColWidth(s.name, name)
		if s.isNew || columns[index].dates && now < fitted-3 {
			err = errors.Join(err, s.book.SetColWidth(s.name, name, name, fitted))
		}
	}
	if s.isNew && len(columns) <= 12 {
		err = errors.Join(err, s.book.SetSheetProps(s.name, &excelize.SheetPropsOptions{FitToPage: new(true)}),
			s.book.SetPageLayout(s.name, &excelize.PageLayoutOptions{FitToWidth: new(1), FitToHeight: new(0)}))
	}
	// Frozen rows that fill the window would leave nothing to scroll.
	if header > 0 && header <= 5 {
		panes := &excelize.Panes{
			Freeze:      true,
			YSplit:      header,
			TopLeftCell: fmt.Sprintf("A%d", header+1),
			ActivePane:  "bottomLeft",
		}
		err = errors.Join(err, s.book.SetPanes(s.name, panes))
	}
	return err
}

func (s sheet) set(e entry, v value, wanted styleChange) (err error) {
	wanted.base, err = s.book.GetCellStyle(s.name, e.name)
	if err != nil {
		return err
	}
	style, err := s.book.GetStyle(wanted.base)
	if err != nil {
		return err
	}
	// A cell that has a number format of its own keeps it, and one that is formatted as text gets text.
	const builtinTextFormat = 49
	custom := style.CustomNumFmt
	if style.NumFmt != 0 || custom != nil && !strings.EqualFold(*custom, "General") {
		wanted.format = ""
	}
	isTextCell := style.NumFmt == builtinTextFormat || custom != nil && *custom == "@"
	if isTextCell && v.content != nil {
		v.content = e.text
	}
	if text, ok := v.content.(string); ok && numberLike().MatchString(text) {
		s.asText[e.name] = true
	}
	if e.formula {
		err = s.setFormula(e.name, e.text)
	} else {
		err = s.book.SetCellValue(s.name, e.name, v.content)
	}
	if err != nil {
		return err
	}
	// The style is set even if it is unchanged, since excelize gives a date a format of its own.
	id, err := s.styleID(style, wanted)
	if err != nil {
		return err
	}
	return s.book.SetCellStyle(s.name, e.name, e.name, id)
}

// styleID returns the id of a style with a change made to it. It adds each such style to the workbook once.
func (s sheet) styleID(style *excelize.Style, change styleChange) (int, error) {
	if change == (styleChange{base: change.base}) {
		return change.base, nil
	}
	if id, isKnown := s.styles[change]; isKnown {
		return id, nil
	}
	if change.format != "" {
		style.CustomNumFmt = &change.format
		style.DecimalPlaces = nil
	}
	if change.wrapped || change.side != "" {
		style.Alignment = &excelize.Alignment{WrapText: change.wrapped, Horizontal: change.side}
	}
	if change.header {
		colour := fmt.Sprintf("%06X", accentColour)
		style.Font = &excelize.Font{Bold: true, Family: "Calibri", Size: 11, Color: colour}
		style.Fill = excelize.Fill{Type: "pattern", Pattern: 1, Color: []string{fmt.Sprintf("%06X", shadeColour)}}
		style.Border = []excelize.Border{{Type: "bottom", Style: 1, Color: colour}}
	}
	id, err := s.book.NewStyle(style)
	if err != nil {
		return 0, err
	}
	s.styles[change] = id
	return id, nil
}

// setFormula sets a formula with the result 0, which dropResults drops later.
// Without a result, excelize marks the cell as holding an empty text.
func (s sheet) setFormula(cell, formula string) error {
	return errors.Join(s.book.SetCellInt(s.name, cell, 0), s.book.SetCellFormula(s.name, cell, formula))
}
