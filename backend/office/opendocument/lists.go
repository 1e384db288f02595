package opendocument

import (
	"strings"

	"gander/backend/office/markdown"
	"gander/backend/office/richtext"
)

const listLevels = 10

// counters holds the last number at each level of a list, or nil where the level starts anew.
type counters [listLevels]*int

// lists remembers how far each list has counted, since a later one may continue it.
type lists struct {
	byID        map[string]*counters
	lastByStyle map[*node]*counters
	outline     counters
}

// A list is the one that a paragraph lies in.
type list struct {
	style    *node
	counters *counters
	// depth is 1 in the outermost list, and 0 outside any.
	depth int
}

// enter returns the list that an element begins, within this one or outside any.
func (r *reader) enter(outer list, element *node) list {
	inner := outer
	inner.depth = min(outer.depth+1, listLevels)
	if style := r.styles[styleName{"list", element.attr("style-name")}]; style != nil {
		inner.style = style
	}
	if outer.depth > 0 {
		return inner
	}
	inner.counters = r.lists.byID[element.attr("continue-list")]
	if inner.counters == nil && element.attr("continue-numbering") == "true" {
		inner.counters = r.lists.lastByStyle[inner.style]
	}
	if inner.counters == nil {
		inner.counters = &counters{}
	}
	if id := element.attr("id"); id != "" {
		r.lists.byID[id] = inner.counters
	}
	r.lists.lastByStyle[inner.style] = inner.counters
	return inner
}

// levelStyle returns how the items at a depth are labelled.
func (l list) levelStyle(depth int) *node {
	if l.style != nil {
		for _, level := range l.style.children[:min(len(l.style.children), 4*listLevels)] {
			if level.number("level", 0) == depth {
				return level
			}
		}
	}
	return nil
}

var numberFormats = map[string]string{
	"": "none", "a": "lowerLetter", "A": "upperLetter", "i": "lowerRoman", "I": "upperRoman",
	"一, 二, 三, ...": "chineseCounting", "①, ②, ③, ...": "decimalEnclosedCircle", "01, 02, 03, ...": "decimalZero",
}

// nextLabel counts an item, and returns its number or bullet.
func (l list) nextLabel(item *node) string {
	level := l.levelStyle(l.depth)
	number := level.number("start-value", 1)
	if last := l.counters[l.depth-1]; last != nil {
		number = *last + 1
	}
	number = item.number("start-value", number)
	l.counters[l.depth-1] = &number
	clear(l.counters[l.depth:])
	if level == nil || level.name != "list-level-style-number" && level.name != "outline-level-style" {
		return richtext.Bullet(level.attr("bullet-char"))
	}
	if level.attr("num-format") == "" {
		return ""
	}
	var numerals []string
	for depth := max(l.depth-level.count("display-levels"), 0) + 1; depth <= l.depth; depth++ {
		shown := l.levelStyle(depth)
		if l.counters[depth-1] == nil {
			start := shown.number("start-value", 1)
			l.counters[depth-1] = &start
		}
		if numeral := markdown.Numeral(*l.counters[depth-1], numberFormats[shown.attr("num-format")]); numeral != "" {
			numerals = append(numerals, numeral)
		}
	}
	return strings.TrimSpace(level.attr("num-prefix") + strings.Join(numerals, ".") + level.attr("num-suffix"))
}

// outlineLabel returns the number of a heading, or "" if headings have none.
func (r *reader) outlineLabel(heading *node, depth int) string {
	outline := list{
		style:    r.styles[styleName{family: "outline"}],
		counters: &r.lists.outline,
		depth:    min(depth, listLevels),
	}
	if outline.levelStyle(outline.depth) == nil || heading.attr("is-list-header") == "true" {
		return ""
	}
	return outline.nextLabel(heading)
}
