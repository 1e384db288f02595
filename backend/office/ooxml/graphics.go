package ooxml

import (
	"cmp"
	"errors"
	"fmt"
	"path"
	"regexp"
	"strings"

	"gander/backend/office/markdown"
	"gander/backend/office/reading"
)

const (
	// maxEmbeddedFiles is how many of the files inside one document are read.
	maxEmbeddedFiles = 200
	// maxObjectBytes is how much of the text of an embedded object is shown.
	maxObjectBytes = 20_000
	// MaxText is how many bytes of text a document may give. A small file can repeat one part without end.
	MaxText = 64 << 20
)

// ErrTooMuchText is the error for a document that gives more than [MaxText].
var ErrTooMuchText = fmt.Errorf("%w: it has more than %d MB of text", reading.ErrTooLarge, MaxText>>20)

// A FileReader returns the text of a file of any format.
type FileReader func(name string, data []byte) (string, error)

// Graphics reads what a document keeps in parts of their own: pictures, charts, diagrams and embedded files.
// One that cannot be read is marked as such, since the rest of the document is still of use.
type Graphics struct {
	Gallery
	Archive  *Archive
	ReadFile FileReader
	embedded int
}

// unreadable returns the mark for something whose part cannot be read.
func unreadable(label string, err error) string {
	return fmt.Sprintf("[%s, is not read: %v.]", label, err)
}

// Picture returns the mark for a blip element, which names the image of a picture or a fill.
func (g *Graphics) Picture(from Part, blip *Element, description string) string {
	link := from.Link(blip, "embed")
	if link.Target == "" {
		link = from.Link(blip, "link")
	}
	if link.Target == "" {
		link = from.Link(blip.Find("svgBlip"), "embed")
	}
	return g.Mark(link, description)
}

// Chart returns the chart that a chart element names, with the text of the shapes that are drawn on it.
func (g *Graphics) Chart(from Part, e *Element) string {
	chart, err := g.Archive.Part(from.Link(e, "id").Target)
	if err != nil {
		return unreadable("A chart", err)
	}
	shapes, err := g.Archive.ParseLinked(chart.Links, "chartUserShapes")
	text := markdown.OneLine(DrawingText(shapes))
	if err != nil {
		text = unreadable("The text on the chart", err)
	} else if text != "" {
		text = markdown.Mark("Text on the chart", text)
	}
	return markdown.JoinBlocks(Chart(chart.Root, nil), text)
}

// Diagram returns the SmartArt that a relIds element names.
func (g *Graphics) Diagram(from Part, e *Element) string {
	data, err := g.Archive.Parse(from.Link(e, "dm").Target)
	if err != nil {
		return unreadable("A diagram", err)
	}
	return Diagram(data)
}

// Object returns an embedded or linked object, with its text if it is an Office file.
// The program is such as "Excel.Sheet.12".
func (g *Graphics) Object(link Link, program string) string {
	if link.External {
		return markdown.Mark("Linked object", strings.TrimSpace(program+" "+link.Target))
	}
	label := strings.TrimSuffix("Embedded object, "+markdown.Excerpt(program, 60), ", ")
	if link.Kind != "package" {
		return "[" + label + ", whose content is not read]"
	}
	text, err := g.readEmbedded(link)
	if err != nil {
		return unreadable(label, err)
	}
	if len(text) > maxObjectBytes {
		wholeLines := text[:strings.LastIndexByte(text[:maxObjectBytes], '\n')+1]
		text = wholeLines + unreadable("The rest", errors.New("the object is too long"))
	}
	return markdown.Enclose(label, text)
}

// Import returns the text of a file that Word shows as a part of the document.
func (g *Graphics) Import(link Link) string {
	text, err := g.readEmbedded(link)
	if err != nil {
		return unreadable("Imported text", err)
	}
	return text
}

var pictureNumber = regexp.MustCompile(`\[Picture \d+`)

func (g *Graphics) readEmbedded(link Link) (string, error) {
	g.embedded++
	if g.embedded > maxEmbeddedFiles {
		return "", fmt.Errorf("only %d files inside a document are read", maxEmbeddedFiles)
	}
	data, err := g.Archive.ReadAll(link.Target)
	if err != nil {
		return "", err
	}
	text, err := g.ReadFile(path.Base(link.Target), data)
	// The numbers of the inner file's pictures would be taken for those of the document.
	return pictureNumber.ReplaceAllString(strings.TrimSpace(text), "[Picture"), err
}

// Description returns the alternative text in a docPr or a cNvPr element.
func Description(about *Element) string { return cmp.Or(about.Attr("descr"), about.Attr("title")) }
