package richtext

import (
	"slices"

	"gander/backend/office/markdown"
)

// maxDepth is how deep tables are nested. Deeper ones run into the last of these.
const maxDepth = 16

// A CellLayout is where a cell lies, in a format that has edges in place of columns.
type CellLayout struct {
	// Right is the position of the cell's right edge.
	Right                    int
	Shade                    string
	IsMergedUp, IsMergedLeft bool
}

// A table is one that is being written.
type table struct {
	rows  []row
	cells []markdown.Cell
	// cell holds the paragraphs of the current cell.
	cell *markdown.Flow
}

type row struct {
	cells []markdown.Cell
	// edges has the right edge of each cell, or is empty if they are not known.
	edges []int
}

// flowAt opens and closes tables until as many are open as depth says, and returns where a paragraph then goes.
func (s *Story) flowAt(depth int) *markdown.Flow {
	depth = min(max(depth, 0), maxDepth)
	for len(s.tables) > depth {
		closed := s.tables[len(s.tables)-1]
		s.tables = s.tables[:len(s.tables)-1]
		if closed.cell.Len() > 0 {
			closed.endCell()
		}
		closed.endRow(nil)
		s.flowAt(len(s.tables)).Add(s.document.Table(s.onGrid(closed.rows)), false)
	}
	for len(s.tables) < depth {
		s.tables = append(s.tables, &table{cell: &markdown.Flow{}})
	}
	if depth == 0 {
		return &s.flow
	}
	return s.tables[depth-1].cell
}

// EndCell ends the current paragraph, and the cell that it lies in.
func (s *Story) EndCell(p Paragraph) {
	p.Depth = max(p.Depth, 1)
	s.EndParagraph(p)
	s.tables[len(s.tables)-1].endCell()
}

// EndRow ends a row of the table at a depth. The layouts count only if there is one for each cell.
func (s *Story) EndRow(depth int, layouts []CellLayout) {
	s.flowAt(max(depth, 1))
	s.tables[len(s.tables)-1].endRow(layouts)
}

func (t *table) endCell() {
	t.cells = append(t.cells, markdown.Cell{Text: t.cell.String()})
	t.cell = &markdown.Flow{}
}

func (t *table) endRow(layouts []CellLayout) {
	ended := row{cells: t.cells}
	t.cells = nil
	if len(layouts) != len(ended.cells) {
		layouts = nil
	}
	for i, layout := range layouts {
		cell := &ended.cells[i]
		cell.Shade = ShadeName(layout.Shade)
		if cell.Text == "" && layout.IsMergedUp {
			cell.Text = markdown.MergedUp
		} else if cell.Text == "" && layout.IsMergedLeft {
			cell.Text = markdown.MergedLeft
		}
		ended.edges = append(ended.edges, layout.Right)
	}
	if len(ended.cells) > 0 {
		t.rows = append(t.rows, ended)
	}
}

// ShadeName returns the name of a cell's colour, or "" if it is that of the paper.
func ShadeName(colour string) string {
	if colour == "white" {
		return ""
	}
	return colour
}

// onGrid takes the row with the most cells for the columns. In a shorter row, a cell spans the columns that it covers.
func (s *Story) onGrid(rows []row) (grid [][]markdown.Cell) {
	if len(rows) == 0 {
		return nil
	}
	columns := slices.MaxFunc(rows, func(a, b row) int { return len(a.edges) - len(b.edges) }).edges
	if !s.document.Spend(len(rows) * len(columns) * cellCost) {
		return nil
	}
	for _, r := range rows {
		var cells []markdown.Cell
		for i, cell := range r.cells {
			cells = append(cells, cell)
			// Each cell that is still to come needs a column of its own.
			for r.edges != nil && len(cells)+len(r.cells)-i-1 < len(columns) {
				if middle := (columns[len(cells)-1] + columns[len(cells)]) / 2; r.edges[i] < middle {
					break
				}
				cells = append(cells, markdown.Cell{Text: markdown.MergedLeft})
			}
		}
		grid = append(grid, cells)
	}
	return grid
}

// cellCost is what a cell counts towards the limit on text, which is about its size in memory.
const cellCost = 32

// A Grid lays out a table whose cells say how many columns and rows they span.
type Grid struct {
	document *Document
	rows     [][]markdown.Cell
	// coveredUntil holds, by column, the number of the last row that a cell above reaches.
	coveredUntil map[int]int
}

// NewGrid returns a table with no rows.
func (d *Document) NewGrid() *Grid { return &Grid{document: d, coveredUntil: map[int]int{}} }

// AddRow begins a row.
func (g *Grid) AddRow() {
	g.rows = append(g.rows, nil)
	g.skipCovered()
}

// AddCell adds a cell at the next free place of the last row.
func (g *Grid) AddCell(cell markdown.Cell, columns, rows int) {
	const widestSpan = 1000
	for i := range min(max(columns, 1), widestSpan) {
		if i > 0 {
			cell = markdown.Cell{Text: markdown.MergedLeft}
		}
		if rows > 1 {
			g.coveredUntil[len(g.rows[len(g.rows)-1])] = len(g.rows) + min(rows, 1<<30) - 1
		}
		g.add(cell)
	}
	g.skipCovered()
}

func (g *Grid) add(cell markdown.Cell) bool {
	if !g.document.Spend(cellCost) {
		return false
	}
	g.rows[len(g.rows)-1] = append(g.rows[len(g.rows)-1], cell)
	return true
}

func (g *Grid) skipCovered() {
	for g.coveredUntil[len(g.rows[len(g.rows)-1])] >= len(g.rows) {
		if !g.add(markdown.Cell{Text: markdown.MergedUp}) {
			return
		}
	}
}

// String returns the table.
func (g *Grid) String() string {
	return g.document.Table(slices.DeleteFunc(g.rows, func(row []markdown.Cell) bool { return len(row) == 0 }))
}
