package pdf

import (
	"slices"

	"gander/backend/office/markdown"
)

// These sizes are in points.
const (
	minBoxSide     = 5
	maxBoxSide     = 22
	minFigureSide  = 6
	maxBlackHeight = 30
	// figureGap is how far apart the parts of one drawing may be.
	figureGap = 24
)

// maxFigures is how many pictures and drawings of a page are kept apart. Further ones join the last.
const maxFigures = 500

// maxFrameSegments is how many segments a frame with round corners may have.
const maxFrameSegments = 24

// graphics finds out what a page's paths and pictures mean.
type graphics struct {
	*pageContent
	glyphsAt *index[*glyph]
	paths    *index[*object]
	// explained holds the paths that are part of a check box, a bullet, a ring or a root.
	explained map[*object]bool
	// shaded holds the filled rectangles that have text on them.
	shaded *index[box]
}

// readGraphics finds ruling lines, drawn check boxes, fractions, marked text, shading, pictures and drawings.
func (c *pageContent) readGraphics(objects []*object) {
	g := graphics{
		pageContent: c,
		glyphsAt:    c.glyphIndex(),
		paths:       &index[*object]{page: c.bounds},
		explained:   map[*object]bool{},
		shaded:      &index[box]{page: c.bounds},
	}
	for _, o := range objects {
		c.addFills(o)
	}
	objects = slices.DeleteFunc(slices.Clone(objects), func(o *object) bool {
		return o.kind == objectText || !o.touches(c.bounds) || !o.leavesInk()
	})
	for _, o := range objects {
		if o.kind == objectPath {
			g.paths.add(o.box, o)
		}
	}
	for _, m := range c.marks {
		if isCheckBox(m.text) {
			g.explain(m.grown(3))
		}
	}
	for _, o := range objects {
		g.readCheckBox(o)
		g.readBullet(o)
		if !c.dropsEmphasis {
			g.readRing(o)
		}
	}
	g.readRoots()
	objects = slices.DeleteFunc(objects, func(o *object) bool { return g.explained[o] })
	for _, o := range objects {
		for _, part := range o.parts {
			if isThin(part) {
				g.readRule(part)
			} else if g.glyphsAt.hasAny(part) {
				g.shaded.add(part, part)
				g.readHighlight(part, o.colour)
			}
		}
	}
	g.markFigures(objects)
	c.glyphs = slices.DeleteFunc(c.glyphs, func(g *glyph) bool { return g.isHidden })
}

// explain returns the paths within a place, and keeps them from being read as anything else.
func (g *graphics) explain(place box) (within []*object) {
	for path := range g.paths.touching(place) {
		if place.contains(path.box) {
			g.explained[path] = true
			within = append(within, path)
		}
	}
	return within
}

// readBullet marks a dot that is drawn before the text of a line, as browsers do.
func (g *graphics) readBullet(o *object) {
	side := o.width()
	if g.explained[o] || !o.isFilled || side < 1.5 || side >= minFigureSide || !near(side, o.height(), side/8) {
		return
	}
	before := box{o.left - 4*side, o.bottom - side/2, o.right, o.top + side/2}
	after := box{o.right, before.bottom, o.right + 6*side, before.top}
	isAlone := !g.paths.has(o.grown(side), func(other *object) bool { return other != o && !other.contains(before) })
	if isAlone && g.glyphsAt.hasAny(after) && !g.glyphsAt.hasAny(before) {
		g.explained[o] = true
		g.marks = append(g.marks, mark{box: o.box, text: "•", kind: markInline})
	}
}

// readCheckBox marks a small square or circle beside text as a box, which is ticked if something is drawn in it.
func (g *graphics) readCheckBox(o *object) {
	side := o.width()
	isBoxSized := side >= minBoxSide && side <= maxBoxSide && near(side, o.height(), side/8)
	isSquare := !o.isFreeform && o.segments >= 4 && o.segments <= 6
	isCircle := o.isCurved && o.segments >= 13 && o.segments <= 18
	if g.explained[o] || !o.isStroked || !isBoxSized || !isSquare && !isCircle {
		return
	}
	if o.isFilled && o.colour.brightness() < 200 {
		return
	}
	level := box{g.bounds.left, o.bottom, g.bounds.right, o.top}
	isField := slices.ContainsFunc(g.marks, func(m mark) bool { return m.kind == markInline && m.holds(o.centre()) })
	inside := slices.Collect(g.glyphsAt.touching(o.box))
	isLettered := slices.ContainsFunc(inside, func(in *glyph) bool { return !isTick(in.text) })
	// Boxes that touch each other are the cells of a grid, or the places for the letters of a word.
	hasTwinAttached := g.paths.has(o.grown(0.5), func(other *object) bool {
		return near(other.width(), side, 1) && near(other.height(), side, 1) && !other.holds(o.centre())
	})
	if isField || isLettered || hasTwinAttached || !g.glyphsAt.hasAny(level) {
		return
	}
	isTicked := len(inside) > 0
	for _, tick := range inside {
		tick.isHidden = true
	}
	for _, other := range g.explain(o.grown(side / 2)) {
		isFrame := other.width() > 0.8*side && other.isCurved == o.isCurved && other.isFreeform == o.isFreeform
		isDark := other.isFilled && other.colour.brightness() < 100
		isTicked = isTicked || other.holds(o.centre()) && (!isFrame || isDark)
	}
	sign := markdown.Box(isTicked)
	if isCircle {
		sign = markdown.RadioButton(isTicked)
	}
	g.marks = append(g.marks, mark{box: o.box, text: sign, kind: markInline})
}

