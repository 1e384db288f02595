package ooxml

import (
	"cmp"
	"math"
	"strconv"
	"strings"

	"gander/backend/office/markdown"
)

// A Theme gives the colours that drawings name, such as "accent1" and "bg1".
type Theme struct {
	// Root is the top element of the theme's part.
	Root *Element
	// Mapping is the clrMap element of a slide's master. Without one, text is dark and the background is light.
	Mapping *Element
}

var (
	usualMapping = map[string]string{
		"tx1": "dk1", "tx2": "dk2", "bg1": "lt1", "bg2": "lt2",
		"text1": "dk1", "text2": "dk2", "background1": "lt1", "background2": "lt2",
	}
	namedColours = map[string]string{
		"black":       "000000",
		"white":       "FFFFFF",
		"red":         "FF0000",
		"green":       "008000",
		"lime":        "00FF00",
		"blue":        "0000FF",
		"yellow":      "FFFF00",
		"cyan":        "00FFFF",
		"magenta":     "FF00FF",
		"gray":        "808080",
		"silver":      "C0C0C0",
		"lightGray":   "C0C0C0",
		"darkGray":    "808080",
		"darkRed":     "800000",
		"darkGreen":   "008000",
		"darkBlue":    "000080",
		"darkYellow":  "806000",
		"darkCyan":    "008080",
		"darkMagenta": "800080",
		"window":      "FFFFFF",
		"windowText":  "000000",
	}
)

// NamedColour reads a colour that is given by a name such as "darkRed", or as six hexadecimal digits.
func NamedColour(name string) markdown.Colour {
	return markdown.ParseColour(cmp.Or(namedColours[name], name))
}

// Colour returns the colour that an element such as solidFill holds.
func (t Theme) Colour(holder *Element) markdown.Colour {
	if e := holder.Child("schemeClr"); e != nil {
		return adjust(t.SchemeColour(e.Val()), e)
	}
	e := holder.First("srgbClr", "sysClr", "prstClr")
	return adjust(literalColour(e), e)
}

// SchemeColour returns the colour of a name such as "accent1".
func (t Theme) SchemeColour(name string) markdown.Colour {
	name = cmp.Or(t.Mapping.Attr(name), usualMapping[name], name)
	return literalColour(t.Root.Child("themeElements", "clrScheme", name).First("srgbClr", "sysClr", "prstClr"))
}

func literalColour(e *Element) markdown.Colour {
	return NamedColour(cmp.Or(e.Attr("lastClr"), e.Val()))
}

// adjust lightens or darkens a colour as the children of its element say. It comes close enough to name the colour.
func adjust(colour markdown.Colour, e *Element) markdown.Colour {
	amount := func(name string, fallback float64) float64 { return fraction(e.Child(name).Val(), fallback) }
	tint := amount("tint", 1)
	scale := amount("lumMod", 1) * amount("shade", 1) * tint
	offset := amount("lumOff", 0) + 1 - tint
	for _, channel := range []*uint8{&colour.R, &colour.G, &colour.B} {
		*channel = uint8(math.Round(min(max(float64(*channel)*scale+255*offset, 0), 255)))
	}
	if !colour.Known {
		return markdown.Colour{}
	}
	return colour
}

// fraction reads a percentage, which Strict files write as "50%" and others as "50000".
func fraction(written string, fallback float64) float64 {
	digits, hasSign := strings.CutSuffix(written, "%")
	number, err := strconv.ParseFloat(digits, 64)
	switch {
	case err != nil:
		return fallback
	case hasSign:
		return number / 100
	}
	return number / 100_000
}

// A Fill is what a shape, a cell or a letter is painted with.
type Fill struct {
	// Stated is false if the properties say nothing of a fill, so that it is inherited.
	Stated bool
	// Clear is set if what lies behind shows through in full.
	Clear bool
	// Colour is not known for a picture, a pattern, a gradient or a translucent fill.
	Colour markdown.Colour
}

// Fill returns the fill that properties such as spPr, tcPr or rPr state.
func (t Theme) Fill(properties *Element) Fill {
	e := properties.First("noFill", "solidFill", "gradFill", "blipFill", "pattFill", "grpFill")
	if e == nil {
		return Fill{}
	}
	opacity := fraction(e.Find("alpha").Val(), 1)
	switch {
	case e.Name == "noFill" || e.Name == "solidFill" && opacity < 0.03:
		return Fill{Stated: true, Clear: true}
	case e.Name == "solidFill" && opacity > 0.5:
		return Fill{Stated: true, Colour: t.Colour(e)}
	}
	return Fill{Stated: true}
}

// ShapeFill returns the fill of a shape, from its own properties or else from its style.
func (t Theme) ShapeFill(shape *Element) Fill {
	fill := t.Fill(shape.Child("spPr"))
	reference := shape.Child("style", "fillRef")
	if !fill.Stated && reference.IntAttr("idx", 0) > 0 {
		return Fill{Stated: true, Colour: t.Colour(reference)}
	}
	return fill
}
