package ooxml

// A Part is a parsed part with its links.
type Part struct {
	Name  string
	Root  *Element
	Links Links
	byID  map[string]Link
}

// Part parses a part and its links.
func (a *Archive) Part(name string) (Part, error) {
	root, err := a.Parse(name)
	if err != nil {
		return Part{}, err
	}
	part := Part{Name: name, Root: root, Links: a.Links(name), byID: map[string]Link{}}
	for _, link := range part.Links {
		part.byID[link.ID] = link
	}
	return part, nil
}

// Link returns the link that an attribute such as r:id or r:embed names. Its Target is empty if there is none.
func (p Part) Link(e *Element, attribute string) Link {
	if e == nil {
		return Link{}
	}
	for _, candidate := range e.Attributes {
		// An element can have an id of its own beside r:id, and that has no namespace.
		if candidate.Name.Local == attribute && candidate.Name.Space != "" {
			return p.byID[candidate.Value]
		}
	}
	return Link{}
}

// Target returns the name of the first linked part of a kind, or "" if there is none.
func (p Part) Target(kind string) string {
	for _, link := range p.Links {
		if link.Kind == kind && !link.External {
			return link.Target
		}
	}
	return ""
}
