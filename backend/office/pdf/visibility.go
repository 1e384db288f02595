package pdf

import (
	"image"
	"math"
	"slices"
	"unicode"
)

const (
	// minGlyphSize is the smallest text that a person can make out, in points.
	minGlyphSize = 1.5
	// minContrast is the least difference, of 255, by which a letter shows.
	minContrast = 16
	// safeContrast is the difference in brightness from which text is taken to show without drawing the page.
	safeContrast = 64
	// maxRounds bounds how often a page is drawn to test texts that lie on each other.
	maxRounds = 6
)

// A visibility is what was found out about a page's text as a whole.
type visibility struct {
	hasHiddenText bool
	isRecognised  bool
}

// judgeVisibility marks the glyphs that nobody can see. Most text is plainly in sight. For the rest, the page is drawn
// with and without it: text that changes no pixel is hidden, whether by its colour, a cover, a clip or a layer.
func (p *page) judgeVisibility(textPage int, glyphs []*glyph, objects []*object, covers []box) visibility {
	backdrop := &index[*object]{page: p.bounds}
	for _, o := range objects {
		if o.kind != objectText && !isThin(o.box) {
			backdrop.add(o.box, o)
		}
	}
	for _, cover := range covers {
		backdrop.add(cover, &object{box: cover, kind: objectImage, order: len(objects)})
	}
	var doubtful []*object
	isDoubtful := map[*object]bool{}
	for _, g := range glyphs {
		g.isHidden = g.size < minGlyphSize || !p.bounds.holds(g.centre()) || g.object.run.isUnpainted
		if _, isJudged := isDoubtful[g.object]; !isJudged && !g.isHidden {
			isDoubtful[g.object] = p.mayBeHidden(g.object, backdrop)
			if isDoubtful[g.object] {
				doubtful = append(doubtful, g.object)
			}
		}
	}
	if len(doubtful) > 0 {
		p.hideWhatChangesNoPixel(textPage, glyphs, doubtful)
	}
	isHidden := func(g *glyph) bool { return g.isHidden }
	var found visibility
	if len(glyphs)-count(glyphs, isHidden) <= maxScannerGlyphs && pictureShare(objects, p.bounds) > 0.5 {
		for _, g := range glyphs {
			if g.isHidden && g.size >= minGlyphSize && p.bounds.holds(g.centre()) && belongsToScan(g, backdrop) {
				g.isHidden = false
				found.isRecognised = true
			}
		}
	}
	found.hasHiddenText = slices.ContainsFunc(glyphs, isHidden)
	return found
}

// belongsToScan reports whether a hidden glyph is what a scanner recognised: it lies unpainted on a picture or behind
// one, and no box was put over that place.
func belongsToScan(g *glyph, backdrop *index[*object]) bool {
	var top *object
	for o := range backdrop.touching(boxAround(g.centre(), g.centre())) {
		if (o.kind == objectImage || o.isFilled && o.colour.alpha == 255) && (top == nil || o.order > top.order) {
			top = o
		}
	}
	// An annotation that covers the place has no handle.
	if top == nil || top.kind != objectImage || top.handle == 0 {
		return false
	}
	return g.object.run.isUnpainted || top.order > g.object.order
}

// mayBeHidden reports whether only drawing the page can tell if a text object shows.
func (p *page) mayBeHidden(text *object, backdrop *index[*object]) bool {
	brightness := text.colour.brightness()
	if text.isNested || text.isOptional || brightness > 255-safeContrast {
		return true
	}
	mayHide := func(o *object) bool {
		switch {
		case o.kind != objectPath:
			return true
		case !o.isFilled:
			// A thick stroke covers too, but the inside of a frame does not.
			return o.order > text.order && len(o.parts) <= 1
		}
		return o.order > text.order || near(float64(o.colour.brightness()), float64(brightness), safeContrast)
	}
	return backdrop.has(text.box, mayHide) || p.mayBeClipped(text) || p.is("FPDFPageObj_HasTransparency", text.handle)
}

