package ooxml

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"gander/backend/office/markdown"
)

// maxSeries is how many series of a chart are read, which is as many as Office allows.
const maxSeries = 255

// Chart returns a chart as "[Chart: title]", a line with its kind and axes, and its data with a row for each category.
// It takes the top element of a chart part, of the classic kind or the newer (chartEx).
//
// A chart keeps a copy of its data. Where it has none, cells is asked for the texts in a reference such as
// "Sheet1!$A$2:$A$9". It may be nil.
func Chart(space *Element, cells func(reference string) []string) string {
	c := chartReader{cells: cells, from1904: space.Child("date1904").IsOn()}
	plotArea := space.Child("chart", "plotArea")
	if data := space.Child("chartData"); data != nil {
		c.readExtended(plotArea.Child("plotAreaRegion"), data)
	} else {
		c.readClassic(plotArea)
	}
	var facts []string
	if len(c.kinds) > 0 {
		facts = append(facts, "Kind: "+strings.Join(c.kinds, " and ")+".")
	}
	for _, axis := range plotArea.All("catAx", "dateAx", "valAx", "serAx", "axis") {
		facts = append(facts, c.describeAxis(axis)...)
	}
	title := markdown.Mark("Chart", c.title(space.Child("chart", "title")))
	heading := strings.TrimSpace(title + "\n" + markdown.Remarks(append(facts, c.notes...)...))
	return markdown.JoinBlocks(append([]string{heading}, c.tables()...)...)
}

type chartReader struct {
	cells    func(reference string) []string
	from1904 bool
	kinds    []string
	series   []series
	notes    []string
}

// A series is one line, or one set of bars.
type series struct {
	name, kind         string
	categories, values []string
	// sizes are those of bubbles.
	sizes []string
}

func (c *chartReader) note(format string, arguments ...any) {
	const maxNotes = 100
	note := fmt.Sprintf(format, arguments...)
	switch {
	case len(c.notes) < maxNotes && !slices.Contains(c.notes, note):
		c.notes = append(c.notes, note)
	case len(c.notes) == maxNotes:
		c.notes = append(c.notes, "More labels are left out.")
	}
}

// begin notes the kind of another series, and reports whether there is room for it.
func (c *chartReader) begin(kind string) bool {
	if len(c.series) == maxSeries {
		c.note("Only the first %d series are shown.", maxSeries)
		return false
	}
	if !slices.Contains(c.kinds, kind) {
		c.kinds = append(c.kinds, kind)
	}
	return true
}

func (c *chartReader) readClassic(plotArea *Element) {
	for _, plot := range plotArea.All() {
		kind := classicKind(plot)
		for _, e := range plot.All("ser") {
			if !c.begin(kind) {
				return
			}
			s := series{
				name:       c.title(e),
				kind:       kind,
				categories: c.points(cmp.Or(e.Child("cat"), e.Child("xVal"))),
				values:     c.points(cmp.Or(e.Child("val"), e.Child("yVal"))),
				sizes:      c.points(e.Child("bubbleSize")),
			}
			c.series = append(c.series, s)
			c.noteExtras(e, markdown.Excerpt(cmp.Or(s.name, "a series"), 60))
		}
	}
}

// noteExtras tells what is drawn beside a series.
func (c *chartReader) noteExtras(e *Element, name string) {
	for _, line := range e.All("trendline") {
		c.note("Trend line of %s: %s.", name, cmp.Or(line.Child("trendlineType").Val(), "linear"))
	}
	if e.Child("errBars") != nil {
		c.note("Error bars on %s.", name)
	}
	for _, label := range e.Child("dLbls").All("dLbl") {
		// A label with a field only repeats the data.
		if text := c.title(label); text != "" && label.Find("fld") == nil {
			c.note("Label on point %d of %s: %s.", label.Child("idx").IntAttr("val", 0)+1, name, text)
		}
	}
}

// classicKind names a plot such as barChart as Office's menus do.
func classicKind(plot *Element) string {
	kind := strings.TrimSuffix(strings.TrimSuffix(plot.Name, "Chart"), "3D")
	if kind == "bar" && plot.Child("barDir").Val() != "bar" {
		kind = "column"
	}
	if kind == "ofPie" {
		kind = "pie"
	}
	switch plot.Child("grouping").Val() {
	case "stacked":
		return "stacked " + kind
	case "percentStacked":
		return "100% stacked " + kind
	}
	return kind
}

