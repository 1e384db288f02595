package extension

import (
	"cmp"
	"context"
	"encoding/json"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"gander/backend/chat"
	"gander/backend/extension/tool"
	"gander/backend/platform/settings"
)

// serverlessTools returns the tools of an extension that starts nothing.
func (s *server) serverlessTools() []tool.Tool {
	var tools []tool.Tool
	if builtin := s.entry.Builtin; builtin != nil {
		for _, tool := range builtin.Tools {
			tool.FullName = builtin.Key + "__" + tool.Name
			if s.entry.Offers(tool.Name) {
				tools = append(tools, tool)
			}
		}
	}
	for _, declared := range s.entry.Tools {
		if s.entry.Offers(declared.Name) {
			tools = append(tools, s.frontendTool(declared))
		}
	}
	return tools
}

// frontendTool returns a tool that is answered in the window: the user sees the call,
// and fills in a form made from its output schema.
func (s *server) frontendTool(declared settings.DeclaredTool) tool.Tool {
	listed := &mcp.Tool{
		Name:        declared.Name,
		Title:       declared.Title,
		Description: declared.Description,
		InputSchema: declared.InputSchema,
	}
	adapted := s.adapt(listed, nil)
	// The configuration has checked that JSON can hold the schema.
	schema := tool.DecodeLoosely[formSchema](reencode(declared.OutputSchema))
	if len(schema.Properties) == 0 {
		schema = formSchema{Properties: map[string]property{"answer": {Type: "string"}}, Required: []string{"answer"}}
	}
	adapted.Approval = tool.ApprovalNotNeeded
	adapted.Call = func(ctx context.Context, call tool.Invocation) (tool.Output, error) {
		message := cmp.Or(declared.Title, chat.Humanise(declared.Name)) + "\n" + plain(call.Arguments)
		form := chat.Elicitation{Source: s.entry.Title(), Message: strings.TrimSpace(message), Inputs: schema.inputs()}
		answer, err := call.Ask(ctx, chat.Request{ChatID: call.ChatID, Elicitation: &form})
		if err != nil || answer.Choice == chat.ChoiceNo {
			return tool.Output{Text: "The user chose not to answer."}, err
		}
		content, err := schema.content(answer.Values)
		if err != nil {
			return tool.Output{}, err
		}
		text, err := json.Marshal(content)
		return tool.Output{Text: string(text)}, err
	}
	return adapted
}
