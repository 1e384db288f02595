package extension

import (
	"cmp"
	"context"
	"fmt"
	"net/url"
	"path/filepath"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"gander/backend/extension/tool"
	"gander/backend/platform/profile"
)

const (
	statelessRevision = "2026-07-28"
	logLevel          = "info"
)

// newClient returns Gander's side of a connection, with the chat's folder as its one root.
func (c *connection) newClient() *mcp.Client {
	capabilities := &mcp.ClientCapabilities{
		RootsV2: &mcp.RootCapabilities{},
		Elicitation: &mcp.ElicitationCapabilities{
			Form: &mcp.FormElicitationCapabilities{},
			URL:  &mcp.URLElicitationCapabilities{},
		},
	}
	if c.server.manager.config.Window {
		capabilities.AddExtension(appsCapability, map[string]any{"mimeTypes": []string{appMediaType}})
	}
	gander := &mcp.Implementation{Name: "gander", Title: "Gander", Version: profile.Version}
	client := mcp.NewClient(gander, &mcp.ClientOptions{
		Capabilities:                capabilities,
		ToolListChangedHandler:      func(context.Context, *mcp.ToolListChangedRequest) { c.stale.Store(true) },
		PromptListChangedHandler:    func(context.Context, *mcp.PromptListChangedRequest) { c.stale.Store(true) },
		ProgressNotificationHandler: c.calls.onProgress,
		LoggingMessageHandler:       c.onLog,
		ElicitationHandler: func(ctx context.Context, request *mcp.ElicitRequest) (*mcp.ElicitResult, error) {
			return c.elicit(ctx, request.Params)
		},
		CreateMessageHandler: c.sample,
	})
	client.AddReceivingMiddleware(flattenForms)
	folder := cmp.Or(c.process.ContainerFolder, c.server.id.folder)
	root := url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(folder), "/")}
	client.AddRoots(&mcp.Root{URI: root.String(), Name: "working_directory"})
	return client
}

func (c *connection) onLog(_ context.Context, notice *mcp.LoggingMessageRequest) {
	text := plain(reencode(notice.Params.Data))
	fmt.Fprintf(&c.server.log, "%s: %s\n", notice.Params.Level, text)
	c.calls.show(text)
}

// isLegacy reports whether the session is on a revision before the stateless one.
func (c *connection) isLegacy() bool {
	return c.session.InitializeResult().ProtocolVersion < statelessRevision
}

// askForLogs asks an older server to send its logs. A newer one is asked with each call.
func (c *connection) askForLogs(ctx context.Context) {
	capabilities := c.session.InitializeResult().Capabilities
	if c.isLegacy() && capabilities != nil && capabilities.Logging != nil {
		ctx, cancel := context.WithTimeout(ctx, probeLimit)
		defer cancel()
		// The extension works without its logs.
		_ = c.session.SetLoggingLevel(ctx, &mcp.SetLoggingLevelParams{Level: logLevel})
	}
}

// meta tells a server whose call this is, under the names that goose uses.
func (c *connection) meta(invocation tool.Invocation) mcp.Meta {
	meta := mcp.Meta{
		"progressToken":              invocation.CallID,
		"agent-tool-call-request-id": invocation.CallID,
		"agent-session-id":           invocation.ChatID,
		"agent-working-dir":          cmp.Or(c.process.ContainerFolder, invocation.Folder),
	}
	if !c.isLegacy() {
		meta[mcp.MetaKeyLogLevel] = logLevel
	}
	return meta
}
