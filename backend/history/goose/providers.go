package goose

import (
	"cmp"
	"encoding/json"
	"errors"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"gander/backend/chat"
	"gander/backend/platform/settings"
)

// A Provider is a model service that goose has been set up with, in Gander's terms.
type Provider struct {
	// Name is goose's, and ID is Gander's.
	Name, ID string
	// Address and Protocol are empty for the service's usual ones.
	Address  string
	Protocol settings.Protocol
	// KeyName names its key among goose's secrets.
	KeyName string
	// Windows holds the models that it lists, with their sizes where it gives them.
	Windows map[string]int
	// Fault is why it cannot be brought over.
	Fault *chat.Problem
}

// ProviderID returns Gander's name for one of goose's providers.
func ProviderID(name string) string {
	name = strings.ToLower(name)
	return cmp.Or(map[string]string{
		"google":          "gemini",
		"azure_openai":    "azure",
		"aws_bedrock":     "bedrock",
		"gcp_vertex_ai":   "vertex",
		"custom_deepseek": "deepseek",
	}[name], name)
}

type providerEntry struct {
	Model      string
	Configured bool
}

func (c Config) providerEntries() (entries map[string]providerEntry) {
	// Decoding goes on past an entry of the wrong shape, and the others still count.
	_ = new(c["providers"]).Decode(&entries)
	return entries
}

// Model returns the model that goose begins a chat with.
func (c Config) Model() chat.Model {
	active := cmp.Or(c.text("active_provider"), c.text("GOOSE_PROVIDER"))
	return chat.Model{
		Provider: ProviderID(active),
		Name:     cmp.Or(c.providerEntries()[active].Model, c.text("GOOSE_MODEL")),
	}
}

// Providers returns the providers that goose's settings name, and the user's custom ones.
func (p Profile) Providers(config Config) []Provider {
	byName := map[string]Provider{}
	names := []string{config.text("active_provider"), config.text("GOOSE_PROVIDER")}
	for name, entry := range config.providerEntries() {
		if entry.Configured || entry.Model != "" {
			names = append(names, name)
		}
	}
	for key := range config {
		if name, configured := strings.CutSuffix(key, "_configured"); configured && config.text(key) == "true" {
			names = append(names, name)
		}
	}
	for _, name := range names {
		if name != "" {
			byName[name] = config.provider(name)
		}
	}
	for _, path := range filesIn(filepath.Join(p.Config, "custom_providers"), ".json") {
		custom := config.customProvider(path)
		byName[custom.Name] = custom
	}
	return slices.SortedFunc(maps.Values(byName), func(a, b Provider) int { return cmp.Compare(a.Name, b.Name) })
}

func (c Config) provider(name string) Provider {
	prefix := strings.ToUpper(strings.TrimPrefix(name, "custom_"))
	p := Provider{
		Name:    name,
		ID:      ProviderID(name),
		KeyName: prefix + "_API_KEY",
		Address: cmp.Or(c.text(prefix+"_BASE_URL"), c.text(prefix+"_HOST")),
	}
	switch p.ID {
	case "openai":
		if path := c.text("OPENAI_BASE_PATH"); path != "" && c.text("OPENAI_HOST") != "" {
			p.Address = joinPath(c.text("OPENAI_HOST"), path)
		}
	case "ollama":
		if p.Address != "" && !strings.ContainsAny(p.Address, ":/") {
			p.Address += ":11434"
		}
	case "azure":
		p.Address = c.text("AZURE_OPENAI_ENDPOINT")
	case "bedrock":
		p.KeyName = "AWS_BEARER_TOKEN_BEDROCK"
		p.Address = "https://bedrock-runtime." + cmp.Or(c.text("AWS_REGION"), "us-east-1") + ".amazonaws.com"
	case "vertex":
		if project := c.text("GCP_PROJECT_ID"); project != "" {
			p.Address = "https://aiplatform.googleapis.com/v1/projects/" + project + "/locations/global"
		}
	case "huggingface":
		p.KeyName = "HF_TOKEN"
	case "litellm":
		p.Protocol = settings.ProtocolCompletions
	}
	return p
}

func joinPath(address, path string) string {
	return strings.TrimRight(address, "/") + "/" + strings.TrimLeft(path, "/")
}

type customProvider struct {
	Name, Engine string
	BaseURL      string `json:"base_url"`
	BasePath     string `json:"base_path"`
	KeyName      string `json:"api_key_env"`
	Headers      map[string]string
	Auth         *struct{}
	Variables    []struct{ Name, Default string } `json:"env_vars"`
	Models       []struct {
		Name   string
		Window int `json:"context_limit"`
	}
}

func (c Config) customProvider(path string) Provider {
	custom, err := readWith[customProvider](json.Unmarshal, path)
	name := cmp.Or(custom.Name, strings.TrimSuffix(filepath.Base(path), ".json"))
	p := Provider{
		Name:    name,
		ID:      ProviderID(name),
		Address: custom.BaseURL,
		KeyName: custom.KeyName,
		Windows: map[string]int{},
	}
	p.Protocol = map[string]settings.Protocol{
		"openai":    settings.ProtocolCompletions,
		"anthropic": settings.ProtocolAnthropic,
		"ollama":    settings.ProtocolOllama,
	}[strings.TrimSuffix(strings.ToLower(custom.Engine), "_compatible")]
	for _, variable := range custom.Variables {
		if value := cmp.Or(c.text(variable.Name), variable.Default); value != "" {
			p.Address = strings.ReplaceAll(p.Address, "${"+variable.Name+"}", value)
		}
	}
	if custom.BasePath != "" {
		p.Address = joinPath(p.Address, custom.BasePath)
	}
	for _, model := range custom.Models {
		p.Windows[model.Name] = model.Window
	}
	switch {
	case err != nil, p.Protocol == "", p.Address == "", strings.Contains(p.Address, "${"):
		p.Fault = chat.NewProblem("problem.moveUnreadable").
			Because(cmp.Or(err, errors.New("its engine or its address is unknown")))
	case custom.Auth != nil || len(custom.Headers) > 0:
		p.Fault = chat.NewProblem("problem.moveProviderAuth")
	}
	return p
}
