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

// newClient returns Gander's side of a connection, with the folder as its one root.
func (c *connection) newClient(folder string, showsApps bool) *mcp.Client {
	capabilities := &mcp.ClientCapabilities{
		RootsV2: &mcp.RootCapabilities{},
		Elicitation: &mcp.ElicitationCapabilities{
			Form: &mcp.FormElicitationCapabilities{},
			URL:  &mcp.URLElicitationCapabilities{},
		},
	}
	if showsApps {
		capabilities.AddExtension(appsCapability, map[string]any{"mimeTypes": []string{appMediaType}})
	}
	client := mcp.NewClient(
		&mcp.Implementation{Name: "gander", Title: "Gander", Version: profile.Version},
		&mcp.ClientOptions{
			Capabilities:                capabilities,
			ToolListChangedHandler:      func(context.Context, *mcp.ToolListChangedRequest) { c.stale.Store(true) },
			PromptListChangedHandler:    func(context.Context, *mcp.PromptListChangedRequest) { c.stale.Store(true) },
			ProgressNotificationHandler: c.calls.onProgress,
			LoggingMessageHandler: func(_ context.Context, notice *mcp.LoggingMessageRequest) {
				text := logText(notice.Params.Data)
				_, _ = fmt.Fprintf(c.log, "%s: %s\n", notice.Params.Level, text)
				c.calls.show(text)
			},
			ElicitationHandler: func(ctx context.Context, request *mcp.ElicitRequest) (*mcp.ElicitResult, error) {
				return c.elicit(ctx, request.Params)
			},
			CreateMessageHandler: func(ctx context.Context, request *mcp.CreateMessageRequest) (*mcp.CreateMessageResult, error) {
				return c.sample(ctx, request.Params)
			},
		},
	)
	client.AddReceivingMiddleware(flattenForms)
	root := url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(folder), "/")}
	client.AddRoots(&mcp.Root{URI: root.String(), Name: "working_directory"})
	return client
}

// legacy reports whether the session is on a revision before the stateless one.
func (c *connection) legacy() bool {
	return c.session.InitializeResult().ProtocolVersion < statelessRevision
}

// askForLogs is for older servers; a newer one is asked with each call.
func (c *connection) askForLogs(ctx context.Context) {
	if capabilities := c.session.InitializeResult().Capabilities; c.legacy() && capabilities != nil &&
		capabilities.Logging != nil {
		ctx, cancel := context.WithTimeout(ctx, probeLimit)
		defer cancel()
		_ = c.session.SetLoggingLevel(ctx, &mcp.SetLoggingLevelParams{Level: logLevel}) // it works without
	}
}

// meta tells a server whose call this is, under the names that goose uses.
func (c *connection) meta(invocation tool.Invocation) mcp.Meta {
	meta := mcp.Meta{
		"progressToken":              invocation.CallID,
		"agent-tool-call-request-id": invocation.CallID,
		"agent-session-id":           invocation.ChatID,
		"agent-working-dir":          cmp.Or(c.inside, invocation.Folder),
	}
	if !c.legacy() {
		meta[mcp.MetaKeyLogLevel] = logLevel
	}
	return meta
}
