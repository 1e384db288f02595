package docread

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

func readSlides(file source, pages string) (string, error) {
	top, err := file.parts.tree(file.main)
	if err != nil {
		return "", err
	}
	slides := top.at("sldIdLst").all("sldId")
	links := file.parts.links(file.main)
	if len(slides) == 0 {
		return "(The presentation has no slides.)", nil
	}
	numbers, err := parsePages(pages, len(slides), "slides")
	if err != nil {
		return "", err
	}
	var out []string
	for _, number := range numbers {
		part := links.from(slides[number-1])
		tree, err := file.parts.tree(part)
		if err != nil {
			return "", err
		}
		if show := tree.get("show"); show != "" && !isTrue(show) {
			out = append(out, fmt.Sprintf("[Slide %d of %d, hidden in the show]", number, len(slides)))
		} else {
			out = append(out, fmt.Sprintf("[Slide %d of %d]", number, len(slides)))
		}
		s := slide{parts: file.parts, links: file.parts.links(part)}
		s.addShapes(tree.at("cSld", "spTree"))
		notes, err := file.parts.linked(s.links, "notesSlide")
		if err = cmp.Or(s.err, err); err != nil {
			return "", err
		}
		if s.hidden {
			s.add(remarks(hiddenRemark), false)
		}
		for _, shape := range notes.all("sp") {
			if text := paragraphs(shape); text != "" && role(shape) == "body" {
				s.add("[Speaker's notes] "+text, false)
			}
		}
		out = append(out, s.title, s.String())
	}
	return blocks(out...), nil
}

type slide struct {
	flow
	parts  *archive
	links  links
	title  string
	hidden bool
	err    error
}

// role is what a placeholder is for, and empty for any other shape.
func role(shape *element) string {
	if placeholder := shape.at("nvSpPr", "nvPr", "ph"); placeholder != nil {
		return cmp.Or(placeholder.get("type"), "body")
	}
	return ""
}

func (s *slide) addShapes(parent *element) {
	if parent == nil {
		return
	}
	for _, shape := range parent.children {
		var about *element
		if len(shape.children) > 0 {
			about = shape.children[0].at("cNvPr")
		}
		if isTrue(about.get("hidden")) {
			s.hidden = true
			continue
		}
		switch shape.name {
		case "sp":
			s.addText(shape)
		case "pic":
			s.add(picture(about.get("descr")), false)
		case "tbl":
			var rows [][]string
			for _, row := range shape.all("tr") {
				var cells []string
				for _, cell := range row.all("tc") {
					cells = append(cells, paragraphs(cell))
				}
				rows = append(rows, cells)
			}
			s.add(markdownTable(rows), false)
		case "chart":
			chart, err := s.parts.tree(s.links.from(shape))
			s.err = cmp.Or(s.err, err)
			s.add(blocks("[Chart] "+paragraphs(chart.at("chart", "title")), chartTable(chart)), false)
		case "relIds":
			diagram, err := s.parts.linked(s.links, "diagramData")
			s.err = cmp.Or(s.err, err)
			s.add("[Diagram] "+paragraphs(diagram), false)
		case "Fallback":
		default:
			s.addShapes(shape)
		}
	}
}

func (s *slide) addText(shape *element) {
	role := role(shape)
	if (role == "title" || role == "ctrTitle") && s.title == "" {
		if title := strings.Join(strings.Fields(paragraphs(shape)), " "); title != "" {
			s.title = "## " + title
		}
		return
	} else if role == "sldNum" {
		return
	}
	var counts [listLevels]int
	for _, p := range shape.all("p") {
		text := runs(p)
		format := p.at("pPr")
		level := min(max(format.number("lvl", 0), 0), listLevels-1)
		switch numbered := format.at("buAutoNum"); {
		case text == "":
		case numbered != nil:
			s.add(fmt.Sprintf("%s%d. %s", indent(level), numbered.number("startAt", 1)+counts[level], text), true)
			counts[level]++
			clear(counts[level+1:])
		case format.at("buChar") != nil || role == "body" && format.at("buNone") == nil:
			s.add(indent(level)+"- "+text, true)
		default:
			s.add(text, false)
		}
	}
}

func runs(p *element) string {
	var out strings.Builder
	for _, child := range p.children {
		if text := child.at("t"); text != nil {
			out.Write(text.text)
		} else if child.name == "br" {
			out.WriteString("\n")
		}
	}
	return strings.TrimSpace(out.String())
}

func paragraphs(parent *element) string {
	var lines []string
	for _, p := range parent.all("p") {
		lines = append(lines, runs(p))
	}
	return strings.Join(slices.DeleteFunc(lines, func(line string) bool { return line == "" }), "\n")
}

// chartTable has a row for each series, from the copy of the numbers that a chart keeps.
func chartTable(chart *element) string {
	points := func(parent *element) (values []string) {
		for _, point := range parent.all("pt") {
			if at, value := point.number(
				"idx",
				0,
			), point.at(
				"v",
			); value != nil && at >= len(values) &&
				at < maxShownRows {
				values = append(append(values, make([]string, at-len(values))...), string(value.text))
			}
		}
		return values
	}
	var rows [][]string
	for i, series := range chart.all("ser") {
		if i == 0 {
			rows = append(rows, append([]string{""}, points(cmp.Or(series.at("cat"), series.at("xVal")))...))
		}
		rows = append(
			rows,
			append(
				[]string{strings.Join(points(series.at("tx")), " ")},
				points(cmp.Or(series.at("val"), series.at("yVal")))...),
		)
	}
	return markdownTable(rows)
}
