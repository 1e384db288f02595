package word

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"

	"gander/backend/office/ooxml"
)

const ListLevels = 9

// numbering works out the labels of Word's lists, which are not stored: a lease refers to its clauses by them.
type numbering struct {
	lists, definitions map[string]*ooxml.Element
	// counts are by definition, since lists that share one count on from each other.
	counts map[string]*[ListLevels]int
	begun  map[*ooxml.Element]bool
}

func newNumbering(part *ooxml.Element) *numbering {
	n := &numbering{
		map[string]*ooxml.Element{},
		map[string]*ooxml.Element{},
		map[string]*[ListLevels]int{},
		map[*ooxml.Element]bool{},
	}
	for _, list := range part.Descendants("num") {
		n.lists[list.Attr("numId")] = list
	}
	for _, definition := range part.Descendants("abstractNum") {
		n.definitions[definition.Attr("abstractNumId")] = definition
	}
	return n
}

func atLevel(parent *ooxml.Element, name string, level int) *ooxml.Element {
	for _, e := range parent.Descendants(name) {
		if e.IntAttr("ilvl", 0) == level {
			return e
		}
	}
	return nil
}

// next counts an item and returns its label, which is empty for a paragraph that is in no list.
func (n *numbering) next(id string, level int) string {
	list := n.lists[id]
	if list == nil || level < 0 || level >= ListLevels {
		return ""
	}
	definition := list.Child("abstractNumId").Attr("val")
	format := func(level int) *ooxml.Element {
		return cmp.Or(atLevel(list, "lvl", level), atLevel(n.definitions[definition], "lvl", level))
	}
	start := func(level int) int { return format(level).Child("start").IntAttr("val", 1) }
	if n.counts[definition] == nil {
		n.counts[definition] = new([ListLevels]int)
	}
	counts := n.counts[definition]
	if restart := atLevel(list, "lvlOverride", level).Child("startOverride"); restart != nil && !n.begun[restart] {
		n.begun[restart], counts[level] = true, restart.IntAttr("val", 1)-start(level)
	}
	counts[level]++
	clear(counts[level+1:])
	if format(level) == nil || format(level).Child("numFmt").Attr("val") == "bullet" {
		return "-"
	}
	label := format(level).Child("lvlText").Attr("val")
	for i := range level + 1 {
		number := start(i) + counts[i] - 1
		if i < level && counts[i] == 0 {
			number++
		}
		label = strings.Replace(
			label,
			fmt.Sprintf("%%%d", i+1),
			numeral(number, format(i).Child("numFmt").Attr("val")),
			1,
		)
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
