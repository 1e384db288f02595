package slides

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"gander/backend/office/markdown"
	"gander/backend/office/ooxml"
	"gander/backend/office/reading"
	"gander/backend/office/word"
)

func Read(file ooxml.File, pages string) (string, error) {
	top, err := file.Parts.Parse(file.Main)
	if err != nil {
		return "", err
	}
	slides := top.Child("sldIdLst").Descendants("sldId")
	links := file.Parts.Links(file.Main)
	if len(slides) == 0 {
		return "(The presentation has no slides.)", nil
	}
	numbers, err := reading.ParsePages(pages, len(slides), "slides")
	if err != nil {
		return "", err
	}
	var out []string
	for _, number := range numbers {
		part := links.TargetOf(slides[number-1])
		tree, err := file.Parts.Parse(part)
		if err != nil {
			return "", err
		}
		if show := tree.Attr("show"); show != "" && !ooxml.IsTrue(show) {
			out = append(out, fmt.Sprintf("[Slide %d of %d, hidden in the show]", number, len(slides)))
		} else {
			out = append(out, fmt.Sprintf("[Slide %d of %d]", number, len(slides)))
		}
		s := slide{parts: file.Parts, links: file.Parts.Links(part)}
		s.addShapes(tree.Child("cSld", "spTree"))
		notes, err := file.Parts.ParseLinked(s.links, "notesSlide")
		if err = cmp.Or(s.err, err); err != nil {
			return "", err
		}
		if s.hidden {
			s.Add(markdown.Remarks(markdown.HiddenRemark), false)
		}
		for _, shape := range notes.Descendants("sp") {
			if text := paragraphs(shape); text != "" && role(shape) == "body" {
				s.Add("[Speaker's notes] "+text, false)
			}
		}
		out = append(out, s.title, s.String())
	}
	return markdown.JoinBlocks(out...), nil
}

type slide struct {
	markdown.Flow
	parts  *ooxml.Archive
	links  ooxml.Links
	title  string
	hidden bool
	err    error
}

// role is what a placeholder is for, and empty for any other shape.
func role(shape *ooxml.Element) string {
	if placeholder := shape.Child("nvSpPr", "nvPr", "ph"); placeholder != nil {
		return cmp.Or(placeholder.Attr("type"), "body")
	}
	return ""
}

func (s *slide) addShapes(parent *ooxml.Element) {
	if parent == nil {
		return
	}
	for _, shape := range parent.Children {
		var about *ooxml.Element
		if len(shape.Children) > 0 {
			about = shape.Children[0].Child("cNvPr")
		}
		if ooxml.IsTrue(about.Attr("hidden")) {
			s.hidden = true
			continue
		}
		switch shape.Name {
		case "sp":
			s.addText(shape)
		case "pic":
			s.Add(markdown.PictureMark(about.Attr("descr")), false)
		case "tbl":
			var rows [][]string
			for _, row := range shape.Descendants("tr") {
				var cells []string
				for _, cell := range row.Descendants("tc") {
					cells = append(cells, paragraphs(cell))
				}
				rows = append(rows, cells)
			}
			s.Add(markdown.Table(rows), false)
		case "chart":
			chart, err := s.parts.Parse(s.links.TargetOf(shape))
			s.err = cmp.Or(s.err, err)
			s.Add(ooxml.Chart(chart, nil), false)
		case "relIds":
			diagram, err := s.parts.ParseLinked(s.links, "diagramData")
			s.err = cmp.Or(s.err, err)
			s.Add("[Diagram] "+paragraphs(diagram), false)
		case "Fallback":
		default:
			s.addShapes(shape)
		}
	}
}

func (s *slide) addText(shape *ooxml.Element) {
	role := role(shape)
	if (role == "title" || role == "ctrTitle") && s.title == "" {
		if title := strings.Join(strings.Fields(paragraphs(shape)), " "); title != "" {
			s.title = "## " + title
		}
		return
	} else if role == "sldNum" {
		return
	}
	var counts [word.ListLevels]int
	for _, p := range shape.Descendants("p") {
		text := runs(p)
		format := p.Child("pPr")
		level := min(max(format.IntAttr("lvl", 0), 0), word.ListLevels-1)
		switch numbered := format.Child("buAutoNum"); {
		case text == "":
		case numbered != nil:
			s.Add(
				fmt.Sprintf("%s%d. %s", markdown.Indent(level), numbered.IntAttr("startAt", 1)+counts[level], text),
				true,
			)
			counts[level]++
			clear(counts[level+1:])
		case format.Child("buChar") != nil || role == "body" && format.Child("buNone") == nil:
			s.Add(markdown.Indent(level)+"- "+text, true)
		default:
			s.Add(text, false)
		}
	}
}

func runs(p *ooxml.Element) string {
	var out strings.Builder
	for _, child := range p.Children {
		if text := child.Child("t"); text != nil {
			out.Write(text.Text)
		} else if child.Name == "br" {
			out.WriteString("\n")
		}
	}
	return strings.TrimSpace(out.String())
}

func paragraphs(parent *ooxml.Element) string {
	var lines []string
	for _, p := range parent.Descendants("p") {
		lines = append(lines, runs(p))
	}
	return strings.Join(slices.DeleteFunc(lines, func(line string) bool { return line == "" }), "\n")
}
