package extension

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"gander/backend/chat"
	"gander/backend/extension/appframe"
	"gander/backend/extension/tool"
)

const (
	appsCapability = "io.modelcontextprotocol/ui"
	appMediaType   = "text/html;profile=mcp-app"
	// appReadsResource is the name under which an app reads a resource. It is no legal name for a tool.
	appReadsResource = "resources/read"
)

// uiMeta is the "ui" member in the _meta of a tool or of its app's page.
type uiMeta struct {
	ResourceURI string
	Visibility  []string
	CSP         appframe.Domains
}

func uiIn(meta mcp.Meta) uiMeta {
	encoded, _ := json.Marshal(meta["ui"]) // it was decoded from JSON
	return tool.DecodeLoosely[uiMeta](encoded)
}

func uiOf(tool *mcp.Tool) uiMeta {
	ui := uiIn(tool.Meta)
	older, _ := tool.Meta["ui/resourceUri"].(string)
	ui.ResourceURI = cmp.Or(ui.ResourceURI, older)
	return ui
}

func (ui uiMeta) visibleTo(caller string) bool {
	return ui.Visibility == nil || slices.Contains(ui.Visibility, caller)
}

// appOf returns the app that shows a tool's results, or nil.
func (s *server) appOf(tool *mcp.Tool) *chat.App {
	if uri := uiOf(tool).ResourceURI; strings.HasPrefix(uri, "ui://") {
		return &chat.App{Extension: s.config.Key, Source: s.config.title(), URI: uri}
	}
	return nil
}

// AppPage fetches the page of an app from its extension.
func (m *Manager) AppPage(ctx context.Context, summary chat.Summary, app chat.App) (appframe.Page, error) {
	s, err := m.serverOf(summary, app.Extension)
	if err != nil {
		return appframe.Page{}, err
	}
	var page appframe.Page
	_, err = s.call(
		ctx,
		func(ctx context.Context, session *mcp.ClientSession, meta mcp.Meta, _ json.RawMessage) (_ *mcp.CallToolResult, err error) {
			page, err = readPage(ctx, session, meta, app.URI)
			return &mcp.CallToolResult{}, err
		},
		unattended(summary),
	)
	if err != nil {
		return appframe.Page{}, m.refusal("problem.app", s.config, err)
	}
	return page, nil
}

func readPage(ctx context.Context, session *mcp.ClientSession, meta mcp.Meta, uri string) (appframe.Page, error) {
	read, err := session.ReadResource(ctx, &mcp.ReadResourceParams{Meta: meta, URI: uri})
	if err != nil {
		return appframe.Page{}, err
	}
	if len(read.Contents) == 0 || read.Contents[0] == nil ||
		!strings.HasPrefix(read.Contents[0].MIMEType, "text/html") {
		return appframe.Page{}, errors.New(uri + " is no page of HTML")
	}
	contents := read.Contents[0]
	declared := contents.Meta
	if declared["ui"] == nil {
		// Some servers declare it only in their list, which need not hold the page at all.
		listed, _ := resourcesOf(ctx, session)
		if i := slices.IndexFunc(listed, func(resource *mcp.Resource) bool { return resource.URI == uri }); i >= 0 {
			declared = listed[i].Meta
		}
	}
	return appframe.Page{HTML: cmp.Or(contents.Text, string(contents.Blob)), Domains: uiIn(declared).CSP}, nil
}

// AppTool returns a tool for an app to call: one of its own extension's, and not one that is for the model alone.
func (m *Manager) AppTool(ctx context.Context, summary chat.Summary, app chat.App, name string) (tool.Tool, error) {
	s, err := m.serverOf(summary, app.Extension)
	if err != nil {
		return tool.Tool{}, err
	}
	s.settle(ctx, startLimit)
	found, allowed := s.status().appTools[name]
	if !allowed {
		return tool.Tool{}, fmt.Errorf("there is no tool %q that this app may call", name)
	}
	return found, nil
}
