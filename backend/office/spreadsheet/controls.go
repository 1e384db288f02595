package spreadsheet

import (
	"cmp"
	"context"
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"sync"

	"gander/backend/office/markdown"
	"gander/backend/office/ooxml"
)

// lineBreakPattern matches the HTML line breaks that Excel writes into VML, where they are not well-formed.
var lineBreakPattern = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`</?br\s*/?>`) })

// markControls shows check boxes and other form controls in the cells over which they lie.
// Every version of Excel stores them in the sheet's VML drawing.
func (r *sheetReader) markControls(ctx context.Context) error {
	r.describeEmbedded()
	legacy := r.top.Child("legacyDrawing")
	if legacy == nil {
		return nil
	}
	source, err := r.book.source(r.book.linksOf(r.tab).TargetOf(legacy))
	if err != nil {
		return err
	}
	drawing, err := ooxml.ParseXML(strings.NewReader(lineBreakPattern().ReplaceAllString(string(source), " ")))
	for _, shape := range drawing.Descendants("shape") {
		if strings.Contains(strings.ReplaceAll(shape.Attr("style"), " ", ""), "visibility:hidden") {
			continue
		}
		if text := r.controlText(ctx, shape); text != "" {
			at := controlPosition(shape.Child("ClientData", "Anchor").Content())
			r.sheet.Mark(at.column, at.row, text)
		}
	}
	return err
}

// controlText returns "" for a shape that is no control, such as the box of a note.
func (r *sheetReader) controlText(ctx context.Context, shape *ooxml.Element) string {
	data := shape.Child("ClientData")
	setting := func(name string) string { return strings.TrimSpace(data.Child(name).Content()) }
	label := markdown.OneLine(allText(shape.Child("textbox")))
	switch data.Attr("ObjectType") {
	case "Checkbox":
		if setting("Checked") == "2" {
			return joinWords("[Check box, neither on nor off]", label)
		}
		return joinWords(markdown.Box(setting("Checked") == "1"), label)
	case "Radio":
		return joinWords(markdown.RadioButton(setting("Checked") == "1"), label)
	case "Drop", "List":
		items := r.book.textsAt(ctx, r.tab, setting("FmlaRange"))
		var chosen []string
		for number := range strings.SplitSeq(cmp.Or(setting("MultiSel"), setting("Sel")), ",") {
			if n, err := strconv.Atoi(strings.TrimSpace(number)); err == nil && n > 0 {
				chosen = append(chosen, cmp.Or(itemAt(items, n-1), fmt.Sprintf("item %d", n)))
			}
		}
		list := strings.TrimSuffix("List of "+setting("FmlaRange"), " of ")
		return fmt.Sprintf("[%s, chosen: %s]", list, cmp.Or(listOf(chosen), "nothing"))
	case "Spin", "Scroll":
		return "[Slider: " + cmp.Or(setting("Val"), "0") + "]"
	case "Button":
		return "[Button: " + label + "]"
	case "Label", "GBox", "Edit":
		return "[Label: " + label + "]"
	}
	return ""
}

// controlPosition returns the cell in which a control starts. An anchor is a column, an offset, a row and an offset
// for each of two corners. A control often starts a little above its row, so the row is that of its middle.
func controlPosition(anchor string) position {
	var numbers [8]int
	for i, field := range strings.SplitN(anchor, ",", len(numbers)) {
		// What is no number counts as 0.
		number, _ := strconv.Atoi(strings.TrimSpace(field))
		numbers[i] = min(max(number, 0), wholeSheet.Bottom-1)
	}
	const rowPixels = 20
	top := numbers[2]*rowPixels + min(numbers[3], rowPixels-1)
	bottom := max(numbers[6]*rowPixels+min(numbers[7], rowPixels-1), top)
	return position{column: min(numbers[0], wholeSheet.Right), row: (top+bottom)/2/rowPixels + 1}
}

// allText returns the texts of all the innermost elements.
func allText(e *ooxml.Element) string {
	var text strings.Builder
	text.WriteString(e.Content())
	for _, child := range e.All() {
		text.WriteString(allText(child))
	}
	return text.String()
}

// describeEmbedded names the ActiveX controls and the embedded documents, whose content is not read.
func (r *sheetReader) describeEmbedded() {
	links := r.book.linksOf(r.tab)
	// Each is stored twice, for newer and for older programs.
	seen := map[string]bool{}
	for _, e := range append(r.top.Descendants("control"), r.top.Descendants("oleObject")...) {
		text := fmt.Sprintf("Embedded object (%s)", e.Attr("progId"))
		if e.Name == "control" {
			text = fmt.Sprintf("ActiveX control %q", e.Attr("name"))
		}
		isFormControl := strings.Contains(links.TargetOf(e), "ctrlProp")
		if !isFormControl && !seen[e.Attr("shapeId")] {
			seen[e.Attr("shapeId")] = true
			where, areas := anchorOf(itemAt(e.Descendants("anchor"), 0))
			r.sheet.Remark("["+text+where+", whose content cannot be read]", areas...)
		}
	}
}
