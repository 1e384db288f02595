package docread

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

type wordReader struct {
	links   links
	styles  map[string]*element
	lists   *numbering
	hidden  bool
	tracked bool
	// cited has the notes and comments that the shown text refers to.
	cited map[string]bool
}

func readWord(file source, selection Selection) (string, error) {
	top, err := file.parts.tree(file.main)
	if err != nil {
		return "", err
	}
	own := file.parts.links(file.main)
	styles, err := file.parts.linked(own, "styles")
	lists, listsErr := file.parts.linked(own, "numbering")
	if err = cmp.Or(err, listsErr); err != nil {
		return "", err
	}
	w := &wordReader{links: own, styles: map[string]*element{}, lists: newNumbering(lists), cited: map[string]bool{}}
	for _, style := range styles.all("style") {
		w.styles[style.get("styleId")] = style
	}
	parts := []string{cmp.Or(w.body(top.at("body")), "(The document has no text.)")}
	for _, link := range own {
		if !slices.Contains([]string{"header", "footer", "footnotes", "endnotes", "comments"}, link.kind) {
			continue
		}
		part, err := file.parts.tree(link.target)
		if err != nil {
			return "", err
		}
		w.links = file.parts.links(link.target)
		if aside := w.aside(link.kind, part); !slices.Contains(parts, aside) {
			parts = append(parts, aside)
		}
	}
	var notes []string
	if w.hidden {
		notes = append(notes, hiddenRemark)
	}
	if w.tracked {
		notes = append(notes, "It has tracked changes, and is shown as if they were accepted.")
	}
	if selection.Pages != "" {
		notes = append(notes, "A Word file has no fixed pages, so this is all of it.")
	}
	return blocks(append([]string{remarks(notes...)}, parts...)...), nil
}

// aside returns a part that is not the main text.
func (w *wordReader) aside(kind string, part *element) string {
	if kind == "header" || kind == "footer" {
		if text := w.body(part); text != "" {
			return fmt.Sprintf("[Page %s] %s", kind, text)
		}
		return ""
	}
	var notes []string
	for _, note := range part.children {
		if mark := noteMark(note.name, note); w.cited[mark] {
			notes = append(notes, mark+": "+strings.TrimPrefix(note.get("author")+": ", ": ")+w.body(note))
		}
	}
	return strings.Join(notes, "\n")
}

func noteMark(kind string, e *element) string { return "[^" + kind + e.get("id") + "]" }

func (w *wordReader) body(parent *element) string {
	var out flow
	w.addBlocks(&out, parent)
	return out.String()
}

func (w *wordReader) addBlocks(out *flow, parent *element) {
	if parent == nil {
		return
	}
	for _, child := range parent.children {
		switch child.name {
		case "p":
			out.add(w.paragraph(child))
		case "tbl":
			out.add(w.table(child), false)
		case "del", "moveFrom":
			w.tracked = true
		case "Fallback": // the same again, for older programs
		default:
			w.addBlocks(out, child)
		}
	}
}

// inherited finds a property in a style, or in those that it is based on.
func (w *wordReader) inherited(id string, path ...string) *element {
	for range 20 { // styles can be based on each other in a circle
		style := w.styles[id]
		if found := style.at(path...); found != nil || style == nil {
			return found
		}
		id = style.at("basedOn").get("val")
	}
	return nil
}

func (w *wordReader) paragraph(p *element) (_ string, isItem bool) {
	style := p.at("pPr", "pStyle").get("val")
	property := func(path ...string) *element {
		path = append([]string{"pPr"}, path...)
		return cmp.Or(p.at(path...), w.inherited(style, path...))
	}
	text := strings.TrimSpace(w.inline(p, style))
	if text == "" && p.at("pPr", "rPr", "del") != nil {
		return "", false
	}
	level := property("numPr", "ilvl").number("val", 0)
	label := w.lists.next(property("numPr", "numId").get("val"), level)
	heading := property("outlineLvl").number("val", 9) + 1
	if name := strings.ToLower(w.styles[style].at("name").get("val")); name == "title" {
		heading = 1
	} else {
		_, _ = fmt.Sscanf(name, "heading %d", &heading) // most styles are none
	}
	switch {
	case text == "":
		return "", false
	case 1 <= heading && heading <= 9:
		return strings.Repeat(
			"#",
			min(heading, 6),
		) + " " + strings.TrimSpace(
			strings.TrimPrefix(label, "-")+" "+text,
		), false
	case label != "":
		return indent(level) + label + " " + text, true
	}
	return text, false
}

func (w *wordReader) inline(parent *element, style string) string {
	var out strings.Builder
	for _, child := range parent.children {
		switch child.name {
		case "t":
			out.Write(child.text)
		case "tab", "ptab":
			out.WriteString("\t")
		case "br", "cr":
			out.WriteString("\n")
		case "noBreakHyphen":
			out.WriteString("-")
		case "del", "moveFrom":
			w.tracked = true
		case "ins", "moveTo":
			w.tracked = true
			out.WriteString(w.inline(child, style))
		case "r":
			out.WriteString(w.run(child, style))
		case "hyperlink":
			text := w.inline(child, style)
			if address := w.links.from(child); address != "" && text != "" && address != text {
				text = "[" + text + "](" + address + ")"
			}
			out.WriteString(text)
		case "footnoteReference", "endnoteReference", "commentReference":
			mark := noteMark(strings.TrimSuffix(child.name, "Reference"), child)
			w.cited[mark] = true
			out.WriteString(mark)
		case "txbxContent":
			out.WriteString("\n" + w.body(child) + "\n")
		case "inline", "anchor":
			if about := child.at("docPr"); isTrue(about.get("hidden")) {
				w.hidden = true
			} else {
				out.WriteString(cmp.Or(w.inline(child, style), picture(about.get("descr"))))
			}
		case "pPr", "rPr", "Fallback", "rt":
		default:
			out.WriteString(w.inline(child, style))
		}
	}
	return out.String()
}

func (w *wordReader) run(r *element, style string) string {
	property := func(name string) *element {
		return cmp.Or(
			r.at("rPr", name),
			w.inherited(r.at("rPr", "rStyle").get("val"), "rPr", name),
			w.inherited(style, "rPr", name),
		)
	}
	isOn := func(e *element) bool { return e != nil && isTrue(cmp.Or(e.get("val"), "1")) }
	if isOn(property("vanish")) || property("sz").number("val", 24) <= 2 { // in half points
		w.hidden = w.hidden || r.at("t") != nil
		return ""
	}
	text := w.inline(r, style)
	if text != "" && (isOn(property("strike")) || isOn(property("dstrike"))) {
		return "~~" + text + "~~"
	}
	return text
}

func (w *wordReader) table(table *element) string {
	var rows [][]string
	for _, row := range table.all("tr") {
		if row.at("trPr", "del") != nil {
			w.tracked = true
			continue
		}
		gap := func(columns int) []string { return make([]string, min(max(columns, 0), 63)) } // Word has no more
		cells := gap(row.at("trPr", "gridBefore").number("val", 0))
		for _, cell := range row.all("tc") {
			cells = append(append(cells, w.body(cell)), gap(cell.at("tcPr", "gridSpan").number("val", 1)-1)...)
		}
		rows = append(rows, cells)
	}
	return markdownTable(rows)
}
