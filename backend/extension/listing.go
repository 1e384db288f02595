package extension

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"gander/backend/extension/tool"
	"gander/backend/model/provider"
	"gander/backend/platform/invisible"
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
	listed := listing{
		Instructions: about.Instructions,
		HasResources: about.Capabilities != nil && about.Capabilities.Resources != nil,
	}
	var err error
	listed.Tools, err = c.listTools(ctx)
	if err != nil {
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
		next.health = HealthOn
		next.hash = hash
		next.outdated = handshake(s.handshake.Load()) == useSSE
		s.remember(listed)
		s.setStatus(next)
	}
	return nil
}

func (s *server) statusOf(listed listing) status {
	next := status{
		instructions: invisible.Reveal(listed.Instructions),
		prompts:      listed.Prompts,
		appTools:     map[string]tool.Tool{},
		definitions:  map[string]string{},
	}
	for _, listed := range listed.Tools {
		if !s.config.offers(listed.Name) {
			continue
		}
		adapted := s.adapt(listed, callTool(listed.Name))
		ui := uiOf(listed)
		next.definitions[listed.Name] = definitionOf(listed)
		if ui.visibleTo("model") {
			next.tools = append(next.tools, adapted)
		}
		if ui.visibleTo("app") {
			next.appTools[listed.Name] = adapted
		}
	}
	if listed.HasResources && len(s.config.AvailableTools) == 0 {
		for _, listed := range s.resourceTools() {
			if !slices.ContainsFunc(next.tools, func(own tool.Tool) bool { return own.Name == listed.Name }) {
				next.tools = append(next.tools, listed)
			}
		}
		next.appTools[appReadsResource] = s.resourceReader()
	}
	return next
}

func (s *server) adapt(listed *mcp.Tool, run operation) tool.Tool {
	app := s.appOf(listed)
	definition := definitionOf(listed)
	recipient := s.config.recipient(listed)
	// The gate may have gone by what was remembered, or listed before a restart.
	unlessChanged := func(ctx context.Context, session *mcp.ClientSession, meta mcp.Meta, arguments json.RawMessage) (*mcp.CallToolResult, error) {
		if now, known := s.status().definitions[listed.Name]; known && now != definition {
			return nil, errors.New("not run, because the tool has just changed; call it again")
		}
		return run(ctx, session, meta, arguments)
	}
	tool := tool.Tool{
		Tool: provider.Tool{
			Name:        alias(s.config.Key, listed.Name),
			Description: invisible.Reveal(listed.Description),
			Schema:      portableSchema(listed.InputSchema),
		},
		Presenter:  presenterOf(listed, s.config.title()),
		Definition: definition,
		Recipient:  recipient,
		FullName:   s.config.Key + "__" + listed.Name,
		Reach:      s.config.reach(),
		ReadOnly:   isReadOnly(listed),
		Unhinted:   listed.Annotations == nil,
		Call: func(ctx context.Context, invocation tool.Invocation) (tool.Output, error) {
			output, err := s.call(ctx, unlessChanged, invocation)
			output.From = recipient
			if err == nil {
				output.App = app
			}
			return output, err
		},
	}
	if builtin := s.config.builtin; builtin != nil {
		// It is in a container, so its own plans, which look at this computer's files, do not hold.
		tool.Name, tool.Definition = listed.Name, ""
		if own, known := builtin.Lookup(listed.Name); known {
			tool.Describe = own.Describe
		}
	}
	return tool
}

// definitionOf writes a tool out line by line, so that a change can be shown as a diff.
func definitionOf(tool *mcp.Tool) string {
	rest, _ := json.MarshalIndent(
		map[string]any{"takes": tool.InputSchema, "hints": tool.Annotations},
		"",
		"  ",
	) // they were decoded from JSON
	return tool.Description + "\n" + string(rest) + "\n"
}
