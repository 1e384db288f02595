package extension

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"gander/backend/chat"
	"gander/backend/extension/tool"
	"gander/backend/platform/invisible"
	"gander/backend/safety/fence"
)

// reencode returns the JSON of a value that was decoded from JSON.
func reencode(value any) json.RawMessage {
	// Only a channel, a function, a cycle or a number such as NaN would fail, and JSON holds none.
	encoded, _ := json.Marshal(value)
	return encoded
}

// portableSchema returns an input schema that strict providers accept: always
// an object, and always with properties.
func portableSchema(schema any) json.RawMessage {
	object := map[string]any{}
	if given, ok := schema.(map[string]any); ok {
		maps.Copy(object, given)
	}
	delete(object, "$schema")
	object["type"] = "object"
	if _, ok := object["properties"].(map[string]any); !ok {
		object["properties"] = map[string]any{}
	}
	if object["required"] == nil {
		delete(object, "required")
	}
	return []byte(invisible.Reveal(string(reencode(object))))
}

func isReadOnly(tool *mcp.Tool) bool { return tool.Annotations != nil && tool.Annotations.ReadOnlyHint }

// presenterOf presents a tool that Gander knows nothing about: by its title, with each argument labelled.
func presenterOf(listed *mcp.Tool, source string) tool.Presenter {
	title := listed.Title
	if listed.Annotations != nil {
		title = cmp.Or(title, listed.Annotations.Title)
	}
	action := chat.Action{
		Verb:   chat.VerbUse,
		Object: invisible.Reveal(cmp.Or(title, chat.Humanise(listed.Name))),
		Source: source,
	}
	return tool.Presenter{
		Describe: func(string, json.RawMessage) chat.Action { return action },
		Plan: func(_ *fence.Fence, arguments json.RawMessage) tool.Plan {
			return tool.Plan{Preview: previewOf(arguments, isReadOnly(listed)), Count: -1}
		},
	}
}

// fieldsOf lists every argument in the order given, so that none can hide behind another of the same name.
// The fields of a record whose label is to be opened take its place.
func fieldsOf(arguments json.RawMessage, opens func(label string) bool) []chat.Field {
	var fields []chat.Field
	decoder := json.NewDecoder(bytes.NewReader(arguments))
	// The first token is the opening brace.
	_, err := decoder.Token()
	for err == nil && decoder.More() {
		var name json.Token
		var value json.RawMessage
		name, err = decoder.Token()
		if err == nil {
			err = decoder.Decode(&value)
		}
		label := chat.Humanise(fmt.Sprint(name))
		if opens != nil && opens(label) && bytes.HasPrefix(value, []byte("{")) {
			fields = append(fields, fieldsOf(value, nil)...)
		} else {
			fields = append(fields, chat.Field{Label: label, Value: plain(value)})
		}
	}
	return fields
}

// plain writes a value for people: text as it is, and lists and records line by line.
func plain(value json.RawMessage) string {
	var lines []string
	switch {
	case bytes.HasPrefix(value, []byte(`"`)):
		return tool.DecodeLoosely[string](value)
	case bytes.HasPrefix(value, []byte("[")):
		for _, item := range tool.DecodeLoosely[[]json.RawMessage](value) {
			lines = append(lines, "• "+indent(plain(item)))
		}
	case bytes.HasPrefix(value, []byte("{")):
		for _, field := range fieldsOf(value, nil) {
			lines = append(lines, field.Label+": "+indent(field.Value))
		}
	default:
		return string(value)
	}
	return strings.Join(lines, "\n")
}

func indent(text string) string { return strings.ReplaceAll(text, "\n", "\n   ") }
