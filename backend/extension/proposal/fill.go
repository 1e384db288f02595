package proposal

import (
	"maps"
	"regexp"
	"slices"
	"strings"

	"gander/backend/chat"
	"gander/backend/platform/settings"
)

var (
	slot      = regexp.MustCompile(`\$\{input:([\w.-]+)\}`)
	notInName = regexp.MustCompile(`\W`)
)

func slotFor(name string) string { return "${input:" + name + "}" }

func slotsIn(text string) (names []string) {
	for _, match := range slot.FindAllStringSubmatch(text, -1) {
		names = append(names, match[1])
	}
	return names
}

func variableFor(name string) string { return strings.ToUpper(notInName.ReplaceAllString(name, "_")) }

// A filling puts what the user entered into an entry, and keeps the secrets out of it.
type filling struct {
	values   map[string][]string
	isSecret map[string]bool
	// secrets is keyed by variable.
	secrets map[string]string
}

// fill returns the entry for the settings, and its secrets. Whatever holds a slot that was left empty is dropped.
func (p Proposal) fill(entered map[string][]string) (settings.Extension, map[string]string, error) {
	f := filling{values: map[string][]string{}, isSecret: map[string]bool{}, secrets: map[string]string{}}
	for _, input := range p.Inputs {
		var values []string
		for _, value := range entered[input.Name] {
			value = strings.TrimSpace(value)
			if value != "" {
				values = append(values, value)
			}
		}
		if given := p.given[input.Name]; values == nil && given != "" {
			values = []string{given}
		}
		if values == nil && input.Required {
			missing := chat.NewProblem("problem.extensionVariable", "name", p.Name, "variable", input.Label)
			return settings.Extension{}, nil, missing
		}
		f.values[input.Name] = values
		f.isSecret[input.Name] = input.Kind == chat.InputSecret
	}

	entry := p.entry
	entry.Cmd = f.text(entry.Cmd, nil)
	entry.URI = f.text(entry.URI, f.asVariable("${"))
	entry.Args = f.arguments(entry.Args)
	entry.Envs = map[string]string{}
	entry.Headers = map[string]string{}
	for name, value := range p.entry.Headers {
		if f.isFilled(value) {
			entry.Headers[name] = f.text(value, f.asVariable("${"))
		}
	}
	for name, value := range p.entry.Envs {
		switch {
		case !f.isFilled(value):
		case slices.ContainsFunc(slotsIn(value), func(input string) bool { return f.isSecret[input] }):
			f.secrets[name] = f.text(value, nil)
		default:
			entry.Envs[name] = f.text(value, nil)
		}
	}
	// A plain variable would win over a secret of the same name.
	maps.DeleteFunc(entry.Envs, func(name, _ string) bool { return f.secrets[name] != "" })
	return entry, f.secrets, nil
}

func (f filling) arguments(written []string) (args []string) {
	for _, arg := range written {
		switch names := slotsIn(arg); {
		case len(names) == 1 && arg == slotFor(names[0]) && !f.isSecret[names[0]]:
			args = append(args, f.values[names[0]]...)
		case f.isFilled(arg):
			args = append(args, f.text(arg, f.asVariable("${secret:")))
		}
	}
	return args
}

func (f filling) isFilled(text string) bool {
	return !slices.ContainsFunc(slotsIn(text), func(name string) bool { return f.values[name] == nil })
}

// text fills the slots of one text. hide, if given, says what stands in for a secret.
func (f filling) text(written string, hide func(name, value string) string) string {
	return slot.ReplaceAllStringFunc(written, func(one string) string {
		name := slotsIn(one)[0]
		value := strings.Join(f.values[name], ",")
		if f.isSecret[name] && hide != nil && value != "" {
			return hide(name, value)
		}
		return value
	})
}

// asVariable keeps a secret, and leaves a reference that is filled in when the extension starts.
func (f filling) asVariable(opening string) func(name, value string) string {
	return func(name, value string) string {
		f.secrets[variableFor(name)] = value
		return opening + variableFor(name) + "}"
	}
}
