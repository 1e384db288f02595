package webpage

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/JohannesKaufmann/dom"
	"golang.org/x/image/colornames"
	"golang.org/x/net/html"

	"gander/backend/office/markdown"
)

var rgbFunction = regexp.MustCompile(`^rgba?\(\s*(\d+)[\s,]+(\d+)[\s,]+(\d+)[\s,/]*([\d.]*)`)

// parseColour reads a colour of CSS that is a name, hexadecimal or rgb(), and stands first in a value.
func parseColour(value string) markdown.Colour {
	value = strings.ToLower(strings.TrimSpace(value))
	if found := rgbFunction.FindStringSubmatch(value); found != nil {
		if opacity, err := strconv.ParseFloat(found[4], 64); err == nil && opacity == 0 {
			return markdown.Colour{}
		}
		channel := func(digits string) uint8 {
			// A number that is too large gives the largest, as in a browser.
			number, _ := strconv.ParseUint(digits, 10, 8)
			return uint8(number)
		}
		return markdown.Colour{R: channel(found[1]), G: channel(found[2]), B: channel(found[3]), Known: true}
	}
	word, _, _ := strings.Cut(value, " ")
	if named, isNamed := colornames.Map[word]; isNamed {
		return markdown.Colour{R: named.R, G: named.G, B: named.B, Known: true}
	}
	digits := strings.TrimPrefix(word, "#")
	if len(digits) == 3 {
		digits = string([]byte{digits[0], digits[0], digits[1], digits[1], digits[2], digits[2]})
	}
	return markdown.ParseColour(digits)
}

// ownColour returns the name of the colour that an element's own style gives to a property, or else an attribute does.
func ownColour(element *html.Node, attributeName string, properties ...string) string {
	value := attribute(element, attributeName)
	for declaration := range strings.SplitSeq(strings.ToLower(attribute(element, "style")), ";") {
		property, setting, _ := strings.Cut(declaration, ":")
		if slices.Contains(properties, strings.TrimSpace(property)) {
			value, _, _ = strings.Cut(setting, "!")
		}
	}
	return parseColour(value).Name()
}

func background(element *html.Node) string {
	return ownColour(element, "bgcolor", "background", "background-color")
}

// hue returns "" for black, grey and white, which most pages use for their design.
func hue(colour string) string {
	if colour == "black" || colour == "grey" || colour == "white" {
		return ""
	}
	return colour
}

// shade returns the colour that a cell or its row is filled with.
func shade(cell *html.Node) string { return hue(cmp.Or(background(cell), background(cell.Parent))) }

// A stretch is nodes that follow each other within one parent and one line, and whose text has one colour.
type stretch struct {
	first, last         *html.Node
	firstText, lastText *html.Node
	colour              string
	length              int
}

// markColours marks the text whose colour is not that of most of the page.
func markColours(top *html.Node) {
	var all stretches
	all.find(top, "", false)
	lengths := map[string]int{}
	for _, s := range all {
		lengths[s.colour] += s.length
	}
	usual := markdown.MainColour(lengths)
	for _, s := range all {
		if s.colour != "" && s.colour != usual {
			s.mark()
		}
	}
}

type stretches []stretch

var (
	// designed lists the elements whose colours are a part of their usual look.
	designed = strings.Fields("a button h1 h2 h3 h4 h5 h6 pre code svg")
	// unread lists the elements whose text is no part of the page.
	unread = strings.Fields("head style script noscript")
)

// find gathers the stretches within a node. If the node is all one stretch, it returns that instead, since its
// neighbours may continue it. The stretch of a node with no text has no length.
func (all *stretches) find(node *html.Node, colour string, isDesigned bool) (_ stretch, isWhole bool) {
	if node.Type == html.TextNode {
		return stretch{firstText: node, lastText: node, colour: colour, length: len(strings.TrimSpace(node.Data))}, true
	}
	if node.Type == html.CommentNode || slices.Contains(unread, node.Data) {
		return stretch{}, true
	}
	isDesigned = isDesigned || slices.Contains(designed, node.Data)
	colour = hue(cmp.Or(ownColour(node, "color", "color"), colour))
	if isDesigned {
		colour = ""
	}
	isWhole = dom.NameIsInlineNode(node.Data) || node.Data == "font" || node.Data == "strike"
	var open stretch
	end := func() {
		if open.length > 0 {
			*all = append(*all, open)
		}
		open, isWhole = stretch{}, false
	}
	for child := range node.ChildNodes() {
		next, isChildWhole := all.find(child, colour, isDesigned)
		if !isChildWhole || open.length > 0 && next.length > 0 && next.colour != open.colour {
			end()
		}
		if next.length == 0 {
			continue
		}
		if open.length == 0 {
			open = stretch{first: child, firstText: next.firstText, colour: next.colour}
		}
		open.last, open.lastText = child, next.lastText
		open.length += next.length
	}
	if !isWhole {
		end()
	}
	return open, isWhole
}

// mark puts the mark around a stretch, and moves the spaces at its ends outside.
func (s stretch) mark() {
	opening, closing := "[In "+s.colour+": ", "]"
	if trimmed := strings.TrimLeftFunc(s.firstText.Data, unicode.IsSpace); trimmed != s.firstText.Data {
		s.firstText.Data, opening = trimmed, " "+opening
	}
	if trimmed := strings.TrimRightFunc(s.lastText.Data, unicode.IsSpace); trimmed != s.lastText.Data {
		s.lastText.Data, closing = trimmed, closing+" "
	}
	s.first.Parent.InsertBefore(textNode(opening), s.first)
	s.last.Parent.InsertBefore(textNode(closing), s.last.NextSibling)
}
