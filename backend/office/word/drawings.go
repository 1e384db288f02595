package word

import (
	"cmp"
	"fmt"
	"strings"

	"gander/backend/office/markdown"
	"gander/backend/office/ooxml"
)

const handwriting = "[Handwriting]"

// A drawing gathers what is in one drawing, which can be a group of many shapes.
type drawing struct {
	*reader
	paragraph *paragraph
	// description is the drawing's alternative text, until a picture takes it.
	description string
	// shapes holds the kinds of the shapes that have no text.
	shapes []string
}

// addDrawing adds an inline or an anchor element.
func (r *reader) addDrawing(p *paragraph, e *ooxml.Element) {
	about := e.Child("docPr")
	if ooxml.IsTrue(about.Attr("hidden")) {
		r.hasHidden = true
		return
	}
	d := drawing{reader: r, paragraph: p, description: ooxml.Description(about)}
	d.addGraphics(e.Child("graphic"))
	d.finish()
}

func (d *drawing) addGraphics(parent *ooxml.Element) {
	names := []string{"pic", "chart", "relIds", "wsp", "sp", "grpSp", "contentPart"}
	d.walk(parent, names, func(e *ooxml.Element) {
		about := cmp.Or(e.Child("cNvPr"), e.Child("nvPicPr", "cNvPr"))
		if ooxml.IsTrue(about.Attr("hidden")) {
			d.hasHidden = true
			return
		}
		switch e.Name {
		case "pic":
			description := cmp.Or(ooxml.Description(about), d.description)
			if e.Find("webVideoPr") != nil {
				d.addMark(d.paragraph, "[Video]")
			}
			d.addMark(d.paragraph, d.graphics.Picture(d.part, e.Find("blip"), description))
			d.description = ""
		case "chart":
			d.addBlock(d.graphics.Chart(d.part, e))
		case "relIds":
			d.addBlock(d.graphics.Diagram(d.part, e))
		case "grpSp":
			d.addGraphics(e)
		case "contentPart":
			d.addMark(d.paragraph, handwriting)
		default:
			d.addShape(e)
		}
	})
}

func (d *drawing) addShape(shape *ooxml.Element) {
	kind := cmp.Or(shape.Child("spPr", "prstGeom").Attr("prst"), "freeform")
	blip := shape.Child("spPr", "blipFill", "blip")
	if blip != nil {
		d.addMark(d.paragraph, d.graphics.Picture(d.part, blip, d.description))
		d.description = ""
	}
	text := d.textBox(shape.Child("txbx", "txbxContent"), d.theme.ShapeFill(shape))
	text = cmp.Or(text, ooxml.DrawingText(shape.Child("txSp")))
	if text != "" {
		d.addTextBox(text)
	} else if blip == nil && shape.Child("linkedTxbx") == nil {
		d.shapes = append(d.shapes, kind)
	}
}

// textBox reads the text in a shape that has a fill.
func (d *drawing) textBox(content *ooxml.Element, fill ooxml.Fill) string {
	within := scope{added: d.scope.added, removed: d.scope.removed, paper: fill.Colour, isHeading: d.scope.isHeading}
	if !fill.Stated || fill.Clear {
		within.paper = d.pageColour
		within.mayBeCovered = true
	}
	return d.story(d.part, content, within)
}

// addTextBox adds text that has been counted and marked as changed already.
func (d *drawing) addTextBox(text string) {
	d.paragraph.floating = append(d.paragraph.floating, markdown.Enclose("Text box", text))
}

// addBlock adds what cannot stand within a line.
func (d *drawing) addBlock(text string) {
	if change := cmp.Or(d.scope.removed, d.scope.added); change != "" {
		text = "[" + change + ":]\n" + text
	}
	if d.spend(len(text)) {
		d.paragraph.floating = append(d.paragraph.floating, text)
	}
}

// finish marks the shapes that have no text, such as a ring around an answer.
func (d *drawing) finish() {
	description := markdown.OneLine(d.description)
	switch {
	case len(d.shapes) == 0 || d.scope.isHeading && description == "":
		if description != "" {
			d.addBlock(markdown.Mark("Described as", description))
		}
	case len(d.shapes) == 1:
		d.addMark(d.paragraph, markdown.Mark("Shape", cmp.Or(description, d.shapes[0])))
	default:
		d.addMark(d.paragraph, markdown.Mark(fmt.Sprintf("%d shapes", len(d.shapes)), description))
	}
}

