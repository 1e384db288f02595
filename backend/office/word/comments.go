package word

import (
	"strings"

	"gander/backend/office/markdown"
	"gander/backend/office/ooxml"
)

// comments holds a document's comments, and finds the passages that they are on.
type comments struct {
	part ooxml.Part
	// unwritten holds the comments that are not in the text yet, by their IDs.
	unwritten map[string]*comment
	// text is all text that has been read. The comments' ranges are offsets in it.
	text []byte
}

type comment struct {
	element           *ooxml.Element
	isReply, resolved bool
	replies           []string
	start, end        int
	hasStart          bool
}

func newComments(doc *document) comments {
	c := comments{part: doc.linked("comments"), unwritten: map[string]*comment{}}
	// Another part holds the threads, and knows a comment by the ID of its last paragraph.
	byParagraph := map[string]*comment{}
	for _, e := range c.part.Root.All("comment") {
		c.unwritten[e.Attr("id")] = &comment{element: e}
		for _, p := range e.Descendants("p") {
			byParagraph[p.Attr("paraId")] = c.unwritten[e.Attr("id")]
		}
	}
	delete(byParagraph, "")
	for _, extension := range doc.linked("commentsExtended").Root.All("commentEx") {
		own := byParagraph[extension.Attr("paraId")]
		if own == nil {
			continue
		}
		own.resolved = ooxml.IsTrue(extension.Attr("done"))
		if parent := byParagraph[extension.Attr("paraIdParent")]; parent != nil {
			own.isReply = true
			parent.replies = append(parent.replies, own.element.Attr("id"))
		}
	}
	return c
}

func (c *comments) record(text string) {
	if len(c.unwritten) > 0 {
		c.text = append(c.text, text...)
	}
}

// markRange notes where the passage of a comment starts or ends.
func (c *comments) markRange(e *ooxml.Element) {
	switch own := c.unwritten[e.Attr("id")]; {
	case own == nil:
	case e.Name == "commentRangeStart":
		own.start = len(c.text)
		own.hasStart = true
	default:
		own.end = len(c.text)
	}
}

// passage returns the text that a comment is on. Of a long one it returns only the two ends.
func (c *comments) passage(own *comment) string {
	const endBytes = 200
	if !own.hasStart || own.end < own.start || own.end > len(c.text) {
		return ""
	}
	text := c.text[own.start:own.end]
	if len(text) <= 2*endBytes {
		return string(text)
	}
	return strings.ToValidUTF8(string(text[:endBytes])+" "+string(text[len(text)-endBytes:]), "")
}

// addComment adds a comment and its replies, unless they are in the text already.
func (r *reader) addComment(p *paragraph, id string) {
	own := r.comments.unwritten[id]
	// A comment cannot have comments, and a damaged file could nest them without end.
	if own == nil || r.part.Name == r.comments.part.Name {
		return
	}
	delete(r.comments.unwritten, id)
	mark := markdown.Comment{
		Author:   own.element.Attr("author"),
		On:       r.comments.passage(own),
		Reply:    own.isReply,
		Resolved: own.resolved,
	}
	length := len(r.comments.text)
	mark.Text = r.story(r.comments.part, own.element, scope{paper: markdown.White, isHeading: true})
	r.comments.text = r.comments.text[:length]
	r.addSpan(p, markdown.Span{Text: mark.String()})
	for _, reply := range own.replies {
		r.addComment(p, reply)
	}
}

func isComment(span markdown.Span) bool {
	return strings.HasPrefix(span.Text, "[Comment") || strings.HasPrefix(span.Text, "[Reply")
}
