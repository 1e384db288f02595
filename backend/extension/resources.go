package extension

import (
	"context"
	"fmt"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"gander/backend/extension/tool"
)

// maxResources ends a list that is too long to be of use, or goes round in a circle.
const maxResources = 1000

// resourceTools returns the tools that give the model the resources of a server that has some.
// They are the server's tools and not built-in ones, so they are written as the server would list them.
// A change to their words or schemas ends every "always" that a user has given for them.
func (s *server) resourceTools() []tool.Tool {
	const about = "List the documents and data that this extension offers, with their URIs."
	return []tool.Tool{s.readOnlyTool("list_resources", about, nil, listResources), s.resourceReader()}
}

func (s *server) resourceReader() tool.Tool {
	byURI := map[string]any{
		"required":   []string{"uri"},
		"properties": map[string]any{"uri": map[string]string{"type": "string"}},
	}
	return s.readOnlyTool("read_resource", "Read one of this extension's resources.", byURI, readResource)
}

func (s *server) readOnlyTool(name, description string, schema map[string]any, run operation) tool.Tool {
	listed := &mcp.Tool{
		Name:        name,
		Description: description,
		InputSchema: schema,
		Annotations: &mcp.ToolAnnotations{ReadOnlyHint: true},
	}
	return s.adapt(listed, run)
}

func resourcesOf(ctx context.Context, session *mcp.ClientSession) ([]*mcp.Resource, error) {
	var resources []*mcp.Resource
	for resource, err := range session.Resources(ctx, nil) {
		if err != nil || resource == nil || len(resources) == maxResources {
			return resources, err
		}
		resources = append(resources, resource)
	}
	return resources, nil
}

func listResources(ctx context.Context, r request) (*mcp.CallToolResult, error) {
	resources, err := resourcesOf(ctx, r.session)
	if err != nil {
		return nil, err
	}
	var lines []string
	for _, resource := range resources {
		// An app's page is code for the window, and would only fill the model's context.
		if !strings.HasPrefix(resource.URI, "ui://") {
			lines = append(lines, fmt.Sprintf("%s\t%s\t%s", resource.URI, resource.Name, resource.Description))
		}
	}
	if len(resources) == maxResources {
		lines = append(lines, fmt.Sprintf("[Only the first %d are listed.]", maxResources))
	}
	// Templates are optional, and a server without them may refuse the request.
	if page, err := r.session.ListResourceTemplates(ctx, nil); err == nil {
		for _, template := range page.ResourceTemplates {
			lines = append(lines, fmt.Sprintf("%s\t%s\t%s", template.URITemplate, template.Name, template.Description))
		}
	}
	return &mcp.CallToolResult{Content: []mcp.Content{&mcp.TextContent{Text: strings.Join(lines, "\n")}}}, nil
}

func readResource(ctx context.Context, r request) (*mcp.CallToolResult, error) {
	uri := tool.DecodeLoosely[struct{ URI string }](r.arguments).URI
	read, err := r.session.ReadResource(ctx, &mcp.ReadResourceParams{Meta: r.meta, URI: uri})
	if err != nil {
		return nil, err
	}
	result := &mcp.CallToolResult{}
	for _, contents := range read.Contents {
		result.Content = append(result.Content, &mcp.EmbeddedResource{Resource: contents})
	}
	return result, nil
}
