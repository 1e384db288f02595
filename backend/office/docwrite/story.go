package docwrite

import (
	"bytes"
	"encoding/xml"
	"errors"
	"io"
	"slices"
	"strings"
)

// A story is the text of a part of a Word file, and where in the XML each piece of it stands.
type story struct {
	text   []byte
	pieces []piece
}

// A piece is one element of a run: some text, a tab or a break.
// The end of a paragraph is a line feed in the story's text, but it is no piece.
type piece struct {
	// The offsets start and end are in the story's text.
	start, end int
	// The offsets from and to are in the XML.
	from, to int
	// prefix is the element's namespace prefix, such as "w:".
	prefix string
}

// A storyReader collects the stories of a part from its XML tokens.
type storyReader struct {
	content []byte
	stories []*story
	current *story
	// open holds the names of the open elements. The name of an element that is not Word's own is empty.
	open []string
	// fallbackDepth is the depth at which the copy of a text box began, or 0.
	fallbackDepth int

	// The remaining fields describe the element that was opened last.
	value  []byte
	from   int
	prefix string
}

// readStories returns the part's text, and then each copy of a text box that Word keeps for older programs.
func readStories(content []byte) ([]*story, error) {
	main := &story{}
	r := storyReader{content: content, stories: []*story{main}, current: main}
	decoder := xml.NewDecoder(bytes.NewReader(content))
	for {
		offset := int(decoder.InputOffset())
		token, err := decoder.Token()
		if errors.Is(err, io.EOF) {
			return r.stories, nil
		}
		if err != nil {
			return nil, damaged(err)
		}
		switch token := token.(type) {
		case xml.StartElement:
			r.startElement(token, offset)
		case xml.CharData:
			r.value = append(r.value, token...)
		case xml.EndElement:
			r.endElement(int(decoder.InputOffset()))
		}
	}
}

func (r *storyReader) startElement(element xml.StartElement, offset int) {
	name := element.Name.Local
	switch {
	case name == "Fallback" && r.fallbackDepth == 0:
		r.current = &story{}
		r.fallbackDepth = len(r.open)
		r.stories = append(r.stories, r.current)
	case !isWordNamespace(element.Name.Space):
		name = ""
	case name == "br" && slices.ContainsFunc(element.Attr, marksPageBreak):
		name = "page"
	}
	r.open = append(r.open, name)
	r.value = nil
	r.from = offset
	tag := r.content[offset+1:]
	r.prefix = string(tag[:max(0, bytes.Index(tag, []byte(element.Name.Local)))])
	if name == "p" {
		r.current.endLine()
	}
}

// isWordNamespace accepts both the transitional and the strict namespace.
func isWordNamespace(space string) bool {
	return strings.HasSuffix(space, "/wordprocessingml/2006/main") || strings.HasSuffix(space, "/wordprocessingml/main")
}

// marksPageBreak reports whether an attribute makes a break one of a page or a column.
func marksPageBreak(attribute xml.Attr) bool {
	return attribute.Name.Local == "type" && attribute.Value != "textWrapping"
}

// endElement closes the innermost element, which ends at an offset in the XML.
func (r *storyReader) endElement(offset int) {
	name := r.open[len(r.open)-1]
	r.open = r.open[:len(r.open)-1]
	if len(r.open) == r.fallbackDepth {
		r.current = r.stories[0]
		r.fallbackDepth = 0
	}
	if name == "p" || name == "page" {
		r.current.endLine()
	}
	if !r.isInVisibleRun() {
		return
	}
	text := r.textOf(name)
	if len(text) == 0 {
		return
	}
	s := r.current
	start := len(s.text)
	s.text = append(s.text, text...)
	s.pieces = append(s.pieces, piece{start: start, end: len(s.text), from: r.from, to: offset, prefix: r.prefix})
}

// isInVisibleRun reports whether the innermost open element is a run that is shown.
// A run that was deleted or moved away under tracked changes is still in the file.
func (r *storyReader) isInVisibleRun() bool {
	n := len(r.open)
	return n >= 2 && r.open[n-1] == "r" && r.open[n-2] != "moveFrom" && r.open[n-2] != "del"
}

// textOf returns the text that an element of a run adds to the story.
func (r *storyReader) textOf(name string) []byte {
	switch name {
	case "t":
		return r.value
	case "tab":
		return []byte("\t")
	case "noBreakHyphen":
		return []byte("-")
	case "br", "cr":
		if !bytes.HasSuffix(r.current.text, []byte("\n")) {
			return []byte("\n")
		}
	}
	return nil
}

func (s *story) endLine() {
	if len(s.text) > 0 && s.text[len(s.text)-1] != '\n' {
		s.text = append(s.text, '\n')
	}
}

// apply turns edits of the passage at an offset into those of the XML.
func (s *story) apply(offset int, edits []splice) ([]splice, error) {
	changed := map[int]string{}
	// The edits are made from the end, so that the offsets within a piece hold.
	for _, edit := range slices.Backward(edits) {
		from := offset + edit.from
		to := offset + edit.to
		covered := 0
		placed := false
		for i, p := range s.pieces {
			// What is only added joins the text before it, unless that is outside the passage.
			insertsHere := from == to && !placed && p.start <= from && from <= p.end
			joins := insertsHere && (edit.from > 0 || from < p.end || s.text[from] == '\n')
			if !joins && (p.end <= from || p.start >= to) {
				continue
			}
			value, ok := changed[i]
			if !ok {
				value = string(s.text[p.start:p.end])
			}
			low := max(from, p.start) - p.start
			high := min(to, p.end) - p.start
			changed[i] = value[:low] + when(!placed, edit.with) + value[high:]
			covered += high - low
			placed = true
		}
		if !placed || covered < to-from {
			return nil, errors.New(
				"this would join or remove paragraphs or cells; " +
					"keep their breaks in new_text, or replace within one paragraph at a time",
			)
		}
	}
	var splices []splice
	for i, value := range changed {
		p := s.pieces[i]
		splices = append(splices, splice{from: p.from, to: p.to, with: runText(p.prefix, value)})
	}
	return splices, nil
}
