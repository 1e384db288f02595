package tables

import (
	"context"
	"path/filepath"
	"testing"

	"github.com/xuri/excelize/v2"

	"gander/backend/chat"
	"gander/backend/extension/tool"
	"gander/backend/platform/disk"
	"gander/backend/safety/fence"
	"gander/backend/testkit"
)

func TestAChartOfSomeRowsSaysSo(t *testing.T) {
	called := New().Tools[0]
	within := &fence.Fence{Folder: disk.Real(t.TempDir())}
	testkit.Write(t, within.Folder, "a.csv", "Item,Amount\na,1\nb,2\nc,4\n")
	for limit, want := range map[int]string{2: "Costs (2 / 3)", 3: "Costs"} {
		for _, groups := range [][]string{{}, {"Item"}} {
			arguments := testkit.Arguments(
				"path",
				"a.csv",
				"chart",
				"pie",
				"title",
				"Costs",
				"limit",
				limit,
				"group_by",
				groups,
			)
			output, err := called.Call(
				t.Context(),
				tool.Invocation{Arguments: arguments, Fence: within, Plan: called.Plan(within, arguments)},
			)
			testkit.OK(t, err)
			testkit.Equal(t, output.Chart.Title, want)
		}
	}
}

func TestARangeOfALockedWorkbookIsQueriedWithTheUsersPassword(t *testing.T) {
	within := &fence.Fence{Folder: disk.Real(t.TempDir())}
	book := excelize.NewFile()
	testkit.OK(t, book.SetSheetCol("Sheet1", "A1", &[]any{"Amount", 1, 20, 300}))
	testkit.OK(t, book.SaveAs(filepath.Join(within.Folder, "a.xlsx"), excelize.Options{Password: "sesame"}))
	totals := []map[string]string{{"op": "sum", "column": "Amount"}}
	arguments := testkit.Arguments("path", "a.xlsx", "range", "A1:A3", "totals", totals)
	called := New().Tools[0]
	call := tool.Invocation{Arguments: arguments, Fence: within, Plan: called.Plan(within, arguments)}
	call.Ask = func(context.Context, chat.Request) (chat.Answer, error) {
		return chat.Answer{Choice: chat.ChoiceYes, Password: "sesame"}, nil
	}
	output, err := called.Call(t.Context(), call)
	testkit.OK(t, err)
	testkit.Contains(t, output.Text, "| 21 |")
	testkit.Lacks(t, output.Text, "sesame")
}
