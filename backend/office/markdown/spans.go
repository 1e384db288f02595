package markdown

import (
	"regexp"
	"strings"
)

// A Span is a piece of a paragraph that has one style.
type Span struct {
	Text string
	Style
}

// A Style is all that sets a span apart from plain text.
type Style struct {
	// Added and Removed are the labels of tracked changes, such as "Inserted by Ann" and "Deleted by Bob".
	Added, Removed string
	// Field is the label of the field that the text stands in, such as "Empty field".
	Field string
	// Link is the address that the text leads to.
	Link                    string
	Struck, Raised, Lowered bool
	Emphasis
}

// Emphasis is the part of a style that draws the eye, and does not change what the words say.
type Emphasis struct {
	// Highlight and Colour are names from [Colour.Name].
	Highlight, Colour                         string
	Bold, Italic, Underlined, Capitals, Boxed bool
}

// A layer is one kind of mark. Spans that follow each other with the same key share one mark.
type layer struct {
	// key is empty for a style that has no such mark.
	key  func(Style) string
	mark func(key, text string) string
	// exact is set if the mark also tells about white space.
	exact bool
}

// layers lists the kinds of marks from the outermost to the innermost.
var layers = []layer{
	{key: func(s Style) string { return s.Added }, mark: markChange, exact: true},
	{key: func(s Style) string { return s.Removed }, mark: markChange, exact: true},
	{key: func(s Style) string { return s.Field }, mark: markLabel},
	{key: func(s Style) string { return s.Link }, mark: markLink},
	{key: func(s Style) string { return s.Highlight }, mark: markHighlight},
	{key: func(s Style) string { return s.Colour }, mark: markColour},
	{key: func(s Style) string { return keyIf(s.Boxed, "Boxed") }, mark: markLabel},
	{key: func(s Style) string { return keyIf(s.Capitals, "Capitals") }, mark: markLabel},
	{key: func(s Style) string { return keyIf(s.Underlined, "Underlined") }, mark: markLabel},
	{key: func(s Style) string { return keyIf(s.Struck, "~~") }, mark: markSign},
	{key: func(s Style) string { return keyIf(s.Bold, "**") }, mark: markSign},
	{key: func(s Style) string { return keyIf(s.Italic, "*") }, mark: markSign},
	{key: func(s Style) string { return keyIf(s.Raised, "^") }, mark: markSign},
	{key: func(s Style) string { return keyIf(s.Lowered, "~") }, mark: markSign},
}

func keyIf(isSet bool, key string) string {
	if isSet {
		return key
	}
	return ""
}

func markChange(label, text string) string { return "[" + label + ": " + text + "]" }
func markLabel(label, text string) string  { return surround("["+label+": ", text, "]") }
func markSign(sign, text string) string    { return surround(sign, text, sign) }
func markColour(name, text string) string  { return markLabel("In "+name, text) }

func markHighlight(colour, text string) string {
	if colour == "yellow" {
		return markLabel("Highlighted", text)
	}
	return markLabel("Highlighted "+colour, text)
}

func markLink(address, text string) string {
	shown := strings.TrimSpace(text)
	if address == shown || address == "mailto:"+shown {
		return text
	}
	return surround("[", text, "]("+address+")")
}

// needlesslyRaised matches what reads the same on the line as above it, such as the end of "21st".
var needlesslyRaised = regexp.MustCompile(`(\d)\^(st|nd|rd|th)\^|\^([®™°])\^`)

// Inline writes spans with their marks, as in "10^3^", "H~2~O", "~~struck~~" and "[Highlighted: text]".
func Inline(spans ...Span) string {
	text := writeLayers(spans, layers)
	if strings.Contains(text, "^") {
		return needlesslyRaised.ReplaceAllString(text, "$1$2$3")
	}
	return text
}

func writeLayers(spans []Span, layers []layer) string {
	if len(layers) == 0 || len(spans) == 1 && spans[0].Style == (Style{}) {
		return Unmarked(spans)
	}
	outer := layers[0]
	var out strings.Builder
	for len(spans) > 0 {
		key := outer.key(spans[0].Style)
		count := outer.reach(spans, key)
		text := writeLayers(spans[:count], layers[1:])
		if key != "" {
			text = outer.mark(key, text)
		}
		out.WriteString(text)
		spans = spans[count:]
	}
	return out.String()
}

// reach counts the spans that share the first one's mark. A plain space between two bold words does not end the mark.
func (l layer) reach(spans []Span, key string) (count int) {
	for i, span := range spans {
		if l.key(span.Style) == key {
			count = i + 1
		} else if l.exact || key == "" || strings.TrimSpace(span.Text) != "" {
			break
		}
	}
	return count
}

// Unmarked returns only the text of spans.
func Unmarked(spans []Span) string {
	if len(spans) == 1 {
		return spans[0].Text
	}
	var out strings.Builder
	for _, span := range spans {
		out.WriteString(span.Text)
	}
	return out.String()
}

// DropSharedEmphasis takes from a heading the emphasis that all of its words have, since that sets none of them apart.
// A highlight stays, because it is no part of a heading's usual look.
func DropSharedEmphasis(spans []Span) {
	dropShared(spans, func(e *Emphasis) *string { return &e.Colour })
	dropShared(spans, func(e *Emphasis) *bool { return &e.Bold })
	dropShared(spans, func(e *Emphasis) *bool { return &e.Italic })
	dropShared(spans, func(e *Emphasis) *bool { return &e.Underlined })
	dropShared(spans, func(e *Emphasis) *bool { return &e.Capitals })
}

// dropShared clears a property wherever it has the value that the first word has, if no word is without it.
func dropShared[T comparable](spans []Span, property func(*Emphasis) *T) {
	var none, shared T
	for i, span := range spans {
		// A mark such as that of a footnote has no look of its own.
		if strings.TrimSpace(span.Text) == "" || span.Emphasis == (Emphasis{}) && span.Text[0] == '[' {
			continue
		}
		value := *property(&spans[i].Emphasis)
		if value == none {
			return
		}
		if shared == none {
			shared = value
		}
	}
	for i := range spans {
		if value := property(&spans[i].Emphasis); *value == shared {
			*value = none
		}
	}
}
