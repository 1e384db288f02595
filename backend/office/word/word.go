package word

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"gander/backend/office/markdown"
	"gander/backend/office/ooxml"
	"gander/backend/office/reading"
)

type wordReader struct {
	links   ooxml.Links
	styles  map[string]*ooxml.Element
	lists   *numbering
	hidden  bool
	tracked bool
	// cited has the notes and comments that the shown text refers to.
	cited map[string]bool
}

func Read(file ooxml.File, selection reading.Selection) (string, error) {
	top, err := file.Parts.Parse(file.Main)
	if err != nil {
		return "", err
	}
	own := file.Parts.Links(file.Main)
	styles, err := file.Parts.ParseLinked(own, "styles")
	lists, listsErr := file.Parts.ParseLinked(own, "numbering")
	if err = cmp.Or(err, listsErr); err != nil {
		return "", err
	}
	w := &wordReader{
		links:  own,
		styles: map[string]*ooxml.Element{},
		lists:  newNumbering(lists),
		cited:  map[string]bool{},
	}
	for _, style := range styles.Descendants("style") {
		w.styles[style.Attr("styleId")] = style
	}
	parts := []string{cmp.Or(w.body(top.Child("body")), "(The document has no text.)")}
	for _, link := range own {
		if !slices.Contains([]string{"header", "footer", "footnotes", "endnotes", "comments"}, link.Kind) {
			continue
		}
		part, err := file.Parts.Parse(link.Target)
		if err != nil {
			return "", err
		}
		w.links = file.Parts.Links(link.Target)
		if aside := w.aside(link.Kind, part); !slices.Contains(parts, aside) {
			parts = append(parts, aside)
		}
	}
	var notes []string
	if w.hidden {
		notes = append(notes, markdown.HiddenRemark)
	}
	if w.tracked {
		notes = append(notes, "It has tracked changes, and is shown as if they were accepted.")
	}
	if selection.Pages != "" {
		notes = append(notes, "A Word file has no fixed pages, so this is all of it.")
	}
	return markdown.JoinBlocks(append([]string{markdown.Remarks(notes...)}, parts...)...), nil
}

// aside returns a part that is not the main text.
func (w *wordReader) aside(kind string, part *ooxml.Element) string {
	if kind == "header" || kind == "footer" {
		if text := w.body(part); text != "" {
			return fmt.Sprintf("[Page %s] %s", kind, text)
		}
		return ""
	}
	var notes []string
	for _, note := range part.Children {
		if mark := noteMark(note.Name, note); w.cited[mark] {
			notes = append(notes, mark+": "+strings.TrimPrefix(note.Attr("author")+": ", ": ")+w.body(note))
		}
	}
	return strings.Join(notes, "\n")
}

func noteMark(kind string, e *ooxml.Element) string { return "[^" + kind + e.Attr("id") + "]" }

func (w *wordReader) body(parent *ooxml.Element) string {
	var out markdown.Flow
	w.addBlocks(&out, parent)
	return out.String()
}

func (w *wordReader) addBlocks(out *markdown.Flow, parent *ooxml.Element) {
	if parent == nil {
		return
	}
	for _, child := range parent.Children {
		switch child.Name {
		case "p":
			out.Add(w.paragraph(child))
		case "tbl":
			out.Add(w.table(child), false)
		case "del", "moveFrom":
			w.tracked = true
		case "Fallback": // the same again, for older programs
		default:
			w.addBlocks(out, child)
		}
	}
}

// inherited finds a property in a style, or in those that it is based on.
func (w *wordReader) inherited(id string, path ...string) *ooxml.Element {
	for range 20 { // styles can be based on each other in a circle
		style := w.styles[id]
		if found := style.Child(path...); found != nil || style == nil {
			return found
		}
		id = style.Child("basedOn").Attr("val")
	}
	return nil
}

func (w *wordReader) paragraph(p *ooxml.Element) (_ string, isItem bool) {
	style := p.Child("pPr", "pStyle").Attr("val")
	property := func(path ...string) *ooxml.Element {
		path = append([]string{"pPr"}, path...)
		return cmp.Or(p.Child(path...), w.inherited(style, path...))
	}
	text := strings.TrimSpace(w.inline(p, style))
	if text == "" && p.Child("pPr", "rPr", "del") != nil {
		return "", false
	}
	level := property("numPr", "ilvl").IntAttr("val", 0)
	label := w.lists.next(property("numPr", "numId").Attr("val"), level)
	heading := property("outlineLvl").IntAttr("val", 9) + 1
	if name := strings.ToLower(w.styles[style].Child("name").Attr("val")); name == "title" {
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
		return markdown.Indent(level) + label + " " + text, true
	}
	return text, false
}

func (w *wordReader) inline(parent *ooxml.Element, style string) string {
	var out strings.Builder
	for _, child := range parent.Children {
		switch child.Name {
		case "t":
			out.Write(child.Text)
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
			if address := w.links.TargetOf(child); address != "" && text != "" && address != text {
				text = "[" + text + "](" + address + ")"
			}
			out.WriteString(text)
		case "footnoteReference", "endnoteReference", "commentReference":
			mark := noteMark(strings.TrimSuffix(child.Name, "Reference"), child)
			w.cited[mark] = true
			out.WriteString(mark)
		case "txbxContent":
			out.WriteString("\n" + w.body(child) + "\n")
		case "inline", "anchor":
			if about := child.Child("docPr"); ooxml.IsTrue(about.Attr("hidden")) {
				w.hidden = true
			} else {
				out.WriteString(cmp.Or(w.inline(child, style), markdown.PictureMark(about.Attr("descr"))))
			}
		case "pPr", "rPr", "Fallback", "rt":
		default:
			out.WriteString(w.inline(child, style))
		}
	}
	return out.String()
}

func (w *wordReader) run(r *ooxml.Element, style string) string {
	property := func(name string) *ooxml.Element {
		return cmp.Or(
			r.Child("rPr", name),
			w.inherited(r.Child("rPr", "rStyle").Attr("val"), "rPr", name),
			w.inherited(style, "rPr", name),
		)
	}
	isOn := func(e *ooxml.Element) bool { return e != nil && ooxml.IsTrue(cmp.Or(e.Attr("val"), "1")) }
	if isOn(property("vanish")) || property("sz").IntAttr("val", 24) <= 2 { // in half points
		w.hidden = w.hidden || r.Child("t") != nil
		return ""
	}
	text := w.inline(r, style)
	if text != "" && (isOn(property("strike")) || isOn(property("dstrike"))) {
		return "~~" + text + "~~"
	}
	return text
}

func (w *wordReader) table(table *ooxml.Element) string {
	var rows [][]string
	for _, row := range table.Descendants("tr") {
		if row.Child("trPr", "del") != nil {
			w.tracked = true
			continue
		}
		gap := func(columns int) []string { return make([]string, min(max(columns, 0), 63)) } // Word has no more
		cells := gap(row.Child("trPr", "gridBefore").IntAttr("val", 0))
		for _, cell := range row.Descendants("tc") {
			cells = append(append(cells, w.body(cell)), gap(cell.Child("tcPr", "gridSpan").IntAttr("val", 1)-1)...)
		}
		rows = append(rows, cells)
	}
	return markdown.Table(rows)
}
