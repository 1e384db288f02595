package filetool

import (
	"context"
	"fmt"

	"gander/backend/extension/tool"
	"gander/backend/platform/invisible"
	"gander/backend/platform/text"
	"gander/backend/safety/fence"
	"gander/backend/safety/forecast"
)

// PlanText is the plan of a tool that makes a text file, or replaces all of one.
func PlanText(within *fence.Fence, path, content string) tool.Plan {
	plan, old, _ := Replacing(within, path, tool.ScopeAll) // one that cannot be read is replaced unseen
	if plan.Err != nil {
		return plan
	}
	if err := SaveRefusal(plan.Place, old, []byte(content)); err != nil {
		plan.Err = fmt.Errorf(
			"%s was not written: %w; write_document makes .docx, .pdf and .pptx, and write_sheet makes .xlsx",
			plan.Place,
			err,
		)
		return plan
	}
	data, err := encodeLike(old, content)
	if err != nil {
		plan.Err = fmt.Errorf("%s is unchanged: %w", plan.Place, err)
		return plan
	}
	before, _ := text.Decode(old) // it has just been decoded
	ShowChange(&plan, before.Text, invisible.AsIn(before.Text, content))
	Foresee(&plan, markIfScript(plan.Place, old, data))
	return plan
}

// Foresee lets the later calls of a dialog see what a plan from [Replacing] would write, which is nil if it is not known.
func Foresee(plan *tool.Plan, data []byte) {
	path := plan.Place
	plan.Simulate = func(future *forecast.Disk) { future.Write(path, data) }
}

// SaveText carries out a plan from [PlanText].
func SaveText(ctx context.Context, call tool.Invocation, content string) (tool.Output, error) {
	var encoded, data []byte
	output, err := Save(ctx, call, tool.ScopeAll, func(old []byte) (_ []byte, err error) {
		encoded, err = encodeLike(old, content)
		data = markIfScript(call.Plan.Place, old, encoded)
		return data, err
	})
	if string(encoded) != content {
		output.Text = " It keeps the encoding and line endings that it had." + output.Text
	}
	output.Text = fmt.Sprintf(
		"Wrote %s (%d bytes).%s",
		fence.Short(call.Fence.Folder, call.Plan.Place),
		len(data),
		output.Text,
	)
	return output, err
}

// encodeLike returns content in the encoding and with the line endings of the file that it replaces.
func encodeLike(old []byte, content string) ([]byte, error) {
	file, err := text.Decode(old)
	if err != nil {
		return nil, fmt.Errorf("%w, so text cannot take its place; give another name", err)
	}
	rewritten, err := file.Rewritten(content)
	if err != nil {
		return nil, err
	}
	return Encode(file, rewritten)
}

// Encode returns text in a file's own encoding, which other programs may rely on, or says what the model can do instead.
func Encode(file text.File, content string) ([]byte, error) {
	data, err := file.Encode(content)
	if err != nil {
		return nil, fmt.Errorf("%w; write a new file, which is UTF-8, or ask the user how to spell that", err)
	}
	return data, nil
}
