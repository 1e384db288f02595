package recipe

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"
)

var (
	yamlError = pattern(`(?s)^(?:yaml: )?(?:unmarshal errors:\s*)?(?:line (\d+): )?(.*)`)
	jsonStart = pattern(`^\s*\{\s*"`)
	// JSON may escape a slash, and writes an emoji as two escapes. YAML takes neither.
	jsonEscapes = pattern(`\\[\\/]|(?i:\\ud[89ab][0-9a-f]{2}\\ud[c-f][0-9a-f]{2})`)
)

// parseTree parses a template's output, and returns it with its aliases written out.
func parseTree(out *output, b *placeholders, m *meter) (*yaml.Node, error) {
	text := out.text.String()
	if jsonStart().MatchString(text) {
		text = jsonEscapes().ReplaceAllStringFunc(text, func(escape string) string {
			var decoded string
			if escape == `\\` || json.Unmarshal([]byte(`"`+escape+`"`), &decoded) != nil {
				return escape
			}
			return decoded
		})
	}
	var document, second yaml.Node
	decoder := yaml.NewDecoder(strings.NewReader(text))
	err := decoder.Decode(&document)
	if errors.Is(err, io.EOF) {
		return nil, out.place(1).errorf("the recipe is empty")
	}
	if err == nil {
		err = decoder.Decode(&second)
		if err == nil && !absent(second.Content[0]) {
			return nil, out.place(second.Line).errorf("a second document begins here, and a file holds one recipe")
		}
	}
	if err != nil && !errors.Is(err, io.EOF) {
		return nil, explainYAML(err, out, b)
	}
	e := expansion{out: out, placeholders: b}
	tree, err := e.copy(document.Content[0], 0)
	// The size of the tree counts as work, which limits the runs that follow.
	m.work += e.nodes*stepWork + e.bytes
	return tree, err
}

// explainYAML puts a parser's error into words for the user.
// It also names the slips that pasting leaves, which the parser's words do not give away.
func explainYAML(err error, out *output, b *placeholders) error {
	parts := yamlError().FindStringSubmatch(err.Error())
	// An error without a line is put on the first.
	failed, _ := strconv.Atoi(parts[1])
	failed = max(failed, 1)
	var found faults
	found.add("%s: this is not valid YAML: %s", out.place(failed), b.restoreTags(parts[2], unchanged))
	number := 0
	for line := range strings.Lines(out.text.String()) {
		number++
		switch {
		case number < failed-1 || number > failed+1:
		case strings.HasPrefix(line, "```"):
			found.add("%s: remove the ``` around the recipe", out.place(number))
		case strings.HasPrefix(line, "\t"):
			found.add("%s: a tab indents this line, and YAML takes only spaces", out.place(number))
		case strings.Contains(line, ":\u00a0") || strings.HasPrefix(line, "\u00a0"):
			found.add("%s: a no-break space stands where YAML needs an ordinary one", out.place(number))
		}
	}
	return found
}

// An expansion copies a tree with its aliases written out, within the limits.
type expansion struct {
	out          *output
	placeholders *placeholders
	nodes, bytes int
}

func (e *expansion) copy(node *yaml.Node, depth int) (*yaml.Node, error) {
	at := e.out.place(node.Line)
	e.nodes++
	e.bytes += max(len(node.Value), e.placeholders.size(node.Value))
	switch {
	case depth > maxDepth:
		return nil, at.errorf("the YAML is nested more than %d deep", maxDepth)
	case e.nodes > maxNodes || e.bytes > maxOutputBytes:
		return nil, at.errorf("written out, the recipe has more than %d entries or %d MB", maxNodes, maxOutputBytes>>20)
	case node.Kind == yaml.AliasNode:
		return e.copy(node.Alias, depth+1)
	}
	copied := &yaml.Node{Kind: node.Kind, Style: node.Style, Tag: node.Tag, Value: node.Value, Line: node.Line}
	if one, whole := e.placeholders.whole(node.Value); whole && one.isJSON && node.Style == 0 {
		e.fromJSON(copied, one)
	}
	keys := map[string]bool{}
	for i, child := range node.Content {
		child, err := e.copy(child, depth+1)
		if err != nil {
			return nil, err
		}
		if node.Kind == yaml.MappingNode && i%2 == 0 {
			at := e.out.place(child.Line)
			switch {
			case child.Kind != yaml.ScalarNode:
				return nil, at.errorf("a field's name must be text")
			case e.placeholders.in(child.Value):
				return nil, at.errorf(
					"%s: a value cannot name a field",
					e.placeholders.restoreTags(child.Value, unchanged),
				)
			case keys[child.Value]:
				return nil, at.errorf("%s is given twice", child.Value)
			}
			keys[child.Value] = true
		}
		copied.Content = append(copied.Content, child)
	}
	return copied, nil
}

// fromJSON gives "field: {{ x | tojson }}" the text or the list that YAML would have read there.
func (e *expansion) fromJSON(node *yaml.Node, one placeholder) {
	var list []string
	if json.Unmarshal([]byte(one.text), &list) != nil {
		if json.Unmarshal([]byte(one.text), &one.text) == nil {
			node.Value = e.placeholders.add(one)
		}
		return
	}
	node.Kind = yaml.SequenceNode
	node.Tag = "!!seq"
	node.Value = ""
	for _, text := range list {
		one.text = text
		item := scalar(e.placeholders.add(one))
		item.Line = node.Line
		node.Content = append(node.Content, item)
	}
}

func scalar(text string) *yaml.Node {
	return &yaml.Node{Kind: yaml.ScalarNode, Tag: "!!str", Value: text}
}

func absent(node *yaml.Node) bool { return node == nil || node.ShortTag() == "!!null" }

// pairs yields the fields of a mapping.
func pairs(node *yaml.Node) func(func(string, *yaml.Node) bool) {
	return func(yield func(string, *yaml.Node) bool) {
		for i := 0; node != nil && node.Kind == yaml.MappingNode && i < len(node.Content); i += 2 {
			if !yield(node.Content[i].Value, node.Content[i+1]) {
				return
			}
		}
	}
}

func child(node *yaml.Node, name string) *yaml.Node {
	for key, value := range pairs(node) {
		if key == name {
			return value
		}
	}
	return nil
}

func quoteJSON(text string) string {
	var out strings.Builder
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	// Encoding a string cannot fail.
	_ = encoder.Encode(text)
	return strings.TrimSuffix(out.String(), "\n")
}

// toJSON writes a tree as JSON, and keeps the order of fields, which a model follows.
// The function text writes each string.
func toJSON(node *yaml.Node, text func(*yaml.Node) string) string {
	var parts []string
	switch node.Kind {
	case yaml.MappingNode:
		for i := 0; i < len(node.Content); i += 2 {
			parts = append(parts, text(node.Content[i])+":"+toJSON(node.Content[i+1], text))
		}
		return "{" + strings.Join(parts, ",") + "}"
	case yaml.SequenceNode:
		for _, item := range node.Content {
			parts = append(parts, toJSON(item, text))
		}
		return fmt.Sprintf("[%s]", strings.Join(parts, ","))
	}
	var value any
	if oneOf(node.ShortTag(), "!!int !!float !!bool !!null") && node.Decode(&value) == nil {
		if data, err := json.Marshal(value); err == nil {
			return string(data)
		}
	}
	return text(node)
}

// literalJSON writes a tree as JSON, with each string as it stands.
func literalJSON(tree *yaml.Node) string {
	return toJSON(tree, func(node *yaml.Node) string { return quoteJSON(node.Value) })
}
