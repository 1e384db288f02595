package ooxml

import (
	"cmp"
	"regexp"
	"strings"

	"gander/backend/office/markdown"
)

// Equation returns Office Math as one line, such as "[Equation: x=(-b±√(b^2-4ac))/(2a)]".
// Within an equation, ^ raises and _ lowers one term, as in TeX.
func Equation(math *Element) string { return markdown.Mark("Equation", linear(math)) }

// linear writes the children of an element one after the other.
func linear(parent *Element) string {
	var out strings.Builder
	previous := ""
	for _, child := range parent.All() {
		text := linearElement(child)
		if text == "" {
			continue
		}
		if needsSpace(previous, child.Name, lastBytes(out.String()), text) {
			out.WriteString(" ")
		}
		if child.Name == "oMath" && previous == "oMath" {
			out.WriteString("; ")
		}
		out.WriteString(text)
		previous = child.Name
	}
	return out.String()
}

// needsSpace reports whether two elements in a row would run together: 2 and 1/2 as 21/2, or x^2 and y as x^2y.
// It takes their names, and their texts.
func needsSpace(first, second, before, after string) bool {
	if !endsInTerm.MatchString(before) || !beginsWithTerm.MatchString(after) {
		return false
	}
	beginsWithDigit := '0' <= after[0] && after[0] <= '9'
	return endsOpen[first] || second == "f" || second == "func" || second == "nary" ||
		endsOpen[second] && beginsWithDigit
}

func lastBytes(text string) string { return text[max(0, len(text)-4):] }

var (
	// endsOpen holds the structures whose last term has no closing sign.
	endsOpen = map[string]bool{
		"f": true, "sSup": true, "sSub": true, "sSubSup": true, "rad": true, "nary": true, "func": true,
		"limLow": true, "limUpp": true,
	}
	endsInTerm     = regexp.MustCompile(`[\pL\pN)∞]$`)
	beginsWithTerm = regexp.MustCompile(`^[\pL\pN(√∑∏∫]`)
	singleTerm     = regexp.MustCompile(`^(\pN+([.,]\pN+)?|\PM\pM*|\([^()]*\))$`)
)

// term puts brackets around all that is more than one number, one letter or one pair of brackets.
func term(text string) string {
	text = strings.TrimSpace(text)
	if text == "" || singleTerm.MatchString(text) {
		return text
	}
	return "(" + text + ")"
}

// script returns a raised or lowered term with its sign, or nothing if it is empty.
func script(sign string, e *Element) string {
	if text := term(linear(e)); text != "" {
		return sign + text
	}
	return ""
}

// setting returns a property of a structure, or fallback if it is not stated. A stated one may be empty.
func setting(structure *Element, name, fallback string) string {
	if property := structure.Child(structure.Name+"Pr", name); property != nil {
		return property.Val()
	}
	return fallback
}

func linearElement(e *Element) string {
	part := func(name string) string { return linear(e.Child(name)) }
	scripts := func() string { return script("_", e.Child("sub")) + script("^", e.Child("sup")) }
	switch e.Name {
	case "t", "delText":
		return e.Content()
	case "r":
		return mathRun(e)
	case "ins":
		return trackedMath("Inserted", e)
	case "del":
		return trackedMath("Deleted", e)
	case "f":
		if setting(e, "type", "") == "noBar" {
			return term(part("num")) + " above " + term(part("den"))
		}
		return term(part("num")) + "/" + term(part("den"))
	case "sSup", "sSub", "sSubSup":
		return scriptBase(e.Child("e")) + scripts()
	case "sPre":
		return "(" + scripts() + ")" + term(part("e"))
	case "rad":
		if degree := part("deg"); degree != "" && !e.Child("radPr", "degHide").IsOn() {
			return "root(" + degree + ", " + part("e") + ")"
		}
		return "√" + term(part("e"))
	case "nary":
		return setting(e, "chr", "∫") + scripts() + " " + term(part("e"))
	case "func":
		return part("fName") + " " + term(part("e"))
	case "limLow":
		return part("e") + script("_", e.Child("lim"))
	case "limUpp":
		return part("e") + script("^", e.Child("lim"))
	case "d":
		return setting(e, "begChr", "(") + joinLinear(e.All("e"), setting(e, "sepChr", "|")) + setting(e, "endChr", ")")
	case "eqArr":
		return joinLinear(e.All("e"), "; ")
	case "m":
		return "matrix(" + joinLinear(e.All("mr"), "; ") + ")"
	case "mr":
		return joinLinear(e.All("e"), ", ")
	case "acc":
		return term(part("e")) + setting(e, "chr", "\u0302")
	case "bar":
		if setting(e, "pos", "bot") == "top" {
			return "overline(" + part("e") + ")"
		}
		return "underline(" + part("e") + ")"
	case "groupChr":
		return setting(e, "chr", "⏟") + term(part("e"))
	case "borderBox":
		if e.Child("borderBoxPr", "strikeBLTR").IsOn() || e.Child("borderBoxPr", "strikeTLBR").IsOn() ||
			e.Child("borderBoxPr", "strikeH").IsOn() {
			return "~~" + part("e") + "~~"
		}
		return "boxed(" + part("e") + ")"
	case "phant":
		if !IsTrue(cmp.Or(setting(e, "show", ""), "1")) {
			return ""
		}
	}
	if strings.HasSuffix(e.Name, "Pr") {
		return ""
	}
	return linear(e)
}

// scriptBase returns what a power or an index belongs to. A name such as "sin" needs no brackets.
func scriptBase(base *Element) string {
	text := linear(base)
	if len(base.All("d")) == 1 && len(base.All("r", "f")) == 0 || functionName.MatchString(text) {
		return text
	}
	return term(text)
}

var functionName = regexp.MustCompile(`^((sin|cos|tan|cot|sec|csc)h?|log|ln|lim|max|min)$`)

func joinLinear(elements []*Element, separator string) string {
	var parts []string
	for _, e := range elements {
		if e.Name == "mr" {
			parts = append(parts, linearElement(e))
		} else {
			parts = append(parts, linear(e))
		}
	}
	return strings.Join(parts, separator)
}

var doubleStruck = strings.NewReplacer("C", "ℂ", "N", "ℕ", "P", "ℙ", "Q", "ℚ", "R", "ℝ", "Z", "ℤ")

func mathRun(run *Element) string {
	text := linear(run)
	// A run has one set of properties for mathematics, and another for ordinary text.
	for _, properties := range run.All("rPr") {
		switch {
		case properties.Child("vanish").IsOn():
			return ""
		case markdown.ParseColour(properties.Child("color").Val()).Resembles(markdown.White):
			text = markdown.Mark(markdown.PerhapsUnseen, text)
		case properties.Child("scr").Val() == "double-struck":
			text = doubleStruck.Replace(text)
		case properties.Child("strike").IsOn():
			text = "~~" + text + "~~"
		}
	}
	return text
}

func trackedMath(label string, change *Element) string {
	text := linear(change)
	if text == "" {
		return ""
	}
	return markdown.Mark(markdown.By(label, change.Attr("author")), text)
}
