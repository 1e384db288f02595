package recipe

import (
	"fmt"
	"math"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"

	"gander/backend/platform/invisible"
)

// A decoder turns the parsed YAML into a recipe.
type decoder struct {
	out          *output
	placeholders *placeholders
	folder       string
	// shown is set for a preview, which leaves the tags standing. The placeholders then hold samples.
	shown  bool
	faults faults
	// lossy is set on meeting something that a Recipe cannot hold.
	lossy bool
	// scriptBytes is the length so far of the commands that take values.
	scriptBytes int
	// declared has the line of each parameter, and subs each sub-recipe's file.
	declared map[string]place
	subs     []reference
}

// A field is one entry of the YAML, which may be absent.
type field struct {
	*decoder
	node *yaml.Node
	path string
	line int
}

func (f field) at() place { return f.out.place(f.line) }

func (f field) fault(format string, args ...any) {
	where := f.at().String()
	if f.path != "" {
		where += ", " + f.path
	}
	f.faults.add("%s: %s", where, f.placeholders.restoreTags(fmt.Sprintf(format, args...), unchanged))
}

func (f field) given() bool { return !absent(f.node) }

func (f field) get(name string) field {
	path := strings.TrimPrefix(f.path+"."+name, ".")
	inner := field{decoder: f.decoder, node: child(f.node, name), path: path, line: f.line}
	for i := 0; inner.node != nil && i < len(f.node.Content); i += 2 {
		if f.node.Content[i+1] == inner.node {
			inner.line = f.node.Content[i].Line
		}
	}
	return inner
}

// need returns an inner field, and records a fault if it is missing.
func (f field) need(name string) field {
	inner := f.get(name)
	if !inner.given() {
		inner.fault("is missing")
	}
	return inner
}

// is reports whether the field is given and of this kind. It records a fault if it is of another.
func (f field) is(kind yaml.Kind, what string) bool {
	if f.given() && f.node.Kind != kind {
		f.fault("must be %s", what)
	}
	return f.given() && f.node.Kind == kind
}

// has reports whether the field is a mapping. Fields other than the known ones are passed over, as in goose.
func (f field) has(known string) bool {
	for name, value := range pairs(f.node) {
		f.lossy = f.lossy || !oneOf(name, known) && !absent(value)
	}
	return f.is(yaml.MappingNode, "a set of fields, each written name: value")
}

func (f field) list() []field {
	if !f.is(yaml.SequenceNode, "a list") {
		return nil
	}
	items := make([]field, len(f.node.Content))
	for i, node := range f.node.Content {
		items[i] = field{decoder: f.decoder, node: node, path: fmt.Sprintf("%s[%d]", f.path, i+1), line: node.Line}
		if absent(node) {
			items[i].fault("is empty")
		}
	}
	return items
}

// raw returns the text with its tokens still in it.
func (f field) raw() string {
	if !f.is(yaml.ScalarNode, "text") {
		return ""
	}
	return f.node.Value
}

// finish replaces the tokens in a text: with their tags in a preview, and otherwise with their values.
func (d *decoder) finish(raw string) string {
	if d.shown {
		return invisible.Reveal(d.placeholders.restoreTags(raw, Literal))
	}
	return invisible.Reveal(d.placeholders.fill(raw))
}

func (f field) text() string { return f.finish(f.raw()) }

// verbatim returns a text that is never filled in, such as a default.
func (f field) verbatim() string {
	f.lossy = f.lossy || f.placeholders.in(f.raw())
	return invisible.Reveal(f.placeholders.restoreTags(f.raw(), unchanged))
}

// fixed returns a text that decides what runs, or with which secret, and so may hold no parameter.
func (f field) fixed() string {
	if f.placeholders.hasValue(f.raw()) {
		f.fault("a parameter cannot be used here, as its value would choose what runs")
	}
	return f.text()
}

func (f field) texts(read func(field) string) []string {
	var texts []string
	for _, item := range f.list() {
		texts = append(texts, read(item))
	}
	return texts
}

func (f field) table(read func(field) string) map[string]string {
	if !f.is(yaml.MappingNode, "a set of fields, each written name: value") || len(f.node.Content) == 0 {
		return nil
	}
	table := map[string]string{}
	for name, node := range pairs(f.node) {
		value := field{decoder: f.decoder, node: node, path: f.path + "." + name, line: node.Line}
		table[f.finish(name)] = read(value)
	}
	return table
}

func (f field) choice(choices string) string {
	text := f.raw()
	if f.given() && f.node.Kind == yaml.ScalarNode && !oneOf(text, choices) {
		f.fault("%q is not one of %s", text, strings.Join(strings.Fields(choices), ", "))
	}
	return text
}

// typed reads a field that is not text. A tag cannot stand there, so a preview has the sample, if that fits.
func (f field) typed(what string, parse func(string) bool) {
	if !f.is(yaml.ScalarNode, what) {
		return
	}
	hasPlaceholder := f.placeholders.in(f.node.Value)
	f.lossy = f.lossy || hasPlaceholder
	if text := strings.TrimSpace(f.placeholders.fill(f.node.Value)); !parse(text) && (!f.shown || !hasPlaceholder) {
		f.fault("must be %s, not %.40q", what, text)
	}
}

func (f field) count(least int) (count int) {
	f.typed(fmt.Sprintf("a whole number, %d or more", least), func(text string) bool {
		number, err := strconv.ParseInt(text, 10, 32)
		count = max(int(number), least)
		return err == nil && int(number) >= least
	})
	return count
}

func (f field) number() (number *float64) {
	f.typed("a number", func(text string) bool {
		if parsed, err := strconv.ParseFloat(text, 64); err == nil && !math.IsNaN(parsed) && !math.IsInf(parsed, 0) {
			number = &parsed
		}
		return number != nil
	})
	return number
}

func (f field) flag() (flag bool) {
	f.typed("true or false", func(text string) bool {
		flag = strings.EqualFold(text, "true")
		return flag || strings.EqualFold(text, "false")
	})
	return flag
}

func (f field) json() string {
	return toJSON(f.node, func(node *yaml.Node) string { return quoteJSON(f.finish(node.Value)) })
}
