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

// A piece is one element of a run: some text, a tab or a break. The ends of paragraphs are in the text, but no pieces.
type piece struct {
	start, end int // in the text
	from, to   int // in the XML
	prefix     string
}

// readStories returns the part's text, and then each copy of a text box that Word keeps for older programs.
func readStories(content []byte) ([]*story, error) {
	stories := []*story{{}}
	current := stories[0]
	decoder := xml.NewDecoder(bytes.NewReader(content))
	var (
		open     []string
		fallback int // the depth at which a copy began
		value    []byte
		from     int
		prefix   string
	)
	for {
		offset := int(decoder.InputOffset())
		token, err := decoder.Token()
		if errors.Is(err, io.EOF) {
			return stories, nil
		} else if err != nil {
			return nil, damaged(err)
		}
		switch token := token.(type) {
		case xml.StartElement:
			name := token.Name.Local
			switch {
			case name == "Fallback" && fallback == 0:
				current = &story{}
				fallback = len(open)
				stories = append(stories, current)
			case !strings.HasSuffix(token.Name.Space, "/wordprocessingml/2006/main") && !strings.HasSuffix(token.Name.Space, "/wordprocessingml/main"):
				name = ""
			case name == "br" && slices.ContainsFunc(token.Attr, func(a xml.Attr) bool { return a.Name.Local == "type" && a.Value != "textWrapping" }):
				name = "page"
			}
			open = append(open, name)
			value = nil
			from = offset
			prefix = string(
				content[offset+1 : offset+1+max(0, bytes.Index(content[offset+1:], []byte(token.Name.Local)))],
			)
			if name == "p" {
				current.endLine()
			}
		case xml.CharData:
			value = append(value, token...)
		case xml.EndElement:
			name := open[len(open)-1]
			open = open[:len(open)-1]
			if len(open) == fallback {
				current = stories[0]
				fallback = 0
			}
			if name == "p" || name == "page" {
				current.endLine()
			}
			// Text that was moved away under tracked changes is still there, but not to be read.
			if n := len(open); n < 2 || open[n-1] != "r" || open[n-2] == "moveFrom" || open[n-2] == "del" {
				continue
			}
			switch name {
			case "t":
			case "tab":
				value = []byte("\t")
			case "noBreakHyphen":
				value = []byte("-")
			case "br", "cr":
				value = []byte("\n")
				if bytes.HasSuffix(current.text, value) {
					continue
				}
			default:
				continue
			}
			if start := len(current.text); len(value) > 0 {
				current.text = append(current.text, value...)
				current.pieces = append(
					current.pieces,
					piece{start, len(current.text), from, int(decoder.InputOffset()), prefix},
				)
			}
		}
	}
}

func (s *story) endLine() {
	if len(s.text) > 0 && s.text[len(s.text)-1] != '\n' {
		s.text = append(s.text, '\n')
	}
}

// apply turns edits of the passage at an offset into those of the XML.
func (s *story) apply(offset int, edits []splice) ([]splice, error) {
	changed := map[int]string{}
	// From the end, so that the offsets within a piece hold.
	for _, edit := range slices.Backward(edits) {
		from := offset + edit.from
		to := offset + edit.to
		covered := 0
		placed := false
		for i, p := range s.pieces {
			// What is only added joins the text before it, unless that is outside the passage.
			joins := from == to && !placed && p.start <= from && from <= p.end &&
				(edit.from > 0 || from < p.end || s.text[from] == '\n')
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
			covered = covered + high - low
			placed = true
		}
		if !placed || covered < to-from {
			return nil, errors.New(
				"this would join or remove paragraphs or cells; keep their breaks in new_text, or replace within one paragraph at a time",
			)
		}
	}
	var splices []splice
	for i, value := range changed {
		p := s.pieces[i]
		splices = append(splices, splice{p.from, p.to, runText(p.prefix, value)})
	}
	return splices, nil
}
