package spreadsheet

import (
	"cmp"
	"fmt"
	"regexp"
	"strings"
	"sync"

	"gander/backend/office/markdown"
	"gander/backend/office/ooxml"
)

var operators = map[string]string{
	"":                   "=",
	"equal":              "=",
	"notEqual":           "≠",
	"lessThan":           "<",
	"lessThanOrEqual":    "≤",
	"greaterThan":        ">",
	"greaterThanOrEqual": "≥",
}

// comparison puts a rule's operator and its one or two operands into words.
func comparison(operator string, operands []string) string {
	first, second := itemAt(operands, 0), itemAt(operands, 1)
	switch operator {
	case "between":
		return fmt.Sprintf("between %s and %s", first, second)
	case "notBetween":
		return fmt.Sprintf("not between %s and %s", first, second)
	}
	return cmp.Or(operators[operator], operator) + " " + first
}

// operandsOf returns the formulas of a rule. Those of Excel 2010 and later lie one level deeper.
func operandsOf(rule *ooxml.Element) (operands []string) {
	for _, child := range rule.Children {
		if strings.HasPrefix(child.Name, "formula") || child.Name == "f" {
			operands = append(operands, shortened(markdown.OneLine(displayFormula(allText(child)))))
		}
	}
	return operands
}

// areasOf returns the cells to which a rule applies.
func areasOf(rule *ooxml.Element) []Area {
	return parseAreas(cmp.Or(rule.Attr("sqref"), rule.Child("sqref").Content()))
}

// A ruleList gathers the cells of rules that say the same, since copying cells splits one rule into many.
type ruleList struct {
	texts []string
	areas map[string][]Area
}

func (l *ruleList) add(text string, areas []Area) {
	if l.areas == nil {
		l.areas = map[string][]Area{}
	}
	if l.areas[text] == nil && len(areas) > 0 {
		l.texts = append(l.texts, text)
	}
	l.areas[text] = append(l.areas[text], areas...)
}

// describe adds a remark for each rule, under the name of its kind.
func (l *ruleList) describe(sheet *Sheet, kind string) {
	const maxRules = 50
	for _, text := range l.texts[:min(len(l.texts), maxRules)] {
		sheet.Remark(fmt.Sprintf("[%s in %s: %s]", kind, listAreas(l.areas[text]), text), l.areas[text]...)
	}
	if len(l.texts) > maxRules {
		sheet.Remark(fmt.Sprintf("[%s: %d more are left out]", kind, len(l.texts)-maxRules))
	}
}

// describeConditions gives the conditional formats as rules. It does not work out which cells meet them.
func (r *sheetReader) describeConditions() {
	var rules ruleList
	for _, group := range r.top.Descendants("conditionalFormatting") {
		for _, rule := range group.Descendants("cfRule") {
			// A newer copy of a data bar only adds details to the older one.
			if rule.Attr("type") != "dataBar" || rule.Attr("id") == "" {
				rules.add(r.conditionText(rule), areasOf(group))
			}
		}
	}
	rules.describe(&r.sheet, "Conditional format")
}

func (r *sheetReader) conditionText(rule *ooxml.Element) string {
	styles := r.book.styles
	kind := rule.Attr("type")
	condition := spacedWords(kind)
	switch kind {
	case "colorScale":
		var names []string
		for _, stop := range rule.Descendants("color") {
			names = append(names, styles.colour(stop).name)
		}
		return "from low to high, " + strings.Join(names, " to ")
	case "dataBar":
		return "bars by value"
	case "iconSet":
		return "icons by value, " + cmp.Or(rule.Child("iconSet").Attr("iconSet"), "3TrafficLights1")
	case "cellIs":
		condition = comparison(rule.Attr("operator"), operandsOf(rule))
	case "expression":
		condition = itemAt(operandsOf(rule), 0)
	case "top10":
		condition = "among the " + rankText(!ooxml.IsTrue(rule.Attr("bottom")), rule.Attr("rank"), rule)
	case "aboveAverage":
		if rule.Attr("aboveAverage") != "" && !ooxml.IsTrue(rule.Attr("aboveAverage")) {
			condition = "below average"
		}
	case "timePeriod":
		condition = spacedWords(rule.Attr("timePeriod"))
	}
	if text := rule.Attr("text"); text != "" {
		condition += fmt.Sprintf(" %q", text)
	}
	style := cmp.Or(rule.Child("dxf"), itemAt(styles.conditional, rule.IntAttr("dxfId", -1)))
	return styles.describeConditional(style) + " if " + condition
}

