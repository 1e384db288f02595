package rtf

import (
	"fmt"
	"strings"

	"gander/backend/office/codepage"
	"gander/backend/office/markdown"
)

const (
	unsetFont = -1
	macRoman  = 10000
)

type font struct {
	name      string
	codePage  int
	isSymbols bool
}

// charsetPages gives the code page of each charset that a font may have, other than the document's own.
var charsetPages = map[int]int{
	0: codepage.Western, 77: macRoman, 128: 932, 129: 949, 134: 936, 136: 950, 161: 1253, 162: 1254, 163: 1258,
	177: 1255, 178: 1256, 186: 1257, 204: 1251, 222: 874, 238: 1250,
}

func (r *reader) fontOf(s state) font {
	if s.font == unsetFont {
		return r.fonts[r.defaultFont]
	}
	return r.fonts[s.font]
}

// readEntries reads one of the header's tables, whose entries end in a semicolon.
// It shows each control word to visit, and the text of each entry to end.
func (r *reader) readEntries(visit func(token), end func(text string)) {
	var text []byte
	// An optional group within an entry, such as a font's other name, is passed over.
	depth, optionalDepth := 0, 0
	r.skipGroup(func(t token) {
		switch {
		case t.kind == tokenOpen:
			depth++
		case t.kind == tokenClose:
			depth--
			if depth < optionalDepth {
				optionalDepth = 0
			}
		case optionalDepth > 0:
		case t.word == "*":
			optionalDepth = depth
		case t.kind == tokenWord:
			visit(t)
		default:
			for _, c := range t.data {
				if c == ';' {
					end(strings.TrimSpace(codepage.Decode(text, r.codePage)))
					text = nil
				} else {
					text = append(text, c)
				}
			}
		}
	})
}

func (r *reader) readFonts() {
	const symbolCharset = 2
	var number int
	var current font
	r.readEntries(func(t token) {
		switch t.word {
		case "f":
			number, current = t.number, font{}
		case "fcharset":
			current.codePage, current.isSymbols = charsetPages[t.number], t.number == symbolCharset
		case "cpg":
			current.codePage = t.number
		}
	}, func(name string) {
		current.name = name
		r.fonts[number] = current
	})
}

func (r *reader) readColours() {
	var current markdown.Colour
	channels := map[string]*uint8{"red": &current.R, "green": &current.G, "blue": &current.B}
	r.readEntries(func(t token) {
		if channel := channels[t.word]; channel != nil {
			*channel, current.Known = uint8(t.number), true
		}
	}, func(string) {
		r.colours = append(r.colours, current.Name())
		current = markdown.Colour{}
	})
}

// readStyles finds the styles of headings. All else that a style says is repeated where it is used.
func (r *reader) readStyles() {
	number := 0
	r.readEntries(func(t token) {
		if t.word == "s" {
			number = t.number
		}
	}, func(name string) {
		level := 0
		if _, err := fmt.Sscanf(strings.ToLower(name), "heading %d", &level); err == nil {
			r.headingStyles[number] = level
		} else if strings.EqualFold(name, "title") {
			r.headingStyles[number] = 1
		}
	})
}