// mayBeClipped reports whether an object has any other clip than rectangles around it.
func (p *page) mayBeClipped(o *object) bool {
	clip := p.call("FPDFPageObj_GetClipPath", o.handle)
	for path := range p.call("FPDFClipPath_CountPaths", clip) {
		total := p.call("FPDFClipPath_CountPathSegments", clip, path)
		if total < 4 || total > 5 {
			return true
		}
		var corners [4]point
		for i := range corners {
			p.call("FPDFPathSegment_GetPoint", p.call("FPDFClipPath_GetPathSegment", clip, path, i), p.out, p.out+4)
			corners[i] = point{p.outFloat(0), p.outFloat(1)}
		}
		// The diagonals of an upright rectangle span the same box. A clip may shave a letter without hiding it.
		inside := boxAround(corners[0], corners[2]).intersection(boxAround(corners[1], corners[3]))
		if !inside.contains(o.grown(-min(o.width(), o.height()) / 5)) {
			return true
		}
	}
	return false
}

func (p *page) hideWhatChangesNoPixel(textPage int, glyphs []*glyph, doubtful []*object) {
	scale := min(1.5, picturePixels/p.longerSide())
	toPixels := func(b box) image.Rectangle {
		return image.Rect(
			int((b.left-p.bounds.left)*scale),
			int((p.bounds.top-b.top)*scale),
			int(math.Ceil((b.right-p.bounds.left)*scale)),
			int(math.Ceil((p.bounds.top-b.bottom)*scale)),
		)
	}
	v := view{size: p.pixels(scale), turns: -p.rotation & 3}
	for _, o := range doubtful {
		v.part = v.part.Union(toPixels(o.grown(1)))
	}
	v.part = v.part.Intersect(image.Rectangle{Max: v.size})
	if v.part.Empty() {
		return
	}
	with := p.render(v)
	for _, round := range p.apartFromEachOther(doubtful) {
		for o := range round {
			p.call("FPDFPageObj_SetIsActive", o.handle, 0)
		}
		without := p.render(v)
		for o := range round {
			p.call("FPDFPageObj_SetIsActive", o.handle, 1)
		}
		for _, g := range glyphs {
			if !round[g.object] || g.isHidden {
				continue
			}
			p.call("FPDFText_GetCharBox", textPage, g.index, p.out, p.out+8, p.out+16, p.out+24)
			ink := box{left: p.outDouble(0), right: p.outDouble(1), bottom: p.outDouble(2), top: p.outDouble(3)}
			if g.object.isReplaced {
				ink = g.object.box
			}
			// A glyph without ink is one whose font PDFium lacks, so drawing tells nothing of it.
			if min(ink.width(), ink.height()) < 0.02 {
				g.isHidden = g.object.colour.isPaper()
				continue
			}
			g.isHidden = !differ(with, without, toPixels(ink), neededContrast(g, scale))
		}
	}
}

// neededContrast is lower for a glyph that fills only a part of a pixel, such as a decimal point.
func neededContrast(g *glyph, scale float64) int {
	if r := g.firstRune(); g.size*scale < 8 || !unicode.IsLetter(r) && !unicode.IsDigit(r) {
		return minContrast / 4
	}
	return minContrast
}

// apartFromEachOther sorts objects into rounds in which none lies on another, so that a change of pixels has one cause.
func (p *page) apartFromEachOther(objects []*object) (rounds []map[*object]bool) {
	var places []*index[*object]
	for _, o := range objects {
		core := o.grown(-min(o.width(), o.height()) / 5)
		round := slices.IndexFunc(places, func(taken *index[*object]) bool { return !taken.hasAny(core) })
		if round < 0 {
			if len(rounds) < maxRounds {
				rounds = append(rounds, map[*object]bool{})
				places = append(places, &index[*object]{page: p.bounds})
			}
			round = len(rounds) - 1
		}
		rounds[round][o] = true
		places[round].add(core, o)
	}
	return rounds
}

// differ reports whether a pixel in a place differs between two pictures of one size.
func differ(a, b *image.RGBA, place image.Rectangle, contrast int) bool {
	place = place.Intersect(a.Rect)
	for y := place.Min.Y; y < place.Max.Y; y++ {
		for i := a.PixOffset(place.Min.X, y); i < a.PixOffset(place.Max.X, y); i++ {
			if int(max(a.Pix[i], b.Pix[i])-min(a.Pix[i], b.Pix[i])) >= contrast {
				return true
			}
		}
	}
	return false
}
