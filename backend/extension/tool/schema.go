package tool

import (
	"encoding/json"

	"github.com/google/jsonschema-go/jsonschema"
)

// deriveSchema returns the schema of a tool's arguments, and its JSON.
func deriveSchema[In Input](spec Spec) (*jsonschema.Schema, json.RawMessage, error) {
	schema, err := jsonschema.For[In](nil)
	if err != nil {
		return nil, nil, err
	}
	// Some providers want a list of properties even if it is empty.
	if schema.Properties == nil {
		schema.Properties = map[string]*jsonschema.Schema{}
	}
	simplify(schema, spec.Decoding)
	if spec.EditSchema != nil {
		spec.EditSchema(schema)
	}
	encoded, err := json.Marshal(schema)
	return schema, encoded, err
}

// simplify takes out of a derived schema, at every depth, what the model should not be told.
func simplify(schema *jsonschema.Schema, decoding Decoding) {
	// A list or a pointer is derived as null or its own type, but some providers take no more than one type.
	if len(schema.Types) == 2 && schema.Types[0] == "null" {
		schema.Type = schema.Types[1]
		schema.Types = nil
	}
	// Only a strict tool forbids unknown arguments.
	if decoding != DecodeStrict {
		schema.AdditionalProperties = nil
	}
	if schema.Items != nil {
		simplify(schema.Items, decoding)
	}
	for _, property := range schema.Properties {
		simplify(property, decoding)
	}
}
