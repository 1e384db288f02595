package webpage

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/JohannesKaufmann/dom"
	"github.com/andybalholm/cascadia"
	"golang.org/x/net/html"
)

// maxRules is how many of a style sheet's rules are applied. Each is tried on each element.
const maxRules = 500

// A rule is one of a style sheet that hides, strikes, raises or lowers text, or numbers a list.
type rule struct {
	selector cascadia.Sel
	style    string
}

// A styleSheet holds the rules of a page that change what its text says.
type styleSheet []rule

// styleSheetOf takes the rules from a page's own style elements, and from others that it is given.
func styleSheetOf(elements []*html.Node, others []string) (sheet styleSheet) {
	for _, source := range others {
		sheet = append(sheet, parseRules(source)...)
	}
	for _, element := range elements {
		if element.Data == "style" && !strings.Contains(attribute(element, "media"), "print") {
			sheet = append(sheet, parseRules(dom.CollectText(element))...)
		}
	}
	return sheet[:min(len(sheet), maxRules)]
}

// parseRules passes over what is inside @media, which holds for some screens only.
func parseRules(source string) (rules []rule) {
	depth := 0
	for piece := range strings.SplitSeq(comments.ReplaceAllString(source, ""), "}") {
		selector, style, _ := strings.Cut(piece, "{")
		opened := strings.Count(piece, "{")
		if depth > 0 || opened != 1 {
			depth = max(depth+opened-1, 0)
			continue
		}
		if lookOf(style, false) == (look{}) {
			continue
		}
		// A browser drops a bad rule too.
		group, _ := cascadia.ParseGroup(strings.TrimSpace(selector[strings.LastIndex(selector, ";")+1:]))
		for _, one := range group {
			rules = append(rules, rule{selector: one, style: style})
		}
	}
	return rules
}

var comments = regexp.MustCompile(`(?s)/\*.*?\*/|<!--|-->`)

// A look is what styles do to the meaning of text.
type look struct {
	isHidden, isStruck, isRaised, isLowered bool
	// listType says how a list is numbered, as the attribute "type" does.
	listType string
}

// lookOf takes a font of no size as hidden only in a leaf, since layouts set that around text that has its own.
func lookOf(style string, isLeaf bool) (l look) {
	for declaration := range strings.SplitSeq(strings.ToLower(strings.Join(strings.Fields(style), "")), ";") {
		switch strings.TrimSuffix(declaration, "!important") {
		case "display:none", "visibility:hidden", "visibility:collapse", "opacity:0":
			l.isHidden = true
		case "font-size:0", "font-size:0px", "font-size:0pt", "font-size:1px", "color:transparent":
			l.isHidden = l.isHidden || isLeaf
		case "vertical-align:super":
			l.isRaised = true
		case "vertical-align:sub":
			l.isLowered = true
		}
		l.listType = cmp.Or(listTypeOf(declaration), l.listType)
		if strings.HasPrefix(declaration, "text-decoration") && strings.Contains(declaration, "line-through") {
			l.isStruck = true
		}
	}
	return l
}

// lookOf returns what an element's name, its own style and the sheet's rules do to it.
func (s styleSheet) lookOf(element *html.Node) look {
	style := attribute(element, "style")
	l := lookOf(style, dom.FirstChildElement(element) == nil)
	ruledListType := ""
	for _, r := range s {
		if r.selector.Match(element) {
			ruled := lookOf(r.style, false)
			l.isHidden = l.isHidden || ruled.isHidden
			l.isStruck = l.isStruck || ruled.isStruck
			l.isRaised = l.isRaised || ruled.isRaised
			l.isLowered = l.isLowered || ruled.isLowered
			ruledListType = cmp.Or(ruled.listType, ruledListType)
		}
	}
	l.listType = cmp.Or(l.listType, ruledListType)
	l.isRaised = l.isRaised || element.Data == "sup"
	l.isLowered = l.isLowered || element.Data == "sub"
	l.isHidden = l.isHidden || has(element, "hidden") || element.Data == "template"
	// Pages hide these until a script has run.
	if slices.Contains([]string{"html", "body"}, element.Data) {
		return look{}
	}
	return l
}
