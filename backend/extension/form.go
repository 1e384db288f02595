package extension

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strconv"

	"gander/backend/chat"
	"gander/backend/extension/tool"
)

// A property is one field of a form, in the flat part of JSON Schema that elicitation allows.
type property struct {
	Type, Title, Description, Format string
	Minimum, Maximum                 *float64
	MinLength, MaxLength             int
	Default                          json.RawMessage
	choices
	Items choices
}

type choices struct {
	Enum         []json.RawMessage
	EnumNames    []string
	OneOf, AnyOf []struct {
		Const json.RawMessage
		Title string
	}
}

func (c choices) fields() []chat.Field {
	var fields []chat.Field
	for i, value := range c.Enum {
		fields = append(fields, chat.Field{Label: plain(value), Value: plain(value)})
		if i < len(c.EnumNames) {
			fields[i].Label = c.EnumNames[i]
		}
	}
	for _, choice := range slices.Concat(c.OneOf, c.AnyOf) {
		value := plain(choice.Const)
		fields = append(fields, chat.Field{Label: cmp.Or(choice.Title, value), Value: value})
	}
	return fields
}

type formSchema struct {
	Properties map[string]property
	Required   []string
}

// inputs lists the required fields first and then the rest by name, because the SDK loses their order.
func (schema formSchema) inputs() []chat.Input {
	var required, optional []chat.Input
	for _, name := range slices.Sorted(maps.Keys(schema.Properties)) {
		input := schema.Properties[name].input(name)
		input.Required = slices.Contains(schema.Required, name)
		if input.Required {
			required = append(required, input)
		} else {
			optional = append(optional, input)
		}
	}
	return append(required, optional...)
}

func (p property) input(name string) chat.Input {
	input := chat.Input{
		Name:      name,
		Label:     cmp.Or(p.Title, chat.Humanise(name)),
		Hint:      p.Description,
		Choices:   p.fields(),
		Min:       p.Minimum,
		Max:       p.Maximum,
		MinLength: p.MinLength,
		MaxLength: p.MaxLength,
	}
	kinds := map[string]chat.InputKind{
		"number":  chat.InputNumber,
		"integer": chat.InputInteger,
		"boolean": chat.InputSwitch,
		"array":   chat.InputSeveral,
		"email":   chat.InputEmail,
		"uri":     chat.InputURL,
		"date":    chat.InputDate,
	}
	input.Kind = cmp.Or(kinds[p.Type], kinds[p.Format], chat.InputText)
	switch {
	case input.Kind == chat.InputSeveral:
		input.Choices = p.Items.fields()
		input.Default = tool.DecodeLoosely[[]string](p.Default)
		return input
	case len(input.Choices) > 0:
		input.Kind = chat.InputOne
	}
	if p.Default != nil && string(p.Default) != "null" {
		input.Default = []string{plain(p.Default)}
	}
	return input
}

// content gives each value its type. A field that was left empty is left out.
func (schema formSchema) content(values map[string][]string) (map[string]any, error) {
	content := map[string]any{}
	for name, field := range schema.Properties {
		given := values[name]
		var err error
		switch {
		case len(given) == 0 || given[0] == "":
		case field.Type == "array":
			content[name] = given
		case field.Type == "boolean":
			content[name], err = strconv.ParseBool(given[0])
		case field.Type == "number", field.Type == "integer":
			content[name], err = strconv.ParseFloat(given[0], 64)
		default:
			content[name] = given[0]
		}
		if err != nil {
			return nil, fmt.Errorf("the answer for %s: %w", name, err)
		}
	}
	return content, nil
}
