package docread

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/JohannesKaufmann/dom"
	"github.com/JohannesKaufmann/html-to-markdown/v2/converter"
	"github.com/JohannesKaufmann/html-to-markdown/v2/plugin/base"
	"github.com/JohannesKaufmann/html-to-markdown/v2/plugin/commonmark"
	"github.com/JohannesKaufmann/html-to-markdown/v2/plugin/strikethrough"
	"github.com/JohannesKaufmann/html-to-markdown/v2/plugin/table"
	"github.com/andybalholm/cascadia"
	"golang.org/x/net/html"
	"golang.org/x/net/html/charset"

	"gander/backend/office/markdown"
	"gander/backend/office/reading"
)

// Each rule is tried on each element.
const maxHidingRules = 500

// declaredText prefers the encoding that a page declares to a guess.
func declaredText(file source) string {
	if form, name, _ := charset.DetermineEncoding(
		file.data,
		"",
	); file.text.Guessed != "" && name != "utf-8" &&
		name != "windows-1252" {
		if decoded, err := form.NewDecoder().Bytes(file.data); err == nil {
			return string(decoded)
		}
	}
	return file.text.Text
}

func readHTML(ctx context.Context, page string) (string, error) {
	top, err := html.Parse(strings.NewReader(page))
	if err != nil { // the parser takes anything but too deep a nesting
		return "", fmt.Errorf("%w: %w", reading.ErrTooLarge, err)
	}
	remark := ""
	if removeHidden(top) {
		remark = markdown.Remarks(markdown.HiddenRemark)
	}
	for _, node := range slices.Collect(top.Descendants()) {
		// A picture's address can be the picture itself, at great length.
		if node.Type == html.ElementNode && node.Data == "img" {
			if alt := dom.GetAttributeOr(node, "alt", ""); alt != "" {
				node.Parent.InsertBefore(&html.Node{Type: html.TextNode, Data: markdown.PictureMark(alt)}, node)
			}
			dom.RemoveNode(node)
		}
	}
	converted, err := converter.NewConverter(
		converter.WithEscapeMode(converter.EscapeModeDisabled),
		converter.WithPlugins(
			base.NewBasePlugin(),
			commonmark.NewCommonmarkPlugin(commonmark.WithListEndComment(false)),
			strikethrough.NewStrikethroughPlugin(),
			table.NewTablePlugin(
				table.WithHeaderPromotion(true),
				table.WithSkipEmptyRows(true),
				table.WithNewlineBehavior(
					table.NewlineBehaviorPreserve,
				),
				table.WithCellPaddingBehavior(table.CellPaddingBehaviorNone),
			),
		),
	).ConvertNode(spaceCells(top), converter.WithContext(ctx))
	return markdown.JoinBlocks(remark, string(converted)), err
}

// spaceCells keeps the cells of a table that is only a layout from running together, and bounds the spans that the converter fills.
func spaceCells(top *html.Node) *html.Node {
	for _, cell := range slices.Collect(top.Descendants()) {
		if cell.Type == html.ElementNode && (cell.Data == "td" || cell.Data == "th") {
			cell.AppendChild(&html.Node{Type: html.TextNode, Data: " "})
			cell.Attr = slices.DeleteFunc(
				cell.Attr,
				func(a html.Attribute) bool { return strings.HasSuffix(a.Key, "span") && len(a.Val) > 2 },
			)
		}
	}
	return top
}

// removeHidden takes out what the page's own styles hide, and reports whether that had any text.
func removeHidden(top *html.Node) (hadText bool) {
	nodes := slices.Collect(top.Descendants())
	var rules []cascadia.Sel
	for _, node := range nodes {
		if node.Type == html.ElementNode && node.Data == "style" &&
			!strings.Contains(dom.GetAttributeOr(node, "media", ""), "print") {
			rules = append(rules, hidingRules(dom.CollectText(node))...)
		}
	}
	rules = rules[:min(len(rules), maxHidingRules)]
	var hidden []*html.Node
	for _, node := range nodes {
		if node.Type != html.ElementNode || node.Data == "html" ||
			node.Data == "body" { // pages hide those until a script has run
			continue
		}
		_, marked := dom.GetAttribute(node, "hidden")
		if marked || node.Data == "template" ||
			hides(dom.GetAttributeOr(node, "style", ""), dom.FirstChildElement(node) == nil) ||
			slices.ContainsFunc(rules, func(rule cascadia.Sel) bool { return rule.Match(node) }) {
			hidden = append(hidden, node)
		}
	}
	for _, node := range hidden {
		hadText = hadText || strings.TrimSpace(dom.CollectText(node)) != ""
		dom.RemoveNode(node)
	}
	return hadText
}

// hidingRules passes over what is inside @media, which holds for some screens only.
func hidingRules(sheet string) (rules []cascadia.Sel) {
	depth := 0
	for piece := range strings.SplitSeq(sheet, "}") {
		selector, style, _ := strings.Cut(piece, "{")
		if opened := strings.Count(piece, "{"); depth == 0 && opened == 1 && hides(style, false) {
			group, _ := cascadia.ParseGroup(
				strings.TrimSpace(selector[strings.LastIndex(selector, ";")+1:]),
			) // a browser drops a bad rule too
			rules = append(rules, group...)
		} else {
			depth = max(depth+opened-1, 0)
		}
	}
	return rules
}

// hides takes a font of no size as hidden only in a leaf, since layouts set that around text that has its own.
func hides(style string, isLeaf bool) bool {
	for declaration := range strings.SplitSeq(strings.ToLower(strings.Join(strings.Fields(style), "")), ";") {
		switch strings.TrimSuffix(declaration, "!important") {
		case "display:none", "visibility:hidden", "visibility:collapse", "opacity:0":
			return true
		case "font-size:0", "font-size:0px", "font-size:0pt", "font-size:1px", "color:transparent":
			if isLeaf {
				return true
			}
		}
	}
	return false
}
