package developer

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"gander/backend/builtin/filetool"
	"gander/backend/chat"
	"gander/backend/extension/tool"
	"gander/backend/platform/secret"
	"gander/backend/platform/text"
	"gander/backend/safety/fence"
)

type editInput struct {
	Path    string `json:"path"`
	OldText string `json:"old_text"`
	NewText string `json:"new_text"`
}

// A textEdit is an edit as it turns out in one file.
type textEdit struct {
	before, after string
	data          []byte
}

func (editInput) Spec() tool.Spec {
	return tool.Spec{Name: "edit_file", Reach: tool.ReachPaths, Offer: tool.OfferAlways}
}

func (in editInput) Action(folder string) chat.Action {
	return chat.Action{Verb: chat.VerbEdit, Object: fence.Short(folder, in.Path)}
}

func (in editInput) Plan(within *fence.Fence) tool.Plan {
	// Run reports a file that cannot be read.
	plan, old, _ := filetool.PlanReplace(within, in.Path, tool.ScopePassage)
	edit, err := in.applyTo(old)
	if err != nil {
		// An earlier call of the same dialog may yet make the passage fit, so the passage alone is shown.
		plan.Diff = text.Diff(in.OldText, in.NewText)
		return plan
	}
	filetool.ShowChange(&plan, edit.before, edit.after)
	filetool.SimulateWrite(&plan, edit.data)
	return plan
}

func (in editInput) Run(ctx context.Context, call tool.Invocation) (tool.Output, error) {
	output, err := filetool.Save(ctx, call, tool.ScopePassage, func(old []byte) ([]byte, error) {
		edit, err := in.applyTo(old)
		return edit.data, err
	})
	output.Text = fmt.Sprintf("Edited %s.%s", fence.Short(call.Fence.Folder, call.Plan.Place), output.Text)
	return output, err
}

func (in editInput) applyTo(old []byte) (textEdit, error) {
	file, err := text.Decode(old)
	if err != nil {
		return textEdit{}, err
	}
	edited, err := file.Edited(in.OldText, in.NewText)
	if errors.Is(err, text.ErrNoPassage) && strings.Contains(in.OldText, secret.Mask) {
		const masked = "%q is only what you are shown in place of a secret; quote a passage without it"
		return textEdit{}, fmt.Errorf(masked, secret.Mask)
	}
	if err != nil {
		return textEdit{}, err
	}
	data, err := filetool.Encode(file, edited)
	return textEdit{before: file.Text, after: edited, data: data}, err
}
