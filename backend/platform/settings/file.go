package settings

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"
	"sync"

	"go.yaml.in/yaml/v3"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"gander/backend/chat"
	"gander/backend/platform/sharedfile"
)

// A File is the settings file.
type File struct {
	path    string
	changed func()

	mu       sync.Mutex
	lastText []byte
	last     *Settings
}

// NewFile returns the settings at path. It calls changed after each edit.
func NewFile(path string, changed func()) *File {
	return &File{path: path, changed: changed}
}

// Path is where the file is.
func (f *File) Path() string { return f.path }

// Read returns the settings as they are now, edits by hand or by another
// process included. With an error it returns the defaults.
func (f *File) Read() (Settings, error) {
	text, err := sharedfile.Read(f.path)
	if err != nil {
		return parse(newMapping()), f.unreadable(err)
	}
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.last == nil || !bytes.Equal(text, f.lastText) {
		document, err := f.load(text)
		if err != nil {
			return parse(newMapping()), err
		}
		f.lastText = text
		f.last = new(parse(document.Content[0]))
	}
	return *f.last, nil
}

// Apply makes the edits in one write. Every other entry, understood or not,
// stays, with its comments. A file that cannot be read is never written.
func (f *File) Apply(edits ...Edit) error {
	for _, edit := range edits {
		if edit.err != nil {
			return edit.err
		}
	}
	err := sharedfile.Update(f.path, func(text []byte) ([]byte, error) {
		document, err := f.load(text)
		if err != nil {
			return nil, err
		}
		for _, edit := range edits {
			if err := edit.apply(document.Content[0], 0); err != nil {
				return nil, err
			}
		}
		var out bytes.Buffer
		encoder := yaml.NewEncoder(&out)
		encoder.SetIndent(2)
		if err := errors.Join(encoder.Encode(document), encoder.Close()); err != nil {
			return nil, err
		}
		// Replacing an entry can take away an anchor that another refers to.
		_, err = f.load(out.Bytes())
		return out.Bytes(), err
	})
	if _, isProblem := errors.AsType[*chat.Problem](err); isProblem {
		return err
	}
	if err != nil {
		return chat.NewProblem("problem.settingsUnwritable", "path", f.path).Because(err)
	}
	f.changed()
	return nil
}

// load returns a document whose one child is a mapping.
func (f *File) load(text []byte) (*yaml.Node, error) {
	var document, second yaml.Node
	decoder := yaml.NewDecoder(bytes.NewReader(text))
	if err := decoder.Decode(&document); err != nil && !errors.Is(err, io.EOF) {
		return nil, f.unreadable(err)
	}
	if err := decoder.Decode(&second); !errors.Is(err, io.EOF) {
		return nil, f.unreadable(errors.Join(err, errors.New("the file holds more than one YAML document")))
	}
	if document.IsZero() || document.Content[0].Tag == "!!null" {
		return &yaml.Node{
			Kind:        yaml.DocumentNode,
			HeadComment: comments(text),
			Content:     []*yaml.Node{newMapping()},
		}, nil
	}
	// Decoding finds a top level that is no mapping, and a key that stands twice.
	if err := document.Decode(&map[string]yaml.Node{}); err != nil {
		return nil, f.unreadable(err)
	}
	return &document, nil
}

// comments returns the comments of a file without entries, which the parser drops.
func comments(text []byte) string {
	// Decoding cannot fail, since the parser has accepted the encoding.
	decoded, _, _ := transform.Bytes(unicode.BOMOverride(transform.Nop), text)
	var lines []string
	for line := range strings.Lines(string(decoded)) {
		if at := strings.IndexByte(line, '#'); at >= 0 {
			lines = append(lines, strings.TrimSpace(line[at:]))
		}
	}
	return strings.Join(lines, "\n")
}

func (f *File) unreadable(err error) *chat.Problem {
	return chat.NewProblem("problem.settingsUnreadable", "path", f.path).Because(err).Offer(chat.RemedySettings)
}

func (e Edit) apply(mapping *yaml.Node, depth int) error {
	key := e.path[depth]
	leaf := depth == len(e.path)-1
	at := position(mapping, key)
	if e.value == nil && (at < 0 || leaf) {
		if at >= 0 {
			mapping.Content = slices.Delete(mapping.Content, at, at+2)
		}
		return nil
	}
	if at < 0 {
		if len(mapping.Content) == 0 {
			// An emptied mapping reads back as "{}", and would stay on one line.
			mapping.Style = 0
		}
		at = len(mapping.Content)
		keyNode := &yaml.Node{Kind: yaml.ScalarNode, Tag: "!!str", Value: key}
		mapping.Content = append(mapping.Content, keyNode, newMapping())
	}

	node := mapping.Content[at+1]
	if leaf {
		comment := node.LineComment
		if err := node.Encode(e.value); err != nil {
			return fmt.Errorf("encode %s: %w", key, err)
		}
		node.LineComment = comment
		return nil
	}
	if node.Tag == "!!null" {
		*node = *newMapping()
	}
	if node.Kind != yaml.MappingNode {
		return badEntry(strings.Join(e.path[:depth+1], "."), node)
	}
	return e.apply(node, depth+1)
}

func newMapping() *yaml.Node { return &yaml.Node{Kind: yaml.MappingNode} }

// position returns the index of key among a mapping's alternating keys and values, or -1.
func position(mapping *yaml.Node, key string) int {
	for i := 0; i < len(mapping.Content); i += 2 {
		if mapping.Content[i].Value == key {
			return i
		}
	}
	return -1
}

// child returns the value under a key of a mapping, or nil.
func child(mapping *yaml.Node, key string) *yaml.Node {
	if at := position(mapping, key); at >= 0 {
		return mapping.Content[at+1]
	}
	return nil
}

func badEntry(name string, node *yaml.Node) *chat.Problem {
	return chat.NewProblem("problem.settingsEntry", "name", name, "line", strconv.Itoa(node.Line)).
		Offer(chat.RemedySettings)
}
