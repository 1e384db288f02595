package ooxml

import (
	"path"
	"strings"
)

// A Link is a relationship, which leads from a part to another part or to an address.
// Its Kind is the last word of its type, which is the same in Strict and Transitional files.
type Link struct{ ID, Kind, Target string }

// Links holds the links of one part.
type Links []Link

// Links returns the links of a part, or for "" those of the file.
func (a *Archive) Links(from string) (found Links) {
	folder, name := path.Split(from)
	// A part need not have any links, and then its list is missing.
	list, _ := a.Parse(folder + "_rels/" + name + ".rels")
	for _, entry := range list.Descendants("Relationship") {
		target := entry.Attr("Target")
		if rest, absolute := strings.CutPrefix(target, "/"); absolute {
			target = rest
		} else if entry.Attr("TargetMode") != "External" {
			target = path.Join(folder, target)
		}
		found = append(found, Link{ID: entry.Attr("Id"), Kind: path.Base(entry.Attr("Type")), Target: target})
	}
	return found
}

// TargetOf returns where an element's r:id leads.
func (l Links) TargetOf(e *Element) string {
	for _, attribute := range e.Attributes {
		if attribute.Name.Local == "id" && attribute.Name.Space != "" {
			for _, link := range l {
				if link.ID == attribute.Value {
					return link.Target
				}
			}
		}
	}
	return ""
}

// ParseLinked returns the first part of a kind, or nil if there is none.
func (a *Archive) ParseLinked(l Links, kind string) (*Element, error) {
	for _, link := range l {
		if link.Kind == kind {
			return a.Parse(link.Target)
		}
	}
	return nil, nil
}
