package documents

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"strings"

	"gander/backend/builtin/filetool"
	"gander/backend/chat"
	"gander/backend/extension/tool"
	"gander/backend/office/docwrite"
	"gander/backend/safety/fence"
)

type sheetInput struct {
	Path     string            `json:"path"`
	Sheet    string            `json:"sheet,omitempty"`
	Start    string            `json:"start,omitempty"`
	Rows     [][]cell          `json:"rows,omitempty"`
	Formulas map[string]string `json:"formulas,omitempty"`
}

// A cell is text to the schema, which may name only one type, but models send numbers and null as well.
type cell string

func (c *cell) UnmarshalJSON(raw []byte) error {
	switch raw[0] {
	case '"', 'n', '[', '{':
		return json.Unmarshal(raw, (*string)(c))
	}
	*c = cell(raw)
	return nil
}

// cellsAsText turns such cells into text, before the arguments are held to the schema.
func cellsAsText(arguments json.RawMessage) json.RawMessage {
	fields := tool.DecodeLoosely[map[string]json.RawMessage](arguments)
	var rows [][]cell
	if err := json.Unmarshal(fields["rows"], &rows); err != nil || rows == nil {
		return arguments
	}
	// What has just been decoded can be encoded.
	fields["rows"], _ = json.Marshal(rows)
	normalized, _ := json.Marshal(fields)
	return normalized
}

func (in sheetInput) cells() docwrite.Cells {
	rows := make([][]string, len(in.Rows))
	for i, row := range in.Rows {
		for _, value := range row {
			rows[i] = append(rows[i], string(value))
		}
	}
	return docwrite.Cells{Sheet: in.Sheet, Start: in.Start, Rows: rows, Formulas: in.Formulas}
}

func (sheetInput) Spec() tool.Spec {
	return tool.Spec{Name: "write_sheet", Reach: tool.ReachPaths, Normalize: cellsAsText}
}

func (in sheetInput) Action(folder string) chat.Action {
	return chat.Action{Verb: chat.VerbWrite, Object: fence.Short(folder, in.Path)}
}

func (in sheetInput) Plan(within *fence.Fence) tool.Plan {
	plan, file, err := filetool.PlanReplace(within, in.Path, tool.ScopeCells)
	switch strings.ToLower(filepath.Ext(in.Path)) {
	case ".xlsx":
	case ".csv", ".tsv":
		plan.Err = errors.New("that is a text file; use write_file for it, or a path that ends in .xlsx")
	default:
		plan.Err = errors.New("the path must end in .xlsx")
	}
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		plan.Err = cmp.Or(plan.Err, err)
	}
	if plan.Err != nil {
		return plan
	}
	change, err := docwrite.SetCells(file, in.cells())
	if err != nil {
		plan.Err = fmt.Errorf("%s was not written: %w", plan.Place, err)
		return plan
	}
	filetool.ShowChange(&plan, change.Before, change.After)
	filetool.SimulateWrite(&plan, change.Data)
	return plan
}

func (in sheetInput) Run(ctx context.Context, call tool.Invocation) (tool.Output, error) {
	var change docwrite.Change
	output, err := filetool.Save(ctx, call, tool.ScopeCells, func(old []byte) (_ []byte, err error) {
		change, err = docwrite.SetCells(old, in.cells())
		return change.Data, err
	})
	name := fence.Short(call.Fence.Folder, call.Plan.Place)
	report := fmt.Sprintf("Wrote %d rows and %d formulas to %s.", len(in.Rows), len(in.Formulas), name)
	if count := len(change.AsText); count > 0 {
		const asText = " Cells that look like numbers but are kept as text, which no sum takes in: %d (%s). " +
			"Give an amount as -1234.50, in at most 15 digits."
		report += fmt.Sprintf(asText, count, strings.Join(change.AsText[:min(count, 10)], ", "))
	}
	output.Text = report + output.Text
	return output, err
}
