// Package settings reads and edits settings.yaml, a file that people may edit too.
package settings

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"gander/backend/chat"
)

// Settings is what Gander understands of the file. Callers must not change it.
type Settings struct {
	Model chat.Model // for new chats
	Mode  chat.Mode  // for new chats
	// Interpreter reads the calls that a model has written wrongly as text. Unset, one is picked.
	Interpreter chat.Model
	Theme       Theme
	Language    string // empty for the system's
	TextSize    int    // in percent
	AboutMe     string
	Search      Search
	HintFiles   []string // names to read besides the usual ones
	SkillsOff   []string
	Tracing     Tracing
	Relays      []string // for sharing
	Commands    []Command
	// Background has Gander start at login, and go on when its window is closed.
	Background bool
	Network    Network
	Window     Window
	Safety     Safety
	// CheckUpdates has the window look for a newer release each day.
	CheckUpdates bool
	// PricesURL is where newer prices of models are fetched from, if not from the usual place.
	PricesURL string
	// CompactAt is the share of a window at which a chat is summarised. At 0 that waits for a refusal.
	CompactAt float64
	// Digests says whether the results of older calls are summarised in the background.
	Digests     bool
	Limits      Limits
	Providers   map[string]Provider
	Extensions  map[string]Extension
	Permissions map[string]Rule // by the tool's full name
	// KeychainNoticeSeen is set once the user has read that there is no keychain.
	KeychainNoticeSeen bool

	// Faults lists the entries that could not be read. They stay in the file.
	Faults []*chat.Problem

	rulesUnreadable bool
}

// RuleFor returns the user's rule for a tool. If the rules or the checks cannot be read,
// one of them may have refused it, so every tool asks.
func (s Settings) RuleFor(tool string) Rule {
	if s.rulesUnreadable {
		return RuleAsk
	}
	return s.Permissions[tool]
}

// A Theme is the window's colour scheme.
type Theme string

const (
	ThemeSystem Theme = "system"
	ThemeLight  Theme = "light"
	ThemeDark   Theme = "dark"
)

// A Rule is the user's standing answer for one tool.
type Rule string

const (
	RuleByMode Rule = ""
	RuleAlways Rule = "always"
	RuleAsk    Rule = "ask"
	RuleNever  Rule = "never"
)

// Valid reports whether the theme is one that Gander has.
func (t Theme) Valid() bool { return t == ThemeSystem || t == ThemeLight || t == ThemeDark }

// Valid reports whether the rule is one that Gander knows.
func (r Rule) Valid() bool {
	return r == RuleByMode || r == RuleAlways || r == RuleAsk || r == RuleNever
}

// Network overrides the system's proxy and adds to its certificates.
type Network struct {
	Proxy        string `yaml:"proxy,omitempty" json:"proxy"`
	Certificates string `yaml:"certificates,omitempty" json:"certificates"` // the path of a PEM file
}

// A Command gives a recipe, wherever it lies, a slash command.
type Command struct {
	Command string `yaml:"command"`
	Recipe  string `yaml:"recipe_path"`
}

// Window is the size that the window last had.
type Window struct {
	Width     int  `yaml:"width"`
	Height    int  `yaml:"height"`
	Maximised bool `yaml:"maximised,omitempty"`
}

const usualCompactAt = 0.8