// addLegacyDrawing adds a pict or an object element. They hold shapes in VML, which watermarks still use.
func (r *reader) addLegacyDrawing(p *paragraph, e *ooxml.Element) {
	if control := e.Child("control"); control != nil {
		r.addMark(p, r.graphics.Control(r.part, control))
		return
	}
	d := drawing{reader: r, paragraph: p}
	d.addLegacyShapes(e)
	for _, object := range e.All("OLEObject", "objectEmbed", "objectLink") {
		program := cmp.Or(object.Attr("ProgID"), object.Attr("progId"))
		if text := r.graphics.Object(r.part.Link(object, "id"), program); strings.Contains(text, "\n") {
			d.addBlock(text)
		} else {
			r.addMark(p, text)
		}
	}
	d.finish()
}

func (d *drawing) addLegacyShapes(parent *ooxml.Element) {
	names := []string{
		"shape", "rect", "roundrect", "oval", "line", "polyline", "arc", "curve", "image", "group", "inline", "anchor",
	}
	d.walk(parent, names, func(e *ooxml.Element) {
		switch {
		case e.Name == "inline" || e.Name == "anchor":
			d.addDrawing(d.paragraph, e)
		case vmlStyle(e, "visibility") == "hidden":
			d.hasHidden = d.hasHidden || e.Find("t") != nil || e.Child("textpath") != nil
		case e.Name == "group":
			d.addLegacyShapes(e)
		default:
			d.addLegacyShape(e)
		}
	})
}

func (d *drawing) addLegacyShape(shape *ooxml.Element) {
	isWatermark := strings.Contains(strings.ToLower(shape.Attr("id")), "watermark")
	art := shape.Child("textpath").Attr("string")
	image := shape.Child("imagedata")
	text := d.textBox(shape.Find("txbxContent"), vmlFill(shape))
	switch {
	case text != "":
		d.addTextBox(text)
	case art != "" && isWatermark:
		d.addMark(d.paragraph, markdown.Mark("Watermark", art))
	case art != "":
		d.addMark(d.paragraph, markdown.Mark("WordArt", art))
	case shape.Child("signatureline") != nil:
		d.addMark(d.paragraph, markdown.Mark("Signature line", shape.Child("signatureline").Attr("suggestedsigner")))
	case image != nil:
		picture := d.graphics.Mark(d.part.Link(image, "id"), shape.Attr("alt"))
		if isWatermark {
			picture = markdown.Mark("Watermark", picture)
		}
		d.addMark(d.paragraph, picture)
	case shape.Attr("hr") != "":
		d.addMark(d.paragraph, "---")
	default:
		d.shapes = append(d.shapes, shape.Name)
	}
}

// vmlStyle returns a property from a shape's style, which is written as in CSS.
func vmlStyle(shape *ooxml.Element, name string) string {
	for declaration := range strings.SplitSeq(shape.Attr("style"), ";") {
		if property, value, _ := strings.Cut(declaration, ":"); strings.TrimSpace(property) == name {
			return strings.TrimSpace(value)
		}
	}
	return ""
}

func vmlFill(shape *ooxml.Element) ooxml.Fill {
	if strings.HasPrefix(shape.Attr("filled"), "f") || shape.Child("fill").Attr("opacity") == "0" {
		return ooxml.Fill{Stated: true, Clear: true}
	}
	if cmp.Or(shape.Child("fill").Attr("type"), "solid") != "solid" {
		return ooxml.Fill{Stated: true}
	}
	// A colour is such as "white", "#fc0" or "#4472c4 [3204]".
	name, _, _ := strings.Cut(cmp.Or(shape.Attr("fillcolor"), "white"), " ")
	name, isNumber := strings.CutPrefix(name, "#")
	if isNumber && len(name) == 3 {
		name = string([]byte{name[0], name[0], name[1], name[1], name[2], name[2]})
	}
	return ooxml.Fill{Stated: true, Colour: ooxml.NamedColour(name)}
}
