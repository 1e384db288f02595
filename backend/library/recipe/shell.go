package recipe

import (
	"fmt"
	"strconv"
)

// variables names the values of one script.
type variables struct {
	// names is keyed by a value's text.
	names map[string]string
	texts []string
}

func variableName(index int) string { return "gander_value_" + strconv.Itoa(index+1) }

func (v *variables) name(text string) string {
	if v.names == nil {
		v.names = map[string]string{}
	}
	if v.names[text] == "" {
		v.names[text] = variableName(len(v.texts))
		v.texts = append(v.texts, text)
	}
	return v.names[text]
}

func errRuns(one placeholder) error {
	return fmt.Errorf(
		"%s stands where the shell would run it or work it out; pass it as an argument, or make it a number or a select",
		one.source,
	)
}

func errCannotRefer(one placeholder) error {
	return fmt.Errorf(
		"%s stands where no variable can be used, such as after $ or \\, or in a quoted here-document",
		one.source,
	)
}
