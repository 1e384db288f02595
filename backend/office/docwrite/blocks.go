package docwrite

import (
	"slices"
	"strings"
	"unicode"

	"github.com/rivo/uniseg"
)

// A Document is a flat list of blocks, as Word and PowerPoint have it: nesting is only a depth.
type Document struct{ blocks []block }

type kind int

const (
	paragraph kind = iota
	heading
	code
	rule
	table
	figure
)

// A block is a paragraph, or something else that stands on lines of its own.
type block struct {
	kind kind
	// spans hold the text. For a figure, that is its description.
	spans []span
	// level is that of a heading, from 1.
	level int
	// depth is how many lists the block is in.
	depth  int
	quoted bool
	// item is set on the block that begins an item of a list.
	item *item
	// source is the path of a figure's picture.
	source string
	// rows hold a table's cells. The first row is the header.
	rows [][][]span
	// aligns has an entry for each column of a table.
	aligns []align
}

// An item is one entry of a list.
type item struct {
	// list tells the document's lists apart.
	list    int
	ordered bool
	// start is the number of the list's first item.
	start  int
	number int
}

type align int

const (
	leading align = iota
	centred
	trailing
)

// A span is text of one look. A line feed in it is a line break.
type span struct {
	text string
	look
}

type look struct {
	bold, italic, code, struck bool
	link                       string
}

// Images returns the paths of the pictures, as the Markdown gives them.
func (d *Document) Images() (sources []string) {
	for _, b := range d.blocks {
		if b.kind == figure && !slices.Contains(sources, b.source) {
			sources = append(sources, b.source)
		}
	}
	return sources
}

func (d *Document) title() string {
	if i := slices.IndexFunc(d.blocks, func(b block) bool { return b.kind == heading }); i >= 0 {
		return plain(d.blocks[i].spans)
	}
	return ""
}

// plain returns the text of spans without their looks.
func plain(spans []span) string {
	var text strings.Builder
	for _, s := range spans {
		text.WriteString(s.text)
	}
	return text.String()
}

// roughWidth returns a function that estimates the width of text, and errs on the wide side.
// It is for formats whose reader does the layout, in fonts that may not be on this computer.
func roughWidth(size float64) func(span) float64 {
	return func(s span) (width float64) {
		for _, r := range s.text {
			switch {
			case r > unicode.MaxLatin1 && uniseg.StringWidth(string(r)) > 1:
				width++
			case !s.code && strings.ContainsRune(" .,:;!'-fijlrtI", r):
				width += 0.38
			case !s.code && strings.ContainsRune("mwMW%@", r):
				width += 0.98
			default:
				width += 0.65
			}
		}
		if s.bold {
			width *= 1.12
		}
		return width * size
	}
}

func emboldened(spans []span) []span {
	spans = slices.Clone(spans)
	for i := range spans {
		spans[i].bold = true
	}
	return spans
}
