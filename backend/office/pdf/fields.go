package pdf

import (
	"cmp"
	"regexp"
	"strings"

	"gander/backend/office/markdown"
)

// These are results of FPDFAnnot_GetFormFieldType.
const (
	fieldButton = iota + 1
	fieldCheckBox
	fieldRadioButton
	fieldComboBox
	fieldListBox
	fieldText
	fieldSignature
)

const (
	// passwordFlag is set on a text field that shows only dots.
	passwordFlag = 1 << 13
	// maxLabelLength is how many characters of a field's name are shown.
	maxLabelLength = 80
	// maxOptions is how many options of a list are searched for the chosen ones.
	maxOptions = 2000
)

// madeUpName matches the names that programs give to fields, which tell a reader nothing.
var madeUpName = regexp.MustCompile(
	`(?i)^[\d\W_]*(text|check|combo|list|radio|option|group|undefined|untitled|\pL{0,2})?[ _]?(box|field|button)?[\d\s_\[\]#-]*$`,
)

// field returns the mark for a field of a form. It has no text for a button, which holds nothing.
func (a annotation) field() mark {
	form := a.formEnvironment()
	m := mark{box: a.box, kind: markInline, label: a.fieldLabel()}
	name := strings.TrimSpace("Field " + m.label)
	switch a.call("FPDFAnnot_GetFormFieldType", form, a.handle) {
	case fieldButton:
		if caption := a.appearanceText(); caption != "" {
			m.text = markdown.Mark("Button", caption)
		} else if a.showsPicture() {
			m.text = markdown.Mark(name, "a picture")
		}
	case fieldCheckBox:
		m.text = markdown.Box(a.isTicked())
	case fieldRadioButton:
		m.text = markdown.RadioButton(a.isTicked())
		m.label = strings.TrimSpace(m.label + " " + a.text("FPDFAnnot_GetFormFieldExportValue", form, a.handle))
	case fieldListBox:
		m.text = filledField(name, a.chosenOptions())
	case fieldComboBox:
		m.text = filledField(name, cmp.Or(a.chosenOptions(), a.appearanceText()))
	case fieldText:
		m.text = filledField(name, a.typedText())
	case fieldSignature:
		m.text = "[Signature field, not signed]"
		if shown := a.appearanceText(); a.is("FPDFAnnot_HasKey", a.handle, a.key("V")) || shown != "" ||
			a.showsPicture() {
			m.text = markdown.Mark("Signature", shown)
		}
	default:
		// The form does not list this field, but a viewer shows it all the same.
		if a.value("AS") != "" {
			m.text = markdown.Box(a.isTicked())
		} else {
			m.text = filledField(name, cmp.Or(a.appearanceText(), a.value("V")))
		}
	}
	return m
}

func filledField(name, value string) string {
	if value == "" {
		return "[" + name + ", empty]"
	}
	return markdown.Mark(name, value)
}

// fieldLabel returns a field's tooltip or name, if that says anything.
func (a annotation) fieldLabel() string {
	label := a.text("FPDFAnnot_GetFormFieldAlternateName", a.form, a.handle)
	if label == "" {
		path := a.text("FPDFAnnot_GetFormFieldName", a.form, a.handle)
		label = path[strings.LastIndex(path, ".")+1:]
	}
	if madeUpName.MatchString(label) && !strings.ContainsFunc(label, isWide) {
		return ""
	}
	return markdown.Excerpt(strings.TrimSuffix(label, ":"), maxLabelLength)
}

// isTicked goes by the state that is shown, and by the field's value only if there is none.
func (a annotation) isTicked() bool {
	state := a.value("AS")
	if state == "" && a.is("FPDFAnnot_HasKey", a.handle, a.key("V")) {
		state = a.value("V")
	}
	return state != "Off" && (state != "" || a.is("FPDFAnnot_IsChecked", a.form, a.handle))
}

func (a annotation) storedValue() string {
	return a.text("FPDFAnnot_GetFormFieldValue", a.form, a.handle)
}

func (a annotation) chosenOptions() string {
	var chosen []string
	for i := range min(a.call("FPDFAnnot_GetOptionCount", a.form, a.handle), maxOptions) {
		if a.is("FPDFAnnot_IsOptionSelected", a.form, a.handle, i) {
			chosen = append(chosen, a.text("FPDFAnnot_GetOptionLabel", a.form, a.handle, i))
		}
	}
	return cmp.Or(strings.Join(chosen, "; "), a.storedValue())
}

// typedText returns what a text field holds. If the page shows something else, it gives both.
func (a annotation) typedText() string {
	stored := a.storedValue()
	if stored != "" && a.call("FPDFAnnot_GetFormFieldFlags", a.form, a.handle)&passwordFlag != 0 {
		return "•••"
	}
	shown := a.appearanceText()
	// A format may add spaces, brackets and dashes, as to a telephone number.
	bare := strings.NewReplacer(" ", "", "(", "", ")", "", "-", "").Replace
	switch {
	case shown == "" || strings.ReplaceAll(shown, " ", "") == strings.ReplaceAll(stored, " ", ""):
		return stored
	case stored == "" || bare(shown) == stored:
		return shown
	}
	return shown + " (stored as " + stored + ")"
}

func (a annotation) showsPicture() bool {
	for i := range min(a.call("FPDFAnnot_GetObjectCount", a.handle), maxAnnotations) {
		if a.call("FPDFPageObj_GetType", a.call("FPDFAnnot_GetObject", a.handle, i)) == objectImage {
			return true
		}
	}
	return false
}
