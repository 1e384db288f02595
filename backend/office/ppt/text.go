package ppt

import (
	"slices"
	"strings"

	"gander/backend/office/compound"
	"gander/backend/office/markdown"
	"gander/backend/office/officeart"
	"gander/backend/office/richtext"
)

// These are the roles of a text that matter.
const (
	roleTitle        = 0
	roleBody         = 1
	roleCentredTitle = 6
	roleHalfBody     = 7
	roleQuarterBody  = 8
)

// A styledText is the text of one shape.
type styledText struct {
	role   int
	units  []uint16
	styles compound.Bytes
	links  []link
}

// A link covers the characters from start up to end.
type link struct {
	start, end int
	address    string
}

// text returns the text that some records hold.
func (r *reader) text(records []officeart.Record, numberings []numbering) string {
	t := r.gather(records)
	// A star stands for a slide's number, a date or a footer.
	if len(t.units) == 0 || slices.Equal(t.units, []uint16{'*'}) {
		return ""
	}
	// The styles count a last end of paragraph, which the text leaves out.
	t.units = append(t.units, '\r')
	paragraphs, rest := t.paragraphRuns()
	runs := r.characterRuns(rest, len(t.units))
	assignNumberings(runs, numberings)
	story := r.document.NewStory()
	var items counters
	start, paragraphStart := 0, 0
	// A paragraph is numbered as its first run says.
	firstRun := runs[0]
	for position, unit := range t.units {
		end := position + 1
		isLinkEdge := len(t.links) > 0 && (end == t.links[0].start || end == t.links[0].end)
		if unit != '\r' && end != runs[0].end && !isLinkEdge {
			continue
		}
		style := runs[0].style
		if len(t.links) > 0 && start >= t.links[0].start {
			style.Link = t.links[0].address
		}
		story.Write(controls.Replace(compound.Text(t.units[start:end])), style)
		if unit == '\r' {
			for paragraphs[0].end <= position {
				paragraphs = paragraphs[1:]
			}
			p := paragraphs[0].Paragraph
			if position > paragraphStart {
				p.Label = items.label(p.Level, p.Label, firstRun.numbering)
			}
			story.EndParagraph(p)
		}
		start = end
		for len(runs) > 1 && runs[0].end <= end {
			runs = runs[1:]
		}
		if unit == '\r' {
			paragraphStart, firstRun = end, runs[0]
		}
		for len(t.links) > 0 && t.links[0].end <= end {
			t.links = t.links[1:]
		}
	}
	return story.String()
}

var controls = strings.NewReplacer("\r", "", "\v", "\n")

func (r *reader) gather(records []officeart.Record) (t styledText) {
	address := ""
	for _, record := range records {
		switch record.Type {
		case typeTextHeader:
			t.role = record.Data.Uint32(0)
		case typeWideText, typeNarrowText:
			t.units = record.Data.Units(record.Type == typeWideText)
		case typeTextStyles:
			t.styles = record.Data
		case typeAction:
			address = r.links[record.Child(typeActionAtom).Data.Uint32(4)]
		case typeLinkedRange:
			t.links = append(t.links, link{start: record.Data.Uint32(0), end: record.Data.Uint32(4), address: address})
		}
	}
	return t
}

// A property is saved with a run if the run's mask has one of its bits.
type property struct{ bits, size int }

const (
	bitsBullet   = 0xF
	bitsTabs     = 0x100000
	bitsLook     = 0xFFFF
	bitsFont     = 0x10000
	bitsColour   = 0x40000
	bitsPosition = 0x80000
)

// These list the properties in the order in which they are saved.
var (
	paragraphProperties = []property{
		{bitsBullet, 2}, {0x80, 2}, {0x10, 2}, {0x40, 2}, {0x20, 4}, {0x800, 2}, {0x1000, 2}, {0x2000, 2}, {0x4000, 2},
		{0x100, 2}, {0x400, 2}, {0x8000, 2}, {bitsTabs, 2}, {0x10000, 2}, {0xE0000, 2}, {0x200000, 2},
	}
	characterProperties = []property{
		{bitsLook, 2}, {bitsFont, 2}, {0x200000, 2}, {0x400000, 2}, {0x800000, 2}, {0x20000, 2}, {bitsColour, 4},
		{bitsPosition, 2},
	}
)

// cutProperties reads a mask and the values that it announces, by their bits, and returns what follows them.
func cutProperties(data compound.Bytes, order []property) (mask int, _ map[int]compound.Bytes, rest compound.Bytes) {
	mask, rest = data.Uint32(0), data.From(4)
	values := map[int]compound.Bytes{}
	for _, p := range order {
		if mask&p.bits == 0 {
			continue
		}
		if p.bits == bitsTabs {
			p.size += 4 * rest.Uint16(0)
		}
		values[p.bits], rest = rest.Slice(0, p.size), rest.From(p.size)
	}
	return mask, values, rest
}

type paragraphRun struct {
	richtext.Paragraph
	end int
}

// paragraphRuns returns runs that cover the whole text, and the styles of characters that follow them.
func (t styledText) paragraphRuns() (runs []paragraphRun, rest compound.Bytes) {
	const hasBullet = 1
	var usual richtext.Paragraph
	switch t.role {
	case roleTitle, roleCentredTitle:
		usual.Heading = 2
	case roleBody, roleHalfBody, roleQuarterBody:
		usual.Label = "-"
	}
	rest = t.styles
	for end := 0; end < len(t.units) && len(rest) > 0; {
		end += rest.Uint32(0)
		run := paragraphRun{Paragraph: usual, end: end}
		run.Level = rest.Uint16(4)
		mask, values, after := cutProperties(rest.From(6), paragraphProperties)
		if mask&hasBullet != 0 {
			run.Label = strings.Repeat("-", values[bitsBullet].Uint16(0)&hasBullet)
		}
		runs, rest = append(runs, run), after
	}
	return append(runs, paragraphRun{Paragraph: usual, end: len(t.units)}), rest
}

type characterRun struct {
	style       richtext.Style
	end         int
	numberingID int
	numbering   numbering
}

// characterRuns returns runs that cover a text of a length.
func (r *reader) characterRuns(rest compound.Bytes, length int) (runs []characterRun) {
	const bold, italic, underlined, isRGB = 1, 2, 4, 0xFE
	for end := 0; end < length && len(rest) > 0; {
		end += rest.Uint32(0)
		mask, values, after := cutProperties(rest.From(4), characterProperties)
		look, position := values[bitsLook].Uint16(0)&mask, values[bitsPosition].Int16(0)
		var style richtext.Style
		style.Bold = look&bold != 0
		style.Italic = look&italic != 0
		style.Underlined = look&underlined != 0
		style.Raised, style.Lowered = position > 0, position < 0
		if font := values[bitsFont]; font != nil && font.Uint16(0) < len(r.fonts) {
			style.Font = r.fonts[font.Uint16(0)]
		}
		// The colours of the scheme are the slide's design, and white is as usual on a slide as black.
		if rgb := values[bitsColour]; rgb.Uint8(3) == isRGB {
			style.Colour = richtext.ShadeName(markdown.Colour{R: rgb[0], G: rgb[1], B: rgb[2], Known: true}.Name())
		}
		numberingID := values[bitsLook].Uint16(0) >> 10 & 0xF
		runs, rest = append(runs, characterRun{style: style, end: end, numberingID: numberingID}), after
	}
	return append(runs, characterRun{end: length})
}
