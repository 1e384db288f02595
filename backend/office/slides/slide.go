package slides

import (
	"cmp"
	"strings"

	"gander/backend/office/markdown"
	"gander/backend/office/ooxml"
)

// A slide holds the state of reading one slide.
type slide struct {
	*deck
	part, layout, master ooxml.Part
	theme                ooxml.Theme
	// shapes holds all that is drawn, from the back to the front.
	// The first inherited ones are the master's and the layout's.
	shapes    []*shape
	inherited int
	// byID holds the slide's own shapes.
	byID map[string]*shape
	// mainColour is the colour of text that is not marked.
	mainColour                string
	hasHidden, hasMergedCells bool
}

func newSlide(d *deck, part ooxml.Part) *slide {
	s := &slide{deck: d, part: part, byID: map[string]*shape{}}
	s.layout = d.sharedPart(part.Target("slideLayout"))
	s.master = d.sharedPart(s.layout.Target("slideMaster"))
	s.theme = ooxml.Theme{
		Root: d.sharedPart(s.master.Target("theme")).Root,
		Mapping: cmp.Or(
			part.Root.Child("clrMapOvr", "overrideClrMapping"),
			s.layout.Root.Child("clrMapOvr", "overrideClrMapping"),
			s.master.Root.Child("clrMap"),
		),
	}
	showsParent := func(p ooxml.Part) bool { return ooxml.IsTrue(cmp.Or(p.Root.Attr("showMasterSp"), "1")) }
	if showsParent(part) && showsParent(s.layout) {
		s.collect(s.master, shapeTree(s.master), unmoved)
	}
	if showsParent(part) {
		s.collect(s.layout, shapeTree(s.layout), unmoved)
	}
	s.inherited = len(s.shapes)
	s.collect(part, shapeTree(part), unmoved)
	s.mainColour = s.findMainColour()
	return s
}

func shapeTree(part ooxml.Part) *ooxml.Element { return part.Root.Child("cSld", "spTree") }

// body returns the slide's title, and then its other shapes in the order in which a person reads them.
func (s *slide) body() string {
	var title string
	var blocks []block
	var connections, drawn []string
	if blip := s.part.Root.Child("cSld", "bg").Find("blip"); blip != nil {
		drawn = append(drawn, markdown.Mark("Background", s.graphics.Picture(s.part, blip, "")))
	}
	own := s.shapes[s.inherited:]
	for _, sh := range own {
		if s.size > ooxml.MaxText {
			return ""
		}
		text := s.content(sh)
		s.size += len(text)
		switch {
		case text == "":
		case s.isOutside(sh):
			drawn = append(drawn, markdown.Enclose("Beside the slide, and not seen in the show", text))
		case s.isCovered(sh):
			drawn = append(drawn, markdown.Enclose("Covered by a shape", text))
		case sh.isTitle() && title == "":
			title = "## " + markdown.OneLine(text)
		default:
			blocks = append(blocks, block{text: text, box: sh.box})
		}
		sh.text = text
	}
	for _, sh := range own {
		if connection := s.connection(sh); connection != "" {
			connections = append(connections, connection)
		}
	}
	for _, control := range s.part.Root.Child("cSld", "controls").All() {
		// A control is saved twice, for newer and for older programs.
		if control.Name == "AlternateContent" {
			control = control.Alternative().Child("control")
		}
		text := s.graphics.Control(s.part, control)
		s.size += len(text)
		drawn = append(drawn, text)
	}
	parts := append([]string{title}, inReadingOrder(blocks)...)
	parts = append(parts, strings.Join(connections, "\n"), plainShapes(own))
	return markdown.JoinBlocks(append(parts, drawn...)...)
}

// content returns what a shape shows.
func (s *slide) content(sh *shape) string {
	e := sh.element
	switch {
	case e.Name == "contentPart":
		return "[Handwriting]"
	case e.Name == "graphicFrame":
		return s.frame(sh)
	case e.Name == "pic":
		return strings.TrimSpace(s.media(sh) + " " + s.picture(sh, e.Child("blipFill", "blip")))
	case sh.role == "sldNum":
		return ""
	}
	text := s.text(sh, e.Child("txBody"), s.paperBehind(sh))
	if address := linkAddress(sh.part, sh.about()); address != "" && text != "" {
		text += " " + markdown.Mark("Link", address)
	}
	if blip := e.Child("spPr", "blipFill", "blip"); blip != nil {
		return markdown.JoinBlocks(s.picture(sh, blip), text)
	}
	return text
}

func (s *slide) picture(sh *shape, blip *ooxml.Element) string {
	return s.graphics.Picture(sh.part, blip, ooxml.Description(sh.about()))
}

