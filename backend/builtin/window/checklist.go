package window

import (
	"context"
	"encoding/json"
	"fmt"

	"gander/backend/chat"
	"gander/backend/extension/tool"
	"gander/backend/model/provider"
)

const maxItems = 50

// checklistTool needs no answer: the window shows the list in its latest result.
func checklistTool() tool.Tool {
	return tool.Tool{
		Tool: provider.Tool{
			Name:        "set_checklist",
			Description: "For a task of many steps, show the user your to-do list. Send the whole list again as items get done.",
			Schema: json.RawMessage(
				`{"type":"object","required":["items"],"properties":{"items":{"type":"array","items":` +
					`{"type":"object","required":["text"],"properties":{"text":{"type":"string"},"done":{"type":"boolean"}}}}}}`,
			),
		},
		Presenter: tool.PresentSubject(chat.VerbChecklist, func(string, struct{}) string { return "" }),
		Approval:  tool.ApprovalNotNeeded,
		Call: func(_ context.Context, call tool.Invocation) (tool.Output, error) {
			var input struct{ Items []chat.Todo }
			if err := json.Unmarshal(
				call.Arguments,
				&input,
			); err != nil || len(input.Items) == 0 ||
				len(input.Items) > maxItems {
				return tool.Output{}, fmt.Errorf(
					"give 1 to %d items, each with its text and whether it is done",
					maxItems,
				)
			}
			return tool.Output{Text: "Shown.", Checklist: input.Items}, nil
		},
	}
}
