package docread

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"
)

const listLevels = 9

// numbering works out the labels of Word's lists, which are not stored: a lease refers to its clauses by them.
type numbering struct {
	lists, definitions map[string]*element
	// counts are by definition, since lists that share one count on from each other.
	counts map[string]*[listLevels]int
	begun  map[*element]bool
}

func newNumbering(part *element) *numbering {
	n := &numbering{map[string]*element{}, map[string]*element{}, map[string]*[listLevels]int{}, map[*element]bool{}}
	for _, list := range part.all("num") {
		n.lists[list.get("numId")] = list
	}
	for _, definition := range part.all("abstractNum") {
		n.definitions[definition.get("abstractNumId")] = definition
	}
	return n
}

func atLevel(parent *element, name string, level int) *element {
	for _, e := range parent.all(name) {
		if e.number("ilvl", 0) == level {
			return e
		}
	}
	return nil
}

// next counts an item and returns its label, which is empty for a paragraph that is in no list.
func (n *numbering) next(id string, level int) string {
	list := n.lists[id]
	if list == nil || level < 0 || level >= listLevels {
		return ""
	}
	definition := list.at("abstractNumId").get("val")
	format := func(level int) *element {
		return cmp.Or(atLevel(list, "lvl", level), atLevel(n.definitions[definition], "lvl", level))
	}
	start := func(level int) int { return format(level).at("start").number("val", 1) }
	if n.counts[definition] == nil {
		n.counts[definition] = new([listLevels]int)
	}
	counts := n.counts[definition]
	if restart := atLevel(list, "lvlOverride", level).at("startOverride"); restart != nil && !n.begun[restart] {
		n.begun[restart], counts[level] = true, restart.number("val", 1)-start(level)
	}
	counts[level]++
	clear(counts[level+1:])
	if format(level) == nil || format(level).at("numFmt").get("val") == "bullet" {
		return "-"
	}
	label := format(level).at("lvlText").get("val")
	for i := range level + 1 {
		number := start(i) + counts[i] - 1
		if i < level && counts[i] == 0 {
			number++
		}
		label = strings.Replace(label, fmt.Sprintf("%%%d", i+1), numeral(number, format(i).at("numFmt").get("val")), 1)
	}
	return strings.TrimSpace(label)
}

func numeral(number int, format string) string {
	written := strconv.Itoa(number)
	switch {
	case format == "none":
		return ""
	case number < 1 || number > 3999:
	case format == "decimalZero":
		written = fmt.Sprintf("%02d", number)
	case strings.HasSuffix(format, "Letter"):
		written = strings.Repeat(string(rune('a'+(number-1)%26)), (number-1)/26+1)
	case strings.HasSuffix(format, "Roman"):
		written = ""
		signs := strings.Fields("m cm d cd c xc l xl x ix v iv i")
		for i, worth := range []int{1000, 900, 500, 400, 100, 90, 50, 40, 10, 9, 5, 4, 1} {
			written = written + strings.Repeat(signs[i], number/worth)
			number = number % worth
		}
	}
	if strings.HasPrefix(format, "upper") {
		return strings.ToUpper(written)
	}
	return written
}