// rankText returns words such as "top 10%".
func rankText(isTop bool, count string, rule *ooxml.Element) string {
	if ooxml.IsTrue(rule.Attr("percent")) {
		count += "%"
	}
	if isTop {
		return "top " + count
	}
	return "bottom " + count
}

var capitalPattern = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`[A-Z]|\d+`) })

// spacedWords turns a name such as duplicateValues into words.
func spacedWords(name string) string {
	return strings.ToLower(strings.TrimSpace(capitalPattern().ReplaceAllString(name, " $0")))
}

// describeValidations gives the drop-down lists, the other limits on what may be typed, and the hints for them.
func (r *sheetReader) describeValidations() {
	var lists, limits, hints ruleList
	for _, rule := range r.top.Descendants("dataValidation") {
		operands := operandsOf(rule)
		switch kind := rule.Attr("type"); kind {
		case "", "none":
		case "list":
			lists.add(itemAt(operands, 0), areasOf(rule))
		case "custom":
			limits.add(itemAt(operands, 0), areasOf(rule))
		default:
			for i, operand := range operands {
				if kind == "date" {
					operands[i] = cmp.Or(r.book.value(operand, "", showsDate), operand)
				}
			}
			name := strings.Replace(spacedWords(kind), "whole", "whole number", 1)
			limits.add(name+" "+comparison(cmp.Or(rule.Attr("operator"), "between"), operands), areasOf(rule))
		}
		if hint := markdown.OneLine(unescape(rule.Attr("promptTitle") + " " + rule.Attr("prompt"))); hint != "" {
			hints.add(hint, areasOf(rule))
		}
	}
	lists.describe(&r.sheet, "Drop-down list")
	limits.describe(&r.sheet, "Allowed")
	hints.describe(&r.sheet, "Hint")
}

// describeFilter says what a filter lets through. One that is set to show everything is not worth a remark.
func (r *sheetReader) describeFilter(filter *ooxml.Element) {
	area, ok := cellsOf(filter.Attr("ref"))
	if !ok {
		return
	}
	for _, column := range filter.Descendants("filterColumn") {
		if len(column.Children) > 0 {
			name := ColumnName(area.Left + column.IntAttr("colId", 0))
			text := filterText(column.Children[0])
			r.sheet.Remark(fmt.Sprintf("[Filter on %s, by column %s: %s]", area, name, text), area)
		}
	}
}

func filterText(criteria *ooxml.Element) string {
	var parts []string
	switch criteria.Name {
	case "filters":
		for _, item := range criteria.Children {
			date := strings.Trim(item.Attr("year")+"-"+item.Attr("month")+"-"+item.Attr("day"), "-")
			parts = append(parts, fmt.Sprintf("%q", cmp.Or(item.Attr("val"), date)))
		}
		if ooxml.IsTrue(criteria.Attr("blank")) {
			parts = append(parts, "empty cells")
		}
		return "only " + listOf(parts)
	case "customFilters":
		for _, item := range criteria.Children {
			parts = append(parts, comparison(item.Attr("operator"), []string{item.Attr("val")}))
		}
		if ooxml.IsTrue(criteria.Attr("and")) {
			return strings.Join(parts, " and ")
		}
		return strings.Join(parts, " or ")
	case "top10":
		return rankText(
			criteria.Attr("top") == "" || ooxml.IsTrue(criteria.Attr("top")),
			criteria.Attr("val"),
			criteria,
		)
	case "dynamicFilter":
		return spacedWords(criteria.Attr("type"))
	}
	return "its colour or icon"
}

// describeSparklines names the cells that hold a tiny chart, and the cells that each draws.
func (r *sheetReader) describeSparklines() {
	var lines []string
	var areas []Area
	for _, line := range r.top.Descendants("sparkline") {
		lines = append(lines, line.Child("sqref").Content()+" of "+line.Child("f").Content())
		areas = append(areas, areasOf(line)...)
	}
	if len(lines) > 0 {
		r.sheet.Remark("[Sparklines: "+listOf(lines)+"]", areas...)
	}
}
