package richtext

import (
	"strings"

	"gander/backend/office/markdown"
	"gander/backend/office/ooxml"
)

// A Style is how a run of text looks.
type Style struct {
	markdown.Style
	Hidden bool
	// Font matters only if it is one of symbols, such as Wingdings.
	Font string
}

// A Paragraph is what is known of a paragraph besides its text.
type Paragraph struct {
	// Heading is the level of a heading, from 1, or else 0.
	Heading int
	// Label is the number or bullet of an item, and Level is how deep it lies in its list, from 0.
	Label string
	Level int
	// Depth counts the tables that the paragraph lies in.
	Depth int
}

// A Story is one flow of text, such as the body, a footnote or a text box.
type Story struct {
	document *Document
	flow     markdown.Flow
	spans    []markdown.Span
	// anchored holds the blocks that follow the current paragraph.
	anchored []string
	// tables holds the tables that are open, from the outermost.
	tables []*table
}

// NewStory returns an empty story.
func (d *Document) NewStory() *Story { return &Story{document: d} }

// Write adds text to the current paragraph.
func (s *Story) Write(text string, style Style) {
	if style.Hidden && strings.TrimSpace(text) != "" {
		s.document.Remark(markdown.HiddenRemark)
	}
	size := len(text) + len(style.Link) + len(style.Added) + len(style.Removed)
	if style.Hidden || text == "" || !s.document.Spend(size) {
		return
	}
	if style.Link != "" {
		style.Underlined, style.Colour = false, ""
	}
	if style.Colour == "black" {
		style.Colour = ""
	}
	if style.Highlight == "white" {
		style.Highlight = ""
	}
	// Marks would split a phrase that is searched for.
	if s.document.selection.TextOnly {
		style.Emphasis = markdown.Emphasis{}
	}
	s.spans = append(s.spans, markdown.Span{Text: ooxml.DecodeSymbols(style.Font, text), Style: style.Style})
}

// Mark adds something that Gander says, such as a picture's mark. Of the style, it keeps only changes, link and hiding.
func (s *Story) Mark(mark string, style Style) {
	kept := markdown.Style{Added: style.Added, Removed: style.Removed, Link: style.Link}
	s.Write(mark, Style{Style: kept, Hidden: style.Hidden})
}

// Anchor adds a block, such as a text box, after the current paragraph.
func (s *Story) Anchor(block string) { s.anchored = append(s.anchored, block) }

// EndParagraph ends the current paragraph.
func (s *Story) EndParagraph(p Paragraph) {
	const deepestHeading = 6
	flow := s.flowAt(p.Depth)
	if p.Heading > 0 {
		markdown.DropSharedEmphasis(s.spans)
	}
	text := strings.TrimSpace(markdown.Inline(s.spans...))
	if p.Label != "" && text != "" && s.document.Spend(len(p.Label)) {
		text = p.Label + " " + text
	}
	switch {
	case text == "":
	case p.Heading > 0:
		flow.Add(strings.Repeat("#", min(p.Heading, deepestHeading))+" "+markdown.OneLine(text), false)
	case p.Label != "":
		flow.Add(markdown.Indent(p.Level)+text, true)
	default:
		flow.Add(text, false)
	}
	for _, block := range s.anchored {
		flow.Add(block, false)
	}
	s.spans, s.anchored = s.spans[:0], nil
}

// String ends the story, and returns its text.
func (s *Story) String() string {
	s.EndParagraph(Paragraph{})
	return s.flow.String()
}

// Bullet returns the label for an item with a bullet. Only a box or a tick says more than that it is an item.
func Bullet(sign string) string {
	sign = strings.TrimSpace(sign)
	if strings.ContainsAny(sign, "☐☑☒□❑❒◻✓✔✗✘🗹🗷") {
		return sign
	}
	return "-"
}

// TextBox marks the text of a box that floats on the page. It returns "" for an empty one.
func TextBox(text string) string {
	if text == "" {
		return ""
	}
	return markdown.Enclose("Text box", text)
}

// These marks stand for what cannot be shown.
const (
	ObjectMark  = "[Embedded object, such as a chart or an equation, whose content is not shown]"
	DrawingMark = "[Drawing, not shown]"
)
