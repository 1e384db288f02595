package ooxml

import (
	"net/url"
	"path"
	"strings"
)

// A Link is a relationship, which leads from a part to another part or to an address.
// Its Kind is the last word of its type, which is the same in Strict and Transitional files.
type Link struct {
	ID, Kind, Target string
	// External is set if Target is an address or a file elsewhere, and not a part.
	External bool
}

// Links holds the links of one part.
type Links []Link

// Links returns the links of a part, or for "" those of the file.
func (a *Archive) Links(from string) (found Links) {
	folder, name := path.Split(from)
	// A part need not have any links, and then its list is missing.
	list, _ := a.Parse(folder + "_rels/" + name + ".rels")
	for _, entry := range list.Descendants("Relationship") {
		link := Link{
			ID:       entry.Attr("Id"),
			Kind:     path.Base(entry.Attr("Type")),
			Target:   entry.Attr("Target"),
			External: entry.Attr("TargetMode") == "External",
		}
		if !link.External {
			link.Target = a.resolve(folder, link.Target)
		}
		found = append(found, link)
	}
	return found
}

// resolve returns the name of the part that a link in a folder leads to.
func (a *Archive) resolve(folder, target string) string {
	name, isAbsolute := strings.CutPrefix(target, "/")
	if !isAbsolute {
		name = path.Join(folder, target)
	}
	// Programs differ in whether the archive has a space in a name as it is, or as %20.
	if unescaped, err := url.PathUnescape(name); err == nil && !a.Has(name) {
		return unescaped
	}
	return name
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
