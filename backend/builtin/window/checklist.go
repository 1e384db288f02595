package window

import (
	"context"
	"fmt"

	"gander/backend/chat"
	"gander/backend/extension/tool"
	"gander/backend/safety/fence"
)

const maxItems = 50

type checklistInput struct {
	Items []checklistItem `json:"items"`
}

// A checklistItem is a [chat.Todo] in which done may be left out.
type checklistItem struct {
	Text string `json:"text"`
	Done bool   `json:"done,omitempty"`
}

func (checklistInput) Spec() tool.Spec {
	return tool.Spec{
		Name:     "set_checklist",
		Reach:    tool.ReachWindow,
		Approval: tool.ApprovalNotNeeded,
		Decoding: tool.DecodeTyped,
	}
}

func (checklistInput) Action(string) chat.Action { return chat.Action{Verb: chat.VerbChecklist} }

func (checklistInput) Plan(*fence.Fence) tool.Plan { return tool.TextPlan("") }

// Run sends no request, because the window shows the list from the latest result.
func (in checklistInput) Run(context.Context, tool.Invocation) (tool.Output, error) {
	if len(in.Items) == 0 || len(in.Items) > maxItems {
		return tool.Output{}, fmt.Errorf("give 1 to %d items, each with its text and whether it is done", maxItems)
	}
	output := tool.Output{Text: "Shown."}
	for _, item := range in.Items {
		output.Checklist = append(output.Checklist, chat.Todo(item))
	}
	return output, nil
}
