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

type sheet struct {
	book   *excelize.File
	name   string
	fresh  bool
	styles map[restyling]int
	asText map[string]bool // the cells that look like numbers and hold text
}

// A restyling is a style that is there, and what is to be added to it.
type restyling struct {
	base            int
	format, side    string
	header, wrapped bool
}

func findSheet(book *excelize.File, name string, fresh bool) (sheet, error) {
	s := sheet{book, cmp.Or(name, book.GetSheetName(0)), fresh, map[restyling]int{}, map[string]bool{}}
	index, err := book.GetSheetIndex(s.name)
	switch {
	case err != nil || legal(s.name) != s.name:
		return s, fmt.Errorf(`%q cannot name a sheet: it may have 31 characters, and none of : \ / ? * [ ]`, name)
	case fresh:
		err = book.SetSheetName(book.GetSheetName(0), s.name)
	case index < 0:
		s.fresh = true
		_, err = book.NewSheet(s.name)
	default:
		s.name = book.GetSheetName(index)
	}
	return s, err
}

func (s sheet) contentOf(e entry) string {
	if s.fresh {
		return ""
	}
	if formula, _ := s.book.GetCellFormula(s.name, e.name); formula != "" { // fill reports a sheet that cannot be read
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
			width = width * 4 / 3 // with its separators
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
	header := 0
	if first := entries[0]; s.fresh && !first.formula && entries[len(entries)-1].row > first.row &&
		!slices.ContainsFunc(
			entries,
			func(e entry) bool { return e.row == first.row && !e.formula && isData(e.text) },
		) {
		header = first.row
	}
	for _, e := range entries {
		v, wanted := s.dress(e, columns[e.column], e.row == header)
		if err := s.set(e, v, wanted); err != nil {
			return fmt.Errorf("%s could not be set: %w", e.name, err)
		}
	}
	for name, formula := range others {
		if now, _ := s.book.GetCellFormula(s.name, name); now != formula {
			err = errors.Join(err, s.setFormula(name, formula))
		}
	}
	return errors.Join(err, s.arrange(columns, header))
}

// dress returns what goes in a cell, and how it is to look.
func (s sheet) dress(e entry, c column, header bool) (value, restyling) {
	v := valueOf(e.text)
	wanted := restyling{header: header}
	if e.formula {
		v = value{}
	} else if header {
		c.decimals = 0 // a year stays a number, since it may be an amount after all
	}
	_, number := v.content.(float64)
	_, date := v.content.(time.Time)
	wanted.format = v.format
	if (number || e.formula) && v.format == "" && c.decimals > 0 {
		wanted.format = decimalFormat("#,##0", c.decimals) // so that sums line up at the point
	}
	if s.fresh {
		wanted.wrapped = !e.formula && (uniseg.StringWidth(e.text) > widestColumn || strings.Contains(e.text, "\n"))
		wanted.side = cmp.Or(when(header && c.numbers, "right"), when(date, "left"))
	}
	return v, wanted
}

// arrange fits a new sheet to its content. In any other it only widens a column that would show a date as ####.
func (s sheet) arrange(columns map[int]column, header int) (err error) {
	for _, index := range slices.Sorted(maps.Keys(columns)) {
		name, _ := excelize.ColumnNumberToName(index) // entries has checked it
		fitted := float64(min(max(columns[index].width, 6), widestColumn) + 3)
		if now, _ := s.book.GetColWidth(s.name, name); s.fresh || columns[index].dates && now < fitted-3 {
			err = errors.Join(err, s.book.SetColWidth(s.name, name, name, fitted))
		}
	}
	if s.fresh && len(columns) <= 12 {
		err = errors.Join(err, s.book.SetSheetProps(s.name, &excelize.SheetPropsOptions{FitToPage: new(true)}),
			s.book.SetPageLayout(s.name, &excelize.PageLayoutOptions{FitToWidth: new(1), FitToHeight: new(0)}))
	}
	// Frozen rows that fill the window would leave nothing to scroll.
	if header > 0 && header <= 5 {
		err = errors.Join(
			err,
			s.book.SetPanes(
				s.name,
				&excelize.Panes{
					Freeze:      true,
					YSplit:      header,
					TopLeftCell: fmt.Sprintf("A%d", header+1),
					ActivePane:  "bottomLeft",
				},
			),
		)
	}
	return err
}

func (s sheet) set(e entry, v value, wanted restyling) (err error) {
	wanted.base, err = s.book.GetCellStyle(s.name, e.name)
	if err != nil {
		return err
	}
	style, err := s.book.GetStyle(wanted.base)
	if err != nil {
		return err
	}
	if own := style.CustomNumFmt; style.NumFmt == 49 || own != nil && *own == "@" {
		wanted.format = ""
		if v.content != nil {
			v.content = e.text
		}
	} else if style.NumFmt != 0 || own != nil && !strings.EqualFold(*own, "General") {
		wanted.format = ""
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
	id, known := s.styles[wanted]
	if wanted == (restyling{base: wanted.base}) {
		id = wanted.base // excelize gives a date a format of its own
	} else if !known {
		if wanted.format != "" {
			style.CustomNumFmt = &wanted.format
			style.DecimalPlaces = nil
		}
		if wanted.wrapped || wanted.side != "" {
			style.Alignment = &excelize.Alignment{WrapText: wanted.wrapped, Horizontal: wanted.side}
		}
		if wanted.header {
			style.Font = &excelize.Font{Bold: true, Family: "Calibri", Size: 11, Color: fmt.Sprintf("%06X", accent)}
			style.Fill = excelize.Fill{Type: "pattern", Pattern: 1, Color: []string{fmt.Sprintf("%06X", shaded)}}
			style.Border = []excelize.Border{{Type: "bottom", Style: 1, Color: fmt.Sprintf("%06X", accent)}}
		}
		id, err = s.book.NewStyle(style)
		if err != nil {
			return err
		}
		s.styles[wanted] = id
	}
	return s.book.SetCellStyle(s.name, e.name, e.name, id)
}

// setFormula leaves a result for recalculate to drop. Otherwise excelize marks the cell as holding an empty text.
func (s sheet) setFormula(cell, formula string) error {
	return errors.Join(s.book.SetCellInt(s.name, cell, 0), s.book.SetCellFormula(s.name, cell, formula))
}
