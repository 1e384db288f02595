package recipe

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"

	"gander/backend/platform/settings"
)

// Marshal writes a recipe as YAML. Its texts are templates, apart from defaults and options; see [Literal].
func Marshal(r Recipe) (string, error) {
	tree, err := encodeRecipe(r)
	var text string
	if err == nil {
		text, err = writeYAML(tree)
	}
	if err != nil {
		return "", problem(problemInvalid, r.Title, err)
	}
	return text, nil
}

// An entry is a field to write, unless its value is nil.
type entry struct {
	name  string
	value *yaml.Node
}

func mapping(entries ...entry) *yaml.Node {
	node := &yaml.Node{Kind: yaml.MappingNode}
	for _, e := range entries {
		if e.value != nil {
			node.Content = append(node.Content, scalar(e.name), e.value)
		}
	}
	if len(node.Content) == 0 {
		return nil
	}
	return node
}

func emptyList() *yaml.Node { return &yaml.Node{Kind: yaml.SequenceNode} }

func sequence[T any](items []T, encode func(T) *yaml.Node) *yaml.Node {
	if len(items) == 0 {
		return nil
	}
	node := emptyList()
	for _, item := range items {
		node.Content = append(node.Content, encode(item))
	}
	return node
}

func optional(text string) *yaml.Node {
	if text == "" {
		return nil
	}
	return scalar(text)
}

func bare(text string) *yaml.Node { return &yaml.Node{Kind: yaml.ScalarNode, Value: text} }

func positive(number int) *yaml.Node {
	if number == 0 {
		return nil
	}
	return bare(strconv.Itoa(number))
}

func table(values map[string]string) *yaml.Node {
	var entries []entry
	for _, name := range slices.Sorted(maps.Keys(values)) {
		entries = append(entries, entry{name, scalar(values[name])})
	}
	return mapping(entries...)
}

// fromJSON parses JSON into a tree, which keeps the order of fields.
func fromJSON(text string) (*yaml.Node, error) {
	if !json.Valid([]byte(text)) {
		return nil, errors.New("this is not valid JSON")
	}
	var out output
	out.text.WriteString(text)
	return parseTree(&out, newPlaceholders(), &meter{})
}

func encodeRecipe(r Recipe) (*yaml.Node, error) {
	var temperature, schema, retry *yaml.Node
	if r.Settings.Temperature != nil {
		temperature = bare(strconv.FormatFloat(*r.Settings.Temperature, 'f', -1, 64))
	}
	if strings.TrimSpace(r.Schema) != "" {
		var err error
		schema, err = fromJSON(r.Schema)
		if err != nil {
			return nil, fmt.Errorf("response.json_schema: %w", err)
		}
	}
	if r.Retry != nil {
		checks := sequence(r.Retry.Checks, func(command string) *yaml.Node {
			return mapping(entry{"type", scalar("shell")}, entry{"command", scalar(command)})
		})
		retry = mapping(
			entry{"max_retries", bare(strconv.Itoa(r.Retry.MaxRetries))},
			entry{"checks", cmp.Or(checks, emptyList())},
			entry{"on_failure", optional(r.Retry.OnFailure)},
			entry{"timeout_seconds", positive(r.Retry.Timeout)},
			entry{"on_failure_timeout_seconds", positive(r.Retry.OnFailureTimeout)},
		)
	}
	extensions := sequence(r.Extensions, encodeExtension)
	if r.Extensions != nil {
		extensions = cmp.Or(extensions, emptyList())
	}
	return mapping(
		entry{"version", scalar(cmp.Or(r.Version, defaultVersion))},
		entry{"title", scalar(r.Title)},
		entry{"description", scalar(r.Description)},
		entry{"instructions", optional(r.Instructions)},
		entry{"prompt", optional(r.Prompt)},
		entry{"parameters", sequence(r.Parameters, encodeParameter)},
		entry{"activities", sequence(r.Activities, scalar)},
		entry{"extensions", extensions},
		entry{"settings", mapping(
			entry{"goose_provider", optional(r.Settings.Provider)},
			entry{"goose_model", optional(r.Settings.Model)},
			entry{"temperature", temperature},
			entry{"max_turns", positive(r.Settings.MaxTurns)},
		)},
		entry{"response", mapping(entry{"json_schema", schema})},
		entry{"sub_recipes", sequence(r.SubRecipes, encodeSubRecipe)},
		entry{"retry", retry},
		entry{"author", mapping(
			entry{"contact", optional(r.Author.Contact)},
			entry{"metadata", optional(r.Author.Metadata)},
		)},
	), nil
}

