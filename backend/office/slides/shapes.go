package slides

import (
	"cmp"
	"slices"

	"gander/backend/office/markdown"
	"gander/backend/office/ooxml"
)

// maxCompared limits the searches among a slide's shapes that are made for each shape.
const maxCompared = 500

// A shape is anything that is drawn on a slide, other than a group.
type shape struct {
	element *ooxml.Element
	part    ooxml.Part
	// role is what a placeholder is for, and empty for any other shape.
	role string
	// parents holds the placeholders in the layout and the master from which it inherits.
	parents []*ooxml.Element
	box     box
	// index is its place among the slide's shapes, from the back.
	index   int
	isNotes bool

	// text is what it shows, once that is read. A connector has none, but isExplained once its ends are named.
	text        string
	isExplained bool
	// excerpt caches its name.
	excerpt string
}

// nonVisual returns the properties that every kind of shape has first, under a name of its own.
func nonVisual(e *ooxml.Element) *ooxml.Element {
	if len(e.Children) == 0 {
		return nil
	}
	return e.Children[0]
}

func (sh *shape) about() *ooxml.Element { return nonVisual(sh.element).Child("cNvPr") }
func (sh *shape) isTitle() bool         { return sh.role == "title" || sh.role == "ctrTitle" }

// kind returns the name of the shape's outline, such as "ellipse".
func (sh *shape) kind() string {
	if sh.element.Child("spPr", "custGeom") != nil {
		return "freeform"
	}
	if sh.element.Name != "cxnSp" {
		return cmp.Or(sh.element.Child("spPr", "prstGeom").Attr("prst"), "rect")
	}
	for _, end := range sh.element.Child("spPr", "ln").All("headEnd", "tailEnd") {
		if cmp.Or(end.Attr("type"), "none") != "none" {
			return "arrow"
		}
	}
	return "line"
}

// name is what a shape is called in a comment or at the end of an arrow.
func (sh *shape) name() string {
	const longestName = 60
	if sh.excerpt == "" {
		sh.excerpt = markdown.Excerpt(cmp.Or(sh.text, "("+sh.kind()+")"), longestName)
	}
	return sh.excerpt
}

func placeholderOf(e *ooxml.Element) *ooxml.Element { return nonVisual(e).Child("nvPr", "ph") }

func roleOf(e *ooxml.Element) string {
	if placeholder := placeholderOf(e); placeholder != nil {
		return cmp.Or(placeholder.Attr("type"), "body")
	}
	return ""
}

// collect adds the shapes in a group. The placeholders of a layout or a master are not drawn.
func (s *slide) collect(part ooxml.Part, group *ooxml.Element, move transform) {
	isOwn := part.Name == s.part.Name
	for _, e := range group.All("sp", "pic", "cxnSp", "graphicFrame", "contentPart", "grpSp", "AlternateContent") {
		// Each shape is counted as text, since every slide can inherit a great many.
		const shapeBytes = 100
		s.size += shapeBytes
		switch {
		case e.Name == "AlternateContent":
			s.collect(part, e.Alternative(), move)
		case ooxml.IsTrue(nonVisual(e).Child("cNvPr").Attr("hidden")):
			s.hasHidden = s.hasHidden || isOwn
		case e.Name == "grpSp":
			s.collect(part, e, move.within(e.Child("grpSpPr", "xfrm")))
		case isOwn || roleOf(e) == "":
			sh := &shape{element: e, part: part, role: roleOf(e), parents: s.parentsOf(e), index: len(s.shapes)}
			sh.box = move.apply(boxOf(cmp.Or(e.Child("xfrm"), sh.inherited("spPr", "xfrm"))))
			s.shapes = append(s.shapes, sh)
			if id := sh.about().Attr("id"); isOwn && id != "" {
				s.byID[id] = sh
			}
		}
	}
}

// inherited finds a property in a shape, or else in its placeholders.
func (sh *shape) inherited(path ...string) *ooxml.Element {
	found := sh.element.Child(path...)
	for _, parent := range sh.parents {
		found = cmp.Or(found, parent.Child(path...))
	}
	return found
}