// readRule takes a thin line as the bar of a fraction, as striking out the glyphs that it runs through, or else as a
// ruling line, which may also underline.
func (g *graphics) readRule(rule box) {
	if max(rule.width(), rule.height()) <= maxRuleWidth {
		return
	}
	var struck []*glyph
	if rule.width() > rule.height() {
		if g.readFraction(rule) {
			return
		}
		if !g.dropsEmphasis {
			g.readUnderline(rule)
			g.readConnector(rule)
		}
		y := rule.centre().y
		for at := range g.glyphsAt.touching(box{rule.left, y - 8, rule.right, y + 8}) {
			if height := (y - at.origin.y) / at.size; at.turns == 0 && height > 0.15 && height < 0.5 {
				struck = append(struck, at)
			}
		}
	}
	// The line of a chart or a frame runs on far beyond the text that it happens to cross.
	if len(struck) == 0 || extent(struck).width() < rule.width()/2 {
		g.rules.add(rule, rule)
		return
	}
	for _, at := range struck {
		at.style.Struck = true
	}
}

// readHighlight marks the text on a bright rectangle that fits it closely, as a word processor's highlight does.
func (g *graphics) readHighlight(shade box, fill colour) {
	if fill.saturation() < 100 || fill.brightness() < 130 {
		return
	}
	on := slices.Collect(g.glyphsAt.touching(shade))
	size := on[0].size
	if shade.height() < 1.7*size && shade.width()-extent(on).width() < 0.7*size {
		for _, at := range on {
			at.style.Highlight = fill.name()
		}
	}
}

func extent(glyphs []*glyph) box {
	whole := glyphs[0].box
	for _, g := range glyphs[1:] {
		whole = whole.union(g.box)
	}
	return whole
}

// markFigures marks pictures, blacked out places, and groups of paths that are no mere frames or shading.
func (g *graphics) markFigures(objects []*object) {
	var pictures, drawings []mark
	for _, o := range objects {
		switch {
		case o.kind == objectImage:
			picture := mark{box: o.intersection(g.bounds), text: markdown.PictureMark(o.description), kind: markFigure}
			// A large picture is often stored in strips.
			pictures = gather(pictures, picture, 0.5)
		case g.isBlackedOut(o):
			g.marks = append(g.marks, mark{box: o.box, text: "[Blacked out]", kind: markInline})
		case g.isDrawn(o):
			drawings = gather(
				drawings,
				mark{box: o.intersection(g.bounds), text: "[Drawing]", kind: markFigure},
				figureGap,
			)
		}
	}
	for _, figure := range slices.Concat(pictures, drawings) {
		if min(figure.width(), figure.height()) >= minFigureSide {
			g.marks = append(g.marks, figure)
			g.hasFigures = true
		}
	}
}

// gather adds a figure, as one with those of its kind that lie within a distance.
func gather(figures []mark, figure mark, distance float64) []mark {
	figures = slices.DeleteFunc(figures, func(other mark) bool {
		isPart := other.text == figure.text && (other.distance(figure.box) <= distance || len(figures) > maxFigures)
		if isPart {
			figure.box = figure.union(other.box)
		}
		return isPart
	})
	return append(figures, figure)
}

// isBlackedOut reports whether an object is a black bar as high as a line, with no text to be seen on it.
func (g *graphics) isBlackedOut(o *object) bool {
	isBar := o.isFilled && !o.isFreeform && o.segments <= 6 && o.width() > o.height() &&
		o.height() > minFigureSide && o.height() < maxBlackHeight
	return isBar && o.colour.brightness() < 20 && !g.glyphsAt.hasAny(o.box) && !g.isShadedCell(o.box)
}

// isDrawn reports whether a path or shading is part of a drawing.
func (g *graphics) isDrawn(o *object) bool {
	if o.kind == objectShading {
		return !g.glyphsAt.hasAny(o.box)
	}
	if o.isFreeform {
		isSlantedLine := !o.isCurved && !o.isFilled
		return isSlantedLine || o.segments > maxFrameSegments || !g.glyphsAt.hasAny(o.box)
	}
	return !o.colour.isPaper() && slices.ContainsFunc(o.parts, func(part box) bool {
		isUnderField := slices.ContainsFunc(g.marks, func(m mark) bool { return part.holds(m.centre()) })
		return !isThin(part) && !g.glyphsAt.hasAny(part) && !g.isShadedCell(part) && !isUnderField
	})
}

// isShadedCell reports whether an empty rectangle is in a row or column with shaded ones that hold text.
func (g *graphics) isShadedCell(cell box) bool {
	row := box{g.bounds.left, cell.bottom, g.bounds.right, cell.top}
	column := box{cell.left, g.bounds.bottom, cell.right, g.bounds.top}
	return g.shaded.has(row, func(b box) bool { return near(b.top, cell.top, 2) || near(b.bottom, cell.bottom, 2) }) ||
		g.shaded.has(column, func(b box) bool { return near(b.left, cell.left, 2) && near(b.right, cell.right, 2) })
}
