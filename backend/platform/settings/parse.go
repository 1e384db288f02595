package settings

import (
	"errors"
	"maps"
	"slices"

	"go.yaml.in/yaml/v3"

	"gander/backend/chat"
)

// A setting describes one entry at the top level of the file.
type setting[T any] struct {
	// name is the entry's key in the file.
	name string
	// field says where in [Settings] the value goes.
	field func(*Settings) *T
	// defaultValue applies if the entry is absent or fails its check.
	defaultValue T
	// normalise, if set, tidies a value that has been read, before it is checked.
	normalise func(T) T
	// check, if set, refuses a value, both when it is read and when it is written.
	check func(T) error
	// holdsRules makes every tool ask while the entry cannot be read; see [Settings.RuleFor].
	holdsRules bool
}

// A section describes a top-level map whose entries are read one by one, so that a bad entry spoils no other.
// The fields that it shares with a [setting] mean the same.
type section[T any] struct {
	name       string
	field      func(*Settings) *map[string]T
	holdsRules bool
	// readEntry adds one entry to the map, or a fault to the settings.
	readEntry func(s *Settings, name string, node *yaml.Node)
}

// A declaration is a setting or a section, with its type erased.
type declaration struct {
	name string
	// target returns the pointer to the field that read fills.
	target func(*Settings) any
	// read fills the field from the entry's node, which is nil if the file has no such entry.
	read func(*Settings, *yaml.Node)
}

// declarations is filled while the package's variables are initialised.
var declarations []declaration

// declare has a setting read from the file, and returns the key that writes it.
func declare[T any](d setting[T]) Key[T] {
	target := func(s *Settings) any { return d.field(s) }
	declarations = append(declarations, declaration{name: d.name, target: target, read: d.read})
	return Key[T]{path: []string{d.name}, check: d.check}
}

// declareSection does for a section what [declare] does for a setting.
func declareSection[T any](d section[T]) Key[map[string]T] {
	target := func(s *Settings) any { return d.field(s) }
	declarations = append(declarations, declaration{name: d.name, target: target, read: d.read})
	return Key[map[string]T]{path: []string{d.name}}
}

// parse reads each entry on its own, so that a bad one spoils no other.
func parse(root *yaml.Node) Settings {
	var s Settings
	for _, d := range declarations {
		d.read(&s, child(root, d.name))
	}
	return s
}

func (d setting[T]) read(s *Settings, node *yaml.Node) {
	value := d.field(s)
	*value = d.defaultValue
	if node == nil {
		return
	}
	isDecoded := s.decode(d.name, node, value)
	if !isDecoded && d.holdsRules {
		s.rulesUnreadable = true
	}
	if d.normalise != nil {
		*value = d.normalise(*value)
	}
	if d.check == nil {
		return
	}
	err := d.check(*value)
	if err == nil {
		return
	}
	*value = d.defaultValue
	// A check's own sentence for the user says more than the general one.
	fault, hasSentence := errors.AsType[*chat.Problem](err)
	if !hasSentence {
		fault = badEntry(d.name, node)
	}
	s.Faults = append(s.Faults, fault)
}

func (d section[T]) read(s *Settings, node *yaml.Node) {
	*d.field(s) = map[string]T{}
	if node == nil {
		return
	}
	if node.Kind == yaml.MappingNode {
		invalidateRepeats(node)
	}
	var entries map[string]yaml.Node
	isDecoded := s.decode(d.name, node, &entries)
	if !isDecoded && d.holdsRules {
		s.rulesUnreadable = true
	}
	for _, name := range slices.Sorted(maps.Keys(entries)) {
		d.readEntry(s, name, new(entries[name]))
	}
}

// invalidateRepeats makes one unreadable entry of a name that stands twice. The
// decoder would refuse the whole mapping, and with it every "never".
func invalidateRepeats(mapping *yaml.Node) {
	var content []*yaml.Node
	valueAt := map[string]int{}
	for pair := range slices.Chunk(mapping.Content, 2) {
		if at, repeated := valueAt[pair[0].Value]; repeated {
			content[at] = &yaml.Node{Kind: yaml.ScalarNode, Value: "repeated", Line: pair[0].Line}
			continue
		}
		content = append(content, pair...)
		valueAt[pair[0].Value] = len(content) - 1
	}
	mapping.Content = content
}

// decode reports whether a node could be decoded, and records a fault if not.
func (s *Settings) decode(name string, node *yaml.Node, into any) bool {
	err := node.Decode(into)
	if err != nil {
		s.Faults = append(s.Faults, badEntry(name, node).Because(err))
	}
	return err == nil
}
