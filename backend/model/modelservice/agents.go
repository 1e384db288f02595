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

// ownAgent begins the id of an agent whose command the user typed.
const ownAgent = "agent-"

type agentPreset struct{ title, command string }

func agentPresets() map[string]agentPreset {
	return map[string]agentPreset{
		"claude-acp": {"Claude Code", "npx -y @agentclientprotocol/claude-agent-acp"},
		"codex-acp":  {"Codex", "npx -y @agentclientprotocol/codex-acp"},
		"gemini-acp": {"Gemini CLI", "gemini --acp"},
		"goose-acp":  {"goose", "goose acp"},
	}
}

// An Agent is another program that stands in a model's place, and runs its own tools.
type Agent struct {
	ID, Title string
	settings.Agent
}

// NewAgent names the agent of a service, or of a command if there is no such service yet.
func (r *Registry) NewAgent(service string, line cmdline.Line) Agent {
	current, _ := r.settings.Read() // saving it reports that
	usual := ownAgent + strings.ToLower(line.Name())
	id := cmp.Or(service, usual)
	for n := 2; service == "" && current.Providers[id].Agent != nil; n++ {
		id = usual + "-" + strconv.Itoa(n)
	}
	return Agent{ID: id, Title: agentTitle(id)}
}

func agentTitle(id string) string {
	return cmp.Or(agentPresets()[id].title, strings.TrimPrefix(id, ownAgent))
}

// Agent returns the one with a provider's id. Only one that the user has connected counts, so no model or recipe can start another.
func (r *Registry) Agent(id string) (Agent, bool) {
	current, _ := r.settings.Read() // then there is none
	if saved := current.Providers[id].Agent; saved != nil {
		return Agent{id, agentTitle(id), *saved}, true
	}
	return Agent{}, false
}

// SaveAgent connects one that has been tested.
func (r *Registry) SaveAgent(agent Agent) (FoundService, error) {
	if err := r.settings.Apply(settings.ProviderKey(agent.ID).Agent().Set(&agent.Agent)); err != nil {
		return FoundService{}, err
	}
	return agent.offer(), nil
}

// service gives the agent itself as the destination, since Gander cannot tell where it sends the text.
func (a Agent) service() Service {
	return Service{
		ID: a.ID, Title: a.Title, Destination: a.Title, Connected: true, Saved: true,
		Command: cmdline.Join(append([]string{a.Cmd}, a.Args...)...),
	}
}

func (a Agent) offer() FoundService {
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
			services = append(
				services,
				Service{ID: id, Title: known[id].title, Destination: known[id].title, Command: known[id].command},
			)
		}
	}
	return services
}
