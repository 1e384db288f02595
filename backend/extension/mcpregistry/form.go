package mcpregistry

import (
	"cmp"
	"fmt"
	"reflect"
	"regexp"
	"slices"
	"strings"

	"gander/backend/chat"
)

// A setting is an argument, a variable or a header, or a blank in the value of one.
// Without a Value, it is for the user to give.
type setting struct {
	Type, Name, ValueHint, Value, Default, Description, Placeholder, Format string

	IsRequired, IsSecret, IsRepeated bool
	Choices                          []string
	Variables                        map[string]setting
}

// A form gathers the inputs of the slots that it hands out.
type form struct{ inputs []chat.Input }

var (
	blank      = regexp.MustCompile(`(\$?)\{(?:input:)?([\w.-]+)\}`)
	notInName  = regexp.MustCompile(`[^\w.-]+`)
	saysFolder = regexp.MustCompile(`(?i)folder|director(y|ies)|(\b|_)dirs?(\b|_)`)
	saysFile   = regexp.MustCompile(`(?i)files?(\b|_)`)
)

func (f *form) values(list []setting) map[string]string {
	values := map[string]string{}
	for _, s := range list {
		if plainName.MatchString(s.Name) {
			values[s.Name] = f.value(s)
		}
	}
	return values
}

func (f *form) arguments(list []setting) []string {
	var args []string
	for _, s := range list {
		if s.Type == "named" {
			args = append(args, f.flag(s)...)
		} else {
			args = append(args, f.value(s))
		}
	}
	return args
}

func (f *form) flag(s setting) []string {
	switch {
	case s.Value == "" && s.Format == "boolean":
		// Most programs read a switch from its presence.
		if s.Default == "true" || s.IsRequired && s.Default == "" {
			return []string{s.Name}
		}
		return nil
	case s.Value+s.ValueHint+s.Default+s.Description+s.Placeholder+s.Format == "" && !s.IsSecret && s.Choices == nil:
		// Nothing suggests that the flag takes a value.
		return []string{s.Name}
	}
	s.IsRepeated = false
	value := f.value(s)
	if !s.IsRequired && strings.Contains(value, "${input:") {
		// As one argument, the name is dropped together with an empty value.
		return []string{s.Name + "=" + value}
	}
	return []string{s.Name, value}
}

// value returns the setting's value, with a slot wherever the user has a say.
func (f *form) value(s setting) string {
	if s.Value == "" {
		return f.slot(cmp.Or(strings.TrimLeft(s.Name, "-"), s.ValueHint, "value"), s)
	}
	return blank.ReplaceAllStringFunc(s.Value, func(written string) string {
		match := blank.FindStringSubmatch(written)
		variable, declared := s.Variables[match[2]]
		switch {
		case variable.Value != "":
			return variable.Value
		case !declared && !s.IsSecret && !s.IsRequired && match[1] == "":
			// These are only braces. In a secret or a required value they count as a blank,
			// since many listings write "Bearer {key}" and declare nothing.
			return written
		}
		variable.Description = cmp.Or(variable.Description, s.Description)
		variable.IsRequired = variable.IsRequired || s.IsRequired
		variable.IsSecret = variable.IsSecret || s.IsSecret
		return f.slot(match[2], variable)
	})
}

// slot adds an input, and returns its slot. It asks once for what is described twice alike,
// and tells apart what only shares a name.
func (f *form) slot(label string, s setting) string {
	name := notInName.ReplaceAllString(label, "_")
	input := chat.Input{
		Name:     name,
		Kind:     s.kind(label),
		Label:    label,
		Hint:     cmp.Or(s.Description, s.Placeholder),
		Required: s.IsRequired,
	}
	if s.Default != "" {
		input.Default = []string{s.Default}
	}
	for _, choice := range s.Choices {
		input.Choices = append(input.Choices, chat.Field{Label: choice, Value: choice})
	}
	if i := slices.IndexFunc(f.inputs, func(other chat.Input) bool { return other.Name == name }); i < 0 {
		f.inputs = append(f.inputs, input)
	} else if !reflect.DeepEqual(f.inputs[i], input) {
		input.Name = fmt.Sprintf("%s.%d", name, len(f.inputs))
		f.inputs = append(f.inputs, input)
	}
	return "${input:" + input.Name + "}"
}

func (s setting) kind(label string) chat.InputKind {
	// The format is the same for a file and a folder, so only the words tell which picker fits.
	isPath := s.Format == "filepath"
	words := label + " " + s.Description
	isFolder := isPath && saysFolder.MatchString(words)
	isFile := isPath && saysFile.MatchString(words)
	switch {
	case s.IsSecret:
		return chat.InputSecret
	case len(s.Choices) > 0:
		return chat.InputOne
	case s.Format == "number":
		return chat.InputNumber
	case s.Format == "boolean":
		return chat.InputSwitch
	case isFolder && s.IsRepeated:
		return chat.InputFolders
	case isFolder:
		return chat.InputFolder
	case isFile && s.IsRepeated:
		return chat.InputFiles
	case isFile:
		return chat.InputFile
	default:
		return chat.InputText
	}
}
