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

// documentAdvice follows the refusal to put text under a document's name.
const documentAdvice = "write_document makes .docx, .pdf and .pptx, and write_sheet makes .xlsx"

// PlanText returns the plan of a tool that makes a text file, or replaces all of one.
func PlanText(within *fence.Fence, path, content string) tool.Plan {
	// A file that cannot be read is replaced without showing its old text.
	plan, old, _ := PlanReplace(within, path, tool.ScopeAll)
	if plan.Err != nil {
		return plan
	}
	if err := SaveRefusal(plan.Place, old, []byte(content)); err != nil {
		plan.Err = fmt.Errorf("%s was not written: %w; %s", plan.Place, err, documentAdvice)
		return plan
	}
	data, err := encodeLike(old, content)
	if err != nil {
		plan.Err = fmt.Errorf("%s is unchanged: %w", plan.Place, err)
		return plan
	}
	// The same bytes have just been decoded by encodeLike.
	before, _ := text.Decode(old)
	ShowChange(&plan, before.Text, invisible.AsIn(before.Text, content))
	SimulateWrite(&plan, markIfScript(plan.Place, old, data))
	return plan
}

// SimulateWrite lets the later calls of a dialog see what a plan from [PlanReplace] would write.
// The data is nil if it is not known yet.
func SimulateWrite(plan *tool.Plan, data []byte) {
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
	name := fence.Short(call.Fence.Folder, call.Plan.Place)
	output.Text = fmt.Sprintf("Wrote %s (%d bytes).%s", name, len(data), output.Text)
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

// Encode returns text in a file's own encoding, which other programs may rely on.
// Its error says what the model can do instead.
func Encode(file text.File, content string) ([]byte, error) {
	data, err := file.Encode(content)
	if err != nil {
		return nil, fmt.Errorf("%w; write a new file, which is UTF-8, or ask the user how to spell that", err)
	}
	return data, nil
}
