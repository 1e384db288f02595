package pdf

import "slices"

// readRing marks the words that a circle or an ellipse is drawn around, as an answer on a form is.
func (g *graphics) readRing(o *object) {
	// An ellipse is four curves of three segments each. A frame with round corners has sides as well.
	isEllipse := o.isCurved && o.segments >= 13 && o.segments <= 14
	if g.explained[o] || !isEllipse || !o.isStroked || o.isFilled {
		return
	}
	inside := slices.Collect(g.glyphsAt.touching(o.box))
	if len(inside) == 0 || o.height() > 3*inside[0].size {
		return
	}
	g.explained[o] = true
	for _, at := range inside {
		at.style.Field = drawnAnnotations[annotationCircle] + " around"
	}
}

// readConnector marks a level line that leads from one word to another, as in an exercise of matching.
// It runs at half the height of the letters, where a blank to fill in lies at their foot.
func (g *graphics) readConnector(rule box) {
	const reach = 15
	y := rule.centre().y
	isLevel := func(at *glyph) bool { return near((y-at.origin.y)/at.size, centreHeight, 0.15) }
	var from *glyph
	for at := range g.glyphsAt.touching(box{rule.left - reach, y - reach, rule.left, y + reach}) {
		if isLevel(at) && (from == nil || at.right > from.right) {
			from = at
		}
	}
	if from == nil || from.note != "" || rule.width() < 3*from.size || g.isBorder(rule) {
		return
	}
	along := box{rule.left, y - reach, rule.right, y + reach}
	beyond := box{rule.right, y - reach, rule.right + reach, y + reach}
	if g.glyphsAt.has(beyond, isLevel) && !g.glyphsAt.has(along, isLevel) {
		from.note = "[Line to the next word]"
	}
}
