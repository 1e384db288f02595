package ooxml

import (
	"cmp"
	"strings"

	"gander/backend/office/markdown"
	"gander/backend/office/reading"
)

// ChartTable returns a chart as a table with a row for each series, from the copy of the numbers that the chart keeps.
func ChartTable(chart *Element) string {
	var rows [][]string
	for i, series := range chart.Descendants("ser") {
		if i == 0 {
			categories := points(cmp.Or(series.Child("cat"), series.Child("xVal")))
			rows = append(rows, append([]string{""}, categories...))
		}
		name := strings.Join(points(series.Child("tx")), " ")
		values := points(cmp.Or(series.Child("val"), series.Child("yVal")))
		rows = append(rows, append([]string{name}, values...))
	}
	return markdown.Table(rows)
}

// points returns the values of a series by their positions. A position that has none stays empty.
func points(parent *Element) []string {
	var values []string
	for _, point := range parent.Descendants("pt") {
		position := point.IntAttr("idx", 0)
		value := point.Child("v")
		if value != nil && position >= len(values) && position < reading.MaxShownRows {
			values = append(values, make([]string, position-len(values))...)
			values = append(values, string(value.Text))
		}
	}
	return values
}
