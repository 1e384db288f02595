package ooxml

import (
	"cmp"
	"slices"
	"strings"

	"gander/backend/office/markdown"
)

// Diagram returns SmartArt as a mark with its kind, such as "[Diagram: process]", and its nodes as a nested list.
// It takes the top element of the diagram's data part.
func Diagram(data *Element) string {
	d := diagram{nodes: map[string]*Element{}, children: map[string][]*Element{}}
	var root *Element
	for _, point := range data.Child("ptLst").All("pt") {
		switch point.Attr("type") {
		case "doc":
			root = point
		case "", "node", "asst", "sibTrans", "parTrans":
			d.nodes[point.Attr("modelId")] = point
		}
	}
	for _, connection := range data.Child("cxnLst").All("cxn") {
		if cmp.Or(connection.Attr("type"), "parOf") == "parOf" {
			parent := connection.Attr("srcId")
			d.children[parent] = append(d.children[parent], connection)
		}
	}
	d.lines = []string{markdown.Mark("Diagram", root.Child("prSet").Attr("loCatId"))}
	d.addChildren(root.Attr("modelId"), 0)
	// Text that is connected to nothing comes last.
	for _, point := range data.Child("ptLst").All("pt") {
		d.addNode(point.Attr("modelId"), 0)
	}
	return strings.Join(d.lines, "\n")
}

type diagram struct {
	// nodes holds those that are not written yet, so that connections in a circle come to an end.
	nodes map[string]*Element
	// children holds the connections from each node.
	children map[string][]*Element
	lines    []string
}

func (d *diagram) addChildren(parent string, level int) {
	connections := d.children[parent]
	slices.SortStableFunc(connections, func(a, b *Element) int {
		return cmp.Compare(a.IntAttr("srcOrd", 0), b.IntAttr("srcOrd", 0))
	})
	for _, connection := range connections {
		// The lines to a node and to its next sibling can have labels.
		d.addNode(connection.Attr("parTransId"), level)
		d.addNode(connection.Attr("destId"), level)
		d.addNode(connection.Attr("sibTransId"), level)
	}
}

func (d *diagram) addNode(id string, level int) {
	node := d.nodes[id]
	if node == nil || level > MaxNesting {
		return
	}
	delete(d.nodes, id)
	text := markdown.OneLine(DrawingText(node.Child("t")))
	switch kind := node.Attr("type"); {
	case kind == "asst":
		text = markdown.Mark("Assistant", text)
	case strings.HasSuffix(kind, "Trans") && text != "":
		text = markdown.Mark("On the line", text)
	case text == "" && len(d.children[id]) > 0:
		text = "[Empty]"
	}
	if text != "" {
		d.lines = append(d.lines, markdown.Indent(level)+"- "+text)
	}
	d.addChildren(id, level+1)
}
