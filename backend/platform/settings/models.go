package settings

import (
	"errors"
	"strings"

	"go.yaml.in/yaml/v3"

	"gander/backend/chat"
)

// A Provider is a connected model service.
type Provider struct {
	BaseURL string `yaml:"base_url"`
	// Protocol is set if it is not the service's usual one.
	Protocol Protocol `yaml:"protocol,omitempty"`
	// Models holds what is known of the models that the user has picked.
	Models map[string]SavedModel `yaml:"models,omitempty"`
	// Agent is set, in place of the rest, for a program that speaks the Agent Client Protocol.
	Agent *Agent `yaml:"agent,omitempty"`
}

func (s *Settings) readProvider(id string, node *yaml.Node) {
	var provider Provider
	if s.decode("providers."+id, node, &provider) {
		provider.Protocol = Protocol(strings.ToLower(string(provider.Protocol)))
		s.Providers[strings.ToLower(id)] = provider
	}
}

// An Agent is the command of an outside agent. Its fields mean what an extension's do.
type Agent struct {
	Cmd     string   `yaml:"cmd"`
	Args    []string `yaml:"args,omitempty,flow"`
	EnvKeys []string `yaml:"env_keys,omitempty,flow"`
	SHA256  string   `yaml:"sha256,omitempty"`
}

// A Protocol is a wire format.
type Protocol string

const (
	ProtocolCompletions Protocol = "completions"
	ProtocolResponses   Protocol = "responses"
	ProtocolAnthropic   Protocol = "anthropic"
	ProtocolGemini      Protocol = "gemini"
	ProtocolOllama      Protocol = "ollama"
	ProtocolBedrock     Protocol = "bedrock"
	ProtocolVertex      Protocol = "vertex"
)

// A SavedModel is what the settings hold of one model.
type SavedModel struct {
	Corrections `yaml:",inline"`
	// File is where a model is that Gander runs itself.
	File string `yaml:"file,omitempty"`
	// Reported is what its server said when it was picked.
	Reported chat.Traits `yaml:"reported,omitempty"`
}

// Corrections is what the user knows better than the server and the catalogue.
type Corrections struct {
	// Window is the size of the context window, in tokens.
	Window int         `yaml:"window,omitempty" json:"window"`
	Tools  ToolCalling `yaml:"tools,omitempty" json:"tools"`
	Sees   *bool       `yaml:"sees,omitempty" json:"sees,omitzero"`
	// Small gets a short system prompt and few tools.
	Small *bool       `yaml:"small,omitempty" json:"small,omitzero"`
	Price *chat.Price `yaml:"price,omitempty" json:"price,omitzero"`
	// OwnContext marks a server that makes room by itself, so that Gander never summarises for it.
	OwnContext bool `yaml:"own_context,omitempty" json:"ownContext"`
}

// ToolCalling is how a model is given its tools.
type ToolCalling string

const (
	// ToolsByTrial sends the tools natively, and as text once the server has refused them.
	ToolsByTrial ToolCalling = ""
	ToolsNative  ToolCalling = "native"
	ToolsAsText  ToolCalling = "text"
)

// Limits cap spending. One that is 0 is off.
type Limits struct {
	// Task and Month are in US dollars.
	Task  float64 `yaml:"task" json:"task"`
	Month float64 `yaml:"month" json:"month"`
	// Tokens is for one task on hosted models of unknown price.
	Tokens int `yaml:"tokens" json:"tokens"`
}

// Valid reports whether every limit is a number that is not negative.
func (l Limits) Valid() bool {
	const absurd = 1e12
	return l.Task >= 0 && l.Month >= 0 && l.Tokens >= 0 && l.Task+l.Month < absurd
}

func checkLimits(limits Limits) error {
	if !limits.Valid() {
		return errors.New("a limit is negative or absurdly high")
	}
	return nil
}
