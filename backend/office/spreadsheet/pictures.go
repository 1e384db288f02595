package spreadsheet

import (
	"cmp"
	"strconv"
	"strings"

	"gander/backend/office/ooxml"
)

// A gallery numbers the pictures of the whole workbook, so that a number is the same whichever sheet is read.
type gallery struct {
	ooxml.Gallery
	drawings map[tab]drawing
	// richValues holds the text for each cell whose value is a picture or a record, by the cell's metadata.
	richValues map[int]string
}

func (w *workbook) pictures() *gallery {
	if w.gallery != nil {
		return w.gallery
	}
	g := &gallery{drawings: map[tab]drawing{}, richValues: map[int]string{}}
	for _, t := range w.tabs {
		d := w.readDrawing(t)
		for i, item := range d.items {
			if item.element.Name == "pic" {
				blip := item.element.Child("blipFill", "blip")
				d.items[i].picture = g.Mark(cmp.Or(d.Link(blip, "embed"), d.Link(blip, "link")), item.description())
			}
		}
		g.drawings[t] = d
	}
	w.readRichValues(g)
	w.gallery = g
	return g
}

// numberIn returns the number that is an element's text, or 0.
func numberIn(e *ooxml.Element) int {
	// What is no number counts as 0.
	number, _ := strconv.Atoi(strings.TrimSpace(e.Content()))
	return max(number, 0)
}

// richErrors holds the errors that are newer than the file format, by their numbers.
var richErrors = map[string]string{"8": "#SPILL!", "9": "#CONNECT!", "10": "#BLOCKED!", "12": "#FIELD!", "13": "#CALC!"}

// readRichValues finds what the cells show that are stored as #VALUE! for older programs: a picture in a cell,
// a record such as a share or a country, or a newer error. Where a part is broken, the cell keeps that error.
func (w *workbook) readRichValues(g *gallery) {
	parse := func(kind string) ooxml.Part {
		// A part that is missing or cannot be parsed comes back empty.
		part, _ := w.parts.Part(itemAt(targets(w.links, kind), 0))
		return part
	}
	values := parse("rdRichValue").Root.Descendants("rv")
	if len(values) == 0 {
		return
	}
	structures := parse("rdRichValueStructure").Root.Descendants("s")
	images := parse("richValueRel")
	metadata := parse("sheetMetadata").Root
	blocks := metadata.Descendants("rvb")
	for i, record := range metadata.Child("valueMetadata").All() {
		value := itemAt(values, itemAt(blocks, record.Child("rc").IntAttr("v", -1)).IntAttr("i", -1))
		stored := value.Descendants("v")
		fields := map[string]*ooxml.Element{}
		for n, key := range itemAt(structures, value.IntAttr("s", -1)).All() {
			fields[key.Attr("n")] = itemAt(stored, n)
		}
		text := cmp.Or(fields["_DisplayString"].Content(), richErrors[fields["errorType"].Content()])
		if image := fields["_rvRel:LocalImageIdentifier"]; image != nil {
			link := images.Link(itemAt(images.Root.All(), numberIn(image)), "id")
			text = g.Mark(link, fields["Text"].Content())
		} else if fields["WebImageIdentifier"] != nil {
			text = "[Picture from the web]"
		}
		g.richValues[i+1] = text
	}
}
