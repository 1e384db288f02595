package opendocument

import (
	"cmp"
	"context"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"

	"golang.org/x/net/html/charset"

	"gander/backend/office/ooxml"
	"gander/backend/office/reading"
)

// maxNodes bounds what is held at once. The rows of a spreadsheet are let go as they are read.
const maxNodes = 3_000_000

// A node is an element without its namespaces or, if it has no name, some text. Unlike in Office's own formats, text
// and elements are mixed here. A nil node is empty, so that look-ups can be chained.
type node struct {
	name       string
	attributes []xml.Attr
	children   []*node
	text       string
}

// A visitor is shown each element as it ends, with those that it lies in. It reports whether it has used it up.
type visitor func(element *node, ancestors []*node) (isUsed bool, _ error)

// parse returns the top element. The visitor may be nil.
func parse(ctx context.Context, source io.Reader, visit visitor) (*node, error) {
	decoder := xml.NewDecoder(source)
	decoder.CharsetReader = charset.NewReaderLabel
	open := []*node{{}}
	// heldBefore has, for each open element, how many nodes were held when it began.
	heldBefore := []int{0}
	for held := 0; ; {
		token, err := decoder.Token()
		if errors.Is(err, io.EOF) && len(open[0].children) > 0 {
			return open[0].children[0], nil
		} else if err != nil {
			return nil, reading.Damaged(err)
		}
		if held > maxNodes || len(open) > ooxml.MaxNesting {
			const limits = "%w: a part may have %d elements and texts, nested %d deep"
			return nil, fmt.Errorf(limits, reading.ErrTooLarge, maxNodes, ooxml.MaxNesting)
		}
		last := len(open) - 1
		switch token := token.(type) {
		case xml.StartElement:
			open = append(open, &node{name: token.Name.Local, attributes: token.Attr})
			heldBefore = append(heldBefore, held)
			held++
		case xml.CharData:
			if last > 0 {
				open[last].children = append(open[last].children, &node{text: string(token)})
				held++
			}
		case xml.EndElement:
			isUsed := false
			if visit != nil {
				isUsed, err = visit(open[last], open[:last])
			}
			if err := cmp.Or(err, ctx.Err()); err != nil {
				return nil, err
			}
			if isUsed {
				held = heldBefore[last]
			} else {
				open[last-1].children = append(open[last-1].children, open[last])
			}
			open, heldBefore = open[:last], heldBefore[:last]
		}
	}
}

func isElement(n *node) bool { return n.name != "" }

// all returns the children of a name.
func (n *node) all(name string) (found []*node) {
	if n == nil {
		return nil
	}
	for _, child := range n.children {
		if child.name == name {
			found = append(found, child)
		}
	}
	return found
}

// child follows a path of names, and takes the first child of each.
func (n *node) child(path ...string) *node {
	if n == nil || len(path) == 0 {
		return n
	}
	for _, child := range n.children {
		if child.name == path[0] {
			return child.child(path[1:]...)
		}
	}
	return nil
}

// each calls visit for every node within this one.
func (n *node) each(visit func(*node)) {
	if n == nil {
		return
	}
	for _, child := range n.children {
		visit(child)
		child.each(visit)
	}
}

func (n *node) attr(name string) string {
	if n != nil {
		for _, attribute := range n.attributes {
			if attribute.Name.Local == name {
				return attribute.Value
			}
		}
	}
	return ""
}

func (n *node) number(name string, otherwise int) int {
	if number, err := strconv.ParseInt(n.attr(name), 10, 32); err == nil {
		return int(number)
	}
	return otherwise
}

// count reads an attribute that says how often something is repeated, or how far it spans.
func (n *node) count(name string) int { return max(n.number(name, 1), 1) }

// plain returns all text within the node.
func (n *node) plain() string {
	var text strings.Builder
	n.each(func(inner *node) { text.WriteString(inner.text) })
	return strings.TrimSpace(text.String())
}