// parentsOf finds a placeholder in the layout by its index, and in the master by its role.
func (s *slide) parentsOf(e *ooxml.Element) (parents []*ooxml.Element) {
	own := placeholderOf(e)
	if own == nil {
		return nil
	}
	find := func(part ooxml.Part, matches func(*ooxml.Element) bool) bool {
		candidates := shapeTree(part).All()
		for _, candidate := range candidates[:min(len(candidates), maxCompared)] {
			if placeholderOf(candidate) != nil && matches(candidate) {
				parents = append(parents, candidate)
				return true
			}
		}
		return false
	}
	hasRole := func(candidate *ooxml.Element) bool { return masterRole(roleOf(candidate)) == masterRole(roleOf(e)) }
	hasIndex := func(candidate *ooxml.Element) bool {
		return placeholderOf(candidate).IntAttr("idx", 0) == own.IntAttr("idx", 0) && hasRole(candidate)
	}
	if !find(s.layout, hasIndex) {
		find(s.layout, hasRole)
	}
	find(s.master, hasRole)
	return parents
}

// masterRole returns the role of the master's placeholder that stands for a role.
func masterRole(role string) string {
	switch role {
	case "title", "ctrTitle":
		return "title"
	case "", "dt", "ftr", "sldNum":
		return role
	}
	return "body"
}

// isOutside reports whether a shape lies wholly beside the slide.
func (s *slide) isOutside(sh *shape) bool {
	size := s.main.Root.Child("sldSz")
	page := box{right: float64(size.IntAttr("cx", 0)), bottom: float64(size.IntAttr("cy", 0))}
	return !page.isEmpty() && !sh.box.isEmpty() && !page.overlaps(sh.box)
}

// isCovered reports whether a solid rectangle lies over the whole of a shape.
func (s *slide) isCovered(sh *shape) bool {
	above := s.shapes[sh.index+1:]
	return !sh.box.isEmpty() && slices.ContainsFunc(above[:min(len(above), maxCompared)], func(other *shape) bool {
		if !other.box.holds(sh.box) || other.kind() != "rect" {
			return false
		}
		return s.fillOf(other).Colour.Known && other.element.Child("spPr").Find("alpha") == nil
	})
}

// paper is what lies behind some text.
type paper struct {
	// colour is not known for a picture or the like.
	colour markdown.Colour
	// isDoubtful is set if something else may lie between the text and that colour.
	isDoubtful bool
}

// paperBehind returns a shape's fill, or else that of the first thing behind it.
func (s *slide) paperBehind(sh *shape) paper {
	if fill := s.fillOf(sh); fill.Stated && !fill.Clear && sh.element.Name != "graphicFrame" {
		return paper{colour: fill.Colour}
	}
	found := paper{isDoubtful: sh.index > maxCompared}
	for _, other := range slices.Backward(s.shapes[max(0, sh.index-maxCompared):sh.index]) {
		if !other.box.overlaps(sh.box) {
			continue
		}
		fill := s.fillOf(other)
		if !fill.Stated || fill.Clear {
			continue
		}
		if other.box.holdsCentreOf(sh.box) {
			found.colour = fill.Colour
			return found
		}
		found.isDoubtful = true
	}
	background := cmp.Or(
		s.part.Root.Child("cSld", "bg"),
		s.layout.Root.Child("cSld", "bg"),
		s.master.Root.Child("cSld", "bg"),
	)
	found.colour = s.backgroundColour(background)
	return found
}

func (s *slide) backgroundColour(background *ooxml.Element) markdown.Colour {
	const firstBackgroundStyle = 1001
	if fill := s.theme.Fill(background.Child("bgPr")); fill.Stated && !fill.Clear {
		return fill.Colour
	}
	reference := background.Child("bgRef")
	if reference == nil {
		return markdown.White
	}
	// The reference names one of the theme's fills, which can be a picture or a gradient.
	fills := s.theme.Root.Child("themeElements", "fmtScheme", "bgFillStyleLst").All()
	i := reference.IntAttr("idx", 0) - firstBackgroundStyle
	if 0 <= i && i < len(fills) && fills[i].Name != "solidFill" {
		return markdown.Colour{}
	}
	return s.theme.Colour(reference)
}

func (s *slide) fillOf(sh *shape) ooxml.Fill {
	if sh.element.Name == "pic" || sh.element.Name == "graphicFrame" || ooxml.IsTrue(sh.element.Attr("useBgFill")) {
		return ooxml.Fill{Stated: true}
	}
	fill := s.theme.ShapeFill(sh.element)
	for _, parent := range sh.parents {
		fill = cmp.Or(fill, s.theme.ShapeFill(parent))
	}
	return fill
}
