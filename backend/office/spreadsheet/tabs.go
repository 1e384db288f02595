package spreadsheet

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"gander/backend/office/markdown"
	"gander/backend/office/reading"
	"gander/backend/platform/text"
)

// A tab is a sheet that need not have been read yet.
type tab struct {
	// index is the sheet's place in its file, from 0.
	index int
	name  string
	// part is the name of the sheet's XML in a workbook.
	part    string
	hidden  bool
	isChart bool
}

// key returns the name as a [place] has it.
func (t tab) key() string { return strings.ToLower(t.name) }

// A tabList holds the sheets of a file, in order.
type tabList []tab

func tabsOf(sheets []Sheet) (tabs tabList) {
	for i, sheet := range sheets {
		tabs = append(tabs, tab{index: i, name: sheet.Name, hidden: sheet.Hidden})
	}
	return tabs
}

// ReadSheets returns the selected sheets and cells as text, as [ReadWorkbook] does, for a file of another format.
func ReadSheets(sheets []Sheet, selection reading.Selection) (reading.Content, error) {
	sheet, cells := splitSheet(selection.Range)
	selection.Sheet = cmp.Or(sheet, selection.Sheet)
	within, err := ParseArea(cells)
	if err != nil {
		return reading.Content{}, err
	}
	return tabsOf(sheets).content(within, selection, func(t tab) (Sheet, error) { return sheets[t.index], nil })
}

// ChooseSheet returns the selected sheet for a query, as [LoadSheet] does, for a file of another format.
func ChooseSheet(sheets []Sheet, selection reading.Selection) (Sheet, error) {
	sheet, _ := splitSheet(selection.Range)
	return tabsOf(
		sheets,
	).load(cmp.Or(sheet, selection.Sheet), func(t tab) (Sheet, error) { return sheets[t.index], nil })
}

// String lists the names, and says which sheets are hidden or are charts.
func (tabs tabList) String() string {
	var names []string
	for _, t := range tabs {
		name := strconv.Quote(t.name)
		if t.isChart {
			name += " (chart)"
		}
		names = append(names, withHiddenSuffix(name, t.hidden))
	}
	return strings.Join(names, ", ")
}

// find returns the sheet of a name, in any letter case.
func (tabs tabList) find(name string) (tab, error) {
	var names []string
	for _, t := range tabs {
		if strings.EqualFold(strings.TrimSpace(t.name), strings.TrimSpace(name)) {
			return t, nil
		}
		names = append(names, t.name)
	}
	return tab{}, fmt.Errorf("it has no sheet %q%s; its sheets are %s", name, NearestClause(name, names), tabs)
}

// NearestClause returns words for an error that name the nearest of some names, or "" if none is near.
func NearestClause(wanted string, names []string) string {
	nearest := text.Nearest(wanted, names)
	if len(nearest) == 0 {
		return ""
	}
	return fmt.Sprintf(" (the nearest is %q)", nearest[0])
}

// content returns the selected sheet, or else all that the user sees, each under its name.
func (tabs tabList) content(
	within Area,
	selection reading.Selection,
	read func(tab) (Sheet, error),
) (content reading.Content, _ error) {
	chosen := slices.DeleteFunc(slices.Clone(tabs), func(t tab) bool { return t.hidden && !selection.TextOnly })
	if selection.Sheet != "" || len(chosen) == 0 {
		named, err := tabs.find(selection.Sheet)
		if err != nil {
			return reading.Content{}, err
		}
		chosen = tabList{named}
	}
	var blocks []string
	if len(tabs) > 1 {
		blocks = append(blocks, markdown.Remarks("Sheets: "+tabs.String()+"."))
	}
	for _, t := range chosen {
		sheet, err := read(t)
		if err != nil {
			return reading.Content{}, err
		}
		shown, err := sheet.content(within, selection)
		if err != nil {
			return reading.Content{}, err
		}
		title := "## Sheet: " + t.name
		if t.hidden && selection.TextOnly {
			title += hiddenSuffix
		} else if t.hidden {
			title += " (hidden from the user)"
		}
		blocks = append(blocks, title, shown.Text)
		content.Partial = content.Partial || shown.Partial
	}
	content.Text = markdown.JoinBlocks(blocks...)
	return content, nil
}

// load returns the sheet of a name, or else the first sheet of cells that the user sees.
func (tabs tabList) load(name string, read func(tab) (Sheet, error)) (Sheet, error) {
	if len(tabs) == 0 {
		return Sheet{}, errors.New("it has no table")
	}
	shown := slices.DeleteFunc(slices.Clone(tabs), func(t tab) bool { return t.hidden || t.isChart })
	chosen, err := tabs.find(name)
	if name == "" && len(shown) > 0 {
		chosen = shown[0]
	} else if err != nil {
		return Sheet{}, err
	}
	if chosen.isChart {
		return Sheet{}, fmt.Errorf("its sheet %q is a chart, and has no cells; its sheets are %s", chosen.name, tabs)
	}
	sheet, err := read(chosen)
	if err != nil {
		return Sheet{}, err
	}
	for _, t := range shown {
		if t != chosen {
			sheet.Others = append(sheet.Others, t.name)
		}
	}
	if len(tabs) > 1 {
		sheet.Notes = append(sheet.Notes, fmt.Sprintf("This is the sheet %q, of %s.", chosen.name, tabs))
	}
	return sheet, nil
}
