package documents

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"gander/backend/builtin/filetool"
	"gander/backend/chat"
	"gander/backend/extension/tool"
	"gander/backend/office/docread"
	"gander/backend/office/docwrite"
	"gander/backend/office/reading"
	"gander/backend/platform/secret"
	"gander/backend/platform/text"
	"gander/backend/safety/fence"
)

type writeInput struct {
	Path string `json:"path"`
	// Markdown has the argument name of write_file, since small models mix up the two tools.
	Markdown string `json:"content"`
}

func (writeInput) Spec() tool.Spec {
	return tool.Spec{Name: "write_document", Reach: tool.ReachPaths}
}

func (in writeInput) Action(folder string) chat.Action {
	return chat.Action{Verb: chat.VerbWrite, Object: fence.Short(folder, in.Path)}
}

// isText reports whether the Markdown is saved as it is written.
func (in writeInput) isText() bool {
	return slices.Contains([]string{".txt", ".md"}, strings.ToLower(filepath.Ext(in.Path)))
}

func (in writeInput) parse() (docwrite.Format, *docwrite.Document, error) {
	format, err := docwrite.FormatOf(in.Path)
	if err != nil {
		return "", nil, err
	}
	parsed, err := docwrite.Parse(in.Markdown)
	return format, parsed, err
}

func (in writeInput) Plan(within *fence.Fence) tool.Plan {
	if in.isText() {
		return filetool.PlanText(within, in.Path, in.Markdown)
	}
	// A file that cannot be read is replaced without showing its old text.
	plan, old, _ := filetool.PlanReplace(within, in.Path, tool.ScopeAll)
	_, parsed, err := in.parse()
	plan.Err = errors.Join(plan.Err, err)
	if plan.Err != nil {
		return plan
	}
	for _, source := range parsed.Images() {
		plan.Reads = append(plan.Reads, within.Follow(within.Existing(source)))
	}
	plan.Diff = text.Diff("", in.Markdown)
	// The old text is needed only to see whether [secret.Mask] would be written over a real secret,
	// and is slow to get from a PDF.
	if plan.Replaces != nil && strings.Contains(in.Markdown, secret.Mask) {
		// If the old file cannot be read, the model has not read it either, and the mask hides nothing of it.
		before, _ := docread.Read(context.Background(), plan.Place, old, reading.Selection{})
		filetool.RecordTexts(&plan, before.Text, in.Markdown)
	}
	filetool.SimulateWrite(&plan, nil)
	return plan
}

func (in writeInput) Run(ctx context.Context, call tool.Invocation) (tool.Output, error) {
	if in.isText() {
		return filetool.SaveText(ctx, call, in.Markdown)
	}
	format, parsed, err := in.parse()
	if err != nil {
		return tool.Output{}, err
	}
	data, err := parsed.Write(ctx, format, func(source string) ([]byte, error) {
		// The plan has put one path into Reads for each image, in their order.
		return filetool.ReadBytes(call.Fence, call.Plan.Reads[slices.Index(parsed.Images(), source)])
	})
	if err != nil {
		return tool.Output{}, fmt.Errorf("%s was not written: %w", call.Plan.Place, err)
	}
	output, err := filetool.Save(ctx, call, tool.ScopeAll, func([]byte) ([]byte, error) { return data, nil })
	name := fence.Short(call.Fence.Folder, call.Plan.Place)
	output.Text = fmt.Sprintf("Wrote %s (%d bytes).%s", name, len(data), output.Text)
	return output, err
}
