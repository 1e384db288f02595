package word

import (
	"cmp"

	"gander/backend/office/ooxml"
)

// maxStyleDepth ends a chain of styles that are based on each other in a circle.
const maxStyleDepth = 20

// styles holds a document's styles by their IDs.
type styles struct {
	byID map[string]*ooxml.Element
	// chains caches the results of chain.
	chains map[string][]*ooxml.Element
	// defaultParagraph is the ID of the style of a paragraph that names none.
	defaultParagraph string
	// defaultRun holds the run properties that apply where no style says otherwise.
	defaultRun *ooxml.Element
}

func newStyles(root *ooxml.Element) *styles {
	s := &styles{
		byID:       map[string]*ooxml.Element{},
		chains:     map[string][]*ooxml.Element{},
		defaultRun: root.Child("docDefaults", "rPrDefault", "rPr"),
	}
	for _, style := range root.All("style") {
		s.byID[style.Attr("styleId")] = style
		if style.Attr("type") == "paragraph" && ooxml.IsTrue(style.Attr("default")) {
			s.defaultParagraph = style.Attr("styleId")
		}
	}
	delete(s.byID, "")
	return s
}

// chain returns a style, and then those that it is based on.
func (s *styles) chain(id string) []*ooxml.Element {
	chain, ok := s.chains[id]
	if ok {
		return chain
	}
	for style := s.byID[id]; style != nil && len(chain) < maxStyleDepth; style = s.byID[style.Child("basedOn").Val()] {
		chain = append(chain, style)
	}
	s.chains[id] = chain
	return chain
}

// firstOf finds a property in the first of some elements that has it.
func firstOf(elements []*ooxml.Element, path ...string) *ooxml.Element {
	for _, e := range elements {
		if found := e.Child(path...); found != nil {
			return found
		}
	}
	return nil
}

// runProperties holds all places from which a run can get a property.
type runProperties struct {
	direct *ooxml.Element
	// character and paragraph are chains of styles.
	character, paragraph []*ooxml.Element
	// table holds rPr elements.
	table    []*ooxml.Element
	defaults *ooxml.Element
}

// stated finds a property in the run or in its styles.
func (p runProperties) stated(name string) *ooxml.Element {
	return cmp.Or(p.direct.Child(name), firstOf(p.character, "rPr", name), firstOf(p.paragraph, "rPr", name))
}

// get finds a property anywhere.
func (p runProperties) get(name string) *ooxml.Element {
	return cmp.Or(p.stated(name), firstOf(p.table, name), p.defaults.Child(name))
}

// toggle reads a property such as bold, which a character style reverses: emphasis in an italic quotation is upright.
func (p runProperties) toggle(name string) bool {
	if direct := p.direct.Child(name); direct != nil {
		return direct.IsOn()
	}
	ofCharacter := firstOf(p.character, "rPr", name).IsOn()
	ofParagraph := firstOf(p.paragraph, "rPr", name).IsOn()
	return ofCharacter != ofParagraph || p.defaults.Child(name).IsOn()
}

// font returns the name of the font for Latin letters. It is empty if the theme chooses the font.
func (p runProperties) font() string {
	candidates := []*ooxml.Element{
		p.direct.Child("rFonts"),
		firstOf(p.character, "rPr", "rFonts"),
		firstOf(p.paragraph, "rPr", "rFonts"),
	}
	for _, fonts := range candidates {
		if fonts.Attr("asciiTheme") != "" {
			return ""
		}
		if name := fonts.Attr("ascii"); name != "" {
			return name
		}
	}
	return ""
}
