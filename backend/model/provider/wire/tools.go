package wire

import (
	"encoding/json"

	"github.com/tidwall/gjson"

	"gander/backend/model/provider/toolshim"
)

// A Function is a tool as OpenAI first wrote it, and others have since.
type Function struct {
	Type     string     `json:"type"`
	Function definition `json:"function"`
}

type definition struct {
	Name        string          `json:"name"`
	Description string          `json:"description,omitempty"`
	Parameters  json.RawMessage `json:"parameters"`
}

// Functions returns the request's tools in OpenAI's form.
func (a *Attempt) Functions() (functions []Function) {
	for _, tool := range a.Tools {
		function := definition{Name: tool.Name, Description: tool.Description, Parameters: tool.Schema}
		functions = append(functions, Function{Type: "function", Function: function})
	}
	return functions
}

// FlattenCallsIfNoTools writes the history's calls as text if no tool is on offer, for the protocols that would refuse
// them.
func (a *Attempt) FlattenCallsIfNoTools() {
	if len(a.Tools) == 0 {
		a.Messages = toolshim.AsText(a.Messages)
	}
}

// DecodeSchema decodes a schema for an SDK that takes no raw JSON.
func DecodeSchema(text json.RawMessage) map[string]any {
	object := map[string]any{}
	// The schema was checked when it entered Gander, so decoding cannot fail.
	_ = json.Unmarshal(text, &object)
	return object
}

// DecodeArguments decodes a call's arguments for an SDK that takes no raw JSON. It passes each number to number as it
// was written, since a float would round it.
func DecodeArguments(text json.RawMessage, number func(written string) any) map[string]any {
	return decodeObject(gjson.ParseBytes(text), number)
}

func decodeObject(object gjson.Result, number func(string) any) map[string]any {
	decoded := map[string]any{}
	for name, value := range object.ForEach {
		decoded[name.Str] = decodeValue(value, number)
	}
	return decoded
}

func decodeValue(value gjson.Result, number func(string) any) any {
	switch {
	case value.Type == gjson.Number:
		return number(value.Raw)
	case value.IsObject():
		return decodeObject(value, number)
	case value.IsArray():
		items := []any{}
		for _, item := range value.ForEach {
			items = append(items, decodeValue(item, number))
		}
		return items
	default:
		return value.Value()
	}
}
