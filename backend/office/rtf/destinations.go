package rtf

import (
	"cmp"
	"encoding/hex"
	"slices"
	"strings"
	"unicode"

	"gander/backend/office/markdown"
	"gander/backend/office/richtext"
)

// transparent holds the optional destinations that are read like any group.
var transparent = map[string]bool{
	"shppict": true, "shpinst": true, "formfield": true, "ud": true, "do": true, "cs": true,
	"picprop": true,
}

// readDestination reads the rest of a group whose text does not simply go into the story, if the word begins one.
func (r *reader) readDestination(word string, s state) bool {
	switch word {
	case "fonttbl":
		r.readFonts()
	case "colortbl":
		r.readColours()
	case "stylesheet":
		r.readStyles()
	case "revtbl":
		r.authors = strings.Split(r.readPlain(s), ";")
	case "info", "listtable", "listoverridetable", "nonshppict", "nonesttables", "shprslt", "xe", "tc", "pn":
		r.skipGroup(nil)
	case "upr":
		// The same text follows in Unicode.
		if r.next().kind == tokenOpen {
			r.skipGroup(nil)
		}
		r.readGroup(s)
	case "htmltag":
		s.isRTFOnly = !r.isUnwrapping
		r.readGroup(s)
	case "nesttableprops":
		s.isNestedRow = true
		r.readGroup(s)
	case "listtext", "pntext":
		r.label = labelOf(r.readPlain(s))
	default:
		return r.readAside(word, s) || r.readFieldPart(word, s) || r.readDrawingPart(word, s)
	}
	return true
}

// labelOf takes the label that the writer has worked out for an item. One sign alone is a bullet, unless it counts.
func labelOf(written string) string {
	signs := []rune(strings.TrimSpace(written))
	if len(signs) == 1 && (signs[0] == 'o' || !unicode.IsLetter(signs[0]) && !unicode.IsNumber(signs[0])) {
		return richtext.Bullet(string(signs))
	}
	return string(signs)
}

// readAside reads a text that stands apart from the body.
func (r *reader) readAside(word string, s state) bool {
	switch word {
	case "header", "headerl", "headerr", "headerf", "footer", "footerl", "footerr", "footerf":
		r.document.Margin(word[:len("header")], r.readStory(s))
	case "footnote":
		s.story.Mark(r.document.Footnote(r.readStory(s)), r.styleOf(s))
	case "atnauthor":
		r.commentAuthor = r.readPlain(s)
	case "annotation":
		comment := markdown.Comment{Author: r.commentAuthor, Text: r.readStory(s)}
		s.story.Mark(comment.String(), richtext.Style{})
	case "shptxt", "dptxbxtext":
		s.story.Anchor(richtext.TextBox(r.readStory(s)))
		s.shape.setShown()
	case "mmath":
		s.story.Mark(markdown.Mark("Equation, without its layout", r.readEquation()), r.styleOf(s))
	default:
		return false
	}
	return true
}

// readEquation returns the text of an equation's runs.
func (r *reader) readEquation() string {
	var signs []rune
	isInRun := false
	r.skipGroup(func(t token) {
		switch {
		case t.word == "mr":
			isInRun = true
		case t.kind == tokenClose && isInRun:
			isInRun = false
			signs = append(signs, ' ')
		case isInRun && t.word == "u":
			signs = append(signs, rune(uint16(t.number)))
			r.toSkip = 1
		case isInRun && t.kind == tokenText:
			signs = append(signs, []rune(string(t.data))...)
		}
	})
	return string(signs)
}

func (r *reader) readFieldPart(word string, s state) bool {
	switch {
	case word == "field":
		s.field = &richtext.Field{State: richtext.StateUnset}
		r.readGroup(s)
		s.story.Mark(s.field.Value(), r.styleOf(s))
	case s.field == nil:
		return false
	case word == "fldinst":
		s.field.Instruction = r.readPlain(s)
	case word == "ffl":
		s.field.Choices = append(s.field.Choices, r.readPlain(s))
	case word == "fldrslt" && s.field.Value() != "":
		r.skipGroup(nil)
	case word == "fldrslt":
		s.style.Link = cmp.Or(s.field.Link(), s.style.Link)
		r.readGroup(s)
	default:
		return false
	}
	return true
}

// A shape is a drawing or a picture that is being read.
type shape struct {
	// property is the name of the property whose value comes next.
	property    string
	description string
	picture     func() ([]byte, error)
	isShown     bool
}

func (s *shape) setShown() {
	if s != nil {
		s.isShown = true
	}
}

func (r *reader) readDrawingPart(word string, s state) bool {
	switch {
	case word == "pict" && s.shape != nil && s.plain != nil:
		r.readPicture(s)
	case word == "pict", word == "shp":
		r.readShape(word, s)
	case word == "object":
		s.story.Mark(richtext.ObjectMark, r.styleOf(s))
		r.readGroup(s)
	case word == "sp" && s.shape == nil:
		r.skipGroup(nil)
	case word == "sn" && s.shape != nil:
		s.shape.property = r.readPlain(s)
	case word == "sv" && s.shape != nil:
		r.readProperty(s)
	default:
		return false
	}
	return true
}

func (r *reader) readShape(word string, s state) {
	s.shape = &shape{}
	if word == "pict" {
		r.readPicture(s)
	} else {
		r.readGroup(s)
	}
	if s.shape.picture != nil {
		s.story.Mark(r.document.Picture("", s.shape.description, s.shape.picture), r.styleOf(s))
	} else if !s.shape.isShown {
		s.story.Mark(richtext.DrawingMark, r.styleOf(s))
	}
}

func (r *reader) readProperty(s state) {
	switch value := r.readPlain(s); s.shape.property {
	case "wzDescription":
		s.shape.description = value
	case "gtextUNICODE":
		s.story.Anchor(richtext.TextBox(value))
		s.shape.isShown = true
	}
}

// readPicture keeps a picture's digits, and decodes them only if it is asked for.
func (r *reader) readPicture(s state) {
	var digits, binary []byte
	for t := r.next(); t.kind != tokenClose && t.kind != tokenEnd && r.err == nil; t = r.next() {
		switch t.kind {
		case tokenText:
			digits = append(digits, t.data...)
		case tokenBinary:
			binary = t.data
		case tokenOpen:
			s.plain = &strings.Builder{}
			r.readGroup(s)
		}
	}
	s.shape.picture = func() ([]byte, error) {
		return hex.AppendDecode(slices.Clip(binary), []byte(strings.ReplaceAll(string(digits), " ", "")))
	}
}