// parse reads each entry on its own, so that a bad one spoils no other.
func parse(root *yaml.Node) Settings {
	s := Settings{
		Mode:        chat.ModeSmart,
		Theme:       ThemeSystem,
		CompactAt:   usualCompactAt,
		Digests:     true,
		Limits:      usualLimits(),
		Providers:   map[string]Provider{},
		Extensions:  map[string]Extension{},
		Permissions: map[string]Rule{},
	}
	var mode, theme string
	var providers, extensions, permissions map[string]yaml.Node
	for _, section := range []string{"providers", "extensions", "permissions"} {
		if node := child(root, section); node != nil && node.Kind == yaml.MappingNode {
			spoilRepeats(node)
		}
	}
	for _, field := range []struct {
		key  string
		into any
	}{
		{"provider", &s.Model.Provider}, {"model", &s.Model.Name}, {"mode", &mode}, {"theme", &theme},
		{"network", &s.Network}, {"safety", &s.Safety}, {"compact_at", &s.CompactAt}, {"interpreter", &s.Interpreter},
		{"language", &s.Language}, {"text_size", &s.TextSize}, {"about_me", &s.AboutMe}, {"search", &s.Search},
		{"hint_files", &s.HintFiles}, {"skills_off", &s.SkillsOff}, {"slash_commands", &s.Commands}, {"background", &s.Background},
		{"tracing", &s.Tracing}, {"nostr_relays", &s.Relays}, {"check_updates", &s.CheckUpdates}, {"prices_url", &s.PricesURL},
		{"summarise_calls", &s.Digests}, {"limits", &s.Limits}, {"window", &s.Window}, {"keychain_notice_seen", &s.KeychainNoticeSeen},
		{"providers", &providers}, {"extensions", &extensions}, {"permissions", &permissions},
	} {
		if node := child(root, field.key); node != nil && !s.decode(field.key, node, field.into) {
			s.rulesUnreadable = s.rulesUnreadable || field.key == "permissions" || field.key == "safety"
		}
	}

	if !(s.CompactAt >= 0 && s.CompactAt <= 1) {
		s.CompactAt = usualCompactAt
		s.Faults = append(s.Faults, badEntry("compact_at", child(root, "compact_at")))
	}
	if !s.Limits.Valid() {
		s.Limits = usualLimits()
		s.Faults = append(s.Faults, badEntry("limits", child(root, "limits")))
	}
	s.Language = strings.ToLower(s.Language)
	s.Search.Service = SearchService(strings.ToLower(string(s.Search.Service)))
	s.TextSize = min(max(cmp.Or(s.TextSize, 100), 75), 200)
	s.Model.Provider = strings.ToLower(s.Model.Provider)
	if parsed, err := chat.ParseMode(mode); err == nil {
		s.Mode = parsed
	} else if mode != "" {
		s.Faults = append(s.Faults, chat.AsProblem(err))
	}
	if parsed := Theme(strings.ToLower(theme)); parsed.Valid() {
		s.Theme = parsed
	}
	for _, id := range slices.Sorted(maps.Keys(providers)) {
		var provider Provider
		if s.decode("providers."+id, new(providers[id]), &provider) {
			provider.Protocol = Protocol(strings.ToLower(string(provider.Protocol)))
			s.Providers[strings.ToLower(id)] = provider
		}
	}
	for key, node := range extensions {
		extension := Extension{Enabled: true}
		if err := node.Decode(&extension); err != nil {
			extension = Extension{Fault: badEntry("extensions."+key, &node).Because(err)}
		}
		s.Extensions[key] = extension
	}
	for _, tool := range slices.Sorted(maps.Keys(permissions)) {
		s.Permissions[tool] = s.parseRule(tool, new(permissions[tool]))
	}
	return s
}

// spoilRepeats makes one unreadable entry of a name that stands twice. The
// decoder would refuse the whole mapping, and with it every "never".
func spoilRepeats(mapping *yaml.Node) {
	var content []*yaml.Node
	valueAt := map[string]int{}
	for pair := range slices.Chunk(mapping.Content, 2) {
		if at, repeated := valueAt[pair[0].Value]; repeated {
			content[at] = &yaml.Node{Kind: yaml.ScalarNode, Value: "repeated", Line: pair[0].Line}
			continue
		}
		content = append(content, pair...)
		valueAt[pair[0].Value] = len(content) - 1
	}
	mapping.Content = content
}

// parseRule turns a rule that it cannot read into "ask", which is never a silent yes.
func (s *Settings) parseRule(tool string, node *yaml.Node) Rule {
	rule := Rule(strings.ToLower(node.Value))
	if node.Kind != yaml.ScalarNode || !rule.Valid() {
		s.Faults = append(s.Faults, badEntry("permissions."+tool, node))
		return RuleAsk
	}
	return rule
}

func (s *Settings) decode(name string, node *yaml.Node, into any) bool {
	err := node.Decode(into)
	if err != nil {
		s.Faults = append(s.Faults, badEntry(name, node).Because(err))
	}
	return err == nil
}
