package spreadsheet

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"gander/backend/office/markdown"
	"gander/backend/office/ooxml"
)

// A drawing is all that floats over the cells of one sheet.
type drawing struct {
	ooxml.Part
	items []drawingItem
	err   error
}

// A drawingItem is a shape, a picture or a frame, with the anchor that says where it lies.
type drawingItem struct {
	element, anchor *ooxml.Element
	// picture is the mark of a picture, with its number.
	picture string
}

// description returns the text that the author gave an item for those who cannot see it.
func (i drawingItem) description() string {
	properties := propertiesOf(i.element)
	return markdown.OneLine(cmp.Or(properties.Attr("descr"), properties.Attr("title")))
}

// form names a shape's outline, such as "right arrow".
func (i drawingItem) form() string {
	return cmp.Or(spacedWords(i.element.Child("spPr", "prstGeom").Attr("prst")), "drawn by hand")
}

// isBareShape reports whether an item is a shape or a line with no text, description or link.
func (i drawingItem) isBareShape() bool {
	e := i.element
	hasMore := i.description() != "" || e.Find("hlinkClick") != nil || ooxml.DrawingText(e) != ""
	return (e.Name == "sp" || e.Name == "cxnSp") && !hasMore
}

func (w *workbook) readDrawing(t tab) (d drawing) {
	part := itemAt(targets(w.linksOf(t), "drawing"), 0)
	if part == "" {
		return drawing{}
	}
	d.Part, d.err = w.parts.Part(part)
	d.collect(d.Root, nil)
	return d
}

// collect finds the items that are not hidden, also within groups.
func (d *drawing) collect(parent, anchor *ooxml.Element) {
	for _, e := range parent.All() {
		switch {
		case strings.HasSuffix(e.Name, "Anchor"):
			d.collect(e, e)
		case e.Name == "AlternateContent":
			d.collect(e.Alternative(), anchor)
		case ooxml.IsTrue(propertiesOf(e).Attr("hidden")):
		case e.Name == "grpSp":
			d.collect(e, anchor)
		case e.Name == "sp", e.Name == "cxnSp", e.Name == "pic", e.Name == "graphicFrame", e.Name == "contentPart":
			d.items = append(d.items, drawingItem{element: e, anchor: anchor})
		}
	}
}

// propertiesOf returns the element that has an item's name and description.
func propertiesOf(item *ooxml.Element) *ooxml.Element {
	return itemAt(item.Children, 0).Child("cNvPr")
}

// anchorOf returns words such as " at B3", and the cells that an item covers. Both are empty if it is tied to no cell.
func anchorOf(anchor *ooxml.Element) (where string, areas []Area) {
	from := anchor.Child("from")
	if from == nil {
		return "", nil
	}
	to := cmp.Or(anchor.Child("to"), from)
	area := Area{
		Left:   min(numberIn(from.Child("col")), wholeSheet.Right),
		Top:    numberIn(from.Child("row")) + 1,
		Right:  min(numberIn(to.Child("col")), wholeSheet.Right),
		Bottom: numberIn(to.Child("row")) + 1,
	}
	return " at " + cellName(area.Left, area.Top), []Area{area}
}

// describeDrawing gives the text boxes, shapes, pictures and charts.
func (r *sheetReader) describeDrawing(ctx context.Context) error {
	if len(targets(r.book.linksOf(r.tab), "drawing")) == 0 {
		return nil
	}
	d := r.book.pictures().drawings[r.tab]
	failure := d.err
	// Shapes with no text are listed together, since a drawing may be made of hundreds.
	var shapes ruleList
	for _, item := range d.items {
		if ctx.Err() != nil {
			break
		}
		where, areas := anchorOf(item.anchor)
		if item.isBareShape() && len(areas) > 0 {
			shapes.add(item.form(), areas)
			continue
		}
		text, err := r.itemText(ctx, d, item, where)
		failure = cmp.Or(failure, err)
		if text != "" {
			r.sheet.Remark(text, areas...)
		}
	}
	if !r.selection.TextOnly {
		shapes.describe(&r.sheet, "Shape")
	}
	return failure
}

func (r *sheetReader) itemText(ctx context.Context, d drawing, item drawingItem, where string) (string, error) {
	e := item.element
	link := ""
	if target := d.Link(propertiesOf(e).Child("hlinkClick"), "id").Target; target != "" {
		link = " " + markdown.Mark("Link", target)
	}
	switch e.Name {
	case "pic":
		return item.picture + where + link, nil
	case "graphicFrame":
		return r.frameText(ctx, d, e.Child("graphic", "graphicData"), where)
	case "contentPart":
		return "[Handwriting" + where + ", which cannot be read]", nil
	}
	if text := ooxml.DrawingText(e.Child("txBody")); text != "" {
		return markdown.Mark("Text box"+where, strings.ReplaceAll(text, "\n", " / ")) + link, nil
	}
	return markdown.Mark("Shape"+where, cmp.Or(item.description(), item.form())) + link, nil
}

// frameText gives a chart or a diagram, and names any other content of a frame.
func (r *sheetReader) frameText(ctx context.Context, d drawing, content *ooxml.Element, where string) (string, error) {
	if chart := content.Child("chart"); chart != nil {
		top, err := r.book.parts.Parse(d.Link(chart, "id").Target)
		if err != nil {
			return "", err
		}
		return r.chartText(ctx, top, where), nil
	}
	if parts := content.Child("relIds"); parts != nil {
		diagram, err := r.book.parts.Parse(d.Link(parts, "dm").Target)
		return "\n" + afterFirstLine(ooxml.Diagram(diagram), where) + "\n", err
	}
	if other := itemAt(content.All(), 0); other != nil {
		return fmt.Sprintf("[%s%s]", joinWords(capitalised(spacedWords(other.Name)), other.Attr("name")), where), nil
	}
	return "", nil
}

// maxChartBytes limits the data that is shown for a chart. More would only repeat a long run of the sheet's cells.
const maxChartBytes = 4000

// chartText returns a chart with where it lies, which cells it draws, and its data.
func (r *sheetReader) chartText(ctx context.Context, chart *ooxml.Element, where string) string {
	var sources []string
	for _, formula := range chart.Descendants("f") {
		sources = append(sources, strings.ReplaceAll(formula.Content(), "$", ""))
	}
	if len(sources) > 0 {
		slices.Sort(sources)
		where += ", of " + shortened(strings.Join(slices.Compact(sources), ", "))
	}
	text := ooxml.Chart(chart, func(reference string) []string { return r.book.textsAt(ctx, r.tab, reference) })
	if heading, data, _ := strings.Cut(text, "\n\n"); len(data) > maxChartBytes {
		text = heading + "\n[Its data is too long to repeat here.]"
	}
	return "\n" + afterFirstLine(text, where) + "\n"
}

// afterFirstLine adds words to the end of a text's first line.
func afterFirstLine(text, words string) string {
	first, _, _ := strings.Cut(text, "\n")
	return first + words + text[len(first):]
}
