package word

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"gander/backend/office/markdown"
	"gander/backend/office/ooxml"
)

// isHidden reports whether a run is marked as hidden, or is too small or narrow to be seen.
func isHidden(properties runProperties) bool {
	const (
		largestUnseenPoints  = 1
		largestUnseenPercent = 5
	)
	isVanished := properties.toggle("vanish") || properties.stated("vanish") == nil && properties.get("vanish").IsOn()
	return isVanished ||
		points(properties.get("sz"), 12) <= largestUnseenPoints ||
		properties.get("w").IntAttr("val", 100) <= largestUnseenPercent
}

// points reads a size, which is in half points unless it ends in "pt".
func points(size *ooxml.Element, fallback float64) float64 {
	digits, isPoints := strings.CutSuffix(size.Val(), "pt")
	if digits == "" {
		return fallback
	}
	number, err := strconv.ParseFloat(digits, 64)
	switch {
	case err != nil:
		return fallback
	case isPoints:
		return number
	}
	return number / 2
}

// styleOf returns all of a run's style but its colours.
func (r *reader) styleOf(properties runProperties) markdown.Style {
	// Text is often moved by a point or so only to line it up with a symbol.
	const leastShift = 2
	field := r.openField()
	style := markdown.Style{
		Added:   r.scope.added,
		Removed: r.scope.removed,
		Field:   cmp.Or(r.scope.field, field.label),
		Link:    cmp.Or(r.scope.link, field.link),
		Struck:  properties.toggle("strike") || properties.get("dstrike").IsOn(),
	}
	alignment := properties.get("vertAlign").Val()
	shift := points(properties.stated("position"), 0)
	style.Raised = alignment == "superscript" || alignment != "subscript" && shift >= leastShift
	style.Lowered = alignment == "subscript" || !style.Raised && shift <= -leastShift

	bold, italic := "b", "i"
	if properties.get("rtl").IsOn() || properties.get("cs").IsOn() {
		bold, italic = "bCs", "iCs"
	}
	isDrawn := func(name string) bool {
		return cmp.Or(properties.get(name).Val(), "none") != "none" && properties.get(name).Val() != "nil"
	}
	style.Bold = properties.toggle(bold)
	style.Italic = properties.toggle(italic)
	style.Capitals = properties.toggle("caps") || properties.toggle("smallCaps")
	// East Asian text has dots where other text is underlined.
	style.Underlined = style.Link == "" && isDrawn("u") || isDrawn("em")
	style.Boxed = isDrawn("bdr")
	return style
}

// runColours holds the colours of a run's letters, and of what is behind them.
type runColours struct {
	// ink is not known if Word chooses it, so that it can be seen.
	ink markdown.Colour
	// marker is the highlight or the shading of the run or its paragraph, and paper is what lies directly behind it.
	marker, paper markdown.Colour
	// isDesign is set if the ink comes from the style of a table.
	isDesign bool
	// isClear is set if the letters have no fill and no outline.
	isClear bool
}

func (r *reader) coloursOf(p *paragraph, properties runProperties) runColours {
	highlight := ooxml.NamedColour(properties.get("highlight").Val())
	colours := runColours{
		ink:    r.inkOf(properties),
		marker: cmp.Or(highlight, shading(properties.get("shd"))),
	}
	colours.paper = cmp.Or(colours.marker, p.shade, r.scope.paper)
	colours.isDesign = properties.stated("color") == nil && firstOf(properties.table, "color") != nil
	// Word turns automatic text white on dark shading, but not on a dark highlight.
	if highlight.Known {
		colours.ink = cmp.Or(colours.ink, markdown.Black)
	}
	// Grey behind a whole paragraph is the usual look of a quotation or of code.
	if !p.isHeading && p.shade.Name() != "grey" {
		colours.marker = cmp.Or(colours.marker, p.shade)
	}
	hasOutline := properties.get("textOutline").Child("solidFill") != nil
	colours.isClear = properties.get("textFill").Child("noFill") != nil && !hasOutline
	return colours
}

// inkOf returns the colour of a run's letters. Letters with an outline or a shadow show on any paper.
func (r *reader) inkOf(properties runProperties) markdown.Colour {
	colour := properties.get("color")
	ink := markdown.ParseColour(colour.Val())
	// A theme's colour wins over the saved copy, which is right only if Word itself has written it.
	if name := colour.Attr("themeColor"); name != "" && colour.Attr("themeShade")+colour.Attr("themeTint") == "" {
		ink = cmp.Or(r.theme.SchemeColour(name), ink)
	}
	if ink.Name() != "white" {
		return ink
	}
	hasEdge := slices.ContainsFunc([]string{"outline", "shadow", "emboss", "imprint"}, func(name string) bool {
		effect := properties.get(name)
		// Newer files have an element of the same name with a colour in it, and with no offset if it is switched off.
		return effect.IsOn() && effect.Attr("dist") != "0"
	})
	if hasEdge || properties.get("textOutline").Child("solidFill") != nil {
		return markdown.Colour{}
	}
	return ink
}

// applyColours marks the colours that set a span apart, and reports whether the span can be seen.
func (r *reader) applyColours(p *paragraph, span *markdown.Span, colours runColours) (isVisible bool) {
	const blackedOut = "[Blacked out]"
	if colours.isClear || colours.ink.Resembles(colours.paper) {
		if r.scope.mayBeCovered && !colours.isClear && !colours.marker.Known && !p.shade.Known {
			span.Field = markdown.PerhapsUnseen
			return true
		}
		r.hasHidden = true
		isRepeat := len(p.spans) > 0 && p.spans[len(p.spans)-1].Text == blackedOut
		if colours.marker.Name() == "black" && !isRepeat {
			r.addMark(p, blackedOut)
		}
		return false
	}
	if marker := colours.marker; marker.Name() != "white" && !marker.Resembles(r.scope.paper) {
		span.Highlight = marker.Name()
	}
	// White that can be seen is only the ink that suits a dark background.
	ink := cmp.Or(colours.ink.Name(), "black")
	if ink == "white" || span.Link != "" || span.Field != "" || colours.isDesign || r.selection.TextOnly {
		return true
	}
	if !p.isHeading {
		r.colourLengths[ink] += len(span.Text)
	}
	if ink != r.mainColour {
		span.Colour = ink
	}
	return true
}

// shading returns the colour of a shd element: its fill, mixed with as much of its pattern's colour as that covers.
func shading(e *ooxml.Element) markdown.Colour {
	fill := markdown.ParseColour(e.Attr("fill"))
	percent := 0
	switch pattern := e.Val(); pattern {
	case "nil":
		return markdown.Colour{}
	case "", "clear":
		return fill
	case "solid":
		percent = 100
	default:
		// Stripes and crosses cover about a quarter.
		percent = 25
		if number, err := strconv.Atoi(strings.TrimPrefix(pattern, "pct")); err == nil {
			percent = min(max(number, 0), 100)
		}
	}
	under := cmp.Or(fill, markdown.White)
	over := cmp.Or(markdown.ParseColour(e.Attr("color")), markdown.Black)
	mix := func(a, b uint8) uint8 { return uint8((int(a)*(100-percent) + int(b)*percent) / 100) }
	return markdown.Colour{R: mix(under.R, over.R), G: mix(under.G, over.G), B: mix(under.B, over.B), Known: true}
}
