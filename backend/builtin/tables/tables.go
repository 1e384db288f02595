// Package tables is the built-in extension that adds up tables and draws charts.
package tables

import (
	"cmp"
	"context"
	"embed"
	"errors"
	"fmt"
	"path/filepath"
	"strings"

	"gander/backend/builtin/filetool"
	"gander/backend/chat"
	"gander/backend/extension/tool"
	"gander/backend/office/table"
	"gander/backend/platform/locale"
	"gander/backend/safety/fence"
)

// Key names the extension in the settings.
const Key = "tables"

// maxRows is of a result. Totals take in all rows of the file.
const maxRows = 5000

//go:embed descriptions
var descriptions embed.FS

// New returns the extension.
func New() tool.Builtin {
	return tool.Builtin{Key: Key, Tools: []tool.Tool{
		tool.New(descriptions, queryInput{}),
		tool.New(descriptions, chartInput{}),
	}}
}

type queryInput struct {
	Path  string `json:"path"`
	Sheet string `json:"sheet,omitempty"`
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
	return filetool.Reading(within, in.Path)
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
	result, err := table.Run(ctx, name, data, in.Sheet, in.Query)
	for range 2 { // numbers and dates may both be unclear
		if unclear, ok := errors.AsType[*table.Ambiguity](err); ok && settle(ctx, call, unclear, &in.Query) {
			result, err = table.Run(ctx, name, data, in.Sheet, in.Query)
			result.Notes = append(
				result.Notes,
				fmt.Sprintf(
					"The user has said how to read it. Pass that on from now: decimal %q, dates %q.",
					in.Decimal,
					in.Dates,
				),
			)
		}
	}
	if err != nil {
		return tool.Output{}, fmt.Errorf("%s: %w", name, err)
	}
	output := tool.Output{
		Text:     written(result),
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

// settle asks the user how a column is meant, and reports whether they have said.
func settle(ctx context.Context, call tool.Invocation, unclear *table.Ambiguity, query *table.Query) bool {
	question := chat.NewPhrase("dialog.whichDecimal", "column", unclear.Column, "sample", unclear.Sample)
	field := &query.Decimal
	choices := [][2]string{{"dialog.decimalPoint", "."}, {"dialog.decimalComma", ","}}
	if unclear.Kind == table.KindDates {
		question = chat.NewPhrase("dialog.whichDates", "column", unclear.Column, "sample", unclear.Sample)
		field = &query.Dates
		choices = [][2]string{{"dialog.dayFirst", "dmy"}, {"dialog.monthFirst", "mdy"}}
	}
	asked := chat.Question{Text: locale.Text(question)}
	for _, choice := range choices {
		asked.Choices = append(asked.Choices, locale.Text(chat.NewPhrase(choice[0])))
	}
	answer, err := call.Ask(ctx, chat.Request{ChatID: call.ChatID, Question: &asked})
	for i, choice := range choices {
		if err == nil && answer.Text == asked.Choices[i] {
			*field = choice[1]
			return true
		}
	}
	return false
}

func written(result table.Result) string {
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