// media returns the mark for the video or the sound that a picture stands for, or "" if it is only a picture.
func (s *slide) media(sh *shape) string {
	file := sh.element.Child("nvPicPr", "nvPr").First("videoFile", "quickTimeFile", "audioFile", "wavAudioFile")
	if file == nil {
		return ""
	}
	name := sh.about().Attr("name")
	if link := sh.part.Link(file, "link"); link.External && link.Target != "NULL" {
		name = link.Target
	}
	if strings.Contains(strings.ToLower(file.Name), "audio") {
		return markdown.Mark("Sound", name)
	}
	return markdown.Mark("Video", name)
}

// frame returns the table, the chart, the diagram or the object in a graphic frame.
func (s *slide) frame(sh *shape) string {
	data := sh.element.Child("graphic", "graphicData")
	switch {
	case data.Child("tbl") != nil:
		return s.table(sh, data.Child("tbl"))
	case data.Find("chart") != nil:
		return s.graphics.Chart(sh.part, data.Find("chart"))
	case data.Child("relIds") != nil:
		return s.graphics.Diagram(sh.part, data.Child("relIds"))
	}
	object := data.Find("oleObj")
	if object == nil {
		return markdown.Mark("Object", cmp.Or(ooxml.Description(sh.about()), sh.about().Attr("name")))
	}
	preview := ""
	if blip := data.Find("blip"); blip != nil {
		preview = s.picture(sh, blip)
	}
	return markdown.JoinBlocks(preview, s.graphics.Object(sh.part.Link(object, "id"), object.Attr("progId")))
}

// connection says which shapes a connector joins, such as "[Arrow: Order → Pay]". It is empty for any other shape.
func (s *slide) connection(sh *shape) string {
	ends := sh.element.Child("nvCxnSpPr", "cNvCxnSpPr")
	from := s.byID[ends.Child("stCxn").Attr("id")]
	to := s.byID[ends.Child("endCxn").Attr("id")]
	if from == nil || to == nil || from.text == "" && to.text == "" {
		return ""
	}
	sh.isExplained = true
	hasArrow := func(end string) bool {
		return cmp.Or(sh.element.Child("spPr", "ln", end).Attr("type"), "none") != "none"
	}
	switch {
	case hasArrow("headEnd") && hasArrow("tailEnd"):
		return markdown.Mark("Arrow", from.name()+" ↔ "+to.name())
	case hasArrow("headEnd"):
		return markdown.Mark("Arrow", to.name()+" → "+from.name())
	case hasArrow("tailEnd"):
		return markdown.Mark("Arrow", from.name()+" → "+to.name())
	}
	return markdown.Mark("Line", from.name()+" — "+to.name())
}

// plainShapes counts the shapes that have no text, by kind.
func plainShapes(shapes []*shape) string {
	var kinds []string
	for _, sh := range shapes {
		if sh.text == "" && sh.role == "" && !sh.isExplained {
			kinds = append(kinds, cmp.Or(markdown.OneLine(ooxml.Description(sh.about())), sh.kind()))
		}
	}
	return markdown.Shapes(kinds)
}

// templateText returns the text that the layout and the master show on the slide, such as "Confidential".
func (s *slide) templateText() string {
	var texts []string
	for _, sh := range s.shapes[:s.inherited] {
		if body := sh.element.Child("txBody"); body.Find("r") != nil && !s.isOutside(sh) {
			texts = append(texts, s.text(sh, body, s.paperBehind(sh)))
		}
	}
	return markdown.OneLine(strings.Join(texts, " "))
}

func (s *slide) notes() (string, error) {
	name := s.part.Target("notesSlide")
	if name == "" {
		return "", nil
	}
	part, err := s.archive.Part(name)
	if err != nil {
		return "", err
	}
	var texts []string
	for _, e := range part.Root.Descendants("sp") {
		if role := roleOf(e); role == "body" || role == "" {
			// The pane for notes shows all text in black on white, and inherits nothing from the slide.
			texts = append(texts, s.text(&shape{element: e, part: part, isNotes: true}, e.Child("txBody"), paper{}))
		}
	}
	if text := markdown.JoinBlocks(texts...); text != "" {
		return "[Speaker's notes] " + text, nil
	}
	return "", nil
}

func (s *slide) remarks() string {
	var sentences []string
	if s.hasHidden {
		sentences = append(sentences, markdown.HiddenRemark)
	}
	if s.hasMergedCells {
		sentences = append(sentences, markdown.MergedRemark)
	}
	return markdown.Remarks(sentences...)
}
