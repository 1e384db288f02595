package word

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"gander/backend/office/markdown"
	"gander/backend/office/ooxml"
)

const (
	pageNumber = "[Page number]"
	emptyField = "Empty field"
)

// A field is text that Word works out from an instruction. It saves both, between three field characters: the
// beginning, a separator and the end.
type field struct {
	instruction strings.Builder
	// form holds the settings of a form field.
	form *ooxml.Element
	// hasResult is set once the separator is passed, and hasText once the result has shown some text.
	hasResult, hasText bool
	// isInstruction is set while the text belongs to this field's instruction, or to that of a field around it.
	isInstruction bool
	// isReplaced is set if a mark stands for the saved result.
	isReplaced bool
	// label and link are given to the text of the result.
	label, link string
}

// openField returns the innermost open field, or a blank one.
func (r *reader) openField() *field {
	if len(r.fields) == 0 {
		return &field{}
	}
	return r.fields[len(r.fields)-1]
}

func (r *reader) addFieldCharacter(p *paragraph, e *ooxml.Element, isHidden bool) {
	switch e.Attr("fldCharType") {
	case "begin":
		if !r.unendedFields[e] {
			r.beginField(e.Child("ffData"))
		}
	case "separate":
		r.beginResult(p, isHidden)
	case "end":
		r.endField(p, isHidden)
	}
}

func (r *reader) addSimpleField(p *paragraph, e *ooxml.Element) {
	r.beginField(nil)
	r.addInstruction(e.Attr("instr"))
	if e.Find("r") != nil {
		r.beginResult(p, false)
		r.addInline(p, e)
	}
	r.endField(p, false)
}

func (r *reader) beginField(form *ooxml.Element) {
	outer := r.openField()
	r.fields = append(r.fields, &field{form: form, isInstruction: true, label: outer.label, link: outer.link})
}

func (r *reader) addInstruction(text string) {
	if f := r.openField(); !f.hasResult {
		f.instruction.WriteString(text)
	}
}

// isNestedInInstruction reports whether the open field only helps to work out another.
func (r *reader) isNestedInInstruction() bool {
	return len(r.fields) > 1 && r.fields[len(r.fields)-2].isInstruction
}

func (r *reader) beginResult(p *paragraph, isHidden bool) {
	f := r.openField()
	if f.hasResult {
		return
	}
	f.hasResult = true
	f.isInstruction = r.isNestedInInstruction()
	name, arguments := f.parse()
	switch name {
	case "HYPERLINK":
		f.link = hyperlinkAddress(arguments)
	case "DATE", "TIME":
		f.label = "Date that updates itself"
	}
	if mark := f.replacement(name, arguments); mark != "" {
		f.isReplaced = true
		if !isHidden && !f.isInstruction {
			r.addMark(p, mark)
		}
	}
}

// silentFields are those that show nothing where they stand.
var silentFields = []string{
	"", "XE", "TC", "TA", "RD", "SET", "ASK", "NEXT", "NEXTIF", "SKIPIF", "ADVANCE", "PRIVATE", "PRINT", "ADDIN",
	"IF", "SEQ", "HYPERLINK", "SHAPE", "INCLUDEPICTURE", "EMBED", "CONTROL",
}

func (r *reader) endField(p *paragraph, isHidden bool) {
	if len(r.fields) == 0 {
		return
	}
	f := r.openField()
	hadResult := f.hasResult
	r.beginResult(p, isHidden)
	r.fields = r.fields[:len(r.fields)-1]
	r.openField().hasText = r.openField().hasText || f.hasText
	if isHidden || f.isInstruction || f.isReplaced || f.hasText {
		return
	}
	if name, _ := f.parse(); name == "FORMTEXT" {
		// An empty text field holds five wide spaces.
		for len(p.spans) > 0 && strings.Trim(p.spans[len(p.spans)-1].Text, "\u2002") == "" {
			p.spans = p.spans[:len(p.spans)-1]
		}
		r.addMark(p, markdown.Mark(emptyField, ""))
	} else if !hadResult && !slices.Contains(silentFields, name) {
		r.addMark(p, markdown.Mark("Field with no saved result", markdown.OneLine(f.instruction.String())))
	}
}

var fieldWord = regexp.MustCompile(`"[^"]*"|\S+`)

// parse splits the instruction into the field's name and its arguments, without their quotation marks.
func (f *field) parse() (name string, arguments []string) {
	const maxWords = 1000
	words := fieldWord.FindAllString(f.instruction.String(), maxWords)
	if len(words) == 0 {
		return "", nil
	}
	for _, word := range words[1:] {
		arguments = append(arguments, strings.Trim(word, `"`))
	}
	return strings.ToUpper(words[0]), arguments
}

// switchValue returns the argument after a switch such as \l, or "" if there is none.
func switchValue(arguments []string, name string) string {
	if i := slices.Index(arguments, name); i >= 0 && i+1 < len(arguments) {
		return arguments[i+1]
	}
	return ""
}

func hyperlinkAddress(arguments []string) string {
	if len(arguments) == 0 || strings.HasPrefix(arguments[0], `\`) && len(arguments[0]) == 2 {
		return innerLink
	}
	return linkAddress(strings.ReplaceAll(arguments[0], `\\`, `\`), switchValue(arguments, `\l`))
}

// replacement returns what a field shows if that is not its saved result, and otherwise "".
func (f *field) replacement(name string, arguments []string) string {
	if box := f.form.Child("checkBox"); box != nil {
		return markdown.Box(cmp.Or(box.Child("checked"), box.Child("default")).IsOn())
	}
	if list := f.form.Child("ddList"); list != nil {
		return legacyChoice(list)
	}
	switch {
	case name == "PAGE":
		return pageNumber
	case name == "NUMPAGES" || name == "SECTIONPAGES":
		return "[Number of pages]"
	case len(arguments) == 0:
		return ""
	case name == "SYMBOL":
		return symbol(switchValue(arguments, `\f`), arguments[0], 0)
	case name == "MACROBUTTON" || name == "GOTOBUTTON":
		return strings.Join(arguments[1:], " ")
	case name == "EQ":
		return markdown.Mark("Equation, in Word's field code", strings.Join(arguments, " "))
	}
	return ""
}

// legacyChoice returns the entry that a drop-down form field shows.
func legacyChoice(list *ooxml.Element) string {
	entries := list.All("listEntry")
	index := cmp.Or(list.Child("result"), list.Child("default")).IntAttr("val", 0)
	if 0 <= index && index < len(entries) && strings.TrimSpace(entries[index].Val()) != "" {
		return markdown.Mark("Chosen", entries[index].Val())
	}
	var options []string
	for _, entry := range entries {
		options = append(options, entry.Val())
	}
	return markdown.Mark(emptyList(options), "")
}

// emptyList returns the label of a list from which nothing is chosen yet.
func emptyList(options []string) string {
	const longestOptions = 300
	options = slices.DeleteFunc(options, func(option string) bool { return strings.TrimSpace(option) == "" })
	if len(options) == 0 {
		return "Empty list"
	}
	return "Empty list (" + markdown.Excerpt(strings.Join(options, " / "), longestOptions) + ")"
}