var extendedKinds = map[string]string{
	"boxWhisker": "box and whisker", "clusteredColumn": "histogram", "paretoLine": "Pareto line", "regionMap": "map",
}

func (c *chartReader) readExtended(region, data *Element) {
	sets := map[string]*Element{}
	for _, set := range data.All("data") {
		sets[set.Attr("id")] = set
	}
	for _, e := range region.All("series") {
		kind := cmp.Or(extendedKinds[e.Attr("layoutId")], e.Attr("layoutId"))
		if IsTrue(e.Attr("hidden")) || !c.begin(kind) {
			continue
		}
		s := series{name: c.title(e), kind: kind}
		for _, dimension := range sets[e.Child("dataId").Val()].All("strDim", "numDim") {
			if role := dimension.Attr("type"); role == "cat" || role == "x" {
				s.categories = c.points(dimension)
			} else if role != "entityId" {
				s.values = c.points(dimension)
			}
		}
		for _, total := range e.Child("layoutPr", "subtotals").All("idx") {
			c.note("Point %d is a total.", total.IntAttr("val", 0)+1)
		}
		c.series = append(c.series, s)
	}
}

// title returns the text of a title or a label, or the name of a series. It is typed in, or comes from a cell.
func (c *chartReader) title(owner *Element) string {
	source := owner.Child("tx")
	text := cmp.Or(DrawingText(source), source.Child("v").Content(), source.Child("txData", "v").Content())
	if text == "" {
		text = strings.Join(c.points(source), " ")
	}
	return markdown.OneLine(text)
}

// describeAxis returns a sentence on an axis, if there is anything to say of it.
func (c *chartReader) describeAxis(axis *Element) []string {
	if axis.Child("delete").IsOn() && axis.Child("title") == nil {
		return nil
	}
	var facts []string
	if title := c.title(axis.Child("title")); title != "" {
		facts = append(facts, title)
	}
	if axis.Child("scaling", "logBase") != nil {
		facts = append(facts, "logarithmic")
	}
	if least := axis.Child("scaling", "min").Val(); least != "" && least != "0" && axis.Name == "valAx" {
		facts = append(facts, "from "+least)
	}
	if unit := axis.Child("dispUnits", "builtInUnit").Val(); unit != "" {
		facts = append(facts, "labelled in "+unit)
	}
	if len(facts) == 0 {
		return nil
	}
	name := "Category axis"
	switch position := axis.Child("axPos").Val(); {
	case position == "b" || position == "t":
		name = "Horizontal axis"
	case position == "r":
		name = "Right axis"
	case position == "l":
		name = "Vertical axis"
	case axis.Name == "valAx" || axis.Child("valScaling") != nil:
		name = "Value axis"
	}
	return []string{name + ": " + strings.Join(facts, ", ") + "."}
}

// tables returns one table for each run of series that have the same categories.
func (c *chartReader) tables() (tables []string) {
	var columns [][]string
	var categories []string
	flush := func() {
		if len(columns) > 0 {
			tables = append(tables, markdown.Table(transpose(columns)))
		}
	}
	for _, s := range c.series {
		if len(s.values) == 0 {
			continue
		}
		if columns == nil || len(s.categories) > 0 && !slices.Equal(s.categories, categories) {
			flush()
			categories = s.categories
			columns = [][]string{append([]string{""}, categories...)}
		}
		name := s.name
		if len(c.kinds) > 1 {
			name += " (" + s.kind + ")"
		}
		columns = append(columns, append([]string{name}, s.values...))
		if len(s.sizes) > 0 {
			columns = append(columns, append([]string{"Bubble size"}, s.sizes...))
		}
	}
	flush()
	return tables
}

func transpose(columns [][]string) (rows [][]string) {
	for x, column := range columns {
		for y, cell := range column {
			if y == len(rows) {
				rows = append(rows, make([]string, len(columns)))
			}
			rows[y][x] = cell
		}
	}
	return rows
}
