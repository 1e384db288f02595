package gemini

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"gander/backend/model/provider/wire"
)

// References are written out, so a schema that refers to itself has to be cut off.
const (
	maxDepth = 12
	maxNodes = 1000
)

type schema = map[string]any

// simplifySchema rewrites a JSON schema with only what Gemini takes. What it loses makes it looser, and the tool still
// checks.
func simplifySchema(original json.RawMessage) schema {
	c := converter{root: wire.DecodeSchema(original)}
	return c.convert(c.root, nil, 0)
}

type converter struct {
	root  schema
	nodes int
}

// convert rewrites one node. followed holds the references that were followed on the way to it.
func (c *converter) convert(node any, followed []string, depth int) schema {
	in, followed := c.flatten(node, followed)
	c.nodes++
	out := schema{}
	for _, key := range []string{"description", "minimum", "maximum", "minItems", "maxItems"} {
		if value, ok := in[key]; ok {
			out[key] = value
		}
	}
	deeper := depth < maxDepth && c.nodes < maxNodes
	if options := optionsOf(in); len(options) > 1 && deeper && in["properties"] == nil {
		var anyOf []schema
		for _, option := range options {
			anyOf = append(anyOf, c.convert(option, followed, depth+1))
		}
		// Gemini takes no other keyword beside anyOf.
		return schema{"anyOf": anyOf}
	}

	out["type"] = typeOf(in)
	switch {
	case out["type"] == "array" && deeper:
		out["items"] = c.convert(in["items"], followed, depth+1)
	case out["type"] == "array":
		out["items"] = schema{"type": "string"}
	case out["type"] == "object" && deeper:
		c.properties(in, out, followed, depth)
	case out["type"] == "string":
		if choices := choicesOf(in); choices != nil {
			out["enum"] = choices
		}
	}
	return out
}

func (c *converter) properties(in, out schema, followed []string, depth int) {
	given, _ := in["properties"].(schema)
	demanded, _ := in["required"].([]any)
	properties := schema{}
	required := []string{}
	for _, name := range slices.Sorted(maps.Keys(given)) {
		properties[name] = c.convert(given[name], followed, depth+1)
		if slices.Contains(demanded, any(name)) {
			required = append(required, name)
		}
	}
	out["properties"] = properties
	if len(required) > 0 {
		out["required"] = required
	}
}

// flatten merges into a node what it refers to, what it is all of, and its only option.
func (c *converter) flatten(node any, followed []string) (schema, []string) {
	in, _ := node.(schema)
	merged := schema{}
	queue := []any{in}
	for len(queue) > 0 && c.nodes < maxNodes {
		part, _ := queue[0].(schema)
		queue = queue[1:]
		mergeInto(merged, part)
		if reference, ok := part["$ref"].(string); ok && slices.Contains(followed, reference) {
			mergeInto(merged, schema{"type": "object"})
		} else if ok {
			queue = append(queue, c.resolve(reference))
			followed = append(slices.Clip(followed), reference)
		}
		parts, _ := part["allOf"].([]any)
		queue = append(queue, parts...)
		if len(optionsOf(part)) == 1 {
			queue = append(queue, optionsOf(part)[0])
		}
		// Each further part counts as a node, which bounds the work on a schema that multiplies itself.
		if len(queue) > 0 {
			c.nodes++
		}
	}
	return merged, followed
}

// mergeInto keeps what merged has already, and adds to its properties.
func mergeInto(merged, part schema) {
	for key, value := range part {
		have, isSchema := merged[key].(schema)
		names, isList := merged[key].([]any)
		more, _ := value.(schema)
		moreNames, _ := value.([]any)
		switch {
		case key == "properties" && isSchema:
			have = maps.Clone(have)
			maps.Copy(have, more)
			merged[key] = have
		case key == "required" && isList:
			merged[key] = slices.Concat(names, moreNames)
		case merged[key] == nil:
			merged[key] = value
		}
	}
}

func (c *converter) resolve(reference string) any {
	var node any = c.root
	for _, step := range strings.Split(reference, "/")[1:] {
		parent, _ := node.(schema)
		node = parent[strings.NewReplacer("~1", "/", "~0", "~").Replace(step)]
	}
	return node
}

// optionsOf returns the alternatives of a node other than null, which leaving an argument out says as well.
func optionsOf(node schema) []any {
	anyOf, _ := node["anyOf"].([]any)
	oneOf, _ := node["oneOf"].([]any)
	return slices.DeleteFunc(slices.Concat(anyOf, oneOf), func(option any) bool {
		described, _ := option.(schema)
		return described["type"] == "null"
	})
}

var knownTypes = []string{"string", "number", "integer", "boolean", "array", "object"}

// typeOf returns the one type that Gemini is told of a node.
func typeOf(node schema) string {
	types, _ := node["type"].([]any)
	for _, given := range append([]any{node["type"]}, types...) {
		name, _ := given.(string)
		if slices.Contains(knownTypes, name) {
			return name
		}
	}
	switch {
	case node["properties"] != nil:
		return "object"
	case node["items"] != nil:
		return "array"
	default:
		return "string"
	}
}

func choicesOf(node schema) (choices []string) {
	values, _ := node["enum"].([]any)
	for _, value := range append([]any{node["const"]}, values...) {
		if text, _ := value.(string); text != "" {
			choices = append(choices, text)
		}
	}
	return choices
}
