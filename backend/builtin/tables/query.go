package tables

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"gander/backend/builtin/filetool"
	"gander/backend/chat"
	"gander/backend/extension/tool"
	"gander/backend/office/reading"
	"gander/backend/office/table"
	"gander/backend/platform/locale"
	"gander/backend/safety/fence"
)

// maxRows is the most rows that a result has. Totals still take in all rows of the file.
const maxRows = 5000

type queryInput struct {
	Path  string `json:"path"`
	Sheet string `json:"sheet,omitempty"`
	Range string `json:"range,omitempty" jsonschema:"A1:D50, or a table's name"`
	table.Query
	Chart chat.ChartKind `json:"chart,omitempty" jsonschema:"bar, line or pie"`
	Title string         `json:"title,omitempty"`
}

func (queryInput) Spec() tool.Spec {
	return tool.Spec{Name: "query_table", Reach: tool.ReachPaths, ReadOnly: true}
}

func (in queryInput) Action(folder string) chat.Action {
	return chat.Action{Verb: chat.VerbTotal, Object: fence.Short(folder, in.Path)}
}

func (in queryInput) Plan(within *fence.Fence) tool.Plan {
	return filetool.PlanRead(within, in.Path)
}

func (in queryInput) Run(ctx context.Context, call tool.Invocation) (tool.Output, error) {
	name := filepath.Base(call.Plan.Place)
	data, err := filetool.ReadBytes(call.Fence, call.Plan.Place)
	if err != nil {
		return tool.Output{}, err
	}
	if in.Limit <= 0 || in.Limit > maxRows {
		in.Limit = maxRows
	}
	selection := reading.Selection{Sheet: in.Sheet, Range: in.Range}
	var result table.Result
	err = filetool.NewUnlocker(call).Open(ctx, call.Plan.Place, func(password string) (err error) {
		selection.Password = password
		result, err = table.Run(ctx, name, data, selection, in.Query)
		return err
	})
	// The user may be asked twice, since both numbers and dates may be unclear.
	for range 2 {
		unclear, isUnclear := errors.AsType[*table.Ambiguity](err)
		if isUnclear && askHowToRead(ctx, call, unclear, &in.Query) {
			result, err = table.Run(ctx, name, data, selection, in.Query)
			const note = "The user has said how to read it. Pass that on from now: decimal %q, dates %q."
			result.Notes = append(result.Notes, fmt.Sprintf(note, in.Decimal, in.Dates))
		}
	}
	if err != nil {
		return tool.Output{}, fmt.Errorf("%s: %w", name, err)
	}
	output := tool.Output{
		Text:     formatResult(result),
		Versions: []chat.FileVersion{filetool.Version(call.Fence, call.Plan.Place, data, false)},
	}
	if in.Chart != "" {
		output.Chart, err = chartOf(result, len(in.GroupBy), in.Chart, cmp.Or(in.Title, name))
		if err != nil {
			output.Text += fmt.Sprintf("\nNo chart is shown: %v.", err)
		} else {
			output.Text += "\nThe user sees the chart, with this table."
		}
	}
	return output, nil
}

// askHowToRead asks the user how a column is meant, puts the answer into the query, and reports whether there was one.
func askHowToRead(ctx context.Context, call tool.Invocation, unclear *table.Ambiguity, query *table.Query) bool {
	// A choice is the locale key of a button, and the value that it gives the query's field.
	type choice struct{ key, value string }
	question := chat.NewPhrase("dialog.whichDecimal", "column", unclear.Column, "sample", unclear.Sample)
	field := &query.Decimal
	choices := []choice{{"dialog.decimalPoint", "."}, {"dialog.decimalComma", ","}}
	if unclear.Kind == table.KindDates {
		question = chat.NewPhrase("dialog.whichDates", "column", unclear.Column, "sample", unclear.Sample)
		field = &query.Dates
		choices = []choice{{"dialog.dayFirst", "dmy"}, {"dialog.monthFirst", "mdy"}}
	}
	asked := chat.Question{Text: locale.Text(question)}
	for _, choice := range choices {
		asked.Choices = append(asked.Choices, locale.Text(chat.NewPhrase(choice.key)))
	}
	answer, err := call.Ask(ctx, chat.Request{ChatID: call.ChatID, Question: &asked})
	picked := slices.Index(asked.Choices, answer.Text)
	if err != nil || picked < 0 {
		return false
	}
	*field = choices[picked].value
	return true
}

// formatResult writes a result as a table with its notes below.
func formatResult(result table.Result) string {
	var text strings.Builder
	cell := strings.NewReplacer("|", `\|`, "\n", " ")
	for _, row := range append([][]string{result.Columns}, result.Rows...) {
		for _, value := range row {
			text.WriteString("| " + cell.Replace(value) + " ")
		}
		text.WriteString("|\n")
	}
	return text.String() + strings.Join(result.Notes, "\n")
}
