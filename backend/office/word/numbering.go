package word

import (
	"cmp"
	"regexp"
	"strings"

	"gander/backend/office/markdown"
	"gander/backend/office/ooxml"
)

// numbering works out the labels of Word's lists, which are not stored: a lease refers to its clauses by them.
type numbering struct {
	// elements holds the num elements, and definitions the abstractNum elements, by their IDs.
	elements, definitions map[string]*ooxml.Element
	styles                *styles
	lists                 map[string]*list
	// counters are by definition, since lists that share one count on from each other.
	counters map[*ooxml.Element]*[markdown.ListLevels]counter
}

// A list is a definition with the overrides that one num element makes.
type list struct {
	levels   [markdown.ListLevels]*ooxml.Element
	starts   [markdown.ListLevels]int
	counters *[markdown.ListLevels]counter
	// restarts is set for each level at which the list's first item begins anew.
	restarts [markdown.ListLevels]bool
}

// A counter holds the number of the last item at a level.
type counter struct {
	number  int
	isBegun bool
}

func newNumbering(root *ooxml.Element, styles *styles) *numbering {
	n := &numbering{
		elements:    map[string]*ooxml.Element{},
		definitions: map[string]*ooxml.Element{},
		styles:      styles,
		lists:       map[string]*list{},
		counters:    map[*ooxml.Element]*[markdown.ListLevels]counter{},
	}
	for _, e := range root.All("num") {
		n.elements[e.Attr("numId")] = e
	}
	for _, definition := range root.All("abstractNum") {
		n.definitions[definition.Attr("abstractNumId")] = definition
	}
	return n
}

// list returns the list with an ID, or nil if there is none.
func (n *numbering) list(id string) *list {
	e := n.elements[id]
	if n.lists[id] != nil || e == nil {
		return n.lists[id]
	}
	definition := n.definitions[e.Child("abstractNumId").Val()]
	// A definition can leave its levels to a list style, which names another list.
	if link := definition.Child("numStyleLink"); link != nil {
		other := n.elements[n.styles.byID[link.Val()].Child("pPr", "numPr", "numId").Val()]
		definition = cmp.Or(n.definitions[other.Child("abstractNumId").Val()], definition)
	}
	if n.counters[definition] == nil {
		n.counters[definition] = new([markdown.ListLevels]counter)
	}
	l := &list{counters: n.counters[definition]}
	for level := range l.levels {
		override := atLevel(e, "lvlOverride", level)
		restart := override.Child("startOverride")
		l.levels[level] = cmp.Or(override.Child("lvl"), atLevel(definition, "lvl", level))
		l.starts[level] = cmp.Or(restart, l.levels[level].Child("start")).IntAttr("val", 0)
		l.restarts[level] = restart != nil
	}
	n.lists[id] = l
	return l
}

func atLevel(parent *ooxml.Element, name string, level int) *ooxml.Element {
	for _, e := range parent.All(name) {
		if e.IntAttr("ilvl", 0) == level {
			return e
		}
	}
	return nil
}

// next counts a paragraph, given with its styles, and returns its label and level. Outside a list the label is empty.
func (n *numbering) next(sources []*ooxml.Element) (label string, level int) {
	l := n.list(firstOf(sources, "pPr", "numPr", "numId").Val())
	if l == nil {
		return "", 0
	}
	level = l.levelOf(sources)
	if level < 0 || level >= markdown.ListLevels {
		return "", 0
	}
	l.count(level)
	return l.label(level), level
}

// levelOf returns the level that a paragraph or its style states, or the one that names the style.
func (l *list) levelOf(sources []*ooxml.Element) int {
	for _, source := range sources {
		if stated := source.Child("pPr", "numPr", "ilvl"); stated != nil {
			return stated.IntAttr("val", 0)
		}
		for level, format := range l.levels {
			if style := format.Child("pStyle"); style != nil && style.Val() == source.Attr("styleId") {
				return level
			}
		}
	}
	return 0
}

func (l *list) count(level int) {
	for i := range level + 1 {
		counter := &l.counters[i]
		// A level that is skipped uses up its first number: 1.1.1 right after 1 is followed by 1.2.
		if !counter.isBegun || i == level && l.restarts[i] {
			counter.number = l.starts[i]
			counter.isBegun = true
			l.restarts[i] = false
		} else if i == level {
			counter.number++
		}
	}
	for deeper := level + 1; deeper < markdown.ListLevels; deeper++ {
		// A level names the deepest one, counted from 1, after which it begins anew. It never does with 0.
		if level < l.levels[deeper].Child("lvlRestart").IntAttr("val", deeper) {
			l.counters[deeper].isBegun = false
		}
	}
}

var levelPlaceholder = regexp.MustCompile(`%[1-9]`)

func (l *list) label(level int) string {
	const longestPattern = 100
	own := l.levels[level]
	pattern := markdown.Excerpt(own.Child("lvlText").Val(), longestPattern)
	if own == nil || numberFormat(own) == "bullet" {
		return ooxml.Bullet(own.Child("rPr", "rFonts").Attr("ascii"), pattern)
	}
	return strings.TrimSpace(levelPlaceholder.ReplaceAllStringFunc(pattern, func(placeholder string) string {
		i := int(placeholder[1] - '1')
		if i > level {
			return ""
		}
		format := numberFormat(l.levels[i])
		// Legal numbering writes "Article IV" as 4 in the labels below it.
		if own.Child("isLgl").IsOn() && format != "decimalZero" {
			format = "decimal"
		}
		return markdown.Numeral(l.counters[i].number, format)
	}))
}

func numberFormat(level *ooxml.Element) string {
	format := cmp.Or(level.Child("numFmt"), level.Child("AlternateContent").Alternative().Child("numFmt"))
	return cmp.Or(format.Attr("format"), format.Val())
}
