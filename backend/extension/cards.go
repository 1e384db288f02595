package extension

import (
	"maps"
	"slices"

	"gander/backend/chat"
	"gander/backend/platform/cmdline"
	"gander/backend/platform/settings"
)

// A Card is an extension as the settings page shows it.
type Card struct {
	Key     string        `json:"key"`
	Name    string        `json:"name"` // of a built-in one, its key in the locale files
	About   string        `json:"about"`
	Builtin bool          `json:"builtin"`
	Enabled bool          `json:"enabled"`
	Health  Health        `json:"health"`
	Problem *chat.Problem `json:"problem,omitzero"`
	// Install is set if the problem is a runtime that Gander can install.
	Install   *Install `json:"install,omitzero"`
	Command   string   `json:"command"`
	Container string   `json:"container"`
	// Access is set for one that has a program. Folders and Screen say what a confined one has been given.
	Access  Access   `json:"access,omitzero"`
	Folders []string `json:"folders"`
	Screen  bool     `json:"screen"`
	// Stopped is set if it has run into that limit.
	Stopped *chat.Problem `json:"stopped,omitzero"`
	// Host is set for an extension that is reached over HTTP.
	Host string `json:"host"`
	// Editable is false for the kinds that only the settings file can change.
	Editable bool `json:"editable"`
	// Unchecked marks one whose packages could not be checked for malware.
	Unchecked bool `json:"unchecked"`
	// Outdated marks one that speaks only the old SSE transport.
	Outdated bool       `json:"outdated"`
	Tools    []ToolCard `json:"tools"`
}

// Health is whether an extension works.
type Health string

const (
	HealthOff      Health = "off"
	HealthStarting Health = "starting"
	HealthOn       Health = "on"
	HealthSignIn   Health = "signIn"
	HealthStopped  Health = "stopped" // with its container
	HealthFailed   Health = "failed"
)

// A ToolCard is a tool as the settings page shows it.
type ToolCard struct {
	Name        string        `json:"name"`
	Action      chat.Action   `json:"action"`
	Description string        `json:"description"`
	ReadOnly    bool          `json:"readOnly"`
	Rule        settings.Rule `json:"rule"`
	Definition  string        `json:"-"`
}

// Cards describes every extension. One that is on and has never run is started
// in folder, to learn its tools.
func (m *Manager) Cards(folder string) ([]Card, error) {
	configs, err := m.configs()
	current, _ := m.settings.Read() // configs has reported any error
	var cards []Card
	for _, c := range configs {
		card := c.card()
		if c.Fault == nil {
			card.Access = m.AccessOf(c.Extension)
			card.Folders = c.Folders
			card.Screen = c.Screen
		}
		if c.Enabled && c.Fault == nil {
			m.anyServer(c, folder).fill(&card, current)
			card.Stopped = m.latestStop(c)
		}
		cards = append(cards, card)
	}
	return cards, err
}

// Installed describes every extension without starting any, and so without its health.
func (m *Manager) Installed() ([]Card, error) {
	configs, err := m.configs()
	var cards []Card
	for _, c := range configs {
		cards = append(cards, c.card())
	}
	return cards, err
}

func (c config) card() Card {
	card := Card{
		Key:       c.Key,
		Name:      c.title(),
		About:     c.Description,
		Builtin:   c.builtin != nil,
		Enabled:   c.Enabled,
		Health:    HealthOff,
		Container: c.Container,
		Editable:  c.editable(),
	}
	if c.Fault != nil {
		card.Health, card.Problem = HealthFailed, c.Fault
	} else {
		card.Command = cmdline.Join(c.command()...)
	}
	if endpoint, err := parseEndpoint(c.URI); err == nil {
		card.Host = endpoint.Host
	}
	return card
}

func (s *server) fill(card *Card, current settings.Settings) {
	status := s.status()
	card.Health = status.health
	card.Problem = status.problem
	card.Outdated = status.outdated
	card.Unchecked = s.unchecked.Load()
	if status.problem != nil && status.problem.Phrase.Key == "problem.extensionRuntime" {
		card.Install = s.manager.installOf(s.config)
	}
	// Those for apps are listed too, since they take rules like any other.
	tools := slices.Clone(status.tools)
	for _, name := range slices.Sorted(maps.Keys(status.appTools)) {
		tools = append(tools, status.appTools[name])
	}
	seen := map[string]bool{}
	for _, tool := range tools {
		if !seen[tool.Name] {
			card.Tools = append(
				card.Tools,
				ToolCard{
					tool.Name,
					tool.Describe(s.id.folder, nil),
					tool.Description,
					tool.ReadOnly,
					current.RuleFor(tool.Name),
					tool.Definition,
				},
			)
		}
		seen[tool.Name] = true
	}
}

// Log returns what an extension in the settings has printed or logged, in the folder where it last started.
func (m *Manager) Log(key string) string {
	servers := slices.DeleteFunc(
		m.allServers(),
		func(s *server) bool { return s.config.Key != key || s.config.Owner != "" },
	)
	if len(servers) == 0 {
		return ""
	}
	return m.secrets.Redact(newest(servers).log.String())
}
