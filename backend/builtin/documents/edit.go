package documents

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"strings"

	"gander/backend/builtin/filetool"
	"gander/backend/chat"
	"gander/backend/extension/tool"
	"gander/backend/office/docwrite"
	"gander/backend/platform/text"
	"gander/backend/safety/fence"
)

type editInput struct {
	Path    string `json:"path"`
	OldText string `json:"old_text"`
	NewText string `json:"new_text"`
}

func (editInput) Spec() tool.Spec {
	return tool.Spec{
		Name:     "edit_document",
		Reach:    tool.ReachPaths,
		Offer:    tool.OfferOnDemand,
		ForFiles: []string{".docx"},
	}
}

func (in editInput) Action(folder string) chat.Action {
	return chat.Action{Verb: chat.VerbEdit, Object: fence.Short(folder, in.Path)}
}

func (in editInput) Plan(within *fence.Fence) tool.Plan {
	plan, file, err := filetool.PlanReplace(within, in.Path, tool.ScopePassage)
	if !strings.EqualFold(filepath.Ext(in.Path), ".docx") {
		plan.Err = errors.New("the path must end in .docx; use edit_file for text and write_sheet for a workbook")
		return plan
	}
	// An earlier call of the same dialog may yet make the passage fit. Until it fits, the passage alone is shown.
	plan.Diff = text.Diff(in.OldText, in.NewText)
	if err == nil {
		if change, err := docwrite.ReplaceText(file, in.OldText, in.NewText); err == nil {
			filetool.ShowChange(&plan, change.Before, change.After)
			filetool.SimulateWrite(&plan, change.Data)
		}
	}
	return plan
}

func (in editInput) Run(ctx context.Context, call tool.Invocation) (tool.Output, error) {
	output, err := filetool.Save(ctx, call, tool.ScopePassage, func(old []byte) ([]byte, error) {
		change, err := docwrite.ReplaceText(old, in.OldText, in.NewText)
		return change.Data, err
	})
	output.Text = fmt.Sprintf("Edited %s.%s", fence.Short(call.Fence.Folder, call.Plan.Place), output.Text)
	return output, err
}
