package settings

import (
	"reflect"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"gander/backend/platform/sharedfile"
)

// An ImportResult says what became of another file's entries.
// Each is named by its key, and a service or an extension by two, as in "extensions.notes".
type ImportResult struct {
	Taken []string `json:"taken"`
	// Kept names those that are different here, and stay so.
	Kept []string `json:"kept"`
}

// Import adds the entries of another settings file that this one does not set, and joins their lists.
// mapPath gives the place on this computer of a path in it, and returns any other text as it is.
func (f *File) Import(data []byte, mapPath func(string) string) (ImportResult, error) {
	text, err := sharedfile.Read(f.path)
	if err != nil {
		return ImportResult{}, f.unreadable(err)
	}
	ours, err := f.load(text)
	if err != nil {
		return ImportResult{}, err
	}
	theirs, err := f.load(data)
	if err != nil {
		return ImportResult{}, err
	}
	// Decoding refuses aliases that never end.
	if err := theirs.Decode(new(any)); err != nil {
		return ImportResult{}, err
	}
	relocate(theirs, mapPath)

	m := merger{ours: ours.Content[0], theirs: theirs.Content[0]}
	m.mergeEntries(nil, m.ours, m.theirs)
	if err := f.Apply(m.edits...); err != nil {
		return ImportResult{}, err
	}
	return m.ImportResult, nil
}

// relocate maps the paths in a tree to this computer's. It also writes the aliases out,
// since an entry may be taken without its anchor.
func relocate(node *yaml.Node, mapPath func(string) string) {
	node.Anchor = ""
	if node.Kind == yaml.ScalarNode && !strings.Contains(node.Value, "\n") {
		node.Value = mapPath(node.Value)
	}
	for i, inner := range node.Content {
		if inner.Kind == yaml.AliasNode {
			node.Content[i] = inner.Alias
		} else {
			relocate(inner, mapPath)
		}
	}
}

// A merger works out the edits that add one file's entries to another's.
type merger struct {
	ImportResult
	ours, theirs *yaml.Node
	edits        []Edit
}

func (m *merger) mergeEntries(path []string, ours, theirs *yaml.Node) {
	for pair := range slices.Chunk(theirs.Content, 2) {
		key := pair[0].Value
		m.merge(append(slices.Clone(path), key), entryAt(ours, key), pair[1])
	}
}

func (m *merger) merge(path []string, ours, theirs *yaml.Node) {
	switch {
	case isUnset(theirs), isSame(ours, theirs), isMachineState(path):
	case m.mustStay(path, theirs):
		m.Kept = withName(m.Kept, path)
	case hasParts(path, ours, theirs):
		m.mergeEntries(path, ours, theirs)
	case isUnset(ours), path[0] == ModelProviderKey.name():
		// The provider goes with the model, even where one was chosen here.
		m.take(path, theirs)
	case ours.Kind == yaml.SequenceNode && theirs.Kind == yaml.SequenceNode:
		m.join(path, ours, theirs)
	default:
		m.Kept = withName(m.Kept, path)
	}
}

func (m *merger) take(path []string, value *yaml.Node) {
	m.edits = append(m.edits, Edit{path: path, value: value})
	m.Taken = withName(m.Taken, path)
}

func (m *merger) join(path []string, ours, theirs *yaml.Node) {
	joined := *ours
	for _, item := range theirs.Content {
		if !slices.ContainsFunc(joined.Content, func(own *yaml.Node) bool { return isSame(own, item) }) {
			joined.Content = append(slices.Clip(joined.Content), item)
		}
	}
	if len(joined.Content) > len(ours.Content) {
		m.take(path, &joined)
	}
}

// isMachineState reports whether Gander wrote an entry by itself, so that the user would not miss it.
func isMachineState(path []string) bool {
	isReport := len(path) == 5 && path[4] == "reported"
	return path[0] == WindowKey.name() || path[0] == KeychainNoticeSeenKey.name() || isReport
}

// mustStay reports whether an entry would do harm here, even where it replaces nothing.
func (m *merger) mustStay(path []string, theirs *yaml.Node) bool {
	switch path[0] {
	case ModelProviderKey.name(), ModelNameKey.name(), NetworkKey.name():
		// Another computer's proxy could cut off a model that works.
		return !isUnset(entryAt(m.ours, ModelNameKey.name()))
	case BackgroundKey.name():
		// Running in the background needs a login item, which only its switch makes.
		return theirs.Value == "true"
	case permissionsKey.name():
		// A yes to one program is none to another of the same name.
		key, _, _ := strings.Cut(path[len(path)-1], "__")
		own := entryAt(m.ours, extensionsKey.name(), key)
		return strings.EqualFold(theirs.Value, string(RuleAlways)) && !isUnset(own) &&
			!isSame(own, entryAt(m.theirs, extensionsKey.name(), key))
	default:
		return false
	}
}

// hasParts reports whether an entry's parts make sense one by one. Half of a price or of a command does not.
func hasParts(path []string, ours, theirs *yaml.Node) bool {
	switch {
	case theirs.Kind != yaml.MappingNode, !isUnset(ours) && ours.Kind != yaml.MappingNode:
		return false
	case len(path) == 1:
		divisible := []string{
			LimitsKey.name(), providersKey.name(), extensionsKey.name(), permissionsKey.name(), SafetyKey.name(),
		}
		return slices.Contains(divisible, path[0])
	case path[0] != providersKey.name() || isUnset(ours):
		return false
	case len(path) == 2:
		return isSame(entryAt(ours, "base_url"), entryAt(theirs, "base_url"))
	default:
		return path[2] == "models" && len(path) <= 4
	}
}

// entryAt returns the entry under a path of keys, or nil.
func entryAt(node *yaml.Node, path ...string) *yaml.Node {
	for _, key := range path {
		if node == nil || node.Kind != yaml.MappingNode {
			return nil
		}
		node = child(node, key)
	}
	return node
}

func isUnset(node *yaml.Node) bool {
	return node == nil || node.Tag == "!!null" || node.Value == "" && len(node.Content) == 0
}

func isSame(a, b *yaml.Node) bool {
	if a == nil || b == nil {
		return a == b
	}
	var first, second any
	return a.Decode(&first) == nil && b.Decode(&second) == nil && reflect.DeepEqual(first, second)
}

// withName adds the name under which an [ImportResult] lists a path, unless it is there already.
func withName(names, path []string) []string {
	name := path[0]
	switch {
	case name == ModelProviderKey.name():
		name = ModelNameKey.name()
	case len(path) > 1 && (name == providersKey.name() || name == extensionsKey.name()):
		name += "." + path[1]
	}
	if slices.Contains(names, name) {
		return names
	}
	return append(names, name)
}
