package extension

import (
	"context"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"gander/backend/chat"
	"gander/backend/extension/tool"
	"gander/backend/platform/profile"
)

// Serve returns a built-in extension as an MCP server for another program.
// The function confine completes each invocation, as the gate would.
func Serve(b *tool.Builtin, confine func(tool.Tool, tool.Invocation) tool.Invocation) *mcp.Server {
	server := mcp.NewServer(
		&mcp.Implementation{Name: b.Key, Version: profile.Version},
		&mcp.ServerOptions{Instructions: b.Instructions},
	)
	for _, served := range b.Tools {
		listed := &mcp.Tool{
			Name:        served.Name,
			Description: served.Description,
			InputSchema: served.Schema,
			Annotations: &mcp.ToolAnnotations{ReadOnlyHint: served.ReadOnly},
		}
		server.AddTool(listed, func(ctx context.Context, request *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
			output, err := served.Call(ctx, confine(served, invocationOf(ctx, request)))
			if err != nil {
				output = tool.Output{Text: err.Error(), Failed: true}
			}
			result := &mcp.CallToolResult{
				IsError: output.Failed,
				Content: []mcp.Content{&mcp.TextContent{Text: output.Text}},
			}
			for _, picture := range output.Pictures {
				image := &mcp.ImageContent{MIMEType: picture.MediaType, Data: picture.Data}
				result.Content = append(result.Content, image)
			}
			return result, nil
		})
	}
	return server
}

func invocationOf(ctx context.Context, request *mcp.CallToolRequest) tool.Invocation {
	call := unattended(chat.Summary{})
	notices := 0.0
	call.Arguments = request.Params.Arguments
	if len(call.Arguments) == 0 {
		call.Arguments = []byte("{}")
	}
	call.Progress = func(output string) {
		if token := request.Params.GetProgressToken(); token != nil {
			notices++
			notice := &mcp.ProgressNotificationParams{ProgressToken: token, Progress: notices, Message: output}
			// A lost notice does no harm, since the result holds the same output.
			_ = request.Session.NotifyProgress(ctx, notice)
		}
	}
	return call
}
