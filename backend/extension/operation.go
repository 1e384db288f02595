package extension

import (
	"context"
	"encoding/json"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"gander/backend/chat"
	"gander/backend/extension/tool"
)

// An operation is one exchange with a server. Its result takes the form of a tool's, whatever was asked.
type operation func(ctx context.Context, r request) (*mcp.CallToolResult, error)

// A request is what an operation works with.
type request struct {
	session   *mcp.ClientSession
	meta      mcp.Meta
	arguments json.RawMessage
}

func callTool(name string) operation {
	return func(ctx context.Context, r request) (*mcp.CallToolResult, error) {
		result, err := r.session.CallTool(ctx, &mcp.CallToolParams{Meta: r.meta, Name: name, Arguments: r.arguments})
		if err == nil {
			unwrapExact(result)
		}
		return result, err
	}
}

// unattended returns the invocation for an operation that is no step of a chat, and so has no row and no dialog.
func unattended(summary chat.Summary) tool.Invocation {
	return tool.Invocation{
		ChatID:   summary.ID,
		CallID:   chat.NewCallID(),
		Folder:   summary.Folder,
		Progress: func(string) {},
		Ask:      func(context.Context, chat.Request) (chat.Answer, error) { return chat.Answer{}, errNoCall },
	}
}

// problem tells the user, in the sentence with this key, that an unattended operation has failed.
func (s *server) problem(key string, cause error) *chat.Problem {
	problem := chat.NewProblem(key, "name", s.entry.Title())
	problem.Detail = s.redact(cause.Error())
	return problem
}
