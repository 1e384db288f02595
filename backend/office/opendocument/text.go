package opendocument

import (
	"regexp"
	"slices"
	"strings"

	"gander/backend/office/markdown"
	"gander/backend/office/richtext"
)

// A scope is what an element inherits from those around it.
type scope struct {
	story *richtext.Story
	look  richtext.Style
	list  list
	// label is the number that the next paragraph takes, as the first of its item.
	label   *string
	isTitle bool
}

// story returns the text within an element as one of its own.
func (r *reader) story(parent *node) string { return r.storyIn(parent, scope{}) }

func (r *reader) storyIn(parent *node, s scope) string {
	s.story = r.document.NewStory()
	r.writeBlocks(parent, s)
	return s.story.String()
}

// containers lists the elements whose blocks are read as if they stood in their place.
var containers = strings.Fields(`index-body index-title table-of-content alphabetical-index illustration-index
	table-index object-index user-index bibliography numbered-paragraph region-left region-center region-right`)

func (r *reader) writeBlocks(parent *node, s scope) {
	if parent == nil {
		return
	}
	for _, element := range parent.children {
		switch name := element.name; {
		case name == "p" || name == "h":
			r.writeParagraph(element, s)
		case name == "list":
			r.writeList(element, s)
		case name == "table":
			s.addBlock(r.table(element, s))
		case name == "section":
			inner := s
			inner.look.Hidden = s.look.Hidden || element.attr("display") == "none" ||
				element.attr("is-hidden") == "true"
			r.writeBlocks(element, inner)
		case slices.Contains(containers, name):
			r.writeBlocks(element, s)
		case name == "annotation":
			s.addBlock(r.comment(element))
		case strings.HasPrefix(name, "change"):
			r.writeChange(element, s)
		case slices.Contains(shapes, name):
			s.addBlock(r.shape(element, s, parent.name == "page" || parent.name == "notes"))
		}
	}
}

func (s scope) addBlock(block string) {
	s.story.Anchor(block)
	s.story.EndParagraph(richtext.Paragraph{})
}

func (r *reader) writeList(element *node, s scope) {
	s.list = r.enter(s.list, element)
	for _, item := range element.children {
		label := ""
		// An item that holds only a deeper list shows no number.
		if item.name == "list-item" && (item.child("p") != nil || item.child("h") != nil) {
			label = s.list.nextLabel(item)
		}
		s.label = &label
		r.writeBlocks(item, s)
	}
}

func (r *reader) writeParagraph(element *node, s scope) {
	style := element.attr("style-name")
	p := richtext.Paragraph{Level: s.list.depth - 1}
	isTitleStyle := func(n *node) bool { return n.attr("name") == "Title" }
	switch {
	case s.isTitle:
		p.Heading = 2
	case element.name == "h":
		p.Heading = element.count("outline-level")
	case slices.ContainsFunc(r.lineage("paragraph", style), isTitleStyle):
		p.Heading = 1
	}
	if s.label != nil {
		p.Label, *s.label = *s.label, ""
	} else if element.name == "h" {
		p.Label = r.outlineLabel(element, p.Heading)
	}
	isHidden := s.look.Hidden || element.child("hidden-paragraph").attr("is-hidden") == "true"
	s.look = r.styled(s.look, "paragraph", style)
	s.look.Hidden = s.look.Hidden || isHidden
	r.writeInline(element, s)
	s.story.EndParagraph(p)
}

var whiteSpace = regexp.MustCompile(`[ \t\r\n]{2,}|[\t\r\n]`)

// spacers gives the text of the elements that stand for white space.
var spacers = map[string]string{"s": " ", "tab": "\t", "line-break": "\n"}

func (r *reader) writeInline(parent *node, s scope) {
	for _, element := range parent.children {
		s.look.Added, s.look.Removed = r.added, r.removed
		inner := s
		switch name := element.name; {
		case name == "":
			s.story.Write(whiteSpace.ReplaceAllString(element.text, " "), s.look)
		case spacers[name] != "":
			inner.look.Font = ""
			s.story.Write(spacers[name], inner.look)
		case name == "note":
			r.writeNote(element, s)
		case name == "annotation":
			s.story.Mark(r.comment(element), richtext.Style{})
		case name == "fieldmark":
			s.story.Mark(fieldValue(element), s.look)
		case name == "page-number" && element.plain() == "<number>":
			s.story.Mark("[Page number]", s.look)
		case name == "ruby-text":
			s.story.Write("("+element.plain()+")", s.look)
		case name == "script" || name == "number" || name == "event-listeners":
		case strings.HasPrefix(name, "change"):
			r.writeChange(element, s)
		case name != "a" && slices.Contains(shapes, name):
			r.writeShape(element, s)
		default:
			inner.look = r.styled(s.look, "text", element.attr("style-name"))
			inner.look.Hidden = inner.look.Hidden || s.look.Hidden || element.attr("is-hidden") == "true"
			if address := element.attr("href"); name == "a" && !strings.HasPrefix(address, "#") {
				inner.look.Link = address
			}
			r.writeInline(element, inner)
		}
	}
}

