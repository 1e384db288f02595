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
	"gander/backend/fence"
	"gander/backend/invisible"
)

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
	data, _ := json.Marshal(object) // it was decoded from JSON
	return []byte(invisible.Reveal(string(data)))
}

// outputOf folds a result of any number and kind of parts into one output.
func outputOf(result *mcp.CallToolResult) Output {
	output := Output{Failed: result.IsError, Whole: result}
	var texts []string
	for _, content := range result.Content {
		switch part := content.(type) {
		case *mcp.TextContent:
			texts = append(texts, part.Text)
		case *mcp.ImageContent:
			output.Pictures = append(output.Pictures, Picture{part.MIMEType, part.Data})
		case *mcp.ResourceLink:
			texts = append(texts, fmt.Sprintf("Link: %s %s", part.Name, part.URI))
		case *mcp.EmbeddedResource:
			if part.Resource != nil && strings.HasPrefix(part.Resource.MIMEType, "image/") && part.Resource.Blob != nil {
				output.Pictures = append(output.Pictures, Picture{part.Resource.MIMEType, part.Resource.Blob})
			} else if part.Resource != nil {
				texts = append(texts, cmp.Or(part.Resource.Text, "(Binary data from "+part.Resource.URI+" is left out.)"))
			}
		default:
			texts = append(texts, "(A part that is neither text nor an image is left out.)")
		}
	}
	// Text wins over structured content, in which large numbers have been rounded.
	if len(texts) == 0 && result.StructuredContent != nil {
		data, _ := json.Marshal(result.StructuredContent) // it was decoded from JSON
		texts = append(texts, string(data))
	}
	output.Text = strings.Join(texts, "\n")
	return output
}

func isReadOnly(tool *mcp.Tool) bool { return tool.Annotations != nil && tool.Annotations.ReadOnlyHint }

// presenterOf presents a tool that Gander knows nothing about: by its title, with each argument labelled.
func presenterOf(tool *mcp.Tool, source string) Presenter {
	title := tool.Title
	if tool.Annotations != nil {
		title = cmp.Or(title, tool.Annotations.Title)
	}
	action := chat.Action{Verb: chat.VerbUse, Object: invisible.Reveal(cmp.Or(title, chat.Humanise(tool.Name))), Source: source}
	return Presenter{
		Describe: func(string, json.RawMessage) chat.Action { return action },
		Plan: func(_ *fence.Fence, arguments json.RawMessage) Plan {
			return Plan{Preview: previewOf(arguments, isReadOnly(tool)), Count: -1}
		},
	}
}

// fieldsOf lists every argument in the order given, so that none can hide behind another of the same name.
// The fields of a record whose label is to be opened take its place.
func fieldsOf(arguments json.RawMessage, opens func(label string) bool) []chat.Field {
	var fields []chat.Field
	decoder := json.NewDecoder(bytes.NewReader(arguments))
	_, err := decoder.Token() // the opening brace
	for err == nil && decoder.More() {
		var name json.Token
		var value json.RawMessage
		if name, err = decoder.Token(); err == nil {
			err = decoder.Decode(&value)
		}
		if label := chat.Humanise(fmt.Sprint(name)); opens != nil && opens(label) && bytes.HasPrefix(value, []byte("{")) {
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
		return Lenient[string](value)
	case bytes.HasPrefix(value, []byte("[")):
		for _, item := range Lenient[[]json.RawMessage](value) {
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
