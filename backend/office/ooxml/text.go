package ooxml

import (
	"cmp"
	"strings"

	"gander/backend/office/markdown"
)

// DrawingText returns the text in a shape, a chart's title or a diagram's node, with a line for each paragraph.
func DrawingText(parent *Element) string {
	var lines []string
	for _, paragraph := range parent.Descendants("p") {
		var spans []markdown.Span
		for _, run := range DrawingRuns(paragraph) {
			spans = append(spans, DrawingSpan(run))
		}
		if line := strings.TrimSpace(markdown.Inline(spans...)); line != "" {
			lines = append(lines, line)
		}
	}
	return strings.Join(lines, "\n")
}

// DrawingRuns returns the runs, fields, breaks and equations of a DrawingML paragraph.
func DrawingRuns(paragraph *Element) (runs []*Element) {
	for _, child := range paragraph.All("r", "fld", "br", "m", "AlternateContent") {
		if child.Name == "AlternateContent" {
			runs = append(runs, DrawingRuns(child.Alternative())...)
		} else {
			runs = append(runs, child)
		}
	}
	return runs
}

// DrawingSpan returns the text of one of [DrawingRuns], and whether it is struck, raised or lowered.
func DrawingSpan(run *Element) markdown.Span {
	switch run.Name {
	case "br":
		return markdown.Span{Text: "\n"}
	case "m":
		return markdown.Span{Text: Equation(run)}
	}
	properties := run.Child("rPr")
	text := DecodeSymbols(properties.Child("latin").Attr("typeface"), run.Child("t").Content())
	span := markdown.Span{Text: DecodePrivateSymbols(properties.Child("sym").Attr("typeface"), text)}
	span.Struck = cmp.Or(properties.Attr("strike"), "noStrike") != "noStrike"
	baseline := fraction(properties.Attr("baseline"), 0)
	span.Raised = baseline > 0
	span.Lowered = baseline < 0
	return span
}