func (r *reader) writeNote(note *node, s scope) {
	if !s.look.Hidden {
		s.story.Mark(r.document.Footnote(r.story(note.child("note-body"))), s.look)
	}
}

// writeShape writes a picture or a control within the line, and what has paragraphs of its own after it.
func (r *reader) writeShape(element *node, s scope) {
	text := r.shape(element, s, false)
	if strings.Contains(text, "\n") {
		s.story.Anchor(text)
	} else {
		s.story.Mark(text, s.look)
	}
}

// apart returns the text within an element, free of the tracked changes that are open around it.
func (r *reader) apart(element *node) string {
	added, removed := r.added, r.removed
	r.added, r.removed = "", ""
	text := r.story(element)
	r.added, r.removed = added, removed
	return text
}

func (r *reader) comment(annotation *node) string {
	return markdown.Comment{
		Author:   annotation.child("creator").plain(),
		Text:     r.apart(annotation),
		Reply:    annotation.attr("parent-name") != "",
		Resolved: annotation.attr("resolved") == "true",
	}.String()
}

// writeChange opens or closes a tracked change, or writes the text that one has deleted.
func (r *reader) writeChange(mark *node, s scope) {
	id := mark.attr("change-id")
	insertion, deletion := r.changes[id].child("insertion"), r.changes[id].child("deletion")
	label := func(verb string, change *node) string {
		if mark.name == "change-end" {
			return ""
		}
		return markdown.By(verb, change.child("change-info", "creator").plain())
	}
	switch {
	case mark.name == "change" && deletion != nil:
		// A deletion is written once, so that none can hold itself.
		delete(r.changes, id)
		s.look.Removed = label("Deleted", deletion)
		s.story.Mark(r.apart(deletion), s.look)
	case mark.name == "change":
	case insertion != nil:
		r.added = label("Inserted", insertion)
	case deletion != nil:
		r.removed = label("Deleted", deletion)
	}
}

// fieldValue returns what a box or list shows that came from a form of Word's.
func fieldValue(field *node) string {
	var choices []string
	chosen, isTicked := 0, false
	for _, parameter := range field.all("param") {
		switch parameter.attr("name") {
		case "Checkbox_Checked":
			isTicked = parameter.attr("value") == "true"
		case "Dropdown_ListEntry":
			choices = append(choices, parameter.attr("value"))
		case "Dropdown_Selected":
			chosen = parameter.number("value", 0)
		}
	}
	if strings.HasSuffix(field.attr("type"), "FORMCHECKBOX") {
		return markdown.Box(isTicked)
	}
	if chosen >= 0 && chosen < len(choices) {
		return richtext.Chosen(choices[chosen])
	}
	return ""
}

// rowGroups lists the elements that hold some of a table's rows.
var rowGroups = []string{"table-header-rows", "table-rows", "table-row-group"}

func rowsOf(table *node) (rows []*node) {
	for _, child := range table.children {
		if child.name == "table-row" {
			rows = append(rows, child)
		} else if slices.Contains(rowGroups, child.name) {
			rows = append(rows, rowsOf(child)...)
		}
	}
	return rows
}

func (r *reader) table(table *node, s scope) string {
	grid := r.document.NewGrid()
	for _, row := range rowsOf(table) {
		var cells []markdown.Cell
		elements := row.all("table-cell")
		for _, cell := range elements {
			text := r.storyIn(cell, scope{look: richtext.Style{Hidden: s.look.Hidden}})
			cells = append(cells, markdown.Cell{Text: text, Shade: r.shade(cell.attr("style-name"))})
		}
		for rows := row.count("number-rows-repeated"); rows > 0 && r.document.Spend(repeatCost); rows-- {
			grid.AddRow()
			for i, cell := range elements {
				size := repeatCost + len(cells[i].Text)
				for count := cell.count("number-columns-repeated"); count > 0 && r.document.Spend(size); count-- {
					grid.AddCell(cells[i], cell.count("number-columns-spanned"), cell.count("number-rows-spanned"))
				}
			}
		}
	}
	return grid.String()
}

// repeatCost is what a row or a cell counts towards the limit on text, since a few bytes can repeat it without end.
const repeatCost = 32
