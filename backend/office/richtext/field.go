package richtext

import (
	"regexp"
	"strconv"
	"strings"

	"gander/backend/office/markdown"
	"gander/backend/office/ooxml"
)

// A Field is one of Word's, in a .doc or RTF file.
type Field struct {
	// Instruction is the field's code, such as `HYPERLINK "https://example.com"`.
	Instruction string
	Kind        FormKind
	// State is 1 for a box that is ticked, or the index of a list's choice. Default holds if it is [StateUnset].
	State, Default int
	Choices        []string
}

// A FormKind tells the fields of a form apart, by the numbers that both formats use.
type FormKind int

// Any field but a box or a list counts as text.
const (
	FormText FormKind = iota
	FormBox
	FormList
)

// StateUnset is the state of a field that nobody has changed.
const StateUnset = 25

var (
	linkInstruction   = regexp.MustCompile(`^\s*HYPERLINK\s+(?:"([^"]*)"|([^\s\\"]+))`)
	symbolInstruction = regexp.MustCompile(`^\s*SYMBOL\s+(\w+)(?:.*\\f\s*"([^"]*)")?`)
)

// Link returns the address that the field leads to, or "".
func (f *Field) Link() string {
	if found := linkInstruction.FindStringSubmatch(f.Instruction); found != nil {
		return found[1] + found[2]
	}
	return ""
}

// Value returns what a box, a list or a symbol shows. It is empty for a field that shows its saved result.
func (f *Field) Value() string {
	state := f.State
	if state == StateUnset {
		state = f.Default
	}
	switch {
	case f.Kind == FormBox:
		return markdown.Box(state == 1)
	case strings.Contains(f.Instruction, "FORMCHECKBOX"):
		return "[Check box whose state is not saved]"
	case f.Kind == FormList && state >= 0 && state < len(f.Choices):
		return Chosen(f.Choices[state])
	}
	if found := symbolInstruction.FindStringSubmatch(f.Instruction); found != nil {
		if code, err := strconv.ParseInt(found[1], 0, 32); err == nil {
			return ooxml.DecodeSymbols(found[2], string(rune(code)))
		}
	}
	return ""
}

// Chosen marks what is chosen in a list of a form.
func Chosen(choices ...string) string {
	if len(choices) == 0 {
		return "[Nothing chosen]"
	}
	return markdown.Mark("Chosen", strings.Join(choices, ", "))
}
