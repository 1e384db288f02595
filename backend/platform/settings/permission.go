package settings

import (
	"strings"

	"go.yaml.in/yaml/v3"
)

// A Rule is the user's standing answer for one tool.
type Rule string

const (
	RuleByMode Rule = ""
	RuleAlways Rule = "always"
	RuleAsk    Rule = "ask"
	RuleNever  Rule = "never"
)

// Valid reports whether the rule is one that Gander knows.
func (r Rule) Valid() bool {
	return r == RuleByMode || r == RuleAlways || r == RuleAsk || r == RuleNever
}

// PermissionKey returns the key of the rule for a tool, given by its full name.
func PermissionKey(tool string) Key[Rule] { return entryKey(permissionsKey, tool) }

// RuleFor returns the user's rule for a tool. If the rules or the checks cannot be read,
// one of them may have refused it, so every tool asks.
func (s Settings) RuleFor(tool string) Rule {
	if s.rulesUnreadable {
		return RuleAsk
	}
	return s.Permissions[tool]
}

// readPermission turns a rule that it cannot read into "ask", which is never a silent yes.
func (s *Settings) readPermission(tool string, node *yaml.Node) {
	rule := Rule(strings.ToLower(node.Value))
	if node.Kind != yaml.ScalarNode || !rule.Valid() {
		s.Faults = append(s.Faults, badEntry("permissions."+tool, node))
		rule = RuleAsk
	}
	s.Permissions[tool] = rule
}
