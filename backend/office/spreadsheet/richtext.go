package spreadsheet

import (
	"bytes"
	"encoding/xml"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"gander/backend/office/markdown"
	"gander/backend/office/ooxml"
)

// A run is a piece of a cell's text. One with no font of its own has the cell's.
type run struct {
	Font *struct {
		Properties []struct {
			XMLName    xml.Name
			Attributes []xml.Attr `xml:",any,attr"`
		} `xml:",any"`
	} `xml:"rPr"`
	Text string `xml:"t"`
}

// A span is neighbouring runs that look alike.
type span struct {
	font
	text string
}

// runsOf returns the runs of a cell, or none if its text is all of one piece.
func (w *workbook) runsOf(c storedCell) []run {
	if c.Type != "s" || c.Value == nil {
		return c.Runs
	}
	if w.sharedRuns == nil {
		w.sharedRuns = w.readSharedRuns()
	}
	if len(w.sharedRuns) == 0 {
		return nil
	}
	index, err := strconv.Atoi(strings.TrimSpace(*c.Value))
	if err != nil {
		return nil
	}
	return w.sharedRuns[index]
}

// readSharedRuns returns the runs of the shared strings that have any, by index.
func (w *workbook) readSharedRuns() map[int][]run {
	runs := map[int][]run{}
	source := w.unpacked["xl/sharedstrings.xml"]
	// Most workbooks have no runs with a font, and their strings need not be parsed a second time.
	if !bytes.Contains(source, []byte("rPr>")) {
		return runs
	}
	type item struct {
		Runs []run `xml:"r"`
	}
	index := 0
	for shared, err := range elementsNamed[item](source, "si") {
		if err != nil {
			// Excelize has parsed the same part by now, and has reported any damage.
			break
		}
		if len(shared.Runs) > 0 {
			runs[index] = shared.Runs
		}
		index++
	}
	return runs
}

// spansOf joins the runs of a cell whose fonts read alike.
func (s *styleSheet) spansOf(runs []run, inherited font) (spans []span) {
	for _, piece := range runs {
		f := inherited
		if piece.Font != nil {
			stored := &ooxml.Element{}
			for _, property := range piece.Font.Properties {
				child := &ooxml.Element{Name: property.XMLName.Local, Attributes: property.Attributes}
				stored.Children = append(stored.Children, child)
			}
			f = s.font(stored)
		}
		if f.colour.isPlainInk() {
			f.colour = colour{}
		}
		if last := len(spans) - 1; last >= 0 && (spans[last].font == f || strings.TrimSpace(piece.Text) == "") {
			spans[last].text += unescape(piece.Text)
		} else {
			spans = append(spans, span{f, unescape(piece.Text)})
		}
	}
	return spans
}

// applyFont marks the raised, lowered, struck and coloured parts of a cell's text, and reports whether all of it is
// struck. A query gets the marks on parts too, since 10^3^ is not 103, but a wholly struck number stays a number.
func (r *sheetReader) applyFont(cell *Cell, c storedCell, style *cellStyle) (isStruck bool) {
	if cell.Text == "" {
		return false
	}
	spans := r.book.styles.spansOf(r.book.runsOf(c), style.font)
	if len(spans) == 0 {
		if !style.font.isStruck && !strings.HasSuffix(style.font.position, "script") {
			return false
		}
		spans = []span{{style.font, cell.Text}}
	}
	isStruck = !slices.ContainsFunc(spans, func(s span) bool { return !s.isStruck })
	if len(spans) == 1 {
		// The text is already as excelize has formatted it.
		spans[0].text = cell.Text
		if !r.forDisplay {
			return isStruck
		}
	}
	marked := make([]markdown.Span, len(spans))
	for i, s := range spans {
		marked[i].Text = s.text
		marked[i].Struck = s.isStruck
		marked[i].Raised = s.position == "superscript"
		marked[i].Lowered = s.position == "subscript"
		// The colour of a whole cell is said below the table.
		if r.forDisplay && !r.selection.TextOnly && !s.colour.isPlainInk() && s.colour.name != style.font.colour.name {
			marked[i].Colour = s.colour.name
		}
	}
	cell.Text = strings.TrimSpace(markdown.Inline(marked...))
	return isStruck
}

var escapePattern = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`_x[0-9A-Fa-f]{4}_`) })

// unescape restores the characters that Excel stores as the like of _x000D_.
func unescape(text string) string {
	return escapePattern().ReplaceAllStringFunc(text, func(escape string) string {
		// The pattern lets only hexadecimal digits through.
		code, _ := strconv.ParseUint(escape[2:6], 16, 16)
		return string(rune(code))
	})
}
