package markdown

import (
	"encoding/hex"
	"math"
)

// A Colour is that of text, or of what lies behind it. The zero value is a colour that is not known.
type Colour struct {
	R, G, B uint8
	Known   bool
}

// These are the colours of ordinary ink and paper.
var (
	Black = Colour{Known: true}
	White = Colour{R: 255, G: 255, B: 255, Known: true}
)

// ParseColour reads six hexadecimal digits, such as "FF0000". Anything else is a colour that is not known.
func ParseColour(digits string) Colour {
	channels, err := hex.DecodeString(digits)
	if err != nil || len(channels) != 3 {
		return Colour{}
	}
	return Colour{R: channels[0], G: channels[1], B: channels[2], Known: true}
}

// Resembles reports whether text in one colour cannot be seen on the other.
func (c Colour) Resembles(other Colour) bool {
	const leastVisible = 12
	isNear := func(a, b uint8) bool { return max(a, b)-min(a, b) < leastVisible }
	return c.Known && other.Known && isNear(c.R, other.R) && isNear(c.G, other.G) && isNear(c.B, other.B)
}

// hues gives each name with the angle on the colour wheel at which it ends.
var hues = []struct {
	name string
	end  float64
}{
	{"red", 15}, {"orange", 42}, {"yellow", 70}, {"green", 165}, {"turquoise", 185}, {"blue", 255},
	{"purple", 295}, {"pink", 340}, {"red", 360},
}

// Name returns the everyday word for a colour, such as "red" or "grey". It is empty if the colour is not known.
func (c Colour) Name() string {
	high := max(c.R, c.G, c.B)
	spread := high - min(c.R, c.G, c.B)
	// A pale tint shows its hue at a smaller spread than a dark colour does.
	hasHue := spread >= 48 || high >= 200 && spread >= 14
	switch {
	case !c.Known:
		return ""
	case c.Resembles(White):
		return "white"
	case !hasHue && high < 112:
		return "black"
	case !hasHue:
		return "grey"
	}
	angle := c.hue(float64(high), float64(spread))
	for _, hue := range hues {
		if angle < hue.end {
			return hue.name
		}
	}
	return ""
}

// hue returns the angle on the colour wheel, from 0 up to 360.
func (c Colour) hue(high, spread float64) float64 {
	r := float64(c.R)
	g := float64(c.G)
	b := float64(c.B)
	switch high {
	case r:
		return math.Mod((g-b)/spread+6, 6) * 60
	case g:
		return ((b-r)/spread + 2) * 60
	}
	return ((r-g)/spread + 4) * 60
}

// MainColour returns the colour that need not be marked, given how many bytes of text have each: that of most of the
// text, or else black. In a very short text, a few coloured words may be the most, and still are what stands out.
func MainColour(lengths map[string]int) string {
	const leastLength = 100
	total := 0
	for _, length := range lengths {
		total += length
	}
	for name, length := range lengths {
		if length >= leastLength && 2*length > total {
			return name
		}
	}
	return "black"
}
