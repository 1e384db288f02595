package modelservice

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"

	"gander/backend/chat"
	"gander/backend/platform/cmdline"
	"gander/backend/platform/settings"
)

// customAgentPrefix begins the id of an agent whose command the user typed.
const customAgentPrefix = "agent-"

type agentPreset struct{ title, command string }

func agentPresets() map[string]agentPreset {
	return map[string]agentPreset{
		"claude-acp": {title: "Claude Code", command: "npx -y @agentclientprotocol/claude-agent-acp"},
		"codex-acp":  {title: "Codex", command: "npx -y @agentclientprotocol/codex-acp"},
		"gemini-acp": {title: "Gemini CLI", command: "gemini --acp"},
		"goose-acp":  {title: "goose", command: "goose acp"},
	}
}

// An Agent is another program that stands in a model's place, and runs its own tools.
type Agent struct {
	ID, Title string
	settings.Agent
}

// NewAgent names the agent of a service, or of a command if there is no such service yet.
func (r *Registry) NewAgent(service string, line cmdline.Line) Agent {
	current := r.currentSettings()
	usual := customAgentPrefix + strings.ToLower(line.Name())
	id := cmp.Or(service, usual)
	for n := 2; service == "" && current.Providers[id].Agent != nil; n++ {
		id = usual + "-" + strconv.Itoa(n)
	}
	return Agent{ID: id, Title: agentTitle(id)}
}

func savedAgent(id string, saved settings.Agent) Agent {
	return Agent{ID: id, Title: agentTitle(id), Agent: saved}
}

func agentTitle(id string) string {
	return cmp.Or(agentPresets()[id].title, strings.TrimPrefix(id, customAgentPrefix))
}

// Agent returns the agent with a provider's id. Only an agent that the user has connected counts, so no model or recipe
// can start another.
func (r *Registry) Agent(id string) (Agent, bool) {
	current := r.currentSettings()
	if saved := current.Providers[id].Agent; saved != nil {
		return savedAgent(id, *saved), true
	}
	return Agent{}, false
}

// SaveAgent connects an agent that has been tested.
func (r *Registry) SaveAgent(agent Agent) (FoundService, error) {
	if err := r.settings.Apply(settings.ProviderKey(agent.ID).Agent().Set(&agent.Agent)); err != nil {
		return FoundService{}, err
	}
	return agent.asFound(), nil
}

// service describes the agent as a service. It gives the agent itself as the destination, since Gander cannot tell
// where it sends the text.
func (a Agent) service() Service {
	return Service{
		ID:          a.ID,
		Title:       a.Title,
		Destination: a.Title,
		Connected:   true,
		Saved:       true,
		Command:     cmdline.Join(append([]string{a.Cmd}, a.Args...)...),
	}
}

func (a Agent) asFound() FoundService {
	return FoundService{
		Service:   a.service(),
		Models:    []Option{{Name: a.Title, Destination: a.Title}},
		Suggested: a.Title,
	}
}

func (a Agent) cannotAnswer() error {
	return chat.NewProblem("problem.agentAside", "name", a.Title).Offer(chat.RemedyModel)
}

func unconnectedAgents(current settings.Settings) (services []Service) {
	known := agentPresets()
	for _, id := range slices.Sorted(maps.Keys(known)) {
		if _, saved := current.Providers[id]; !saved {
			agent := known[id]
			services = append(
				services,
				Service{ID: id, Title: agent.title, Destination: agent.title, Command: agent.command},
			)
		}
	}
	return services
}
