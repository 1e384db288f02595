package webpage

import (
	"bytes"
	"slices"
	"strings"

	"github.com/JohannesKaufmann/dom"
	"github.com/JohannesKaufmann/html-to-markdown/v2/converter"
	"golang.org/x/net/html"

	"gander/backend/office/markdown"
)

// renderTable writes a table of data as one, and a table that only lays out the page as the blocks in it.
func (p Page) renderTable(ctx converter.Context, out converter.Writer, table *html.Node) converter.RenderStatus {
	render := func(element *html.Node) string {
		var text bytes.Buffer
		ctx.RenderChildNodes(ctx, &text, element)
		return strings.TrimSpace(text.String())
	}
	var blocks []string
	for _, caption := range childrenNamed(table, "caption") {
		blocks = append(blocks, render(caption))
	}
	rows := rowsOf(table)
	if isLayout(table, rows) {
		for _, row := range rows {
			blocks = append(blocks, layoutRow(row, render))
		}
	} else {
		grid := p.Document.NewGrid()
		for _, row := range rows {
			grid.AddRow()
			for _, cell := range row {
				content := markdown.Cell{Text: compact(render(cell)), Shade: shade(cell)}
				grid.AddCell(content, integer(cell, "colspan", 1), integer(cell, "rowspan", 1))
			}
		}
		blocks = append(blocks, grid.String())
	}
	// The converter's writer is a buffer, which takes every write.
	_, _ = out.WriteString("\n\n" + markdown.JoinBlocks(blocks...) + "\n\n")
	return converter.RenderSuccess
}

func childrenNamed(parent *html.Node, names ...string) []*html.Node {
	isOther := func(child *html.Node) bool { return !slices.Contains(names, child.Data) }
	return slices.DeleteFunc(dom.AllChildElements(parent), isOther)
}

// rowsOf returns the cells of each row. A browser shows the head first and the foot last, wherever they are written.
func rowsOf(table *html.Node) (rows [][]*html.Node) {
	for _, name := range []string{"thead", "tbody", "tfoot"} {
		for _, section := range childrenNamed(table, name) {
			for _, row := range childrenNamed(section, "tr") {
				rows = append(rows, childrenNamed(row, "td", "th"))
			}
		}
	}
	return rows
}

// isLayout reports whether a table says so, holds another table, or is one column of blocks.
func isLayout(table *html.Node, rows [][]*html.Node) bool {
	isOneColumn := !slices.ContainsFunc(rows, func(row []*html.Node) bool { return len(row) > 1 })
	for node := range table.Descendants() {
		isBlock := slices.Contains([]string{"div", "h1", "h2", "h3", "ul", "ol"}, node.Data)
		if node.Type == html.ElementNode && (node.Data == "table" || isOneColumn && isBlock) {
			return true
		}
	}
	return attribute(table, "role") == "presentation" || isOneColumn && len(rows) == 1
}

// layoutRow keeps short cells on one line, since one may be the label of the next.
func layoutRow(cells []*html.Node, render func(*html.Node) string) string {
	var texts []string
	separator := " | "
	for _, cell := range cells {
		text := render(cell)
		if text != "" {
			texts = append(texts, text)
		}
		if strings.Contains(text, "\n") {
			separator = "\n\n"
		}
	}
	return strings.Join(texts, separator)
}

// compact takes the empty lines out of a cell's text.
func compact(text string) string {
	var lines []string
	for line := range strings.Lines(text) {
		line = strings.TrimSpace(line)
		if line != "" {
			lines = append(lines, line)
		}
	}
	return strings.Join(lines, "\n")
}
