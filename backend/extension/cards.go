package extension

import (
	"maps"
	"slices"

	"gander/backend/chat"
	"gander/backend/extension/config"
	"gander/backend/extension/launch"
	"gander/backend/platform/cmdline"
	"gander/backend/platform/settings"
)

// A Card is an extension as the settings page shows it.
type Card struct {
	Key string `json:"key"`
	// Name is, for a built-in extension, its key in the locale files.
	Name    string        `json:"name"`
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
	Access  launch.Access `json:"access,omitzero"`
	Folders []string      `json:"folders"`
	Screen  bool          `json:"screen"`
	// Stopped is set if it has run into its sandbox.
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
	// HealthStopped means that the extension's container is not running.
	HealthStopped Health = "stopped"
	HealthFailed  Health = "failed"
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
	entries, err := m.config.All()
	// All has just read the same settings, and has returned any error.
	current, _ := m.config.Settings.Read()
	var cards []Card
	for _, e := range entries {
		card := cardOf(e)
		if e.Fault == nil {
			card.Access = m.launcher.AccessOf(e.Extension)
			card.Folders = e.Folders
			card.Screen = e.Screen
		}
		if e.Enabled && e.Fault == nil {
			m.anyServer(e, folder).fill(&card, current)
			card.Stopped = m.latestDenial(e)
		}
		cards = append(cards, card)
	}
	return cards, err
}

// cardOf returns what can be said of an extension without its server.
func cardOf(e config.Entry) Card {
	card := Card{
		Key:       e.Key,
		Name:      e.Title(),
		About:     e.Description,
		Builtin:   e.Builtin != nil,
		Enabled:   e.Enabled,
		Health:    HealthOff,
		Container: e.Container,
		Editable:  e.IsEditable(),
		Host:      e.Host(),
	}
	if e.Fault != nil {
		card.Health = HealthFailed
		card.Problem = e.Fault
	} else {
		card.Command = cmdline.Join(e.Command()...)
	}
	return card
}

// fill adds the server's health and tools to a card.
func (s *server) fill(card *Card, current settings.Settings) {
	status := s.status()
	card.Health = status.health
	card.Problem = status.problem
	card.Outdated = status.outdated
	card.Unchecked = s.unchecked.Load()
	if status.problem != nil && status.problem.Phrase.Key == "problem.extensionRuntime" {
		card.Install = s.manager.Runtimes.progress(runtimeOf(s.entry))
	}
	// The tools for apps are listed too, since they take rules like any other.
	tools := slices.Clone(status.tools)
	for _, name := range slices.Sorted(maps.Keys(status.appTools)) {
		tools = append(tools, status.appTools[name])
	}
	seen := map[string]bool{}
	for _, tool := range tools {
		if !seen[tool.Name] {
			card.Tools = append(card.Tools, ToolCard{
				Name:        tool.Name,
				Action:      tool.Describe(s.id.folder, nil),
				Description: tool.Description,
				ReadOnly:    tool.ReadOnly,
				Rule:        current.RuleFor(tool.Name),
				Definition:  tool.Definition,
			})
		}
		seen[tool.Name] = true
	}
}

// Log returns what an extension in the settings has printed or logged, in the folder where it last started.
func (m *Manager) Log(key string) string {
	isOther := func(s *server) bool { return s.entry.Key != key || s.entry.Owner != "" }
	servers := slices.DeleteFunc(m.allServers(), isOther)
	if len(servers) == 0 {
		return ""
	}
	return m.config.Secrets.Redact(newest(servers).log.String())
}
