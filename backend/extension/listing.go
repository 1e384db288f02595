package extension

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"gander/backend/provider"
)

// A listing is all that a server says it has.
type listing struct {
	Instructions string
	HasResources bool
	Tools        []*mcp.Tool
	Prompts      []*mcp.Prompt
}

// list asks a server what it has. A listing that has not changed changes nothing.
func (s *server) list(ctx context.Context, c *connection) error {
	s.listing.Lock()
	defer s.listing.Unlock()
	about := c.session.InitializeResult()
	listed := listing{Instructions: about.Instructions, HasResources: about.Capabilities != nil && about.Capabilities.Resources != nil}
	var err error
	if listed.Tools, err = c.listTools(ctx); err != nil {
		return err
	}
	if s.manager.window && about.Capabilities != nil && about.Capabilities.Prompts != nil {
		listed.Prompts = c.listPrompts(ctx)
	}
	if c.inside != "" {
		listed.Instructions += fmt.Sprintf("\nIt runs in a container, and works there in %s.", c.inside)
	}
	encoded, _ := json.Marshal(listed) // it was decoded from JSON
	if hash := digest(string(encoded)); s.status().hash != hash {
		next := s.statusOf(listed)
		next.health, next.hash, next.outdated = HealthOn, hash, handshake(s.handshake.Load()) == useSSE
		s.remember(listed)
		s.setStatus(next)
	}
	return nil
}

func (s *server) statusOf(listed listing) status {
	next := status{instructions: listed.Instructions, prompts: listed.Prompts, appTools: map[string]Tool{}}
	for _, tool := range listed.Tools {
		if !s.config.offers(tool.Name) {
			continue
		}
		adapted, ui := s.adapt(tool, callTool(tool.Name)), uiOf(tool)
		if ui.visibleTo("model") {
			next.tools = append(next.tools, adapted)
		}
		if ui.visibleTo("app") {
			next.appTools[tool.Name] = adapted
		}
	}
	if listed.HasResources && len(s.config.AvailableTools) == 0 {
		for _, tool := range s.resourceTools() {
			if !slices.ContainsFunc(next.tools, func(own Tool) bool { return own.Name == tool.Name }) {
				next.tools = append(next.tools, tool)
			}
		}
		next.appTools[appReadsResource] = s.resourceReader()
	}
	return next
}

func (s *server) adapt(listed *mcp.Tool, run operation) Tool {
	app := s.appOf(listed)
	tool := Tool{
		Tool:      provider.Tool{Name: alias(s.config.Key, listed.Name), Description: listed.Description, Schema: portableSchema(listed.InputSchema)},
		Presenter: presenterOf(listed, s.config.title()),
		fullName:  s.config.Key + "__" + listed.Name,
		ReadOnly:  listed.Annotations != nil && listed.Annotations.ReadOnlyHint,
		Call: func(ctx context.Context, invocation Invocation) (Output, error) {
			output, err := s.call(ctx, run, invocation)
			if err == nil {
				output.App = app
			}
			return output, err
		},
	}
	if builtin := s.config.builtin; builtin != nil {
		tool.Name = listed.Name
		if own, known := builtin.Presenters[listed.Name]; known {
			tool.Describe = own.Describe
			// Its previews look at this computer's files, which are not the container's.
			if s.config.Container == "" {
				tool.Preview = own.Preview
			}
		}
	}
	return tool
}