func encodeParameter(p Parameter) *yaml.Node {
	literal := func(text string) *yaml.Node { return scalar(Literal(text)) }
	var fallback *yaml.Node
	if p.Default != nil {
		fallback = literal(*p.Default)
	}
	return mapping(
		entry{"key", scalar(p.Key)},
		entry{"input_type", scalar(string(p.Type))},
		entry{"requirement", scalar(string(p.Requirement))},
		entry{"description", scalar(p.Description)},
		entry{"default", fallback},
		entry{"options", sequence(p.Options, literal)},
	)
}

func encodeSubRecipe(sub SubRecipe) *yaml.Node {
	var sequential *yaml.Node
	if sub.Sequential {
		sequential = bare("true")
	}
	return mapping(
		entry{"name", scalar(sub.Name)},
		entry{"path", scalar(sub.Path)},
		entry{"description", optional(sub.Description)},
		entry{"values", table(sub.Values)},
		entry{"sequential_when_repeated", sequential},
	)
}

func encodeExtension(e settings.Extension) *yaml.Node {
	args := sequence(e.Args, scalar)
	if e.Type == settings.TypeStdio {
		args = cmp.Or(args, emptyList())
	}
	tools := sequence(e.Tools, func(tool settings.DeclaredTool) *yaml.Node {
		node := &yaml.Node{}
		// The tool was decoded from YAML or JSON, so it can be encoded.
		_ = node.Encode(tool)
		return node
	})
	return mapping(
		entry{"type", scalar(e.Type)},
		entry{"name", scalar(e.Name)},
		entry{"description", optional(e.Description)},
		entry{"cmd", optional(e.Cmd)},
		entry{"args", args},
		entry{"cwd", optional(e.Cwd)},
		entry{"uri", optional(e.URI)},
		entry{"headers", table(e.Headers)},
		entry{"socket", optional(e.Socket)},
		entry{"client_id", optional(e.ClientID)},
		entry{"client_secret_key", optional(e.ClientSecretKey)},
		entry{"scopes", sequence(e.Scopes, scalar)},
		entry{"code", optional(e.Code)},
		entry{"dependencies", sequence(e.Dependencies, scalar)},
		entry{"tools", tools},
		entry{"instructions", optional(e.Instructions)},
		entry{"available_tools", sequence(e.AvailableTools, scalar)},
		entry{"env", table(e.Env)},
		entry{"envs", table(e.Envs)},
		entry{"env_keys", sequence(e.EnvKeys, scalar)},
		entry{"timeout", positive(e.Timeout)},
	)
}

var (
	// quoteInTag matches a tag with quotes in it. A tag is read before the YAML, so YAML must not escape them.
	quoteInTag = pattern(`\{\{[^}]*["'\\]|\{%[^}]*["'\\]`)
	// spoilsBlock matches what makes the library give up on a block of text, although YAML allows it.
	spoilsBlock = pattern(`(?m)\S +$|[\x{10000}-\x{10FFFF}]`)
)

// writeYAML writes long texts as blocks, unless one would then be read back as something else.
func writeYAML(tree *yaml.Node) (string, error) {
	write := func(blocks bool) (string, error) {
		var text strings.Builder
		hidden := newPlaceholders()
		encoder := yaml.NewEncoder(&text)
		encoder.SetIndent(2)
		err := errors.Join(encoder.Encode(styled(tree, hidden, blocks)), encoder.Close())
		return hidden.fill(text.String()), err
	}
	var back yaml.Node
	text, err := write(true)
	if err == nil && yaml.Unmarshal([]byte(text), &back) == nil && literalJSON(back.Content[0]) == literalJSON(tree) {
		return text, nil
	}
	return write(false)
}

// styled returns a copy of a tree in which each text has the style that it is to be written in.
// What would spoil a block is replaced by a token from hidden.
func styled(node *yaml.Node, hidden *placeholders, blocks bool) *yaml.Node {
	copied := &yaml.Node{Kind: node.Kind, Tag: node.Tag, Value: node.Value}
	for _, inner := range node.Content {
		copied.Content = append(copied.Content, styled(inner, hidden, blocks))
	}
	text := node.Value
	hasLines := strings.Contains(text, "\n")
	isLong := blocks && hasLines && !strings.HasPrefix(text, "\n")
	hasQuotedTag := (blocks || !hasLines) && quoteInTag().MatchString(text)
	switch {
	case node.Tag != "!!str":
	case isLong || hasQuotedTag:
		copied.Style = yaml.LiteralStyle
		hide := func(part string) string { return hidden.add(placeholder{text: part}) }
		copied.Value = spoilsBlock().ReplaceAllStringFunc(text, hide)
	case strings.ContainsAny(text, "\n{") || oneOf(strings.ToLower(text), "yes no on off y n"):
		copied.Style = yaml.DoubleQuotedStyle
	}
	return copied
}
