package recipe

import (
	"encoding/json"
	"errors"
	"fmt"
	"net/url"
	"strconv"
	"strings"

	"github.com/google/jsonschema-go/jsonschema"
	"go.yaml.in/yaml/v3"

	"gander/backend/platform/invisible"
)

func decodeSchema(f field) string {
	if !f.is(yaml.MappingNode, "a JSON Schema, such as {type: object}") {
		return ""
	}
	if len(f.node.Content) == 0 {
		f.fault("is empty")
	}
	filled := toJSON(f.node, func(node *yaml.Node) string {
		// Unquoted, as in "maxItems: {{ n }}", a number stays one.
		if one, whole := f.placeholders.whole(node.Value); whole && node.Style == 0 {
			f.lossy = true
			if one.harmless && json.Valid([]byte(one.text)) && (one.isNumber || oneOf(one.text, "true false")) {
				return one.text
			}
		}
		return quoteJSON(invisible.Reveal(f.placeholders.fill(node.Value)))
	})
	var schema jsonschema.Schema
	err := json.Unmarshal([]byte(filled), &schema)
	if err == nil {
		// With no loader, the schema can refer to nothing outside itself.
		_, err = schema.Resolve(nil)
	}
	if err == nil {
		check := schemaCheck{root: f.node, placeholders: f.placeholders, ends: map[*yaml.Node]bool{}}
		err = check.walk(f.node)
	}
	// In a preview, the fault may lie with a sample value.
	hasSamples := f.shown && f.placeholders.in(literalJSON(f.node))
	if err != nil && !hasSamples {
		f.fault("is not a valid JSON Schema: %v", err)
	}
	if f.shown {
		return f.json()
	}
	return filled
}

// A schemaCheck finds what the library lets through: unknown types, and references that would make it recurse for ever.
type schemaCheck struct {
	root         *yaml.Node
	placeholders *placeholders
	// ends is false for a schema while it is being followed, and true once it is known to end.
	ends map[*yaml.Node]bool
}

const (
	// The subschemas under these apply to the same value, and those under schemaParts to a part of it.
	schemaSame  = "allOf anyOf oneOf not if then else dependentSchemas dependencies"
	schemaParts = `properties patternProperties additionalProperties unevaluatedProperties propertyNames items prefixItems
		additionalItems unevaluatedItems contains $defs definitions`
	// The keywords in schemaMaps hold a subschema under each of their keys.
	schemaMaps = "properties patternProperties $defs definitions dependentSchemas dependencies"
)

func subschemas(schema *yaml.Node, keywords string) []*yaml.Node {
	var found []*yaml.Node
	for keyword, node := range pairs(schema) {
		switch {
		case !oneOf(keyword, keywords):
		case node.Kind == yaml.SequenceNode || oneOf(keyword, schemaMaps):
			found = append(found, node.Content...)
		default:
			found = append(found, node)
		}
	}
	return found
}

func (c *schemaCheck) walk(schema *yaml.Node) error {
	if kinds := child(schema, "type"); kinds != nil {
		for _, kind := range append([]*yaml.Node{kinds}, kinds.Content...) {
			if kind.Kind == yaml.ScalarNode &&
				!oneOf(c.placeholders.fill(kind.Value), "object array string number integer boolean null") {
				return fmt.Errorf("there is no type %q", kind.Value)
			}
		}
	}
	if child(schema, "$dynamicRef") != nil || schema != c.root && child(schema, "$id") != nil {
		return errors.New("$dynamicRef and an inner $id are not supported")
	}
	err := c.follow(schema)
	for _, inner := range subschemas(schema, schemaSame+" "+schemaParts) {
		if err == nil {
			err = c.walk(inner)
		}
	}
	return err
}

// follow checks that the references from a schema do not lead back to it.
func (c *schemaCheck) follow(schema *yaml.Node) error {
	ends, seen := c.ends[schema]
	if ends {
		return nil
	}
	if seen {
		return errors.New("a $ref leads back to itself")
	}
	c.ends[schema] = false
	next := subschemas(schema, schemaSame)
	if ref := child(schema, "$ref"); ref != nil {
		target := c.find(ref.Value)
		if target == nil {
			return fmt.Errorf("the $ref %q must be a path within the schema, such as #/$defs/name", ref.Value)
		}
		next = append(next, target)
	}
	for _, inner := range next {
		if err := c.follow(inner); err != nil {
			return err
		}
	}
	c.ends[schema] = true
	return nil
}

// find returns the part of the schema that a JSON pointer names, or nil.
func (c *schemaCheck) find(ref string) *yaml.Node {
	ref, err := url.PathUnescape(ref)
	steps := strings.Split(ref, "/")
	if err != nil || steps[0] != "#" {
		return nil
	}
	node := c.root
	for _, step := range steps[1:] {
		i, err := strconv.Atoi(step)
		if err == nil && node.Kind == yaml.SequenceNode && i >= 0 && i < len(node.Content) {
			node = node.Content[i]
			continue
		}
		node = child(node, strings.NewReplacer("~1", "/", "~0", "~").Replace(step))
		if node == nil {
			return nil
		}
	}
	return node
}
