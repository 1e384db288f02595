package word

import (
	"cmp"
	"fmt"
	"strings"

	"gander/backend/office/markdown"
	"gander/backend/office/ooxml"
)

// notes numbers the footnotes and endnotes in the order in which the text cites them.
type notes struct {
	// byKey holds each note under its kind and ID, such as "footnote2".
	byKey map[string]*note
	cited []*note
	// next holds the next number of each kind.
	next map[string]int
}

type note struct {
	part    ooxml.Part
	element *ooxml.Element
	// mark is empty until the note is cited.
	mark string
}

func newNotes(doc *document) notes {
	n := notes{byKey: map[string]*note{}, next: map[string]int{"note": 1}}
	for _, kind := range []string{"footnote", "endnote"} {
		part := doc.linked(kind + "s")
		for _, e := range part.Root.All(kind) {
			n.byKey[kind+e.Attr("id")] = &note{part: part, element: e}
		}
		start := cmp.Or(
			doc.main.Root.Child("body", "sectPr", kind+"Pr", "numStart"),
			doc.setting(kind+"Pr").Child("numStart"),
		)
		n.next[kind] = start.IntAttr("val", 1)
	}
	return n
}

// cite returns the mark for a reference to a note, such as "[^footnote1]".
func (n *notes) cite(reference *ooxml.Element) string {
	kind := strings.TrimSuffix(reference.Name, "Reference")
	own := n.byKey[kind+reference.Attr("id")]
	if own == nil {
		return "[A " + kind + " is missing]"
	}
	if own.mark == "" {
		// A note with a sign of its own, such as *, takes no number from the others.
		if ooxml.IsTrue(reference.Attr("customMarkFollows")) {
			kind = "note"
		}
		own.mark = fmt.Sprintf("[^%s%d]", kind, n.next[kind])
		n.next[kind]++
		n.cited = append(n.cited, own)
	}
	return own.mark
}

// noteTexts returns the notes that are cited, including those that only another note cites.
func (r *reader) noteTexts() string {
	var out markdown.Flow
	for len(r.notes.cited) > 0 {
		own := r.notes.cited[0]
		r.notes.cited = r.notes.cited[1:]
		out.Add(own.mark+": "+r.story(own.part, own.element, r.pageScope()), true)
	}
	return out.String()
}
