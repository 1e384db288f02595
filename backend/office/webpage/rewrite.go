package webpage

import (
	"cmp"
	"context"
	"encoding/base64"
	"slices"
	"strconv"
	"strings"

	"github.com/JohannesKaufmann/dom"
	"golang.org/x/net/html"

	"gander/backend/office/markdown"
	"gander/backend/office/richtext"
)

// rewrite takes out what is hidden, and puts in text what the converter would drop.
func (p Page) rewrite(ctx context.Context, top *html.Node) error {
	elements := elementsIn(top)
	sheet := styleSheetOf(elements, p.linkedStyles(elements))
	looks := map[*html.Node]look{}
	for _, element := range elements {
		if err := ctx.Err(); err != nil {
			return err
		}
		if l := sheet.lookOf(element); l.isHidden {
			p.removeHidden(element)
		} else if l != (look{}) {
			looks[element] = l
		}
	}
	for _, element := range elementsIn(top) {
		p.rewriteElement(element)
		markLook(element, looks[element])
	}
	if !p.IsPlain {
		markColours(top)
	}
	return nil
}

func (p Page) linkedStyles(elements []*html.Node) (sources []string) {
	for _, element := range elements {
		if p.Open == nil || element.Data != "link" || attribute(element, "rel") != "stylesheet" {
			continue
		}
		if _, load := p.Open(attribute(element, "href")); load != nil {
			// A browser shows a page without a style sheet that it cannot load.
			source, _ := load()
			sources = append(sources, string(source))
		}
	}
	return sources
}

func (p Page) removeHidden(element *html.Node) {
	if strings.TrimSpace(dom.CollectText(element)) != "" {
		p.Document.Remark(markdown.HiddenRemark)
	}
	dom.RemoveNode(element)
}

func textNode(text string) *html.Node { return &html.Node{Type: html.TextNode, Data: text} }

// replace makes an element one that holds only a text.
func replace(element *html.Node, text string) {
	for element.FirstChild != nil {
		element.RemoveChild(element.FirstChild)
	}
	element.Data = "span"
	element.AppendChild(textNode(text))
}

// surround puts signs around an element's content, unless it has no text.
func surround(element *html.Node, opening, closing string) {
	if strings.TrimSpace(dom.CollectText(element)) != "" {
		element.InsertBefore(textNode(opening), element.FirstChild)
		element.AppendChild(textNode(closing))
	}
}

func markLook(element *html.Node, l look) {
	if l.listType != "" {
		// A style wins over the attribute, and the first attribute of a name counts.
		element.Attr = slices.Insert(element.Attr, 0, html.Attribute{Key: "type", Val: l.listType})
	}
	switch {
	case l.isRaised:
		surround(element, "^", "^")
	case l.isLowered:
		surround(element, "~", "~")
	}
	if !l.isStruck || slices.Contains([]string{"s", "del", "strike"}, element.Data) {
		return
	}
	// The signs go around each text, since the element may be a row or a list.
	for node := range element.Descendants() {
		words := strings.TrimSpace(node.Data)
		if node.Type == html.TextNode && words != "" && !strings.HasPrefix(words, "~~") {
			node.Data = strings.Replace(node.Data, words, "~~"+words+"~~", 1)
		}
	}
}

func (p Page) rewriteElement(element *html.Node) {
	switch element.Data {
	case "img", "image":
		replace(element, p.picture(element))
	case "input":
		replace(element, inputValue(element))
	case "textarea":
		replace(element, field(dom.CollectText(element)))
	case "select":
		replace(element, richtext.Chosen(chosenOptions(element)...))
	case "progress", "meter":
		replace(element, field(attribute(element, "value")+" of "+cmp.Or(attribute(element, "max"), "1")))
	case "iframe", "frame", "embed", "video", "audio", "canvas":
		replace(element, markdown.Mark("Embedded content, not shown", attribute(element, "title")))
	case "datalist", "rp", "annotation", "annotation-xml":
		replace(element, "")
	case "ins":
		surround(element, "[Inserted: ", "]")
	case "mark":
		surround(element, "[Highlighted: ", "]")
	case "span", "font":
		if !p.IsPlain && background(element) == "yellow" {
			surround(element, "[Highlighted: ", "]")
		}
	case "rt":
		surround(element, "(", ")")
	case "math":
		surround(element, "[Equation: ", "]")
	case "msup", "msub", "mfrac", "msqrt", "mroot", "msubsup":
		markOperands(element)
	case "b", "strong", "i", "em":
		if p.IsPlain {
			element.Data = "span"
		}
	}
}

// operators gives what stands before each operand of an element of MathML.
var operators = map[string][]string{
	"msup": {"", "^"}, "msub": {"", "_"}, "msubsup": {"", "_", "^"}, "mfrac": {"", "/"}, "mroot": {"√", " of degree "},
}

func markOperands(element *html.Node) {
	if element.Data == "msqrt" {
		surround(element, "√(", ")")
	}
	signs := operators[element.Data]
	for i, operand := range dom.AllChildElements(element) {
		if i < len(signs) {
			element.InsertBefore(textNode(signs[i]), operand)
		}
		if i < len(signs) && dom.FirstChildElement(operand) != nil {
			surround(operand, "(", ")")
		}
	}
}

// picture returns a picture's mark. It is empty for one that only decorates, keeps a space or counts readers.
func (p Page) picture(element *html.Node) string {
	const largestSpacer = 3
	description := attribute(element, "alt")
	address := cmp.Or(attribute(element, "src"), attribute(element, "href"))
	if _, digits, isWithin := strings.Cut(address, ";base64,"); isWithin && strings.HasPrefix(address, "data:") {
		return p.Document.Picture(address, description, func() ([]byte, error) {
			return base64.StdEncoding.DecodeString(strings.Join(strings.Fields(digits), ""))
		})
	}
	if p.Open != nil {
		if name, load := p.Open(address); load != nil {
			return p.Document.Picture(name, description, load)
		}
	}
	isThin := func(side string) bool {
		size, err := strconv.Atoi(attribute(element, side))
		return err == nil && size <= largestSpacer
	}
	if description == "" && (has(element, "alt") || isThin("width") || isThin("height")) {
		return ""
	}
	return markdown.PictureMark(description)
}

func field(value string) string {
	if strings.TrimSpace(value) == "" {
		return "[Empty field]"
	}
	return markdown.Mark("Field", value)
}

// inputValue returns what an input shows. A password is never shown.
func inputValue(input *html.Node) string {
	switch strings.ToLower(attribute(input, "type")) {
	case "checkbox":
		return markdown.Box(has(input, "checked"))
	case "radio":
		return markdown.RadioButton(has(input, "checked"))
	case "hidden":
		return ""
	case "password":
		return "[Password field]"
	case "submit", "reset", "button", "image":
		return markdown.Mark("Button", cmp.Or(attribute(input, "value"), attribute(input, "alt")))
	}
	return field(attribute(input, "value"))
}

// chosenOptions returns the selected options. A list that allows only one shows its first if none is.
func chosenOptions(list *html.Node) (chosen []string) {
	options := slices.DeleteFunc(elementsIn(list), func(element *html.Node) bool { return element.Data != "option" })
	label := func(option *html.Node) string {
		return markdown.OneLine(cmp.Or(attribute(option, "label"), dom.CollectText(option)))
	}
	for _, option := range options {
		if has(option, "selected") {
			chosen = append(chosen, label(option))
		}
	}
	if len(chosen) == 0 && len(options) > 0 && !has(list, "multiple") {
		return []string{label(options[0])}
	}
	return chosen
}
