package extension

import (
	"cmp"
	"context"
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
	return tool.DecodeLoosely[uiMeta](reencode(meta["ui"]))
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
		return &chat.App{Extension: s.entry.Key, Source: s.entry.Title(), URI: uri}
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
	fetch := func(ctx context.Context, r request) (_ *mcp.CallToolResult, err error) {
		page, err = readPage(ctx, r, app.URI)
		return &mcp.CallToolResult{}, err
	}
	_, err = s.call(ctx, fetch, unattended(summary))
	if err != nil {
		return appframe.Page{}, s.problem("problem.app", err)
	}
	return page, nil
}

func readPage(ctx context.Context, r request, uri string) (appframe.Page, error) {
	read, err := r.session.ReadResource(ctx, &mcp.ReadResourceParams{Meta: r.meta, URI: uri})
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
		// If the list cannot be had, the page may reach no other address.
		listed, _ := resourcesOf(ctx, r.session)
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
	s.awaitTools(ctx, startLimit)
	found, allowed := s.status().appTools[name]
	if !allowed {
		return tool.Tool{}, fmt.Errorf("there is no tool %q that this app may call", name)
	}
	return found, nil
}
