package docwrite

import (
	"slices"
	"strings"
	"unicode"

	"github.com/rivo/uniseg"
	"golang.org/x/text/unicode/bidi"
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

type block struct {
	kind   kind
	spans  []span // for a figure, its description
	level  int    // of a heading
	depth  int    // how many lists it is in
	quoted bool
	item   *item // set on the block that begins an item of a list
	source string
	rows   [][][]span // the first is the header
	aligns []align
}

type item struct {
	list          int // tells the lists apart
	ordered       bool
	start, number int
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

func plain(spans []span) string {
	var text strings.Builder
	for _, s := range spans {
		text.WriteString(s.text)
	}
	return text.String()
}

// direction is 1 for a letter that runs left to right, -1 for one that runs right to left, and otherwise 0.
func direction(r rune) int {
	switch properties, _ := bidi.LookupRune(r); properties.Class() {
	case bidi.L:
		return 1
	case bidi.R, bidi.AL:
		return -1
	}
	return 0
}

// rightToLeft goes by the first letter, as Unicode does, or by most letters, for a sentence that opens with a brand.
func rightToLeft(spans []span) bool {
	first, sum := 0, 0
	for _, r := range plain(spans) {
		sum += direction(r)
		if first == 0 {
			first = sum
		}
	}
	return first < 0 || sum < 0
}

// byDirection cuts spans where the direction changes, since Word wants each run marked. What has no direction of its
// own goes with its neighbours if they agree, and otherwise with the paragraph.
func byDirection(spans []span, rtl bool, each func(s span, rtl bool)) {
	runes := []rune(plain(spans))
	base := 1
	if rtl {
		base = -1
	}
	directions := make([]int, len(runes))
	last := base
	from := 0
	for i := 0; i <= len(runes); i++ {
		next := base
		if i < len(runes) {
			next = direction(runes[i])
			if next == 0 && runes[i] >= '0' && runes[i] <= '9' {
				next = last
			}
		}
		if next == 0 {
			continue
		}
		for ; from < i; from++ {
			directions[from] = base
			if next == last {
				directions[from] = next
			}
		}
		last = next
		from = i + 1
		if i < len(runes) {
			directions[i] = next
		}
	}
	at := 0
	for _, s := range spans {
		for end := at + len([]rune(s.text)); at < end; {
			start := at
			for at < end && directions[at] == directions[start] {
				at++
			}
			each(span{string(runes[start:at]), s.look}, directions[start] < 0)
		}
	}
}

// roughWidth is for formats whose reader does the layout, in fonts that may not be here. It errs on the wide side.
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
