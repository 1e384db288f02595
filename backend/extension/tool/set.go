package tool

import (
	"cmp"
	"maps"
	"slices"

	"gander/backend/chat"
	"gander/backend/model/provider"
)

// A Set is what a chat's extensions offer at one moment. It never changes.
type Set struct {
	// Offered is sorted by name, so that the same tools always make the same request.
	Offered []provider.Tool
	// Guides introduces the extensions in the system prompt.
	Guides []Guide
	// Failures says which extensions did not start, and why.
	Failures []*chat.Problem
	// Starting names the extensions whose tools are yet to come.
	Starting []string

	byName, byFullName map[string]*Tool
	// finder is the tool find_tools. It is nil if all tools are offered.
	finder *Tool
}

// A Guide is an extension's own advice to the model.
type Guide struct {
	Name         string
	Instructions string
}

// Lookup returns the tool that the model knows by this name, or nil. A name
// that was not offered is tried as "extension__tool", as in "developer__shell".
func (s *Set) Lookup(name string) *Tool {
	if name == findToolsName && s.finder != nil {
		return s.finder
	}
	return cmp.Or(s.byName[name], s.byFullName[name])
}

// NewSet returns a set of these tools.
func NewSet(tools []Tool) *Set {
	set := &Set{byName: map[string]*Tool{}, byFullName: map[string]*Tool{}}
	for _, tool := range tools {
		if set.byName[tool.Name] == nil {
			set.byName[tool.Name] = &tool
			if tool.FullName != "" {
				set.byFullName[tool.FullName] = &tool
			}
			set.Offered = append(set.Offered, tool.Tool)
		}
	}
	slices.SortFunc(set.Offered, func(a, b provider.Tool) int { return cmp.Compare(a.Name, b.Name) })
	return set
}

// With returns the set with one more tool.
func (s *Set) With(tool Tool) *Set {
	more := *s
	more.byName = maps.Clone(s.byName)
	more.Offered = append(slices.Clip(s.Offered), tool.Tool)
	more.byName[tool.Name] = &tool
	return &more
}
