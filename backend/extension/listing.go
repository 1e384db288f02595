package extension

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"gander/backend/extension/config"
	"gander/backend/extension/tool"
	"gander/backend/model/provider"
	"gander/backend/platform/invisible"
	"gander/backend/platform/text"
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
	if s.manager.config.Window && about.Capabilities != nil && about.Capabilities.Prompts != nil {
		listed.Prompts = c.listPrompts(ctx)
	}
	if c.process.ContainerFolder != "" {
		listed.Instructions += fmt.Sprintf(
			"\nIt runs in a container, and works there in %s.",
			c.process.ContainerFolder,
		)
	}
	hash := text.ShortHash([]byte(reencode(listed)))
	if s.status().listingHash != hash {
		next := s.statusOf(listed)
		next.health = HealthOn
		next.listingHash = hash
		next.outdated = handshake(s.handshake.Load()) == useSSE
		s.saveListing(listed)
		s.setStatus(next)
	}
	return nil
}

// statusOf returns a status with the tools and prompts of a listing.
func (s *server) statusOf(listed listing) status {
	next := status{
		instructions: invisible.Reveal(listed.Instructions),
		prompts:      listed.Prompts,
		appTools:     map[string]tool.Tool{},
		definitions:  map[string]string{},
	}
	for _, listed := range listed.Tools {
		if !s.entry.Offers(listed.Name) {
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
	if listed.HasResources && len(s.entry.AvailableTools) == 0 {
		for _, listed := range s.resourceTools() {
			if !slices.ContainsFunc(next.tools, func(own tool.Tool) bool { return own.Name == listed.Name }) {
				next.tools = append(next.tools, listed)
			}
		}
		next.appTools[appReadsResource] = s.resourceReader()
	}
	return next
}

// adapt turns a tool that the server has listed into one of Gander's, whose calls run this operation.
func (s *server) adapt(listed *mcp.Tool, run operation) tool.Tool {
	app := s.appOf(listed)
	definition := definitionOf(listed)
	recipient := recipientOf(s.entry, listed)
	// The gate may have gone by a cached listing, or one from before a restart.
	unlessChanged := func(ctx context.Context, r request) (*mcp.CallToolResult, error) {
		if now, known := s.status().definitions[listed.Name]; known && now != definition {
			return nil, errors.New("not run, because the tool has just changed; call it again")
		}
		return run(ctx, r)
	}
	tool := tool.Tool{
		Tool: provider.Tool{
			Name:        config.ToolName(s.entry.Key, listed.Name),
			Description: invisible.Reveal(listed.Description),
			Schema:      portableSchema(listed.InputSchema),
		},
		Presenter:  presenterOf(listed, s.entry.Title()),
		Definition: definition,
		Recipient:  recipient,
		FullName:   s.entry.Key + "__" + listed.Name,
		Reach:      s.entry.Reach(),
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
	if builtin := s.entry.Builtin; builtin != nil {
		// The built-in extension runs in a container, so its own plans,
		// which look at this computer's files, do not hold.
		tool.Name = listed.Name
		tool.Definition = ""
		if own, known := builtin.Lookup(listed.Name); known {
			tool.Describe = own.Describe
		}
	}
	return tool
}

// definitionOf writes a tool out line by line, so that a change can be shown as a diff.
func definitionOf(tool *mcp.Tool) string {
	// The schema and the hints were decoded from JSON, so they can be encoded again.
	rest, _ := json.MarshalIndent(map[string]any{"takes": tool.InputSchema, "hints": tool.Annotations}, "", "  ")
	return tool.Description + "\n" + string(rest) + "\n"
}

// recipientOf names the service that a tool's arguments go to, if they go out into the open world. The protocol
// has a tool do so unless it says otherwise, but most programs on this computer say nothing and send nothing.
func recipientOf(e config.Entry, listed *mcp.Tool) string {
	isOpen := e.OpenWorld || e.Reach() == tool.ReachService
	if listed.Annotations != nil && listed.Annotations.OpenWorldHint != nil {
		isOpen = *listed.Annotations.OpenWorldHint
	}
	endpoint, err := e.Endpoint(e.PlainVariables())
	switch {
	case !isOpen:
		return ""
	case err != nil || e.Socket != "":
		return e.Title()
	case e.Reach() == tool.ReachService:
		return strings.ToLower(endpoint.Hostname())
	default:
		// The port is included, so that a yes does not cover all that listens on this computer.
		return endpoint.Host
	}
}
