package extension

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"gander/backend/chat"
	"gander/backend/extension/tool"
	"gander/backend/platform/desktop"
	"gander/backend/platform/invisible"
)

// elicit puts a server's form or link to the user. If nobody is there, the
// server gets an error, and never a refusal that the user did not make.
func (c *connection) elicit(ctx context.Context, params *mcp.ElicitParams) (*mcp.ElicitResult, error) {
	ctx, call, done, err := c.calls.attend(ctx)
	if err != nil {
		return nil, err
	}
	defer done()
	if params.URL != "" && !desktop.IsLink(params.URL) {
		return nil, errors.New("only web links can be opened")
	}
	encoded, _ := json.Marshal(params.RequestedSchema) // it was decoded from JSON
	schema := tool.DecodeLoosely[formSchema](encoded)
	form := chat.Elicitation{
		Source:  c.title,
		Message: invisible.Reveal(c.redact(params.Message)),
		Link:    params.URL,
		Inputs:  schema.inputs(),
	}
	answer, err := call.Ask(ctx, chat.Request{ChatID: call.ChatID, Elicitation: &form})
	switch {
	case err != nil:
		return nil, err
	case answer.Choice == chat.ChoiceNo:
		return &mcp.ElicitResult{Action: "decline"}, nil
	case form.Link != "":
		return &mcp.ElicitResult{Action: "accept"}, nil
	}
	content, err := schema.content(answer.Values)
	return &mcp.ElicitResult{Action: "accept", Content: content}, err
}

// visitFirst shows the links that an older server wants visited before it will
// do a call, and returns what the model is to be told. It returns err if that is not the trouble.
func (c *connection) visitFirst(ctx context.Context, err error) error {
	refusal, ok := errors.AsType[*jsonrpc.Error](err)
	if !ok || refusal.Code != mcp.CodeURLElicitationRequired {
		return err
	}
	for _, params := range tool.DecodeLoosely[struct{ Elicitations []mcp.ElicitParams }](refusal.Data).Elicitations {
		result, err := c.elicit(ctx, &params)
		if err != nil {
			return fmt.Errorf("the extension wants the user to visit a link first: %w", err)
		} else if result.Action != "accept" {
			return errors.New("the extension wants the user to visit a link first, and they declined")
		}
	}
	return errors.New("the extension has sent the user to a link; call again once they have finished there")
}

// flattenForms rewrites an optional field from Pydantic's "a type or null", which the SDK would refuse, to that type.
func flattenForms(next mcp.MethodHandler) mcp.MethodHandler {
	return func(ctx context.Context, method string, request mcp.Request) (mcp.Result, error) {
		if params, ok := request.GetParams().(*mcp.ElicitParams); ok && params != nil {
			schema, _ := params.RequestedSchema.(map[string]any)
			properties, _ := schema["properties"].(map[string]any)
			for _, property := range properties {
				field, _ := property.(map[string]any)
				options, _ := field["anyOf"].([]any)
				for _, option := range options {
					if own, _ := option.(map[string]any); field["type"] == nil && own["type"] != "null" {
						maps.Copy(field, own)
						delete(field, "anyOf")
					}
				}
				if field["default"] == nil {
					delete(field, "default")
				}
			}
		}
		return next(ctx, method, request)
	}
}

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
		fields = append(
			fields,
			chat.Field{Label: cmp.Or(choice.Title, plain(choice.Const)), Value: plain(choice.Const)},
		)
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
		Name: name, Label: cmp.Or(p.Title, chat.Humanise(name)), Hint: p.Description, Choices: p.fields(),
		Min: p.Minimum, Max: p.Maximum, MinLength: p.MinLength, MaxLength: p.MaxLength,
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
