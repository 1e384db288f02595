package tables

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"gander/backend/chat"
	"gander/backend/extension/tool"
	"gander/backend/office/table"
	"gander/backend/safety/fence"
)

const (
	maxLabels = 1000
	maxSeries = 8
)

type chartInput struct {
	Kind   chat.ChartKind `json:"kind" jsonschema:"bar, line or pie"`
	Title  string         `json:"title"`
	Labels []string       `json:"labels"`
	Series []struct {
		Name   string    `json:"name"`
		Values []float64 `json:"values"`
	} `json:"series"`
}

func (chartInput) Spec() tool.Spec {
	return tool.Spec{
		Name:     "show_chart",
		Reach:    tool.ReachWindow,
		Approval: tool.ApprovalNotNeeded,
		Offer:    tool.OfferOnDemand,
	}
}

func (in chartInput) Action(string) chat.Action {
	return tool.TextAction(chat.VerbChart, in.Title)
}

func (chartInput) Plan(*fence.Fence) tool.Plan { return tool.Plan{} }

func (in chartInput) Run(context.Context, tool.Invocation) (tool.Output, error) {
	chart := &chat.Chart{Kind: in.Kind, Title: in.Title, Labels: in.Labels}
	for _, given := range in.Series {
		series := chat.Series{Name: given.Name}
		for _, value := range given.Values {
			series.Values = append(series.Values, strconv.FormatFloat(value, 'f', -1, 64))
		}
		chart.Series = append(chart.Series, series)
	}
	if err := checkChart(chart); err != nil {
		return tool.Output{}, err
	}
	return tool.Output{Text: "The user sees the chart, with its table.", Chart: chart}, nil
}

var plainNumber = regexp.MustCompile(`^(-?\d+(\.\d+)?)?$`)

// chartOf draws a result. The labels are its groups, or else its first column.
// Each later column of numbers is a series.
func chartOf(result table.Result, groups int, kind chat.ChartKind, title string) (*chat.Chart, error) {
	groups = min(max(groups, 1), len(result.Columns))
	if result.Uncut > 0 {
		title += fmt.Sprintf(" (%d / %d)", len(result.Rows), result.Uncut)
	}
	chart := &chat.Chart{Kind: kind, Title: title, Axis: strings.Join(result.Columns[:groups], " · ")}
	for _, row := range result.Rows {
		chart.Labels = append(chart.Labels, strings.Join(row[:groups], " · "))
	}
	for column := groups; column < len(result.Columns); column++ {
		series := chat.Series{Name: result.Columns[column]}
		for _, row := range result.Rows {
			series.Values = append(series.Values, row[column])
		}
		if !slices.ContainsFunc(series.Values, func(value string) bool { return !plainNumber.MatchString(value) }) {
			chart.Series = append(chart.Series, series)
		}
	}
	if err := checkChart(chart); err != nil {
		return nil, err
	}
	return chart, nil
}

// checkChart fails if a chart cannot be drawn. It also puts the chart's kind into lower case.
func checkChart(chart *chat.Chart) error {
	chart.Kind = chat.ChartKind(strings.ToLower(string(chart.Kind)))
	if !slices.Contains([]chat.ChartKind{chat.ChartBar, chat.ChartLine, chat.ChartPie}, chart.Kind) {
		return errors.New("a chart is a bar, a line or a pie")
	}
	labels, series := len(chart.Labels), len(chart.Series)
	if labels == 0 || labels > maxLabels || series == 0 || series > maxSeries {
		return fmt.Errorf("a chart takes 1 to %d labels, and 1 to %d series of numbers", maxLabels, maxSeries)
	}
	if slices.ContainsFunc(chart.Series, func(one chat.Series) bool { return len(one.Values) != labels }) {
		return errors.New("each series needs one value for each label")
	}
	hasNegative := strings.Contains(strings.Join(chart.Series[0].Values, ""), "-")
	if chart.Kind == chat.ChartPie && (series > 1 || hasNegative) {
		return errors.New("a pie takes one series, with no negative value; use bars")
	}
	return nil
}
