package pdf

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"gander/backend/office/markdown"
)

// axisHeight is how far above the baseline of its line the bar of a fraction lies, in ems.
const axisHeight = 0.27

var (
	// singleTerm matches a part of a fraction that needs no brackets.
	singleTerm   = regexp.MustCompile(`^(\d+([.,]\d+)?|\pL+)$`)
	smallInteger = regexp.MustCompile(`^\d{1,3}$`)
)

// readFraction makes one glyph, such as "1/2", of what stands above and below a line, if that is the bar of a fraction.
func (g *graphics) readFraction(bar box) (isFraction bool) {
	above := g.fractionPart(bar, 1)
	if len(above) == 0 {
		return false
	}
	below := g.fractionPart(bar, -1)
	if len(below) == 0 {
		return false
	}
	size := largestSize(above)
	widest := max(extent(above).width(), extent(below).width())
	if bar.width()-widest > 0.8*size || !near(size, largestSize(below), size/5) || g.isBorder(bar) {
		return false
	}
	numerator := g.spellPart(above)
	denominator := g.spellPart(below)
	whole := *above[0]
	whole.size = size
	whole.origin = point{bar.left, bar.centre().y - axisHeight*size}
	// An underlined amount with a total below it looks much the same, but has no text level with the line.
	if beside := g.glyphOnAxis(bar, size); beside != nil {
		whole.size = beside.size
		whole.origin.y = beside.origin.y
	} else if !smallInteger.MatchString(numerator) || !smallInteger.MatchString(denominator) || g.isInSum(above) {
		return false
	}
	whole.text = bracketed(numerator) + "/" + bracketed(denominator)
	whole.box = box{bar.left, whole.origin.y, bar.right, whole.origin.y + whole.size}
	whole.isFraction = true
	for _, part := range slices.Concat(above, below) {
		part.isHidden = true
	}
	*above[0] = whole
	return true
}

// fractionPart returns the glyphs that are centred just above a bar (side 1) or below it (side -1), and end with it.
func (g *graphics) fractionPart(bar box, side float64) (part []*glyph) {
	const reach = 40
	y := bar.centre().y
	var outside []*glyph
	for at := range g.glyphsAt.touching(boxAround(point{bar.left - reach, y}, point{bar.right + reach, y + side*reach})) {
		distance := side * (at.origin.y + centreHeight*at.size - y) / at.size
		switch {
		case distance < 0.25 || distance > 1.3 && !isScriptIn(at, bar, distance):
		case at.centre().x < bar.left || at.centre().x > bar.right:
			outside = append(outside, at)
		case at.turns != 0 || at.isHidden || at.isFraction:
			return nil
		default:
			part = append(part, at)
		}
	}
	if len(part) == 0 {
		return nil
	}
	// The small parts of a fraction in a paragraph lie closer to the bar than the lines above and below do.
	away := func(at *glyph) float64 { return side * (at.origin.y + centreHeight*at.size - y) }
	nearest := slices.MinFunc(part, func(a, b *glyph) int { return cmp.Compare(away(a), away(b)) })
	size := largestSize(part)
	part = slices.DeleteFunc(part, func(at *glyph) bool {
		isInOtherLine := away(at) > 0.9*at.size && away(at)-away(nearest) > 0.6*at.size
		return at.size > 0.9*size && (away(at) > 1.3*size || isInOtherLine)
	})
	if len(part) == 0 {
		return nil
	}
	size = largestSize(part)
	slices.SortFunc(part, func(a, b *glyph) int { return cmp.Compare(a.index, b.index) })
	whole := extent(part)
	goesOn := slices.ContainsFunc(outside, func(at *glyph) bool {
		return near(at.origin.y, part[0].origin.y, size/10) && at.gap(whole) < size/2
	})
	if goesOn || !near(whole.centre().x, bar.centre().x, size/4) {
		return nil
	}
	return part
}

// isScriptIn reports whether a glyph that is far from a bar, in its own ems, could be an exponent in the fraction.
func isScriptIn(at *glyph, bar box, distance float64) bool {
	return distance < 2 && at.left > bar.left+at.size/3
}

func largestSize(glyphs []*glyph) float64 {
	return slices.MaxFunc(glyphs, func(a, b *glyph) int { return cmp.Compare(a.size, b.size) }).size
}

// glyphOnAxis returns a glyph beside a bar, in the line that the fraction would be part of.
func (g *graphics) glyphOnAxis(bar box, size float64) *glyph {
	for at := range g.glyphsAt.touching(bar.grown(2.5 * size)) {
		height := (bar.centre().y - at.origin.y) / at.size
		if at.turns == 0 && !at.isHidden && at.size > 0.9*size && near(height, axisHeight, 0.13) {
			return at
		}
	}
	return nil
}

// isInSum reports whether a number has a label in its line or text just above it, as the last term of a sum has.
func (g *graphics) isInSum(number []*glyph) bool {
	place := extent(number)
	size := number[0].size
	y := place.centre().y
	level := box{g.bounds.left, y - size/4, g.bounds.right, y + size/4}
	hasLabel := g.glyphsAt.has(level, func(at *glyph) bool { return !at.isDigit() })
	return hasLabel || g.glyphsAt.has(box{place.left, y + size/2, place.right, y + 1.7*size}, (*glyph).isDigit)
}

// spellPart writes a numerator or denominator. It works on copies, since the glyphs may yet prove to be no fraction.
func (g *graphics) spellPart(glyphs []*glyph) string {
	copies := make([]*glyph, len(glyphs))
	for i, original := range glyphs {
		plain := *original
		plain.style = markdown.Style{}
		copies[i] = &plain
	}
	words := makeWords(copies, &index[box]{})
	findScripts(words, g.bounds)
	slices.SortStableFunc(words, func(a, b *word) int { return cmp.Compare(a.left, b.left) })
	part := phrase{words: words}
	part.spell(false)
	return strings.TrimSpace(inline(part.spans))
}

func bracketed(term string) string {
	if singleTerm.MatchString(term) {
		return term
	}
	return "(" + term + ")"
}

// readRoots puts each sign of a root on the line of what stands under its bar, since TeX hangs it from that bar.
func (g *graphics) readRoots() {
	hasMoved := false
	for _, sign := range g.glyphs {
		if sign.text != "√" || sign.turns != 0 {
			continue
		}
		corner := box{sign.right, sign.origin.y, sign.right, sign.origin.y + sign.size}
		for bar := range g.paths.touching(corner.grown(sign.size / 5)) {
			if bar.height() <= maxRuleWidth && near(bar.left, sign.right, sign.size/5) && g.readRoot(sign, bar.box) {
				g.explained[bar] = true
				hasMoved = true
				break
			}
		}
	}
	if hasMoved {
		g.glyphsAt = g.glyphIndex()
	}
}

func (g *graphics) readRoot(sign *glyph, bar box) (isRoot bool) {
	under := slices.Collect(g.glyphsAt.touching(box{bar.left, bar.bottom - sign.size, bar.right, bar.bottom}))
	if len(under) == 0 {
		return false
	}
	slices.SortFunc(under, func(a, b *glyph) int { return cmp.Compare(a.left, b.left) })
	first := under[0]
	last := under[len(under)-1]
	sign.origin.y = first.origin.y
	sign.bottom = first.bottom
	sign.top = first.top
	// A bracket after an exponent would be raised with it.
	if near(last.size, first.size, first.size/10) && !singleTerm.MatchString(plainText(under)) {
		sign.text += "("
		last.text += ")"
	}
	return true
}
