package host

import (
	"testing"

	"gander/backend/chat"
	"gander/backend/testkit"
)

func TestTheUserSettlesAnUnclearColumnAndSeesTheChart(t *testing.T) {
	totals := []map[string]string{{"op": "sum", "column": "Amount"}}
	c := newClient(
		t,
		testkit.Use(
			testkit.Tool(
				"query_table",
				"path",
				"bank.csv",
				"group_by",
				[]string{"Date"},
				"period",
				"month",
				"totals",
				totals,
				"chart",
				"bar",
			),
		),
		done,
	)
	testkit.Write(t, c.folder, "bank.csv", "Date;Amount\n01/02/2030;0,10\n03/02/2030;0,20\n01/03/2030;1.200,50\n")
	id := c.start(chat.ModeSmart)
	request := c.asked()
	c.Router.Answer(request.ID, chat.Answer{Choice: chat.ChoiceYes, Text: request.Question.Choices[0]})
	c.ends(id, chat.ReasonDone)
	chart := c.resultsOf(id)[0].Chart
	testkit.Equal(
		t,
		[]any{chart.Labels, chart.Series[0].Values},
		[]any{[]string{"2030-02", "2030-03"}, []string{"0.30", "1200.50"}},
	)
}

func TestAChartThatWouldMisleadIsRefused(t *testing.T) {
	chart := func(kind string, values ...float64) testkit.Reply {
		return testkit.Use(
			testkit.Tool(
				"show_chart",
				"kind",
				kind,
				"title",
				"T",
				"labels",
				[]string{"a", "b"},
				"series",
				[]any{map[string]any{"name": "n", "values": values}},
			),
		)
	}
	c := newClient(t, chart("Pie", 1, 2), chart("pie", 1, -2), chart("bar", 1), chart("radar", 1, 2), done)
	testkit.Equal(t, c.outcomes(c.finished(chat.ModeSmart)), "done failed failed failed")
}
