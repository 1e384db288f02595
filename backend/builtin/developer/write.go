package developer

import (
	"context"

	"gander/backend/builtin/filetool"
	"gander/backend/chat"
	"gander/backend/extension/tool"
	"gander/backend/safety/fence"
)

type writeInput struct {
	Path    string `json:"path"`
	Content string `json:"content"`
}

func (writeInput) Spec() tool.Spec {
	return tool.Spec{Name: "write_file", Reach: tool.ReachPaths, Offer: tool.OfferAlways}
}

func (in writeInput) Action(folder string) chat.Action {
	return chat.Action{Verb: chat.VerbWrite, Object: fence.Short(folder, in.Path)}
}

func (in writeInput) Plan(within *fence.Fence) tool.Plan {
	return filetool.PlanText(within, in.Path, in.Content)
}

func (in writeInput) Run(ctx context.Context, call tool.Invocation) (tool.Output, error) {
	return filetool.SaveText(ctx, call, in.Content)
}
