package spreadsheet

import (
	"strings"

	"gander/backend/office/markdown"
	"gander/backend/office/ooxml"
)

// mark adds a mark to the first cell of a range such as B2 or B2:C3.
func (r *sheetReader) mark(cells, text string) {
	if area, ok := cellsOf(cells); ok {
		r.sheet.Mark(area.Left, area.Top, text)
	}
}

// markLinks shows where each link leads, unless the cell's text says that already.
func (r *sheetReader) markLinks() {
	addresses := map[string]string{}
	for _, link := range r.book.linksOf(r.tab) {
		addresses[link.ID] = link.Target
	}
	for _, link := range r.top.Child("hyperlinks").Descendants("hyperlink") {
		target := addresses[link.Attr("id")]
		if location := link.Attr("location"); location != "" {
			target += "#" + location
		}
		area, ok := cellsOf(link.Attr("ref"))
		if !ok || target == "" {
			continue
		}
		shown := ""
		if at, found := rowIndex(r.sheet.Rows, area.Top); found {
			shown = r.sheet.Rows[at].At(area.Left).Text
		}
		if strings.TrimSuffix(strings.TrimPrefix(target, "mailto:"), "/") != strings.TrimSuffix(shown, "/") {
			r.sheet.Mark(area.Left, area.Top, "[Link: "+target+"]")
		}
	}
}

// markComments shows threaded comments, and notes. Excel also stores each thread as a note, for older programs.
func (r *sheetReader) markComments() error {
	threaded, err := r.markThreads()
	if err != nil {
		return err
	}
	notes, err := r.book.parts.ParseLinked(r.book.linksOf(r.tab), "comments")
	authors := notes.Descendants("author")
	for _, note := range notes.Descendants("comment") {
		if threaded[note.Attr("ref")] {
			continue
		}
		author := strings.TrimSpace(itemAt(authors, note.IntAttr("authorId", 0)).Content())
		text := plainText(note.Child("text"))
		// Excel starts a note with its author's name.
		if author != "" {
			text = strings.TrimPrefix(text, author+":")
		}
		r.mark(note.Attr("ref"), markdown.Comment{Author: author, Text: text}.String())
	}
	return err
}

// markThreads returns the names of the cells that have a thread.
func (r *sheetReader) markThreads() (map[string]bool, error) {
	threads, err := r.book.parts.ParseLinked(r.book.linksOf(r.tab), "threadedComment")
	if threads == nil {
		return nil, err
	}
	people, err := r.book.parts.ParseLinked(r.book.links, "person")
	names := map[string]string{}
	for _, person := range people.Descendants("person") {
		names[person.Attr("id")] = person.Attr("displayName")
	}
	cells := map[string]bool{}
	for _, comment := range threads.Descendants("threadedComment") {
		cell := comment.Attr("ref")
		cells[cell] = true
		r.mark(cell, markdown.Comment{
			Author:   names[comment.Attr("personId")],
			Text:     comment.Child("text").Content(),
			Reply:    comment.Attr("parentId") != "",
			Resolved: ooxml.IsTrue(comment.Attr("done")),
		}.String())
	}
	return cells, err
}

// plainText returns a note's text, without the guides to pronunciation that may lie among its runs.
func plainText(rich *ooxml.Element) string {
	var text strings.Builder
	text.WriteString(rich.Child("t").Content())
	for _, piece := range rich.Descendants("r") {
		text.WriteString(piece.Child("t").Content())
	}
	return unescape(text.String())
}
