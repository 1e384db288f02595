package slides

import (
	"gander/backend/office/markdown"
	"gander/backend/office/ooxml"
)

func (s *slide) table(frame *shape, table *ooxml.Element) string {
	properties := table.Child("tblPr")
	has := func(option string) bool { return ooxml.IsTrue(properties.Attr(option)) }
	hasDesign := properties.Child("tableStyleId") != nil
	behind := s.paperBehind(frame)
	// A cell inherits nothing from the placeholder that its table is in.
	holder := &shape{element: frame.element, part: frame.part}
	var rows [][]markdown.Cell
	elements := table.All("tr")
	for y, row := range elements {
		var cells []markdown.Cell
		for x, e := range row.All("tc") {
			// A table's design is mostly not in the file. It may fill any cell, and fills these with a strong colour.
			isAccented := y == 0 && has("firstRow") || y == len(elements)-1 && has("lastRow") ||
				x == 0 && has("firstCol")
			cellPaper := behind
			cellPaper.isDoubtful = behind.isDoubtful || hasDesign
			if hasDesign && isAccented {
				cellPaper = paper{}
			}
			cell := s.cell(holder, e, cellPaper)
			if y == 0 && has("firstRow") || s.textOnly {
				cell.Shade = ""
			}
			s.hasMergedCells = s.hasMergedCells || cell.IsMerged()
			cells = append(cells, cell)
		}
		rows = append(rows, cells)
	}
	return markdown.ShadedTable(rows)
}

func (s *slide) cell(holder *shape, e *ooxml.Element, behind paper) (cell markdown.Cell) {
	switch {
	case ooxml.IsTrue(e.Attr("vMerge")):
		return markdown.Cell{Text: markdown.MergedUp}
	case ooxml.IsTrue(e.Attr("hMerge")):
		return markdown.Cell{Text: markdown.MergedLeft}
	}
	if fill := s.theme.Fill(e.Child("tcPr")); fill.Stated && !fill.Clear {
		behind = paper{colour: fill.Colour}
		if fill.Colour.Name() != "white" {
			cell.Shade = fill.Colour.Name()
		}
	}
	cell.Text = s.text(holder, e.Child("txBody"), behind)
	return cell
}
