package prices

import (
	"regexp"
	"slices"
	"strings"
)

// A pattern says which names an entry stands for. One field is set. A kind that Gander does not know matches nothing.
type pattern struct {
	Equals     string    `json:"equals,omitzero"`
	StartsWith string    `json:"starts_with,omitzero"`
	EndsWith   string    `json:"ends_with,omitzero"`
	Contains   string    `json:"contains,omitzero"`
	Regex      *regex    `json:"regex,omitzero"`
	Or         []pattern `json:"or,omitempty"`
	And        []pattern `json:"and,omitempty"`
}

// matches reports whether the pattern stands for a name, which must be in lower case.
func (p pattern) matches(name string) bool {
	switch {
	case p.Equals != "":
		return strings.EqualFold(name, p.Equals)
	case p.StartsWith != "":
		return strings.HasPrefix(name, strings.ToLower(p.StartsWith))
	case p.EndsWith != "":
		return strings.HasSuffix(name, strings.ToLower(p.EndsWith))
	case p.Contains != "":
		return strings.Contains(name, strings.ToLower(p.Contains))
	case p.Regex != nil:
		return p.Regex.matches(name)
	case len(p.And) > 0:
		return !slices.ContainsFunc(p.And, func(part pattern) bool { return !part.matches(name) })
	default:
		return slices.ContainsFunc(p.Or, func(part pattern) bool { return part.matches(name) })
	}
}

// A regex is a regular expression as Python writes it.
type regex struct {
	source string
	// compiled is nil if Go cannot read the expression.
	compiled *regexp.Regexp
	negated  bool
}

// UnmarshalText reads "^(?!X)" as "not ^X", since Go has no lookahead.
func (r *regex) UnmarshalText(text []byte) error {
	r.source = string(text)
	expression := r.source
	if rest, found := strings.CutPrefix(expression, "^(?!"); found && strings.HasSuffix(rest, ")") {
		expression = "^(?:" + rest
		r.negated = true
	}
	// An expression that Go cannot read matches nothing.
	r.compiled, _ = regexp.Compile(expression)
	return nil
}

// MarshalText returns the expression as it came.
func (r *regex) MarshalText() ([]byte, error) { return []byte(r.source), nil }

func (r *regex) matches(name string) bool {
	return r.compiled != nil && r.compiled.MatchString(name) != r.negated
}
